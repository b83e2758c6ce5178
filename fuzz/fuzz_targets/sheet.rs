//! Exporters' sheets, grids and animations: loaded whole, and then as far as a scene reaches.

#![no_main]

use brimful_engine::Game;
use brimful_fuzz::{Bench, boot, mutate, play, quietly};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

const FILES: [(&str, &str); 3] =
    [("grid", "sprites/hero.json"), ("\"sheet", "animations/hero.json"), ("", "sprites/packed.json")];

fuzz_target!(|input: &[u8]| {
    let mut bench = Bench::replacing(input, &FILES);
    let mut engine = boot(&mut bench, "porch", Game::new()).unwrap();
    _ = quietly(|faults| engine.check_asset(&bench.replaced(), &mut bench, faults));
    engine.context().push_scene("sheets");
    play(&mut engine, &mut bench);
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed)
});
