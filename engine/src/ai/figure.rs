//! An entity as a brain knows it: where its middle is, how big it is and how it can be moved.

use crate::TICKS_PER_SECOND;
use crate::physics::{Body, BodyKind, Collider, Shape};
use crate::world::{Entity, Parent, Transform, World};
use glam::Vec2;

#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub entity: Entity,
    /// That of its collider, if it has one. An entity's own position is often at its feet.
    pub center: Vec2,
    pub size: Vec2,
}

impl Figure {
    pub fn of(world: &World, entity: Entity) -> Self {
        let placement = world.placement(entity);
        let (offset, size) = match world.get::<Collider>(entity) {
            Some(Collider { offset, shape: Shape::Box(size), .. }) => (offset, size),
            Some(Collider { offset, shape: Shape::Circle(radius), .. }) => {
                (offset, Vec2::splat(2.0 * radius))
            }
            None => (Vec2::ZERO, Vec2::ZERO),
        };
        let scale = Vec2::new(placement.x_axis.length(), placement.y_axis.length());
        Self { entity, center: placement.transform_point2(offset), size: (size * scale).abs() }
    }

    /// Has it move by `step` in this tick: through its body if it has one, so that it collides and carries.
    pub fn glide(self, world: &World, step: Vec2) {
        if let Some(mut body) =
            world.get_mut::<Body>(self.entity).filter(|body| body.kind != BodyKind::Static)
        {
            body.velocity = step * TICKS_PER_SECOND as f32;
        } else if step != Vec2::ZERO {
            let to_local = |parent: Parent| world.placement(parent.0).matrix2.inverse() * step;
            let step = world.get(self.entity).map_or(step, to_local);
            if let Some(mut transform) = world.get_mut::<Transform>(self.entity).filter(|_| step.is_finite())
            {
                transform.position += step;
            }
        }
    }
}
