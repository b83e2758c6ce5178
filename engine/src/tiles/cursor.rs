//! Reads a map's cells, with the tiles that code has set over those of its file.

use super::PlacedMap;
use super::Tile;
use super::changes::{Changes, PATCH_SIDE, Patch};
use crate::assets::Assets;
use crate::assets::map::{Area, BLOCK_SIDE, Block, Layer, Pose};
use glam::{IVec2, Vec2};

impl<'a> PlacedMap<'a> {
    /// Gives each tile of a layer that may meet `area`, in the map's render order: its cell, the tile, its pose
    /// and the corner that the pose is measured from. `area` and that corner leave out the layer's offset.
    #[inline]
    pub(crate) fn tiles_near(
        &self,
        layer: usize,
        area: Area,
        mut each: impl FnMut(IVec2, Tile, Pose<'a>, Vec2),
    ) {
        let (map, mut cursor) = (self.map, Cursor::new(self, layer));
        let reach = f32::from(cursor.layer.reach.max(cursor.root.map_or(0, |(_, reach)| reach)));
        let first = ((area.min / map.cell_size).ceil() - 1.0 - reach).as_ivec2().max(map.first_cell);
        let last =
            ((area.max / map.cell_size).floor() + reach).as_ivec2().min(map.first_cell + self.cells - 1);
        let along = |axis: usize| {
            (first[axis]..last[axis] + 1).map(move |place| {
                if map.reversed[axis] == 1 { last[axis] - (place - first[axis]) } else { place }
            })
        };
        let mut recent = (Tile::EMPTY, None);
        for row in along(1) {
            for cell in along(0).map(|column| IVec2::new(column, row)) {
                let tile = cursor.tile(cell);
                if tile.is_empty() {
                    continue;
                }
                if tile != recent.0 {
                    recent = (tile, map.pose(self.assets, tile, None));
                }
                if let Some(pose) = recent.1 {
                    each(cell, tile, pose, (cell + IVec2::Y).as_vec2() * map.cell_size);
                }
            }
        }
    }
}

/// Keeps the last block and patch at hand.
pub(super) struct Cursor<'a> {
    assets: &'a Assets,
    changes: Changes<'a>,
    root: Option<(usize, u16)>,
    index: usize,
    layer: &'a Layer,
    block: (IVec2, Option<Block<'a>>),
    patch: (IVec2, Option<Patch>),
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn new(placed: &PlacedMap<'a>, index: usize) -> Self {
        let PlacedMap { assets, changes, .. } = *placed;
        // No block or patch starts at an odd cell.
        let (block, patch) = ((IVec2::ONE, None), (IVec2::ONE, None));
        Self { assets, changes, root: changes.root(), index, layer: &placed.layers()[index], block, patch }
    }

    #[inline]
    pub fn tile(&mut self, cell: IVec2) -> Tile {
        if let Some((root, _)) = self.root {
            if self.patch.0 != cell & -PATCH_SIDE {
                self.patch = (cell & -PATCH_SIDE, self.changes.patch(root, self.index, cell));
            }
            if let Some(tile) = self.patch.1.as_ref().and_then(|patch| patch.tile(cell)) {
                return tile;
            }
        }
        if self.block.0 != cell & -BLOCK_SIDE {
            self.block = (cell & -BLOCK_SIDE, self.layer.block(self.assets, cell));
        }
        self.block.1.map_or(Tile::EMPTY, |block| block.tile(cell))
    }
}
