//! One map where it stands in the world, with the tiles that code has changed.

use super::changes::Changes;
use super::cursor::Cursor;
use super::{MapObject, Properties, Tile, TileError, Tilemap};
use crate::assets::map::{Area, Layer, MAX_SIDE, Map};
use crate::assets::{Assets, Name};
use crate::platform::Color;
use crate::world::{Entity, World};
use glam::{Affine2, IVec2, Vec2, vec2};

/// A map where its entity stood when this was made. Cells are numbered as Tiled numbers them: by column and row
/// from the origin. A layer is given by its name, and `""` stands for the first layer of tiles.
///
/// ```
/// # use brimful_engine::prelude::*;
/// # use brimful_testkit::Fixture;
/// # use serde_json::json;
/// # let tileset = json!({"image": "cave.png", "tilewidth": 2, "tileheight": 2, "tilecount": 1, "tiles": [{"id": 0, "type": "solid"}]});
/// # let fixture = Fixture::new(1, 1).picture("maps/cave.png", &["WW", "WW"]).json("maps/cave.tsj", tileset);
/// # let mut console = fixture.config("preload", json!(["maps/cave.tsj"])).boot();
/// # let cx = console.context();
/// // maps/cave.tsj is a tileset of 2 by 2 pixels, whose first tile has the class "solid".
/// let entity = cx.world.spawn((Tilemap::blank("cave", [8, 8]),)).unwrap();
/// let (map, rock) = (cx.map(entity).unwrap(), Tile::new(0));
/// map.set_tile("", [3, 1], rock.flipped_y()).unwrap();
///
/// assert_eq!(map.tile("", [3, 1]).unflipped(), rock);
/// assert!(map.tile_properties(rock).unwrap().is_set("solid"));
/// assert!(cx.terrain().is_solid(vec2(6.5, 2.5), vec2(7.5, 3.5)));
/// ```
#[derive(Clone, Copy)]
pub struct PlacedMap<'a> {
    pub(crate) assets: &'a Assets,
    pub(crate) map: &'a Map,
    pub(super) changes: Changes<'a>,
    entity: Entity,
    pub(crate) origin: Vec2,
    pub(crate) scale: Vec2,
    pub(super) cells: IVec2,
}

/// A tile in a cell of a map.
#[derive(Clone, Copy)]
pub struct PlacedTile<'a> {
    /// The entity that shows the map.
    pub map: Entity,
    /// The name of the tile's layer.
    pub layer: Name,
    /// Its column and row.
    pub cell: [i32; 2],
    /// The tile, with its flips.
    pub tile: Tile,
    /// Its class and custom properties.
    pub properties: Properties<'a>,
}

impl<'a> PlacedMap<'a> {
    /// `None` if the map is not loaded.
    pub(crate) fn new(
        world: &'a World,
        assets: &'a Assets,
        entity: Entity,
        tilemap: &Tilemap,
        placement: Affine2,
    ) -> Option<Self> {
        let (map, axes) = (assets.map(tilemap.map)?, placement.matrix2);
        let is_upright = axes.x_axis.y == 0.0 && axes.y_axis.x == 0.0;
        Some(Self {
            assets,
            map,
            changes: Changes::new(world, (entity, tilemap.map.hash())),
            entity,
            origin: placement.translation,
            scale: if is_upright {
                vec2(axes.x_axis.x, axes.y_axis.y)
            } else {
                vec2(axes.x_axis.length(), axes.y_axis.length())
            },
            cells: tilemap
                .size
                .map_or(map.cells, |size| IVec2::from(size.map(i32::from)).min(IVec2::splat(MAX_SIDE))),
        })
    }

    /// The map that an entity shows, if that is loaded.
    ///
    /// # Panics
    /// While a query is writing `Transform` or [`Tilemap`].
    pub fn of(world: &'a World, assets: &'a Assets, entity: Entity) -> Option<Self> {
        Self::new(world, assets, entity, &world.get(entity)?, world.placement(entity))
    }

    /// The entity that shows it.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// Its top left cell, which only in an infinite map is other than `[0, 0]`.
    pub fn first_cell(&self) -> [i32; 2] {
        self.map.first_cell.into()
    }

    /// How many columns and rows it has.
    pub fn size(&self) -> [i32; 2] {
        self.cells.into()
    }

    /// The size of a cell, in world pixels.
    pub fn cell_size(&self) -> Vec2 {
        self.map.cell_size * self.scale.abs()
    }

    /// The top left and bottom right corners of its cells, in the world.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        let area = self.area_of_cells().mapped(|point| self.in_world(point));
        (area.min, area.max)
    }

    /// As [`PlacedMap::bounds`], grown to hold its layers' offsets and, unless `tiles_only`, its pictures and
    /// tile objects.
    pub fn drawn_bounds(&self, tiles_only: bool) -> (Vec2, Vec2) {
        let cells = self.area_of_cells();
        let of_layer = |layer: &Layer| match (layer.picture(self.assets), layer.object_tree.len()) {
            _ if layer.has_tiles() => Some(cells.mapped(|corner| corner + layer.offset)),
            _ if tiles_only => None,
            (Some(picture), _) => Some(Area::between(layer.offset, layer.offset + picture.size())),
            (None, len) => self.assets.items(layer.object_tree).get(len / 2).map(|root| root.area),
        };
        let area = self
            .layers()
            .iter()
            .filter(|layer| layer.tint.a > 0)
            .filter_map(of_layer)
            .fold(cells, Area::union);
        let area = area.mapped(|point| self.in_world(point));
        (area.min, area.max)
    }

    /// The cell at a point of the world. It may be outside the map.
    pub fn cell_at(&self, point: Vec2) -> [i32; 2] {
        (self.in_map(point) / self.map.cell_size).floor().as_ivec2().into()
    }

    /// The middle of a cell, in the world.
    pub fn center_of(&self, cell: [i32; 2]) -> Vec2 {
        self.in_world((IVec2::from(cell).as_vec2() + 0.5) * self.map.cell_size)
    }

    /// The background colour that it has in Tiled, which the engine does not draw.
    pub fn background(&self) -> Option<Color> {
        Some(self.map.background).filter(|color| color.a > 0)
    }

    /// The map's own custom properties.
    pub fn properties(&self) -> Properties<'a> {
        Properties::new(Name::NONE, self.assets.items(self.map.properties))
    }

    /// The custom properties of a layer of any kind.
    pub fn layer_properties(&self, layer: impl Into<Name>) -> Option<Properties<'a>> {
        let name = layer.into();
        self.layers().iter().find(|layer| layer.name == name).map(|layer| layer.properties(self.assets))
    }

    /// Its objects as Tiled lists them, those that spawned entities included.
    pub fn objects(&self) -> impl Iterator<Item = MapObject<'a>> + use<'a> {
        let placed = *self;
        self.assets.items(self.map.objects).iter().map(move |object| MapObject { placed, object })
    }

    /// The tile that Tiled shows with this ID in the tileset of this name.
    pub fn tile_of(&self, tileset: impl Into<Name>, id: u32) -> Option<Tile> {
        let name = tileset.into();
        self.assets
            .items(self.map.tilesets)
            .iter()
            .find(|tileset| tileset.name == name)
            .map(|tileset| tileset.tile(id))
    }

    /// The class and custom properties of a tile, if it is loaded.
    pub fn tile_properties(&self, tile: Tile) -> Option<Properties<'a>> {
        self.map.pose(self.assets, tile, None).map(|pose| pose.kind.properties(self.assets))
    }

    /// What a cell holds now. It is empty outside the map, and in a layer that the map does not have.
    pub fn tile(&self, layer: impl Into<Name>, cell: [i32; 2]) -> Tile {
        let cell = IVec2::from(cell);
        self.locate(layer.into(), cell).map_or(Tile::EMPTY, |layer| Cursor::new(self, layer).tile(cell))
    }

    /// Changes a cell. Drawing and queries follow at once, those of a [`Terrain`](super::Terrain) made earlier too.
    pub fn set_tile(&self, layer: impl Into<Name>, cell: [i32; 2], tile: Tile) -> Result<(), TileError> {
        let cell = IVec2::from(cell);
        let layer = self.locate(layer.into(), cell)?;
        let reach = match self.map.pose(self.assets, tile, None) {
            Some(pose) => pose.reach(self.map.cell_size),
            None if tile.is_empty() => 0,
            None => return Err(TileError::NotLoaded),
        };
        if Cursor::new(self, layer).tile(cell) == tile {
            return Ok(());
        }
        self.changes.set(layer, cell, tile, reach).map_err(TileError::Full)
    }

    fn locate(&self, name: Name, cell: IVec2) -> Result<usize, TileError> {
        let is_meant = |layer: &Layer| layer.has_tiles() && (name.is_none() || layer.name == name);
        let layer = self.layers().iter().position(is_meant).ok_or(TileError::NoLayer)?;
        let first = self.map.first_cell;
        if cell.cmpge(first).all() && cell.cmplt(first + self.cells).all() {
            Ok(layer)
        } else {
            Err(TileError::Outside)
        }
    }

    #[inline]
    pub(crate) fn layers(&self) -> &'a [Layer] {
        self.assets.items(self.map.layers)
    }

    #[inline]
    pub(crate) fn in_world(&self, point: Vec2) -> Vec2 {
        self.origin + point * self.scale
    }

    #[inline]
    pub(super) fn in_map(&self, point: Vec2) -> Vec2 {
        (point - self.origin) / self.scale
    }

    fn area_of_cells(&self) -> Area {
        let [min, max] = [self.map.first_cell, self.map.first_cell + self.cells]
            .map(|cell| cell.as_vec2() * self.map.cell_size);
        Area { min, max }
    }
}
