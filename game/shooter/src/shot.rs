//! What the ship fires: plain shots, and the special's homing ones.

use crate::flight::{Flight, direction, is_on_screen};
use crate::foe::Foe;
use crate::polarity::Polarity;
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// Hurts the first foe that its trigger meets.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Shot {
    /// The health that it takes from a foe of its own colour.
    damage: u32,
    /// The health that it takes from a foe of the other colour.
    opposite_damage: u32,
    /// How fast it turns towards the nearest foe, in degrees a second.
    homing: f32,
    /// The archetype that it leaves where it hits.
    impact: ArchetypeRef,
}

pub fn home_in(cx: &mut Context) {
    for (shot, transform, flight) in &mut cx.query::<(&Shot, &Transform, &mut Flight)>() {
        if shot.homing > 0.0
            && let Some(foe) = nearest_foe(cx, transform.position)
        {
            let (ahead, wanted) = (direction(flight.heading), foe - transform.position);
            let turn = vec2(ahead.dot(wanted), ahead.perp_dot(wanted)).to_angle().to_degrees();
            flight.heading += turn.clamp(-shot.homing * TICK_SECONDS, shot.homing * TICK_SECONDS);
        }
    }
}

fn nearest_foe(cx: &Context, from: Vec2) -> Option<Vec2> {
    cx.query::<(Entity, With<Foe>)>()
        .iter()
        .filter_map(|(foe, _)| cx.position(foe))
        .filter(|&position| is_on_screen(cx, position))
        .min_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
}

pub fn hit(cx: &mut Context) {
    for TriggerEnter { trigger, other } in cx.events() {
        if let Some(shot) = cx.get::<Shot>(trigger)
            && let Some(position) = cx.position(trigger).filter(|&position| is_on_screen(cx, position))
            && let Some(mut foe) = cx.get_mut::<Foe>(other).filter(|foe| !foe.is_beaten())
        {
            let polarity = Polarity::of(cx, trigger);
            foe.hurt(if polarity == Polarity::of(cx, other) { shot.damage } else { shot.opposite_damage });
            cx.despawn(trigger);
            polarity.spawn(cx, shot.impact, position);
        }
    }
}
