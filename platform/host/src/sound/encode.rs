//! Writes QOA. Each slice is tried at all sixteen scales side by side, in SIMD lanes, and the nearest is kept.

use brimful_engine::assets::sound::qoa::{BLOCK_FRAMES, MAGIC, Predictor, RESIDUALS, SLICE_FRAMES};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16};
use std::array::from_fn;

pub(super) struct Encoder {
    rate: u32,
    channels: usize,
    /// Interleaved samples of the block being gathered.
    block: Vec<i32>,
    predictors: [Predictor; 2],
    frames: u32,
    file: Vec<u8>,
}

impl Encoder {
    pub fn new(rate: u32, channels: usize) -> Self {
        let file = [MAGIC, [0; 4]].concat();
        Self { rate, channels, block: Vec::new(), predictors: Default::default(), frames: 0, file }
    }

    /// Adds the next channel's sample, from -1 to 1.
    #[inline]
    pub fn push(&mut self, sample: f32) {
        self.block.push(((sample * 32768.0 + 0.5f32.copysign(sample)) as i16).into());
        if self.block.len() == BLOCK_FRAMES * self.channels {
            self.write_block();
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        if self.frames == 0 && self.block.is_empty() {
            // The format has no way to say that a file is empty.
            self.block.resize(self.channels, 0);
        }
        if !self.block.is_empty() {
            self.write_block();
        }
        self.file[4..8].copy_from_slice(&self.frames.to_be_bytes());
        self.file
    }

    fn write_block(&mut self) {
        let (channels, frames) = (self.channels, self.block.len() / self.channels);
        let bytes = 8 * (1 + channels * (2 + frames.div_ceil(SLICE_FRAMES)));
        let format = (channels as u64) << 24 | u64::from(self.rate);
        self.file.extend((format << 32 | (frames as u64) << 16 | bytes as u64).to_be_bytes());
        for (channel, predictor) in self.predictors[..channels].iter_mut().enumerate() {
            if self.frames == 0 {
                *predictor =
                    primed(self.block[channel], self.block[channel + channels * (frames > 1) as usize]);
            }
            let pack = |values: [i32; 4]| {
                values.into_iter().fold(0, |word, value| word << 16 | u64::from(value as u16))
            };
            let words = [predictor.history, predictor.weights].map(pack);
            self.file.extend(words.into_iter().flat_map(u64::to_be_bytes));
            *predictor = Predictor::from_words(words);
        }
        let level = Level::new();
        for slices in self.block.chunks(SLICE_FRAMES * channels) {
            for (channel, predictor) in self.predictors[..channels].iter_mut().enumerate() {
                let samples = &slices[channel..];
                let slice = dispatch!(level, simd => best_slice(simd, predictor, samples, channels));
                self.file.extend(slice.to_be_bytes());
            }
        }
        self.frames += frames as u32;
        self.block.clear();
    }
}

/// A predictor that carries a straight line on to the first two samples, so a loop's seam is as clean as the rest.
fn primed(first: i32, second: i32) -> Predictor {
    let history =
        [4, 3, 2, 1].map(|back| (first - back * (second - first)).clamp(i16::MIN.into(), i16::MAX.into()));
    Predictor { history, weights: [0, 0, -(1 << 13), 1 << 14] }
}

/// Encodes every `stride`th sample. Each lane does what [`Predictor::decode`] will, at one scale.
#[inline(always)]
fn best_slice<S: Simd>(simd: S, predictor: &mut Predictor, samples: &[i32], stride: usize) -> u64 {
    let all = |value: i32| i32x16::splat(simd, value);
    let sizes: [i32x16<S>; 4] = from_fn(|code| i32x16::simd_from(simd, RESIDUALS.map(|sizes| sizes[code])));
    let (mut history, mut weights) = (predictor.history.map(all), predictor.weights.map(all));
    let (mut costs, mut codes) = (f32x16::splat(simd, 0.0), [all(0); SLICE_FRAMES]);
    for (&sample, code) in samples.iter().step_by(stride).zip(&mut codes) {
        let guess = (weights[0] * history[0]
            + weights[1] * history[1]
            + weights[2] * history[2]
            + weights[3] * history[3])
            >> 13;
        let miss = all(sample) - guess;
        let (negative, distance) = (miss.simd_lt(all(0)), miss.max(all(0) - miss));
        let mut size = sizes[0];
        for larger in 1..4 {
            let nearer = (distance + distance).simd_gt(sizes[larger - 1] + sizes[larger]);
            (size, *code) =
                (nearer.select(sizes[larger], size), nearer.select(all(2 * larger as i32), *code));
        }
        *code = negative.select(*code + all(1), *code);
        let residual = negative.select(all(0) - size, size);
        let value = (guess + residual).max(all(i16::MIN.into())).min(all(i16::MAX.into()));
        let mut strain = all(0);
        for tap in 0..4 {
            weights[tap] += history[tap].simd_lt(all(0)).select(all(0) - (residual >> 4), residual >> 4);
            strain += (weights[tap] >> 4) * (weights[tap] >> 4);
        }
        history = [history[1], history[2], history[3], value];
        // Weights that run away overflow a block's header and crackle, so large ones count against a scale.
        let penalty: f32x16<S> = ((strain >> 10) - all(0x8ff)).max(all(0)).to_float();
        let error: f32x16<S> = (all(sample) - value).to_float();
        costs += error * error + penalty * penalty;
    }
    let best = (0..16).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0);
    *predictor =
        Predictor { history: history.map(|lanes| lanes[best]), weights: weights.map(|lanes| lanes[best]) };
    codes.iter().fold(best as u64, |slice, code| slice << 3 | code[best] as u64)
}
