//! Where the player's own data is kept: saves, bindings and high scores.

use super::FileError;
use core::fmt;

/// Small named files that last from one run to the next. Their names pass [`check_name`].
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

/// Refuses a name for [`Storage`] unless it is a letter or a digit, and then only those, `_`, `-` and `.`.
pub fn check_name(name: &str) -> Result<(), FileError> {
    let allowed = name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    if allowed { Ok(()) } else { Err(FileError::unreadable("its name is not allowed")) }
}
