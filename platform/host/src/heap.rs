//! Counts heap calls, so that a test or a report can show that play makes none.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static CALLS: Cell<u64> = const { Cell::new(0) };
    static BYTES: Cell<isize> = const { Cell::new(0) };
}

/// The system's allocator, counted. Install it with
/// `#[global_allocator] static HEAP: HeapGuard = HeapGuard;`.
pub struct HeapGuard;

/// How many times this thread has allocated or resized through a [`HeapGuard`]. 0 if none is installed.
pub fn heap_calls() -> u64 {
    CALLS.get()
}

/// How many bytes this thread has allocated through a [`HeapGuard`], less those that it has freed.
pub fn heap_bytes() -> isize {
    BYTES.get()
}

fn counted(growth: isize, allocation: *mut u8) -> *mut u8 {
    if !allocation.is_null() {
        BYTES.set(BYTES.get().wrapping_add(growth));
    }
    CALLS.set(CALLS.get() + 1);
    allocation
}

// SAFETY: every call goes to the system's allocator unchanged, and counting does not allocate.
unsafe impl GlobalAlloc for HeapGuard {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        counted(layout.size() as isize, unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        counted(layout.size() as isize, unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, allocation: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        counted(size as isize - layout.size() as isize, unsafe { System.realloc(allocation, layout, size) })
    }

    unsafe fn dealloc(&self, allocation: *mut u8, layout: Layout) {
        BYTES.set(BYTES.get().wrapping_sub(layout.size() as isize));
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(allocation, layout) }
    }
}
