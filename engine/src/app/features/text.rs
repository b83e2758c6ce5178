//! How a game reaches text.

use crate::app::Game;
use crate::graphics::text::{self, Text};

pub(super) fn register(game: &mut Game) {
    game.component::<Text>("text").paint_entities(text::paint_texts);
}
