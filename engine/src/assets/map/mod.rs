//! Tiled maps as plain data in the scene region, and the loader that reads them from Tiled's JSON.
//!
//! ```text
//! Map        layers, objects, tilesets, and an index of the objects' outlines
//! Block      16 by 16 cells of a layer, packed against a palette; an empty one is not stored
//! TileKind   a tile that some map uses: its class, properties, animation and outline
//! Frame      that tile's pixels, under the same key
//! ```
//!
//! Tiles are keyed by their tileset's path, so maps that share a tileset share its tiles. A tileset's own file
//! loads as an empty map with all of its tiles, which is what code builds on.

mod cells;
mod chunks;
mod cutter;
mod decode;
mod file;
mod layer;
mod layer_file;
mod object;
mod object_file;
mod object_index;
mod outline;
mod property;
mod property_file;
mod tile;
mod tile_file;
mod tile_pictures;
mod tileset;
mod tree;

pub(crate) use cells::{BLOCK_SIDE, Block};
pub(crate) use file::MAX_SIDE;
use file::{MAX_CELLS, MAX_LAYERS};
pub(crate) use layer::Layer;
pub use object::ObjectShape;
pub(crate) use object::{Object, Zone};
pub(crate) use outline::{Area, Piece, Solidity};
pub(crate) use property::StoredProperty;
pub use property::{Properties, Property};
pub use tile::Tile;
pub(crate) use tile::{Pose, TileKind, Tileset};
pub(crate) use tree::search;

use super::{Assets, MapRef};
use crate::memory::{Record, Span};
use crate::platform::Color;
use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Map {
    pub file: Span<u8>,
    pub cell_size: Vec2,
    /// The top left cell, which in an infinite map may be negative.
    pub first_cell: IVec2,
    pub cells: IVec2,
    pub parallax_origin: Vec2,
    /// In the order of their first tile numbers.
    pub tilesets: Span<Tileset>,
    /// Back to front, with what they inherit from their groups.
    pub layers: Span<Layer>,
    pub objects: Span<Object>,
    pub properties: Span<StoredProperty>,
    pub zones: Span<Zone>,
    pub zone_tree: Span<tree::Node>,
    pub background: Color,
    /// 1 for each axis along which cells are drawn from the far end.
    pub reversed: [u16; 2],
}

impl Record for Map {
    const TAG: [u8; 4] = *b"tmap";
}

impl Assets {
    #[inline]
    pub(crate) fn map(&self, map: MapRef) -> Option<&Map> {
        self.table.get(map.hash())
    }

    /// A list in the scene region.
    #[inline]
    pub(crate) fn items<T: Pod>(&self, span: Span<T>) -> &[T] {
        self.table.stack.get(span)
    }
}
