//! Puts boxes in an order in which neighbours in the list are neighbours in the world, in linear time.
//!
//! They are sorted along a Hilbert curve laid over their bounds, and any crowded cell is sorted again over its
//! own. So a cluster, or one stray far from the rest, costs a further pass and nothing more.

use crate::memory::{Arena, Shortfall};
use glam::Vec2;

/// A cell with no more than this many is left as it is.
const CROWD: usize = 12;
const MAX_DEPTH: u32 = 8;

/// One box to be ordered.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub index: u32,
    /// What it is sorted by in the present pass.
    pub key: u32,
}

/// The working memory of a sort.
pub(super) struct Sorter<'a> {
    spare: &'a mut [Entry],
    starts: &'a mut [u32],
}

impl<'a> Sorter<'a> {
    /// Room for `len` entries, with keys below `len` or `keys`.
    pub fn new(arena: &'a Arena, len: usize, keys: usize) -> Result<Self, Shortfall> {
        Ok(Self {
            spare: arena.alloc_slice(len, Entry::default())?,
            starts: arena.alloc_slice(len.max(keys), 0)?,
        })
    }

    /// A stable sort by keys below `keys`.
    pub fn by_key(&mut self, entries: &mut [Entry], keys: usize) {
        let (starts, spare) = (&mut self.starts[..keys], &mut self.spare[..entries.len()]);
        starts.fill(0);
        spare.copy_from_slice(entries);
        spare.iter().for_each(|entry| starts[entry.key as usize] += 1);
        starts.iter_mut().fold(0, |before, start| before + core::mem::replace(start, before));
        for entry in spare {
            let start = &mut starts[entry.key as usize];
            entries[*start as usize] = *entry;
            *start += 1;
        }
    }

    /// Sorts along the curve.
    pub fn by_place(&mut self, entries: &mut [Entry], center: &impl Fn(u32) -> Vec2) {
        self.refine(entries, center, MAX_DEPTH);
    }

    fn refine(&mut self, entries: &mut [Entry], center: &impl Fn(u32) -> Vec2, depth: u32) {
        if entries.len() <= CROWD || depth == 0 {
            return;
        }
        let (min, max) = entries.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), entry| {
            let center = center(entry.index);
            (min.min(center), max.max(center))
        });
        let bits = entries.len().ilog2() / 2;
        let (last, extent) = ((1 << bits) - 1, (max - min).max_element());
        if extent <= 0.0 {
            return;
        }
        let scale = (last + 1) as f32 / extent;
        for entry in entries.iter_mut() {
            let [x, y] = ((center(entry.index) - min) * scale).to_array().map(|cell| (cell as u32).min(last));
            entry.key = along_curve(x, y, bits);
        }
        self.by_key(entries, 1 << (2 * bits));
        for cell in entries.chunk_by_mut(|a, b| a.key == b.key).filter(|cell| cell.len() > CROWD) {
            self.refine(cell, center, depth - 1);
        }
    }
}

/// For each of the curve's four orientations and each cell of a 16 by 16 grid, the cell's place along the curve
/// and, above that, the orientation within it.
static CURVE: [u16; 4 << 8] = {
    let (mut table, mut index) = ([0; 4 << 8], 0);
    while index < table.len() {
        let (mut swap, mut flip, mut place, mut bit) = (index >> 8 & 1, index >> 9, 0, 4);
        while bit > 0 {
            bit -= 1;
            let (x, y) = ((index >> (4 + bit) & 1) ^ flip, (index >> bit & 1) ^ flip);
            let (x, y) = if swap == 1 { (y, x) } else { (x, y) };
            place = place << 2 | ((3 * x) ^ y);
            if y == 0 {
                (swap, flip) = (swap ^ 1, flip ^ x);
            }
        }
        table[index] = (flip << 9 | swap << 8 | place) as u16;
        index += 1;
    }
    table
};

/// The place of a cell along the curve through a square of `1 << bits` cells a side.
#[inline]
fn along_curve(x: u32, y: u32, bits: u32) -> u32 {
    let (mut place, mut orientation) = (0, 0);
    for shift in (0..bits.div_ceil(4)).rev().map(|digit| 4 * digit) {
        let found = u32::from(CURVE[(orientation | (x >> shift & 15) << 4 | y >> shift & 15) as usize]);
        (place, orientation) = (place << 8 | found & 255, found & 0x300);
    }
    place
}

#[cfg(test)]
mod tests {
    use super::along_curve;

    #[test]
    fn the_curve_visits_each_cell_once_and_never_jumps() {
        for bits in [1, 3, 4, 6] {
            let mut cells = alloc::vec![None; 1 << (2 * bits)];
            for (x, y) in (0..1u32 << bits).flat_map(|x| (0..1u32 << bits).map(move |y| (x, y))) {
                cells[along_curve(x, y, bits) as usize] = Some((x, y));
            }
            for pair in cells.windows(2) {
                let (a, b) = (pair[0].unwrap(), pair[1].unwrap());
                assert_eq!(a.0.abs_diff(b.0) + a.1.abs_diff(b.1), 1);
            }
        }
    }
}
