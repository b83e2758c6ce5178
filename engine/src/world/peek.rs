//! Looks at a pool or a queue without taking a loan, for services that must work inside any query.

#![forbid(unsafe_code)]

use super::{Component, Entity, World};
use crate::memory::Meter;
use core::any::TypeId;
use core::cell::Cell;

impl World {
    /// Whether a query or a [`RefMut`](super::RefMut) is writing `T`, so that reading one would panic.
    pub(crate) fn is_being_written<T: Component>(&self) -> bool {
        self.pools.of::<T>().1.loans.has_writer()
    }

    /// The count of the waiting events of a type, if it is registered.
    pub(crate) fn event_meter<T: Component>(&self) -> Option<&Meter> {
        self.queues.iter().find(|queue| queue.kind.type_id == TypeId::of::<T>()).map(|queue| &queue.meter)
    }

    /// The slots that have a `T`, in any scene or none yet.
    pub(crate) fn slots_with<T: Component>(&self) -> impl Iterator<Item = usize> {
        self.pools.of::<T>().1.present.iter(self.slots.reach())
    }

    /// The entities that a query for `T` would visit. If they are few, and where they were at the last call, it
    /// does not search.
    pub(crate) fn entities_with_rare<T: Component>(&self) -> impl Iterator<Item = Entity> {
        let (pool, mut known) = (self.pools.of::<T>().1, self.rare.borrow_mut());
        let are_all = |known: &[u32]| {
            known.len() == pool.meter.used() && known.iter().all(|&slot| pool.present.contains(slot as usize))
        };
        if !are_all(&known) {
            *known = self.slots_with::<T>().map(|slot| slot as u32).take(known.capacity()).collect();
        }
        let (known, words) =
            if are_all(&known) { (known.clone(), 0) } else { (Default::default(), self.slots.reach()) };
        let slots = known.into_iter().map(|slot| slot as usize).chain(pool.present.iter(words));
        slots.filter_map(|slot| self.viewed_at(slot))
    }

    /// How many slots have a `T`, at most.
    pub(crate) fn most_with<T: Component>(&self) -> usize {
        self.pools.of::<T>().1.meter.used()
    }

    /// Gives which of a word's 64 slots have a `T` at the time, for the words that have been used so far.
    pub(crate) fn words_with<T: Component>(&self) -> impl Fn(usize) -> Option<u64> {
        let words = &self.pools.of::<T>().1.present.0[..self.slots.reach()];
        |word| words.get(word).map(Cell::get)
    }

    /// The entity in a slot, if queries see it.
    #[inline]
    pub(crate) fn viewed_at(&self, slot: usize) -> Option<Entity> {
        self.members[self.viewed.get()].contains(slot).then(|| self.entity_at(slot))
    }

    /// How many entities a query for `T` would visit.
    pub(crate) fn count_with<T: Component>(&self) -> usize {
        let present = &self.pools.of::<T>().1.present.0[..self.slots.reach()];
        let words = present.iter().zip(&self.members[self.viewed.get()].0);
        words.map(|(present, members)| (present.get() & members.get()).count_ones() as usize).sum()
    }
}
