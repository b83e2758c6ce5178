//! What a tick can ask about the top scene's maps: what is solid, and what kind of tile is where.

use super::{FromMap, MapObject, Obstacle, PlacedMap, PlacedTile, Property, Tilemap};
use crate::assets::map::{Area, Piece, Solidity, search};
use crate::assets::{Assets, Name};
use crate::world::{Entity, Transform, World};
use glam::{Affine2, Vec2};

/// How many maps that collide a scene can have.
pub const MAX_MAPS: usize = 32;

/// The maps of the top scene that collide, where they stood when it was made. A query costs in proportion to its
/// box. Hidden layers count, and layers with parallax do not.
#[derive(Clone)]
pub struct Terrain<'a> {
    world: &'a World,
    maps: heapless::Vec<PlacedMap<'a>, MAX_MAPS>,
}

impl<'a> Terrain<'a> {
    /// Notes where each map is. Inside a query that writes transforms, that is where physics last saw it.
    ///
    /// # Panics
    /// While a query is writing [`Tilemap`].
    pub fn new(world: &'a World, assets: &'a Assets) -> Self {
        let mut terrain = Self { world, maps: heapless::Vec::new() };
        let placed = world.entities_with_rare::<Tilemap>().filter_map(|entity| {
            let tilemap = &world.get::<Tilemap>(entity).filter(|tilemap| tilemap.collides)?;
            let placement = if world.is_being_written::<Transform>() {
                let [translation, scale] = tilemap.progress.stood?;
                Affine2 { translation, ..Affine2::from_scale(scale) }
            } else {
                world.placement(entity)
            };
            PlacedMap::new(world, assets, entity, tilemap, placement)
        });
        terrain.maps.extend(placed.take(MAX_MAPS));
        terrain
    }

    /// Each of the maps.
    pub fn maps(&self) -> &[PlacedMap<'a>] {
        &self.maps
    }

    /// The top left and bottom right corners of the box around all of the maps' cells.
    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        self.maps.iter().map(PlacedMap::bounds).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// Gives every obstacle whose bounding box overlaps or touches the box.
    pub fn obstacles(&self, min: Vec2, max: Vec2, mut each: impl FnMut(Obstacle)) {
        self.solid_pieces(Area { min, max }, |Piece { sides: [left, right], top, bottom, solidity }| {
            each(Obstacle { left, right, top, bottom, one_way: solidity == Solidity::ONE_WAY });
        });
    }

    /// Whether the inside of the box meets anything solid, other than one-way platforms.
    pub fn is_solid(&self, min: Vec2, max: Vec2) -> bool {
        let (area, mut solid) = (Area { min, max }, false);
        self.solid_pieces(area, |piece| solid |= piece.solidity == Solidity::SOLID && piece.overlaps(area));
        solid
    }

    /// The cells of the first map, for finding paths.
    pub fn grid(&self) -> Option<TileGrid<'_>> {
        let map = self.maps.first()?;
        let [columns, rows] = map.size().map(|count| count as u32);
        Some(TileGrid { origin: map.bounds().0, cell_size: map.cell_size(), columns, rows, terrain: self })
    }

    /// Whether the inside of the box meets a tile or an object on which `property`
    /// [is set](super::Properties::is_set). A tile with collision shapes is met only there.
    pub fn touches(&self, min: Vec2, max: Vec2, property: impl Into<Name>) -> bool {
        let (name, mut touches) = (property.into(), false);
        self.tiles_in(min, max, |tile| touches |= tile.properties.is_set(name));
        self.objects_in(min, max, |object| touches |= object.properties().is_set(name));
        touches
    }

    /// Gives each tile that the inside of the box meets, back to front.
    pub fn tiles_in(&self, min: Vec2, max: Vec2, mut each: impl FnMut(PlacedTile<'a>)) {
        let area = Area { min, max };
        for placed in &self.maps {
            for (index, layer) in placed
                .layers()
                .iter()
                .enumerate()
                .filter(|(_, layer)| layer.has_tiles() && layer.is_in_world())
            {
                placed.tiles_near(
                    index,
                    area.mapped(|point| placed.in_map(point) - layer.offset),
                    |cell, tile, pose, corner| {
                        let to_world = |point| placed.in_world(corner + point + layer.offset);
                        if pose.pieces(placed.assets).any(|piece| piece.mapped(to_world).overlaps(area)) {
                            let properties = pose.kind.properties(placed.assets);
                            each(PlacedTile {
                                map: placed.entity(),
                                layer: layer.name,
                                cell: cell.into(),
                                tile,
                                properties,
                            });
                        }
                    },
                );
            }
        }
    }

    /// The front tile at a point.
    pub fn tile_at(&self, point: Vec2) -> Option<PlacedTile<'a>> {
        let mut front = None;
        self.tiles_in(point, point, |tile| front = Some(tile));
        front
    }

    /// The value of a property at a point: an object's, or else that of the front tile that has it.
    pub fn property_at(&self, point: Vec2, property: impl Into<Name>) -> Option<Property> {
        let (name, mut value) = (property.into(), None);
        self.tiles_in(point, point, |tile| value = tile.properties.get(name).or(value));
        self.objects_in(point, point, |object| value = object.properties().get(name).or(value));
        value
    }

    /// The first object with this name. It looks through them all.
    pub fn object(&self, name: impl Into<Name>) -> Option<MapObject<'a>> {
        let name = name.into();
        self.maps.iter().flat_map(PlacedMap::objects).find(|object| object.name() == name && !name.is_none())
    }

    /// The object that spawned an entity.
    pub fn object_of(&self, entity: Entity) -> Option<MapObject<'a>> {
        let FromMap { map, object } = self.world.get(entity)?;
        MapObject::in_map(*self.maps.iter().find(|placed| placed.entity() == map)?, object)
    }

    /// Gives an object once for each of its pieces that the inside of the box meets.
    fn objects_in(&self, min: Vec2, max: Vec2, mut each: impl FnMut(MapObject<'a>)) {
        let area = Area { min, max };
        for placed in &self.maps {
            zones_near(placed, area, |piece, object| {
                MapObject::in_map(*placed, object)
                    .filter(|_| piece.overlaps(area))
                    .into_iter()
                    .for_each(&mut each);
            });
        }
    }

    #[inline]
    fn solid_pieces(&self, area: Area, mut each: impl FnMut(Piece)) {
        let mut offer = |piece: Piece| {
            if piece.solidity.blocks() && piece.sides[0] < piece.sides[1] && piece.area().meets(area) {
                each(piece);
            }
        };
        for placed in &self.maps {
            for (index, layer) in placed.layers().iter().enumerate() {
                if layer.has_tiles() && layer.is_in_world() && layer.solidity != Solidity::OPEN {
                    placed.tiles_near(
                        index,
                        area.mapped(|point| placed.in_map(point) - layer.offset),
                        |_, _, pose, corner| {
                            for piece in pose.pieces(placed.assets) {
                                let piece =
                                    Piece { solidity: piece.solidity.within(layer.solidity), ..piece };
                                offer(piece.mapped(|point| placed.in_world(corner + point + layer.offset)));
                            }
                        },
                    );
                }
            }
            zones_near(placed, area, |piece, _| offer(piece));
        }
    }
}

/// Gives the pieces of objects that may meet a box, in the world, each with its object's index.
fn zones_near(placed: &PlacedMap<'_>, area: Area, mut each: impl FnMut(Piece, u32)) {
    let (zones, tree) = (placed.assets.items(placed.map.zones), placed.assets.items(placed.map.zone_tree));
    search(tree, area.mapped(|point| placed.in_map(point)), &mut |index| {
        each(zones[index].piece.mapped(|point| placed.in_world(point)), zones[index].object);
    });
}

/// A map's cells, as open or blocked.
#[derive(Clone, Copy)]
pub struct TileGrid<'a> {
    /// The top left corner of cell (0, 0), in the world.
    pub origin: Vec2,
    /// The size of a cell, in world pixels.
    pub cell_size: Vec2,
    /// How many cells across.
    pub columns: u32,
    /// How many cells down.
    pub rows: u32,
    terrain: &'a Terrain<'a>,
}

impl TileGrid<'_> {
    /// Whether anything solid reaches into a cell. Cells outside the grid are blocked.
    pub fn is_blocked(&self, column: i32, row: i32) -> bool {
        // The margin keeps rounding from counting a neighbour, and the search to the one cell.
        let center = self.origin + (Vec2::new(column as f32, row as f32) + 0.5) * self.cell_size;
        let half = self.cell_size * (0.5 - 1.0 / 64.0);
        column as u32 >= self.columns
            || row as u32 >= self.rows
            || self.terrain.is_solid(center - half, center + half)
    }
}
