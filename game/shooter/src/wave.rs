//! Waves: lines of foes that a scene sends in at set times.

use crate::flight::Flight;
use crate::polarity::Polarity;
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// Sends in foes one after another, and is then despawned.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Wave {
    /// When the first comes, in seconds from the start of the scene.
    at: f32,
    /// The wait for each of the others, in seconds.
    every: f32,
    /// Their archetype.
    foe: ArchetypeRef,
    /// The colour of each, which also says how many there are: up to 12.
    colors: List<Polarity, 12>,
    /// Where the next one starts, in pixels.
    from: Vec2,
    /// From each one's start to the next one's, in pixels.
    step: Vec2,
    /// How they fly.
    flight: Flight,
    /// Whether left and right are swapped.
    mirror: bool,
    /// Kept by the game: the wait for the next foe.
    wait: Option<Timer>,
}

pub fn send_foes(cx: &mut Context) {
    for (entity, wave) in &mut cx.query::<(Entity, &mut Wave)>() {
        if wave.colors.is_empty() {
            cx.despawn(entity);
        } else if wave.wait.get_or_insert(Timer::once(wave.at)).tick() {
            let (position, flight) = if wave.mirror {
                (vec2(cx.screen_size().x - wave.from.x, wave.from.y), wave.flight.mirrored())
            } else {
                (wave.from, wave.flight)
            };
            _ = cx.spawn_with(wave.foe, (Transform::at(position), flight, wave.colors.remove(0)));
            wave.from += wave.step;
            wave.wait = Some(Timer::once(wave.every));
        }
    }
}
