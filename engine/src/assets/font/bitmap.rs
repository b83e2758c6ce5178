//! BMFont fonts. Each glyph is cut from its page and kept by itself in the scene region, at one byte a pixel
//! if it is plain white.

use super::{Letter, Metrics};
use crate::assets::{Assets, FontRef};
use crate::memory::{Record, Span, Stack};
use crate::platform::Style;
use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BitmapFont {
    pub metrics: Metrics,
    /// Sorted by code.
    pub glyphs: Span<Bitmap>,
    /// Sorted by their codes.
    pub pairs: Span<Pair>,
}

impl Record for BitmapFont {
    const TAG: [u8; 4] = *b"bmfn";
}

/// One glyph.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Bitmap {
    pub(super) code: u32,
    /// Premultiplied.
    pub(super) pixels: Span<u8>,
    /// The range of the font's pairs that start with this glyph.
    pub(super) pairs: [u32; 2],
    pub size: [u16; 2],
    /// From the pen on the baseline to the top left pixel.
    pub corner: [i16; 2],
    pub(super) advance: i16,
    pub style: Style,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Pair {
    pub codes: [u32; 2],
    pub amount: i32,
}

/// A bitmap font, ready to be asked.
#[derive(Clone, Copy)]
pub(crate) struct Bitmaps<'a> {
    font: &'a BitmapFont,
    stack: &'a Stack,
    glyphs: &'a [Bitmap],
}

impl Assets {
    pub(crate) fn bitmaps(&self, font: FontRef) -> Option<Bitmaps<'_>> {
        let stack = &self.table.stack;
        self.table.get::<BitmapFont>(font.hash()).map(|font| Bitmaps {
            font,
            stack,
            glyphs: stack.get(font.glyphs),
        })
    }
}

impl<'a> Bitmaps<'a> {
    pub fn metrics(&self) -> &'a Metrics {
        &self.font.metrics
    }

    #[inline]
    pub fn letter(&self, code: char) -> Option<Letter> {
        let index = super::find_code(self.glyphs, code, |glyph| glyph.code)?;
        Some(Letter { code, glyph: index as u32, advance: self.glyphs[index].advance.into() })
    }

    #[inline]
    pub fn kerning(&self, left: Letter, right: Letter) -> i16 {
        let [first, end] = self.glyph(left.glyph).pairs;
        let pairs = &self.stack.get(self.font.pairs)[first as usize..end as usize];
        pairs
            .binary_search_by_key(&right.code.into(), |pair| pair.codes[1])
            .map_or(0, |index| pairs[index].amount as i16)
    }

    #[inline]
    pub fn glyph(&self, glyph: u32) -> &'a Bitmap {
        &self.glyphs[glyph as usize]
    }

    pub fn pixels(&self, glyph: u32) -> &'a [u8] {
        self.stack.get(self.glyph(glyph).pixels)
    }
}
