//! The engine's lowest layers, each against a simple model or another implementation.

mod json;
mod memory;
mod pacer;
#[cfg(feature = "asan")]
mod poison;
mod world;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
