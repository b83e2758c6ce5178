//! How a game reaches materials and the screen's grade.

use crate::app::Game;

pub(super) fn register(_: &mut Game) {}
