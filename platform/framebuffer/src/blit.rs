//! Draws quads that show their texture pixel for pixel: most sprites, tiles and glyphs. They are small and
//! many, so as little as possible is worked out for each.

use crate::band::Band;
use crate::colors::{MAX_LANES, first_lanes, lane_numbers, lanes, load, store, update_halves};
use crate::paint::{Add, Any, Over, Paint, Replace, Shortcut, Stamp, Tinted};
use crate::texels::{self, Alpha, Indexed, RgbaInOrder, Swapped, Window};
use brimful_engine::platform::{Color, Filter, Format, Quad, Source};
use fearless_simd::prelude::*;

/// Whether one pixel across or down is one texel across or down.
#[inline(always)]
pub fn is_unscaled(quad: &Quad) -> bool {
    let [across, down]: [u64; 2] = bytemuck::must_cast([quad.step_x, quad.step_y]);
    across == bytemuck::must_cast([Quad::ONE, 0]) && down == bytemuck::must_cast([0, Quad::ONE])
}

/// Draws as many of the first `quads` as one kernel can, which may be none, and returns how many that was.
#[inline(always)]
pub fn draw_run<S: Simd>(simd: S, band: &mut Band<'_>, quads: &[&Quad]) -> usize {
    let first = quads[0];
    if !is_unscaled(first) || first.style.filter() != Filter::Nearest || first.style.source() == Source::Solid
    {
        return 0;
    }
    let kernel = match (first.style.format(), Shortcut::of(first)) {
        (Format::Rgba, _) if first.style.swap() != 0 => run::<S, Swapped<'_, RgbaInOrder<'_>>, Any<S>>,
        (Format::Rgba, shortcut) => kernel::<S, RgbaInOrder<'_>>(shortcut),
        (Format::Indexed, shortcut) => kernel::<S, Indexed<'_, S>>(shortcut),
        (Format::Alpha, Shortcut::Add | Shortcut::TintedAdd | Shortcut::None) => {
            run::<S, Alpha<'_, S>, Any<S>>
        }
        (Format::Alpha, _) => run::<S, Alpha<'_, S>, Tinted<S, Over>>,
    };
    kernel(simd, band, quads)
}

#[inline(always)]
fn kernel<'a, S: Simd, W: Window<'a, S>>(shortcut: Shortcut) -> fn(S, &mut Band<'a>, &[&Quad]) -> usize {
    match shortcut {
        Shortcut::Replace => run::<S, W, Replace>,
        Shortcut::Stamp => run::<S, W, Stamp>,
        Shortcut::Over => run::<S, W, Over>,
        Shortcut::Add => run::<S, W, Add>,
        Shortcut::TintedStamp | Shortcut::TintedOver => run::<S, W, Tinted<S, Over>>,
        Shortcut::TintedAdd => run::<S, W, Tinted<S, Add>>,
        Shortcut::None => run::<S, W, Any<S>>,
    }
}

#[inline(never)]
fn run<'a, S: Simd, W: Window<'a, S>, P: Paint<S>>(simd: S, band: &mut Band<'a>, quads: &[&Quad]) -> usize {
    simd.vectorize(
        #[inline(always)]
        || {
            let first = quads[0];
            let window = W::new(texels::stack(band.list, first), lane_numbers(simd));
            let (kind, matrices, swap) = (kind_of(first), band.list.matrices, band.list.swap_of(first));
            let band = Band { pixels: &mut *band.pixels, ..*band };
            let stride = band.stride();
            for (drawn, &quad) in quads.iter().enumerate() {
                if kind_of(quad) != kind || !is_unscaled(quad) || !P::takes_tint(quad.tint) {
                    return drawn;
                }
                let piece = band.clip(quad);
                let [column, row] = piece.origin.map(|coordinate| u64::from((coordinate >> 16) as u32));
                let at = piece.top * stride + piece.left;
                if column + u64::from(piece.width) > quad.size[0].into()
                    || row + u64::from(piece.height) > quad.size[1].into()
                    || (at + (piece.height - 1) * stride + piece.width) as usize + lanes::<S>()
                        > band.pixels.len()
                {
                    core::hint::cold_path();
                    return drawn;
                }
                let texture_width = quad.size[0].into();
                let texel = quad.offset / W::TEXEL_BYTES + row as u32 * texture_width + column as u32;
                let rows = Rows { at, stride, texel, texture_width };
                let (size, paint) = ([piece.width, piece.height], P::new(simd, quad, matrices));
                let window = window.for_texture(simd, quad.offset, swap);
                // The same call twice, so that one copy is compiled without the lookups for many colours.
                if window.has_few_colors() {
                    rows.draw(simd, band.pixels, size, &window, &paint);
                    continue;
                }
                rows.draw(simd, band.pixels, size, &window, &paint);
            }
            quads.len()
        },
    )
}

/// A quad's style and matrix as one number.
#[inline(always)]
fn kind_of(quad: &Quad) -> u32 {
    bytemuck::must_cast([bytemuck::must_cast(quad.style), quad.matrix])
}

/// Where the next row starts, on the screen and in the stack.
struct Rows {
    at: u32,
    stride: u32,
    texel: u32,
    texture_width: u32,
}

impl Rows {
    #[inline(always)]
    fn next(&mut self) -> (u32, u32) {
        let row = (self.at, self.texel);
        self.at += self.stride;
        self.texel += self.texture_width;
        row
    }

    #[inline(always)]
    fn draw<'a, S: Simd>(
        mut self,
        simd: S,
        pixels: &mut [Color],
        [width, mut height]: [u32; 2],
        window: &impl Window<'a, S>,
        paint: &impl Paint<S>,
    ) {
        let lanes = lanes::<S>() as u32;
        // Glyphs and the like would leave half of the widest vectors idle, so two rows share one.
        if const { crate::colors::lanes::<S>() == MAX_LANES } && width <= lanes / 2 {
            for _ in 0..height / 2 {
                let (upper, lower) = (self.next(), self.next());
                let src = window.read_halves(simd, upper.1, lower.1);
                update_halves(
                    simd,
                    pixels,
                    [upper.0, lower.0],
                    width,
                    #[inline(always)]
                    |dst| paint.apply(src, dst),
                );
            }
            height %= 2;
        }
        let whole = width / lanes * lanes;
        if whole > lanes {
            let mut rows = Self { ..self };
            for _ in 0..height {
                let (at, texel) = rows.next();
                let pixels = &mut pixels[at as usize..at as usize + whole as usize];
                for (number, pixels) in pixels.chunks_exact_mut(lanes as usize).enumerate() {
                    let src = window.read(simd, texel + number as u32 * lanes);
                    store::<S>(paint.apply(src, load(simd, pixels, 0)), pixels, 0);
                }
            }
        } else if whole == lanes {
            let mut rows = Self { ..self };
            for _ in 0..height {
                let (at, texel) = rows.next();
                store::<S>(paint.apply(window.read(simd, texel), load(simd, pixels, at)), pixels, at);
            }
        }
        if whole < width {
            let inside = first_lanes(simd, width - whole);
            let mut rows = Self { at: self.at + whole, texel: self.texel + whole, ..self };
            for _ in 0..height {
                let (at, texel) = rows.next();
                let dst = load(simd, pixels, at);
                store::<S>(inside.select(paint.apply(window.read(simd, texel), dst), dst), pixels, at);
            }
        }
    }
}
