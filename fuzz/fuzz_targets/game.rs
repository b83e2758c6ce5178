//! The project's own formats: `game.json`, scenes, archetypes, materials and state machines.

#![no_main]

use brimful_engine::Game;
use brimful_fuzz::{Bench, boot, mutate, play};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

const FILES: [(&str, &str); 5] = [
    ("states", "machines/guard.json"),
    ("start", "game.json"),
    ("entities", "scenes/level.json"),
    ("components", "archetypes/ball.json"),
    ("", "materials/hurt.json"),
];

fuzz_target!(|input: &[u8]| {
    let mut bench = Bench::replacing(input, &FILES);
    if let Some(mut engine) = boot(&mut bench, "level", Game::new()) {
        play(&mut engine, &mut bench);
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed)
});
