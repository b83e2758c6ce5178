//! How a game reaches snapshots, rewind and saves.

use crate::app::Game;

pub(super) fn register(_: &mut Game) {}
