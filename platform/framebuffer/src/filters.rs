//! The contract's filters for one column of an upright quad, where every row has the same `u` in each lane.

use crate::band::advance;
use crate::colors::{Colors, lane_numbers, lanes};
use crate::texels::Window;
use brimful_engine::platform::{Color, ColorSwap, Quad};
use fearless_simd::prelude::*;

/// Half a texel, in 16.16.
const HALF: i32 = Quad::ONE / 2;

/// The two columns or rows, of `size`, that the bilinear filter mixes at each coordinate.
#[inline(always)]
pub fn neighbours<S: Simd>(coordinates: S::i32s, size: u16) -> [S::i32s; 2] {
    let (first, last) = ((coordinates - HALF) >> 16, i32::from(size) - 1);
    [first.max(0).min(last), (first + 1).max(0).min(last)]
}

/// [`neighbours`] for one coordinate.
#[inline(always)]
fn neighbours_of(coordinate: i32, size: u16) -> [i32; 2] {
    let first = (coordinate - HALF) >> 16;
    [first.max(0), (first + 1).min(i32::from(size) - 1)]
}

/// How much of the second of its [`neighbours`] each coordinate gets, in 256ths.
#[inline(always)]
pub fn weights<S: Simd>(coordinates: S::i32s) -> S::u32s {
    (((coordinates - HALF) >> 8) & 255).bitcast()
}

/// Whether texels so far apart can be read by a [`Sampler`]. Any further, and gathering them is quicker.
#[inline(always)]
pub fn is_near<S: Simd>(step: i32) -> bool {
    step.unsigned_abs() <= Quad::ONE as u32 * (lanes::<S>() as u32 / 4)
}

/// How many pixels can be in a column, so that its texels are within a vector of each other.
#[inline(always)]
pub fn window_width<S: Simd>(step: i32) -> u32 {
    match (step.unsigned_abs(), lanes::<S>() as u32) {
        (apart, lanes) if apart <= Quad::ONE as u32 => lanes,
        (apart, lanes) => (lanes - 1) * Quad::ONE as u32 / apart + 1,
    }
}

/// The stack that a quad's texels are in, and the swap that they go through.
pub type Texture<'a> = (&'a [u8], &'a [ColorSwap]);

/// A filter, set up for a column.
pub trait Sampler<'a, S: Simd> {
    /// For `width` pixels of `quad`, of which the first is at `u`. All are inside the texture.
    fn new(simd: S, texels: Texture<'a>, quad: &Quad, u: i32, width: u32) -> Self;

    /// The column's texels at `v`, which is inside the texture.
    fn sample(&mut self, simd: S, v: i32) -> Colors<S>;
}

/// Some texels from each row, all in the same columns.
pub struct Nearest<W> {
    window: W,
    /// Where the window starts in the texture's first row.
    start: u32,
    texture_width: u32,
}

impl<W> Nearest<W> {
    #[inline(always)]
    fn at<'a, S: Simd>((stack, swap): Texture<'a>, quad: &Quad, columns: S::i32s, least: i32) -> Self
    where
        W: Window<'a, S>,
    {
        let start = quad.offset / W::TEXEL_BYTES + least as u32;
        let window = W::new(stack, columns - least).for_texture(columns.token(), quad.offset, swap);
        Self { window, start, texture_width: quad.size[0].into() }
    }

    #[inline(always)]
    fn row<'a, S: Simd>(&self, simd: S, row: i32) -> Colors<S>
    where
        W: Window<'a, S>,
    {
        self.window.read(simd, self.start + row as u32 * self.texture_width)
    }
}

/// Each lane's `u`, and the least of the first `width`.
#[inline(always)]
fn spread<S: Simd>(simd: S, quad: &Quad, u: i32, width: u32) -> (S::i32s, i32) {
    (lane_numbers(simd) * quad.step_x[0] + u, u.min(advance(u, quad.step_x[0], width - 1)))
}

impl<'a, S: Simd, W: Window<'a, S>> Sampler<'a, S> for Nearest<W> {
    #[inline(always)]
    fn new(simd: S, texels: Texture<'a>, quad: &Quad, u: i32, width: u32) -> Self {
        let (lanes, least) = spread(simd, quad, u, width);
        Self::at::<S>(texels, quad, lanes >> 16, least >> 16)
    }

    #[inline(always)]
    fn sample(&mut self, simd: S, v: i32) -> Colors<S> {
        self.row(simd, v >> 16)
    }
}

/// A mix of four texels.
pub struct Bilinear<S: Simd, W> {
    left: Nearest<W>,
    right: Nearest<W>,
    weights: S::u32s,
    texture_height: u16,
    /// The last two rows that were mixed across, which the next sample usually needs again.
    rows: [i32; 2],
    mixed: [Colors<S>; 2],
}

impl<'a, S: Simd, W: Window<'a, S>> Bilinear<S, W> {
    #[inline(always)]
    fn across(&self, simd: S, row: i32) -> Colors<S> {
        self.left.row(simd, row).mixed(self.right.row(simd, row), self.weights)
    }
}

impl<'a, S: Simd, W: Window<'a, S>> Sampler<'a, S> for Bilinear<S, W> {
    #[inline(always)]
    fn new(simd: S, texels: Texture<'a>, quad: &Quad, u: i32, width: u32) -> Self {
        let (lanes, least) = spread(simd, quad, u, width);
        let (columns, least) = (neighbours::<S>(lanes, quad.size[0]), neighbours_of(least, quad.size[0]));
        Self {
            left: Nearest::at::<S>(texels, quad, columns[0], least[0]),
            right: Nearest::at::<S>(texels, quad, columns[1], least[1]),
            weights: weights::<S>(lanes),
            texture_height: quad.size[1],
            rows: [-1; 2],
            mixed: [Colors::splat(simd, Color::CLEAR); 2],
        }
    }

    #[inline(always)]
    fn sample(&mut self, simd: S, v: i32) -> Colors<S> {
        let [upper, lower] = neighbours_of(v, self.texture_height);
        if upper != self.rows[0] {
            self.mixed[0] = if upper == self.rows[1] { self.mixed[1] } else { self.across(simd, upper) };
        }
        if lower != self.rows[1] {
            self.mixed[1] = self.across(simd, lower);
        }
        self.rows = [upper, lower];
        self.mixed[0].mixed(self.mixed[1], weights::<S>(S::i32s::splat(simd, v)))
    }
}
