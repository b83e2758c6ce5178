//! The allocator. Boot reserves everything through it, and once it is sealed any call ends the firmware.

#![allow(unsafe_code)]

use core::alloc::{GlobalAlloc, Layout};
use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use embedded_alloc::LlffHeap;

struct SealedHeap {
    heap: LlffHeap,
    sealed: AtomicBool,
    /// The end of the highest allocation.
    top: AtomicUsize,
}

#[global_allocator]
static HEAP: SealedHeap =
    SealedHeap { heap: LlffHeap::empty(), sealed: AtomicBool::new(false), top: AtomicUsize::new(0) };

pub(crate) fn start() {
    let [.., room] = crate::chip::ram();
    // SAFETY: nothing else uses that RAM, and a second start panics.
    unsafe { HEAP.heap.init(room.start, room.len()) }
}

/// Ends boot.
pub fn seal() {
    HEAP.sealed.store(true, Relaxed);
}

/// The smallest heap that would have served, gaps included.
pub fn peak_bytes() -> usize {
    let [.., room] = crate::chip::ram();
    HEAP.top.load(Relaxed).saturating_sub(room.start)
}

impl SealedHeap {
    fn refuse_if_sealed(&self, layout: Layout) {
        if self.sealed.load(Relaxed) {
            crate::fail(format_args!("a heap call after boot, for {} bytes", layout.size()));
        }
    }
}

// SAFETY: every call that returns has gone to the inner allocator unchanged.
unsafe impl GlobalAlloc for SealedHeap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.refuse_if_sealed(layout);
        // SAFETY: the caller's promises are passed on.
        let start = unsafe { self.heap.alloc(layout) };
        self.top.fetch_max(start.addr() + layout.size(), Relaxed);
        start
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        self.refuse_if_sealed(layout);
        // SAFETY: the caller's promises are passed on.
        unsafe { self.heap.dealloc(start, layout) }
    }
}
