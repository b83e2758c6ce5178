//! The player's own data: in a folder, or in memory for a run that must leave no trace.

use crate::AtomicFile;
use brimful_engine::app::Config;
use brimful_engine::platform::{FileError, MemoryStorage, Storage, check_name};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::{fmt, fs};
use xxhash_rust::xxh64::xxh64;

/// How much of a game's title goes into the name of its folder.
const TITLE_BYTES: usize = 64;

/// What files in memory can come to before a write has to use the heap. Pages that are never written cost nothing.
const RESERVED_BYTES: usize = 16 << 20;

/// Saves and bindings. The default starts empty, and is forgotten when it is dropped.
#[derive(Clone, Debug)]
pub struct PlayerData {
    folder: Option<PathBuf>,
    /// The files, if there is no folder.
    memory: MemoryStorage,
}

impl Default for PlayerData {
    fn default() -> Self {
        Self { folder: None, memory: MemoryStorage::growing(RESERVED_BYTES) }
    }
}

impl PlayerData {
    /// The data that this user has for a game, in the system's place for such things.
    pub fn of_user(config: &Config) -> Self {
        let Some(data) = dirs::data_dir() else {
            log::warn!("this user has no data folder, so saves will last only until the game closes");
            return Self::default();
        };
        Self::of_game(&data.join("brimful"), &config.title)
    }

    /// The data for the game with this title, in its own folder inside `parent`. That is made by the first write.
    pub fn of_game(parent: &Path, title: &str) -> Self {
        let plain = |letter: char| if letter.is_alphanumeric() { letter } else { '-' };
        let name: String = title[..title.floor_char_boundary(TITLE_BYTES)].chars().map(plain).collect();
        // The hash tells apart titles that differ only in what was dropped, and is no name that a system reserves.
        let folder = format!("{}-{:08x}", name.to_lowercase(), xxh64(title.as_bytes(), 0) as u32);
        Self { folder: Some(parent.join(folder.trim_start_matches('-'))), memory: MemoryStorage::fixed(0) }
    }

    /// Where the files are, unless they are in memory.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    fn path(&self, name: &str) -> Result<Option<PathBuf>, FileError> {
        check_name(name).map(|()| self.folder.as_ref().map(|folder| folder.join(name)))
    }
}

impl Storage for PlayerData {
    fn list(&mut self, each: &mut dyn FnMut(&str)) {
        let Some(folder) = &self.folder else { return self.memory.list(each) };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names.iter().filter(|name| check_name(name).is_ok()).for_each(|name| each(name));
    }

    fn size(&mut self, name: &str) -> Result<u64, FileError> {
        match self.path(name)?.map(fs::metadata).transpose().map_err(file_error)? {
            Some(file) if file.is_file() => Ok(file.len()),
            Some(_) => Err(FileError::unreadable("it is not a regular file")),
            None => self.memory.size(name),
        }
    }

    fn read(&mut self, name: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        let Some(path) = self.path(name)? else { return self.memory.read(name, offset, buffer) };
        let mut file = File::open(path).map_err(file_error)?;
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(buffer)).map_err(file_error)
    }

    fn write(
        &mut self,
        name: &str,
        contents: &mut dyn FnMut(&mut dyn fmt::Write) -> fmt::Result,
    ) -> Result<(), FileError> {
        let Some(path) = self.path(name)? else { return self.memory.write(name, contents) };
        let mut text = TextStream::new(AtomicFile::create(&path).map_err(FileError::unreadable)?);
        contents(&mut text)?;
        text.finish().and_then(AtomicFile::commit).map_err(FileError::unreadable)
    }

    fn remove(&mut self, name: &str) -> Result<(), FileError> {
        match self.path(name)? {
            Some(path) => fs::remove_file(path).map_err(file_error),
            None => self.memory.remove(name),
        }
    }
}

fn file_error(error: io::Error) -> FileError {
    if error.kind() == io::ErrorKind::NotFound { FileError::NotFound } else { FileError::unreadable(error) }
}

/// Takes the engine's text into a stream of bytes, and keeps the first error for the end.
pub struct TextStream<W> {
    stream: W,
    written: io::Result<()>,
}

impl<W: Write> TextStream<W> {
    /// Text that goes to `stream`.
    pub fn new(stream: W) -> Self {
        Self { stream, written: Ok(()) }
    }

    /// The stream, if it took everything.
    pub fn finish(self) -> io::Result<W> {
        self.written.map(|()| self.stream)
    }
}

impl<W: Write> fmt::Write for TextStream<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.written.is_ok() {
            self.written = self.stream.write_all(text.as_bytes());
        }
        Ok(())
    }
}
