//! Draws quads whose rows are rows of their texture, at full size or larger: most sprites, tiles, glyphs and
//! boxes. A quad is cut into columns one vector wide. All the rows of a column read their texels in the same
//! pattern, so the innermost loop is a load, the paint and a store.

use crate::affine::{self, Batch};
use crate::band::{Band, Piece, advance};
use crate::colors::{MAX_LANES, first_lanes, lane_numbers, lanes, load, load_halves, store, store_halves};
use crate::paint::{Add, Any, Over, Paint, Replace, Shortcut, Stamp, Tinted};
use crate::texels::{self, Alpha, Rgba, RgbaInOrder, Solid, Window};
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
    let shortcut = Shortcut::of(first);
    macro_rules! kernel {
        ($window:ty: $($shortcut:pat => $paint:ty),+) => {
            match shortcut {
                $($shortcut => run::<S, $window, $paint>(simd, band, batch, quads),)+
            }
        };
        ($window:ty) => {
            kernel!($window:
                Shortcut::Replace => Replace,
                Shortcut::Stamp => Stamp,
                Shortcut::Over => Over,
                Shortcut::Add => Add,
                Shortcut::TintedStamp => Tinted<S, Stamp>,
                Shortcut::TintedOver => Tinted<S, Over>,
                Shortcut::TintedAdd => Tinted<S, Add>,
                Shortcut::None => Any<S>)
        };
    }
    match (first.style.source(), first.style.format()) {
        (Source::Solid, _) => kernel!(Solid:
            Shortcut::Replace | Shortcut::TintedStamp => Tinted<S, Replace>,
            Shortcut::TintedOver => Tinted<S, Over>,
            _ => Any<S>),
        (_, Format::Alpha) => kernel!(Alpha<'_, S>:
            Shortcut::Add | Shortcut::TintedAdd | Shortcut::None => Any<S>,
            _ => Tinted<S, Over>),
        (_, Format::Rgba) if first.step_x[0] == Quad::ONE => kernel!(RgbaInOrder<'_>),
        (_, Format::Rgba) => kernel!(Rgba<'_, S>),
    }
}

/// Whether the kernel chosen for `first` is right for `next`.
#[inline(always)]
fn alike(first: &Quad, next: &Quad) -> bool {
    let tint_kind = |quad: &Quad| (quad.tint == Color::WHITE, quad.tint.a == 255);
    (first.style == next.style)
        & (first.matrix == next.matrix)
        & (first.step_x == next.step_x)
        & (next.step_y[0] == 0)
        & (tint_kind(first) == tint_kind(next))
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

/// The window for `width` pixels whose first is at `u`, and the column of the texture at which it starts.
#[inline(always)]
fn open_window<'a, S: Simd, W: Window<'a, S>>(
    simd: S,
    stack: &'a [u8],
    u: i32,
    step: i32,
    width: u32,
) -> (W, u32) {
    let start = u.min(advance(u, step, width - 1)) >> 16;
    (W::new(stack, ((lane_numbers(simd) * step + u) >> 16) - start), start as u32)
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
        // Glyphs and the like would leave half of the widest vectors idle, so two rows share one.
        if const { lanes::<S>() == MAX_LANES } && self.width <= MAX_LANES as u32 / 2 {
            let inside = (lane_numbers(simd) & (MAX_LANES as i32 / 2 - 1)).simd_lt(self.width as i32);
            for _ in 0..self.height / 2 {
                let (upper, lower) = (self.next_row(), self.next_row());
                let dst = load_halves(simd, pixels, upper.0, lower.0);
                let painted = paint.apply(window.read_halves(simd, upper.1, lower.1), dst);
                store_halves(simd, inside.select(painted, dst), pixels, upper.0, lower.0);
            }
            self.height %= 2;
        }
        let inside = first_lanes(simd, self.width);
        for _ in 0..self.height {
            let (at, texel) = self.next_row();
            let dst = load(simd, pixels, at);
            store::<S>(inside.select(paint.apply(window.read(simd, texel), dst), dst), pixels, at);
        }
    }
}
