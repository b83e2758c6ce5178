//! How a game reaches particles, timers, tweens, camera shake and menus.

use crate::app::Game;

pub(super) fn register(_: &mut Game) {}
