//! Saves. One that is refused leaves the game as it was, and one that loads plays on.

#![no_main]

use brimful_engine::Game;
use brimful_fuzz::{Bench, boot, mutate, play, quietly};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

const FILE: &str = "save-a.json";

fuzz_target!(|input: &[u8]| {
    let mut bench = Bench::default();
    let mut engine = boot(&mut bench, "porch", Game::new()).unwrap();
    let before = engine.state_hash();
    bench.store(FILE, input);
    match quietly(|faults| engine.load("a", &mut bench, faults)) {
        Ok(_) => play(&mut engine, &mut bench),
        Err(_) => assert_eq!(engine.state_hash(), before),
    }
});

// The seed is a save by this build, so it cannot go stale.
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    if size > 8 {
        return mutate(data, size, max_size, seed);
    }
    let mut bench = Bench::default();
    let mut engine = boot(&mut bench, "level", Game::new()).unwrap();
    play(&mut engine, &mut bench);
    quietly(|faults| engine.save("a", &mut bench, faults)).unwrap();
    let size = bench.stored(FILE).len().min(max_size);
    data[..size].copy_from_slice(&bench.stored(FILE)[..size]);
    size
});
