//! One scene at one moment, as the painters see it.

use crate::world::{Entity, History, Parent, Transform, World};
use glam::Affine2;

#[derive(Clone, Copy)]
pub(crate) struct Stage<'a> {
    pub world: &'a World,
    pub history: &'a History,
    /// How far the display is through the last tick, from 0 to 1.
    pub blend: f32,
}

impl Stage<'_> {
    /// Where to draw an entity, given the components that a painter's query already has.
    #[inline]
    pub fn place(&self, entity: Entity, transform: Option<&Transform>, parent: Option<&Parent>) -> Affine2 {
        match (transform, parent) {
            (Some(&transform), None) => self.history.blended(entity, transform, self.blend).affine(),
            _ => self.placement(entity),
        }
    }

    /// Where to draw any entity.
    pub fn placement(&self, entity: Entity) -> Affine2 {
        self.history.placement(self.world, entity, self.blend)
    }
}
