//! Requests for the parts of an asset: the frames of a sheet, and the clips of some animations.
//!
//! Many sheets have a frame of one name, so a missing part is blamed on the place that named it together with
//! its asset, and not on the first place that wrote its name.

use super::{AssetId, AssetKind, FrameName, Loading, Origin, Request, SheetRef, mix};
use crate::json::{Document, Failed, Mention, Position};
use crate::memory::{Arena, Buffer, Record, Span};
use bytemuck::{Pod, Zeroable};
use core::fmt;

/// The first place that named one part of one asset.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Place {
    file: Span<u8>,
    position: Position,
}

impl Record for Place {
    const TAG: [u8; 4] = *b"part";
}

/// The sheets, frames, animations and clips that one entity's own JSON names, by hash and offset.
#[derive(Default)]
pub(crate) struct PartMentions(heapless::Vec<(u64, usize), 16>);

impl PartMentions {
    #[inline]
    pub fn add(&mut self, Mention { kind, id, offset }: Mention<'_>) {
        use AssetKind::{Animations, Clip, Frame, Sheet};
        if let Some(kind @ (Sheet | Frame | Animations | Clip)) = AssetKind::from_name(kind) {
            // One that does not fit is blamed on the first place that wrote its name.
            let _ = self.0.push((AssetId::new(kind, id).hash, offset));
        }
    }

    pub fn offset_of(&self, hash: u64) -> Option<usize> {
        self.0.iter().find(|mention| mention.0 == hash).map(|mention| mention.1)
    }

    /// Notes where each part was named, given a `walk` over the ids of the merged components. The part may be
    /// inherited and only its asset named here, or the other way round.
    pub fn note(
        &self,
        loading: &mut Loading<'_>,
        document: &Document<'_>,
        walk: impl FnOnce(&mut dyn FnMut(AssetId)),
    ) {
        if self.0.is_empty() {
            return;
        }

        Request::for_each_in(walk, |Request { asset, part }| {
            let assets = &mut *loading.assets;
            if let Some(part) = part.filter(|&part| part != 0)
                && let Some(offset) = self.offset_of(part).or_else(|| self.offset_of(asset.hash))
                && assets.table.get::<Place>(mix(asset.hash, part)).is_none()
            {
                let place = |file| Place { file, position: document.position(offset) };
                let stored = assets.store_path(document.path()).map(place);
                if let Err(short) = stored.and_then(|place| assets.table.insert(mix(asset.hash, part), place))
                {
                    document.shortfall(offset, short, "reading this name");
                }
            }
        });
    }
}

impl Loading<'_> {
    /// Reports a fault at the first place that named `part` of `asset`.
    pub(super) fn fault_at_part(&self, asset: AssetId, part: AssetId, message: impl fmt::Display) -> Failed {
        let place = self.assets.table.get::<Place>(mix(asset.hash, part.hash));
        let noted = place.map(|place| Origin { file: self.assets.str(place.file), position: place.position });
        let named = noted.or_else(|| self.assets.origin(part)).or_else(|| self.assets.origin(asset));
        let Origin { file, position } = named.unwrap_or(Origin::GAME);
        self.faults.report(file, position, message)
    }

    /// Notes that `origin` gives a frame to a component that has no sheet yet.
    pub(crate) fn note_sheetless(&mut self, frame: FrameName, Origin { file, position }: Origin<'_>) {
        let file = self.assets.store_path(file);
        if let Err(short) =
            file.and_then(|file| self.assets.table.insert(mix(0, frame.hash()), Place { file, position }))
        {
            self.shortfall(frame.into(), short);
        }
    }

    /// Reports the last such note for `frame`, once. A frame whose sheet an override has taken away has none.
    pub(crate) fn report_sheetless(&mut self, frame: FrameName) -> Result<(), Failed> {
        let key = mix(0, frame.hash());
        if self.assets.table.get::<Place>(key).is_none_or(|place| place.file.is_empty()) {
            return Ok(());
        }
        let name = self.assets.text(frame).unwrap_or_default();
        let message =
            format_args!("the frame {name:?} needs a \"sheet\" beside it: the id of a sheet in sprites/");
        let failed = self.fault_at_part(SheetRef::NONE.into(), frame.into(), message);

        // The blank hides the note until this load is undone. Without it the fault is only repeated.
        let _ = self.assets.table.insert(key, Place::zeroed());
        Err(failed)
    }

    /// Takes every waiting request for the asset of `first` off the queue. Gives the parts that they and
    /// `first` name, and whether any is for the whole asset.
    pub(super) fn take_parts<'s, P: Pod>(
        &mut self,
        first: Request,
        scratch: &'s Arena,
    ) -> Result<(Buffer<'s, P>, bool), Failed> {
        let (mut parts, mut whole, mut room) = (Buffer::new(scratch), false, Ok(()));
        let mut add = |request: Request| match request.part {
            Some(part) => room = room.and_then(|()| parts.push(bytemuck::cast(part))),
            None => whole = true,
        };
        add(first);
        self.requests.take_all_for(self.assets, first.asset, add);
        room.map(|()| (parts, whole)).map_err(|short| self.shortfall(first.asset, short))
    }
}
