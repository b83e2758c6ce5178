//! An object as it is stored.

use super::{Area, Map, Piece, Pose, Properties, StoredProperty, Tile};
use crate::assets::{Assets, Name};
use crate::json::Position;
use crate::memory::Span;
use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Mat2, Vec2};

/// What an object was drawn as in Tiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "Tiled's own names")]
pub enum ObjectShape {
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon,
    Polyline,
    Text,
    Tile,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Object {
    pub name: Name,
    pub(super) class: Name,
    /// The key of the prototype that it spawns, or 0 if it stays part of the map.
    pub prototype: u64,
    /// In the map, with its layer's offset.
    pub position: Vec2,
    pub size: Vec2,
    /// Where its position is, from 0 to 1 across its size.
    pub(super) alignment: Vec2,
    /// From its position, before it is turned.
    pub points: Span<Vec2>,
    pub(super) properties: Span<StoredProperty>,
    pub written_at: Position,
    /// In degrees, clockwise about its position.
    pub rotation: f32,
    pub tile: Tile,
    pub id: u32,
    pub layer: u16,
    pub(super) shape: u8,
    /// 0 if it is hidden.
    pub opacity: u8,
}

/// A piece of an object's outline, in the map.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Zone {
    pub piece: Piece,
    pub object: u32,
}

impl Object {
    pub(super) fn blank() -> Self {
        Self { opacity: u8::MAX, ..Self::zeroed() }
    }

    pub fn shape(&self) -> ObjectShape {
        use ObjectShape::*;
        [Rectangle, Ellipse, Capsule, Point, Polygon, Polyline, Text, Tile][usize::from(self.shape)]
    }

    /// From its own space to the map's.
    pub fn placement(&self) -> Affine2 {
        // Exact at right angles, so that turned pixel art stays on the grid.
        let turned = Vec2::from_angle(self.rotation.to_radians());
        let x_axis = if self.rotation % 90.0 == 0.0 { turned.round() } else { turned };
        Affine2 { matrix2: Mat2::from_cols(x_axis, x_axis.perp()), translation: self.position }
    }

    /// Its box, in its own space.
    pub fn frame(&self) -> Area {
        Area::between(-self.alignment * self.size, (1.0 - self.alignment) * self.size)
    }

    /// Its tile, and the map from that pose's space to the map's.
    pub fn pose<'a>(&self, map: &Map, assets: &'a Assets) -> Option<(Pose<'a>, Affine2)> {
        let bottom_left = (Vec2::Y - self.alignment) * self.size;
        Some((
            map.pose(assets, self.tile, Some(self.size))?,
            self.placement() * Affine2::from_translation(bottom_left),
        ))
    }

    pub(super) fn own_properties<'a>(&self, assets: &'a Assets) -> Properties<'a> {
        Properties::new(self.class, assets.items(self.properties))
    }

    /// Its own over those of its tile.
    pub fn properties<'a>(&self, map: &Map, assets: &'a Assets) -> Properties<'a> {
        let own = self.own_properties(assets);
        map.pose(assets, self.tile, None).map_or(own, |pose| own.over(pose.kind.properties(assets)))
    }
}
