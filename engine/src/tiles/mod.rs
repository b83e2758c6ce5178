//! Tile maps in the world.

#![forbid(unsafe_code)]

mod obstacle;
mod terrain;

pub use obstacle::Obstacle;
pub use terrain::{Terrain, TileGrid};
