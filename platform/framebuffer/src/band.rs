//! The rows being drawn, and the part of a quad that falls in them.

use crate::colors::{MAX_LANES, lanes, load, store};
use brimful_engine::platform::{Color, DrawList, Quad, ScreenBox};
use core::ops::Range;
use fearless_simd::prelude::*;

/// Some rows of the screen, with the list that is drawn on them.
pub struct Band<'a> {
    pub list: &'a DrawList<'a>,
    /// Starts at row `top`, and may go on past `bottom`. A vector that hangs over the edge of a quad writes
    /// back what it read there.
    pub pixels: &'a mut [Color],
    pub top: u32,
    pub bottom: u32,
}

/// A box within a band.
#[derive(Clone, Copy)]
pub struct Piece {
    pub left: u32,
    /// Counted from the top of the band.
    pub top: u32,
    pub width: u32,
    pub height: u32,
    /// `(u, v)` at the top left pixel.
    pub origin: [i32; 2],
}

impl Piece {
    /// The same, without its first rows.
    #[inline(always)]
    pub fn below(self, rows: u32, quad: &Quad) -> Self {
        let origin = [0, 1].map(|axis| advance(self.origin[axis], quad.step_y[axis], rows));
        Self { top: self.top + rows, height: self.height - rows, origin, ..self }
    }
}

/// A texel coordinate after `count` steps.
#[inline(always)]
pub fn advance(start: i32, step: i32, count: u32) -> i32 {
    start.wrapping_add(step.wrapping_mul(count as i32))
}

/// Which of `count` steps from `start` are inside a texture of `size`.
#[inline(always)]
pub fn span_within(start: i32, step: i32, count: u32, size: u16) -> Range<u32> {
    let inside = |&place: &u32| ((advance(start, step, place) >> 16) as u32) < size.into();
    let first = (0..count).find(inside).unwrap_or(count);
    first..(first..count).rfind(inside).map_or(first, |last| last + 1)
}

impl Band<'_> {
    /// The pixels from one row to the next.
    #[inline(always)]
    pub fn stride(&self) -> u32 {
        self.list.width.into()
    }

    /// The part of `quad` that is in the band, which it must meet.
    #[inline(always)]
    pub fn clip(&self, quad: &Quad) -> Piece {
        let ScreenBox { left, top, right, bottom } = quad.bounds;
        let [left, top, right, bottom] = [left, top, right, bottom].map(u32::from);
        let first = top.max(self.top);
        Piece {
            left,
            top: first - self.top,
            width: right - left,
            height: bottom.min(self.bottom) - first,
            origin: [0, 1].map(|axis| advance(quad.origin[axis], quad.step_y[axis], first - top)),
        }
    }
}

/// Replaces the vector that starts at `pixels[at]` by `change` of it, though the buffer may end before it does.
#[inline(always)]
pub fn update<S: Simd>(simd: S, pixels: &mut [Color], at: u32, change: impl FnOnce(S::u32s) -> S::u32s) {
    if at as usize + lanes::<S>() <= pixels.len() {
        return store::<S>(change(load(simd, pixels, at)), pixels, at);
    }
    core::hint::cold_path();
    let rest = pixels.get_mut(at as usize..).unwrap_or_default();
    let mut padded = [Color::CLEAR; MAX_LANES];
    padded[..rest.len()].copy_from_slice(rest);
    store::<S>(change(load(simd, &padded, 0)), &mut padded, 0);
    rest.copy_from_slice(&padded[..rest.len()]);
}
