//! What code asks to have loaded in play, and the marks that it releases back to.
//!
//! Both are records in the scene region, so that a release or the end of a scene takes them along. A wish that
//! was made below a mark and granted above it shows through again when that mark is released, and is granted anew.

use super::{AssetId, AssetKind, Assets, Frame, ImageRef, Loading, Marks, Name, Origin, Request};
use crate::json::Failed;
use crate::memory::{Mark, Record, Shortfall, Span};
use alloc::vec::Vec;
use bytemuck::{Pod, Zeroable};
use core::ops::Range;

/// Kept under its asset's hash, so that it is made once, and under [`LATEST`] while it waits.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Wish {
    /// 0 in the record that hides the wishes which have been granted.
    hash: u64,
    kind: u64,
    earlier: Span<Wish>,
}

impl Record for Wish {
    const TAG: [u8; 4] = *b"wish";
}

const LATEST: u64 = 0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct NamedMark {
    /// Of the scene, sprite and sound regions.
    heights: [u32; 3],
    /// How many scenes were on the stack.
    depth: u32,
}

impl Record for NamedMark {
    const TAG: [u8; 4] = *b"mark";
}

/// Something that code has done to the stacks.
#[derive(Clone, Copy)]
pub(crate) enum Deed {
    Wish(AssetId),
    /// With how many scenes were on the stack.
    Mark(Name, usize),
    Texture(ImageRef),
}

impl Assets {
    /// What code has done between two heights of the scene region, in order. It uses the heap.
    pub(crate) fn deeds(&self, heights: Range<Mark>) -> Vec<Deed> {
        let wishes =
            self.table.placed::<Wish>().filter(|&(_, key, _)| key != LATEST).map(|(at, hash, wish)| {
                (at, Deed::Wish(AssetId { kind: AssetKind::ALL[wish.kind as usize], hash }))
            });
        let marks = self.table.placed::<NamedMark>();
        let marks = marks.map(|(at, key, mark)| (at, Deed::Mark(bytemuck::cast(key), mark.depth as usize)));
        let made = self.table.placed::<Frame>().filter(|(.., frame)| frame.made_by_code == 1);
        let made = made.map(|(at, key, _)| (at, Deed::Texture(bytemuck::cast(key))));
        let mut deeds =
            Vec::from_iter(wishes.chain(marks).chain(made).filter(|(at, _)| heights.contains(at)));
        deeds.sort_unstable_by_key(|&(at, _)| at);
        deeds.into_iter().map(|(_, deed)| deed).collect()
    }

    /// Has the next load in play take in an asset, unless it is loaded or has been asked for.
    pub(crate) fn wish_for(
        &mut self,
        kind: AssetKind,
        id: &str,
        origin: Origin<'_>,
    ) -> Result<(), Shortfall> {
        let asset = AssetId::new(kind, id);
        if self.is_requested(Request::whole(asset)) || self.table.get::<Wish>(asset.hash).is_some() {
            return Ok(());
        }
        let earlier = self.table.find::<Wish>(LATEST).unwrap_or(Span::EMPTY);
        let wish = Wish { hash: asset.hash, kind: kind as u64, earlier };
        self.label(asset, id, origin)?;
        self.table.insert(LATEST, wish)?;
        self.table.insert(asset.hash, wish).map(drop)
    }

    #[inline]
    pub(crate) fn has_wishes(&self) -> bool {
        self.table.get::<Wish>(LATEST).is_some_and(|wish| wish.hash != 0)
    }

    pub(crate) fn set_mark(&mut self, name: Name, depth: usize) -> Result<(), Shortfall> {
        let heights = self.marks().heights();
        self.table.insert(name.hash(), NamedMark { heights, depth: depth as u32 }).map(drop)
    }

    /// Releases the latest mark of this name and all above it, if the scene at `depth` set one.
    pub(crate) fn release_to(&mut self, name: Name, depth: usize) -> bool {
        let mark = self.table.get::<NamedMark>(name.hash()).filter(|mark| mark.depth as usize == depth);
        let heights = mark.map(|mark| mark.heights.map(|bytes| Mark::at(bytes as usize)));
        heights.map(|[scene, sprites, sound]| self.rewind(Marks { scene, sprites, sound })).is_some()
    }
}

impl Loading<'_> {
    /// Queues the waiting wishes, which then wait no longer. Gives the heights to go back to if they fail.
    pub(crate) fn request_wishes(&mut self) -> (Marks, Result<(), Failed>) {
        let table = &mut self.assets.table;
        let mut next = table.get::<Wish>(LATEST).copied();
        if table.insert(LATEST, Wish::zeroed()).is_err() {
            table.get_mut::<Wish>(LATEST).into_iter().for_each(|latest| latest.hash = 0);
        }
        let (marks, mut result) = (self.assets.marks(), Ok(()));
        while let Some(Wish { hash, kind, earlier }) = next.filter(|wish| wish.hash != 0) {
            let asset = AssetId { kind: AssetKind::ALL[kind as usize], hash };
            result = result.and_then(|()| self.request(Request::whole(asset)));
            next = self.assets.table.stack.get(earlier).first().copied();
        }
        (marks, result)
    }
}
