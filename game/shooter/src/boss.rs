//! The boss: a row of foes, each of which takes the place of the last.

use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// Carries one phase at a time as its child, and is despawned after the last.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Boss {
    /// The phases still to come: up to 8 archetypes, each a `foe` with its own look and guns.
    pub phases: List<ArchetypeRef, 8>,
    /// Kept by the game: the phase that is being fought.
    pub phase: Entity,
}

pub fn start_phases(cx: &mut Context) {
    for (entity, boss) in &mut cx.query::<(Entity, &mut Boss)>() {
        if cx.contains(boss.phase) {
            continue;
        }
        match boss.phases.first() {
            None => _ = cx.despawn(entity),
            // With no room for it now, it is tried again in the next tick.
            Some(&next) => {
                if let Ok(phase) = cx.spawn_with(next, (Parent(entity),)) {
                    boss.phase = phase;
                    boss.phases.remove(0);
                }
            }
        }
    }
}
