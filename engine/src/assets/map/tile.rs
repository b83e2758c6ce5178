//! Tiles: the number in a cell, what that number stands for, and where its picture goes.

use super::{Area, Map, Piece, Properties, Solidity, StoredProperty};
use crate::assets::{Assets, Frame, Name, mix};
use crate::memory::{Record, Span};
use bytemuck::{Pod, Zeroable};
use glam::{BVec2, Vec2, Vec2Swizzles, vec2};
use serde::{Deserialize, Serialize};

/// What a cell holds: Tiled's global tile id, with its flips. In JSON it is that number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize)]
#[serde(transparent)]
#[repr(transparent)]
pub struct Tile(pub(crate) u32);

impl Tile {
    /// No tile.
    pub const EMPTY: Self = Self(0);

    const FLIP_X: u32 = 1 << 31;
    const FLIP_Y: u32 = 1 << 30;
    const TRANSPOSE: u32 = 1 << 29;
    /// Below the flips, and a fourth flag that only hexagonal maps use.
    pub(super) const NUMBER: u32 = (1 << 28) - 1;

    /// The tile that Tiled shows with this ID in a map's first tileset.
    pub const fn new(id: u32) -> Self {
        Self(id.wrapping_add(1) & Self::NUMBER)
    }

    /// A global tile id as Tiled writes it.
    #[inline]
    pub const fn from_gid(gid: u32) -> Self {
        if gid & Self::NUMBER == 0 { Self::EMPTY } else { Self(gid & !(Self::NUMBER + 1)) }
    }

    /// Whether this is [`Tile::EMPTY`].
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.number() == 0
    }

    /// The same tile with no flips, to compare with another.
    #[inline]
    pub const fn unflipped(self) -> Self {
        Self(self.number())
    }

    /// Mirrored left to right.
    pub const fn flipped_x(self) -> Self {
        Self::from_gid(self.0 ^ Self::FLIP_X)
    }

    /// Mirrored top to bottom.
    pub const fn flipped_y(self) -> Self {
        Self::from_gid(self.0 ^ Self::FLIP_Y)
    }

    /// Turned clockwise by a quarter.
    pub const fn turned(self) -> Self {
        let flips = (self.0 & Self::FLIP_X) >> 1 | (!self.0 & Self::FLIP_Y) << 1;
        Self::from_gid((self.0 & !(Self::FLIP_X | Self::FLIP_Y) | flips) ^ Self::TRANSPOSE)
    }

    #[inline]
    pub(super) const fn number(self) -> u32 {
        self.0 & Self::NUMBER
    }

    #[inline]
    pub(crate) fn flips(self) -> BVec2 {
        BVec2::new(self.0 & Self::FLIP_X != 0, self.0 & Self::FLIP_Y != 0)
    }

    /// The same flips on another tile.
    pub(super) fn with_number(self, number: u32) -> Self {
        Self(self.0 & !Self::NUMBER | number & Self::NUMBER)
    }
}

/// A tileset as one map uses it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Tileset {
    /// What its tiles are stored under.
    pub(super) key: u64,
    pub name: Name,
    pub(super) offset: Vec2,
    /// Where an object's position is, from 0 to 1 across its tile.
    pub(super) alignment: Vec2,
    pub(super) first_number: u32,
    /// 1 if its tiles are drawn at the size of the map's cells.
    pub(super) fits_cell: u16,
    /// 1 if a resized tile keeps its proportions.
    pub(super) keeps_aspect: u16,
}

/// One frame of a tile's animation.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Step {
    pub id: u32,
    /// From the start of the animation.
    pub end_ms: u32,
}

/// A tile of a tileset.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TileKind {
    pub class: Name,
    pub(super) size: Vec2,
    pub(super) properties: Span<StoredProperty>,
    pub(super) steps: Span<Step>,
    /// Its collision shapes, as they are and with x and y swapped.
    pub(super) pieces: [Span<Piece>; 2],
    /// How far those reach outside its picture, in pixels.
    pub(super) overhang: f32,
    pub(super) solidity: Solidity,
}

impl Record for TileKind {
    const TAG: [u8; 4] = *b"tile";
}

impl Tileset {
    #[inline]
    pub(super) fn key_of(&self, id: u32) -> u64 {
        mix(self.key, u64::from(id) + 1)
    }

    pub fn tile(&self, id: u32) -> Tile {
        Tile::from_gid(self.first_number.saturating_add(id).min(Tile::NUMBER))
    }
}

impl TileKind {
    pub fn properties<'a>(&self, assets: &'a Assets) -> Properties<'a> {
        Properties::new(self.class, assets.items(self.properties))
    }
}

/// A loaded tile with its flips, fitted to a box. Positions are measured from the box's bottom left corner.
#[derive(Clone, Copy)]
pub(crate) struct Pose<'a> {
    pub tileset: &'a Tileset,
    pub kind: &'a TileKind,
    pub id: u32,
    /// Where the untrimmed picture goes.
    pub area: Area,
    /// Whether x and y are swapped, which happens before the flips.
    pub transposed: bool,
    pub flips: BVec2,
}

impl Map {
    /// A tile as it stands in a cell, or with `size` in an object.
    #[inline]
    pub fn pose<'a>(&self, assets: &'a Assets, tile: Tile, size: Option<Vec2>) -> Option<Pose<'a>> {
        let tilesets = assets.items(self.tilesets);
        let after = tilesets.partition_point(|tileset| tileset.first_number <= tile.number());
        let tileset = &tilesets[after.checked_sub(1)?];
        let id = tile.number() - tileset.first_number;
        let kind: &TileKind = assets.table.get(tileset.key_of(id))?;

        let room = size.unwrap_or(if tileset.fits_cell == 1 { self.cell_size } else { kind.size });
        let drawn =
            if tileset.keeps_aspect == 1 { kind.size * (room / kind.size).min_element() } else { room };
        let offset = tileset.offset * drawn / kind.size;
        let transposed = tile.0 & Tile::TRANSPOSE != 0;
        let (room, drawn) = if transposed { (room.yx(), drawn.yx()) } else { (room, drawn) };
        let min = vec2(0.0, -room.y) + (room - drawn) / 2.0 + offset;
        Some(Pose {
            tileset,
            kind,
            id,
            area: Area { min, max: min + drawn },
            transposed,
            flips: tile.flips(),
        })
    }
}

impl<'a> Pose<'a> {
    /// Swaps x and y if the tile does.
    #[inline]
    pub fn transpose(&self, point: Vec2) -> Vec2 {
        if self.transposed { point.yx() } else { point }
    }

    /// Where a point of a picture of `size` goes. Both have been through [`Pose::transpose`].
    #[inline]
    pub fn place(&self, point: Vec2, size: Vec2) -> Vec2 {
        self.area.min + Vec2::select(self.flips, size - point, point) * self.area.size() / size
    }

    /// The picture that the tile shows at a time.
    #[inline]
    pub fn frame(&self, assets: &'a Assets, time_ms: u64) -> Option<&'a Frame> {
        let steps = assets.items(self.kind.steps);
        let id = steps.last().map_or(self.id, |last| {
            let time_ms = time_ms.checked_rem(last.end_ms.into()).unwrap_or(0) as u32;
            steps.get(steps.partition_point(|step| step.end_ms <= time_ms)).unwrap_or(&steps[0]).id
        });
        assets.table.get(self.tileset.key_of(id))
    }

    /// The tile's collision shapes, or if it has none, its whole box.
    #[inline]
    pub fn pieces(self, assets: &'a Assets) -> impl Iterator<Item = Piece> {
        let (shapes, size) =
            (assets.items(self.kind.pieces[usize::from(self.transposed)]), self.transpose(self.kind.size));
        let whole = shapes.is_empty().then(|| Piece::filling(self.area, self.kind.solidity));
        shapes.iter().map(move |piece| piece.mapped(|point| self.place(point, size))).chain(whole)
    }

    /// How many cells beyond its own the tile's picture or shapes can reach.
    pub fn reach(&self, cell_size: Vec2) -> u16 {
        let overhang = self.area.size() / self.transpose(self.kind.size) * self.kind.overhang;
        let beyond = (vec2(0.0, -cell_size.y) - self.area.min).max(self.area.max - vec2(cell_size.x, 0.0));
        ((beyond + overhang) / cell_size).ceil().max_element() as u16
    }
}
