//! The assets that a load has been asked for. Naming an asset only queues it, so files are read one at a
//! time and each is read once. A request stays on record while its scene lasts, with what it cost.

use super::{AssetId, AssetKind, Assets, Marks, mix};
use crate::memory::{Record, Region, Shortfall, Span};
use bytemuck::{Pod, Zeroable};

/// A whole asset, or one part of it: a frame of a sheet, or a clip of some animations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Request {
    pub asset: AssetId,
    /// The part's hash, which is 0 where a component leaves the part unnamed.
    pub part: Option<u64>,
}

impl Request {
    pub fn whole(asset: impl Into<AssetId>) -> Self {
        Self { asset: asset.into(), part: None }
    }

    fn key(self) -> u64 {
        self.part.map_or(self.asset.hash, |part| mix(self.asset.hash, !part))
    }

    /// Turns the ids that `walk` finds in one value into requests. A frame or a clip narrows the request for
    /// the sheet or animations before it.
    pub fn for_each_in(walk: impl FnOnce(&mut dyn FnMut(AssetId)), mut each: impl FnMut(Self)) {
        let (mut container, mut narrowed) = (None::<AssetId>, false);
        walk(&mut |id| match (id.kind, container) {
            (AssetKind::Frame, Some(asset @ AssetId { kind: AssetKind::Sheet, .. }))
            | (AssetKind::Clip, Some(asset @ AssetId { kind: AssetKind::Animations, .. })) => {
                narrowed = true;
                each(Self { asset, part: Some(id.hash) });
            }
            (AssetKind::Sheet | AssetKind::Animations, _) => {
                container.filter(|_| !narrowed).into_iter().for_each(|whole| each(Self::whole(whole)));
                (container, narrowed) = (Some(id).filter(|id| id.hash != 0), false);
            }
            (AssetKind::Frame | AssetKind::Clip | AssetKind::Name, _) => {}
            _ if id.hash != 0 => each(Self::whole(id)),
            _ => {}
        });
        container.filter(|_| !narrowed).into_iter().for_each(|whole| each(Self::whole(whole)));
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    hash: u64,
    part: u64,
    /// The next waiting request of this kind.
    next: Span<Entry>,
    /// What loading it added to the scene, sprite and sound regions.
    cost_bytes: [u32; 3],
    kind: u16,
    has_part: u16,
}

impl Record for Entry {
    const TAG: [u8; 4] = *b"reqt";
}

impl Entry {
    fn request(&self) -> Request {
        let asset = AssetId { kind: AssetKind::ALL[usize::from(self.kind)], hash: self.hash };
        Request { asset, part: (self.has_part == 1).then_some(self.part) }
    }
}

/// What one load of an asset holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner {
    /// The asset. One that was loaded a part at a time appears more than once.
    pub asset: AssetId,
    cost_bytes: [u32; 3],
}

impl Owner {
    /// How much of a region it holds.
    pub fn bytes_in(&self, region: Region) -> usize {
        let place = [Region::Scene, Region::Sprites, Region::Sound].iter().position(|&other| other == region);
        place.map_or(0, |place| self.cost_bytes[place] as usize)
    }
}

/// The first and last waiting request of each kind.
pub(crate) struct Requests([[Span<Entry>; 2]; AssetKind::ALL.len()]);

impl Requests {
    pub fn new() -> Self {
        Self([[Span::EMPTY; 2]; _])
    }

    /// Queues `request`, unless this or an earlier load already has it.
    #[inline]
    pub fn add(&mut self, assets: &mut Assets, request: Request) -> Result<(), Shortfall> {
        if assets.is_requested(request) {
            return Ok(());
        }
        let Request { asset, part } = request;
        let entry = Entry {
            hash: asset.hash,
            part: part.unwrap_or(0),
            next: Span::EMPTY,
            cost_bytes: [0; 3],
            kind: asset.kind as u16,
            has_part: part.is_some().into(),
        };
        let added = assets.table.insert(request.key(), entry)?;
        self.append(assets, asset.kind, added);
        Ok(())
    }

    fn append(&mut self, assets: &mut Assets, kind: AssetKind, entry: Span<Entry>) {
        let [first, last] = &mut self.0[kind as usize];
        *if first.is_empty() { first } else { &mut assets.table.stack.get_mut(*last)[0].next } = entry;
        *last = entry;
    }

    /// The oldest waiting request of the earliest kind.
    pub fn take(&mut self, assets: &Assets) -> Option<Request> {
        let [first, _] = self.0.iter_mut().find(|[first, _]| !first.is_empty())?;
        let entry = assets.table.stack.get(*first)[0];
        *first = entry.next;
        Some(entry.request())
    }

    /// Takes every waiting request for `asset`, oldest first.
    pub fn take_all_for(&mut self, assets: &mut Assets, asset: AssetId, mut each: impl FnMut(Request)) {
        let [mut waiting, _] = core::mem::replace(&mut self.0[asset.kind as usize], [Span::EMPTY; 2]);
        while let Some(entry) = assets.table.stack.get_mut(waiting).first_mut() {
            let (request, next) = (entry.request(), core::mem::replace(&mut entry.next, Span::EMPTY));
            if request.asset == asset {
                each(request)
            } else {
                self.append(assets, asset.kind, waiting)
            }
            waiting = next;
        }
    }
}

impl Assets {
    /// Whether a scene on the stack has asked for exactly this.
    #[inline]
    pub(crate) fn is_requested(&self, request: Request) -> bool {
        self.table.get::<Entry>(request.key()).is_some()
    }

    /// Books everything added since `before` to `request`.
    pub(crate) fn charge(&mut self, request: Request, before: Marks) {
        let (before, after) = (before.heights(), self.marks().heights());
        if let Some(entry) = self.table.get_mut::<Entry>(request.key()) {
            entry.cost_bytes = core::array::from_fn(|region| after[region] - before[region]);
        }
    }

    /// What each loaded asset holds, in no useful order.
    pub fn owners(&self) -> impl Iterator<Item = Owner> {
        self.table
            .iter::<Entry>()
            .map(|(_, entry)| Owner { asset: entry.request().asset, cost_bytes: entry.cost_bytes })
    }
}
