//! Saves, snapshots and rewind: three ways to put a game back as it was.
//!
//! A save is JSON by name, and outlasts the build that wrote it. A snapshot is a copy of memory, and the rewind
//! ring holds one for each recent tick. All go back by one path: load the scenes if need be, then the state.

#![forbid(unsafe_code)]

mod claims;
mod outcome;
mod pieces;
mod read;
mod restore;
mod rules;
mod snapshot;
mod walk;
mod write;

pub use outcome::{SaveAction, SaveError, SaveEvent};
use pieces::Pieces;
pub(crate) use read::SaveFile;
pub(crate) use restore::{NotRestored, Parts, Restorer, Source};
pub(crate) use rules::{FormerIds, Rules, Slot, Slots};
pub use rules::{MAX_SLOT_BYTES, MAX_SLOTS};
pub use snapshot::Snapshot;
pub(crate) use snapshot::{Moment, Notes};
pub(crate) use write::{write_game, write_state};

/// The version of the save format that this build writes. It reads this one and every earlier one.
pub const VERSION: u32 = 1;

/// The key that marks a file as a save, and holds its version.
const VERSION_KEY: &str = "brimful_save";
