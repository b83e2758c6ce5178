//! Draws quads that are turned by a quarter, mirrored and scaled or not. A row of the texture is a column of the
//! screen, so a square of them is read as for an upright quad, and then transposed.

use crate::band::{Band, advance, span_within, update};
use crate::colors::{Colors, MAX_LANES, first_lanes, lanes};
use crate::filters::{Nearest, Sampler, is_near, window_width};
use crate::paint::{Any, Over, Paint, Shortcut};
use crate::texels::{self, Alpha, Indexed, Rgba};
use brimful_engine::platform::{Filter, Format, Quad, Source};
use fearless_simd::prelude::*;

/// Whether this module can draw `quad`.
#[inline(always)]
pub fn accepts<S: Simd>(quad: &Quad) -> bool {
    quad.step_x[0] == 0
        && quad.step_y[1] == 0
        && is_near::<S>(quad.step_y[0])
        && quad.style.source() != Source::Solid
        && quad.style.filter() == Filter::Nearest
        && quad.style.swap() == 0
}

/// Draws one quad.
#[inline(always)]
pub fn draw<S: Simd>(simd: S, band: &mut Band<'_>, quad: &Quad) {
    let kernel = match (quad.style.format(), Shortcut::of(quad)) {
        (Format::Rgba, Shortcut::Replace | Shortcut::Stamp | Shortcut::Over) => {
            squares::<S, Nearest<Rgba<'_, S>>, Over>
        }
        (Format::Rgba, _) => squares::<S, Nearest<Rgba<'_, S>>, Any<S>>,
        (Format::Alpha, _) => squares::<S, Nearest<Alpha<'_, S>>, Any<S>>,
        (Format::Indexed, _) => squares::<S, Nearest<Indexed<'_, S>>, Any<S>>,
    };
    kernel(simd, band, quad);
}

#[inline(never)]
fn squares<'a, S: Simd, F: Sampler<'a, S>, P: Paint<S>>(simd: S, band: &mut Band<'a>, quad: &Quad) {
    simd.vectorize(
        #[inline(always)]
        || {
            let (piece, stride, lanes) = (band.clip(quad), band.stride(), lanes::<S>() as u32);
            let rows = span_within(piece.origin[0], quad.step_y[0], piece.height, quad.size[0]);
            let columns = span_within(piece.origin[1], quad.step_x[1], piece.width, quad.size[1]);
            let (texels, paint) =
                ((texels::stack(band.list, quad), &[][..]), P::new(simd, quad, band.list.matrices));
            let upright = Quad { step_x: quad.step_y, step_y: quad.step_x, ..*quad };
            let (pixels, mut top) = (&mut *band.pixels, rows.start);
            while top < rows.end {
                let height = (rows.end - top).min(window_width::<S>(quad.step_y[0]));
                let mut sampler =
                    F::new(simd, texels, &upright, advance(piece.origin[0], quad.step_y[0], top), height);
                let mut left = columns.start;
                while left < columns.end {
                    let mut square = [S::u32s::splat(simd, 0); MAX_LANES];
                    for lane in 0..lanes {
                        let v = advance(piece.origin[1], quad.step_x[1], (left + lane).min(columns.end - 1));
                        square[lane as usize] = sampler.sample(simd, v).packed;
                    }
                    let inside = first_lanes(simd, columns.end - left);
                    let mut at = (piece.top + top) * stride + piece.left + left;
                    for &src in &transposed::<S>(square)[..height as usize] {
                        update(
                            simd,
                            pixels,
                            at,
                            #[inline(always)]
                            |dst| inside.select(paint.apply(Colors::new(src), dst), dst),
                        );
                        at += stride;
                    }
                    left += lanes;
                }
                top += height;
            }
        },
    );
}

/// Of as many vectors as each has lanes.
#[inline(always)]
fn transposed<S: Simd>(square: [S::u32s; MAX_LANES]) -> [S::u32s; MAX_LANES] {
    let square = riffled::<S>(riffled::<S>(square));
    match lanes::<S>() {
        4 => square,
        8 => riffled::<S>(square),
        _ => riffled::<S>(riffled::<S>(square)),
    }
}

/// Interleaves the lanes of the first half of the vectors with those of the second.
#[inline(always)]
fn riffled<S: Simd>(square: [S::u32s; MAX_LANES]) -> [S::u32s; MAX_LANES] {
    let (mut result, half) = (square, lanes::<S>() / 2);
    for pair in 0..half {
        (result[2 * pair], result[2 * pair + 1]) = square[pair].interleave(square[pair + half]);
    }
    result
}
