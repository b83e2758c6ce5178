//! A layer's cells, in square blocks that are found by their place. A block holds its distinct tiles once, and
//! as few bits for each cell as tell those apart. A block with no tiles is not stored.

use super::{Layer, Tile};
use crate::assets::{Assets, mix};
use crate::memory::{Record, Shortfall, Span};
use bytemuck::{Pod, Zeroable};
use glam::IVec2;

pub(crate) const BLOCK_SIDE: i32 = 16;
const CELLS: usize = (BLOCK_SIDE * BLOCK_SIDE) as usize;

/// The palette, and then the cells' places in it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Packed {
    offset: u32,
    palette_len: u16,
    bits: u16,
}

impl Record for Packed {
    const TAG: [u8; 4] = *b"cell";
}

impl Packed {
    #[inline]
    fn words(self) -> usize {
        usize::from(self.palette_len) + (CELLS * usize::from(self.bits)).div_ceil(32).max(1)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    palette: &'a [u32],
    indices: &'a [u32],
    bits: usize,
}

impl Block<'_> {
    /// The tile at a cell of the layer that lies in this block.
    #[inline]
    pub fn tile(&self, cell: IVec2) -> Tile {
        let bit = index_of(cell) * self.bits;
        Tile(self.palette[(self.indices[bit / 32] >> (bit % 32)) as usize & ((1 << self.bits) - 1)])
    }
}

#[inline]
fn index_of(cell: IVec2) -> usize {
    let within = cell & (BLOCK_SIDE - 1);
    (within.y * BLOCK_SIDE + within.x) as usize
}

impl Layer {
    #[inline]
    fn key_of(&self, cell: IVec2) -> u64 {
        mix(self.key, u64::from((cell.y >> 4) as u32) << 32 | u64::from((cell.x >> 4) as u32))
    }

    /// The block that holds a cell.
    #[inline]
    pub fn block<'a>(&self, assets: &'a Assets, cell: IVec2) -> Option<Block<'a>> {
        let packed: &Packed = assets.table.get(self.key_of(cell))?;
        let words = assets.items(Span::<u32>::new(packed.offset as usize, packed.words()));
        let (palette, indices) = words.split_at(packed.palette_len.into());
        Some(Block { palette, indices, bits: packed.bits.into() })
    }

    /// Stores `rows` of tiles from `corner`, all within one row of blocks. `used` hears of each block's tiles.
    pub(super) fn store_rows(
        &self,
        assets: &mut Assets,
        corner: IVec2,
        width: usize,
        rows: &[Tile],
        used: &mut dyn FnMut(Tile) -> Result<(), Shortfall>,
    ) -> Result<(), Shortfall> {
        let mut start = 0;
        while start < width {
            let first = corner + IVec2::new(start as i32, 0);
            let end = width.min(start + (BLOCK_SIDE - (first.x & (BLOCK_SIDE - 1))) as usize);
            let part = rows.chunks(width).map(|row| &row[start..end]);
            if part.clone().flatten().any(|tile| !tile.is_empty()) {
                let mut cells = [Tile::EMPTY; CELLS];
                // Chunks need not line up with blocks, so an earlier one may have begun this block.
                if let Some(earlier) = self.block(assets, first) {
                    cells = core::array::from_fn(|index| {
                        earlier.tile(IVec2::new(index as i32, index as i32 / BLOCK_SIDE))
                    });
                }
                for (row, into) in part.zip(cells[index_of(first)..].chunks_mut(BLOCK_SIDE as usize)) {
                    into[..row.len()].copy_from_slice(row);
                }
                let packed = pack(assets, &cells, used)?;
                assets.table.insert(self.key_of(first), packed)?;
            }
            start = end;
        }
        Ok(())
    }
}

fn pack(
    assets: &mut Assets,
    cells: &[Tile; CELLS],
    used: &mut dyn FnMut(Tile) -> Result<(), Shortfall>,
) -> Result<Packed, Shortfall> {
    let (mut palette, mut len, mut place) = ([cells[0]; CELLS], 1, 0);
    let indices = cells.map(|tile| {
        if palette[place] != tile {
            place = palette[..len].iter().position(|&other| other == tile).unwrap_or(len);
            (palette[place], len) = (tile, len.max(place + 1));
        }
        place as u8
    });
    palette[..len].iter().filter(|tile| !tile.is_empty()).try_for_each(|&tile| used(tile))?;

    // No cell straddles two words.
    let bits = [0, 1, 2, 4].into_iter().find(|bits| len <= 1 << bits).unwrap_or(8);
    let packed = Packed { offset: 0, palette_len: len as u16, bits: bits as u16 };
    let span = assets.table.stack.push_zeroed::<u32>(packed.words())?;
    let (stored_palette, words) = assets.table.stack.get_mut(span).split_at_mut(len);
    stored_palette.copy_from_slice(bytemuck::cast_slice(&palette[..len]));
    for (cell, index) in indices.into_iter().enumerate() {
        words[cell * bits / 32] |= u32::from(index) << (cell * bits % 32);
    }
    Ok(Packed { offset: span.offset(), ..packed })
}
