//! The player's own data.

use brimful_engine::app::Config;
use brimful_engine::platform::{FileError, Storage};
use std::collections::BTreeMap;
use std::fmt;

/// Saves and bindings. The default starts empty, and is forgotten when it is dropped.
#[derive(Clone, Debug, Default)]
pub struct PlayerData(BTreeMap<String, String>);

impl PlayerData {
    /// The data that this user has for a game.
    pub fn of_user(_: &Config) -> Self {
        Self::default()
    }
}

impl Storage for PlayerData {
    fn size(&mut self, name: &str) -> Result<u64, FileError> {
        self.0.get(name).map(|text| text.len() as u64).ok_or(FileError::NotFound)
    }

    fn read(&mut self, name: &str, buffer: &mut [u8]) -> Result<(), FileError> {
        buffer.copy_from_slice(
            self.0
                .get(name)
                .and_then(|text| text.as_bytes().get(..buffer.len()))
                .ok_or(FileError::NotFound)?,
        );
        Ok(())
    }

    fn write(
        &mut self,
        name: &str,
        contents: &mut dyn FnMut(&mut dyn fmt::Write) -> fmt::Result,
    ) -> Result<(), FileError> {
        let mut text = String::new();
        contents(&mut text).map_err(FileError::unreadable)?;
        self.0.insert(name.into(), text);
        Ok(())
    }
}
