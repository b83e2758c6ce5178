//! The heap calls behind every stack and pool. All of them happen at boot.

#![allow(unsafe_code)]

use super::Bytes;
use alloc::alloc::{Layout, alloc_zeroed, dealloc};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::ptr::NonNull;

/// The machine could not supply the budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory {
    /// The size of the reservation that failed.
    pub bytes: usize,
}

impl fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this machine cannot reserve {} more for the game's `memory`", Bytes(self.bytes))
    }
}

impl core::error::Error for OutOfMemory {}

/// Zeroed bytes that start on a cache line.
#[derive(Debug)]
pub(crate) struct Block {
    allocation: NonNull<u8>,
    layout: Layout,
    start: NonNull<u8>,
    len: usize,
}

// SAFETY: a block owns its bytes alone.
unsafe impl Send for Block {}

impl Block {
    pub const ALIGN: usize = 64;

    pub fn new(len: usize) -> Result<Self, OutOfMemory> {
        let failure = OutOfMemory { bytes: len };
        // Aligned by hand: asked for more than its usual alignment, an allocator zeroes every page itself.
        let layout = Layout::array::<u8>(len.saturating_add(Self::ALIGN)).map_err(|_| failure)?;
        // SAFETY: the layout's size is not zero.
        let allocation = NonNull::new(unsafe { alloc_zeroed(layout) }).ok_or(failure)?;
        // SAFETY: the padding is less than the `ALIGN` bytes added above.
        let start = unsafe { allocation.add(allocation.addr().get().wrapping_neg() % Self::ALIGN) };
        // SAFETY: `len` bytes follow `start`, and nothing uses them yet.
        unsafe { touch_pages(start, len) };
        Ok(Self { allocation, layout, start, len })
    }

    #[inline]
    pub fn start(&self) -> NonNull<u8> {
        self.start
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the block owns `len` initialised bytes.
        unsafe { core::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `bytes`, and `self` is borrowed exclusively.
        unsafe { core::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: allocated in `new` with this layout.
        unsafe { dealloc(self.allocation.as_ptr(), self.layout) }
    }
}

/// Makes an operating system supply pages now instead of in the middle of play. It stops after a few MiB,
/// so that a very generous budget does not slow the start.
///
/// # Safety
/// `start` must be valid for writing `len` bytes that may be zeroed.
pub(super) unsafe fn touch_pages(start: NonNull<u8>, len: usize) {
    for offset in (0..len.min(4 << 20)).step_by(4096) {
        // SAFETY: within the range that the caller vouches for.
        unsafe { start.add(offset).write_volatile(0) };
    }
}

/// `len` copies of `value`.
pub(crate) fn filled<T: Clone>(len: usize, value: T) -> Result<Box<[T]>, OutOfMemory> {
    let mut items = Vec::new();
    items.try_reserve_exact(len).map_err(|_| OutOfMemory { bytes: len.saturating_mul(size_of::<T>()) })?;
    items.resize(len, value);
    Ok(items.into_boxed_slice())
}
