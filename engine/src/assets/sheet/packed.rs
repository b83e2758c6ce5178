//! Reads the JSON that TexturePacker writes, and that free-tex-packer, ShoeBox and Aseprite follow.

use super::aseprite;
use super::catalog::{Catalog, Direction, Entry, Page, Tag, TagFrames, room};
use super::cut::Cut;
use crate::json::{Document, Failed, Shape, Value};
use crate::memory::{Arena, Buffer};
use crate::platform::MAX_PICTURE_SIDE;

/// The other files of a multipack, each with its offset.
pub(super) type Related<'s> = Buffer<'s, (&'s str, usize)>;

/// Adds a file's pages to `catalog`. A file with neither `frames` nor `textures` gives `None`.
pub(super) fn read<'s>(
    catalog: &mut Catalog<'s>,
    document: &Document<'s>,
    mut own_page: Page<'s>,
) -> Result<Option<Related<'s>>, Failed> {
    let (first, own_index) = (catalog.len(), catalog.pages.len());
    let (mut related, mut has_frames) = (Related::new(catalog.scratch), false);
    let (mut tags, mut slices) = (None, None);
    room(document, 0, catalog.pages.push(own_page))?;
    document.read(|top| {
        top.object(|key, value| match (key.text, value.shape()) {
            ("frames", _) => {
                has_frames = true;
                read_frames(catalog, value, own_index)
            }
            ("textures", Shape::Array) => {
                has_frames = true;
                value.array(|texture| read_texture(catalog, texture, own_page))
            }
            ("animations", Shape::Object) => value.object(|key, names| read_list(catalog, key.text, names)),
            ("meta", Shape::Object) => value.object(|key, value| {
                match (key.text, value.shape()) {
                    ("image", Shape::String) => own_page.image = value.located()?,
                    ("frameTags", Shape::Array) => tags = Some(value.offset()),
                    ("slices", Shape::Array) => slices = Some(value.offset()),
                    ("related_multi_packs", Shape::Array) => {
                        value.array(|file| room(document, file.offset(), related.push(file.located()?)))?
                    }
                    _ => {}
                }
                Ok(())
            }),
            _ => Ok(()),
        })
    })?;
    catalog.pages[own_index] = own_page;
    if let Some(offset) = tags {
        document.read_at(offset, |list| list.array(|tag| aseprite::read_tag(catalog, tag, first)))?;
    }
    if let Some(offset) = slices {
        document.read_at(offset, |list| aseprite::read_slices(catalog, list, first))?;
    }
    Ok(has_frames.then_some(related))
}

fn read_texture<'s>(catalog: &mut Catalog<'s>, texture: Value<'_, 's>, file: Page<'s>) -> Result<(), Failed> {
    let (index, offset) = (catalog.pages.len(), texture.offset());
    room(texture.document(), offset, catalog.pages.push(Page { image: ("", offset), ..file }))?;
    texture.object(|key, value| match (key.text, value.shape()) {
        ("image", Shape::String) => value.located().map(|image| catalog.pages[index].image = image),
        ("frames", _) => read_frames(catalog, value, index),
        _ => Ok(()),
    })
}

fn read_frames<'s>(catalog: &mut Catalog<'s>, frames: Value<'_, 's>, page: usize) -> Result<(), Failed> {
    match frames.shape() {
        Shape::Object => frames.object(|key, entry| read_entry(catalog, entry, Some(key.text), page)),
        _ => frames.array(|entry| read_entry(catalog, entry, None, page)),
    }
}

/// The parts of an entry, as the file has them.
#[derive(Default)]
struct Written {
    frame: Option<[f64; 4]>,
    rotated: bool,
    kept: [Option<f64>; 4],
    source_size: Option<[f64; 2]>,
    pivot: Option<[f64; 2]>,
    centre: Option<[f64; 4]>,
    borders: [Option<f64>; 4],
    milliseconds: f64,
}

pub(super) const RECTANGLE: [&str; 4] = ["x", "y", "w", "h"];

fn read_entry<'s>(
    catalog: &mut Catalog<'s>,
    entry: Value<'_, 's>,
    key: Option<&'s str>,
    page: usize,
) -> Result<(), Failed> {
    if entry.shape() != Shape::Object {
        return Ok(());
    }
    let (document, offset) = (entry.document(), entry.offset());
    let (mut name, mut written) = (key, Written::default());
    entry.object(|member, value| {
        match member.text {
            _ if value.shape() == Shape::Null => {}
            "filename" if key.is_none() => name = Some(read_name(value, catalog.scratch)?),
            "frame" => written.frame = Some(numbers(value, RECTANGLE)?),
            "rotated" if value.shape() == Shape::Number => written.rotated = value.read::<f64>()? != 0.0,
            "rotated" => written.rotated = value.read()?,
            "spriteSourceSize" => written.kept = some_numbers(value, RECTANGLE)?,
            "sourceSize" => written.source_size = Some(numbers(value, ["w", "h"])?),
            "pivot" | "anchor" => written.pivot = Some(numbers(value, ["x", "y"])?),
            "scale9Borders" => written.centre = Some(numbers(value, RECTANGLE)?),
            "borders" => written.borders = some_numbers(value, ["left", "top", "right", "bottom"])?,
            "duration" => written.milliseconds = value.read()?,
            _ => {}
        }
        Ok(())
    })?;
    let Some(frame) = written.frame else { return Ok(()) };
    let name = name.map_or_else(|| room(document, offset, catalog.scratch.format(catalog.len())), Ok)?;
    let cut = written.cut(frame, page);
    check_size(document, offset, cut.full_size)?;
    let borders = match written.centre {
        Some(centre) => borders_around(centre, cut.full_size),
        None => written.borders.map(|border| border.unwrap_or(0.0) as u16),
    };
    let pivot = written.pivot.map_or([0.5; 2], |pivot| pivot.map(|part| part as f32));
    let milliseconds = libm::round(written.milliseconds) as u32;
    catalog.add(document, Entry { pivot, borders, milliseconds, ..Entry::new(name, cut, offset) })
}

impl Written {
    /// `trimmed` is not consulted, since some packers write `false` for frames that they did trim.
    fn cut(&self, frame: [f64; 4], page: usize) -> Cut {
        let (corner, packed) = corner_and_size(frame);
        let whole = [0.0, 0.0, frame[2], frame[3]];
        let (start, kept) = corner_and_size(core::array::from_fn(|at| self.kept[at].unwrap_or(whole[at])));
        let full_size = self.source_size.map_or(packed, |size| size.map(|side| side as u16));
        let cut = Cut { rotated: self.rotated, start, full_size, ..Cut::plain(page, corner, packed) };
        // Aseprite counts its inner padding as part of the frame.
        match [0, 1].map(|axis| packed[axis].saturating_sub(kept[axis])) {
            [across, down] if across == down && across % 2 == 0 => cut.without_padding(across / 2),
            _ => cut,
        }
    }
}

pub(super) fn check_size(document: &Document<'_>, offset: usize, size: [u16; 2]) -> Result<(), Failed> {
    if size.iter().all(|&side| u32::from(side) <= MAX_PICTURE_SIDE) {
        return Ok(());
    }
    Err(document.fault(offset, format_args!("this is over the limit of {MAX_PICTURE_SIDE} pixels a side")))
}

pub(super) fn corner_and_size([x, y, width, height]: [f64; 4]) -> ([i16; 2], [u16; 2]) {
    ([x, y].map(|edge| libm::floor(edge) as i16), [width as u16, height as u16])
}

/// What a nine-slice's centre leaves at the left, top, right and bottom.
pub(super) fn borders_around([x, y, width, height]: [f64; 4], size: [u16; 2]) -> [u16; 4] {
    [x, y, f64::from(size[0]) - x - width, f64::from(size[1]) - y - height].map(|border| border as u16)
}

/// A name, which an exporter may have written as a bare number.
pub(super) fn read_name<'s>(value: Value<'_, 's>, scratch: &'s Arena) -> Result<&'s str, Failed> {
    match value.shape() {
        Shape::Number => room(value.document(), value.offset(), scratch.format(value.read::<f64>()?)),
        _ => value.string(),
    }
}

fn some_numbers<const N: usize>(object: Value<'_, '_>, keys: [&str; N]) -> Result<[Option<f64>; N], Failed> {
    let mut found = [None; N];
    object.object(|key, value| match keys.iter().position(|&known| known == key.text) {
        Some(index) => value.read().map(|number| found[index] = number),
        None => Ok(()),
    })?;
    Ok(found)
}

/// The numbers under `keys`, all of which must be there.
pub(super) fn numbers<const N: usize>(object: Value<'_, '_>, keys: [&str; N]) -> Result<[f64; N], Failed> {
    let (document, offset) = (object.document(), object.offset());
    let found = some_numbers(object, keys)?;
    match found.iter().position(Option::is_none) {
        Some(index) => Err(document.fault(offset, format_args!("this needs the key {:?}", keys[index]))),
        None => Ok(found.map(Option::unwrap_or_default)),
    }
}

/// One of the `animations` that TexturePacker detects for PixiJS.
fn read_list<'s>(catalog: &mut Catalog<'s>, name: &'s str, list: Value<'_, 's>) -> Result<(), Failed> {
    if list.shape() != Shape::Array {
        return Ok(());
    }
    let (document, offset, mut count) = (list.document(), list.offset(), 0);
    list.array(|item| {
        count += usize::from(item.shape() == Shape::String);
        Ok(())
    })?;
    let names = room(document, offset, catalog.scratch.alloc_slice(count, ""))?;
    let mut slots = names.iter_mut();
    document.read_at(offset, |list| {
        list.array(|item| match item.shape() {
            Shape::String => item.string().map(|name| slots.next().into_iter().for_each(|slot| *slot = name)),
            _ => Ok(()),
        })
    })?;
    let tag = Tag { name, frames: TagFrames::Names(names), direction: Direction::Forward, repeat: 0 };
    room(document, offset, catalog.tags.push(tag))
}
