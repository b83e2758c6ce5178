//! BMFont fonts. Each glyph is cut from its page and kept by itself in the scene region, at one byte a pixel
//! if it is plain white.

use super::bmfont::{self, Line};
use super::{Letter, Metrics};
use crate::assets::{AssetId, Assets, FontRef, Loading};
use crate::json::{Failed, Position};
use crate::memory::{Arena, Record, Shortfall, Span, Stack};
use crate::platform::{Color, Coverage, Format, Picture, Source, Style};
use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh64::xxh64;

/// The most pages in a font, as in BMFont's own binary files.
const MAX_PAGES: usize = 256;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BitmapFont {
    metrics: Metrics,
    /// Sorted by code.
    glyphs: Span<Bitmap>,
    /// Sorted by their codes.
    pairs: Span<Pair>,
}

impl Record for BitmapFont {
    const TAG: [u8; 4] = *b"bmfn";
}

/// One glyph.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Bitmap {
    code: u32,
    /// Premultiplied.
    pixels: Span<u8>,
    /// The range of the font's pairs that start with this glyph.
    pairs: [u32; 2],
    pub size: [u16; 2],
    /// From the pen on the baseline to the top left pixel.
    pub corner: [i16; 2],
    advance: i16,
    pub style: Style,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Pair {
    codes: [u32; 2],
    amount: i32,
}

/// A `char` line.
#[derive(Clone, Copy, Default)]
struct Listed {
    code: u32,
    size: [u16; 2],
    offset: [i16; 2],
    position: [u16; 2],
    advance: i16,
    page: u8,
    /// The channels that hold it: 1 blue, 2 green, 4 red, 8 alpha.
    channels: u8,
}

/// What the `info` and `common` lines say.
#[derive(Default)]
struct Header {
    size: i16,
    line_height: i16,
    base: i16,
    /// Each channel of a page holds different glyphs.
    packed: bool,
    /// The glyphs are in the alpha channel, which an 8-bit page saves as grey.
    in_alpha: bool,
}

impl Loading<'_> {
    pub(super) fn load_bitmap_font(
        &mut self,
        font: AssetId,
        path: &str,
        scratch: &Arena,
    ) -> Result<(), Failed> {
        let bytes = self.read(font, path, scratch)?;
        if let Some(cause) = bmfont::other_kind(bytes) {
            return Err(self.faults.report(path, Position::START, cause));
        }
        let lines = bmfont::lines(path, bytes, self.faults);
        let tagged = |tag: &'static str| lines.clone().filter(move |line| line.tag() == tag.as_bytes());
        let header = read_header(lines.clone())?.ok_or_else(|| {
            self.faults.report(
                path,
                Position::START,
                "this is not a BMFont text file: it has no `common` line",
            )
        })?;
        let mut pages = [false; MAX_PAGES];
        tagged("page")
            .try_for_each(|line| line.numbers::<u8, 1>(["id"]).map(|[id]| pages[usize::from(id)] = true))?;
        let listed = self.read_sorted(
            font,
            scratch,
            tagged("char"),
            |line| read_char(line, &pages),
            |glyph| glyph.code,
        )?;
        if listed.is_empty() {
            return Err(self.faults.report(path, Position::START, "this font has no `char` lines"));
        }
        let pairs = self.read_sorted(font, scratch, tagged("kerning"), read_pair, |pair| pair.codes)?;
        let stored = store_lists(&mut self.assets.table.stack, &header, listed, pairs);
        let mut record = stored.map_err(|short| self.shortfall(font, short))?;

        let only_page = tagged("page").nth(1).is_none();
        for line in tagged("page") {
            let [id] = line.numbers::<u8, 1>(["id"])?;
            if !core::mem::take(&mut pages[usize::from(id)]) {
                return Err(line.fault(format_args!("page {id} is listed twice")));
            }
            let file = self.resolve_path(path, line.file(), only_page.then_some(".png"));
            let file =
                file.ok_or_else(|| line.fault(format_args!("cannot find the page {:?}", line.file())))?;
            self.with_picture(font, &file, |assets, picture| {
                let page = Page::new(picture, &header);
                let on_page = listed.iter().enumerate().filter(|(_, (glyph, _))| glyph.page == id);
                page.store(
                    &mut assets.table.stack,
                    &mut record,
                    on_page.map(|(index, (glyph, _))| (index, glyph)),
                )
            })?;
        }
        self.assets.table.insert(font.hash, record).map(drop).map_err(|short| self.shortfall(font, short))
    }

    /// What `lines` hold, each with its place among them, sorted by `key`. Of equal keys the last stands.
    fn read_sorted<'s, 'l, T: Copy + Default, K: Ord>(
        &self,
        font: AssetId,
        scratch: &'s Arena,
        lines: impl Iterator<Item = Line<'l>> + Clone,
        read: impl Fn(Line<'l>) -> Result<Option<T>, Failed>,
        key: impl Fn(&T) -> K,
    ) -> Result<&'s [(T, u32)], Failed> {
        let items = scratch.alloc_slice(lines.clone().count(), (T::default(), 0));
        let (items, mut count) = (items.map_err(|short| self.shortfall(font, short))?, 0);
        for line in lines {
            if let Some(item) = read(line)? {
                items[count] = (item, count as u32);
                count += 1;
            }
        }
        items[..count].sort_unstable_by_key(|(item, place)| (key(item), *place));
        let mut kept = 0;
        for index in 0..count {
            if index + 1 == count || key(&items[index].0) != key(&items[index + 1].0) {
                items[kept] = items[index];
                kept += 1;
            }
        }
        Ok(&items[..kept])
    }
}

fn read_header<'l>(lines: impl Iterator<Item = Line<'l>>) -> Result<Option<Header>, Failed> {
    let (mut header, mut complete) = (Header::default(), false);
    for line in lines {
        match line.tag() {
            b"info" => [header.size] = line.numbers(["size"])?,
            b"common" => {
                let [line_height, base, packed, alpha] =
                    line.numbers(["lineHeight", "base", "packed", "alphaChnl"])?;
                let in_alpha = line.has("alphaChnl") && alpha <= 2;
                (header, complete) =
                    (Header { line_height, base, packed: packed != 0, in_alpha, ..header }, true);
            }
            b"<<<<<<<" | b"=======" | b">>>>>>>" => {
                return Err(line.fault("this is a merge-conflict marker: finish the merge"));
            }
            _ => {}
        }
    }
    Ok(complete.then_some(header))
}

fn read_char(line: Line<'_>, pages: &[bool; MAX_PAGES]) -> Result<Option<Listed>, Failed> {
    let [x, y, width, height] = line.numbers(["x", "y", "width", "height"])?;
    let [left, top, advance, page, channels] =
        line.numbers::<i16, 5>(["xoffset", "yoffset", "xadvance", "page", "chnl"])?;
    if width > 0 && height > 0 && pages.get(page as usize) != Some(&true) {
        return Err(line.fault(format_args!("this glyph is on page {page}, which no `page` line names")));
    }
    // BMFont's own mark for a missing glyph has the id -1.
    let [id] = line.numbers::<i64, 1>(["id"])?;
    Ok(u32::try_from(id).ok().map(|code| Listed {
        code,
        size: [width, height],
        offset: [left, top],
        position: [x, y],
        advance,
        page: page as u8,
        channels: channels as u8,
    }))
}

fn read_pair(line: Line<'_>) -> Result<Option<Pair>, Failed> {
    let ([first, second], [amount]) =
        (line.numbers::<i64, 2>(["first", "second"])?, line.numbers::<i16, 1>(["amount"])?);
    let codes = u32::try_from(first).ok().zip(u32::try_from(second).ok());
    Ok(codes.map(|codes| Pair { codes: codes.into(), amount: amount.into() }))
}

/// Stores all of a font but its pixels.
fn store_lists(
    stack: &mut Stack,
    header: &Header,
    listed: &[(Listed, u32)],
    pairs: &[(Pair, u32)],
) -> Result<BitmapFont, Shortfall> {
    let (glyphs, stored_pairs) =
        (stack.push_zeroed::<Bitmap>(listed.len())?, stack.push_zeroed::<Pair>(pairs.len())?);
    stack.get_mut(stored_pairs).iter_mut().zip(pairs).for_each(|(slot, (pair, _))| *slot = *pair);
    let mut reach = 0.0f32;
    for (slot, &(Listed { code, size, offset, advance, .. }, _)) in
        stack.get_mut(glyphs).iter_mut().zip(listed)
    {
        let corner = [offset[0], offset[1].saturating_sub(header.base)];
        let range = [
            pairs.partition_point(|(pair, _)| pair.codes[0] < code),
            pairs.partition_point(|(pair, _)| pair.codes[0] <= code),
        ];
        *slot = Bitmap { code, pairs: range.map(|index| index as u32), corner, advance, ..Bitmap::zeroed() };
        let edges = [0, 1].map(|axis| f32::from(corner[axis]).abs() + f32::from(size[axis]));
        reach = edges.into_iter().fold(reach.max(advance.into()), f32::max);
    }
    let tallest = listed.iter().map(|(glyph, _)| f32::from(glyph.size[1])).fold(1.0, f32::max);
    let line_height = if header.line_height > 0 { header.line_height.into() } else { tallest };
    // A negative size matches the height of the letters, and a positive one that of their cell.
    let em = if header.size == 0 { line_height } else { f32::from(header.size).abs() };
    let metrics = Metrics { identity: 0, em, ascent: header.base.into(), line_height, reach };
    Ok(BitmapFont { metrics, glyphs, pairs: stored_pairs })
}

/// A picture of glyphs.
struct Page<'a> {
    picture: Picture<'a>,
    packed: bool,
    grey_is_alpha: bool,
}

impl<'a> Page<'a> {
    fn new(picture: Picture<'a>, header: &Header) -> Self {
        let is_grey = |Color { r, g, b, a }| a == 255 && r == g && g == b;
        Self {
            picture,
            packed: header.packed,
            grey_is_alpha: header.in_alpha && picture.colors().all(is_grey),
        }
    }

    /// Stores the pixels of `glyphs`, each given with its index in the font.
    fn store<'g>(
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
