//! The pixels of a crowd that show. They are scattered, so the rows of blocks that have any are queued, with all
//! their addresses worked out, and copied by one flat loop whose branches the processor can predict.

use super::{ROWS, SIDE};
use crate::band::{Band, update};
use crate::cache::Cache;
use crate::colors::{MAX_LANES, lane_numbers, lanes};
use crate::texels::{Indexed, Rgba, RgbaInOrder, Window};
use fearless_simd::prelude::*;

const MOST_ROWS: usize = 256;

/// Where texels are read from.
#[derive(Clone, Copy)]
pub enum Store {
    Rgba,
    Indexed,
    Cache,
}

impl Store {
    pub const ALL: [Self; 3] = [Self::Rgba, Self::Indexed, Self::Cache];
}

/// Where a block's top left pixel is, on the screen and in its store.
#[derive(Clone, Copy)]
pub struct Corner {
    pub pixel: u32,
    pub texel: u32,
    /// Of the whole texture, in bytes.
    pub offset: u32,
}

/// One number for each row, and room for a vector that starts at the last.
type Column = [u32; MOST_ROWS + MAX_LANES];

/// Rows that are yet to be copied, all from one store, and all mirrored or all not.
pub struct Copies {
    /// A bit for each pixel that shows.
    shown: Column,
    pixels: Column,
    texels: Column,
    /// Kept only for indexed textures, to find their palettes.
    offsets: Column,
    count: usize,
    store: Store,
    mirrored: bool,
}

impl Copies {
    /// An empty queue.
    pub fn new(store: Store, mirrored: bool) -> Self {
        Self { shown: [0; _], pixels: [0; _], texels: [0; _], offsets: [0; _], count: 0, store, mirrored }
    }

    /// Whether it must be flushed before the next block.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.count + ROWS > MOST_ROWS
    }

    /// Queues a block, given the widths of the screen and the texture, and the pixels that show in each vector of
    /// its rows.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, corner: Corner, [stride, width]: [u32; 2], shown: &[S::u32s]) {
        let (rows, lanes, mut count) = (lane_numbers(simd).bitcast::<S::u32s>(), lanes::<S>(), self.count);
        let (mut pixels, mut texels) = (rows * stride + corner.pixel, rows * width + corner.texel);
        for &shown in shown {
            let (any, at) = (shown.simd_ne(0), count % MOST_ROWS);
            shown.compress(any).store_slice(&mut self.shown[at..at + lanes]);
            pixels.compress(any).store_slice(&mut self.pixels[at..at + lanes]);
            texels.compress(any).store_slice(&mut self.texels[at..at + lanes]);
            count += any.to_bitmask().count_ones() as usize;
            (pixels, texels) = (pixels + lanes as u32 * stride, texels + lanes as u32 * width);
        }
        if let Store::Indexed = self.store {
            self.offsets[self.count..count].fill(corner.offset);
        }
        self.count = count;
    }

    /// Copies all that is queued.
    #[inline(never)]
    pub fn flush<S: Simd>(&mut self, simd: S, band: &mut Band<'_>, cache: Option<&Cache>) {
        let stack = match (self.store, cache) {
            (Store::Cache, Some(cache)) => cache.bytes(),
            _ => band.list.sprites.bytes,
        };
        simd.vectorize(
            #[inline(always)]
            || match (self.store, self.mirrored) {
                (Store::Indexed, false) => self.copy::<S, Indexed<'_, S>, false>(simd, band, stack),
                (Store::Indexed, true) => self.copy::<S, Indexed<'_, S>, true>(simd, band, stack),
                (_, false) => self.copy::<S, RgbaInOrder<'_>, false>(simd, band, stack),
                (_, true) => self.copy::<S, Rgba<'_, S>, true>(simd, band, stack),
            },
        );
        self.count = 0;
    }

    #[inline(always)]
    fn copy<'a, S: Simd, W: Window<'a, S>, const MIRRORED: bool>(
        &self,
        simd: S,
        band: &mut Band<'_>,
        stack: &'a [u8],
    ) {
        let (pixels, in_order) = (&mut *band.pixels, W::new(stack, lane_numbers(simd)));
        // A vector that starts beyond this is past the end of its texture, so none of it shows.
        let last = (stack.len() / W::TEXEL_BYTES as usize).saturating_sub(MAX_LANES) as u32;
        for number in 0..self.count.min(MOST_ROWS) {
            let (pixel, texel, offset) = (self.pixels[number], self.texels[number], self.offsets[number]);
            for left in (0..SIDE).step_by(lanes::<S>()) {
                let src = if MIRRORED {
                    // A window cannot start before the stack does.
                    let first = texel.saturating_sub(left);
                    let start = first.saturating_sub(lanes::<S>() as u32 - 1);
                    let window = W::new(stack, -lane_numbers(simd) + (first - start) as i32);
                    window.for_texture(simd, offset, &[]).read(simd, start)
                } else if texel + left > last {
                    core::hint::cold_path();
                    break;
                } else {
                    in_order.for_texture(simd, offset, &[]).read(simd, texel + left)
                };
                let shown = S::mask32s::from_bitmask(simd, (self.shown[number] >> left).into());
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
