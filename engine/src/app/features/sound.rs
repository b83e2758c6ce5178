//! How a game reaches sound.

use crate::app::Game;

pub(super) fn register(_: &mut Game) {}
