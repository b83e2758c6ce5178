//! Stray Comet, Brimful's sample platformer.

#![no_std]

use brimful_engine::prelude::*;

/// Adds the game's code.
pub fn register(_: &mut Game) {}
