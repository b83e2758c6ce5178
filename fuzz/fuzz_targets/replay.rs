//! Replays: read, and stepped through.

#![no_main]

use brimful_engine::app::Config;
use brimful_engine::input::Replay;
use brimful_fuzz::{Bench, mutate, quietly};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(|input: &[u8]| {
    let bindings = quietly(|faults| Config::read(&mut Bench::default(), faults)).unwrap().bindings;
    if let Ok(mut replay) = quietly(|faults| Replay::read("f", input, &bindings, faults)) {
        replay.files().flat_map(|(_, lines)| lines).for_each(drop);
        for _ in 0..replay.ticks.min(200) {
            replay.next_frame(&bindings);
            replay.matches(|| 0);
        }
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed)
});
