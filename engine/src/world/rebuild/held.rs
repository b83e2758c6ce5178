//! Copies of a world's values on the heap, for hot reload to take from one world to another of the same types.

use super::{Role, Staged};
use crate::memory::Stack;
use crate::world::bits::ones;
use crate::world::kind::{Kind, MAX_ALIGN};
use crate::world::{Component, Entity, Erased, Prototype, World};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::TypeId;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Chunk(MaybeUninit<[u8; MAX_ALIGN]>);

/// One value of some registered type.
#[derive(Clone)]
pub(crate) struct Held {
    pub role: Role,
    /// Which of its role's types it is.
    pub index: usize,
    kind: Kind,
    value: Box<[Chunk]>,
}

impl Held {
    /// # Safety
    /// `place` holds a value of `kind`, which nothing is changing.
    unsafe fn copy(role: Role, index: usize, kind: &Kind, place: NonNull<u8>) -> Self {
        let room = alloc::vec![Chunk(MaybeUninit::uninit()); kind.size.div_ceil(MAX_ALIGN)];
        let mut held = Self { role, index, kind: *kind, value: room.into() };
        // SAFETY: the room is new, and large enough.
        unsafe { held.place_mut().copy_from_nonoverlapping(place, kind.size) };
        held
    }

    pub fn of(staged: &Staged<'_>) -> Self {
        // SAFETY: a staged value is of its kind, and never changes.
        unsafe { Self::copy(staged.role, staged.index, &staged.kind, staged.value) }
    }

    /// The default of the same type.
    pub fn defaulted(&self) -> Self {
        let mut blank = self.clone();
        // SAFETY: the room is of this kind, and aligned for any.
        unsafe { (self.kind.write_default)(blank.place_mut()) };
        blank
    }

    pub fn erased(&self) -> Erased<'_> {
        // SAFETY: the value is of this kind, and is borrowed.
        unsafe { Erased::new(&self.kind, self.place()) }
    }

    pub fn staged(&self) -> Staged<'_> {
        Staged {
            role: self.role,
            index: self.index,
            kind: self.kind,
            value: self.place(),
            scratch: PhantomData,
        }
    }

    pub fn size(&self) -> usize {
        self.kind.size
    }

    pub fn is<T: Component>(&self) -> bool {
        self.kind.type_id == TypeId::of::<T>()
    }

    pub fn get<T: Component>(&self) -> Option<T> {
        // SAFETY: the value is a `T`.
        self.is::<T>().then(|| unsafe { self.place().cast().read() })
    }

    pub fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        // SAFETY: the value is a `T`, and is borrowed exclusively.
        self.is::<T>().then(|| unsafe { self.place_mut().cast().as_mut() })
    }

    fn place(&self) -> NonNull<u8> {
        NonNull::from(&*self.value).cast()
    }

    fn place_mut(&mut self) -> NonNull<u8> {
        NonNull::from(&mut *self.value).cast()
    }
}

impl World {
    /// Every entity in slot order, with its scene's level and its components in the order of their pools.
    pub(crate) fn copy_entities(&mut self) -> Vec<(Entity, usize, Vec<Held>)> {
        self.end_loans();
        let copy = |entity: Entity| {
            let (slot, pools) = (entity.slot(), &self.pools);
            // SAFETY: the slot has a value in each, and the world is borrowed exclusively.
            let components = ones(self.holdings[slot].get()).map(|index| unsafe {
                Held::copy(Role::Component, index, &pools[index].kind, pools[index].place(slot))
            });
            (entity, self.level_of(slot).unwrap_or(0), components.collect())
        };
        self.all_entities().map(copy).collect()
    }

    pub(crate) fn copy_states(&mut self) -> Vec<Held> {
        let states = self.states.iter().enumerate();
        // SAFETY: each block holds a value of its kind, and the world is borrowed exclusively.
        states
            .map(|(index, state)| unsafe { Held::copy(Role::State, index, &state.kind, state.value.start()) })
            .collect()
    }

    /// Every waiting event, with how many runs ago it was sent.
    pub(crate) fn copy_events(&mut self) -> Vec<(u32, Held)> {
        let mut events = Vec::new();
        for (index, queue) in self.queues.iter().enumerate() {
            for (place, age) in queue.ages(self.runs).enumerate() {
                // SAFETY: the place holds an event, and the world is borrowed exclusively.
                events.push((age, unsafe {
                    Held::copy(
                        Role::Event,
                        index,
                        &queue.kind,
                        queue.values.start().add(place * queue.kind.size),
                    )
                }));
            }
        }
        events
    }

    pub(crate) fn copy_prototype(&self, prototype: Prototype, stack: &Stack) -> Vec<Held> {
        // SAFETY: each place holds a value of its kind, and the stack is borrowed.
        let copy = |(index, kind, place)| unsafe { Held::copy(Role::Component, index, kind, place) };
        prototype.values(self, stack).map(copy).collect()
    }

    /// Despawns each entity whose parent is not alive, however that came about.
    pub(crate) fn despawn_every_orphan(&mut self) {
        self.despawned.set(true);
        self.despawn_orphans();
    }

    /// Shows queries the scene at `level`, until this is called again.
    pub(crate) fn view(&mut self, level: usize) {
        self.viewed.set(level.min(self.top));
    }
}
