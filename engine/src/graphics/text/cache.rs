//! The text stack: each glyph's pixels, drawn on first use.

use super::pixel_font::GLYPHS;
use crate::memory::{Mark, OutOfMemory, Record, Region, Shortfall, Span, Table};
use bytemuck::{Pod, Zeroable};

/// The width and rows of a letter of the built-in font, or of its mark for a missing one.
pub(super) fn shape(letter: char) -> (u8, [u8; 11]) {
    let (_, width, rows) =
        GLYPHS[GLYPHS.binary_search_by_key(&letter, |glyph| glyph.0).unwrap_or(GLYPHS.len() - 1)];
    (width, rows)
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Glyph(Span<u8>);

impl Record for Glyph {
    const TAG: [u8; 4] = *b"glyf";
}

#[derive(Debug)]
pub(crate) struct GlyphCache {
    pub table: Table,
    /// Set when a glyph does not fit. The draw list is then built again on an empty stack.
    overflow: Option<Shortfall>,
    /// Whether the stack was empty when this draw list was begun.
    fresh: bool,
}

impl GlyphCache {
    pub fn new(capacity_bytes: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { table: Table::new(Region::Text, capacity_bytes)?, overflow: None, fresh: true })
    }

    pub fn clear(&mut self) {
        self.table.rewind(Mark::default());
    }

    pub fn begin_list(&mut self) {
        (self.overflow, self.fresh) = (None, self.table.stack.mark() == Mark::default());
    }

    /// Whether the list must be built again, after this has cleared the stack. A list whose text does not fit
    /// an empty stack is a shortfall.
    pub fn end_list(&mut self) -> Result<bool, Shortfall> {
        match self.overflow {
            None => Ok(false),
            Some(shortfall) if self.fresh => Err(self.table.stack.meter().refuse(shortfall.needed)),
            Some(_) => {
                self.clear();
                Ok(true)
            }
        }
    }

    /// The offset and size of a letter's pixels. A space has none.
    pub(super) fn get(&mut self, letter: char) -> Option<(u32, [u16; 2])> {
        let (key, (width, rows)) = (u64::from(letter), shape(letter));
        if rows == [0; 11] {
            return None;
        }
        let pixels = match self.table.get(key) {
            Some(&Glyph(pixels)) => pixels,
            None => {
                let pixels = self.reserve(key, usize::from(width) * rows.len())?;
                for (row, bits) in self.table.stack.get_mut(pixels).chunks_mut(width.into()).zip(rows) {
                    row.iter_mut()
                        .enumerate()
                        .for_each(|(x, alpha)| *alpha = if bits << x >= 128 { 255 } else { 0 });
                }
                pixels
            }
        };
        Some((pixels.offset(), [width.into(), rows.len() as u16]))
    }

    fn reserve(&mut self, key: u64, bytes: usize) -> Option<Span<u8>> {
        // Filling up is routine, so it must not reach the ledger as a refusal.
        let usage = self.table.stack.usage();
        let needed = self.overflow.map_or(usage.used, |overflow| overflow.needed)
            + bytes.next_multiple_of(8)
            + Table::bytes_of::<Glyph>();
        if needed > usage.capacity {
            self.overflow = Some(Shortfall { limit: usage.limit, needed, capacity: usage.capacity });
            return None;
        }
        let pixels = self.table.stack.push_zeroed(bytes).ok()?;
        self.table.insert(key, Glyph(pixels)).ok().map(|_| pixels)
    }
}
