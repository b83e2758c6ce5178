//! Looks at a pool or a queue without taking a loan, for services that must work inside any query.

#![forbid(unsafe_code)]

use super::{Component, Entity, World};
use crate::memory::Meter;
use core::any::TypeId;

impl World {
    /// Whether a query or a [`RefMut`](super::RefMut) is writing `T`, so that reading one would panic.
    pub(crate) fn is_being_written<T: Component>(&self) -> bool {
        self.pools.of::<T>().1.loans.has_writer()
    }

    /// The count of the waiting events of a type, if it is registered.
    pub(crate) fn event_meter<T: Component>(&self) -> Option<&Meter> {
        self.queues.iter().find(|queue| queue.kind.type_id == TypeId::of::<T>()).map(|queue| &queue.meter)
    }

    /// The entities that a query for `T` would visit. One may have been despawned by the time it is given.
    pub(crate) fn entities_with<T: Component>(&self) -> impl Iterator<Item = Entity> {
        let slots = self.pools.of::<T>().1.present.iter(self.slots.reach());
        slots.filter(|&slot| self.members[self.viewed.get()].contains(slot)).map(|slot| self.entity_at(slot))
    }
}
