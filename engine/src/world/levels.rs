//! Which scene of the stack each entity belongs to.

#![forbid(unsafe_code)]

use super::{Entity, World};
use serde::{Deserialize, Serialize};

/// How many scenes can be on the stack.
pub const MAX_SCENES: usize = 8;

/// Marks an entity that outlives its scene.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Persistent {
    /// Tells a scene that lists the entity that it is alive already. 0 for one spawned in play.
    pub identity: u64,
}

impl World {
    pub(super) fn level_of(&self, slot: usize) -> Option<usize> {
        self.members[..=self.top].iter().position(|scene| scene.contains(slot))
    }

    pub(crate) fn is_in_top_scene(&self, entity: Entity) -> bool {
        self.members[self.top].contains(entity.slot())
    }

    /// Every living entity of every scene, in slot order.
    pub(crate) fn all_entities(&self) -> impl Iterator<Item = Entity> {
        self.slots.taken.iter(self.slots.reach()).map(|slot| self.entity_at(slot))
    }

    /// Makes `level` the scene that ticks, takes new entities and is seen by queries. The entities of any
    /// scene above it join it.
    pub(crate) fn set_top(&mut self, level: usize) {
        for above in level + 1..=self.top {
            for (word, joining) in self.members[level].0.iter().zip(&self.members[above].0) {
                word.update(|members| members | joining.take());
            }
        }
        self.top = level;
        self.viewed.set(level);
    }

    /// Shows queries a lower scene while `draw` runs.
    pub(crate) fn viewing<R>(&self, level: usize, draw: impl FnOnce() -> R) -> R {
        let before = self.viewed.replace(level);
        let result = draw();
        self.viewed.set(before);
        result
    }

    /// Despawns the top scene's entities, except the persistent ones.
    pub(crate) fn clear_top(&mut self) {
        for slot in self.members[self.top].iter(self.slots.reach()) {
            if !self.has::<Persistent>(self.entity_at(slot)) {
                self.despawn(self.entity_at(slot));
            }
        }
        self.despawn_orphans();
    }

    /// The creation number that the next entity will get.
    pub(crate) fn next_creation(&self) -> u32 {
        self.next_creation.get()
    }

    /// Whether `entity` was spawned since [`World::next_creation`] gave `creation`.
    pub(crate) fn is_since(&self, creation: u32, entity: Entity) -> bool {
        let distance = |later: u32| later.wrapping_sub(creation) & Entity::LAST_CREATION;
        distance(entity.creation) < distance(self.next_creation.get())
    }

    /// Undoes every spawn since [`World::next_creation`] gave `creation`.
    pub(crate) fn unspawn_since(&mut self, creation: u32) {
        for entity in self.all_entities().filter(|&entity| self.is_since(creation, entity)) {
            self.despawn(entity);
        }
        self.next_creation.set(creation);
    }
}
