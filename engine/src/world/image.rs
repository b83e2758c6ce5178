//! Copies a world's memory out and back in. One walk over its parts serves to measure, to write and to read,
//! so the three cannot disagree. Only the places that are in use are copied.

#![allow(unsafe_code)]

use super::bits::{Bits, Slots};
use super::pool::Pool;
use super::{MAX_SCENES, World};
use crate::memory::Arena;
use core::any::TypeId;
use core::cell::Cell;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

/// One store of a world. Worlds whose stores are all equal can take each other's images.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Store {
    Entities(usize),
    Pool(TypeId, usize),
    State(TypeId),
    Queue(TypeId, usize),
}

/// The world has other types, or another budget, than the one that the copy is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OtherLayout;

/// A world at one moment, with whatever its taker noted beside it.
#[derive(Clone, Copy)]
pub(crate) struct Image<'a> {
    pub notes: &'a [u8],
    layout: &'a [Store],
    /// Components have padding, so these cannot be read as bytes.
    bytes: &'a [MaybeUninit<u8>],
}

impl<'a> Image<'a> {
    /// # Safety
    /// `bytes` are what [`World::write_image`] wrote for a world of this `layout`.
    pub(super) unsafe fn new(notes: &'a [u8], layout: &'a [Store], bytes: &'a [MaybeUninit<u8>]) -> Self {
        Self { notes, layout, bytes }
    }

    /// A copy in an empty `arena`, if there is room. Not finding room is no shortfall.
    pub fn in_arena(
        world: &mut World,
        arena: &'a Arena,
        note_bytes: usize,
        write_notes: impl FnOnce(&mut [u8]),
    ) -> Option<Self> {
        let (stores, image_bytes) = (world.layout().count(), world.image_bytes());
        if stores * size_of::<Store>() + note_bytes + image_bytes > arena.usage().capacity {
            return None;
        }
        let layout = arena.alloc_slice(stores, Store::Entities(0)).ok()?;
        layout.iter_mut().zip(world.layout()).for_each(|(place, store)| *place = store);
        let notes = arena.alloc_slice(note_bytes, 0).ok()?;
        write_notes(notes);
        let bytes = arena.alloc_slice(image_bytes, MaybeUninit::uninit()).ok()?;
        world.write_image(bytes);
        Some(Self { notes, layout, bytes })
    }

    pub fn fits(&self, world: &World) -> bool {
        world.check_layout(self.layout).is_ok()
    }

    /// Makes `world` what it was, but for the states named in `spared`.
    pub fn restore(&self, world: &mut World, spared: &[&str]) -> Result<(), OtherLayout> {
        world.check_layout(self.layout)?;
        // The room is only read, and holds what this same walk wrote for the same types and sizes.
        world.walk(Way::In, NonNull::from(self.bytes), spared);
        Ok(())
    }
}

impl World {
    pub(super) fn layout(&self) -> impl Iterator<Item = Store> {
        core::iter::once(Store::Entities(self.entities.capacity()))
            .chain(self.pools.iter().map(|pool| Store::Pool(pool.kind.type_id, pool.meter.capacity())))
            .chain(self.states.iter().map(|state| Store::State(state.kind.type_id)))
            .chain(self.queues.iter().map(|queue| Store::Queue(queue.kind.type_id, queue.meter.capacity())))
    }

    pub(super) fn check_layout(&self, layout: &[Store]) -> Result<(), OtherLayout> {
        if self.layout().eq(layout.iter().copied()) { Ok(()) } else { Err(OtherLayout) }
    }

    /// The size of an image of the world as it is.
    pub(crate) fn image_bytes(&mut self) -> usize {
        self.walk(Way::Measure, NonNull::from(&[][..]), &[])
    }

    /// No image of this world is larger.
    pub(crate) fn most_image_bytes(&self) -> usize {
        let bitsets = (MAX_SCENES + 2 + 3 * self.pools.len()) * Bits::bytes(self.entities.capacity());
        self.usage().capacity + bitsets + (self.layout().count() + 2) * 3 * size_of::<u32>()
    }

    /// # Panics
    /// If `room` is less than [`World::image_bytes`].
    pub(super) fn write_image(&mut self, room: &mut [MaybeUninit<u8>]) {
        self.walk(Way::Out, NonNull::from(room), &[]);
    }

    /// Gives the number of bytes walked. Each count is moved before what it counts.
    fn walk(&mut self, way: Way, room: NonNull<[MaybeUninit<u8>]>, spared: &[&str]) -> usize {
        self.end_loans();
        let mut mover = Mover { way, room, at: 0 };
        let (words, old_top) = (mover.slots(&self.slots, true), self.top);
        self.top = mover.number(self.top);
        self.viewed.set(self.top);
        self.runs = mover.number(self.runs as usize) as u32;
        self.next_creation.update(|creation| mover.number(creation as usize) as u32);
        self.despawned.update(|despawned| mover.number(despawned.into()) == 1);
        self.entities.lower_to(mover.number(self.entities.used()));

        let slots = words.scaled(|words| (words * 64).min(self.creations.len()));
        mover.cells(&self.creations, slots);
        mover.cells(&self.holdings, slots);
        for (level, members) in self.members[..=self.top.max(old_top)].iter().enumerate() {
            mover.cells(&members.0, words.only_if(level <= self.top));
        }
        for pool in self.pools.iter() {
            mover.pool(pool, words, self.creations.len());
        }
        for state in &self.states {
            if spared.contains(&state.kind.name) {
                mover.at += state.kind.size;
            } else {
                // SAFETY: the block holds one value.
                unsafe { mover.bytes(state.value.start(), state.kind.size) };
            }
        }
        for queue in &self.queues {
            let count = mover.number(queue.meter.used());
            queue.meter.lower_to(count);
            mover.cells(&queue.sent_at, Reach { now: count, before: 0 });
            // SAFETY: a queue of this capacity held that many.
            unsafe { mover.bytes(queue.values.start(), count * queue.kind.size) };
        }
        mover.at
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Measure,
    Out,
    In,
}

/// How much of a list is in use in the image, and how much was in the world that the image replaces.
#[derive(Clone, Copy)]
struct Reach {
    now: usize,
    before: usize,
}

impl Reach {
    fn scaled(self, scale: impl Fn(usize) -> usize) -> Self {
        Self { now: scale(self.now), before: scale(self.before) }
    }

    fn only_if(self, in_use: bool) -> Self {
        Self { now: if in_use { self.now } else { 0 }, ..self }
    }
}

struct Mover {
    way: Way,
    room: NonNull<[MaybeUninit<u8>]>,
    at: usize,
}

impl Mover {
    /// # Safety
    /// `place` is valid for reading and writing `len` bytes, and nothing borrows them.
    #[inline]
    unsafe fn bytes(&mut self, place: NonNull<u8>, len: usize) {
        let at = self.at;
        self.at += len;
        if self.way != Way::Measure {
            assert!(self.at <= self.room.len(), "an image outgrew its room");
            // SAFETY: the range is inside the room, which is no part of the world.
            unsafe {
                let stored = self.room.cast::<u8>().add(at);
                let (from, to) = if self.way == Way::Out { (place, stored) } else { (stored, place) };
                to.copy_from_nonoverlapping(from, len);
            }
        }
    }

    /// The image's number, given the world's.
    #[inline]
    fn number(&mut self, number: usize) -> usize {
        let mut number = number as u32;
        // SAFETY: a local of that size.
        unsafe { self.bytes(NonNull::from(&mut number).cast(), size_of::<u32>()) };
        number as usize
    }

    /// The start of a list whose unused cells are zero.
    #[inline]
    fn cells<T: Copy + Default>(&mut self, cells: &[Cell<T>], Reach { now, before }: Reach) {
        // SAFETY: cells can be written through a shared reference.
        unsafe { self.bytes(NonNull::from(&cells[..now]).cast(), now * size_of::<T>()) };
        if self.way == Way::In {
            cells[now..before.max(now)].iter().for_each(|cell| cell.set(T::default()));
        }
    }

    /// Gives the words that the slots reach. An empty set takes no room.
    fn slots(&mut self, slots: &Slots, in_use: bool) -> Reach {
        let words = Reach { now: if in_use { self.number(slots.reach()) } else { 0 }, before: slots.reach() };
        self.cells(&slots.taken.0, words);
        self.cells(&slots.full.0, words.scaled(|words| words.div_ceil(64)));
        if self.way == Way::In {
            slots.reach.set(words.now);
            slots.forget_lowest();
        }
        words
    }

    fn pool(&mut self, pool: &Pool, words: Reach, slots: usize) {
        let (before, count) = (pool.meter.used(), self.number(pool.meter.used()));
        if before == 0 && count == 0 {
            return;
        }
        pool.meter.lower_to(count);
        let words = words.only_if(count > 0);
        self.cells(&pool.present.0, words);
        let (present, values, size) = (&pool.present.0[..words.now], pool.values.start(), pool.kind.size);
        // SAFETY: a full-sized pool has a value for every slot. Another has a table entry for every slot, and
        // a value for each of its capacity.
        unsafe {
            if pool.place_of.is_empty() {
                self.items(present, values, size, slots);
            } else {
                let places = self.slots(&pool.places, count > 0).now;
                self.items(present, NonNull::from(&*pool.place_of).cast(), size_of::<u32>(), slots);
                self.items(&pool.places.taken.0[..places], values, size, pool.meter.capacity());
            }
        }
    }

    /// The items whose bits are set, in as few copies as pays.
    ///
    /// # Safety
    /// As for [`Mover::bytes`], for `len` items of `size` bytes from `start`.
    unsafe fn items(&mut self, bits: &[Cell<u64>], start: NonNull<u8>, size: usize, len: usize) {
        let mut copy = |first: usize, end: usize| {
            let (first, end) = (first.min(len), end.min(len));
            // SAFETY: the range lies among the items.
            unsafe { self.bytes(start.add(first * size), (end - first) * size) }
        };
        let (mut first, mut end) = (0, 0);
        for (index, word) in bits.iter().enumerate() {
            // Copying a few holes is quicker than stepping round them.
            let mut word = if word.get().count_ones() >= 24 { u64::MAX } else { word.get() };
            while word != 0 {
                let next = index * 64 + word.trailing_zeros() as usize;
                if next != end {
                    copy(first, end);
                    first = next;
                }
                end = next + (word >> word.trailing_zeros()).trailing_ones() as usize;
                word &= (word | (word - 1)).wrapping_add(1);
            }
        }
        copy(first, end);
    }
}
