//! The engine's own components, systems and painters. Each module registers one feature, and adds its methods
//! to [`Context`](super::Context).

mod ai;
mod camera;
mod effects;
mod input;
mod inspect;
pub(super) mod logic;
mod maps;
mod materials;
pub(super) mod physics;
mod reload;
mod rewind;
mod saves;
mod sound;
mod sprites;
mod storage;
mod text;

pub(super) use saves::Saves;
pub(super) use sound::Outputs;

use super::Game;
use crate::input::InputState;
use crate::scene::Traveler;
use serde::{Deserialize, Serialize};

/// How many ticks have run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Clock {
    pub ticks: u64,
}

/// Within a phase, systems run in this order. So do painters, and a full draw list drops what comes last.
pub(super) fn register(game: &mut Game) {
    game.state::<Clock>("clock").state::<InputState>("input").component::<Traveler>("traveler");
    maps::register(game);
    sprites::register(game);
    materials::register(game);
    text::register(game);
    ai::register(game);
    physics::register(game);
    camera::register(game);
    effects::register(game);
    sound::register(game);
    saves::register(game);
}
