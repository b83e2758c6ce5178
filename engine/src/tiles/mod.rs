//! Tile maps in the world.

#![forbid(unsafe_code)]

mod obstacle;

pub use obstacle::Obstacle;
