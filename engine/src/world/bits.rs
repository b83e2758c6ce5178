//! Sets of slots, one bit each.

#![forbid(unsafe_code)]

use crate::memory::{OutOfMemory, filled};
use alloc::boxed::Box;
use core::cell::Cell;
use core::cmp::Ordering;

#[derive(Default)]
pub(super) struct Bits(pub Box<[Cell<u64>]>);

impl Bits {
    pub fn new(slots: usize) -> Result<Self, OutOfMemory> {
        filled(slots.div_ceil(64), Cell::new(0)).map(Self)
    }

    pub fn bytes(slots: usize) -> usize {
        slots.div_ceil(64) * 8
    }

    #[inline]
    pub fn contains(&self, slot: usize) -> bool {
        self.0[slot / 64].get() >> (slot % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&self, slot: usize) {
        self.0[slot / 64].update(|word| word | 1 << (slot % 64));
    }

    #[inline]
    pub fn remove(&self, slot: usize) {
        self.0[slot / 64].update(|word| word & !(1 << (slot % 64)));
    }

    /// The slots in the first `words` words. Each word is read when it is reached.
    pub fn iter(&self, words: usize) -> impl Iterator<Item = usize> {
        self.0[..words]
            .iter()
            .enumerate()
            .flat_map(|(index, word)| ones(word.get()).map(move |bit| index * 64 + bit))
    }
}

/// The places of a word's set bits, from the lowest.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// Hands out the lowest free slot. That keeps entities packed, and makes the choice depend only on which are
/// alive, so a restored game goes on exactly as the original did.
pub(super) struct Slots {
    pub taken: Bits,
    /// One bit for each word of `taken` that is full.
    pub full: Bits,
    /// Every free slot is the first of these, or at or after the second. So a slot that has just been released
    /// is found again with no search, and then so is the end of the crowd.
    lowest: Cell<[usize; 2]>,
    /// No word of `taken` from this one on has ever been used.
    pub reach: Cell<usize>,
}

impl Slots {
    pub fn new(slots: usize) -> Result<Self, OutOfMemory> {
        Ok(Self {
            taken: Bits::new(slots)?,
            full: Bits::new(slots.div_ceil(64))?,
            lowest: Cell::new([0, 1]),
            reach: Cell::new(0),
        })
    }

    /// The caller has checked that one is free.
    #[inline]
    pub fn take(&self) -> usize {
        let [mut slot, mut next] = self.lowest.get();
        if self.taken.contains(slot) {
            slot = self.search(next);
            next = slot + 1;
        }
        self.lowest.set([next, next + 1]);
        self.occupy(slot);
        slot
    }

    /// The lowest free slot, given that none is before `least`.
    fn search(&self, least: usize) -> usize {
        let mut group = least / 4096;
        while self.full.0[group].get() == u64::MAX {
            group += 1;
        }
        let word = group * 64 + self.full.0[group].get().trailing_ones() as usize;
        word * 64 + self.taken.0[word].get().trailing_ones() as usize
    }

    /// Must follow any change to the sets from outside.
    pub fn forget_lowest(&self) {
        self.lowest.set([0, 1]);
    }

    /// Takes a slot that is free.
    #[inline]
    pub fn occupy(&self, slot: usize) {
        let word = slot / 64;
        self.taken.insert(slot);
        if self.taken.0[word].get() == u64::MAX {
            self.full.insert(word);
        }
        self.reach.update(|reach| reach.max(word + 1));
    }

    #[inline]
    pub fn release(&self, slot: usize) {
        self.taken.remove(slot);
        self.full.remove(slot / 64);
        self.lowest.update(|[first, second]| match slot.cmp(&first) {
            Ordering::Less => [slot, first],
            Ordering::Equal => [first, second],
            Ordering::Greater => [first, second.min(slot)],
        });
    }

    /// How many words of a slot set can hold anything.
    #[inline]
    pub fn reach(&self) -> usize {
        self.reach.get()
    }
}
