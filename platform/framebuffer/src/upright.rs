//! Draws quads that are mirrored or scaled but not turned, and solid boxes. A quad is cut into columns whose
//! texels are within a vector of each other. All the rows of a column read them in the same pattern, so the
//! innermost loop is a load, a shuffle, the paint and a store.

use crate::affine::{self, Batch};
use crate::band::{Band, Piece, advance, span_within};
use crate::colors::{first_lanes, lanes, load, store};
use crate::filters::{Bilinear, Nearest, Sampler, is_near, window_width};
use crate::paint::{Any, Over, Paint, Replace, Shortcut, Stamp, Tinted};
use crate::texels::{self, Alpha, Indexed, Rgba, Solid, Swapped, Window};
use brimful_engine::platform::{Filter, Format, Quad, Source};
use fearless_simd::prelude::*;

/// Columns are cut this short, so that the cache lines which one shares with the next are still there.
const STRIP_ROWS: u32 = 32;

/// Whether this module can draw `quad`.
#[inline(always)]
pub fn accepts<S: Simd>(quad: &Quad) -> bool {
    let solid = quad.style.source() == Source::Solid;
    // Only pictures in colour are swapped often enough to have kernels for it.
    let swap_is_known = quad.style.swap() == 0 || (!solid && quad.style.format() != Format::Alpha);
    quad.step_x[1] == 0 && quad.step_y[0] == 0 && (is_near::<S>(quad.step_x[0]) || solid) && swap_is_known
}

/// Draws the first of `quads` and as many more as need the same kernel, and returns how many that was.
#[inline(always)]
pub fn draw_run<S: Simd>(simd: S, band: &mut Band<'_>, batch: &mut Batch<S>, quads: &[&Quad]) -> usize {
    let first = quads[0];
    let bilinear = first.style.filter() == Filter::Bilinear;
    let swaps = first.style.swap() != 0;
    let kernel = match (first.style.source(), first.style.format(), Shortcut::of(first)) {
        (Source::Solid, _, Shortcut::Replace | Shortcut::TintedStamp) => {
            run::<S, Nearest<Solid>, Tinted<S, Replace>>
        }
        (Source::Solid, _, Shortcut::TintedOver) => run::<S, Nearest<Solid>, Tinted<S, Over>>,
        (Source::Solid, ..) => run::<S, Nearest<Solid>, Any<S>>,
        (_, Format::Indexed, _) if bilinear => run::<S, Bilinear<S, Indexed<'_, S>>, Any<S>>,
        (_, Format::Indexed, shortcut) => nearest::<S, Indexed<'_, S>>(shortcut),
        (_, Format::Rgba, _) if swaps && bilinear => run::<S, Bilinear<S, Swapped<'_, Rgba<'_, S>>>, Any<S>>,
        (_, Format::Rgba, _) if swaps => run::<S, Nearest<Swapped<'_, Rgba<'_, S>>>, Any<S>>,
        (_, Format::Alpha, _) if bilinear => run::<S, Bilinear<S, Alpha<'_, S>>, Any<S>>,
        (_, Format::Rgba, _) if bilinear => run::<S, Bilinear<S, Rgba<'_, S>>, Any<S>>,
        (_, Format::Alpha, _) => run::<S, Nearest<Alpha<'_, S>>, Any<S>>,
        (_, Format::Rgba, shortcut) => nearest::<S, Rgba<'_, S>>(shortcut),
    };
    kernel(simd, band, batch, quads)
}

type Kernel<'a, S> = fn(S, &mut Band<'a>, &mut Batch<S>, &[&Quad]) -> usize;

#[inline(always)]
fn nearest<'a, S: Simd, W: Window<'a, S>>(shortcut: Shortcut) -> Kernel<'a, S> {
    match shortcut {
        Shortcut::Replace | Shortcut::Stamp => run::<S, Nearest<W>, Stamp>,
        Shortcut::Over => run::<S, Nearest<W>, Over>,
        _ => run::<S, Nearest<W>, Any<S>>,
    }
}

/// Whether the kernel chosen for `first` is right for `next`.
#[inline(always)]
fn alike(first: &Quad, next: &Quad) -> bool {
    let tint_kind = |quad: &Quad| {
        let tint: u32 = bytemuck::must_cast(quad.tint);
        u8::from(tint == u32::MAX) + u8::from(tint >= 0xff00_0000)
    };
    first.style == next.style
        && first.matrix == next.matrix
        && first.step_x == next.step_x
        && next.step_y[0] == 0
        && tint_kind(first) == tint_kind(next)
}

#[inline(never)]
fn run<'a, S: Simd, F: Sampler<'a, S>, P: Paint<S>>(
    simd: S,
    band: &mut Band<'a>,
    batch: &mut Batch<S>,
    quads: &[&Quad],
) -> usize {
    simd.vectorize(
        #[inline(always)]
        || {
            let first = quads[0];
            let texels = (texels::stack(band.list, first), band.list.swap_of(first));
            let step = first.step_x[0];
            let stride = band.stride();
            let solid = first.style.source() == Source::Solid;
            let column_width = if solid { lanes::<S>() as u32 } else { window_width::<S>(step) };
            for (drawn, &quad) in quads.iter().enumerate() {
                if !alike(first, quad) {
                    return drawn;
                }
                let mut piece = band.clip(quad);
                if !is_plain(simd, band, quad, piece) {
                    core::hint::cold_path();
                    piece = make_plain(simd, band, batch, quad, piece);
                }
                let paint = P::new(simd, quad, band.list.matrices);
                let mut top = 0;
                while top < piece.height {
                    let mut left = 0;
                    while left < piece.width {
                        let width = (piece.width - left).min(column_width);
                        let mut sampler =
                            F::new(simd, texels, quad, advance(piece.origin[0], step, left), width);
                        let (pixels, inside) = (&mut *band.pixels, first_lanes(simd, width));
                        let mut at = (piece.top + top) * stride + piece.left + left;
                        let mut v = advance(piece.origin[1], quad.step_y[1], top);
                        for _ in 0..(piece.height - top).min(STRIP_ROWS) {
                            let dst = load(simd, pixels, at);
                            store::<S>(
                                inside.select(paint.apply(sampler.sample(simd, v), dst), dst),
                                pixels,
                                at,
                            );
                            at += stride;
                            v = v.wrapping_add(quad.step_y[1]);
                        }
                        left += column_width;
                    }
                    top += STRIP_ROWS;
                }
            }
            quads.len()
        },
    )
}

/// Whether every pixel of `piece` has a texel, and every vector of it ends within the buffer.
#[inline(always)]
fn is_plain<S: Simd>(_: S, band: &Band<'_>, quad: &Quad, piece: Piece) -> bool {
    let inside = |start: i32, step: i32, count: u32, size: u16| {
        (((start >> 16) as u32) < size.into())
            & (((advance(start, step, count - 1) >> 16) as u32) < size.into())
    };
    let end = (piece.top + piece.height - 1) * band.stride() + piece.left + piece.width;
    inside(piece.origin[0], quad.step_x[0], piece.width, quad.size[0])
        & inside(piece.origin[1], quad.step_y[1], piece.height, quad.size[1])
        & (end as usize + lanes::<S>() <= band.pixels.len())
}

/// Trims `piece` until it [is plain](is_plain) or empty. A last row that has to go is drawn the slow way.
#[inline(never)]
fn make_plain<S: Simd>(
    simd: S,
    band: &mut Band<'_>,
    batch: &mut Batch<S>,
    quad: &Quad,
    piece: Piece,
) -> Piece {
    let columns = span_within(piece.origin[0], quad.step_x[0], piece.width, quad.size[0]);
    let rows = span_within(piece.origin[1], quad.step_y[1], piece.height, quad.size[1]);
    let ([left, width], [top, height]) =
        [columns, rows].map(|span| [span.start, span.end - span.start]).into();
    let mut piece = Piece { left: piece.left + left, width, height, ..piece.below(top, quad) };
    piece.origin[0] = advance(piece.origin[0], quad.step_x[0], left);
    if width > 0 && height > 0 && !is_plain(simd, band, quad, piece) {
        affine::draw(simd, band, batch, quad, piece.below(height - 1, quad));
        piece.height -= 1;
    }
    piece
}
