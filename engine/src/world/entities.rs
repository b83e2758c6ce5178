//! Spawning, despawning, and components by handle.
//!
//! All of it works while a query runs. A despawned entity or a removed component is gone at once, but keeps
//! its place until the last loan ends, so no live reference can see it reused. A spawned entity answers to
//! its handle at once, and joins queries at that same moment, so a loop never meets what it spawned.

#![allow(unsafe_code)]

use super::bits::ones;
use super::{Bundle, Component, Entity, RefMut, World};
use crate::assets::Name;
use crate::memory::Shortfall;
use core::fmt;

/// Set in a slot's creation number from its despawn until its release, so that no handle matches.
const DESPAWNED: u32 = !Entity::LAST_CREATION;

/// Why an entity or a component could not be added. Nothing was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpawnError {
    /// A pool is full.
    Full(Shortfall),
    /// No scene on the stack has loaded the archetype.
    NotLoaded,
    /// The entity has been despawned.
    NoSuchEntity,
}

impl From<Shortfall> for SpawnError {
    fn from(shortfall: Shortfall) -> Self {
        Self::Full(shortfall)
    }
}

impl fmt::Display for SpawnError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Full(shortfall) => shortfall.during("spawning").fmt(f),
            Self::NotLoaded => f.write_str("the archetype is not loaded"),
            Self::NoSuchEntity => f.write_str("the entity has been despawned"),
        }
    }
}

impl core::error::Error for SpawnError {}

impl World {
    /// Adds an entity to the top scene.
    #[inline]
    pub fn spawn<B: Bundle>(&self, components: B) -> Result<Entity, Shortfall> {
        // SAFETY: the bundle fills the pools that it names.
        unsafe { self.spawn_in(B::pools(self), |slot| components.write(self, slot)) }
    }

    /// # Safety
    /// `fill` writes a value for the slot in each of `pools`, and does not unwind.
    #[inline]
    pub(super) unsafe fn spawn_in(&self, pools: u64, fill: impl FnOnce(usize)) -> Result<Entity, Shortfall> {
        self.entities.admit(self.entities.used() + 1)?;
        for index in ones(pools) {
            let meter = &self.pools[index].meter;
            meter.admit(meter.used() + 1)?;
        }
        self.entities.add_admitted(1);
        let (slot, creation) = (self.slots.take(), self.next_creation.get());
        self.next_creation.set(if creation == Entity::LAST_CREATION { 1 } else { creation + 1 });
        for index in ones(pools) {
            self.pools[index].attach(slot);
            self.pools[index].present.insert(slot);
        }
        fill(slot);
        self.creations[slot].set(creation);
        self.holdings[slot].set(pools);
        self.journal.note(slot);
        if self.loans.get() == 0 {
            self.members[self.top].insert(slot)
        } else {
            self.defer(slot)
        }
        Ok(Entity { slot: slot as u32, creation })
    }

    /// Removes an entity, and says whether it was alive. Its children follow when the system ends.
    #[inline]
    pub fn despawn(&self, entity: Entity) -> bool {
        let Some(slot) = self.slot_of(entity) else { return false };
        self.members[..=self.top].iter().for_each(|scene| scene.remove(slot));
        self.journal.note(slot);
        self.despawned.set(true);
        if self.loans.get() == 0 {
            self.release(slot);
        } else {
            self.creations[slot].set(entity.creation | DESPAWNED);
            self.defer(slot);
        }
        true
    }

    /// Whether the entity is alive.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.slot_of(entity).is_some()
    }

    /// Whether the entity is alive and has a `T`.
    #[inline]
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.slot_of(entity).is_some_and(|slot| self.pools.of::<T>().1.present.contains(slot))
    }

    /// A copy of an entity's component.
    ///
    /// # Panics
    /// While a query or a [`RefMut`] is writing `T`.
    #[inline]
    #[track_caller]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<T> {
        let (_, pool) = self.pools.of::<T>();
        let slot = self.slot_of(entity).filter(|&slot| pool.present.contains(slot))?;
        pool.loans.check(false, pool.kind.name);
        // SAFETY: the slot has a `T`, and nothing is writing it.
        Some(unsafe { pool.column().value(slot).read() })
    }

    /// An entity's component, to change.
    ///
    /// # Panics
    /// While a query or another [`RefMut`] is using `T`.
    #[inline]
    #[track_caller]
    pub fn get_mut<T: Component>(&self, entity: Entity) -> Option<RefMut<'_, T>> {
        let (_, pool) = self.pools.of::<T>();
        let slot = self.slot_of(entity).filter(|&slot| pool.present.contains(slot))?;
        if pool.watched.get() {
            self.journal.note(slot);
        }
        // SAFETY: the slot has a `T`, guarded by the pool's loans.
        Some(unsafe { RefMut::new(self, &pool.loans, pool.column().value(slot), pool.kind.name) })
    }

    /// Adds a component to an entity, or replaces the one that it has.
    ///
    /// # Panics
    /// If it replaces one while a query or a [`RefMut`] is using `T`.
    #[track_caller]
    pub fn insert<T: Component>(&self, entity: Entity, component: T) -> Result<(), SpawnError> {
        let (index, pool) = self.pools.of::<T>();
        let slot = self.slot_of(entity).ok_or(SpawnError::NoSuchEntity)?;
        if self.holdings[slot].get() >> index & 1 == 1 {
            pool.loans.check(true, pool.kind.name);
        } else {
            pool.meter.admit(pool.meter.used() + 1)?;
            pool.attach(slot);
            self.holdings[slot].update(|pools| pools | 1 << index);
        }
        // SAFETY: the slot holds a place, which is either new or not borrowed.
        unsafe { pool.column().value(slot).write(component) };
        pool.present.insert(slot);
        self.journal.note(slot);
        Ok(())
    }

    /// Takes a component from an entity, and says whether it had one.
    pub fn remove<T: Component>(&self, entity: Entity) -> bool {
        let had = self.has::<T>(entity);
        if had {
            self.pools.of::<T>().1.present.remove(entity.slot());
            self.journal.note(entity.slot());
            self.defer(entity.slot());
            self.settle();
        }
        had
    }

    /// The entity of this scene with the given name. It looks through every named entity.
    pub fn find(&self, name: impl Into<Name>) -> Option<Entity> {
        let name = name.into();
        self.query::<(Entity, &Name)>().iter().find(|&(_, &other)| other == name).map(|(entity, _)| entity)
    }

    /// An entity of this scene that has a `T`, and a copy of that: for something of which there is one, such as
    /// the hero.
    #[track_caller]
    pub fn first<T: Component>(&self) -> Option<(Entity, T)> {
        self.query::<(Entity, &T)>().iter().next().map(|(entity, &component)| (entity, component))
    }

    #[inline]
    pub(super) fn slot_of(&self, entity: Entity) -> Option<usize> {
        (self.creations.get(entity.slot())?.get() == entity.creation).then_some(entity.slot())
    }

    #[inline]
    pub(crate) fn entity_at(&self, slot: usize) -> Entity {
        Entity { slot: slot as u32, creation: self.creations[slot].get() }
    }

    #[inline]
    fn defer(&self, slot: usize) {
        self.unsettled.insert(slot);
        self.unsettled_words.update(|(first, end)| (first.min(slot / 64), end.max(slot / 64 + 1)));
    }

    /// Carries out the deferred changes, if nothing is on loan.
    #[inline]
    pub(super) fn settle(&self) {
        if self.loans.get() == 0 && self.unsettled_words.get().1 != 0 {
            self.settle_now();
        }
    }

    fn settle_now(&self) {
        let (first, end) = self.unsettled_words.replace((usize::MAX, 0));
        for slot in
            (first..end).flat_map(|word| ones(self.unsettled.0[word].take()).map(move |bit| word * 64 + bit))
        {
            if self.creations[slot].get() & DESPAWNED != 0 {
                self.release(slot);
                continue;
            }
            for index in
                ones(self.holdings[slot].get()).filter(|&index| !self.pools[index].present.contains(slot))
            {
                self.pools[index].detach(slot);
                self.holdings[slot].update(|pools| pools & !(1 << index));
            }
            if self.level_of(slot).is_none() {
                self.members[self.top].insert(slot);
            }
        }
    }

    #[inline]
    fn release(&self, slot: usize) {
        ones(self.holdings[slot].take()).for_each(|index| self.pools[index].detach(slot));
        self.creations[slot].set(0);
        self.slots.release(slot);
        self.entities.lower_to(self.entities.used() - 1);
    }
}
