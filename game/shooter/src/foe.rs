//! Anything that can be shot down, from a dart to a phase of the boss.

use crate::polarity::Polarity;
use crate::score::Run;
use crate::stage::Stage;
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// How long a hit shows.
const FLASH_TICKS: u8 = 3;

/// Shots hurt this entity, and touching it destroys the ship.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Foe {
    /// The damage that destroys it.
    health: u32,
    /// The score for that.
    points: u32,
    /// How long it shrugs off shots at first, in seconds.
    armored: f32,
    /// The material that it flashes when it is hit.
    flash: MaterialRef,
    /// The archetype that it leaves.
    wreck: ArchetypeRef,
    /// How hard the pad rumbles then, from 0 to 1.
    rumble: f32,
    /// Kept by the game: the damage so far.
    damage: u32,
    /// Kept by the game: the ticks for which the last hit still shows.
    flash_ticks: u8,
}

impl Foe {
    /// Takes damage, unless it is still armoured.
    pub fn hurt(&mut self, damage: u32) {
        if self.armored <= 0.0 {
            self.damage = self.damage.saturating_add(damage).min(self.health);
            self.flash_ticks = FLASH_TICKS;
        }
    }

    /// Whether it has no health left.
    pub fn is_beaten(&self) -> bool {
        self.damage >= self.health
    }

    /// The share of its health that is left, from 0 to 1.
    pub fn health_left(&self) -> f32 {
        1.0 - self.damage as f32 / self.health.max(1) as f32
    }
}

pub fn suffer(cx: &mut Context) {
    for (entity, foe, sprite) in &mut cx.query::<(Entity, &mut Foe, &mut Sprite)>() {
        foe.armored = (foe.armored - TICK_SECONDS).max(0.0);
        foe.flash_ticks = foe.flash_ticks.saturating_sub(1);
        sprite.material = if foe.flash_ticks > 0 { foe.flash } else { MaterialRef::NONE };

        if let Some(position) = cx.position(entity).filter(|_| foe.is_beaten()) {
            let polarity = Polarity::of(cx, entity);
            cx.despawn(entity);
            polarity.spawn(cx, foe.wreck, position);
            if foe.rumble > 0.0 {
                cx.rumble(0, foe.rumble, foe.rumble, foe.rumble);
            }
            reward(cx, foe.points, polarity, position);
        }
    }
}

fn reward(cx: &Context, points: u32, polarity: Polarity, position: Vec2) {
    let mut run = cx.state_mut::<Run>();
    run.add_points(points);
    for Stage { chain, .. } in &mut cx.query::<&Stage>() {
        if run.add_kill(polarity, chain) {
            polarity.spawn(cx, chain.popup, position);
            let pitch = 1.0 + 0.06 * f32::from(run.chain.min(chain.doublings));
            cx.play_sound_with("chain", Playback { pitch, ..Playback::ONCE });
        }
    }
}
