//! The way in. The rows asked for are drawn in bands that fit the processor's cache: each is cleared, gets
//! the quads that meet it, and is graded.

use crate::affine::{self, Batch};
use crate::band::{Band, update};
use crate::colors::{Colors, MAX_LANES, Matrix, lanes};
use crate::upright;
use brimful_engine::platform::{Color, DrawList, Quad};
use fearless_simd::{Level, dispatch, prelude::*};

/// The most pixels in a band.
const BAND_PIXELS: usize = 160 * 1024;

/// How many quads are tested against a band before those that meet it are drawn.
const SIEVE_QUADS: usize = 128;

/// Draws lists into buffers that the caller owns, and makes no heap call once it is made.
///
/// ```
/// # use brimful_engine::platform::{Color, DrawList, Texels};
/// use brimful_framebuffer::{Level, Rasteriser};
/// # let stack = Texels { bytes: &[0; 64], changed: 0..0 };
/// # let list = DrawList { width: 320, height: 240, background: Color::WHITE, quads: &[], matrices: &[],
/// #     grade: None, sprites: stack.clone(), text: stack };
///
/// // A 320x240 display, with room for only 16 of its rows.
/// let mut band = [Color::BLACK; 320 * 16];
/// let mut rasteriser = Rasteriser::new(Level::baseline(), 320, 16);
/// for top in (0..240).step_by(16) {
///     rasteriser.draw_rows(&list, top, &mut band);
///     assert_eq!(band[0], list.background);
/// }
/// ```
pub struct Rasteriser {
    level: Level,
    width: u16,
    band_rows: u16,
}

impl Rasteriser {
    /// A rasteriser for screens `width` pixels wide, which uses the instructions of `level`.
    /// Its memory is in proportion to `rows`: the height of the buffer that it will usually draw into.
    pub fn new(level: Level, width: u16, rows: u16) -> Self {
        let band_rows = (BAND_PIXELS / usize::from(width.max(1))).min(rows.into()).max(1) as u16;
        Self { level, width, band_rows }
    }

    /// Draws the whole of `list` into `pixels`, in rows from the top.
    ///
    /// # Panics
    /// If the list or the buffer is not the size of the screen.
    pub fn draw(&mut self, list: &DrawList<'_>, pixels: &mut [Color]) {
        assert_eq!(pixels.len(), usize::from(list.width) * usize::from(list.height), "not a whole frame");
        self.draw_rows(list, 0, pixels);
    }

    /// Draws as many rows of `list` as `pixels` holds, starting with row `top`.
    ///
    /// # Panics
    /// If the list has another width, or the buffer does not hold whole rows that are all on the screen.
    pub fn draw_rows(&mut self, list: &DrawList<'_>, top: u16, pixels: &mut [Color]) {
        assert_eq!(list.width, self.width, "the list is for another screen");
        let width = usize::from(self.width);
        let end = usize::from(top) + pixels.len() / width;
        assert!(
            pixels.len().is_multiple_of(width) && end <= list.height.into(),
            "not whole rows of the screen"
        );
        for band_top in (top..end as u16).step_by(self.band_rows.into()) {
            let mut band = Band {
                list,
                pixels: &mut pixels[usize::from(band_top - top) * width..],
                top: band_top,
                bottom: band_top.saturating_add(self.band_rows).min(end as u16),
            };
            dispatch!(self.level, simd => draw_band(simd, &mut band));
        }
    }
}

#[inline(always)]
fn draw_band<S: Simd>(simd: S, band: &mut Band<'_>) {
    let list = band.list;
    let length = usize::from(band.bottom - band.top) * usize::from(list.width);
    band.pixels[..length].fill(list.background);
    draw_in_order(simd, band, &mut Batch::new(simd), list.quads);
    if let Some(grade) = &list.grade {
        let matrix = Matrix::new(simd, grade);
        for at in (0..length as u32).step_by(lanes::<S>()) {
            update(
                simd,
                &mut band.pixels[..length],
                at,
                #[inline(always)]
                |dst| Colors::new(dst).transformed(&matrix).packed,
            );
        }
    }
}

#[inline(always)]
fn draw_in_order<S: Simd>(simd: S, band: &mut Band<'_>, batch: &mut Batch<S>, quads: &[Quad]) {
    let Some(first) = quads.first() else { return };
    // On a screen narrower than a vector, one row's vector would overlap the next one's.
    let wide = band.stride() >= MAX_LANES as u32;
    let mut met = [first; SIEVE_QUADS];
    for some in quads.chunks(SIEVE_QUADS) {
        // No branch here: whether a quad meets the band cannot be predicted.
        let mut count = 0;
        for quad in some {
            met[count % SIEVE_QUADS] = quad;
            count += usize::from(band.meets(quad));
        }
        let mut rest = &met[..count];
        while let Some(&quad) = rest.first() {
            if wide && upright::accepts(quad) {
                rest = &rest[upright::draw_run(simd, band, batch, rest)..];
            } else {
                affine::draw(simd, band, batch, quad, band.clip(quad));
                rest = &rest[1..];
            }
        }
    }
}
