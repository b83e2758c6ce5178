//! Saves, snapshots and rewind, tried on one small game that spawns, despawns and changes scene at random.

mod arena;
mod features;
mod folder;
mod format;
mod rewind;
mod slots;
