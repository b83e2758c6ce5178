//! Decodes one sound a slice at a time, through a small buffer, from the sound region or from the target.

use crate::assets::Assets;
use crate::assets::sound::Recording;
use crate::assets::sound::qoa::{BLOCK_FRAMES, Predictor, SLICE_FRAMES};
use crate::platform::{FileError, Files};

const BUFFER_BYTES: usize = 256;

/// Where the first block starts.
const START: u32 = 8;

/// Where sounds are read from.
pub(crate) struct Library<'a> {
    pub assets: &'a Assets,
    pub files: &'a mut dyn Files,
}

#[derive(Clone, Debug)]
pub(super) struct Reader {
    pub recording: Recording,
    /// How many frames have been decoded.
    pub frame: u32,
    /// Of the next word, in bytes.
    offset: u32,
    /// The part of the sound that holds `offset`, if it starts at `buffered`.
    buffer: [[u8; 8]; BUFFER_BYTES / 8],
    buffered: Option<u32>,
    predictors: [Predictor; 2],
}

impl Reader {
    pub fn new(recording: Recording) -> Self {
        let (buffer, predictors) = ([[0; 8]; _], Default::default());
        Self { recording, frame: 0, offset: START, buffer, buffered: None, predictors }
    }

    pub fn at_end(&self) -> bool {
        self.frame == self.recording.shape.frames
    }

    /// Decodes the next slice of each channel, or the first if it is at the end, and says how long they are.
    pub fn decode(
        &mut self,
        channels: [&mut [i16]; 2],
        library: &mut Library<'_>,
    ) -> Result<usize, FileError> {
        if self.at_end() {
            (self.frame, self.offset) = (0, START);
        }
        let shape = self.recording.shape;
        if self.frame.is_multiple_of(BLOCK_FRAMES as u32) {
            self.offset += 8;
            for channel in 0..shape.channels as usize {
                self.predictors[channel] = Predictor::from_words([self.word(library)?, self.word(library)?]);
            }
        }
        let length = (shape.frames - self.frame).min(SLICE_FRAMES as u32);
        for (channel, samples) in channels.into_iter().enumerate().take(shape.channels as usize) {
            let slice = self.word(library)?;
            self.predictors[channel].decode(slice, &mut samples[..length as usize]);
        }
        self.frame += length;
        Ok(length as usize)
    }

    #[inline]
    fn word(&mut self, library: &mut Library<'_>) -> Result<u64, FileError> {
        let within = self.offset % BUFFER_BYTES as u32;
        if self.buffered != Some(self.offset - within) {
            self.fill(self.offset - within, library)?;
        }
        self.offset += 8;
        Ok(u64::from_be_bytes(self.buffer[within as usize / 8]))
    }

    #[cold]
    fn fill(&mut self, start: u32, library: &mut Library<'_>) -> Result<(), FileError> {
        let Recording { resident, file, shape, .. } = self.recording;
        let length = (shape.bytes() - u64::from(start)).min(BUFFER_BYTES as u64) as usize;
        let buffer = &mut self.buffer.as_flattened_mut()[..length];
        if resident.is_empty() {
            library.files.read_sound(file, start.into(), buffer)?;
        } else {
            buffer.copy_from_slice(&library.assets.sound.get(resident)[start as usize..][..length]);
        }
        self.buffered = Some(start);
        Ok(())
    }
}
