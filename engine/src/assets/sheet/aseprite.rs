//! Reads what Aseprite adds to a sheet: tags, which become clips, and slices, which become frames.

use super::catalog::{Catalog, Direction, Entry, Role, Tag, TagFrames, room};
use super::packed::{RECTANGLE, borders_around, check_size, corner_and_size, numbers, read_name};
use crate::json::{Failed, Shape, Value};
use crate::memory::Buffer;

/// Reads a tag of the file whose frames start at the place `first`. It stops at the file's last frame.
pub(super) fn read_tag<'s>(
    catalog: &mut Catalog<'s>,
    tag: Value<'_, 's>,
    first: usize,
) -> Result<(), Failed> {
    let (document, offset) = (tag.document(), tag.offset());
    let (mut name, mut direction, mut repeat) = ("", Direction::Forward, 0);
    let (mut from, mut to) = (0, 0);
    tag.object(|key, value| {
        match (key.text, value.shape()) {
            (_, Shape::Null) => {}
            ("name", _) => name = read_name(value, catalog.scratch)?,
            ("from", _) => from = value.read::<i32>()?.into(),
            ("to", _) => to = value.read::<i32>()?.into(),
            ("direction", _) => direction = value.read()?,
            ("repeat", Shape::String) => {
                let offset = value.offset();
                let text = value.string()?;
                let fault = |_| document.fault(offset, format_args!("expected a count, found {text:?}"));
                repeat = if text.is_empty() { 0 } else { text.parse().map_err(fault)? };
            }
            ("repeat", _) => repeat = value.read()?,
            _ => {}
        }
        Ok(())
    })?;
    let place = |index: i64| first + index.clamp(0, (catalog.len() - first) as i64) as usize;
    let frames = TagFrames::Places(place(from), place(to + 1));
    room(document, offset, catalog.tags.push(Tag { name, frames, direction, repeat }))
}

/// A slice as it is from one frame until the next key's.
#[derive(Clone, Copy, Default)]
struct Key {
    frame: u32,
    bounds: [f64; 4],
    /// These two are measured from the corner of `bounds`.
    centre: Option<[f64; 4]>,
    pivot: Option<[f64; 2]>,
}

/// Each slice becomes a frame, cut at its first key. The first slice that has a pivot also gives the whole
/// frames theirs, and the first that has a centre gives its borders to the frames that it covers exactly.
pub(super) fn read_slices<'s>(
    catalog: &mut Catalog<'s>,
    list: Value<'_, 's>,
    first: usize,
) -> Result<(), Failed> {
    let (document, mut keys) = (list.document(), Buffer::<Key>::new(catalog.scratch));
    let (mut gave_pivots, mut gave_borders) = (false, false);
    list.array(|slice| {
        let (offset, mut name) = (slice.offset(), "");
        keys.clear();
        slice.object(|key, value| match key.text {
            "name" => read_name(value, catalog.scratch).map(|text| name = text),
            "keys" => value.array(|key| room(document, offset, keys.push(read_key(key)?))),
            _ => Ok(()),
        })?;
        keys.sort_unstable_by_key(|key| key.frame);
        let gives_pivots = !gave_pivots && keys.iter().any(|key| key.pivot.is_some());
        let gives_borders = !gave_borders && keys.iter().any(|key| key.centre.is_some());
        (gave_pivots, gave_borders) = (gave_pivots || gives_pivots, gave_borders || gives_borders);
        if gives_pivots || gives_borders {
            for (place, cell) in catalog.frames[first..].iter().enumerate() {
                if let Some(key) = keys[..keys.partition_point(|key| key.frame as usize <= place)].last() {
                    let pivot = key.pivot.filter(|_| gives_pivots);
                    let centre = key.centre.filter(|_| gives_borders);
                    cell.update(|frame| Key { pivot, centre, ..*key }.apply(frame, [0.0; 2]));
                }
            }
        }

        let shown = keys.iter().find(|key| key.bounds[2] > 0.0 && key.bounds[3] > 0.0);
        let on_frame = shown.and_then(|key| Some((key, catalog.at(first.checked_add(key.frame as usize)?)?)));
        let Some((key, frame)) = on_frame.filter(|_| !name.is_empty()) else { return Ok(()) };
        let (corner, size) = corner_and_size(key.bounds);
        check_size(document, offset, size)?;
        let slice = Entry { role: Role::Slice, ..Entry::new(name, frame.cut.part(corner, size), offset) };
        catalog.add(document, key.apply(slice, [key.bounds[0], key.bounds[1]]))
    })
}

impl Key {
    /// Gives the key's pivot and borders to `entry`, whose corner is at `corner` on Aseprite's canvas.
    fn apply<'s>(&self, mut entry: Entry<'s>, corner: [f64; 2]) -> Entry<'s> {
        let size = entry.cut.full_size.map(|side| f64::from(side.max(1)));
        if let Some(pivot) = self.pivot {
            entry.pivot =
                [0, 1].map(|axis| ((self.bounds[axis] - corner[axis] + pivot[axis]) / size[axis]) as f32);
        }
        if let Some(centre) = self.centre.filter(|_| self.bounds == [corner[0], corner[1], size[0], size[1]])
        {
            entry.borders = borders_around(centre, entry.cut.full_size);
        }
        entry
    }
}

fn read_key(object: Value<'_, '_>) -> Result<Key, Failed> {
    let mut key = Key::default();
    object.object(|member, value| {
        match member.text {
            _ if value.shape() == Shape::Null => {}
            "frame" => key.frame = value.read()?,
            "bounds" => key.bounds = numbers(value, RECTANGLE)?,
            "center" => key.centre = Some(numbers(value, RECTANGLE)?),
            "pivot" => key.pivot = Some(numbers(value, ["x", "y"])?),
            _ => {}
        }
        Ok(())
    })?;
    Ok(key)
}
