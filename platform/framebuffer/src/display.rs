//! Drawing on an `embedded-graphics` display a few rows at a time, so that no whole frame is ever in memory.

use crate::Rasteriser;
use crate::scalar::once_a_run;
use alloc::{boxed::Box, vec};
use brimful_engine::platform::{Color, DrawList};
use embedded_graphics_core::pixelcolor::Rgb888;
use embedded_graphics_core::prelude::{DrawTarget, Point, Size};
use embedded_graphics_core::primitives::Rectangle;

/// A rasteriser that can draw any rows of a frame by themselves.
pub trait DrawRows {
    /// Draws as many whole rows of `list` as `pixels` holds, starting with row `top`.
    fn draw_rows(&mut self, list: &DrawList<'_>, top: u16, pixels: &mut [Color]);
}

impl DrawRows for Rasteriser {
    fn draw_rows(&mut self, list: &DrawList<'_>, top: u16, pixels: &mut [Color]) {
        Self::draw_rows(self, list, top, pixels);
    }
}

/// A rasteriser with room for one band of the screen. It makes no heap call once it is made.
///
/// ```
/// # use brimful_engine::platform::DrawList;
/// use brimful_framebuffer::{Bands, ScalarRasteriser};
/// use embedded_graphics_core::{pixelcolor::Rgb565, prelude::*};
///
/// # fn game<D: DrawTarget<Color = Rgb565>>(list: &DrawList<'_>, panel: &mut D) -> Result<(), D::Error> {
/// // At boot. 8 rows of a screen 320 wide take 10 KiB.
/// let mut bands = Bands::new(ScalarRasteriser, 320, 8);
/// // In `Platform::present`.
/// bands.draw(list, panel)
/// # }
/// ```
pub struct Bands<R> {
    rasteriser: R,
    pixels: Box<[Color]>,
}

impl<R: DrawRows> Bands<R> {
    /// Reserves `rows` rows of a screen `width` pixels wide, at 4 bytes a pixel. More rows draw faster.
    pub fn new(rasteriser: R, width: u16, rows: u16) -> Self {
        Self { rasteriser, pixels: vec![Color::BLACK; usize::from(width) * usize::from(rows.max(1))].into() }
    }

    /// Draws `list` in the middle of `display`, from the top down, with one `fill_contiguous` for each band. A
    /// larger display keeps what it had around the picture, and a smaller one is given only what it can show.
    /// Colours are blended at 8 bits a channel, and then rounded to the display's.
    ///
    /// # Panics
    /// If the list is wider than the whole band.
    pub fn draw<D>(&mut self, list: &DrawList<'_>, display: &mut D) -> Result<(), D::Error>
    where
        D: DrawTarget<Color: From<Rgb888>>,
    {
        let (whole, size) = (display.bounding_box(), Size::new(list.width.into(), list.height.into()));
        let margin = |outer: u32, inner: u32| ((i64::from(outer) - i64::from(inner)) / 2) as i32;
        let corner = whole.top_left
            + Point::new(margin(whole.size.width, size.width), margin(whole.size.height, size.height));
        let shown = Rectangle::new(corner, size).intersection(&whole);
        if shown.is_zero_sized() {
            return Ok(());
        }
        let (width, first) = (usize::from(list.width), shown.top_left - corner);
        let columns = first.x as usize..first.x as usize + shown.size.width as usize;
        let (end, band_rows) = (first.y as usize + shown.size.height as usize, self.pixels.len() / width);
        for top in (first.y as usize..end).step_by(band_rows) {
            let rows = band_rows.min(end - top);
            let band = &mut self.pixels[..rows * width];
            self.rasteriser.draw_rows(list, top as u16, band);
            let place = Point::new(shown.top_left.x, corner.y + top as i32);
            let area = Rectangle::new(place, Size::new(shown.size.width, rows as u32));
            let pixels = band.chunks_exact(width).flat_map(|row| &row[columns.clone()]);
            let convert = once_a_run(|color| Rgb888::new(color.r, color.g, color.b).into());
            display.fill_contiguous(&area, pixels.copied().map(convert))?;
        }
        Ok(())
    }
}
