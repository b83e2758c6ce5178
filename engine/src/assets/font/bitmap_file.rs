//! Loads a BMFont: its header, its glyphs and its kerning pairs.

use super::Metrics;
use super::bitmap::{Bitmap, BitmapFont, Pair};
use super::bmfont::{self, Line};
use super::page::Page;
use crate::assets::{AssetId, Loading};
use crate::json::{Failed, Position};
use crate::memory::{Arena, Shortfall, Stack};
use bytemuck::Zeroable;

/// The most pages in a font, as in BMFont's own binary files.
const MAX_PAGES: usize = 256;

/// A `char` line.
#[derive(Clone, Copy, Default)]
pub(super) struct Listed {
    code: u32,
    pub size: [u16; 2],
    offset: [i16; 2],
    pub position: [u16; 2],
    advance: i16,
    page: u8,
    /// The channels that hold it: 1 blue, 2 green, 4 red, 8 alpha.
    pub channels: u8,
}

/// What the `info` and `common` lines say.
#[derive(Default)]
pub(super) struct Header {
    size: i16,
    line_height: i16,
    base: i16,
    /// Each channel of a page holds different glyphs.
    pub packed: bool,
    /// The glyphs are in the alpha channel, which an 8-bit page saves as grey.
    pub in_alpha: bool,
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
        self.store(font, record)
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
