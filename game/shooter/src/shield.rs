//! Absorbing bullets: the ring round the ship, and the blast that clears the screen.

use crate::polarity::Polarity;
use crate::score::Run;
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// Marks a foe's bullet, which a shield can absorb.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Bullet {}

/// Absorbs the bullets of its entity's colour that touch its trigger.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Shield {
    /// Whether it absorbs the other colour too.
    both_colors: bool,
    /// The score for each bullet.
    points: u32,
    /// The charge for each bullet, in hundredths of a cell.
    charge: u16,
    /// The archetype that each bullet leaves.
    spark: ArchetypeRef,
}

pub fn absorb(cx: &mut Context) {
    for (entity, shield) in &mut cx.query::<(Entity, &Shield)>() {
        let own = Polarity::of(cx, entity);
        for bullet in cx.touching(entity).filter(|&other| cx.has::<Bullet>(other)) {
            let polarity = Polarity::of(cx, bullet);
            if let Some(position) = cx.position(bullet).filter(|_| polarity == own || shield.both_colors) {
                cx.despawn(bullet);
                polarity.spawn(cx, shield.spark, position);
                let mut run = cx.state_mut::<Run>();
                run.add_points(shield.points);
                if run.add_charge(shield.charge) {
                    cx.play_sound("charged");
                }
            }
        }
    }
}
