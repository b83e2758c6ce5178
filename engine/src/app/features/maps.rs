//! How a game reaches tile maps.

use crate::app::{Context, Game, Phase};
use crate::assets::{Name, Origin};
use crate::graphics::map::paint_maps;
use crate::memory::Limit;
use crate::scene::populate_maps;
use crate::tiles::{
    FromMap, MAX_MAPS, MapObject, Patch, PlacedMap, Terrain, Tile, TileError, Tilemap, forget_stale_changes,
};
use crate::world::Entity;
use core::fmt;
use glam::Affine2;

pub(super) fn register(game: &mut Game) {
    game.component::<Tilemap>("tilemap").paint_entities(paint_maps);
    game.registry.entity_key::<FromMap>("map_object").shelf::<Patch>(
        "tile_patches",
        Limit::TilePatches,
        |budget| budget.tile_patches,
    );
    game.system_in(Phase::Simulate, "maps", advance).prepare_scenes(|cx| settle(cx));
}

fn advance(cx: &mut Context) {
    let mut colliding = 0;
    for tilemap in cx.query_mut::<&mut Tilemap>() {
        tilemap.progress.ticks = tilemap.progress.ticks.wrapping_add(1);
        colliding += usize::from(tilemap.collides);
    }
    if colliding > MAX_MAPS {
        cx.warnings
            .once("maps", |f| write!(f, "this scene is over the limit of {MAX_MAPS} maps that collide"));
    }
    settle(cx);
}

/// Catches up with the maps that code has spawned, despawned and moved.
fn settle(cx: &Context) {
    forget_stale_changes(cx);
    // The ledger logs a shortfall when the tick ends.
    populate_maps(cx, &cx.assets, |_: Origin<'_>, _: &dyn fmt::Display| {});
    for (entity, tilemap) in &mut cx.query::<(Entity, &mut Tilemap)>() {
        let placed = PlacedMap::new(cx, &cx.assets, entity, tilemap, cx.placement(entity));
        tilemap.progress.stood = placed.map(|placed| [placed.origin, placed.scale]);
    }
}

impl Context {
    /// The maps of the top scene, to ask what is where.
    pub fn terrain(&self) -> Terrain<'_> {
        Terrain::new(self, &self.assets)
    }

    /// The map that an entity shows, as [`PlacedMap::of`].
    pub fn map(&self, entity: Entity) -> Option<PlacedMap<'_>> {
        PlacedMap::of(self, &self.assets, entity)
    }

    /// The object that spawned an entity, for its size, its points and its properties, as [`MapObject::of`].
    pub fn map_object(&self, entity: Entity) -> Option<MapObject<'_>> {
        MapObject::of(self, &self.assets, entity)
    }

    /// As [`PlacedMap::set_tile`], but it also works inside a query that writes transforms, and logs each kind of
    /// failure once.
    pub fn set_tile(
        &self,
        map: Entity,
        layer: impl Into<Name>,
        cell: [i32; 2],
        tile: Tile,
    ) -> Result<(), TileError> {
        // What has been despawned in this tick makes room at once.
        forget_stale_changes(self);
        let placed = self
            .get(map)
            .and_then(|tilemap| PlacedMap::new(self, &self.assets, map, &tilemap, Affine2::IDENTITY));
        let result = placed.ok_or(TileError::NoMap).and_then(|placed| placed.set_tile(layer, cell, tile));
        result.inspect_err(|error| match *error {
            TileError::Full(shortfall) => self.warnings.shortfall(shortfall, "setting a tile"),
            _ => self.warnings.once(("tile", core::mem::discriminant(error)), |f| {
                write!(f, "cannot set the tile at {cell:?}: {error}")
            }),
        })
    }
}
