//! The engine's own components, systems and painters, in the order in which they run.

use super::game::Phase;
use super::{Context, Game};
use crate::graphics::{self, Camera, Canvas, Sprite, Stage, Text};
use crate::input::InputState;
use crate::scene::Traveler;
use serde::{Deserialize, Serialize};

/// How many ticks have run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Clock {
    pub ticks: u64,
}

pub(super) fn register(game: &mut Game) {
    game.state::<Clock>("clock").state::<InputState>("input");
    game.component::<Traveler>("traveler");

    game.component::<Sprite>("sprite");

    game.component::<Text>("text");

    game.component::<Camera>("camera");
    game.system_in(Phase::Present, "camera", |cx| {
        graphics::move_cameras(cx, &cx.assets, cx.screen_size(), false)
    });
}

/// Makes a scene ready to draw when it has just come to the top.
pub(super) fn prepare_scene(cx: &mut Context) {
    graphics::move_cameras(cx, &cx.assets, cx.screen_size(), true);
}

/// Paints the entities of one scene.
pub(super) fn paint(canvas: &mut Canvas<'_>, stage: Stage<'_>) {
    graphics::paint_sprites(canvas, stage);
    graphics::paint_texts(canvas, stage);
}
