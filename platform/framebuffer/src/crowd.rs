//! A crowd is a run of opaque and cut-out sprites that covers the screen several times over. It is drawn
//! front to back with one bit for each pixel already drawn, so no pixel is written twice. A sprite's own
//! pixels are bits too, so whether any of it still shows is a few operations on whole vectors of rows.

use crate::band::{Band, Piece, advance, update};
use crate::colors::{first_lanes, lane_numbers, lanes};
use crate::texels::{Rgba, RgbaInOrder, Window, open_window};
use alloc::{boxed::Box, vec};
use brimful_engine::platform::{Color, Coverage, DrawList, Format, Quad, Source, Style};
use core::ops::Range;
use fearless_simd::prelude::*;

/// Sprites are cut into square blocks, with a word for each row.
const SIDE: u32 = u32::BITS;
const ROWS: usize = SIDE as usize;

/// How many times over a run must cover the screen before the bits pay for themselves.
const LEAST_DEPTH: u64 = 2;

/// Smaller sprites are drawn sooner than they are tested.
const LEAST_MEAN_PIXELS: u64 = 128;

/// A frame's crowds, as ranges of its quads in order, and then empty ranges.
pub type Crowds = [Range<usize>; 4];

/// No crowds.
pub const NONE: Crowds = [const { 0..0 }; 4];

/// The pixels of `quad`, if it can be part of a crowd.
#[inline(always)]
fn pixels_in_crowd(quad: &Quad) -> Option<u64> {
    const STYLES: [Style; 2] = [
        Style::new(Source::Sprites, Format::Rgba, Coverage::Cutout),
        Style::new(Source::Sprites, Format::Rgba, Coverage::Opaque),
    ];
    let plain = (quad.style == STYLES[0] || quad.style == STYLES[1])
        && quad.matrix == 0
        && bytemuck::must_cast::<Color, u32>(quad.tint) == u32::MAX
        && quad.step_x[0].unsigned_abs() == Quad::ONE as u32
        && quad.step_x[1] == 0
        && quad.step_y == [0, Quad::ONE];
    let bounds = quad.bounds;
    plain.then(|| u64::from(bounds.right - bounds.left) * u64::from(bounds.bottom - bounds.top))
}

fn find_crowds(list: &DrawList<'_>) -> Crowds {
    const SAMPLE_EVERY: usize = 16;
    let enough = LEAST_DEPTH * u64::from(list.width) * u64::from(list.height);
    let mut crowds = NONE;
    // Most frames have none, and a sample says so.
    let sample: u64 = list.quads.iter().step_by(SAMPLE_EVERY).filter_map(pixels_in_crowd).sum();
    if sample * (SAMPLE_EVERY as u64) < enough {
        return crowds;
    }
    let (mut found, mut start) = (0, 0);
    while start < list.quads.len() && found < crowds.len() {
        let run = list.quads[start..].iter().map_while(pixels_in_crowd);
        let (count, pixels) = run.fold((0, 0), |(count, total), pixels| (count + 1, total + pixels));
        if pixels >= enough.max(count as u64 * LEAST_MEAN_PIXELS) {
            crowds[found] = start..start + count;
            found += 1;
        }
        start += count + 1;
    }
    crowds
}

/// One block of a texture as it is seen: columns count from the right if it is mirrored.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Block {
    offset: u32,
    size: [u16; 2],
    corner: [u16; 2],
    mirrored: bool,
}

/// Which pixels of the band are drawn, and which texels of recent blocks are opaque.
pub struct Cover {
    /// Strips of [`SIDE`] pixels from left to right, each a word a row.
    drawn: Box<[u32]>,
    strip_words: usize,
    /// A hash table, whose newest entry wins.
    blocks: Box<[Option<Block>]>,
    /// [`ROWS`] words for each of `blocks`, and as many to spare.
    stencils: Box<[u32]>,
}

impl Cover {
    /// A cover for bands of this size, unless they are too low to gain from one.
    pub fn new(width: u16, rows: u16) -> Option<Self> {
        let strip_words = usize::from(rows) + ROWS;
        let blocks = (usize::from(width) * usize::from(rows) / 512).max(1);
        (u32::from(rows) >= SIDE).then(|| Self {
            drawn: vec![0; (usize::from(width) / ROWS + 2) * strip_words].into(),
            strip_words,
            blocks: vec![None; blocks].into(),
            stencils: vec![0; (blocks + 1) * ROWS].into(),
        })
    }

    /// Finds the crowds in `list`. Textures may have changed since the last one.
    pub fn start_frame(&mut self, list: &DrawList<'_>) -> Crowds {
        self.blocks.fill(None);
        find_crowds(list)
    }

    /// Starts a crowd.
    pub fn clear(&mut self) {
        self.drawn.fill(0);
    }

    /// Draws `quads`, which are front to back, behind all that was drawn since [`clear`](Self::clear).
    #[inline(never)]
    pub fn draw_behind<S: Simd>(&mut self, simd: S, band: &mut Band<'_>, quads: &[&Quad]) {
        simd.vectorize(
            #[inline(always)]
            || {
                let band = &mut Band { pixels: &mut *band.pixels, ..*band };
                for quad in quads {
                    self.draw_quad(simd, band, quad);
                }
            },
        );
    }

    #[inline(always)]
    fn draw_quad<S: Simd>(&mut self, simd: S, band: &mut Band<'_>, quad: &Quad) {
        let piece = band.clip(quad);
        let [texture_width, texture_height] = quad.size.map(i32::from);
        let mirrored = quad.step_x[0] < 0;
        let [u, first_row] = piece.origin.map(|coordinate| coordinate >> 16);
        let first_column = if mirrored { texture_width - 1 - u } else { u };
        let end_column = (first_column + piece.width as i32).clamp(0, texture_width) as u32;
        let end_row = (first_row + piece.height as i32).clamp(0, texture_height) as u32;
        let mut row = first_row.max(0) as u32;
        while row < end_row {
            let height = (SIDE - row % SIDE).min(end_row - row);
            let mut column = first_column.max(0) as u32;
            while column < end_column {
                let width = (SIDE - column % SIDE).min(end_column - column);
                let corner = [column / SIDE * SIDE, row / SIDE * SIDE].map(|place| place as u16);
                let block = Block { offset: quad.offset, size: quad.size, corner, mirrored };
                let stencil = self.stencil(simd, band.list, block) + (row % SIDE) as usize;
                let (across, down) =
                    (column.wrapping_sub(first_column as u32), row.wrapping_sub(first_row as u32));
                let origin = [
                    advance(piece.origin[0], quad.step_x[0], across),
                    advance(piece.origin[1], Quad::ONE, down),
                ];
                let part = Piece { left: piece.left + across, top: piece.top + down, width, height, origin };
                let mut shown = [0; ROWS];
                let rows = self.claim(simd, part, stencil, column % SIDE, &mut shown);
                if rows != 0 && mirrored {
                    copy::<S, Rgba<'_, S>>(simd, band, quad, part, rows, &shown, -Quad::ONE);
                } else if rows != 0 {
                    copy::<S, RgbaInOrder<'_>>(simd, band, quad, part, rows, &shown, Quad::ONE);
                }
                column += width;
            }
            row += height;
        }
    }

    /// Where the stencil of `block` starts, once it is made.
    #[inline(always)]
    fn stencil<S: Simd>(&mut self, simd: S, list: &DrawList<'_>, block: Block) -> usize {
        let key =
            block.offset.wrapping_add(bytemuck::must_cast(block.corner)).wrapping_add(block.mirrored.into());
        let slot = ((u64::from(key.wrapping_mul(0x9e37_79b9)) * self.blocks.len() as u64) >> 32) as usize;
        if self.blocks[slot] != Some(block) {
            core::hint::cold_path();
            self.blocks[slot] = Some(block);
            cut_stencil(simd, list, block, &mut self.stencils[slot * ROWS..][..ROWS]);
        }
        slot * ROWS
    }

    /// Marks the opaque pixels of `part` as drawn. Those that were not go in `shown`, and the result has a bit
    /// for each row with any. The stencil's first `skipped` columns are outside the part.
    #[inline(always)]
    fn claim<S: Simd>(
        &mut self,
        simd: S,
        part: Piece,
        stencil: usize,
        skipped: u32,
        shown: &mut [u32; ROWS],
    ) -> u32 {
        let lanes = lanes::<S>();
        let stencil = &self.stencils[stencil..stencil + ROWS];
        let strips = &mut self.drawn[(part.left / SIDE) as usize * self.strip_words + part.top as usize..];
        let (left, right) = strips.split_at_mut(self.strip_words);
        let (left, right) = (&mut left[..ROWS], &mut right[..ROWS]);
        let shift = part.left % SIDE;
        let none = S::u32s::splat(simd, 0);
        let columns = S::u32s::splat(simd, u32::MAX >> (SIDE - part.width));
        let mut rows = 0;
        for at in (0..ROWS).step_by(lanes) {
            let inside = first_lanes(simd, part.height.wrapping_sub(at as u32)).select(columns, none);
            let opaque = (S::u32s::from_slice(simd, &stencil[at..at + lanes]) >> skipped) & inside;
            let (left, right) = (&mut left[at..at + lanes], &mut right[at..at + lanes]);
            let drawn = [S::u32s::from_slice(simd, left), S::u32s::from_slice(simd, right)];
            // In two steps, because a shift by the whole word is not defined.
            let fresh = opaque & !((drawn[0] >> shift) | (drawn[1] << 1 << (SIDE - 1 - shift)));
            (drawn[0] | (opaque << shift)).store_slice(left);
            (drawn[1] | (opaque >> 1 >> (SIDE - 1 - shift))).store_slice(right);
            fresh.store_slice(&mut shown[at..at + lanes]);
            rows |= (fresh.simd_ne(none).to_bitmask() as u32) << at;
        }
        rows
    }
}

/// Sets a bit for each opaque texel of `block`. Bits beyond the texture's edges mean nothing.
#[inline(never)]
fn cut_stencil<S: Simd>(simd: S, list: &DrawList<'_>, block: Block, stencil: &mut [u32]) {
    simd.vectorize(
        #[inline(always)]
        || {
            let window = <RgbaInOrder<'_> as Window<'_, S>>::new(list.sprites.bytes, lane_numbers(simd));
            let ([texture_width, texture_height], [column, top]) =
                (block.size.map(u32::from), block.corner.map(u32::from));
            let width = SIDE.min(texture_width - column);
            let left = if block.mirrored { texture_width - column - width } else { column };
            for (word, row) in stencil.iter_mut().zip(top..texture_height) {
                let mut bits = 0;
                for at in (0..width).step_by(lanes::<S>()) {
                    let texels: S::i32s = window
                        .read(simd, block.offset / 4 + row * texture_width + left + at)
                        .packed
                        .bitcast();
                    bits |= (texels.simd_lt(0).to_bitmask() as u32) << at;
                }
                *word = if block.mirrored { bits.reverse_bits() >> (SIDE - width) } else { bits };
            }
        },
    );
}

/// Copies the texels of `part` that are `shown`, in those of its `rows` that have any.
#[inline(always)]
fn copy<'a, S: Simd, W: Window<'a, S>>(
    simd: S,
    band: &mut Band<'a>,
    quad: &Quad,
    part: Piece,
    mut rows: u32,
    shown: &[u32; ROWS],
    step: i32,
) {
    let lanes = lanes::<S>() as u32;
    let (stride, texture_width) = (band.stride(), u32::from(quad.size[0]));
    let first_pixel = part.top * stride + part.left;
    let first_texel = quad.offset / W::TEXEL_BYTES + (part.origin[1] >> 16) as u32 * texture_width;
    while rows != 0 {
        let row = rows.trailing_zeros();
        rows &= rows - 1;
        for left in (0..SIDE).step_by(lanes as usize) {
            if left >= part.width {
                break;
            }
            let u = advance(part.origin[0] & !0xffff, step, left);
            let (window, start) =
                open_window::<S, W>(simd, band.list.sprites.bytes, u, step, (part.width - left).min(lanes));
            let src = window.read(simd, first_texel + start + row * texture_width).packed;
            let mask = S::mask32s::from_bitmask(simd, (shown[row as usize % ROWS] >> left).into());
            update(
                simd,
                band.pixels,
                first_pixel + left + row * stride,
                #[inline(always)]
                |dst| mask.select(src, dst),
            );
        }
    }
}
