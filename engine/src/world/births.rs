//! Where each entity came from, for hot reload. It is not state, and is kept only once a tool has asked.

#![forbid(unsafe_code)]

use super::{Entity, World};
use crate::assets::{ArchetypeRef, SceneRef};
use crate::memory::{OutOfMemory, filled};
use alloc::boxed::Box;
use core::cell::Cell;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Birth {
    /// Code put it together from components.
    #[default]
    Made,
    /// Code spawned an archetype, and gave its own values for the pools in the mask.
    Spawned(ArchetypeRef, u64),
    /// It is at this place in a scene's list.
    Listed(ArchetypeRef, SceneRef, u32),
    /// A map's object spawned it, which has this id in Tiled.
    Object(ArchetypeRef, u32),
    /// It came back from a save or a snapshot, which do not say.
    Unknown,
}

impl Birth {
    pub fn archetype(self) -> ArchetypeRef {
        match self {
            Self::Spawned(archetype, _) | Self::Listed(archetype, ..) | Self::Object(archetype, _) => {
                archetype
            }
            Self::Made | Self::Unknown => ArchetypeRef::NONE,
        }
    }
}

/// For each slot, a creation number and that entity's birth.
pub(crate) type Births = Box<[Cell<(u32, Birth)>]>;

impl World {
    pub(crate) fn track_births(&mut self) -> Result<(), OutOfMemory> {
        filled(self.creations.len(), Cell::default()).map(|births| self.births = births)
    }

    #[inline]
    pub(crate) fn note_birth(&self, entity: Entity, birth: impl FnOnce() -> Birth) {
        if let Some(record) = self.births.get(entity.slot()) {
            record.set((entity.creation, birth()));
        }
    }

    pub(crate) fn birth(&self, entity: Entity) -> Birth {
        match self.births.get(entity.slot()).map(Cell::get) {
            Some((creation, birth)) if creation == entity.creation => birth,
            Some(_) => Birth::Made,
            None => Birth::Unknown,
        }
    }

    /// After a jump in time, an entity with no record may have lost it to another.
    pub(crate) fn doubt_births(&self) {
        if !self.births.is_empty() {
            let doubtful = self.all_entities().filter(|&entity| self.birth(entity) == Birth::Made);
            doubtful.for_each(|entity| self.note_birth(entity, || Birth::Unknown));
        }
    }
}
