//! Fonts in the scene region: TrueType and OpenType outlines, BMFont pictures, and lists of fonts that
//! stand in for one another.

mod bitmap;
mod bitmap_file;
mod bmfont;
mod kerning;
mod outline;
mod page;
mod sfnt;

pub(crate) use bitmap::Bitmaps;
pub(crate) use outline::Outlines;

use super::{AssetId, AssetKind, Assets, FontRef, Loading, Request};
use crate::json::{Failed, Value};
use crate::memory::{Arena, Record, Span};
use bytemuck::{Pod, Zeroable};

/// The most fonts in one list.
pub(crate) const MAX_LISTED_FONTS: usize = 8;

/// A font's measurements, in its own units.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Metrics {
    /// A hash of the glyphs, so that a changed file never finds the old ones on the text stack.
    pub identity: u64,
    /// The length that a style's `size` stands for.
    pub em: f32,
    /// From the top of a line to the baseline.
    pub ascent: f32,
    pub line_height: f32,
    /// No glyph draws or advances further than this from the pen.
    pub reach: f32,
}

/// A character, as one font has it.
#[derive(Clone, Copy)]
pub(crate) struct Letter {
    pub code: char,
    pub glyph: u32,
    /// In the font's units.
    pub advance: f32,
}

/// Where a character is among glyphs that are sorted by code.
#[inline]
pub(crate) fn find_code<G>(glyphs: &[G], code: char, code_of: impl Fn(&G) -> u32) -> Option<usize> {
    // Most fonts start with an unbroken run from the space.
    let guess = u32::from(code).wrapping_sub(' '.into()) as usize;
    match glyphs.get(guess) {
        Some(glyph) if code_of(glyph) == u32::from(code) => Some(guess),
        _ => glyphs.binary_search_by_key(&code.into(), code_of).ok(),
    }
}

/// Fonts to try in turn.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct FontList(Span<FontRef>);

impl Record for FontList {
    const TAG: [u8; 4] = *b"fnts";
}

impl Assets {
    /// Whether a loaded font, or any font in a loaded list, has a glyph for `letter`.
    pub fn has_glyph(&self, font: impl Into<FontRef>, letter: char) -> bool {
        self.listed_fonts(&font.into()).iter().any(|&font| match self.outlines(font) {
            Some(font) => font.letter(letter).is_some(),
            None => self.bitmaps(font).is_some_and(|font| font.letter(letter).is_some()),
        })
    }

    /// The fonts that `font` stands for: those in its list, or else itself.
    pub(crate) fn listed_fonts<'a>(&'a self, font: &'a FontRef) -> &'a [FontRef] {
        self.table
            .get(font.hash())
            .map_or(core::slice::from_ref(font), |&FontList(list)| self.table.stack.get(list))
    }
}

impl Loading<'_> {
    pub(crate) fn load_font(&mut self, font: AssetId, scratch: &Arena) -> Result<(), Failed> {
        let path = self.locate(font)?;
        match path.rsplit('.').next() {
            Some("fnt") => self.load_bitmap_font(font, &path, scratch),
            Some("json") => self.load_font_list(font, &path, scratch),
            _ => self.load_outline_font(font, &path, scratch),
        }
    }

    fn load_font_list(&mut self, list: AssetId, path: &str, scratch: &Arena) -> Result<(), Failed> {
        let document = self.document(list, path, scratch)?;
        let mut fonts = heapless::Vec::<FontRef, MAX_LISTED_FONTS>::new();
        document.read(|top| {
            top.object(|key, value| match key.text {
                "fonts" => value.array(|item| {
                    let offset = item.offset();
                    fonts.push(self.request_listed_font(item)?).map_err(|_| {
                        document.fault(
                            offset,
                            format_args!("this list is over the limit of {MAX_LISTED_FONTS} fonts"),
                        )
                    })
                }),
                _ => Err(value.unknown_key(key, ["fonts"])),
            })
        })?;
        if fonts.is_empty() {
            return Err(document.fault(0, "this list needs at least one id in \"fonts\""));
        }
        let fonts =
            self.assets.table.stack.push_slice(&fonts).map_err(|short| self.shortfall(list, short))?;
        self.store(list, FontList(fonts))
    }

    fn request_listed_font(&mut self, item: Value<'_, '_>) -> Result<FontRef, Failed> {
        let (document, (id, offset)) = (item.document(), item.located()?);
        let font = self.note_id(document, AssetKind::Font, id, offset)?;
        if self.locate(font)?.ends_with(".json") {
            return Err(
                document.fault(offset, format_args!("{id:?} is a list itself: name its fonts here instead"))
            );
        }
        self.request(Request::whole(font)).map(|()| FontRef::new(id))
    }
}
