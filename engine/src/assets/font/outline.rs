//! A loaded TrueType or OpenType font: its glyphs, widths, kerning and outlines.
//!
//! Searching a font's own tables takes longer than all the rest of laying out a letter, so the answers for
//! printable ASCII are worked out once, at load.

use super::kerning::{self, PairTable};
use super::{Letter, Metrics};
use crate::assets::{Assets, FontRef};
use crate::memory::{Record, Shortfall, Span, Stack};
use bytemuck::{Pod, Zeroable};
use core::num::NonZeroU16;
use ttf_parser::head::IndexToLocationFormat;
use ttf_parser::{GlyphId, OutlineBuilder, cff, cmap, glyf, hmtx, loca};

const FIRST_ASCII: u32 = ' ' as u32;
const ASCII_COUNT: usize = 95;

/// Where symbol fonts keep the characters below 256.
const SYMBOL_BASE: u32 = 0xf000;

/// The most glyphs that one glyph may be put together from. Nesting multiplies them, so that a few bytes
/// could otherwise take years to draw.
const MAX_PARTS: u32 = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tables {
    pub cmap: Span<u8>,
    pub hmtx: Span<u8>,
    pub loca: Span<u8>,
    pub glyf: Span<u8>,
    pub cff: Span<u8>,
    pub kern: Span<u8>,
    pub gpos: Span<u8>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct OutlineFont {
    pub metrics: Metrics,
    pub tables: Tables,
    pub pair_tables: Span<PairTable>,
    pub ascii: Span<Ascii>,
    /// The amounts of the kerned ASCII pairs, in order.
    pub ascii_kerning: Span<i16>,
    pub glyph_count: u16,
    pub metric_count: u16,
    pub character_map: u16,
    pub long_offsets: u16,
}

impl Record for OutlineFont {
    const TAG: [u8; 4] = *b"sfnt";
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Ascii {
    /// One bit for each ASCII character that is kerned after this one.
    kerned: [u32; 3],
    /// Where the amounts for each word of `kerned` start.
    first_amount: [u16; 3],
    /// 0 if the font lacks it.
    glyph: u16,
    advance: f32,
}

impl OutlineFont {
    /// Stores the list of kerning tables, and works out the answers for ASCII.
    pub fn index(&mut self, pair_tables: &[PairTable], stack: &mut Stack) -> Result<(), Shortfall> {
        self.pair_tables = stack.push_slice(pair_tables)?;
        let glyphs: [u16; ASCII_COUNT] =
            core::array::from_fn(|index| self.view(stack).search(FIRST_ASCII + index as u32).unwrap_or(0));
        let ascii = stack.push_zeroed::<Ascii>(ASCII_COUNT)?;
        let (start, mut count) = (stack.mark().bytes(), 0);
        for (index, glyph) in glyphs.into_iter().enumerate() {
            let mut entry = Ascii { glyph, advance: self.view(stack).advance(glyph), ..Ascii::zeroed() };
            for (next, right) in glyphs.into_iter().enumerate().filter(|&(_, right)| glyph != 0 && right != 0)
            {
                let amount = self.view(stack).search_kerning(glyph, right);
                if amount != 0 {
                    if entry.kerned[next / 32] == 0 {
                        entry.first_amount[next / 32] = count;
                    }
                    entry.kerned[next / 32] |= 1 << (next % 32);
                    stack.push_slice(&[amount])?;
                    count += 1;
                }
            }
            stack.get_mut(ascii)[index] = entry;
        }
        (self.ascii, self.ascii_kerning) = (ascii, Span::new(start, count.into()));
        Ok(())
    }

    fn view<'a>(&'a self, stack: &'a Stack) -> Outlines<'a> {
        Outlines { font: self, stack, ascii: stack.get(self.ascii) }
    }
}

/// An outline font, ready to be asked.
#[derive(Clone, Copy)]
pub(crate) struct Outlines<'a> {
    font: &'a OutlineFont,
    stack: &'a Stack,
    ascii: &'a [Ascii],
}

impl Assets {
    pub(crate) fn outlines(&self, font: FontRef) -> Option<Outlines<'_>> {
        self.table.get::<OutlineFont>(font.hash()).map(|font| font.view(&self.table.stack))
    }
}

impl<'a> Outlines<'a> {
    pub fn metrics(&self) -> &'a Metrics {
        &self.font.metrics
    }

    #[inline]
    pub fn letter(&self, code: char) -> Option<Letter> {
        match self.ascii.get(ascii_index(code)) {
            Some(ascii) => (ascii.glyph != 0).then_some(Letter {
                code,
                glyph: ascii.glyph.into(),
                advance: ascii.advance,
            }),
            None => self.search(code.into()).map(|glyph| Letter {
                code,
                glyph: glyph.into(),
                advance: self.advance(glyph),
            }),
        }
    }

    #[inline]
    pub fn kerning(&self, left: Letter, right: Letter) -> i16 {
        let next = ascii_index(right.code);
        let Some(ascii) = self.ascii.get(ascii_index(left.code)).filter(|_| next < ASCII_COUNT) else {
            return self.search_kerning(left.glyph as u16, right.glyph as u16);
        };
        let (word, bit) = (ascii.kerned[next / 32], 1 << (next % 32));
        if word & bit == 0 {
            return 0;
        }
        let earlier = (word & (bit - 1)).count_ones() as usize;
        self.stack.get(self.font.ascii_kerning)[usize::from(ascii.first_amount[next / 32]) + earlier]
    }

    /// Traces a glyph. One that is empty or damaged gives `None`.
    pub fn trace(&self, glyph: u32, builder: &mut dyn OutlineBuilder) -> Option<()> {
        let (glyph, Tables { loca, glyf, cff, .. }) = (GlyphId(glyph as u16), self.font.tables);
        if glyf.is_empty() {
            return cff::Table::parse(self.stack.get(cff))?.outline(glyph, builder).ok().map(drop);
        }
        let format = if self.font.long_offsets == 1 {
            IndexToLocationFormat::Long
        } else {
            IndexToLocationFormat::Short
        };
        let loca = loca::Table::parse(NonZeroU16::new(self.font.glyph_count)?, format, self.stack.get(loca))?;
        count_parts(loca, self.stack.get(glyf), glyph, &mut 0)?;
        glyf::Table::parse(loca, self.stack.get(glyf))?.outline(glyph, builder).map(drop)
    }

    fn search(&self, code: u32) -> Option<u16> {
        let map = cmap::Table::parse(self.stack.get(self.font.tables.cmap))?
            .subtables
            .get(self.font.character_map)?;
        let symbol = || map.glyph_index(SYMBOL_BASE + code).filter(|_| code < 256 && !map.is_unicode());
        map.glyph_index(code).or_else(symbol).map(|glyph| glyph.0).filter(|&glyph| glyph != 0)
    }

    fn advance(&self, glyph: u16) -> f32 {
        let widths = NonZeroU16::new(self.font.glyph_count).and_then(|count| {
            hmtx::Table::parse(self.font.metric_count, count, self.stack.get(self.font.tables.hmtx))
        });
        widths.and_then(|widths| widths.advance(GlyphId(glyph))).unwrap_or(0).into()
    }

    fn search_kerning(&self, left: u16, right: u16) -> i16 {
        let (pair, Tables { kern, gpos, .. }) = ([left, right].map(GlyphId), self.font.tables);
        match self.stack.get(self.font.pair_tables) {
            [] => kerning::from_kern(self.stack.get(kern), pair),
            tables => kerning::from_gpos(self.stack.get(gpos), tables, pair),
        }
    }
}

#[inline]
fn ascii_index(code: char) -> usize {
    u32::from(code).wrapping_sub(FIRST_ASCII) as usize
}

/// Adds a glyph and its parts to `count`, stepping through them as ttf-parser will. `None` if there are too many.
fn count_parts(loca: loca::Table<'_>, glyf: &[u8], glyph: GlyphId, count: &mut u32) -> Option<()> {
    const WORD_ARGUMENTS: u16 = 0x1;
    const HAS_OFFSET: u16 = 0x2;
    const MORE_PARTS: u16 = 0x20;
    /// The flag and the length of each kind of transform.
    const TRANSFORMS: [(u16, usize); 3] = [(0x80, 8), (0x40, 4), (0x8, 2)];
    *count += 1;
    let data = loca.glyph_range(glyph).and_then(|range| glyf.get(range)).unwrap_or_default();
    let word = |at: usize| data.get(at..)?.first_chunk().map(|&bytes| u16::from_be_bytes(bytes));
    let (mut at, mut more) = (10, word(0).is_some_and(|contours| contours.cast_signed() < 0));
    while more
        && *count <= MAX_PARTS
        && let Some((flags, part)) = word(at).zip(word(at + 2))
    {
        count_parts(loca, glyf, GlyphId(part), count)?;
        let offset = if flags & HAS_OFFSET == 0 { 0 } else { 2 << (flags & WORD_ARGUMENTS) };
        at +=
            4 + offset + TRANSFORMS.iter().find(|(flag, _)| flags & flag != 0).map_or(0, |&(_, bytes)| bytes);
        more = flags & MORE_PARTS != 0;
    }
    (*count <= MAX_PARTS).then_some(())
}
