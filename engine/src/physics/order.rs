//! Puts boxes in an order in which neighbours in the list are neighbours in the world, in linear time.
//!
//! They are sorted along a Hilbert curve laid over their bounds, and any crowded cell is sorted again over its
//! own. So a cluster, or one stray far from the rest, costs a further pass and nothing more.

use super::figure::Area;
use crate::memory::{Arena, Buffer, Shortfall};
use core::ops::Range;
use glam::Vec2;

/// A cell with no more than this many is left as it is.
const CROWD: u32 = 12;
const MAX_DEPTH: u32 = 8;

/// Turns the count of each key into where its first item goes, and gives the greatest count.
pub(super) fn counts_to_starts(counts: &mut [u32]) -> u32 {
    let (mut start, mut most) = (0, 0);
    for count in counts {
        (*count, start, most) = (start, start + *count, most.max(*count));
    }
    most
}

/// A list of indices, and the working memory to sort it.
pub(super) struct Sorter<'a> {
    pub order: &'a mut [u32],
    /// What each place of the order is sorted by in the next pass.
    pub keys: &'a mut [u32],
    spare: &'a mut [u32],
    /// After a pass, where each key's run ends.
    ends: &'a mut [u32],
    /// The start, end and depth of each cell that is yet to be sorted.
    crowds: Buffer<'a, [u32; 3]>,
}

impl<'a> Sorter<'a> {
    /// The indices below `len`, with room for keys below `keys`.
    pub fn new(arena: &'a Arena, len: usize, keys: usize) -> Result<Self, Shortfall> {
        let list = || arena.alloc_slice(len, 0);
        let (order, cells) = (list()?, 1 << (2 * bits_for(len)));
        order.iter_mut().zip(0..).for_each(|(place, index)| *place = index);
        let ends = arena.alloc_slice(keys.max(cells), 0)?;
        Ok(Self { order, keys: list()?, spare: list()?, ends, crowds: Buffer::new(arena) })
    }

    /// A stable sort of part of the order, by keys below `keys`. Gives the length of the longest run.
    pub fn by_key(&mut self, part: Range<usize>, keys: usize) -> u32 {
        let (starts, spare) = (&mut self.ends[..keys], &mut self.spare[part.clone()]);
        let (order, keys) = (&mut self.order[part.clone()], &self.keys[part]);
        starts.fill(0);
        keys.iter().for_each(|&key| starts[key as usize] += 1);
        let longest = counts_to_starts(starts);
        spare.copy_from_slice(order);
        for (&index, &key) in spare.iter().zip(keys) {
            let start = &mut starts[key as usize];
            order[*start as usize] = index;
            *start += 1;
        }
        longest
    }

    /// Sorts part of the order along the curve.
    pub fn by_place(&mut self, part: Range<usize>, centers: &[Vec2]) -> Result<(), Shortfall> {
        let mut next = (part.len() > CROWD as usize).then_some([part.start as u32, part.end as u32, 1]);
        while let Some([first, end, depth]) = next {
            let part = first as usize..end as usize;
            let cells = set_keys(&mut self.keys[part.clone()], &self.order[part.clone()], centers);
            if cells > 0 && self.by_key(part, cells) > CROWD && depth < MAX_DEPTH {
                let mut start = 0;
                for &end in &self.ends[..cells] {
                    if end - start > CROWD {
                        self.crowds.push([first + start, first + end, depth + 1])?;
                    }
                    start = end;
                }
            }
            next = self.crowds.pop();
        }
        Ok(())
    }
}

/// A grid of `1 << bits` cells a side has one to four of `len` boxes in each.
fn bits_for(len: usize) -> u32 {
    len.max(1).ilog2() / 2
}

/// Lays a grid over the centres, and sets each key to its cell's place along the curve. Gives the number of
/// cells, or 0 if all are on one spot.
fn set_keys(keys: &mut [u32], order: &[u32], centers: &[Vec2]) -> usize {
    // Four at a time, so that few comparisons wait for the last.
    let spot = |index: u32| Area { min: centers[index as usize], max: centers[index as usize] };
    let (fours, rest) = order.as_chunks();
    let fours = fours.iter().map(|&[a, b, c, d]| spot(a).union(spot(b)).union(spot(c).union(spot(d))));
    let Area { min, max } = fours.chain(rest.iter().copied().map(spot)).fold(spot(order[0]), Area::union);
    let (bits, extent) = (bits_for(order.len()), (max - min).max_element());
    if extent <= 0.0 {
        return 0;
    }
    let side = (1 << bits) as f32;
    for (key, &index) in keys.iter_mut().zip(order) {
        let cell =
            ((centers[index as usize] - min) * (side / extent)).max(Vec2::ZERO).min(Vec2::splat(side - 1.0));
        *key = floor(cell.x) << 16 | floor(cell.y);
    }
    keys.iter_mut().for_each(|key| *key = along_curve(*key >> 16, *key & 0xffff, bits));
    1 << (2 * bits)
}

/// For a number from 0 to 65,535. A cast takes longer, because it saturates.
#[inline]
fn floor(number: f32) -> u32 {
    const WHOLE: f32 = (1 << 23) as f32;
    let rounded = number + WHOLE;
    (rounded.to_bits() & 0xffff) - u32::from(rounded - WHOLE > number)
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
    let digit = |(place, orientation): (u32, u32), shift: u32| {
        let found = u32::from(CURVE[(orientation | (x >> shift & 15) << 4 | y >> shift & 15) as usize]);
        (place << 8 | found & 255, found & 0x300)
    };
    match bits.div_ceil(4) {
        1 => digit((0, 0), 0).0,
        2 => [4, 0].into_iter().fold((0, 0), digit).0,
        digits => (0..digits).rev().map(|digit| 4 * digit).fold((0, 0), digit).0,
    }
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
