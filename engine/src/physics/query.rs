//! Rays and overlaps against colliders and tiles. They hold no loan, so they work inside any query that is not
//! writing colliders.

use super::figure::{Figure, Impact, SLOP, Solid};
use super::finder::{Finder, figure_of};
use super::{Collider, Layers, Shape, Tiles, WORLD_LIMIT};
use crate::world::{Entity, Transform, World};
use glam::Vec2;

/// What a ray or an overlap can find. A layer's name, an array of names and [`Layers`] all convert to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    layers: Layers,
    ignored: Entity,
}

impl Filter {
    /// Tiles and every solid collider. Triggers are found only on layers that are asked for by name.
    pub const SOLIDS: Self = Self { layers: Layers::ALL, ignored: Entity::NONE };
    /// Only tiles. Colliders are not looked at.
    pub const TILES: Self = Self { layers: Layers::TILES, ignored: Entity::NONE };

    /// The same, without the colliders of `entity` and its descendants.
    pub const fn ignoring(self, entity: Entity) -> Self {
        Self { ignored: entity, ..self }
    }

    /// Gives the collider in a slot, and whether it is one-way, if the filter takes it in.
    fn colliders(self, world: &World, moving: bool) -> impl Fn(usize) -> Option<(Entity, Figure, bool)> {
        let everything = self.layers.contains("all");
        move |slot| {
            let entity = world.viewed_at(slot)?;
            let collider = world.get::<Collider>(entity)?;
            let wanted = everything && !collider.trigger || self.layers.lists(collider.layer);
            if !wanted || !self.ignored.is_none() && world.lineage(entity).any(|one| one == self.ignored) {
                return None;
            }
            Some((entity, figure_of(world, entity, &collider, moving)?, collider.one_way))
        }
    }
}

impl From<Layers> for Filter {
    fn from(layers: Layers) -> Self {
        Self { layers, ignored: Entity::NONE }
    }
}

impl From<&str> for Filter {
    fn from(layer: &str) -> Self {
        [layer].into()
    }
}

impl<const N: usize> From<[&str; N]> for Filter {
    fn from(layers: [&str; N]) -> Self {
        Layers::new(layers).into()
    }
}

/// The first thing in a ray's way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// The entity with the collider, or [`Entity::NONE`] for a tile.
    pub entity: Entity,
    /// Where the ray meets it.
    pub point: Vec2,
    /// The unit vector out of its surface there.
    pub normal: Vec2,
    /// From the ray's start, in pixels.
    pub distance: f32,
}

pub(crate) fn raycast(
    world: &World,
    finder: &Finder,
    tiles: Tiles<'_>,
    from: Vec2,
    to: Vec2,
    filter: Filter,
) -> Option<RayHit> {
    let (start, path) = (Figure::point(from), to - from);
    if !(from.abs().cmplt(Vec2::splat(WORLD_LIMIT)).all() && path.is_finite()) {
        return None;
    }
    let path = path * (4.0 * WORLD_LIMIT / path.abs().max_element()).min(1.0);
    let mut first: Option<(Entity, Impact)> = None;
    if filter.layers.contains_tiles() {
        if tiles.any(start.area(), |obstacle| !obstacle.one_way && obstacle.overlaps(&start)) {
            let normal = -path.normalize_or(Vec2::Y);
            return Some(RayHit { entity: Entity::NONE, point: from, normal, distance: 0.0 });
        }
        first = tiles.cast(&start, path, 0.0, true).map(|impact| (Entity::NONE, impact));
    }
    if filter.layers != Layers::TILES && path != Vec2::ZERO {
        let moving = world.is_being_written::<Transform>();
        let collider_in = filter.colliders(world, moving);
        // In a dead heat a tile wins, and then the lowest slot.
        let rank = |entity: Entity, impact: Impact| (impact.time, !entity.is_none(), entity.slot());
        finder.along(world, moving, from, path, |slot| {
            if let Some((entity, figure, one_way)) = collider_in(slot)
                && let Some(impact) = figure.cast(&start, path, 0.0)
                && impact.sunk <= SLOP
                && (!one_way || impact.is_from_above())
                && first.is_none_or(|(other, first)| rank(entity, impact) < rank(other, first))
            {
                first = Some((entity, impact));
            }
            first.map_or(1.0, |(_, impact)| impact.time)
        });
    }
    first.map(|(entity, Impact { time, normal, .. })| RayHit {
        entity,
        point: from + path * time,
        normal,
        distance: path.length() * time,
    })
}

pub(crate) fn overlaps<'w>(
    world: &'w World,
    finder: &'w Finder,
    tiles: Tiles<'_>,
    center: Vec2,
    shape: Shape,
    filter: Filter,
) -> impl Iterator<Item = Entity> + use<'w> {
    let figure = shape.at(center);
    let in_tiles = figure.is_some_and(|figure| {
        filter.layers.contains_tiles() && tiles.any(figure.area(), |obstacle| obstacle.overlaps(&figure))
    });
    let moving = world.is_being_written::<Transform>();
    let collider_in = filter.colliders(world, moving);
    let mut colliders = figure.filter(|_| filter.layers != Layers::TILES).map(|figure| {
        let near = finder.within(world, moving, figure.area()).filter_map(collider_in);
        near.filter_map(move |(entity, other, _)| other.overlaps(&figure).then_some(entity))
    });
    in_tiles
        .then_some(Entity::NONE)
        .into_iter()
        .chain(core::iter::from_fn(move || colliders.as_mut()?.next()))
}
