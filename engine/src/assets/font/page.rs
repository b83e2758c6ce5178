//! Cuts a BMFont's glyphs from a page.

use super::bitmap::{Bitmap, BitmapFont};
use super::bitmap_file::{Header, Listed};
use crate::memory::{Shortfall, Span, Stack};
use crate::platform::{Color, Coverage, Format, Picture, Source, Style};
use xxhash_rust::xxh64::xxh64;

/// A picture of glyphs.
pub(super) struct Page<'a> {
    picture: Picture<'a>,
    packed: bool,
    grey_is_alpha: bool,
}

impl<'a> Page<'a> {
    pub fn new(picture: Picture<'a>, header: &Header) -> Self {
        let is_grey = |Color { r, g, b, a }| a == 255 && r == g && g == b;
        Self {
            picture,
            packed: header.packed,
            grey_is_alpha: header.in_alpha && picture.colors().all(is_grey),
        }
    }

    /// Stores the pixels of `glyphs`, each given with its index in the font.
    pub fn store<'g>(
        &self,
        stack: &mut Stack,
        font: &mut BitmapFont,
        glyphs: impl Iterator<Item = (usize, &'g Listed)> + Clone,
    ) -> Result<(), Shortfall> {
        // Asking for all at once lets a shortfall name the whole amount.
        let bytes = |glyph: &Listed, style: Style| {
            self.size_of(glyph).map(usize::from).iter().product::<usize>() * style.format().texel_bytes()
        };
        let total = glyphs
            .clone()
            .fold(0usize, |total, (_, glyph)| total.saturating_add(bytes(glyph, self.style_of(glyph))));
        let mut next = stack.push_zeroed::<u8>(total)?.offset() as usize;
        for (index, glyph) in glyphs {
            let (size, style) = (self.size_of(glyph), self.style_of(glyph));
            let pixels = Span::new(next, bytes(glyph, style));
            next += pixels.len();
            for (slot, pixel) in
                stack.get_mut(pixels).chunks_mut(style.format().texel_bytes()).zip(self.pixels_of(glyph))
            {
                slot.copy_from_slice(&bytemuck::bytes_of(&pixel.premultiplied())[4 - slot.len()..]);
            }
            let stored = &mut stack.get_mut(font.glyphs)[index];
            *stored = Bitmap { pixels, size, style, ..*stored };
            let layout = [index as u16, size[0], size[1], stored.corner[0] as u16, stored.corner[1] as u16];
            font.metrics.identity =
                xxh64(stack.get(pixels), xxh64(bytemuck::bytes_of(&layout), font.metrics.identity));
        }
        Ok(())
    }

    /// The size of the part of a glyph that is on the page.
    fn size_of(&self, glyph: &Listed) -> [u16; 2] {
        let page = [self.picture.width as u16, self.picture.height as u16];
        [0, 1].map(|axis| glyph.size[axis].min(page[axis].saturating_sub(glyph.position[axis])))
    }

    fn style_of(&self, glyph: &Listed) -> Style {
        let is_white =
            self.pixels_of(glyph).all(|pixel| pixel.a == 0 || pixel.with_alpha(255) == Color::WHITE);
        let is_hard = self.pixels_of(glyph).all(|pixel| matches!(pixel.a, 0 | 255));
        Style::new(
            Source::Text,
            if is_white { Format::Alpha } else { Format::Rgba },
            if is_hard { Coverage::Cutout } else { Coverage::Soft },
        )
    }

    fn pixels_of(&self, glyph: &Listed) -> impl Iterator<Item = Color> {
        let ([left, top], [width, height]) =
            (glyph.position.map(usize::from), self.size_of(glyph).map(usize::from));
        let starts = (top..top + height).map(move |y| y * self.picture.width as usize + left);
        let pixels = starts.flat_map(move |start| start..start + width).map(|index| self.picture.at(index));
        let channels = if self.packed { glyph.channels } else { 0 };
        pixels.map(move |pixel| match channels {
            1 => Color::WHITE.with_alpha(pixel.b),
            2 => Color::WHITE.with_alpha(pixel.g),
            4 => Color::WHITE.with_alpha(pixel.r),
            8 => Color::WHITE.with_alpha(pixel.a),
            _ if self.grey_is_alpha => Color::WHITE.with_alpha(pixel.r),
            _ => pixel,
        })
    }
}
