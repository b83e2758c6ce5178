//! What enemies do to the hero, and the hero to them. Their patrols and chases are state machines in `machines/`.

use crate::{HERO, curtain, health, place_of, runner};
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// Hurts the hero, unless the hero lands on it. Its collider goes on the layer `enemy`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Enemy {
    /// How fast a stomp throws the hero up, in pixels a second.
    bounce: f32,
    /// The same with jump held.
    high_bounce: f32,
    /// What a stomp leaves in its place.
    remains: ArchetypeRef,
}

/// Springs into the air whenever its brain enters a state.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Leap {
    /// The state's name.
    state: Name,
    /// In pixels a second.
    speed: f32,
}

pub fn leap(cx: &mut Context) {
    for (leap, brain, body) in cx.query_mut::<(&Leap, &Brain, &mut Body)>() {
        if brain.is_in(leap.state) && brain.ticks_in_state() == 1 {
            body.velocity.y = -leap.speed;
        }
    }
}

pub fn meet_hero(cx: &mut Context) {
    let Some(hero) = cx.find(HERO).filter(|_| !curtain::is_closing(cx)) else { return };
    let (Some(body), Some(collider)) = (cx.get::<Body>(hero), cx.get::<Collider>(hero)) else { return };
    let feet = place_of(cx, hero);

    for entity in cx.overlaps(feet + collider.offset, collider.shape, "enemy") {
        let Some((enemy, shape)) = cx.get::<Enemy>(entity).zip(cx.get::<Collider>(entity)) else { continue };
        let middle = place_of(cx, entity) + shape.offset;
        // At full speed the feet sink a long way in one tick, so it is where they came from that counts.
        let from_above = feet.y - body.velocity.y.max(0.0) * TICK_SECONDS < middle.y;
        if from_above && !body.on_ground() {
            let bounce = if cx.input().held("jump") { enemy.high_bounce } else { enemy.bounce };
            runner::throw(cx, hero, vec2(body.velocity.x, -bounce), 0);
            cx.rumble(0, 0.4, 0.6, 0.1);
            _ = cx.spawn_at(enemy.remains, place_of(cx, entity));
            cx.despawn(entity);
        } else {
            health::hit(cx, hero, (feet.x - middle.x).signum());
        }
    }
}
