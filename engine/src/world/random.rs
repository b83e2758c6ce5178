//! Seeded random numbers. The generator (PCG-XSH-RR) is written out because replays depend on its every bit,
//! and the crates make no promise to keep their ranges and floats the same.

#![forbid(unsafe_code)]

use core::ops::Range;
use serde::{Deserialize, Serialize};

/// A stream of random numbers that is plain data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Random {
    state: u64,
}

impl Random {
    /// The stream for a seed.
    pub fn new(seed: u64) -> Self {
        let mut random = Self { state: seed.wrapping_add(0x853c_49e6_748f_ea9b) };
        random.bits();
        random
    }

    /// 32 random bits.
    pub fn bits(&mut self) -> u32 {
        let old = self.state;
        self.state = old.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((old >> 18 ^ old) >> 27) as u32).rotate_right((old >> 59) as u32)
    }

    /// A whole number from 0 up to, but not including, `count`. 0 if `count` is.
    pub fn below(&mut self, count: u32) -> u32 {
        ((u64::from(self.bits()) * u64::from(count)) >> 32) as u32
    }

    /// A number in the range.
    pub fn between(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * ((self.bits() >> 8) as f32 / (1 << 24) as f32)
    }

    /// True with a probability from 0 to 1.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.between(0.0..1.0) < probability
    }
}
