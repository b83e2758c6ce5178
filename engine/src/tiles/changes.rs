//! The tiles that code has set. A loaded map never changes: patches of 4 by 4 cells lie over it, in a list in the
//! world, so they are hashed, saved and rewound with everything else.
//!
//! The patches of one map form a tree, in which the bits of a patch's hashed place choose its branch. That needs
//! no balancing and no table, so the list is the same whatever the budget. Links only ever point forwards.

use super::{Tile, Tilemap};
use crate::memory::Shortfall;
use crate::world::{Entity, Shelf, World};
use core::fmt;
use glam::IVec2;
use serde::{Deserialize, Serialize};

pub(super) const PATCH_SIDE: i32 = 4;
const PATCH_CELLS: usize = (PATCH_SIDE * PATCH_SIDE) as usize;

/// No tile has this number, since its fourth flag is always clear.
const UNCHANGED: u32 = u32::MAX;

/// Why a tile could not be set. Nothing was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileError {
    /// The entity has no `tilemap`, or its map is not loaded.
    NoMap,
    /// The map has no tile layer of that name.
    NoLayer,
    /// The cell is outside the map.
    Outside,
    /// The tileset has no such tile, or no map uses it and so it was not stored.
    NotLoaded,
    /// There is no room for another patch of changed tiles.
    Full(Shortfall),
}

impl fmt::Display for TileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoMap => "the entity has no `tilemap` whose map is loaded",
            Self::NoLayer => "the map has no tile layer of that name",
            Self::Outside => "the cell is outside the map",
            Self::NotLoaded => "the tile is not loaded: add its tileset's file to `preload`, or give the map or the tileset the property `all_tiles`",
            Self::Full(shortfall) => return shortfall.during("setting a tile").fmt(f),
        })
    }
}

impl core::error::Error for TileError {}

/// An entity, and the hash of the map that it showed. As an id, that would keep the map loaded.
pub(super) type Owner = (Entity, u64);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Patch {
    owner: Owner,
    /// The layer, the row and the column of patches.
    place: [i16; 3],
    /// In a root, how many cells beyond their own the tiles of its tree can reach.
    reach: u16,
    /// Its two branches, and in a root the next map's root. 0 is none.
    links: [u32; 3],
    cells: [u32; PATCH_CELLS],
}

impl Patch {
    const NEXT_ROOT: usize = 2;

    #[inline]
    pub(super) fn tile(&self, cell: IVec2) -> Option<Tile> {
        Some(self.cells[index_of(cell)]).filter(|&gid| gid != UNCHANGED).map(Tile::from_gid)
    }
}

#[inline]
fn index_of(cell: IVec2) -> usize {
    let within = cell & (PATCH_SIDE - 1);
    (within.y * PATCH_SIDE + within.x) as usize
}

#[inline]
fn place_of(layer: usize, cell: IVec2) -> [i16; 3] {
    let patch = cell.div_euclid(IVec2::splat(PATCH_SIDE));
    [layer as i16, patch.y as i16, patch.x as i16]
}

/// A patch and its index, or else the patch and the link that it would hang from, unless the list is empty.
type Search = Result<(usize, Patch), Option<(usize, usize)>>;

/// Follows links from `start`, as `next_link` chooses, until that gives none.
#[inline]
fn follow(
    list: Shelf<'_, Patch>,
    start: usize,
    mut next_link: impl FnMut(&Patch) -> Option<usize>,
) -> Search {
    let mut index = start;
    loop {
        let patch = list.get(index).ok_or(None)?;
        let Some(link) = next_link(&patch) else { return Ok((index, patch)) };
        match patch.links[link] as usize {
            next if next > index => index = next,
            _ => return Err(Some((index, link))),
        }
    }
}

fn find_root(list: Shelf<'_, Patch>, owner: Owner) -> Search {
    follow(list, 0, |root| (root.owner != owner).then_some(Patch::NEXT_ROOT))
}

#[inline]
fn find_patch(list: Shelf<'_, Patch>, root: usize, place: [i16; 3]) -> Search {
    let packed = place.into_iter().fold(0, |bits, part| bits << 16 | u64::from(part as u16));
    let mut path = packed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    follow(list, root, |patch| {
        path = path.rotate_left(1);
        (patch.place != place).then_some(path as usize & 1)
    })
}

/// Hangs the patch at `index` from the tree of its owner.
fn link(list: Shelf<'_, Patch>, from: Option<(usize, usize)>, index: usize) {
    if let Some((parent, link)) = from {
        list.update(parent, |parent| parent.links[link] = index as u32);
    }
}

/// The changes to one map.
#[derive(Clone, Copy)]
pub(super) struct Changes<'a> {
    list: Shelf<'a, Patch>,
    owner: Owner,
}

impl<'a> Changes<'a> {
    pub fn new(world: &'a World, owner: Owner) -> Self {
        Self { list: world.shelf(), owner }
    }

    /// The root of the map's tree, and how far its tiles reach.
    #[inline]
    pub fn root(self) -> Option<(usize, u16)> {
        find_root(self.list, self.owner).ok().map(|(index, root)| (index, root.reach))
    }

    #[inline]
    pub fn patch(self, root: usize, layer: usize, cell: IVec2) -> Option<Patch> {
        find_patch(self.list, root, place_of(layer, cell)).ok().map(|(_, patch)| patch)
    }

    pub fn set(self, layer: usize, cell: IVec2, tile: Tile, reach: u16) -> Result<(), Shortfall> {
        let Self { list, owner } = self;
        let (place, root) = (place_of(layer, cell), find_root(list, owner));
        let index = match root.and_then(|(root, _)| find_patch(list, root, place)) {
            Ok((index, _)) => index,
            Err(from) => {
                let index = list.push(Patch { owner, place, cells: [UNCHANGED; _], ..Patch::default() })?;
                link(list, from, index);
                index
            }
        };
        list.update(index, |patch| patch.cells[index_of(cell)] = Tile::from_gid(tile.0).0);
        list.update(root.map_or(index, |(root, _)| root), |root| root.reach = root.reach.max(reach));
        Ok(())
    }
}

/// Drops the patches of maps that have been despawned or swapped for others. It costs little when there are none.
pub(crate) fn forget_stale_changes(world: &World) {
    let list = world.shelf::<Patch>();
    let is_shown =
        |(entity, map): Owner| world.get::<Tilemap>(entity).is_some_and(|tilemap| tilemap.map.hash() == map);
    if follow(list, 0, |root| is_shown(root.owner).then_some(Patch::NEXT_ROOT)).is_err() {
        return;
    }
    let mut kept = 0;
    for patch in (0..list.len()).filter_map(|index| list.get(index)).filter(|patch| is_shown(patch.owner)) {
        if kept > 0 {
            link(
                list,
                find_root(list, patch.owner)
                    .and_then(|(root, _)| find_patch(list, root, patch.place))
                    .err()
                    .flatten(),
                kept,
            );
        }
        let unlinked = Patch { links: [0; _], ..patch };
        list.update(kept, |slot| *slot = unlinked);
        kept += 1;
    }
    list.truncate(kept);
}
