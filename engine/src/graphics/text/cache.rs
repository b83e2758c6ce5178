//! The text stack: each glyph's pixels, drawn on first use.
//!
//! When a glyph does not fit, the stack is cleared and the draw list is built again. The ledger counts only
//! the glyphs that a frame shows, so its peak is the smallest stack that would serve.

use super::raster::{self, Raster};
use crate::memory::{Limit, Mark, Meter, OutOfMemory, Record, Region, Shortfall, Span, Table};
use crate::platform::{Format, Source, StoredTexture, Style, Texels};
use bytemuck::{Pod, Zeroable};
use glam::Vec2;

/// The box of a glyph's stored pixels.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Shape {
    pub size: [u16; 2],
    /// From the pen on the baseline to the top left pixel.
    pub corner: [i16; 2],
    pub style: Style,
    /// How often a glyph that was too large has been halved.
    pub halvings: u16,
}

impl Shape {
    #[inline]
    pub fn corner(&self) -> Vec2 {
        Vec2::from_array(self.corner.map(f32::from))
    }

    #[inline]
    pub fn magnification(&self) -> f32 {
        (1u32 << self.halvings) as f32
    }

    /// The box of the glyph's silhouette, grown by `radius` pixels.
    pub fn spread(&self, radius: u8) -> Self {
        Self {
            size: self.size.map(|side| side + 2 * u16::from(radius)),
            corner: self.corner.map(|edge| edge.saturating_sub(radius.into())),
            style: Style::new(Source::Text, Format::Alpha, self.style.coverage()),
            halvings: self.halvings,
        }
    }

    fn pixel_bytes(&self) -> usize {
        usize::from(self.size[0]) * usize::from(self.size[1]) * self.style.format().texel_bytes()
    }

    fn stack_bytes(&self) -> usize {
        self.pixel_bytes().next_multiple_of(8) + Table::bytes_of::<Stored>()
    }
}

/// A glyph on the stack.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Stored {
    pub offset: u32,
    /// The last draw list that counted it.
    list: u32,
    pub shape: Shape,
}

impl Record for Stored {
    const TAG: [u8; 4] = *b"glyf";
}

/// A well mixed key for `detail` of `base`.
#[inline]
pub(super) fn derived_key(base: u64, detail: u64) -> u64 {
    let product = (base ^ detail).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

/// Which try at one frame's draw list this is. Each after the first starts on an empty stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Attempt {
    First,
    Refill,
    /// The frame does not fit. Glyphs are stored without pixels, to count each once.
    Count,
    /// Shows as much as fits of a frame that needs so many bytes.
    Salvage(usize),
}

#[derive(Debug)]
pub(crate) struct GlyphCache {
    table: Table,
    raster: Raster,
    /// The text region's line of the ledger.
    pub meter: Meter,
    attempt: Attempt,
    list: u32,
    /// What the glyphs of this list take, whether or not they fitted.
    needed_bytes: usize,
    overflowed: bool,
    /// Targets have the pixels below this height.
    presented: usize,
}

impl GlyphCache {
    pub fn new(capacity_bytes: usize) -> Result<Self, OutOfMemory> {
        Ok(Self {
            table: Table::new(Region::Text, capacity_bytes)?,
            raster: Raster::new(),
            meter: Meter::new(Limit::Region(Region::Text), capacity_bytes),
            attempt: Attempt::First,
            list: 0,
            needed_bytes: 0,
            overflowed: false,
            presented: 0,
        })
    }

    pub fn clear(&mut self) {
        self.table.rewind(Mark::default());
        self.meter.lower_to(0);
        self.presented = 0;
    }

    pub fn begin_list(&mut self) {
        (self.list, self.needed_bytes, self.overflowed) = (self.list.wrapping_add(1), 0, false);
    }

    /// Whether the list must be built again, after this has cleared the stack. A list whose text does not fit
    /// an empty stack is a shortfall.
    pub fn end_list(&mut self) -> Result<bool, Shortfall> {
        self.attempt = match core::mem::replace(&mut self.attempt, Attempt::First) {
            Attempt::First if self.overflowed => Attempt::Refill,
            Attempt::Refill if self.overflowed => Attempt::Count,
            Attempt::Count => Attempt::Salvage(self.needed_bytes),
            Attempt::Salvage(needed) => {
                self.meter.raise_to(self.table.stack.mark().bytes())?;
                return Err(self.meter.refuse(needed));
            }
            Attempt::First | Attempt::Refill => {
                self.meter.lower_to(0);
                return self.meter.raise_to(self.needed_bytes).map(|()| false);
            }
        };
        self.clear();
        Ok(true)
    }

    pub fn stored_textures(&self) -> impl Iterator<Item = StoredTexture<'_>> {
        let stack = self.table.stack.get(Span::new(0, self.table.stack.mark().bytes()));
        self.table.iter::<Stored>().map(move |(key, &Stored { offset, shape, .. })| StoredTexture {
            stack,
            offset,
            size: shape.size,
            format: shape.style.format(),
            key,
        })
    }

    /// The stack as a target sees it, for a list that is about to be presented.
    pub fn texels(&mut self) -> Texels<'_> {
        let top = self.table.stack.mark().bytes();
        self.table.stack.texels(core::mem::replace(&mut self.presented, top)..top)
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<Stored> {
        self.table.get(key).copied()
    }

    /// Whether this list has already shown the glyph.
    #[inline]
    pub(super) fn is_counted(&self, stored: &Stored) -> bool {
        stored.list == self.list
    }

    /// Counts a glyph for this list, and gives the offset of its pixels. `draw` fills them if they are new.
    pub(super) fn keep(
        &mut self,
        key: u64,
        shape: &Shape,
        draw: impl FnOnce(&mut [u8], &mut Raster),
    ) -> Option<u32> {
        let (offset, is_new) = self.reserve(key, shape)?;
        if is_new {
            draw(self.table.stack.get_mut(Span::new(offset as usize, shape.pixel_bytes())), &mut self.raster);
        }
        Some(offset)
    }

    /// As [`GlyphCache::keep`], for the silhouette of the glyph that was kept at `source`.
    pub(super) fn keep_spread(
        &mut self,
        key: u64,
        shape: &Shape,
        source: Option<u32>,
        radius: u8,
    ) -> Option<u32> {
        let spread = shape.spread(radius);
        let Some(source) = source else {
            self.needed_bytes = self.needed_bytes.saturating_add(spread.stack_bytes());
            return None;
        };
        let (offset, is_new) = self.reserve(derived_key(key, u64::from(radius) + 1), &spread)?;
        if is_new {
            let distance = (offset - source) as usize;
            let both = self.table.stack.get_mut(Span::new(source as usize, distance + spread.pixel_bytes()));
            let (pixels, border) = both.split_at_mut(distance);
            raster::spread(shape, pixels, radius, border);
        }
        Some(offset)
    }

    /// The offset of a glyph's pixels, and whether they are still to be drawn.
    fn reserve(&mut self, key: u64, shape: &Shape) -> Option<(u32, bool)> {
        let (list, found) = (self.list, self.table.get_mut::<Stored>(key));
        if found.as_ref().is_none_or(|stored| stored.list != list) {
            self.needed_bytes = self.needed_bytes.saturating_add(shape.stack_bytes());
        }
        if let Some(stored) = found {
            stored.list = list;
            return Some((stored.offset, false));
        }
        let has_pixels = self.attempt != Attempt::Count;
        let words = if has_pixels { shape.pixel_bytes().div_ceil(8) } else { 0 };
        let room = self.meter.capacity() - self.table.stack.mark().bytes();
        if words * 8 + Table::bytes_of::<Stored>() > room {
            self.overflowed = true;
            return None;
        }
        let offset = self.table.stack.push_zeroed::<u64>(words).ok()?.offset();
        self.table.insert(key, Stored { offset, list, shape: *shape }).ok().map(|_| (offset, has_pixels))
    }
}
