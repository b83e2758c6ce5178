//! The player's own data: in a folder, or in memory for a run that must leave no trace.

use crate::save_folder::SaveFolder;
use brimful_engine::app::Config;
use brimful_engine::platform::{FileError, MemoryStorage, Storage};
use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use xxhash_rust::xxh64::xxh64;

/// How much of a game's title goes into the name of its folder.
const TITLE_BYTES: usize = 64;

/// What files in memory can come to before a write has to use the heap. Pages that are never written cost nothing.
const RESERVED_BYTES: usize = 16 << 20;

/// Saves and bindings. The default starts empty, and is forgotten when it is dropped.
#[derive(Clone, Debug)]
pub struct PlayerData(Place);

#[derive(Clone, Debug)]
enum Place {
    Folder(SaveFolder),
    Memory(MemoryStorage),
}

impl Default for PlayerData {
    fn default() -> Self {
        Self(Place::Memory(MemoryStorage::growing(RESERVED_BYTES)))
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
        Self(Place::Folder(SaveFolder::new(parent.join(folder.trim_start_matches('-')))))
    }

    /// Where the files are, unless they are in memory.
    pub fn folder(&self) -> Option<&Path> {
        if let Place::Folder(saves) = &self.0 { Some(&saves.folder) } else { None }
    }

    fn place(&mut self) -> &mut dyn Storage {
        match &mut self.0 {
            Place::Folder(saves) => saves,
            Place::Memory(saves) => saves,
        }
    }
}

impl Storage for PlayerData {
    fn list(&mut self, each: &mut dyn FnMut(&str)) {
        self.place().list(each);
    }

    fn size(&mut self, name: &str) -> Result<u64, FileError> {
        self.place().size(name)
    }

    fn read(&mut self, name: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        self.place().read(name, offset, buffer)
    }

    fn write(
        &mut self,
        name: &str,
        contents: &mut dyn FnMut(&mut dyn fmt::Write) -> fmt::Result,
    ) -> Result<(), FileError> {
        self.place().write(name, contents)
    }

    fn remove(&mut self, name: &str) -> Result<(), FileError> {
        self.place().remove(name)
    }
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
