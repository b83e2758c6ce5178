//! Sound: what a game asks for, and the mixer that makes it heard.
//!
//! Orders flow one way. The music and the bus volumes are game state, which the mixer follows; effects are
//! commands to it. No tick can read it, so a game runs the same with any sound device or none.
//!
//! ```text
//! QOA bytes → Reader → Voice: resample, volume, pan → sum → limiter → Platform::play
//! ```

#![forbid(unsafe_code)]

mod mixer;
mod orders;
mod reader;
mod resample;
mod voice;

pub(crate) use mixer::Mixer;
pub(crate) use orders::{AudioState, Music};
pub use orders::{Bus, Playback, Sound, SoundHandle};
pub(crate) use reader::Library;
pub(crate) use voice::{BLOCK_FRAMES, Owner};
