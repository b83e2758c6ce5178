//! QOA, the Quite OK Audio format (qoaformat.org), in which targets hand over sounds and the engine keeps them.
//! It takes 3.2 bits a sample, and decodes with a few integers of state.
//!
//! ```text
//! file     header, block...                      all in big-endian words of 8 bytes
//! block    header, a predictor for each channel, up to 256 slices for each channel in turn
//! slice    a 4-bit scale, and 20 residuals of 3 bits
//! ```

use crate::platform::SAMPLE_RATE;
use bytemuck::{Pod, Zeroable};

/// The first four bytes of a file.
pub const MAGIC: [u8; 4] = *b"qoaf";

/// How many samples of one channel a slice holds.
pub const SLICE_FRAMES: usize = 20;

/// How many samples of each channel a block holds. The format calls a block a frame.
pub const BLOCK_FRAMES: usize = 256 * SLICE_FRAMES;

/// For each scale, the size of the residual that each code's top two bits stand for. Its low bit is the sign.
pub const RESIDUALS: [[i32; 4]; 16] = {
    let scales = [1, 7, 21, 45, 84, 138, 211, 304, 421, 562, 731, 928, 1157, 1419, 1715, 2048];
    let (mut table, mut row) = ([[0; 4]; 16], 0);
    while row < 16 {
        let scale = scales[row];
        table[row] = [(scale * 3 + 2) / 4, (scale * 5 + 1) / 2, (scale * 9 + 1) / 2, scale * 7];
        row += 1;
    }
    table
};

/// What a file's headers say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Shape {
    /// How many samples each channel has: at least 1.
    pub frames: u32,
    /// Frames a second, at most [`SAMPLE_RATE`].
    pub rate: u32,
    /// 1 or 2.
    pub channels: u32,
}

impl Shape {
    /// The shape of a whole file, if it is one that the mixer can play.
    pub fn of(file: &[u8]) -> Option<Self> {
        let &[magic, frames, format] = file.as_chunks().0.first_chunk()?;
        let (frames, format) = (u32::from_be_bytes(frames), u32::from_be_bytes(format));
        let shape = Self { frames, rate: format & 0xff_ffff, channels: format >> 24 };
        let playable = (1..=2).contains(&shape.channels) && (1..=SAMPLE_RATE).contains(&shape.rate);
        (magic == MAGIC && playable && shape.bytes() == file.len() as u64).then_some(shape)
    }

    /// The length of the file.
    pub fn bytes(self) -> u64 {
        let (frames, channels) = (u64::from(self.frames), u64::from(self.channels));
        let (blocks, slices) = (frames.div_ceil(BLOCK_FRAMES as u64), frames.div_ceil(SLICE_FRAMES as u64));
        8 * (1 + blocks * (1 + 2 * channels) + slices * channels)
    }

    /// How long the sound lasts.
    pub fn seconds(self) -> f32 {
        self.frames as f32 / self.rate as f32
    }
}

/// Guesses one channel's next sample from its last four, and learns from each miss.
#[derive(Clone, Copy, Debug, Default)]
pub struct Predictor {
    /// Oldest first.
    pub history: [i32; 4],
    /// In 8192ths.
    pub weights: [i32; 4],
}

impl Predictor {
    /// As a block's header stores it.
    pub fn from_words(words: [u64; 2]) -> Self {
        let [history, weights] = words.map(|word| [48, 32, 16, 0].map(|shift| (word >> shift) as i16 as i32));
        Self { history, weights }
    }

    /// The samples of one slice.
    #[inline]
    pub fn decode(&mut self, slice: u64, samples: &mut [i16]) {
        let (sizes, mut codes) = (&RESIDUALS[(slice >> 60) as usize], slice << 4);
        let Self { mut history, mut weights } = *self;
        for sample in samples {
            let size = sizes[(codes >> 62) as usize];
            let residual = if codes >> 61 & 1 == 1 { -size } else { size };
            codes <<= 3;
            let guess =
                (0..4).fold(0i32, |sum, tap| sum.wrapping_add(weights[tap].wrapping_mul(history[tap])));
            let value = ((guess >> 13) + residual).clamp(i16::MIN.into(), i16::MAX.into());
            for tap in 0..4 {
                weights[tap] += if history[tap] < 0 { -(residual >> 4) } else { residual >> 4 };
            }
            history = [history[1], history[2], history[3], value];
            *sample = value as i16;
        }
        *self = Self { history, weights };
    }
}
