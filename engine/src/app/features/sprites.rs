//! How a game reaches sprites and their animation.

use crate::app::Game;
use crate::graphics::{self, Sprite};

pub(super) fn register(game: &mut Game) {
    game.component::<Sprite>("sprite").paint_entities(graphics::paint_sprites);
}
