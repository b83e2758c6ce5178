//! Where the player's own data is kept: saves, bindings and high scores.

use super::FileError;
use core::fmt;

/// Small named files that last from one run to the next. A name has only letters, digits, `_`, `-` and `.`.
pub trait Storage {
    /// Gives the name of every file, in sorted order.
    fn list(&mut self, each: &mut dyn FnMut(&str));

    /// A file's length in bytes.
    fn size(&mut self, name: &str) -> Result<u64, FileError>;

    /// Fills all of `buffer` from `offset` bytes into a file.
    fn read(&mut self, name: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError>;

    /// Replaces a file with the text that `contents` writes. If either fails, the old file stays as it was.
    fn write(
        &mut self,
        name: &str,
        contents: &mut dyn FnMut(&mut dyn fmt::Write) -> fmt::Result,
    ) -> Result<(), FileError>;

    /// Deletes a file.
    fn remove(&mut self, name: &str) -> Result<(), FileError>;
}
