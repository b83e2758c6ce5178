//! All that a sheet's files say, held in scratch for one load. Nothing here outlives the load, so the frames
//! that a scene does not reach cost it nothing.

use super::cut::Cut;
use super::{grid, packed};
use crate::assets::{AssetId, FrameName, Loading, mix};
use crate::json::{Document, Failed, Faults, Nearest, Position, suggest};
use crate::memory::{Arena, Buffer, Shortfall};
use core::cell::Cell;
use core::fmt;
use serde::Deserialize;

/// The most frames and slices that a sheet can have, its related files included.
pub(super) const MAX_FRAMES: usize = 100_000;

/// One picture of a sheet, and the file that names it.
#[derive(Clone, Copy)]
pub(super) struct Page<'s> {
    pub file: &'s str,
    pub file_bytes: &'s [u8],
    /// The picture's path as the file has it, and where.
    pub image: (&'s str, usize),
}

impl Page<'_> {
    /// Reports a fault at an offset into the page's JSON file.
    pub fn fault(&self, faults: &Faults<'_>, offset: usize, message: impl fmt::Display) -> Failed {
        let text = Document::decode(self.file, self.file_bytes, faults).unwrap_or_default();
        faults.report(self.file, Position::START.after(&text.as_bytes()[..offset]), message)
    }
}

/// What a frame is to its sheet. Of two with one name, the later variant keeps it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// Another has taken its name, so only a clip can reach it, by its place.
    Nameless,
    Slice,
    Frame,
}

/// One frame or slice.
#[derive(Clone, Copy)]
pub(in crate::assets) struct Entry<'s> {
    pub name: &'s str,
    /// The hash of its name, unless it is [`Role::Nameless`].
    pub id: FrameName,
    /// 0 unless the sheet gives one.
    pub milliseconds: u32,
    pub(super) role: Role,
    pub(super) cut: Cut,
    pub(super) pivot: [f32; 2],
    pub(super) borders: [u16; 4],
    /// Where its file describes it.
    pub(super) offset: u32,
}

impl<'s> Entry<'s> {
    pub(super) fn new(name: &'s str, cut: Cut, offset: usize) -> Self {
        Self {
            name,
            id: FrameName::new(name),
            milliseconds: 0,
            role: Role::Frame,
            cut,
            pivot: [0.5; 2],
            borders: [0; 4],
            offset: offset as u32,
        }
    }
}

/// The order in which a clip goes through its frames.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::assets) enum Direction {
    #[default]
    Forward,
    Reverse,
    PingPong,
    #[serde(rename = "pingpong_reverse")]
    PingPongReverse,
}

/// A clip that the sheet itself defines.
#[derive(Clone, Copy)]
pub(in crate::assets) struct Tag<'s> {
    pub name: &'s str,
    pub frames: TagFrames<'s>,
    pub direction: Direction,
    /// How many times it plays, or 0 for ever.
    pub repeat: u32,
}

#[derive(Clone, Copy)]
pub(in crate::assets) enum TagFrames<'s> {
    /// An Aseprite tag: from the first place up to, but without, the second.
    Places(usize, usize),
    /// A list that TexturePacker made from the frames' names.
    Names(&'s [&'s str]),
}

pub(in crate::assets) struct Catalog<'s> {
    pub tags: Buffer<'s, Tag<'s>>,
    pub(super) scratch: &'s Arena,
    pub(super) pages: Buffer<'s, Page<'s>>,
    /// In file order. A list of references wastes less as it grows.
    pub(super) frames: Buffer<'s, &'s Cell<Entry<'s>>>,
    faults: &'s Faults<'s>,
    slices: Buffer<'s, &'s Cell<Entry<'s>>>,
    by_id: &'s [&'s Cell<Entry<'s>>],
}

impl<'s> Catalog<'s> {
    /// Reads the sheet at `path`, and the files that it names as related, on behalf of `asset`.
    pub fn read<'a: 's>(
        loading: &mut Loading<'a>,
        asset: AssetId,
        path: &'s str,
        scratch: &'s Arena,
    ) -> Result<Self, Failed> {
        let mut catalog = Self {
            tags: Buffer::new(scratch),
            scratch,
            pages: Buffer::new(scratch),
            frames: Buffer::new(scratch),
            faults: loading.faults,
            slices: Buffer::new(scratch),
            by_id: &[],
        };
        let (document, related) = catalog.read_file(loading, asset, path)?;
        for &(written, offset) in related.iter() {
            let missing = || document.fault(offset, format_args!("cannot find the related file {written:?}"));
            let sibling = loading.resolve_path(path, written, None).ok_or_else(missing)?;
            if catalog.pages.iter().all(|page| page.file != sibling) {
                let sibling = scratch.format(&sibling).map_err(|short| loading.shortfall(asset, short))?;
                catalog.read_file(loading, asset, sibling)?;
            }
        }
        catalog.index().map_err(|short| loading.shortfall(asset, short))?;
        Ok(catalog)
    }

    fn read_file<'a: 's>(
        &mut self,
        loading: &mut Loading<'a>,
        asset: AssetId,
        file: &'s str,
    ) -> Result<(Document<'s>, packed::Related<'s>), Failed> {
        let file_bytes = loading.read(asset, file, self.scratch)?;
        let document = Document::new(file, file_bytes, self.scratch, loading.faults)?;
        let page = Page { file, file_bytes, image: ("", 0) };
        let related = match packed::read(self, &document, page)? {
            Some(related) => related,
            None => grid::read(self, loading, &document, page).map(|()| Buffer::new(self.scratch))?,
        };
        Ok((document, related))
    }

    pub(super) fn check_room_for(
        &self,
        more: usize,
        document: &Document<'_>,
        offset: usize,
    ) -> Result<(), Failed> {
        if self.frames.len() + self.slices.len() + more <= MAX_FRAMES {
            return Ok(());
        }
        let message = format_args!("this sheet is over the limit of {MAX_FRAMES} frames");
        Err(self.faults.report_last(document.path(), document.position(offset), message))
    }

    pub(super) fn add(&mut self, document: &Document<'_>, entry: Entry<'s>) -> Result<(), Failed> {
        let offset = entry.offset as usize;
        self.check_room_for(1, document, offset)?;
        let list = if entry.role == Role::Slice { &mut self.slices } else { &mut self.frames };
        let added = self.scratch.alloc(entry).and_then(|entry| list.push(Cell::from_mut(entry)));
        room(document, offset, added)
    }

    /// Settles which entry has each name, and makes them quick to find.
    fn index(&mut self) -> Result<(), Shortfall> {
        let Some(&first) = self.frames.first() else { return Ok(()) };
        let by_id = self.scratch.alloc_slice(self.frames.len() + self.slices.len(), first)?;
        by_id.iter_mut().zip(self.frames.iter().chain(&*self.slices)).for_each(|(slot, entry)| *slot = entry);
        by_id.sort_unstable_by_key(|cell| {
            let Entry { id, role, cut, offset, .. } = cell.get();
            (id, role, cut.page, offset)
        });
        for (index, pair) in by_id.windows(2).enumerate() {
            if pair[0].get().id == pair[1].get().id {
                let id = bytemuck::cast(mix(pair[0].get().id.hash(), index as u64 + 1));
                pair[0].update(|entry| Entry { id, role: Role::Nameless, ..entry });
            }
        }
        by_id.sort_unstable_by_key(|cell| cell.get().id);
        self.by_id = by_id;
        Ok(())
    }

    /// How many frames there are, without the slices.
    pub fn len(&self) -> usize {
        self.frames.len()
    }

    /// The frame at a place in file order.
    pub fn at(&self, place: usize) -> Option<Entry<'s>> {
        self.frames.get(place).map(|cell| cell.get())
    }

    /// The frame or slice with exactly this id.
    pub fn get(&self, id: FrameName) -> Option<Entry<'s>> {
        self.cell(id).map(Cell::get)
    }

    pub(super) fn cell(&self, id: FrameName) -> Option<&'s Cell<Entry<'s>>> {
        self.by_id.binary_search_by_key(&id, |cell| cell.get().id).ok().map(|index| self.by_id[index])
    }

    /// Every frame in file order, and then every slice.
    pub(super) fn cells(&self) -> impl Iterator<Item = &'s Cell<Entry<'s>>> + Clone {
        self.frames.iter().chain(&*self.slices).copied()
    }

    /// Every frame and slice that its name leads to.
    pub fn named(&self) -> impl Iterator<Item = Entry<'s>> + Clone {
        self.cells().map(Cell::get).filter(|entry| entry.role != Role::Nameless)
    }

    pub fn nearest(&self, name: &str) -> Nearest {
        suggest(name, self.named().map(|entry| entry.name))
    }
}

/// Reports a shortfall of scratch at a place in a sheet's file.
pub(super) fn room<T>(
    document: &Document<'_>,
    offset: usize,
    result: Result<T, Shortfall>,
) -> Result<T, Failed> {
    result.map_err(|short| document.shortfall(offset, short, "reading this sheet"))
}
