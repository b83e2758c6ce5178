//! What every asset loader shares: finding an asset's file, reading it, and blaming the right place.

use super::{AssetId, AssetKind, Assets, MAX_ID_BYTES, Named, Request, Requests};
use crate::json::{Document, Failed, Faults, MAX_FILE_BYTES, Mention, Nearest, Position};
use crate::memory::{Arena, Buffer, Bytes, Shortfall};
use crate::platform::{FileError, Files, Picture, clipped};
use core::fmt;

/// A path in the game folder.
pub(crate) type Path = heapless::String<320>;

/// A place in a file that names something.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    pub file: &'a str,
    pub position: Position,
}

impl Origin<'_> {
    /// Stands for ids that only code names.
    pub const GAME: Origin<'static> = Origin { file: "game.json", position: Position::START };
}

/// One load in progress.
pub(crate) struct Loading<'a> {
    pub assets: &'a mut Assets,
    pub files: &'a mut dyn Files,
    pub faults: &'a Faults<'a>,
    pub requests: Requests,
}

impl<'a> Loading<'a> {
    pub fn new(assets: &'a mut Assets, files: &'a mut dyn Files, faults: &'a Faults<'a>) -> Self {
        Self { assets, files, faults, requests: Requests::new() }
    }

    /// Notes an id that `document` names, so that later messages can quote it and point at it.
    pub fn note(&mut self, document: &Document<'_>, mention: Mention<'_>) -> Result<(), Failed> {
        match AssetKind::from_name(mention.kind) {
            Some(kind) => self.note_id(document, kind, mention.id, mention.offset).map(drop),
            None => Ok(()),
        }
    }

    /// As [`Loading::note`], for an id that was read by hand.
    pub fn note_id(
        &mut self,
        document: &Document<'_>,
        kind: AssetKind,
        text: &str,
        offset: usize,
    ) -> Result<AssetId, Failed> {
        let id = AssetId::new(kind, text);
        if text.is_empty() || self.assets.is_labelled(id, text) {
            return Ok(id);
        }
        match self.assets.text(id) {
            Some(other) => {
                Err(document
                    .fault(offset, format_args!("{text:?} has the same hash as {other:?}: rename one")))
            }
            None if kind != AssetKind::Name && text.len() > MAX_ID_BYTES => Err(document
                .fault(offset, format_args!("this name is longer than the limit of {MAX_ID_BYTES} bytes"))),
            None => {
                let origin = Origin { file: document.path(), position: document.position(offset) };
                let labelled = self.assets.label(id, text, origin);
                labelled
                    .map(|()| id)
                    .map_err(|short| document.shortfall(offset, short, format_args!("naming {text:?}")))
            }
        }
    }

    /// Queues an asset.
    #[inline]
    pub fn request(&mut self, request: Request) -> Result<(), Failed> {
        self.requests.add(self.assets, request).map_err(|short| self.shortfall(request.asset, short))
    }

    /// Reports a fault at the first place that named `asset`.
    pub fn fault(&self, asset: AssetId, message: impl fmt::Display) -> Failed {
        let Origin { file, position } = self.assets.origin(asset).unwrap_or(Origin::GAME);
        self.faults.report(file, position, message)
    }

    /// Reports that `asset` did not fit, which ends the load.
    pub fn shortfall(&self, asset: AssetId, shortfall: Shortfall) -> Failed {
        let Origin { file, position } = self.assets.origin(asset).unwrap_or(Origin::GAME);
        let id = self.assets.text(asset).unwrap_or(asset.kind.name());
        self.faults.report_last(file, position, shortfall.during(format_args!("loading {id:?}")))
    }

    /// The path of an asset's file.
    pub fn locate(&mut self, asset: AssetId) -> Result<Path, Failed> {
        self.find(asset)?.ok_or_else(|| self.report_missing(asset))
    }

    /// The path of an asset's file, if there is one.
    pub fn find(&mut self, asset: AssetId) -> Result<Option<Path>, Failed> {
        let (folder, endings) = asset.kind.folder_and_endings();
        let Some(id) = self.assets.text(asset) else {
            return self.find_by_hash(asset);
        };
        if id.contains(['\\', ':']) || id.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return Err(self.fault(
                asset,
                format_args!(
                    "{id:?} is not an id: an id is a file's name inside {folder}/, without its ending"
                ),
            ));
        }
        for ending in endings {
            let path: Path = clipped(format_args!("{folder}/{id}{ending}"));
            match self.files.size(&path) {
                Ok(_) => return Ok(Some(path)),
                Err(FileError::NotFound) => {}
                Err(error) => return Err(self.unreadable(&path, error)),
            }
        }
        Ok(None)
    }

    /// An id made by code comes with no text, so each file's id is tried against its hash.
    fn find_by_hash(&mut self, asset: AssetId) -> Result<Option<Path>, Failed> {
        let mut found = None::<Path>;
        self.files.list(asset.kind.folder_and_endings().0, &mut |path| {
            if asset.kind.id_of(path).is_some_and(|id| AssetId::new(asset.kind, id) == asset) {
                found = path.try_into().ok();
            }
        });
        if let Some(path) = &found {
            let origin = Origin { file: path, position: Position::START };
            let labelled = self.assets.label(asset, asset.kind.id_of(path).unwrap_or_default(), origin);
            labelled.map_err(|short| self.shortfall(asset, short))?;
        }
        Ok(found)
    }

    fn report_missing(&mut self, asset: AssetId) -> Failed {
        let (folder, endings) = asset.kind.folder_and_endings();
        let id = self.assets.text(asset).unwrap_or_default();
        let (mut nearest, mut other_kind) = (Nearest::to(id), None::<Path>);
        self.files.list(folder, &mut |path| match asset.kind.id_of(path) {
            Some(id) => nearest.offer(id),
            None if path.rsplit_once('.').and_then(|(stem, _)| stem.get(folder.len() + 1..)) == Some(id) => {
                other_kind = path.try_into().ok();
            }
            None => {}
        });
        let described = Named { id: asset, text: None }.describe(self.assets);
        let ending = endings.first().unwrap_or(&"");
        match other_kind {
            Some(other) => self.fault(
                asset,
                format_args!(
                    "cannot find {described}: it needs {folder}/{id}{ending}, and there is only {other}"
                ),
            ),
            None if id.is_empty() => self.fault(asset, format_args!("cannot find {described} in {folder}/")),
            None => self.fault(
                asset,
                format_args!("cannot find {described}: there is no {folder}/{id}{ending}{nearest}"),
            ),
        }
    }

    /// A file that `asset` needs: where it lies, or else read into `scratch`.
    pub fn read<'s>(&mut self, asset: AssetId, path: &str, scratch: &'s Arena) -> Result<&'s [u8], Failed> {
        let length = self.length(path)?;
        if let Some(bytes) = self.files.in_place(path) {
            return Ok(bytes);
        }
        let bytes = scratch.alloc_slice(length, 0).map_err(|short| self.shortfall(asset, short))?;
        self.files.read(path, 0, bytes).map_err(|error| self.unreadable(path, error))?;
        Ok(bytes)
    }

    /// As [`Loading::read`], into a buffer that serves several files in turn.
    pub fn read_in_turn<'b>(
        &mut self,
        asset: AssetId,
        path: &str,
        buffer: &'b mut Buffer<'_, u8>,
    ) -> Result<&'b [u8], Failed> {
        match self.files.in_place(path) {
            Some(bytes) => self.length(path).map(|_| bytes),
            None => self.read_into(asset, path, buffer).map(|()| &**buffer),
        }
    }

    /// Copies a file that `asset` needs into `buffer`.
    pub fn read_into(
        &mut self,
        asset: AssetId,
        path: &str,
        buffer: &mut Buffer<'_, u8>,
    ) -> Result<(), Failed> {
        buffer.refill(self.length(path)?, 0).map_err(|short| self.shortfall(asset, short))?;
        self.files.read(path, 0, buffer).map_err(|error| self.unreadable(path, error))
    }

    /// Lends a picture that `asset` needs to `store`.
    pub fn with_picture(
        &mut self,
        asset: AssetId,
        path: &str,
        mut store: impl FnMut(&mut Assets, Picture<'_>) -> Result<(), Shortfall>,
    ) -> Result<(), Failed> {
        let mut stored = Ok(());
        let read = self.files.read_picture(path, &mut |picture| stored = store(self.assets, picture));
        read.map_err(|error| self.unreadable(path, error))?;
        stored.map_err(|short| self.shortfall(asset, short))
    }

    fn length(&mut self, path: &str) -> Result<usize, Failed> {
        match self.files.size(path).map_err(|error| self.unreadable(path, error))? {
            length @ ..=MAX_FILE_BYTES => Ok(length as usize),
            _ => Err(self.unreadable(
                path,
                format_args!("it is over the limit of {}", Bytes(MAX_FILE_BYTES as usize)),
            )),
        }
    }

    /// Reports a fault in a file as a whole.
    pub fn unreadable(&self, path: &str, cause: impl fmt::Display) -> Failed {
        self.faults.unreadable(path, cause)
    }
}
