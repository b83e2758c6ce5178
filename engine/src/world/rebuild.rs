//! Takes a world apart and puts it together again by the names of its types, as a save does. Each entity goes
//! back to the slot and the creation number that it had, so that handles hold and play goes on the same.

#![allow(unsafe_code)]

mod held;

pub(crate) use held::Held;

use super::bits::ones;
use super::kind::{Kind, MAX_ALIGN};
use super::{Entity, Erased, World};
use crate::json::{Failed, Mention, Merger, Value};
use crate::memory::{Arena, Meter, Shortfall};
use core::alloc::Layout;
use core::marker::PhantomData;
use core::ptr::NonNull;

/// What a type is registered as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Component,
    State,
    Event,
}

/// A value that has been read, and is not in the world yet.
pub(crate) struct Staged<'a> {
    role: Role,
    /// Which of its role's types it is.
    pub index: usize,
    kind: Kind,
    value: NonNull<u8>,
    scratch: PhantomData<&'a Arena>,
}

impl World {
    /// Carries out every deferred change. Nothing can be on loan, even if a guard was leaked.
    pub(super) fn end_loans(&mut self) {
        self.journal.note_upheaval();
        self.loans.set(0);
        self.settle();
    }

    /// Every entity in slot order, with its scene's level and its components.
    pub(crate) fn for_each_entity(
        &mut self,
        mut each: impl FnMut(Entity, usize, &mut dyn Iterator<Item = (&'static str, Erased<'_>)>),
    ) {
        self.end_loans();
        for entity in self.all_entities() {
            let pools = ones(self.holdings[entity.slot()].get()).map(|index| &self.pools[index]);
            // SAFETY: the slot has a value in each, and the world is borrowed exclusively.
            let mut components = pools
                .map(|pool| (pool.kind.name, unsafe { Erased::new(&pool.kind, pool.place(entity.slot())) }));
            each(entity, self.level_of(entity.slot()).unwrap_or(0), &mut components);
        }
    }

    /// Ends every entity and event, and defaults every state but those named in `spared`.
    pub(crate) fn clear(&mut self, spared: &[&str]) {
        self.end_loans();
        self.all_entities().for_each(|entity| _ = self.despawn(entity));
        self.despawned.set(false);
        self.births.iter().for_each(|record| _ = record.take());
        self.queues.iter().for_each(|queue| queue.meter.lower_to(0));
        for state in self.states.iter().filter(|state| !spared.contains(&state.kind.name)) {
            // SAFETY: the block has room for its kind, and the world is borrowed exclusively.
            unsafe { (state.kind.write_default)(state.value.start()) };
        }
    }

    /// Which of the types in `role` has this name.
    pub(crate) fn index_of(&self, role: Role, name: &str) -> Option<usize> {
        (0..).map_while(|index| self.kind(role, index)).position(|kind| kind.name == name)
    }

    /// Reads a value of a type that [`World::index_of`] found. Keys that it lacks keep their defaults.
    pub(crate) fn stage<'a>(
        &self,
        (role, index): (Role, usize),
        value: Value<'_, '_>,
        scratch: &'a Arena,
        note: &mut dyn FnMut(Mention<'_>) -> Result<(), Failed>,
    ) -> Result<Staged<'a>, Failed> {
        let kind = *self.kind(role, index).ok_or(Failed)?;
        let place = scratch
            .alloc_layout(Layout::from_size_align(kind.size, MAX_ALIGN).map_err(|_| Failed)?)
            .map_err(|short| value.document().shortfall(value.offset(), short, "reading this value"))?;
        // SAFETY: the place is fresh, large enough, and aligned for any kind.
        unsafe {
            (kind.write_default)(place);
            (kind.merge)(place, &mut Merger::new(scratch), value, note)?;
        }
        Ok(Staged { role, index, kind, value: place, scratch: PhantomData })
    }

    /// Whether the budget has a slot for `entity`.
    pub(crate) fn admit_entity(&self, entity: Entity) -> Result<(), Shortfall> {
        self.entities.admit(entity.slot().saturating_add(1))
    }

    /// Whether the budget has room for `count` values like `staged`.
    pub(crate) fn admit_values(&self, staged: &Staged<'_>, count: usize) -> Result<(), Shortfall> {
        self.meter(staged).map_or(Ok(()), |meter| meter.admit(count))
    }

    /// Brings `entity` to life, with no components, in the scene at `level` or else the top one.
    ///
    /// # Panics
    /// If its slot is taken.
    pub(crate) fn revive(&mut self, entity: Entity, level: usize) -> Result<(), Shortfall> {
        self.admit_entity(entity)?;
        assert!(!self.slots.taken.contains(entity.slot()), "a slot can be revived only while it is free");
        self.journal.note_all();
        self.entities.add_admitted(1);
        self.slots.occupy(entity.slot());
        self.creations[entity.slot()].set(entity.creation);
        self.members[level.min(self.top)].insert(entity.slot());
        Ok(())
    }

    /// Says which creation number comes next, given as a number from 1.
    pub(crate) fn set_next_creation(&mut self, creation: u32) {
        self.next_creation.set(creation.clamp(1, Entity::LAST_CREATION));
    }

    /// Gives a living entity a component.
    pub(crate) fn put_component(&mut self, entity: Entity, staged: &Staged<'_>) -> Result<(), Shortfall> {
        let (pool, slot) = (&self.pools[staged.index], self.slot_of(entity).expect("a living entity"));
        staged.check(&pool.kind);
        if self.holdings[slot].get() >> staged.index & 1 == 0 {
            pool.meter.admit(pool.meter.used() + 1)?;
            pool.attach(slot);
            self.holdings[slot].update(|pools| pools | 1 << staged.index);
        }
        // SAFETY: the slot holds a place of this kind, and the world is borrowed exclusively.
        unsafe { pool.place(slot).copy_from_nonoverlapping(staged.value, pool.kind.size) };
        pool.present.insert(slot);
        self.journal.note(slot);
        Ok(())
    }

    pub(crate) fn put_state(&mut self, staged: &Staged<'_>) {
        let state = &self.states[staged.index];
        staged.check(&state.kind);
        // SAFETY: the block is of this kind, and the world is borrowed exclusively.
        unsafe { state.value.start().copy_from_nonoverlapping(staged.value, state.kind.size) };
    }

    /// Queues an event that was sent `age` runs ago.
    pub(crate) fn put_event(&mut self, age: u32, staged: &Staged<'_>) -> Result<(), Shortfall> {
        let queue = &self.queues[staged.index];
        let (index, size) = (queue.meter.used(), queue.kind.size);
        staged.check(&queue.kind);
        queue.meter.raise_to(index + 1)?;
        self.journal.note_upheaval();
        queue.sent_at[index].set(self.runs.wrapping_sub(age));
        // SAFETY: the queue is of this kind, and the meter allowed this place.
        unsafe { queue.values.start().add(index * size).copy_from_nonoverlapping(staged.value, size) };
        Ok(())
    }

    fn kind(&self, role: Role, index: usize) -> Option<&Kind> {
        match role {
            Role::Component => self.pools.get(index).map(|pool| &pool.kind),
            Role::State => self.states.get(index).map(|state| &state.kind),
            Role::Event => self.queues.get(index).map(|queue| &queue.kind),
        }
    }

    fn meter(&self, staged: &Staged<'_>) -> Option<&Meter> {
        match staged.role {
            Role::Component => Some(&self.pools[staged.index].meter),
            Role::State => None,
            Role::Event => Some(&self.queues[staged.index].meter),
        }
    }
}

impl Staged<'_> {
    fn check(&self, kind: &Kind) {
        assert!(kind.type_id == self.kind.type_id, "a staged value goes to a store of its own type");
    }
}
