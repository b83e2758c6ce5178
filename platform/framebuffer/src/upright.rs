//! Draws quads that are mirrored or enlarged but not turned, and solid boxes. A quad is cut into columns one
//! vector wide. All the rows of a column read their texels in the same pattern, so the innermost loop is a
//! load, a shuffle, the paint and a store.

use crate::affine::{self, Batch};
use crate::band::{Band, Piece, advance};
use crate::colors::{first_lanes, lanes, load, store};
use crate::paint::{Add, Any, Over, Paint, Replace, Shortcut, Stamp, Tinted};
use crate::texels::{self, Alpha, Rgba, Solid, Window, open_window};
use brimful_engine::platform::{Color, Filter, Format, Quad, Source};
use fearless_simd::prelude::*;

/// Columns are cut this short, so that the cache lines which one shares with the next are still there.
const STRIP_ROWS: u32 = 32;

/// Whether this module can draw `quad`.
#[inline(always)]
pub fn accepts(quad: &Quad) -> bool {
    let in_windows =
        quad.style.filter() == Filter::Nearest && quad.step_x[0].unsigned_abs() <= Quad::ONE as u32;
    quad.step_x[1] == 0 && quad.step_y[0] == 0 && (in_windows || quad.style.source() == Source::Solid)
}

/// Draws the first of `quads` and as many more as need the same kernel, and returns how many that was.
#[inline(always)]
pub fn draw_run<S: Simd>(simd: S, band: &mut Band<'_>, batch: &mut Batch<S>, quads: &[&Quad]) -> usize {
    let first = quads[0];
    let kernel = match (first.style.source(), first.style.format(), Shortcut::of(first)) {
        (Source::Solid, _, Shortcut::Replace | Shortcut::TintedStamp) => run::<S, Solid, Tinted<S, Replace>>,
        (Source::Solid, _, Shortcut::TintedOver) => run::<S, Solid, Tinted<S, Over>>,
        (Source::Solid, ..) => run::<S, Solid, Any<S>>,
        (_, Format::Alpha, _) => run::<S, Alpha<'_, S>, Any<S>>,
        (_, Format::Rgba, Shortcut::Replace | Shortcut::Stamp) => run::<S, Rgba<'_, S>, Stamp>,
        (_, Format::Rgba, Shortcut::Over) => run::<S, Rgba<'_, S>, Over>,
        (_, Format::Rgba, Shortcut::Add | Shortcut::TintedAdd) => run::<S, Rgba<'_, S>, Tinted<S, Add>>,
        (_, Format::Rgba, _) => run::<S, Rgba<'_, S>, Any<S>>,
    };
    kernel(simd, band, batch, quads)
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
fn run<'a, S: Simd, W: Window<'a, S>, P: Paint<S>>(
    simd: S,
    band: &mut Band<'a>,
    batch: &mut Batch<S>,
    quads: &[&Quad],
) -> usize {
    simd.vectorize(
        #[inline(always)]
        || {
            let first = quads[0];
            let stack = texels::stack(band.list, first);
            let step = first.step_x[0];
            let stride = band.stride();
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
                        let width = (piece.width - left).min(lanes::<S>() as u32);
                        let u = advance(piece.origin[0], step, left);
                        let (window, start) = open_window::<S, W>(simd, stack, u, step, width);
                        let column = Column {
                            at: (piece.top + top) * stride + piece.left + left,
                            stride,
                            width,
                            height: (piece.height - top).min(STRIP_ROWS),
                            texel: quad.offset / W::TEXEL_BYTES + start,
                            texture_width: quad.size[0].into(),
                            v: advance(piece.origin[1], quad.step_y[1], top),
                            step_v: quad.step_y[1],
                        };
                        column.draw(simd, band.pixels, &window, &paint);
                        left += lanes::<S>() as u32;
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
    let trim = |start: i32, step: i32, count: u32, size: u16| {
        let inside = |&place: &u32| ((advance(start, step, place) >> 16) as u32) < size.into();
        let first = (0..count).find(inside).unwrap_or(0);
        (first, (first..count).rfind(inside).map_or(0, |last| last + 1 - first))
    };
    let (left, width) = trim(piece.origin[0], quad.step_x[0], piece.width, quad.size[0]);
    let (top, height) = trim(piece.origin[1], quad.step_y[1], piece.height, quad.size[1]);
    let mut piece = Piece { left: piece.left + left, width, height, ..piece.below(top, quad) };
    piece.origin[0] = advance(piece.origin[0], quad.step_x[0], left);
    if width > 0 && height > 0 && !is_plain(simd, band, quad, piece) {
        affine::draw(simd, band, batch, quad, piece.below(height - 1, quad));
        piece.height -= 1;
    }
    piece
}

/// Part of a quad, at most one vector wide.
struct Column {
    /// The index of the top left pixel.
    at: u32,
    stride: u32,
    width: u32,
    height: u32,
    /// Where the window starts in the texture's first row.
    texel: u32,
    texture_width: u32,
    v: i32,
    step_v: i32,
}

impl Column {
    /// The indices of the next row's first pixel and of its window.
    #[inline(always)]
    fn next_row(&mut self) -> (u32, u32) {
        let row = (self.at, self.texel + (self.v >> 16) as u32 * self.texture_width);
        self.at += self.stride;
        self.v = self.v.wrapping_add(self.step_v);
        row
    }

    #[inline(always)]
    fn draw<'a, S: Simd>(
        mut self,
        simd: S,
        pixels: &mut [Color],
        window: &impl Window<'a, S>,
        paint: &impl Paint<S>,
    ) {
        let inside = first_lanes(simd, self.width);
        for _ in 0..self.height {
            let (at, texel) = self.next_row();
            let dst = load(simd, pixels, at);
            store::<S>(inside.select(paint.apply(window.read(simd, texel), dst), dst), pixels, at);
        }
    }
}
