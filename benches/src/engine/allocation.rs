//! 10,000 allocations of 16 to 256 bytes, then their release.

#![allow(unsafe_code, reason = "the peers are allocators")]

use crate::{Contender, Race};
use brimful_engine::memory::{Arena, Region};
use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;

const COUNT: usize = 10_000;

fn sizes() -> Vec<u16> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..COUNT).map(|_| rng.u16(16..=256)).collect()
}

fn layout(size: u16) -> Layout {
    Layout::from_size_align(size.into(), 8).unwrap()
}

fn against(name: &'static str, allocator: impl GlobalAlloc + 'static) -> Race {
    let (mut arena, sizes, mut held) =
        (Arena::new(Region::Frame, COUNT * 256).unwrap(), sizes(), vec![std::ptr::null_mut(); COUNT]);
    let (peer_sizes, mut peer_held) = (sizes.clone(), held.clone());
    let ours = Contender::new("Brimful", move || {
        held.iter_mut()
            .zip(&sizes)
            .for_each(|(slot, &size)| *slot = arena.alloc_layout(layout(size)).unwrap().as_ptr());
        black_box(&held);
        arena.reset();
    });
    // SAFETY: no size is 0, and each block is freed once, with its own layout.
    let peer = Contender::new(name, move || unsafe {
        peer_held.iter_mut().zip(&peer_sizes).for_each(|(slot, &size)| *slot = allocator.alloc(layout(size)));
        black_box(&peer_held)
            .iter()
            .zip(&peer_sizes)
            .for_each(|(&block, &size)| allocator.dealloc(block, layout(size)));
    });
    Race { ours, peers: vec![peer] }
}

pub fn against_glibc() -> Race {
    against("glibc", System)
}

pub fn against_mimalloc() -> Race {
    against("mimalloc", mimalloc::MiMalloc)
}
