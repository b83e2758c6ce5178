//! A game's content, wherever a target keeps it.

use super::Picture;
use bytemuck::{Pod, Zeroable};
use core::fmt::{self, Write};

/// Read-only files. Paths are relative to the game folder, use `/`, and match in letter case exactly.
pub trait Files {
    /// A file's length in bytes.
    fn size(&mut self, path: &str) -> Result<u64, FileError>;

    /// Fills all of `buffer` from `offset` bytes into a file.
    fn read(&mut self, path: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError>;

    /// All of a file, if it lies in memory for good. The loader then reads it there, and not through `scratch`.
    fn in_place(&mut self, _path: &str) -> Option<&'static [u8]> {
        None
    }

    /// Decodes a picture and lends it to `take`.
    fn read_picture(&mut self, path: &str, take: &mut dyn FnMut(Picture<'_>)) -> Result<(), FileError>;

    /// Lends a sound to `take` as one whole [QOA](crate::assets::sound::qoa) file, mono or stereo and at no more
    /// than [`SAMPLE_RATE`](super::SAMPLE_RATE).
    fn open_sound(
        &mut self,
        path: &str,
        take: &mut dyn FnMut(&[u8]) -> AfterOpening,
    ) -> Result<SoundFile, FileError>;

    /// Fills all of `buffer` from `offset` bytes into a sound that was opened to be streamed. It is called in
    /// play, so it must be quick and make no heap call.
    fn read_sound(&mut self, sound: SoundFile, offset: u64, buffer: &mut [u8]) -> Result<(), FileError>;

    /// Gives the path of every file in or below `folder`, in sorted order.
    fn list(&mut self, folder: &str, each: &mut dyn FnMut(&str));
}

/// A target's own number for a sound that it has opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct SoundFile(pub u64);

/// Whether the engine will read a sound again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AfterOpening {
    /// It will not.
    Close,
    /// It may at any time, through [`Files::read_sound`].
    Stream,
}

/// Why a file could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileError {
    /// There is no file with exactly that path.
    NotFound,
    /// The file is there, but cannot be used for this reason.
    Unreadable(heapless::String<112, u8>),
}

impl FileError {
    /// [`FileError::Unreadable`], with as much of `reason` as fits.
    pub fn unreadable(reason: impl fmt::Display) -> Self {
        Self::Unreadable(clipped(reason))
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound => f.write_str("there is no such file"),
            Self::Unreadable(reason) => f.write_str(reason),
        }
    }
}

impl core::error::Error for FileError {}

/// The failure of the `contents` given to [`Storage::write`](super::Storage::write).
impl From<fmt::Error> for FileError {
    fn from(_: fmt::Error) -> Self {
        Self::unreadable("a value in it has no form in JSON")
    }
}

/// Fills all of `buffer` from `offset` bytes into `file`, for a target whose files lie in memory.
pub fn copy_part(file: &[u8], offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
    let part = usize::try_from(offset).ok().and_then(|offset| file.get(offset..)?.get(..buffer.len()));
    part.map(|part| buffer.copy_from_slice(part)).ok_or_else(|| FileError::unreadable("it ends too soon"))
}

/// As much of `text` as fits in a fixed string.
pub(crate) fn clipped<const N: usize, L: heapless::LenType>(
    text: impl fmt::Display,
) -> heapless::String<N, L> {
    struct Clip<const N: usize, L: heapless::LenType>(heapless::String<N, L>);
    impl<const N: usize, L: heapless::LenType> Write for Clip<N, L> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            text.chars().try_for_each(|letter| self.0.push(letter)).map_err(|_| fmt::Error)
        }
    }
    let mut clip = Clip(heapless::String::new());
    // The only error is the string filling up.
    let _ = write!(clip, "{text}");
    clip.0
}
