//! The game's own components and systems.

use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// Adds this game's code to the engine.
pub fn register(game: &mut Game) {
    game.component::<Magnet>("magnet").system(pull_stars);
}

/// Draws nearby stars towards its entity. Files write it as `"magnet": {"range": 44, "speed": 160}`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Magnet {
    /// How far it reaches, in pixels.
    pub range: f32,
    /// How fast it pulls, in pixels a second.
    pub speed: f32,
}

/// Runs in every tick.
fn pull_stars(cx: &mut Context) {
    let Some((owner, magnet)) = cx.first::<Magnet>() else { return };
    let Some(center) = cx.position(owner) else { return };
    for (transform, collider) in &mut cx.query::<(&mut Transform, &Collider)>() {
        if collider.layer == Name::new("star") && transform.position.distance(center) < magnet.range {
            transform.position = transform.position.move_towards(center, magnet.speed * TICK_SECONDS);
        }
    }
}
