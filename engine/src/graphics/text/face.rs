//! One font at one size, whatever kind of font it is.

use super::cache::Shape;
use super::pixel_font::GLYPHS;
use super::raster::Raster;
use crate::assets::font::{Bitmaps, Letter, Metrics, Outlines, find_code};
use crate::assets::{Assets, FontRef};
use crate::platform::{Coverage, Format, Source, Style};

const BUILT_IN: Metrics = Metrics { identity: 0, em: 12.0, ascent: 9.0, line_height: 12.0, reach: 9.0 };

/// The size of an outline font, unless the style gives one.
const OUTLINE_SIZE: f32 = 16.0;

/// Outlines are drawn at multiples of this fraction of a pixel, so that rounding in a transform does not
/// make new glyphs.
const SIZE_STEPS: f32 = 16.0;

#[derive(Clone, Copy)]
enum Glyphs<'a> {
    BuiltIn,
    Bitmaps(Bitmaps<'a>),
    Outlines(Outlines<'a>),
}

#[derive(Clone, Copy)]
pub(super) struct Face<'a> {
    glyphs: Glyphs<'a>,
    pub metrics: &'a Metrics,
    /// Pixels for each of the font's units.
    pub scale: f32,
}

/// How a face's glyphs are stored for one magnification of the screen.
#[derive(Clone, Copy)]
pub(super) struct Strike {
    identity: u64,
    /// An outline font's size in [`SIZE_STEPS`]. Other fonts are stored at one size only.
    steps: u32,
    /// Screen pixels for each stored pixel.
    pub magnification: f32,
}

impl Strike {
    /// A glyph's key on the text stack.
    #[inline]
    pub fn key(&self, glyph: u32) -> u64 {
        super::cache::derived_key(self.identity, u64::from(self.steps) << 32 | u64::from(glyph))
    }
}

impl<'a> Face<'a> {
    /// A loaded font. A `size` of 0 is the font's own.
    pub fn new(assets: &'a Assets, font: FontRef, size: f32) -> Option<Self> {
        let (glyphs, metrics, own_size) = match assets.outlines(font) {
            Some(font) => (Glyphs::Outlines(font), font.metrics(), OUTLINE_SIZE),
            None => {
                assets.bitmaps(font).map(|font| (Glyphs::Bitmaps(font), font.metrics(), font.metrics().em))?
            }
        };
        Some(Self { glyphs, metrics, scale: if size == 0.0 { own_size } else { size } / metrics.em })
    }

    pub fn built_in(size: f32) -> Self {
        Self { glyphs: Glyphs::BuiltIn, metrics: &BUILT_IN, scale: libm::roundf(size / BUILT_IN.em).max(1.0) }
    }

    pub fn size(&self) -> f32 {
        self.metrics.em * self.scale
    }

    /// The room that the face leaves after every letter, in pixels. It is no part of a line's width.
    pub fn gap(&self) -> f32 {
        if matches!(self.glyphs, Glyphs::BuiltIn) { self.scale } else { 0.0 }
    }

    #[inline]
    pub fn letter(&self, code: char) -> Option<Letter> {
        match &self.glyphs {
            Glyphs::BuiltIn => find_code(GLYPHS, code, |glyph| glyph.0.into()).map(built_in_letter),
            Glyphs::Bitmaps(font) => font.letter(code),
            Glyphs::Outlines(font) => font.letter(code),
        }
    }

    /// The built-in font's mark for a missing glyph.
    pub fn missing_mark() -> Letter {
        built_in_letter(GLYPHS.len() - 1)
    }

    /// In pixels.
    #[inline]
    pub fn kerning(&self, left: Letter, right: Letter) -> f32 {
        let units = match &self.glyphs {
            Glyphs::BuiltIn => 0,
            Glyphs::Bitmaps(font) => font.kerning(left, right),
            Glyphs::Outlines(font) => font.kerning(left, right),
        };
        f32::from(units) * self.scale
    }

    /// `zoom` is screen pixels for each of the text's.
    pub fn strike(&self, zoom: f32) -> Strike {
        let identity = self.metrics.identity;
        match self.glyphs {
            Glyphs::Outlines(_) => {
                Strike { identity, steps: (self.size() * zoom * SIZE_STEPS + 0.5) as u32, magnification: 1.0 }
            }
            _ => Strike { identity, steps: 0, magnification: self.scale * zoom },
        }
    }

    /// The box of a glyph's pixels, unless it has none.
    pub fn shape(&self, glyph: u32, strike: &Strike) -> Option<Shape> {
        let (size, corner, style) = match &self.glyphs {
            Glyphs::BuiltIn => {
                let (_, width, rows) = GLYPHS[glyph as usize];
                let style = Style::new(Source::Text, Format::Alpha, Coverage::Cutout);
                ([width.into(), rows.len() as u16], [0, -BUILT_IN.ascent as i16], style)
            }
            Glyphs::Bitmaps(font) => {
                (font.glyph(glyph).size, font.glyph(glyph).corner, font.glyph(glyph).style)
            }
            Glyphs::Outlines(font) => return Raster::shape(font, glyph, self.stored_scale(strike)),
        };
        (size[0] > 0 && size[1] > 0).then_some(Shape { size, corner, style, halvings: 0 })
    }

    /// Fills the pixels of a glyph's `shape`.
    pub fn draw(&self, glyph: u32, strike: &Strike, shape: &Shape, pixels: &mut [u8], raster: &mut Raster) {
        match &self.glyphs {
            Glyphs::BuiltIn => {
                for (row, bits) in pixels.chunks_mut(shape.size[0].into()).zip(GLYPHS[glyph as usize].2) {
                    row.iter_mut()
                        .enumerate()
                        .for_each(|(x, alpha)| *alpha = if bits << x >= 128 { 255 } else { 0 });
                }
            }
            Glyphs::Bitmaps(font) => pixels.copy_from_slice(font.pixels(glyph)),
            Glyphs::Outlines(font) => raster.fill(font, glyph, self.stored_scale(strike), shape, pixels),
        }
    }

    fn stored_scale(&self, strike: &Strike) -> f32 {
        strike.steps as f32 / SIZE_STEPS / self.metrics.em
    }
}

#[inline]
fn built_in_letter(index: usize) -> Letter {
    Letter { code: GLYPHS[index].0, glyph: index as u32, advance: GLYPHS[index].1.into() }
}
