//! Where entities are: their own transforms, their parents', and those of a tick ago.

#![forbid(unsafe_code)]

use super::{Entity, World};
use crate::memory::{OutOfMemory, filled};
use alloc::boxed::Box;
use core::cell::Cell;
use glam::{Affine2, Mat2, Vec2};
use serde::{Deserialize, Serialize};

/// How long a chain of parents can be.
pub const MAX_ANCESTORS: usize = 64;

/// Where an entity is, relative to its parent if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    /// In pixels, with y down.
    pub position: Vec2,
    /// In degrees, clockwise.
    pub rotation: f32,
    /// Along the entity's own x and y.
    pub scale: Vec2,
}

impl Transform {
    /// Upright and at its own size, at `position`.
    pub const fn at(position: Vec2) -> Self {
        Self { position, rotation: 0.0, scale: Vec2::ONE }
    }

    /// The unit vector along the entity's own x. Exact at right angles, so turned pixel art stays on the grid.
    #[inline]
    pub fn direction(&self) -> Vec2 {
        let quarters = self.rotation / 90.0;
        if quarters as i32 as f32 == quarters {
            [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][quarters as i32 as usize % 4]
        } else {
            Vec2::from_angle(self.rotation.to_radians())
        }
    }

    /// The map from the entity's own space to its parent's.
    #[inline]
    pub fn affine(&self) -> Affine2 {
        let x_axis = if self.rotation == 0.0 { Vec2::X } else { self.direction() };
        Affine2 {
            matrix2: Mat2::from_cols(x_axis * self.scale.x, x_axis.perp() * self.scale.y),
            translation: self.position,
        }
    }

    /// Part of the way from `earlier`, turning the short way round. A flip of scale happens at once.
    #[inline]
    fn blended_from(self, earlier: Self, blend: f32) -> Self {
        let (turn, remaining) = (turn_between(earlier.rotation, self.rotation), 1.0 - blend);
        let growth = Vec2::select(
            (self.scale * earlier.scale).cmplt(Vec2::ZERO),
            Vec2::ZERO,
            self.scale - earlier.scale,
        );
        Self {
            position: self.position - (self.position - earlier.position) * remaining,
            rotation: self.rotation - turn * remaining,
            scale: self.scale - growth * remaining,
        }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::at(Vec2::ZERO)
    }
}

/// The short way round from one angle to another, in degrees.
#[inline]
pub(crate) fn turn_between(from: f32, to: f32) -> f32 {
    let turn = to - from;
    if turn.abs() > 180.0 { libm::remainderf(turn, 360.0) } else { turn }
}

/// Makes an entity's transform relative to another's, and despawns it when that one goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parent(pub Entity);

impl World {
    /// The map from an entity's own space to the world's, through all its parents.
    ///
    /// # Panics
    /// While a query is writing [`Transform`].
    pub fn placement(&self, entity: Entity) -> Affine2 {
        self.placement_by(entity, |_, transform| transform)
    }

    /// Where an entity is in the world. Panics as [`World::placement`] does.
    pub fn position(&self, entity: Entity) -> Option<Vec2> {
        self.contains(entity).then(|| self.placement(entity).translation)
    }

    /// An entity, then its parent, and so on, up to the limit.
    pub(crate) fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        core::iter::successors(Some(entity), |&child| self.get::<Parent>(child).map(|parent| parent.0))
            .take(MAX_ANCESTORS + 2)
    }

    fn placement_by(&self, entity: Entity, adjust: impl Fn(Entity, Transform) -> Transform) -> Affine2 {
        let own = |entity| self.get::<Transform>(entity).map(|transform| adjust(entity, transform).affine());
        self.lineage(entity)
            .filter_map(own)
            .reduce(|child, parent| parent * child)
            .unwrap_or(Affine2::IDENTITY)
    }

    /// Despawns the descendants of despawned entities.
    pub(crate) fn despawn_orphans(&mut self) {
        let (_, parents) = self.pools.of::<Parent>();
        while self.despawned.take() && parents.meter.used() > 0 {
            for child in parents.present.iter(self.slots.reach()).map(|slot| self.entity_at(slot)) {
                if self
                    .get::<Parent>(child)
                    .is_some_and(|Parent(parent)| !parent.is_none() && !self.contains(parent))
                {
                    self.despawn(child);
                }
            }
        }
    }
}

/// Each entity's transform at the start of the tick, so that a display of any rate can draw between ticks.
/// It is not state: no tick reads it.
pub(crate) struct History(Box<[Cell<(u32, Transform)>]>);

impl History {
    pub const BYTES_PER_ENTITY: usize = size_of::<(u32, Transform)>();

    pub fn new(entities: usize) -> Result<Self, OutOfMemory> {
        filled(entities, Cell::default()).map(Self)
    }

    pub fn record(&self, world: &mut World) {
        let transforms = world.query_mut::<(Entity, &Transform)>();
        transforms.for_each(|(entity, &transform)| self.0[entity.slot()].set((entity.creation, transform)));
    }

    /// Has the entity drawn where it is until the next tick, as a new one is.
    pub fn forget(&self, entity: Entity) {
        if let Some(earlier) = self.0.get(entity.slot()).filter(|earlier| earlier.get().0 == entity.creation)
        {
            earlier.take();
        }
    }

    /// An entity's `transform`, `blend` of the way through the tick.
    #[inline]
    pub fn blended(&self, entity: Entity, transform: Transform, blend: f32) -> Transform {
        if blend >= 1.0 {
            return transform;
        }
        let (creation, earlier) = self.0[entity.slot()].get();
        if creation == entity.creation { transform.blended_from(earlier, blend) } else { transform }
    }

    /// [`World::placement`], `blend` of the way through the tick.
    pub fn placement(&self, world: &World, entity: Entity, blend: f32) -> Affine2 {
        world.placement_by(entity, |entity, transform| self.blended(entity, transform, blend))
    }
}
