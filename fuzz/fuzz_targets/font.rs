//! BMFont files and text layout. The input is the font, and its first line is also the text.

#![no_main]

use brimful_engine::assets::FontRef;
use brimful_engine::prelude::*;
use brimful_fuzz::{Bench, boot, mutate, play};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(|input: &[u8]| {
    let text = format!("AB {}", String::from_utf8_lossy(input).lines().next().unwrap_or_default());
    let knob = input.len();
    let style = TextStyle {
        font: [FontRef::new("story"), FontRef::NONE][knob % 2],
        size: [0.0, 5.0, 40.0][knob % 3],
        wrap: [0.0, 1.0, 9.0, 30.0, 60.0][knob % 5],
        outline: (knob % 7 / 5) as u8,
        align: Align::Center,
        ..TextStyle::DEFAULT
    };
    let mut game = Game::new();
    game.draw(move |_, canvas| {
        canvas.measure_text(&text, &style);
        canvas.reveal_text(&text, vec2(32.0, 2.0), &style, knob as u32 % 64);
    });
    let mut bench = Bench::replacing(input, &[("", "fonts/small.fnt")]);
    if let Some(mut engine) = boot(&mut bench, "fonts", game) {
        play(&mut engine, &mut bench);
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed)
});
