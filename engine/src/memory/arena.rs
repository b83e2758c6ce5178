//! A linear arena with a hard limit, for data that lasts one tick, one draw or one file.

#![allow(unsafe_code)]
#![allow(clippy::mut_from_ref, reason = "each allocation is a distinct range, as in bumpalo")]

use super::block::touch_pages;
use super::poison::set_poisoned;
use super::{Limit, Meter, OutOfMemory, Region, Shortfall, Usage};
use bumpalo::Bump;
use core::alloc::Layout;
use core::fmt::{self, Write};
use core::mem::MaybeUninit;
use core::ptr::NonNull;

/// The alignment of a bumpalo chunk's end, where allocation starts.
const CHUNK_ALIGN: usize = 16;

/// Hands out memory by moving a pointer, and takes it all back at once.
///
/// Resetting needs the arena exclusively, so nothing can outlive it:
///
/// ```compile_fail,E0502
/// # use brimful_engine::memory::{Arena, Region};
/// let mut arena = Arena::new(Region::Frame, 64).unwrap();
/// let stale = arena.alloc(1).unwrap();
/// arena.reset();
/// *stale += 1;
/// ```
#[derive(Debug)]
pub struct Arena {
    bump: Bump,
    meter: Meter,
}

impl Arena {
    /// Reserves `capacity_bytes`.
    pub fn new(region: Region, capacity_bytes: usize) -> Result<Self, OutOfMemory> {
        let failure = OutOfMemory { bytes: capacity_bytes };
        let bump =
            Bump::try_with_capacity(capacity_bytes.saturating_add(CHUNK_ALIGN)).map_err(|_| failure)?;
        // bumpalo ignores any limit below what it already holds.
        bump.set_allocation_limit(Some(bump.allocated_bytes()));
        let whole = Layout::array::<u8>(capacity_bytes).map_err(|_| failure)?;
        let start = bump.try_alloc_layout(whole).map_err(|_| failure)?;
        let touched = capacity_bytes.min(4 << 20);
        // SAFETY: the end of the range just allocated, which is the part that bumpalo hands out first.
        unsafe { touch_pages(start.add(capacity_bytes - touched), touched) };
        let mut arena = Self { bump, meter: Meter::new(Limit::Region(region), capacity_bytes) };
        arena.reset();
        Ok(arena)
    }

    /// Uninitialised memory. The charge never depends on an address, so it is the same on every run.
    #[inline]
    pub fn alloc_layout(&self, layout: Layout) -> Result<NonNull<u8>, Shortfall> {
        // bumpalo rounds the size up like this too.
        let layout = layout.pad_to_align();
        let (align, worst_padding) =
            (layout.align().min(CHUNK_ALIGN), layout.align().saturating_sub(CHUNK_ALIGN));
        // A layout's padded size fits an `isize` and a region is smaller still, so this cannot overflow.
        let needed = ((self.meter.used() + layout.size() + align - 1) & !(align - 1)) + worst_padding;
        self.meter.raise_to(needed)?;
        self.take(layout).ok_or_else(|| self.meter.refuse(needed))
    }

    #[inline]
    fn take(&self, layout: Layout) -> Option<NonNull<u8>> {
        self.bump
            .try_alloc_layout(layout)
            .ok()
            .inspect(|start| set_poisoned(start.as_ptr(), layout.size(), false))
    }

    /// Stores one value.
    #[inline]
    pub fn alloc<T: Copy>(&self, value: T) -> Result<&mut T, Shortfall> {
        Ok(&mut self.alloc_slice(1, value)?[0])
    }

    /// Stores `len` copies of a value.
    #[inline]
    pub fn alloc_slice<T: Copy>(&self, len: usize, value: T) -> Result<&mut [T], Shortfall> {
        let layout = Layout::array::<T>(len).map_err(|_| self.meter.refuse(usize::MAX))?;
        let start = self.alloc_layout(layout)?.cast::<T>();
        // SAFETY: a fresh range with room for `len` values, each written before the slice is made.
        unsafe {
            (0..len).for_each(|index| start.add(index).write(value));
            Ok(core::slice::from_raw_parts_mut(start.as_ptr(), len))
        }
    }

    /// Takes room for `most` values, and stores up to so many.
    #[inline]
    pub(crate) fn collect<T: Copy>(
        &self,
        most: usize,
        values: impl Iterator<Item = T>,
    ) -> Result<&mut [T], Shortfall> {
        let layout = Layout::array::<T>(most).map_err(|_| self.meter.refuse(usize::MAX))?;
        let start = self.alloc_layout(layout)?.cast::<T>();
        let len = values.fold(0, |len, value| {
            if len == most {
                return len;
            }
            // SAFETY: a fresh range with room for `most` values.
            unsafe { start.add(len).write(value) };
            len + 1
        });
        // SAFETY: so many have been written.
        Ok(unsafe { core::slice::from_raw_parts_mut(start.as_ptr(), len) })
    }

    /// Formats text with no heap call.
    pub fn format(&self, text: impl fmt::Display) -> Result<&str, Shortfall> {
        let mut len = 0;
        write_pieces(&text, |piece| len += piece.len());
        let bytes = self.alloc_slice(len, b' ')?;
        let mut rest = &mut *bytes;
        write_pieces(&text, |piece| {
            if let Some(room) = rest.split_off_mut(..piece.len()) {
                room.copy_from_slice(piece.as_bytes());
            }
        });
        Ok(str::from_utf8(bytes).unwrap_or_default())
    }

    /// All the remaining room, uninitialised and aligned to 16 bytes, for a job that cannot know its size
    /// beforehand. Only what the job then passes to [`Rest::charge`] counts towards the peak.
    pub(super) fn take_rest(&self) -> (&mut [MaybeUninit<u8>], Rest<'_>) {
        let before = self.meter.used().next_multiple_of(CHUNK_ALIGN);
        let len = self.meter.capacity().saturating_sub(before) / CHUNK_ALIGN * CHUNK_ALIGN;
        let start = Layout::from_size_align(len, CHUNK_ALIGN).ok().and_then(|all| self.take(all));
        let room = start.map_or(&mut [][..], |start| {
            // SAFETY: a fresh range of `len` bytes.
            unsafe { core::slice::from_raw_parts_mut(start.cast().as_ptr(), len) }
        });
        (room, Rest { meter: &self.meter, before })
    }

    /// Releases everything.
    #[inline]
    pub fn reset(&mut self) {
        self.meter.lower_to(0);
        if cfg!(feature = "asan") {
            // SAFETY: nothing is allocated during the walk, and the ranges are not read.
            unsafe { self.bump.iter_allocated_chunks_raw() }
                .for_each(|(start, len)| set_poisoned(start, len, true));
        }
        self.bump.reset();
    }

    /// The arena's line of the ledger.
    pub fn usage(&self) -> Usage {
        self.meter.usage()
    }

    pub(crate) fn meter(&self) -> &Meter {
        &self.meter
    }
}

/// The open account of [`Arena::take_rest`].
pub(super) struct Rest<'a> {
    meter: &'a Meter,
    before: usize,
}

impl Rest<'_> {
    /// Records how many bytes the job wanted, whether or not it got them.
    pub fn charge(self, wanted_bytes: usize) -> Result<(), Shortfall> {
        self.meter.raise_to(self.before + wanted_bytes.next_multiple_of(CHUNK_ALIGN))
    }
}

fn write_pieces(text: &impl fmt::Display, each: impl FnMut(&str)) {
    struct Pieces<F>(F);
    impl<F: FnMut(&str)> Write for Pieces<F> {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            self.0(piece);
            Ok(())
        }
    }
    // This writer never fails.
    let _ = write!(Pieces(each), "{text}");
}
