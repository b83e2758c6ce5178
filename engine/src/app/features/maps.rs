//! How a game reaches tile maps.

use crate::app::Game;

pub(super) fn register(_: &mut Game) {}
