//! A node of the broad phase's tree: eight boxes side by side, so that they are tested at once.

use super::figure::Area;
use super::layers::Sieve;
use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

pub(super) const LANES: usize = 8;

#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(super) struct Node {
    left: [f32; LANES],
    top: [f32; LANES],
    right: [f32; LANES],
    bottom: [f32; LANES],
    /// The union of its boxes' sieves.
    pub sieve: Sieve,
}

impl Node {
    pub const EMPTY: Self = Self {
        left: [f32::MAX; LANES],
        top: [f32::MAX; LANES],
        right: [f32::MIN; LANES],
        bottom: [f32::MIN; LANES],
        sieve: Sieve { layers: 0, mask: 0, active: false },
    };

    #[inline]
    pub fn set(&mut self, lane: usize, Area { min, max }: Area, sieve: Sieve) {
        [self.left[lane], self.top[lane], self.right[lane], self.bottom[lane]] = [min.x, min.y, max.x, max.y];
        self.sieve = self.sieve.union(sieve);
    }

    #[inline]
    fn area(&self, lane: usize) -> Area {
        Area {
            min: Vec2::new(self.left[lane], self.top[lane]),
            max: Vec2::new(self.right[lane], self.bottom[lane]),
        }
    }

    /// The box around all its own.
    #[inline]
    pub fn whole(&self) -> Area {
        (1..LANES).map(|lane| self.area(lane)).fold(self.area(0), Area::union)
    }

    /// A bit for each box that touches `area`.
    #[inline(always)]
    pub fn touching<S: Simd>(&self, simd: S, Area { min, max }: Area) -> u64 {
        let [left, top, right, bottom] = [self.left, self.top, self.right, self.bottom];
        let across =
            f32x8::load_array(simd, left).simd_le(max.x) & f32x8::load_array(simd, right).simd_ge(min.x);
        let down =
            f32x8::load_array(simd, top).simd_le(max.y) & f32x8::load_array(simd, bottom).simd_ge(min.y);
        (across & down).to_bitmask()
    }

    /// A byte for each of its boxes, with a bit for each of `other`'s that it touches.
    #[inline(always)]
    pub fn touching_each<S: Simd>(&self, simd: S, other: &Self) -> u64 {
        let mut found = 0;
        for lane in 0..LANES {
            found |= other.touching(simd, self.area(lane)) << (lane * LANES);
        }
        found
    }
}
