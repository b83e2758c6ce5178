//! Loads the frames of sprite sheets: TexturePacker's JSON and its relatives, Aseprite's, and plain grids.
//!
//! A sheet's files are read into a catalogue in scratch. All the frames that the load wants from it are then
//! cut out together, so each page is decoded once, and a page with no wanted frame not at all.

mod aseprite;
mod catalog;
mod cut;
mod grid;
mod packed;

pub(super) use catalog::{Catalog, Direction, Entry, Tag, TagFrames};

use super::{AssetId, Assets, Frame, FrameName, Loading, Named, Path, Request, SheetRef, mix};
use crate::json::{Failed, Nearest};
use crate::memory::{Arena, Record, Shortfall, Span};
use crate::platform::clipped;
use bytemuck::{Pod, Zeroable};
use catalog::{Page, Role};
use core::cell::Cell;

/// The names of a sheet that was loaded whole.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Contents {
    frames: Span<Span<u8>>,
    slices: Span<Span<u8>>,
}

impl Record for Contents {
    const TAG: [u8; 4] = *b"shet";
}

impl Assets {
    /// A loaded frame of a sheet. [`FrameName::NONE`] stands for the sheet's first.
    #[inline]
    pub fn frame(&self, sheet: SheetRef, frame: FrameName) -> Option<&Frame> {
        self.table.get(mix(sheet.hash(), frame.hash()))
    }

    /// The names of a sheet's frames in file order, if the whole sheet is loaded, as `preload` does.
    pub fn frame_names(&self, sheet: SheetRef) -> impl ExactSizeIterator<Item = &str> {
        self.names(self.table.get::<Contents>(sheet.hash()).map(|contents| contents.frames))
    }

    /// As [`Assets::frame_names`], for the frames made from an Aseprite sheet's slices.
    pub fn slice_names(&self, sheet: SheetRef) -> impl ExactSizeIterator<Item = &str> {
        self.names(self.table.get::<Contents>(sheet.hash()).map(|contents| contents.slices))
    }

    fn names(&self, list: Option<Span<Span<u8>>>) -> impl ExactSizeIterator<Item = &str> {
        self.table.stack.get(list.unwrap_or(Span::EMPTY)).iter().map(|&name| self.str(name))
    }

    fn store_names(&mut self, catalog: &Catalog<'_>, role: Role) -> Result<Span<Span<u8>>, Shortfall> {
        let entries = catalog.named().filter(|entry| entry.role == role);
        let list = self.table.stack.push_zeroed(entries.clone().count())?;
        for (index, entry) in entries.enumerate() {
            self.table.stack.get_mut(list)[index] = self.table.stack.push_slice(entry.name.as_bytes())?;
        }
        Ok(list)
    }

    fn store_contents(&mut self, sheet: AssetId, catalog: &Catalog<'_>) -> Result<(), Shortfall> {
        let frames = self.store_names(catalog, Role::Frame)?;
        let slices = self.store_names(catalog, Role::Slice)?;
        self.table.insert(sheet.hash, Contents { frames, slices }).map(drop)
    }
}

/// A frame to store, and the id to store it under.
type Wanted<'s> = (FrameName, &'s Cell<Entry<'s>>);

impl Loading<'_> {
    /// Loads `request`, and with it every other waiting request for the same sheet.
    pub(crate) fn load_sheet(&mut self, request: Request, scratch: &Arena) -> Result<(), Failed> {
        let sheet = request.asset;
        let (parts, whole) = self.take_parts::<FrameName>(request, scratch)?;
        let is_loaded = |frame: &FrameName| self.assets.frame(bytemuck::cast(sheet.hash), *frame).is_some();
        if !whole && parts.iter().all(is_loaded) {
            return Ok(());
        }

        let path = self.locate(sheet)?;
        let catalog = Catalog::read(self, sheet, &path, scratch)?;
        let first = catalog.at(0).map(|first| FrameName::new(first.name));
        let find = |id: FrameName| catalog.cell(id).or_else(|| catalog.cell(first.filter(|_| id.is_none())?));
        let mut result = Ok(());
        for &missing in parts.iter().filter(|&&id| find(id).is_none()) {
            result = Err(self.report_missing_frame(sheet, missing, &catalog));
        }
        let all = catalog.cells().map(|cell| cell.get().id).chain([FrameName::NONE]).filter(|_| whole);
        let found = parts.iter().copied().chain(all).filter_map(|id| Some((id, find(id)?)));
        if let Some(filler) = found.clone().next() {
            let wanted = scratch.alloc_slice(found.clone().count(), filler);
            let wanted = wanted.map_err(|short| self.shortfall(sheet, short))?;
            wanted.iter_mut().zip(found).for_each(|(slot, frame)| *slot = frame);
            wanted.sort_unstable_by_key(|&(id, cell)| (cell.get().cut, id));
            for on_page in wanted.chunk_by(|a, b| a.1.get().cut.page == b.1.get().cut.page) {
                let page = &catalog.pages[on_page[0].1.get().cut.page as usize];
                result = self.store_page(sheet, page, on_page).and(result);
            }
        }
        if whole {
            self.assets.store_contents(sheet, &catalog).map_err(|short| self.shortfall(sheet, short))?;
        }
        result
    }

    /// `wanted` is sorted, so that frames which share a rectangle are cut out once.
    fn store_page(&mut self, sheet: AssetId, page: &Page<'_>, wanted: &[Wanted<'_>]) -> Result<(), Failed> {
        let (path, mut outside) = (self.find_page(page)?, None);
        self.with_picture(sheet, &path, |assets, picture| {
            let strays = wanted.iter().map(|(_, cell)| cell.get()).filter(|it| !it.cut.lies_within(picture));
            if let Some(entry) = strays.min_by_key(|entry| entry.offset) {
                outside = Some((entry, picture.width, picture.height));
                return Ok(());
            }
            for alike in wanted.chunk_by(|a, b| a.1.get().cut == b.1.get().cut) {
                let frame = alike[0].1.get().cut.store(assets, picture)?;
                for (id, cell) in alike {
                    let (key, Entry { pivot, borders, .. }) = (mix(sheet.hash, id.hash()), cell.get());
                    if assets.table.get::<Frame>(key).is_none() {
                        assets.table.insert(key, Frame { pivot, borders, ..frame })?;
                    }
                }
            }
            Ok(())
        })?;
        let Some((Entry { name, offset, .. }, width, height)) = outside else { return Ok(()) };
        Err(page.fault(
            self.faults,
            offset as usize,
            format_args!(
                "the frame {name:?} lies outside {path}, which is {width}x{height}: export both files again"
            ),
        ))
    }

    fn find_page(&mut self, page: &Page<'_>) -> Result<Path, Failed> {
        let (written, offset) = page.image;
        self.resolve_path(page.file, written, Some(".png")).ok_or_else(|| {
            let (folder, own_name) = page.file.rsplit_once('/').unwrap_or(("", page.file));
            let own_name = own_name.rsplit_once('.').map_or(own_name, |(stem, _)| stem);
            let (name, ending) = if written.is_empty() { (own_name, ".png") } else { (written, "") };
            let base_name = name.rsplit(['/', '\\']).next().unwrap_or(name);
            let wanted: Path = clipped(format_args!("{base_name}{ending}"));
            let mut nearest = Nearest::to(&wanted);
            self.files.list(folder, &mut |path| match path.rsplit_once('/') {
                Some((parent, name)) if parent == folder && path != page.file => nearest.offer(name),
                _ => {}
            });
            page.fault(
                self.faults,
                offset,
                format_args!("cannot find the picture \"{name}{ending}\"{nearest}"),
            )
        })
    }

    pub(super) fn report_empty_sheet(&self, sheet: AssetId) -> Failed {
        let described = Named { id: sheet, text: None }.describe(self.assets);
        self.fault(sheet, format_args!("the {described} has no frames"))
    }

    fn report_missing_frame(&self, sheet: AssetId, frame: FrameName, catalog: &Catalog<'_>) -> Failed {
        if frame.is_none() {
            return self.report_empty_sheet(sheet);
        }
        let described = Named { id: sheet, text: None }.describe(self.assets);
        let nearest = catalog.nearest(self.assets.text(frame).unwrap_or_default());
        let name = Named::from(frame).describe(self.assets);
        self.fault_at_part(sheet, frame.into(), format_args!("the {described} has no {name}{nearest}"))
    }
}
