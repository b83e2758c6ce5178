//! Tells AddressSanitizer which parts of a region are released, since to it a region is one live allocation.
//! Without the feature `asan`, this does nothing.

#![allow(unsafe_code)]

/// Makes any use of `len` bytes from `start` an error, or allows it again.
#[cfg(feature = "asan")]
pub(super) fn set_poisoned(start: *const u8, len: usize, poisoned: bool) {
    // SAFETY: these are their signatures, and they change only the sanitizer's own records.
    unsafe extern "C" {
        safe fn __asan_poison_memory_region(start: *const u8, len: usize);
        safe fn __asan_unpoison_memory_region(start: *const u8, len: usize);
    }
    if poisoned { __asan_poison_memory_region(start, len) } else { __asan_unpoison_memory_region(start, len) }
}

#[cfg(not(feature = "asan"))]
#[inline(always)]
pub(super) fn set_poisoned(_: *const u8, _: usize, _: bool) {}
