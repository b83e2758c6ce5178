//! That AddressSanitizer does see a read of released memory. Each test runs again in a process of its own, to be
//! killed there.

#![allow(unsafe_code)]

use brimful_engine::memory::{Arena, Region, Stack};
use std::process::Command;

fn assert_caught(test: &str, stale: *const u64) {
    if std::env::var_os("READ_RELEASED").is_some() {
        // SAFETY: the region is still allocated, and the read is there to be stopped.
        unsafe { stale.read_volatile() };
        return;
    }
    let mut again = Command::new(std::env::current_exe().unwrap());
    let output =
        again.arg(test).env("READ_RELEASED", "1").env("ASAN_OPTIONS", "symbolize=0").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("AddressSanitizer: use-after-poison"), "{said}");
}

#[test]
fn reading_an_arena_after_its_reset_is_caught() {
    let mut arena = Arena::new(Region::Frame, 64).unwrap();
    let stale = std::ptr::from_ref(arena.alloc(1).unwrap());
    arena.reset();
    assert_caught("reading_an_arena", stale);
}

#[test]
fn reading_a_stack_above_its_top_is_caught() {
    let mut stack = Stack::new(Region::Scene, 64).unwrap();
    let (mark, span) = (stack.mark(), stack.push_slice(&[1]).unwrap());
    let stale = stack.get(span).as_ptr();
    stack.rewind(mark);
    assert_caught("reading_a_stack", stale);
}
