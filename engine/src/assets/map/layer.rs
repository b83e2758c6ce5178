//! A layer as it is stored.

use super::tree::Node;
use super::{Properties, Solidity, StoredProperty};
use crate::assets::{Assets, Frame, Name};
use crate::memory::Span;
use crate::platform::{Blend, Color};
use bytemuck::{Pod, Zeroable};
use glam::{BVec2, Vec2};

/// A layer of tiles, of objects or of one picture. Groups are not kept.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Layer {
    /// What its blocks, or its picture, are stored under.
    pub(super) key: u64,
    pub name: Name,
    pub(super) class: Name,
    pub offset: Vec2,
    pub parallax: Vec2,
    pub(super) properties: Span<StoredProperty>,
    /// Its tile objects that the map draws.
    pub object_tree: Span<Node>,
    /// With its opacity. Clear if it is hidden.
    pub tint: Color,
    pub solidity: Solidity,
    /// Added to the map's own draw layer.
    pub draw_layer: i16,
    /// How many cells beyond their own its tiles can reach.
    pub reach: u16,
    pub(super) flags: u32,
}

impl Layer {
    pub(super) const TILES: u32 = 1;
    pub(super) const REPEAT: [u32; 2] = [1 << 1, 1 << 2];
    pub(super) const Y_SORT: u32 = 1 << 3;
    pub(super) const INDEX_ORDER: u32 = 1 << 4;
    pub(super) const ADD: u32 = 1 << 5;
    pub(super) const MULTIPLY: u32 = 1 << 6;

    #[inline]
    pub fn has_tiles(&self) -> bool {
        self.has(Self::TILES)
    }

    pub fn picture<'a>(&self, assets: &'a Assets) -> Option<&'a Frame> {
        assets.table.get(self.key)
    }

    pub fn repeats(&self) -> BVec2 {
        Self::REPEAT.map(|flag| self.has(flag)).into()
    }

    /// Whether its tiles and objects stand among the sprites of a draw layer that sorts by y.
    pub fn sorts_by_y(&self) -> bool {
        self.has(Self::Y_SORT)
    }

    /// Whether its objects are drawn as they are listed, and not from the top down.
    pub fn draws_in_order(&self) -> bool {
        self.has(Self::INDEX_ORDER)
    }

    pub fn blend(&self) -> Blend {
        let blends = [(Self::ADD, Blend::Add), (Self::MULTIPLY, Blend::Multiply)];
        blends.into_iter().find(|&(flag, _)| self.has(flag)).map_or(Blend::Normal, |(_, blend)| blend)
    }

    /// A layer with parallax is nowhere in particular, so nothing can meet it.
    #[inline]
    pub fn is_in_world(&self) -> bool {
        self.parallax == Vec2::ONE
    }

    pub fn properties<'a>(&self, assets: &'a Assets) -> Properties<'a> {
        Properties::new(self.class, assets.items(self.properties))
    }

    #[inline]
    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    pub(super) fn set(&mut self, flag: u32, on: bool) {
        self.flags = if on { self.flags | flag } else { self.flags & !flag };
    }
}
