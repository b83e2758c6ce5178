//! Reads the engine's own kind of sheet: a picture of equal cells, numbered in rows from the top left.

use super::catalog::{Catalog, Entry, MAX_FRAMES, Page, room};
use super::cut::Cut;
use crate::assets::Loading;
use crate::json::{Document, Failed, Shape, Value};
use crate::memory::Buffer;
use crate::platform::MAX_PICTURE_SIDE;

const KEYS: [&str; 8] = ["grid", "image", "margin", "spacing", "count", "names", "pivot", "borders"];

pub(super) fn read<'s>(
    catalog: &mut Catalog<'s>,
    loading: &mut Loading<'_>,
    document: &Document<'s>,
    mut page: Page<'s>,
) -> Result<(), Failed> {
    let (mut cell, mut margin, mut spacing, mut count) = (([1; 2], 0), [0; 2], [0; 2], None);
    let (mut names, mut pivot, mut borders) = (Buffer::new(catalog.scratch), [0.5; 2], [0; 4]);
    if !has_grid(document)? {
        let message = "a sheet needs a \"grid\" with the size of a cell, or an exporter's \"frames\": \
            export as JSON (Hash) or JSON (Array)";
        return Err(document.fault(0, message));
    }
    document.read(|top| {
        top.object(|key, value| {
            let offset = value.offset();
            match key.text {
                "grid" => cell = (read_pair(value, 1)?, offset),
                "image" => page.image = value.located()?,
                "margin" => margin = read_pair(value, 0)?,
                "spacing" => spacing = read_pair(value, 0)?,
                "count" => count = Some((value.read_within(1..=MAX_FRAMES)?, offset)),
                "names" => value.array(|name| room(document, offset, names.push(name.located()?)))?,
                "pivot" => pivot = value.read()?,
                "borders" => borders = value.read()?,
                _ => return Err(value.unknown_key(key, KEYS)),
            }
            Ok(())
        })
    })?;
    let (cell, offset) = cell;

    let size = loading.page_size(&page)?;
    let pitch = [0, 1].map(|axis| cell[axis] + spacing[axis]);
    let [columns, rows] =
        [0, 1].map(|axis| ((size[axis] + spacing[axis]).saturating_sub(margin[axis]) / pitch[axis]) as usize);
    let (count, offset) = count.unwrap_or((columns * rows, offset));
    if count == 0 || count > columns * rows {
        let [width, height] = size;
        return Err(document.fault(
            offset,
            format_args!("the picture is {width}x{height}, which holds {} of these cells", columns * rows),
        ));
    }
    if let Some(&(_, offset)) = names.get(count) {
        return Err(document.fault(offset, format_args!("there are more names than the {count} cells")));
    }

    catalog.check_room_for(count, document, offset)?;

    let page_index = catalog.pages.len();
    room(document, offset, catalog.pages.push(page))?;
    for index in 0..count {
        let place = [index % columns, index / columns];
        let corner = [0, 1].map(|axis| (margin[axis] + place[axis] as u32 * pitch[axis]) as i16);
        let (name, offset) = match names.get(index) {
            Some(&(name, offset)) if !name.is_empty() => (name, offset),
            _ => (room(document, offset, catalog.scratch.format(index))?, offset),
        };
        let cut = Cut::plain(page_index, corner, cell.map(|side| side as u16));
        catalog.add(document, Entry { pivot, borders, ..Entry::new(name, cut, offset) })?;
    }
    Ok(())
}

fn has_grid(document: &Document<'_>) -> Result<bool, Failed> {
    let mut found = false;
    document.read(|top| {
        top.object(|key, _| {
            found |= key.text == "grid";
            Ok(())
        })
    })?;
    Ok(found)
}

/// `[x, y]`, or one number for both.
fn read_pair(value: Value<'_, '_>, least: u32) -> Result<[u32; 2], Failed> {
    let (document, offset) = (value.document(), value.offset());
    let pair = if value.shape() == Shape::Array { value.read()? } else { [value.read()?; 2] };
    if pair.iter().all(|side| (least..=MAX_PICTURE_SIDE).contains(side)) {
        return Ok(pair);
    }
    Err(document.fault(offset, format_args!("expected {least} to {MAX_PICTURE_SIDE} pixels")))
}

impl Loading<'_> {
    /// A PNG's header has its size, so that counting the cells does not cost a second decoding.
    fn page_size(&mut self, page: &Page<'_>) -> Result<[u32; 2], Failed> {
        let (path, mut header) = (self.find_page(page)?, [[0; 4]; 6]);
        let read = self.files.read(&path, 0, header.as_flattened_mut());
        let mut size = [header[4], header[5]].map(u32::from_be_bytes);
        if read.is_err() || &header[3] != b"IHDR" || size.iter().any(|&side| side > MAX_PICTURE_SIDE) {
            let decoded =
                self.files.read_picture(&path, &mut |picture| size = [picture.width, picture.height]);
            decoded.map_err(|error| self.unreadable(&path, error))?;
        }
        Ok(size)
    }
}
