//! Tile maps in the world: the `tilemap` component, the tiles that code has changed, and what a tick can ask
//! about both.

#![forbid(unsafe_code)]

mod changes;
mod cursor;
mod object;
mod obstacle;
mod placed;
mod terrain;
mod tilemap;

pub use crate::assets::map::{ObjectShape, Properties, Property, Tile};
pub use changes::TileError;
pub(crate) use changes::{Patch, forget_stale_changes};
pub(crate) use object::FromMap;
pub use object::MapObject;
pub use obstacle::Obstacle;
pub use placed::{PlacedMap, PlacedTile};
pub use terrain::{MAX_MAPS, Terrain, TileGrid};
pub use tilemap::{MapProgress, Tilemap};
