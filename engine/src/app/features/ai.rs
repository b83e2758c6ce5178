//! How a game reaches state machines and path finding.

use crate::app::Game;

pub(super) fn register(_: &mut Game) {}
