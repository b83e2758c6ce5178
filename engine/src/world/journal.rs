//! Which entities have lately been changed one at a time, so that an index over the world can keep up with it.
//! It is not state, and it has one reader.

#![forbid(unsafe_code)]

use super::{Component, World};
use core::cell::Cell;

const ENTRIES: usize = 64;

pub(super) struct Journal {
    slots: [Cell<u32>; ENTRIES],
    /// When it is full, anything may have changed, and nothing more is noted.
    len: Cell<usize>,
    upheavals: Cell<u32>,
}

impl Journal {
    pub fn new() -> Self {
        Self { slots: [const { Cell::new(0) }; ENTRIES], len: Cell::new(ENTRIES), upheavals: Cell::new(0) }
    }

    #[inline]
    pub fn note(&self, slot: usize) {
        if let Some(entry) = self.slots.get(self.len.get()) {
            entry.set(slot as u32);
            self.len.update(|len| len + 1);
        }
    }

    /// Any entity may be changed.
    #[inline]
    pub fn note_all(&self) {
        self.len.set(ENTRIES);
    }

    /// Anything at all may be changed, events included.
    pub fn note_upheaval(&self) {
        self.note_all();
        self.upheavals.update(|count| count.wrapping_add(1));
    }
}

impl World {
    /// Has writes of `T` noted from now on, besides spawns, despawns, insertions and removals.
    pub(crate) fn watch<T: Component>(&self) {
        self.pools.of::<T>().1.watched.set(true);
    }

    /// The slots that have changed since the last call, unless that is not known.
    pub(crate) fn take_changes(&self) -> Option<impl Iterator<Item = usize>> {
        let len = self.journal.len.replace(0);
        (len < ENTRIES).then(|| self.journal.slots[..len].iter().map(|slot| slot.get() as usize))
    }

    /// While this stays the same, so do the events that [`World::events`] gives.
    pub(crate) fn event_stamp(&self) -> [u32; 2] {
        [self.runs, self.journal.upheavals.get()]
    }
}
