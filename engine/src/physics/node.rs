//! A node of the broad phase's tree: eight boxes side by side, so that they are tested at once.

use super::figure::Area;
use super::layers::Sieve;
use fearless_simd::{f32x8, f32x16, prelude::*};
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
    pub fn touching<S: Simd>(&self, simd: S, area: Area) -> u64 {
        self.touching_two(simd, [area; 2]) & 0xff
    }

    /// A byte for each of its boxes, with a bit for each of `other`'s that it touches.
    #[inline(always)]
    pub fn touching_each<S: Simd>(&self, simd: S, other: &Self) -> u64 {
        let mut found = 0;
        for lane in [0, 2, 4, 6] {
            found |= other.touching_two(simd, [self.area(lane), self.area(lane + 1)]) << (lane * LANES);
        }
        found
    }

    /// A byte for each of two areas, which fills the widest vectors.
    #[inline(always)]
    fn touching_two<S: Simd>(&self, simd: S, [a, b]: [Area; 2]) -> u64 {
        let across = twice(simd, self.left).simd_le(halves(simd, a.max.x, b.max.x))
            & twice(simd, self.right).simd_ge(halves(simd, a.min.x, b.min.x));
        let down = twice(simd, self.top).simd_le(halves(simd, a.max.y, b.max.y))
            & twice(simd, self.bottom).simd_ge(halves(simd, a.min.y, b.min.y));
        (across & down).to_bitmask()
    }
}

#[inline(always)]
fn twice<S: Simd>(simd: S, edges: [f32; LANES]) -> f32x16<S> {
    f32x8::load_array(simd, edges).combine(f32x8::load_array(simd, edges))
}

#[inline(always)]
fn halves<S: Simd>(simd: S, first: f32, second: f32) -> f32x16<S> {
    f32x8::splat(simd, first).combine(f32x8::splat(simd, second))
}
