//! Frames: each picture by itself on the sprite stack, upright, trimmed and premultiplied.

use super::{Assets, ImageRef};
use crate::memory::{Record, Shortfall, Span};
use crate::platform::{Color, Coverage, Format, Picture, Source, Style, Texels};
use bytemuck::{Pod, Zeroable};
use core::ops::Range;
use glam::Vec2;

/// Where a picture's pixels are, and how they sit in its untrimmed outline.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    /// Of the first texel in the sprite stack.
    pub(crate) offset: u32,
    /// Of the stored pixels. Zero for a frame that is wholly clear.
    pub(crate) size: [u16; 2],
    /// Where the stored pixels start in the untrimmed frame.
    pub(crate) trim: [u16; 2],
    pub(crate) full_size: [u16; 2],
    /// From 0 to 1 across the untrimmed frame.
    pub(crate) pivot: [f32; 2],
    /// Of a nine-slice: left, top, right and bottom, in the untrimmed frame.
    pub(crate) borders: [u16; 4],
    pub(crate) style: Style,
    /// 1 if code made the texture, which is then neither trimmed nor shared.
    pub(super) made_by_code: u16,
}

impl Record for Frame {
    const TAG: [u8; 4] = *b"fram";
}

impl Frame {
    /// The untrimmed size in pixels.
    #[inline]
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.full_size[0].into(), self.full_size[1].into())
    }

    /// The point that sits at a sprite's position, from 0 to 1 across the untrimmed frame.
    pub fn pivot(&self) -> Vec2 {
        Vec2::from_array(self.pivot)
    }
}

/// Stored pixels by the hash of their content, so that identical frames share them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SharedPixels {
    offset: u32,
    /// 1 for [`Format::Indexed`].
    indexed: u16,
    /// What storing them took besides the texels: padding, a header, and colours added to a palette.
    extra_bytes: u16,
}

impl SharedPixels {
    fn format(self) -> Format {
        if self.indexed == 1 { Format::Indexed } else { Format::Rgba }
    }
}

impl Record for SharedPixels {
    const TAG: [u8; 4] = *b"pixl";
}

impl Assets {
    /// A loaded picture.
    #[inline]
    pub fn image(&self, image: ImageRef) -> Option<&Frame> {
        self.table.get(image.hash())
    }

    /// Stores the visible pixels of a picture, which `pixel_at` gives upright with straight alpha.
    pub(crate) fn store_pixels(
        &mut self,
        size: [u16; 2],
        pixel_at: impl Fn(usize, usize) -> Color,
    ) -> Result<Frame, Shortfall> {
        let (columns, rows) = visible_box(size, &pixel_at);
        let (key, coverage) = survey(columns.clone(), rows.clone(), &pixel_at);
        let shared = match self.table.get::<SharedPixels>(key) {
            Some(&shared) => shared,
            None => {
                let (before, count) = (self.sprites.mark().bytes(), columns.len() * rows.len());
                let places = rows.clone().flat_map(|y| columns.clone().map(move |x| (x, y)));
                let texels = places.map(|(x, y)| pixel_at(x, y).premultiplied());
                let (offset, format) = match self.palettes.store(&mut self.sprites, count, texels.clone())? {
                    Some(offset) => (offset, Format::Indexed),
                    None => (self.store_rgba(count, texels)?, Format::Rgba),
                };
                let extra_bytes = self.sprites.mark().bytes() - before - count * format.texel_bytes();
                let indexed = u16::from(format == Format::Indexed);
                let shared = SharedPixels { offset, indexed, extra_bytes: extra_bytes as u16 };
                self.table.insert(key, shared)?;
                shared
            }
        };
        Ok(Frame {
            offset: shared.offset,
            size: [columns.len() as u16, rows.len() as u16],
            trim: [columns.start as u16, rows.start as u16],
            full_size: size,
            pivot: [0.5; 2],
            borders: [0; 4],
            style: Style::new(Source::Sprites, shared.format(), coverage),
            made_by_code: 0,
        })
    }

    fn store_rgba(&mut self, count: usize, texels: impl Iterator<Item = Color>) -> Result<u32, Shortfall> {
        let offset = self.reserve_texels(count * Format::Rgba.texel_bytes())?;
        let stored = self.sprites.get_mut(Span::<Color>::new(offset as usize, count));
        texels.enumerate().for_each(|(place, texel)| stored[place] = texel);
        Ok(offset)
    }

    /// Makes room for a texture that has no palette, and gives its offset.
    pub(super) fn reserve_texels(&mut self, bytes: usize) -> Result<u32, Shortfall> {
        let height = self.sprites.mark().bytes();
        let offset = Texels::place_rgba(height, bytes);
        self.sprites.push_zeroed::<u8>(offset - height + bytes.next_multiple_of(4)).map(|_| offset as u32)
    }

    /// What the frames of one format take besides their texels.
    pub(super) fn extra_bytes(&self, format: Format) -> usize {
        let all = self.table.iter::<SharedPixels>().filter(|(_, shared)| shared.format() == format);
        all.map(|(_, shared)| usize::from(shared.extra_bytes)).sum()
    }

    /// Stores a whole picture as one frame.
    pub(crate) fn store_picture(&mut self, picture: Picture<'_>) -> Result<Frame, Shortfall> {
        let width = picture.width as usize;
        self.store_pixels([picture.width as u16, picture.height as u16], |x, y| picture.at(y * width + x))
    }
}

/// The columns and rows that hold anything.
fn visible_box(size: [u16; 2], pixel_at: impl Fn(usize, usize) -> Color) -> (Range<usize>, Range<usize>) {
    let [width, height] = size.map(usize::from);
    let (mut columns, mut rows) = (Range { start: width, end: 0 }, Range { start: height, end: 0 });
    for y in 0..height {
        let visible = |&x: &usize| pixel_at(x, y).a != 0;
        if let Some(first) = (0..width).find(visible) {
            let end = (columns.end.max(first)..width).rfind(visible).map_or(columns.end, |last| last + 1);
            columns = columns.start.min(first)..end;
            rows = rows.start.min(y)..y + 1;
        }
    }
    if rows.is_empty() { (0..0, 0..0) } else { (columns, rows) }
}

/// A hash of the texels as they would be stored, and their coverage.
fn survey(
    columns: Range<usize>,
    rows: Range<usize>,
    pixel_at: impl Fn(usize, usize) -> Color,
) -> (u64, Coverage) {
    let (mut hasher, mut batch) = (xxhash_rust::xxh64::Xxh64::new(0), [Color::CLEAR; 128]);
    // Adding 1 wraps opaque to 0 and makes clear 1, so one running maximum tells all three coverages apart.
    let mut softest = 0;
    for y in rows {
        for first in columns.clone().step_by(batch.len()) {
            let count = batch.len().min(columns.end - first);
            for (x, slot) in (first..).zip(&mut batch[..count]) {
                *slot = pixel_at(x, y).premultiplied();
                softest = softest.max(slot.a.wrapping_add(1));
            }
            hasher.update(bytemuck::cast_slice(&batch[..count]));
        }
    }
    (hasher.digest(), Coverage::of(softest.wrapping_sub(1)))
}
