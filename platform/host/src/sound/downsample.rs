//! Brings a sound down to the mixer's rate with a long windowed sinc, which takes out what would fold back as
//! whistles. It is plain arithmetic in a fixed order, so every machine gets the same samples.

use super::encode::Encoder;
use brimful_engine::platform::SAMPLE_RATE;
use std::f64::consts::PI;

/// How far the filter reaches to each side, in frames of the output.
const REACH: usize = 32;

/// How many values of the filter are tabled for each of those.
const STEPS: usize = 256;

/// Where the filter is at half strength, as a part of the output's highest frequency.
const CUTOFF: f64 = 0.92;

pub(super) struct Downsampler {
    rate: u64,
    channels: usize,
    filter: Vec<f32>,
    /// Interleaved input, from the frame numbered `first`.
    waiting: Vec<f32>,
    first: u64,
    /// How many frames have been made.
    made: u64,
}

impl Downsampler {
    pub fn new(rate: u32, channels: usize) -> Self {
        let weight = |step: usize| {
            let distance = step as f64 / STEPS as f64;
            let (angle, across) = (PI * CUTOFF * distance, PI * distance / REACH as f64);
            let blackman = 0.42 + 0.5 * libm::cos(across) + 0.08 * libm::cos(2.0 * across);
            (if step == 0 { 1.0 } else { libm::sin(angle) / angle * blackman }) as f32
        };
        let filter = (0..=REACH * STEPS).map(weight).collect();
        Self { rate: rate.into(), channels, filter, waiting: Vec::new(), first: 0, made: 0 }
    }

    pub fn feed(&mut self, samples: &[f32], encoder: &mut Encoder) {
        self.waiting.extend_from_slice(samples);
        while self.source_frame(self.made + REACH as u64) < self.end() {
            self.make_frame(encoder);
        }
        let needed = self.source_frame(self.made.saturating_sub(REACH as u64));
        self.waiting.drain(..(needed - self.first) as usize * self.channels);
        self.first = needed;
    }

    pub fn finish(mut self, encoder: &mut Encoder) {
        while self.source_frame(self.made) < self.end() {
            self.make_frame(encoder);
        }
    }

    fn source_frame(&self, output_frame: u64) -> u64 {
        output_frame * self.rate / u64::from(SAMPLE_RATE)
    }

    fn end(&self) -> u64 {
        self.first + (self.waiting.len() / self.channels) as u64
    }

    fn make_frame(&mut self, encoder: &mut Encoder) {
        let ratio = self.rate as f64 / f64::from(SAMPLE_RATE);
        let from = self.source_frame(self.made.saturating_sub(REACH as u64));
        let to = self.source_frame(self.made + REACH as u64).min(self.end() - 1);
        let (center, steps_a_frame) = (self.made as f64 * ratio - from as f64, STEPS as f64 / ratio);
        let frames = self.waiting[(from - self.first) as usize * self.channels..].chunks(self.channels);
        let (mut sums, mut total) = ([0.0; 2], 0.0);
        for (index, frame) in frames.take((to - from) as usize + 1).enumerate() {
            let step = ((index as f64 - center).abs() * steps_a_frame) as f32;
            let Some(&[near, far]) = self.filter.get(step as usize..step as usize + 2) else { continue };
            let weight = near + (far - near) * (step - step as usize as f32);
            sums.iter_mut().zip(frame).for_each(|(sum, sample)| *sum += sample * weight);
            total += weight;
        }
        sums[..self.channels].iter().for_each(|sum| encoder.push(sum / total));
        self.made += 1;
    }
}
