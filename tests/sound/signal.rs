//! Makes sounds to play, and measures what comes out.

use brimful_engine::platform::SAMPLE_RATE;
use brimful_host::Console;
use brimful_testkit::Fixture;
use serde_json::json;
use std::f64::consts::TAU;

pub type Frames = Vec<[i16; 2]>;

/// Half a second of stereo at 44.1 kHz and half of full scale: 440 Hz on the left, and 880 Hz on the right.
pub const TONES_OGG: &[u8] = include_bytes!("tones.ogg");

pub fn chunk(tag: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [tag, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

pub fn riff(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE".to_vec(), chunks.concat()].concat())
}

/// The body of a format chunk. `code` is 1 for whole numbers and 3 for floats.
pub fn format(code: u16, channels: u16, rate: u32, bits: u16) -> Vec<u8> {
    let frame = channels * bits.div_ceil(8);
    let [code, channels, block, bits] = [code, channels, frame, bits].map(u16::to_le_bytes);
    [&code[..], &channels, &rate.to_le_bytes(), &(rate * u32::from(frame)).to_le_bytes(), &block, &bits]
        .concat()
}

pub fn sine(hertz: f64, rate: u32, seconds: f64) -> impl Iterator<Item = f64> + Clone {
    (0..(seconds * f64::from(rate)) as u32)
        .map(move |n| 0.5 * (TAU * hertz * f64::from(n) / f64::from(rate)).sin())
}

pub fn sixteen_bits(samples: impl IntoIterator<Item = f64>) -> Vec<u8> {
    samples.into_iter().flat_map(|sample| ((sample * 32768.0) as i16).to_le_bytes()).collect()
}

pub fn wav(rate: u32, samples: impl IntoIterator<Item = f64>) -> Vec<u8> {
    riff(&[chunk(b"fmt ", &format(1, 1, rate, 16)), chunk(b"data", &sixteen_bits(samples))])
}

/// At half of full scale.
pub fn tone(hertz: f64, seconds: f64) -> Vec<u8> {
    wav(22_050, sine(hertz, 22_050, seconds))
}

/// A game that has these sounds below every scene.
pub fn game_with(sounds: &[(&str, Vec<u8>)]) -> Fixture {
    let paths: Vec<_> = sounds.iter().map(|(id, _)| format!("sounds/{id}.wav")).collect();
    let game = Fixture::new(160, 64).config("preload", json!(paths));
    paths.iter().zip(sounds).fold(game, |game, (path, (_, bytes))| game.file(path, bytes.clone()))
}

pub fn hear(console: &mut Console, ticks: usize) -> Frames {
    let mut tick = || {
        console.run(1);
        console.target.sound().to_vec()
    };
    (0..ticks).flat_map(|_| tick()).collect()
}

/// The amplitude of one frequency on one side, where full scale is 1.
pub fn level(frames: &[[i16; 2]], side: usize, hertz: f64) -> f64 {
    let (mut sum, count) = ([0.0; 2], frames.len() as f64);
    for (n, frame) in frames.iter().enumerate() {
        let windowed = f64::from(frame[side]) * (1.0 - (TAU * n as f64 / count).cos());
        let (sin, cos) = (TAU * hertz * n as f64 / f64::from(SAMPLE_RATE)).sin_cos();
        sum = [sum[0] + windowed * sin, sum[1] + windowed * cos];
    }
    sum[0].hypot(sum[1]) * 2.0 / count / 32768.0
}

/// Asserts the amplitude of each frequency on the left.
#[track_caller]
pub fn assert_levels<const N: usize>(frames: &[[i16; 2]], hertz: [f64; N], expected: [f64; N]) {
    let found = hertz.map(|hertz| level(frames, 0, hertz));
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.01), "{found:?}");
}

/// The largest change from one sample to the next, with silence before the first.
pub fn steepest(frames: &[[i16; 2]]) -> i32 {
    let pairs = [[0; 2]].iter().chain(frames).zip(frames);
    pairs.flat_map(|(a, b)| [0, 1].map(|side| (i32::from(a[side]) - i32::from(b[side])).abs())).max().unwrap()
}

pub fn is_silent(frames: &[[i16; 2]]) -> bool {
    frames.iter().all(|&frame| frame == [0; 2])
}
