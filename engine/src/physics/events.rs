//! What physics tells a game's systems.

use crate::world::Entity;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A collider began to overlap a trigger, or passed right through it. Two triggers each get one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TriggerEnter {
    /// The entity with the trigger.
    pub trigger: Entity,
    /// The entity with the other collider, or none for tiles.
    pub other: Entity,
}

/// A collider that entered a trigger no longer overlaps it. Either entity may have been despawned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TriggerExit {
    /// The entity with the trigger.
    pub trigger: Entity,
    /// The entity with the other collider, or none for tiles.
    pub other: Entity,
}

/// A body with `report_collisions` hit a solid, or was hit. Resting on one is not a hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Collision {
    /// The entity with the body.
    pub entity: Entity,
    /// The entity with the other body, or with the collider if it belongs to none. None for tiles.
    pub other: Entity,
    /// The unit vector out of the other, towards the body.
    pub normal: Vec2,
    /// How fast they closed along the normal, in pixels a second.
    pub speed: f32,
}
