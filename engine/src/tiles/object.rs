//! The objects of a map, as a game sees them.

use super::{ObjectShape, PlacedMap, Properties, Tile};
use crate::assets::map::{Area, Object};
use crate::assets::{Assets, Name};
use crate::world::{Entity, World};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Marks an entity that a map's object spawned.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FromMap {
    pub map: Entity,
    /// The object's place in the map's list.
    pub object: u32,
}

/// An object as it was drawn in Tiled. Positions and sizes are in the world.
#[derive(Clone, Copy)]
pub struct MapObject<'a> {
    pub(super) placed: PlacedMap<'a>,
    pub(crate) object: &'a Object,
}

impl<'a> MapObject<'a> {
    /// The object that spawned an entity, while its map lasts. Panics as [`PlacedMap::of`] does.
    pub fn of(world: &'a World, assets: &'a Assets, entity: Entity) -> Option<Self> {
        let FromMap { map, object } = world.get(entity)?;
        Self::in_map(PlacedMap::of(world, assets, map)?, object)
    }

    pub(super) fn in_map(placed: PlacedMap<'a>, index: u32) -> Option<Self> {
        Some(Self { placed, object: placed.assets.items(placed.map.objects).get(index as usize)? })
    }

    /// Its name. One that has none and that a property refers to is named by its id, as in `#12`.
    pub fn name(&self) -> Name {
        self.object.name
    }

    /// The name of its layer.
    pub fn layer(&self) -> Name {
        self.placed.layers()[usize::from(self.object.layer)].name
    }

    /// Its class and custom properties, over those of its template and its tile.
    pub fn properties(&self) -> Properties<'a> {
        self.object.properties(self.placed.map, self.placed.assets)
    }

    /// What it was drawn as.
    pub fn shape(&self) -> ObjectShape {
        self.object.shape()
    }

    /// The tile of a tile object, and otherwise [`Tile::EMPTY`].
    pub fn tile(&self) -> Tile {
        self.object.tile
    }

    /// Tiled's X and Y: the top left corner, or for a tile object the point that its tileset aligns it by.
    pub fn position(&self) -> Vec2 {
        self.placed.in_world(self.object.position)
    }

    /// In degrees, clockwise about its position.
    pub fn rotation(&self) -> f32 {
        self.object.rotation
    }

    /// Tiled's Width and Height, which are 0 for a point, a polygon and a polyline.
    pub fn size(&self) -> Vec2 {
        self.object.size * self.placed.scale.abs()
    }

    /// The corners of a polygon or a polyline.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Vec2> + DoubleEndedIterator + Clone + use<'a> {
        let object = *self;
        self.placed.assets.items(self.object.points).iter().map(move |&point| object.to_world(point))
    }

    /// The top left and bottom right corners of the upright box around it.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        let corners = self.object.frame().corners().map(|corner| self.to_world(corner));
        let area = Area::around(self.points()).or(Area::around(corners));
        area.map_or_else(Default::default, |area| (area.min, area.max))
    }

    fn to_world(self, point: Vec2) -> Vec2 {
        self.placed.in_world(self.object.placement().transform_point2(point))
    }
}
