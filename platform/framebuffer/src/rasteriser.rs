//! The way in. The rows asked for are drawn in bands that fit the processor's cache: each is cleared, gets
//! the quads that meet it, and is graded.

use crate::affine::{self, Batch};
use crate::band::{Band, update};
use crate::cache::{self, Cache};
use crate::colors::{Colors, MAX_LANES, Matrix, lanes};
use crate::crowd::{self, Cover};
use crate::sieve::{self, Sieve, Sifted};
use crate::{blit, sideways, upright};
use brimful_engine::platform::{Color, DrawList, Quad, Texels};
use core::ops::Range;
use fearless_simd::{Level, dispatch, prelude::*};

/// The most pixels in a band: what stays in a second-level cache of 1 MiB beside quads and texels.
const BAND_PIXELS: usize = 160 * 1024;

/// Draws lists into buffers that the caller owns, and makes no heap call once it is made.
///
/// ```
/// # use brimful_engine::platform::{Color, DrawList, Texels};
/// use brimful_framebuffer::{Level, Rasteriser};
/// # let stack = Texels { bytes: &[0; 64], changed: 0..0 };
/// # let list = DrawList { width: 320, height: 240, background: Color::WHITE, quads: &[], matrices: &[],
/// #     swaps: &[], grade: None, sprites: stack.clone(), text: stack };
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
    sieve: Sieve,
    cover: Option<Cover>,
    cache: Option<Cache>,
}

impl Rasteriser {
    /// A rasteriser for screens `width` pixels wide, which uses the instructions of `level`.
    /// Its memory is in proportion to `rows`: the height of the buffer that it will usually draw into.
    pub fn new(level: Level, width: u16, rows: u16) -> Self {
        let band_rows = (BAND_PIXELS / usize::from(width.max(1))).min(rows.into()).max(1) as u16;
        let sieve = Sieve::new(usize::from(width) * usize::from(rows));
        Self { level, width, band_rows, sieve, cover: Cover::new(width, band_rows), cache: None }
    }

    /// Reserves `bytes` for plain copies of the indexed and colour-swapped textures that a frame draws more than
    /// once. Those are then drawn as fast as RGBA ones.
    pub fn with_texture_cache(self, bytes: usize) -> Self {
        Self { cache: Some(Cache::new(bytes)), ..self }
    }

    /// How many rows it draws at a time. Cutting a frame into bands of this height costs nothing.
    pub fn band_rows(&self) -> u16 {
        self.band_rows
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
        self.draw_bands(list, &mut [(top, pixels)].into_iter());
    }

    /// Like [`draw_rows`](Self::draw_rows) for each of `bands`, but looks through the list only once.
    /// Threads can share a frame by taking bands from one queue, each with a rasteriser of its own.
    pub fn draw_bands(&mut self, list: &DrawList<'_>, bands: &mut dyn Iterator<Item = (u16, &mut [Color])>) {
        assert_eq!(list.width, self.width, "the list is for another screen");
        let width = usize::from(self.width);
        self.sieve.start_frame();
        self.cache.iter_mut().for_each(Cache::clear);
        let crowds = self.cover.as_mut().map_or(crowd::NONE, |cover| cover.start_frame(list));
        for (first, pixels) in bands {
            let (first, end) = (usize::from(first), usize::from(first) + pixels.len() / width);
            assert!(
                pixels.len().is_multiple_of(width) && end <= list.height.into(),
                "not whole rows of the screen"
            );
            for top in (first..end).step_by(self.band_rows.into()) {
                let bottom = end.min(top + usize::from(self.band_rows));
                let pixels = &mut pixels[(top - first) * width..];
                let mut band = Band { list, pixels, top: top as u32, bottom: bottom as u32 };
                dispatch!(self.level, simd => self.draw_band(simd, &mut band, &crowds));
            }
        }
    }

    #[inline(always)]
    fn draw_band<S: Simd>(&mut self, simd: S, band: &mut Band<'_>, crowds: &[Range<usize>]) {
        let list = band.list;
        let length = ((band.bottom - band.top) * band.stride()) as usize;
        // A crowd that is beneath all else leaves little of the background to draw.
        let is_bottom = |crowd: &Range<usize>| crowd.start == 0 && !crowd.is_empty();
        if !crowds.iter().any(is_bottom) {
            band.pixels[..length].fill(list.background);
        }
        let (mut batch, mut sifted) = (Batch::new(simd), Sifted::new());
        let mut next = 0;
        let end = list.quads.len()..list.quads.len();
        for crowd in crowds.iter().filter(|crowd| !crowd.is_empty()).chain([&end]) {
            for part in sieve::parts(next..crowd.start) {
                let quads = self.sieve.sift(simd, band, part, &mut sifted);
                draw_in_order(simd, band, &mut batch, self.cache.as_mut(), quads);
            }
            if let Some(cover) = self.cover.as_mut().filter(|_| !crowd.is_empty()) {
                for part in sieve::parts(crowd.clone()).rev() {
                    let quads = self.sieve.sift(simd, band, part, &mut sifted);
                    cover.draw_behind(simd, band, self.cache.as_mut(), quads);
                }
                cover.finish(simd, band, self.cache.as_ref(), is_bottom(crowd));
            }
            next = crowd.end;
        }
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
}

#[inline(always)]
fn draw_in_order<S: Simd>(
    simd: S,
    band: &mut Band<'_>,
    batch: &mut Batch<S>,
    mut cache: Option<&mut Cache>,
    mut quads: &[&Quad],
) {
    while let Some(&first) = quads.first() {
        let drawn = match &mut cache {
            Some(cache) if cache::serves(first) => draw_through(simd, band, batch, cache, quads),
            _ => draw_run(simd, band, batch, quads),
        };
        quads = &quads[drawn..];
    }
}

/// Draws some of the first `quads` that the cache serves, from their copies if it has them, and says how many.
#[inline(never)]
fn draw_through<S: Simd>(
    simd: S,
    band: &mut Band<'_>,
    batch: &mut Batch<S>,
    cache: &mut Cache,
    quads: &[&Quad],
) -> usize {
    const MOST: usize = 32;
    let (mut redirected, mut hits) = (heapless::Vec::<Quad, MOST>::new(), 0u64);
    for (number, &quad) in quads.iter().take(MOST).take_while(|quad| cache::serves(quad)).enumerate() {
        let piece = band.clip(quad);
        let offset = cache.find(simd, band.list, quad, piece.width * piece.height);
        hits |= u64::from(offset.is_some()) << number;
        let _ = redirected.push(offset.map_or(*quad, |offset| cache::redirected(quad, offset)));
    }
    let quads: heapless::Vec<&Quad, MOST> = redirected.iter().collect();
    let copies = DrawList { sprites: Texels { bytes: cache.bytes(), changed: 0..0 }, ..band.list.clone() };
    let mut next = 0;
    while next < quads.len() {
        // A run ends where the style changes, so it is all of copies or has none.
        let list = if hits >> next & 1 == 1 { &copies } else { band.list };
        next += draw_run(simd, &mut Band { list, pixels: band.pixels, ..*band }, batch, &quads[next..]);
    }
    next
}

/// Sends the first run of like quads down the fastest path that can draw it, and says how many they were.
#[inline(always)]
fn draw_run<S: Simd>(simd: S, band: &mut Band<'_>, batch: &mut Batch<S>, quads: &[&Quad]) -> usize {
    let first = quads[0];
    // On a screen narrower than a vector, one row's vector would overlap the next one's.
    if band.stride() >= MAX_LANES as u32 && upright::accepts::<S>(first) {
        return match blit::draw_run(simd, band, quads) {
            // The rest of this run will be faster as blits again.
            0 if blit::is_unscaled(first) => upright::draw_run(simd, band, batch, &quads[..1]),
            0 => upright::draw_run(simd, band, batch, quads),
            drawn => drawn,
        };
    }
    if sideways::accepts::<S>(first) {
        sideways::draw(simd, band, first);
    } else {
        affine::draw(simd, band, batch, first, band.clip(first));
    }
    1
}
