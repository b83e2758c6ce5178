//! Writes the mixer's output to a WAV file as it comes.

use crate::AtomicFile;
use brimful_engine::platform::SAMPLE_RATE;
use std::io::{self, Seek, Write};
use std::path::Path;

/// 16-bit stereo at the mixer's rate. The file appears whole on [`WavFile::commit`], or not at all.
pub struct WavFile {
    file: AtomicFile,
    frames: u64,
}

impl WavFile {
    /// The most that the format can hold: over six hours.
    pub const MAX_FRAMES: u64 = (u32::MAX as u64 - 36) / 4;

    /// Starts a file.
    pub fn create(path: &Path) -> io::Result<Self> {
        let mut wav = Self { file: AtomicFile::create(path)?, frames: 0 };
        wav.write_header().map(|()| wav)
    }

    /// Adds frames, with no heap call.
    pub fn write(&mut self, frames: &[[i16; 2]]) -> io::Result<()> {
        if self.frames + frames.len() as u64 > Self::MAX_FRAMES {
            return Err(io::Error::other("a WAV file has a limit of 4 GiB"));
        }
        self.frames += frames.len() as u64;
        frames.as_flattened().iter().try_for_each(|sample| self.file.write_all(&sample.to_le_bytes()))
    }

    /// Puts the file in its place.
    pub fn commit(mut self) -> io::Result<()> {
        self.file.rewind()?;
        self.write_header()?;
        self.file.commit()
    }

    fn write_header(&mut self) -> io::Result<()> {
        let (word, bytes) = (u32::to_le_bytes, self.frames as u32 * 4);
        let (stereo_pcm, sixteen_bits) = ([1, 0, 2, 0], [4, 0, 16, 0]);
        let riff = [*b"RIFF", word(36 + bytes), *b"WAVE"];
        let format = [*b"fmt ", word(16), stereo_pcm, word(SAMPLE_RATE), word(SAMPLE_RATE * 4), sixteen_bits];
        riff.iter()
            .chain(&format)
            .chain(&[*b"data", word(bytes)])
            .try_for_each(|four| self.file.write_all(four))
    }
}
