//! A crowd is a run of opaque and cut-out sprites that covers the screen several times over. It is drawn
//! front to back with one bit for each pixel already drawn, so no pixel is written twice. A sprite's own
//! pixels are bits too, so whether any of it still shows is a few operations on whole vectors of rows.

mod copies;
mod stencils;

use crate::band::{Band, update};
use crate::cache::Cache;
use crate::colors::{MIN_LANES, first_lanes, lanes};
use alloc::{boxed::Box, vec};
use brimful_engine::platform::{Color, Coverage, DrawList, Format, Quad, Source, Style};
use copies::{Copies, Corner, Store};
use core::ops::Range;
use fearless_simd::prelude::*;
use stencils::Stencils;

/// Sprites are cut into square blocks, with a word for each row.
const SIDE: u32 = u32::BITS;
const ROWS: usize = SIDE as usize;

/// How many times over a run must cover the screen before the bits pay for themselves.
const LEAST_DEPTH: u64 = 5;

/// Smaller sprites are drawn sooner than they are tested.
const LEAST_MEAN_PIXELS: u64 = 400;

/// There is room for a stencil for every so many pixels of a band.
const PIXELS_PER_STENCIL: usize = 512;

/// A frame's crowds, as ranges of its quads in order, and then empty ranges.
pub type Crowds = [Range<usize>; 4];

/// No crowds.
pub const NONE: Crowds = [const { 0..0 }; 4];

/// The pixels of `quad`, if it can be part of a crowd.
#[inline(always)]
fn pixels_in_crowd(quad: &Quad) -> Option<u64> {
    // A style may have either or both of the bits that this one has, and no other.
    const LOOSEST: Style = Style::new(Source::Sprites, Format::Indexed, Coverage::Cutout);
    let [style, loosest]: [u16; 2] = bytemuck::must_cast([quad.style, LOOSEST]);
    let plain = style & !loosest == 0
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

/// Which pixels of the band a crowd has drawn.
pub struct Cover {
    /// Strips of [`SIDE`] pixels from left to right, each a word a row and [`ROWS`] words to spare.
    drawn: Box<[u32]>,
    strip_words: usize,
    stencils: Stencils,
    /// For each [`Store`], plain and mirrored.
    copies: Box<[[Copies; 2]; 3]>,
}

impl Cover {
    /// A cover for bands of this size, unless they are too low to gain from one.
    pub fn new(width: u16, rows: u16) -> Option<Self> {
        let (strip_words, pixels) = (usize::from(rows) + ROWS, usize::from(width) * usize::from(rows));
        (u32::from(rows) >= SIDE).then(|| Self {
            drawn: vec![0; (usize::from(width) / ROWS + 2) * strip_words].into(),
            strip_words,
            stencils: Stencils::new(pixels.div_ceil(PIXELS_PER_STENCIL)),
            copies: Box::new(
                Store::ALL.map(|store| [false, true].map(|mirrored| Copies::new(store, mirrored))),
            ),
        })
    }

    /// Finds the crowds in `list`. Textures may have changed since the last one.
    pub fn start_frame(&mut self, list: &DrawList<'_>) -> Crowds {
        self.stencils.clear();
        find_crowds(list)
    }

    /// Draws `quads` behind the rest of their crowd so far, the last of them first.
    #[inline(never)]
    pub fn draw_behind<S: Simd>(
        &mut self,
        simd: S,
        band: &mut Band<'_>,
        mut cache: Option<&mut Cache>,
        quads: &[&Quad],
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                for quad in quads.iter().rev() {
                    self.draw_quad(simd, band, &mut cache, quad);
                }
            },
        );
    }

    /// Ends a crowd. A band that is `bare` has not been cleared, and gets the background where nothing shows.
    pub fn finish<S: Simd>(&mut self, simd: S, band: &mut Band<'_>, cache: Option<&Cache>, bare: bool) {
        self.copies.as_flattened_mut().iter_mut().for_each(|copies| copies.flush(simd, band, cache));
        if bare {
            simd.vectorize(
                #[inline(always)]
                || self.fill_gaps(simd, band),
            );
        }
        self.drawn.fill(0);
    }

    /// Gives the background to the pixels that have not been drawn.
    #[inline(always)]
    fn fill_gaps<S: Simd>(&self, simd: S, band: &mut Band<'_>) {
        let (stride, height, lanes) = (band.stride(), band.bottom - band.top, lanes::<S>());
        let background = S::u32s::splat(simd, bytemuck::must_cast(band.list.background));
        for top in (0..height).step_by(lanes) {
            for (left, strip) in (0..stride).step_by(ROWS).zip(self.drawn.chunks(self.strip_words)) {
                let columns = u32::MAX >> SIDE.saturating_sub(stride - left);
                let gaps = !S::u32s::from_slice(simd, &strip[top as usize..][..lanes]) & columns;
                let mut rows = (gaps.simd_ne(0) & first_lanes(simd, height - top)).to_bitmask();
                while rows != 0 {
                    let row = rows.trailing_zeros();
                    rows &= rows - 1;
                    for across in (0..SIDE).step_by(lanes) {
                        let gaps =
                            S::mask32s::from_bitmask(simd, (gaps.as_slice()[row as usize] >> across).into());
                        update(
                            simd,
                            band.pixels,
                            (top + row) * stride + left + across,
                            #[inline(always)]
                            |dst| gaps.select(background, dst),
                        );
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn draw_quad<S: Simd>(
        &mut self,
        simd: S,
        band: &mut Band<'_>,
        cache: &mut Option<&mut Cache>,
        quad: &Quad,
    ) {
        let piece = band.clip(quad);
        let [texture_width, texture_height] = quad.size.map(i32::from);
        let [u, row] = piece.origin.map(|coordinate| coordinate >> 16);
        let column = if quad.step_x[0] < 0 { texture_width - 1 - u } else { u };
        let (end_column, end_row) = (column + piece.width as i32, row + piece.height as i32);
        if (column | row) >= 0
            && end_column <= texture_width.min(SIDE as i32)
            && end_row <= texture_height.min(SIDE as i32)
        {
            let texel = [column as u32, row as u32];
            return self.draw_block(
                simd,
                band,
                cache,
                quad,
                [[piece.left, piece.top], texel, [piece.width, piece.height]],
            );
        }
        for (first_row, height) in blocks(row, end_row.min(texture_height)) {
            for (first_column, width) in blocks(column, end_column.min(texture_width)) {
                let left = piece.left + first_column.wrapping_sub(column as u32);
                let top = piece.top + first_row.wrapping_sub(row as u32);
                self.draw_block(
                    simd,
                    band,
                    cache,
                    quad,
                    [[left, top], [first_column, first_row], [width, height]],
                );
            }
        }
    }

    /// Draws a box that is within one block of the texture, given its corner in the band and in the texture,
    /// and its size.
    #[inline(always)]
    fn draw_block<S: Simd>(
        &mut self,
        simd: S,
        band: &mut Band<'_>,
        cache: &mut Option<&mut Cache>,
        quad: &Quad,
        [[left, top], [column, row], [width, height]]: [[u32; 2]; 3],
    ) {
        let lanes = lanes::<S>();
        let stencil = self.stencils.get(simd, band.list, quad, column, row);
        let first_word = (left / SIDE) as usize * self.strip_words + top as usize;
        let (near, far) =
            self.drawn[first_word..first_word + self.strip_words + ROWS].split_at_mut(self.strip_words);
        let (near, far) = (&mut near[..ROWS], &mut far[..ROWS]);
        let shift = left % SIDE;
        let none = S::u32s::splat(simd, 0);
        let columns = S::u32s::splat(simd, u32::MAX >> (SIDE - width));
        let (mut shown, mut any) = ([none; ROWS / MIN_LANES], none);
        let shown = &mut shown[..ROWS / lanes];
        for (number, shown) in shown.iter_mut().enumerate() {
            let rows = number * lanes..(number + 1) * lanes;
            let inside = first_lanes(simd, height.wrapping_sub(rows.start as u32)).select(columns, none);
            let opaque = (S::u32s::from_slice(simd, &stencil[rows.clone()]) >> (column % SIDE)) & inside;
            let drawn =
                [S::u32s::from_slice(simd, &near[rows.clone()]), S::u32s::from_slice(simd, &far[rows])];
            // In two steps, because a shift by the whole word is not defined.
            *shown = opaque & !((drawn[0] >> shift) | (drawn[1] << 1 << (SIDE - 1 - shift)));
            any |= *shown;
        }
        if any.simd_eq(none).all_true() {
            return;
        }
        for ((&shown, near), far) in
            shown.iter().zip(near.chunks_exact_mut(lanes)).zip(far.chunks_exact_mut(lanes))
        {
            (S::u32s::from_slice(simd, near) | (shown << shift)).store_slice(near);
            (S::u32s::from_slice(simd, far) | (shown >> 1 >> (SIDE - 1 - shift))).store_slice(far);
        }
        let (texture_width, mirrored) = (u32::from(quad.size[0]), quad.step_x[0] < 0);
        let (store, first) = match (quad.style.format(), &mut *cache) {
            (Format::Indexed, None) => (Store::Indexed, quad.offset),
            (Format::Indexed, Some(cache)) => match cache.find(simd, band.list, quad, width * height) {
                Some(offset) => (Store::Cache, offset / 4),
                None => (Store::Indexed, quad.offset),
            },
            _ => (Store::Rgba, quad.offset / 4),
        };
        let texel = first + row * texture_width + if mirrored { texture_width - 1 - column } else { column };
        let corner = Corner { pixel: top * band.stride() + left, texel, offset: quad.offset };
        let copies = &mut self.copies[store as usize][usize::from(mirrored)];
        copies.push(simd, corner, [band.stride(), texture_width], shown);
        if copies.is_full() {
            copies.flush(simd, band, cache.as_deref());
        }
    }
}

/// Cuts the texels from `start` to `end` where blocks meet, and gives each part's start and length.
#[inline(always)]
fn blocks(start: i32, end: i32) -> impl Iterator<Item = (u32, u32)> {
    let (mut next, end) = (start.max(0) as u32, end.max(0) as u32);
    core::iter::from_fn(move || {
        let first = next;
        next = end.min((first / SIDE + 1) * SIDE);
        (first < end).then(|| (first, next - first))
    })
}
