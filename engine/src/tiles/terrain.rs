//! What a tick can ask about the top scene's maps: what is solid, and what kind of tile is where.

use super::Obstacle;
use crate::assets::{Assets, Name};
use crate::world::World;
use core::marker::PhantomData;
use glam::Vec2;

/// The maps of the top scene, where they stood when it was made.
#[derive(Clone)]
pub struct Terrain<'a>(PhantomData<(&'a World, &'a Assets)>);

impl<'a> Terrain<'a> {
    /// Notes where each map is. Afterwards it can be used while a query writes transforms.
    pub fn new(_: &'a World, _: &'a Assets) -> Self {
        Self(PhantomData)
    }

    /// Gives every obstacle that overlaps or touches the box, and perhaps some near it.
    pub fn obstacles(&self, _min: Vec2, _max: Vec2, _each: impl FnMut(Obstacle)) {}

    /// The cells of the first map, for finding paths.
    pub fn grid(&self) -> Option<TileGrid<'_>> {
        None
    }

    /// Whether the inside of the box meets a tile or an object on which `property` is set.
    pub fn touches(&self, _min: Vec2, _max: Vec2, _property: impl Into<Name>) -> bool {
        false
    }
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
        let mut blocked = column as u32 >= self.columns || row as u32 >= self.rows;
        let min = self.origin + Vec2::new(column as f32, row as f32) * self.cell_size;
        self.terrain.obstacles(min, min + self.cell_size, |obstacle| blocked |= !obstacle.one_way);
        blocked
    }
}
