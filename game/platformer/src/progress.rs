//! What the player has done so far. It outlives each level, and is saved with the rest of the game.

use crate::{HERO, Prize, pickups};
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// The game's one save.
pub const SLOT: &str = "journey";

/// How far inside the map the camera stays, so that a shake shows nothing beyond it.
const MARGIN: f32 = 4.0;

/// The tally of one journey.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// Which parts of the ship have been found.
    pub parts: [bool; 5],
    /// How many gems have been found.
    pub gems: u32,
    /// How many gems the levels so far have held.
    pub gems_offered: u32,
    /// How many times the hero has been knocked out.
    pub knockouts: u32,
    /// The time spent in levels.
    pub ticks: u32,
}

/// Counts the level's gems, and keeps the camera inside its map.
pub fn begin_level(cx: &mut Context) {
    if cx.find(HERO).is_none() {
        return;
    }
    cx.state_mut::<Progress>().gems_offered += pickups::count(cx, |prize| prize == Prize::Gem);
    for camera in &mut cx.query::<&mut Camera>() {
        camera.bounds =
            cx.terrain().bounds().map(|(min, max)| Bounds { min: min + MARGIN, max: max - MARGIN });
    }
}

pub fn keep_time(cx: &mut Context) {
    if cx.find(HERO).is_some() {
        cx.state_mut::<Progress>().ticks += 1;
    }
}
