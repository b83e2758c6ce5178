//! The storage of one component type.
//!
//! A full-sized pool keeps each value at its entity's slot. A pool that the budget makes much smaller keeps
//! a table from slot to place instead. Either way queries go in slot order, so a budget never changes play.

#![allow(unsafe_code)]

use super::bits::{Bits, Slots};
use super::borrow::Loans;
use super::kind::Kind;
use super::registry::unregistered;
use crate::memory::{Block, Limit, Meter, OutOfMemory, filled};
use alloc::boxed::Box;
use core::any::TypeId;
use core::cell::Cell;
use core::hash::{Hash, Hasher};
use core::ptr::NonNull;
use xxhash_rust::xxh64::Xxh64;

pub struct Pool {
    pub(super) kind: Kind,
    pub(super) values: Block,
    /// The slots that have this component. Each holds a place with a value in it.
    pub(super) present: Bits,
    /// Empty in a full-sized pool.
    pub(super) place_of: Box<[Cell<u32>]>,
    pub(super) places: Slots,
    pub(super) meter: Meter,
    pub(super) loans: Loans,
    /// Whether writes go in the journal.
    pub(super) watched: Cell<bool>,
}

/// What a pool takes beyond `count` values: the rest of a full-sized pool, or the table, whichever is less.
pub(super) fn extra_bytes(size: usize, slots: usize, count: usize) -> usize {
    if count == 0 {
        return 0;
    }
    (slots.saturating_sub(count) * size).min(slots * size_of::<u32>() + Bits::bytes(count))
}

impl Pool {
    pub(super) fn new(kind: Kind, slots: usize, capacity: usize) -> Result<Self, OutOfMemory> {
        let full_sized = extra_bytes(kind.size, slots, capacity) == (slots - capacity) * kind.size;
        let (places, table) = match (capacity, full_sized) {
            (0, _) => (0, 0),
            (_, true) => (slots, 0),
            (_, false) => (capacity, slots),
        };
        Ok(Self {
            kind,
            values: Block::new(places.saturating_mul(kind.size))?,
            present: Bits::new(slots)?,
            place_of: filled(table, Cell::new(0))?,
            places: Slots::new(table.min(places))?,
            meter: Meter::new(Limit::Component(kind.name), capacity),
            loans: Loans::default(),
            watched: Cell::new(false),
        })
    }

    /// Gives `slot` a place. The caller has checked that there is room, and writes the value next.
    #[inline]
    pub(super) fn attach(&self, slot: usize) {
        self.meter.add_admitted(1);
        if let Some(place) = self.place_of.get(slot) {
            place.set(self.places.take() as u32);
        }
    }

    #[inline]
    pub(super) fn detach(&self, slot: usize) {
        self.meter.lower_to(self.meter.used() - 1);
        self.present.remove(slot);
        if let Some(place) = self.place_of.get(slot) {
            self.places.release(place.get() as usize);
        }
    }

    #[inline]
    pub(super) fn column(&self) -> Column<'_> {
        Column { values: self.values.start(), place_of: &self.place_of }
    }

    /// # Safety
    /// `slot` holds a place in this pool.
    #[inline]
    pub(super) unsafe fn place(&self, slot: usize) -> NonNull<u8> {
        // SAFETY: passed on from the caller.
        unsafe { self.column().place(slot, self.kind.size) }
    }
}

/// What it takes to find a slot's value, small enough to stay in registers during a query.
#[derive(Clone, Copy)]
pub struct Column<'a> {
    values: NonNull<u8>,
    place_of: &'a [Cell<u32>],
}

impl Column<'_> {
    /// Whether each value is at its entity's slot.
    #[inline]
    pub(super) fn is_full_sized(self) -> bool {
        self.place_of.is_empty()
    }

    /// # Safety
    /// `slot` holds a place in the pool, whose values are `size` bytes.
    #[inline]
    unsafe fn place(self, slot: usize, size: usize) -> NonNull<u8> {
        // SAFETY: a table has an entry for every slot, and places lie inside the block.
        unsafe {
            let place =
                if self.is_full_sized() { slot } else { self.place_of.get_unchecked(slot).get() as usize };
            self.values.add(place * size)
        }
    }

    /// # Safety
    /// The pool is of `T`, and `slot` holds a place in it.
    #[inline]
    pub(super) unsafe fn value<T>(self, slot: usize) -> NonNull<T> {
        // SAFETY: passed on from the caller.
        unsafe { self.place(slot, size_of::<T>()).cast() }
    }
}

/// Every pool, found by type in constant time.
pub(super) struct Pools {
    all: Box<[Pool]>,
    /// Open addressing on the type's hash. A vacant entry is past the end of `all`.
    by_type: [u8; 256],
    /// A hash of the types, in order.
    pub signature: u64,
}

impl Pools {
    pub fn new(all: Box<[Pool]>) -> Self {
        let mut by_type = [u8::MAX; 256];
        for (index, pool) in all.iter().enumerate() {
            let mut entry = first_entry(pool.kind.type_id);
            while by_type[usize::from(entry)] != u8::MAX {
                entry = entry.wrapping_add(1);
            }
            by_type[usize::from(entry)] = index as u8;
        }
        let mut types = Xxh64::new(0);
        all.iter().for_each(|pool| pool.kind.type_id.hash(&mut types));
        Self { all, by_type, signature: types.digest() }
    }

    /// The index and the pool of `T`.
    #[inline]
    #[track_caller]
    pub fn of<T: 'static>(&self) -> (usize, &Pool) {
        let mut entry = first_entry(TypeId::of::<T>());
        loop {
            let index = usize::from(self.by_type[usize::from(entry)]);
            match self.all.get(index) {
                Some(pool) if pool.kind.type_id == TypeId::of::<T>() => return (index, pool),
                Some(_) => entry = entry.wrapping_add(1),
                None => unregistered::<T>("component"),
            }
        }
    }
}

impl core::ops::Deref for Pools {
    type Target = [Pool];

    #[inline]
    fn deref(&self) -> &[Pool] {
        &self.all
    }
}

/// A `TypeId` is a hash already, so this folds to a constant.
#[inline]
fn first_entry(type_id: TypeId) -> u8 {
    struct LowByte(u8);
    impl Hasher for LowByte {
        #[inline]
        fn write(&mut self, bytes: &[u8]) {
            self.0 = bytes.first().copied().unwrap_or(0);
        }
        fn finish(&self) -> u64 {
            self.0.into()
        }
    }
    let mut hasher = LowByte(0);
    type_id.hash(&mut hasher);
    hasher.0
}
