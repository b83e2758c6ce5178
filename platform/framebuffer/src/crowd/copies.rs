//! The pixels of a crowd that show. They are scattered, so they are queued in short stretches and copied by
//! one flat loop, whose branches the processor can predict.

use super::SIDE;
use crate::band::{Band, update};
use crate::colors::{lane_numbers, lanes};
use crate::texels::{Indexed, Rgba, RgbaInOrder, Window};
use fearless_simd::prelude::*;

/// The pixels in a stretch: half a row of a block.
const STRETCH: u32 = SIDE / 2;
const MOST_STRETCHES: usize = 512;
const MOST_BLOCKS: usize = 64;

/// Where a block's top left pixel is, on the screen and in the sprite stack.
#[derive(Clone, Copy, Default)]
pub struct Corner {
    pub pixel: u32,
    pub texel: u32,
    pub texture_width: u32,
    /// Of the whole texture, in bytes.
    pub offset: u32,
}

/// Stretches that are yet to be copied, all of one format, and all mirrored or all not.
pub struct Copies {
    indexed: bool,
    mirrored: bool,
    /// From the lowest bit: 16 for the pixels that show, 5 for the row, 1 for the half, and then the block.
    stretches: [u32; MOST_STRETCHES],
    stretch_count: usize,
    blocks: [Corner; MOST_BLOCKS],
    block_count: usize,
}

impl Copies {
    /// An empty queue.
    pub fn new(indexed: bool, mirrored: bool) -> Self {
        let blocks = [Corner::default(); MOST_BLOCKS];
        Self { indexed, mirrored, stretches: [0; MOST_STRETCHES], stretch_count: 0, blocks, block_count: 0 }
    }

    /// Queues a block, given the pixels that show in each vector of its rows.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, band: &mut Band<'_>, corner: Corner, shown: &[S::u32s]) {
        let mut count = self.stretch_count;
        let mut labels = lane_numbers(simd).bitcast::<S::u32s>() << 16 | (self.block_count as u32) << 22;
        for &shown in shown {
            for (bits, labels) in [(shown & 0xffff, labels), (shown >> STRETCH, labels | 1 << 21)] {
                let any = bits.simd_ne(0);
                (bits | labels).compress(any).store_slice(&mut self.stretches[count..count + lanes::<S>()]);
                count += any.to_bitmask().count_ones() as usize;
            }
            labels += (lanes::<S>() as u32) << 16;
        }
        self.blocks[self.block_count] = corner;
        self.block_count += 1;
        self.stretch_count = count;
        if self.block_count == MOST_BLOCKS || count + 2 * SIDE as usize > MOST_STRETCHES {
            self.flush(simd, band);
        }
    }

    /// Copies all that is queued.
    #[inline(never)]
    pub fn flush<S: Simd>(&mut self, simd: S, band: &mut Band<'_>) {
        simd.vectorize(
            #[inline(always)]
            || match (self.indexed, self.mirrored) {
                (false, false) => self.copy::<S, RgbaInOrder<'_>, false>(simd, band),
                (false, true) => self.copy::<S, Rgba<'_, S>, true>(simd, band),
                (true, false) => self.copy::<S, Indexed<'_, S>, false>(simd, band),
                (true, true) => self.copy::<S, Indexed<'_, S>, true>(simd, band),
            },
        );
        (self.stretch_count, self.block_count) = (0, 0);
    }

    #[inline(always)]
    fn copy<'a, S: Simd, W: Window<'a, S>, const MIRRORED: bool>(&self, simd: S, band: &mut Band<'a>) {
        let (stride, stack, pixels) = (band.stride(), band.list.sprites.bytes, &mut *band.pixels);
        let in_order = W::new(stack, lane_numbers(simd));
        for &stretch in &self.stretches[..self.stretch_count] {
            let corner = self.blocks[(stretch >> 22) as usize % MOST_BLOCKS];
            let (row, half) = (stretch >> 16 & 31, (stretch >> 21 & 1) * STRETCH);
            let (pixel, texel) =
                (corner.pixel + row * stride + half, corner.texel + row * corner.texture_width);
            for left in (0..STRETCH).step_by(lanes::<S>()) {
                let src = if MIRRORED {
                    // A window cannot start before the stack does.
                    let first = texel.saturating_sub(half + left);
                    let start = first.saturating_sub(lanes::<S>() as u32 - 1);
                    let window = W::new(stack, -lane_numbers(simd) + (first - start) as i32);
                    window.for_texture(simd, corner.offset, &[]).read(simd, start)
                } else {
                    in_order.for_texture(simd, corner.offset, &[]).read(simd, texel + half + left)
                };
                let shown = S::mask32s::from_bitmask(simd, (stretch >> left).into());
                update(
                    simd,
                    pixels,
                    pixel + left,
                    #[inline(always)]
                    |dst| shown.select(src.packed, dst),
                );
            }
        }
    }
}
