//! Hot reload: carries a running game over to changed files. It is for tools, and uses the heap.
//!
//! The game's scenes are loaded twice, unplayed, from the old files and from the new. What differs between those
//! two [`Baseline`]s is what the designer changed, however it came about: in an archetype, an ancestor, an
//! override or a map. Only that is laid over the running state, which is then put back as a save's is.
//!
//! ```text
//! running entity --recognise--> old baseline --pairing--> new baseline --merge--> running entity
//! ```

#![forbid(unsafe_code)]

mod baseline;
mod contents;
mod in_play;
mod merge;
mod order;
mod pairing;
mod recognise;
mod thing;
mod tree;

pub use baseline::Baseline;
pub(crate) use contents::Contents;
pub(crate) use in_play::load_as_in_play;
pub(crate) use merge::merge;
