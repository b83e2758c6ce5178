//! How a game reaches physics.

use crate::app::Game;

pub(super) fn register(_: &mut Game) {}
