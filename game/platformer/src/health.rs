//! Losing hearts, being knocked out, and waking at the last checkpoint.

use crate::curtain::{self, Curtain};
use crate::{HERO, Progress, place_of, runner};
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// The hero's hearts, and what a hit does.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Health {
    /// How many hits it can take.
    pub hearts: u8,
    /// The corners of the box that hazardous tiles must reach, in pixels from its feet. A small one is forgiving.
    pub core: [Vec2; 2],
    /// How a hit from the left throws it, in pixels a second.
    pub knockback: Vec2,
    /// For how many ticks a hit takes the controls away.
    pub stunned_ticks: u16,
    /// For how many ticks after a hit it blinks, and cannot be hit again.
    pub safe_ticks: u16,
    /// Its look while it is stunned.
    pub hurt_material: MaterialRef,
    /// Spawned at its feet by a hit.
    pub hurt_effect: ArchetypeRef,
    /// Kept by the game: how many hearts are gone.
    pub lost: u8,
    /// Kept by the game: the safe ticks that are left.
    pub safe_left: u16,
    /// Kept by the game: where it wakes after a knockout.
    pub checkpoint: Vec2,
}

/// Until the hero finds a checkpoint, the start of the level serves.
pub fn note_start(cx: &mut Context) {
    for (transform, health) in &mut cx.query::<(&Transform, &mut Health)>() {
        health.checkpoint = transform.position;
    }
}

/// A tile or a map object with the property `hazard` takes a heart, and one with `deadly` takes them all.
pub fn meet_hazards(cx: &mut Context) {
    let Some(hero) = cx.find(HERO) else { return };
    let (Some(health), Some(sprite)) = (cx.get::<Health>(hero), cx.get::<Sprite>(hero)) else { return };
    let [min, max] = health.core.map(|corner| place_of(cx, hero) + corner);
    if cx.terrain().touches(min, max, "deadly") {
        hurt(cx, hero, health.hearts, 0.0);
    } else if cx.terrain().touches(min, max, "hazard") {
        hit(cx, hero, if sprite.flip_x { 1.0 } else { -1.0 });
    }
}

/// Takes a heart unless the hero is still blinking, and throws it to one `side`: -1 for the left, 1 for the right.
pub fn hit(cx: &Context, hero: Entity, side: f32) {
    if cx.get::<Health>(hero).is_some_and(|health| health.safe_left == 0) {
        hurt(cx, hero, 1, side);
    }
}

fn hurt(cx: &Context, hero: Entity, hearts: u8, side: f32) {
    let Some(mut health) = cx.get_mut::<Health>(hero).filter(|_| !curtain::is_closing(cx)) else { return };
    health.lost = health.lost.saturating_add(hearts).min(health.hearts);
    health.safe_left = health.safe_ticks;

    let knocked_out = health.lost == health.hearts;
    let stunned_ticks = if knocked_out { u16::MAX } else { health.stunned_ticks };
    runner::throw(cx, hero, health.knockback * vec2(side, 1.0), stunned_ticks);
    cx.animate(hero, "hurt");
    cx.rumble(0, 0.8, 0.5, 0.25);
    _ = cx.spawn_at(health.hurt_effect, place_of(cx, hero));
    if knocked_out {
        cx.state_mut::<Progress>().knockouts += 1;
        curtain::close(cx, Curtain::Checkpoint);
    }
}

/// Puts the hero back at the last checkpoint, with every heart.
pub fn wake(cx: &Context) {
    let Some(hero) = cx.find(HERO) else { return };
    let Some(mut health) = cx.get_mut::<Health>(hero) else { return };
    health.lost = 0;
    cx.teleport(hero, health.checkpoint);
    runner::throw(cx, hero, Vec2::ZERO, 0);
}

pub fn blink(cx: &mut Context) {
    for (health, sprite) in cx.query_mut::<(&mut Health, &mut Sprite)>() {
        health.safe_left = health.safe_left.saturating_sub(1);
        let stunned = health.safe_left > health.safe_ticks.saturating_sub(health.stunned_ticks);
        sprite.material = if stunned { health.hurt_material } else { MaterialRef::NONE };
        sprite.tint.a = if stunned || health.safe_left % 12 < 6 { 255 } else { 90 };
    }
}
