//! How a request to save or load went.

use crate::assets::Name;
use core::fmt;
use serde::{Deserialize, Serialize};

/// The answer to a request, which every system sees in the next tick. The log has the details of a failure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SaveEvent {
    /// What was asked.
    pub action: SaveAction,
    /// The slot, or the name of the kept state.
    pub slot: Name,
    /// Why it failed, if it did.
    pub error: Option<SaveError>,
    /// How many pieces of a loaded save nothing in this build claimed. The log names them.
    pub unclaimed: u32,
}

/// What a game can ask of the player's storage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SaveAction {
    /// Write the game to a slot.
    #[default]
    Save,
    /// Put the game back from a slot.
    Load,
    /// Delete a slot.
    Erase,
    /// Write one kept state.
    Keep,
    /// Write the bindings, whose slot is `bindings`.
    Bind,
    /// Read the bindings or one kept state as the game starts. Only a failure is announced.
    Recall,
}

/// Why a request failed. It displays as a sentence that a game can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SaveError {
    /// The slot is empty.
    Missing,
    /// The file in the slot is not a sound save. It has been left alone.
    Damaged,
    /// The file in the slot is in a later format. It has been left alone.
    Newer,
    /// The save needs more than the game's `memory`.
    NoRoom,
    /// A scene or an asset that the save names did not load.
    Content,
    /// The storage could not be read or written.
    Storage,
    /// The slot's name is not allowed, or there are too many slots or requests.
    Refused,
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Missing => "There is no saved game.",
            Self::Damaged => "The saved game is damaged.",
            Self::Newer => "The saved game is from a newer version.",
            Self::NoRoom => "The saved game is too large.",
            Self::Content => "The saved game needs files that did not load.",
            Self::Storage => "The storage cannot be used.",
            Self::Refused => "That slot cannot be used.",
        })
    }
}

impl core::error::Error for SaveError {}
