//! The component that makes an entity move, and what it learns by moving.

use crate::TICK_SECONDS;
use crate::world::Entity;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// The fastest that a body goes along each axis, in pixels a second.
pub const MAX_SPEED: f32 = 1e6;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BodyKind {
    /// Nothing. It is a solid with a friction and a bounce.
    Static,
    /// Its velocity alone. Nothing stops it, and it carries and pushes dynamic bodies.
    Kinematic,
    /// Its velocity, gravity and whatever it hits.
    #[default]
    Dynamic,
}

/// Moves an entity every tick. A dynamic body is stopped by tiles and solids if it, or a child, has a collider.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// `dynamic` falls and collides; `kinematic` keeps its velocity and pushes dynamic bodies aside; `static`
    /// stays where it is.
    pub kind: BodyKind,
    /// In pixels a second, along the world's axes. What a moving platform adds is not part of it.
    pub velocity: Vec2,
    /// In pixels a second squared. Use `[0, 0]` in a game seen from above.
    pub gravity: Vec2,
    /// The speed of fall at which gravity stops adding more, in pixels a second.
    pub max_fall: f32,
    /// How fast the air slows it, a second: at 1, it keeps about a third of its speed after a second.
    pub drag: f32,
    /// In any unit. Dynamic bodies that collide share their momentum by it.
    pub mass: f32,
    /// 0 slides for ever; at 1, the ground slows it as fast as gravity pulls. A contact uses the greater of two.
    pub friction: f32,
    /// The share of its speed that a hit gives back, from 0 to 1. A contact uses the greater of two.
    pub bounce: f32,
    /// The steepest ground that it stands and walks on, in degrees. At 0 it slides down any slope.
    pub max_slope: f32,
    /// Set it to fall through the one-way platform underfoot. The next tick clears it.
    pub drop_through: bool,
    /// Whether its hits send `Collision` events.
    pub report_collisions: bool,
    /// Kept by the engine: what it touched in the last tick.
    pub contacts: Contacts,
}

/// What a dynamic body touched in the last tick. The methods of [`Body`] read it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contacts {
    pub(super) ground: Entity,
    /// Zero in the air.
    pub(super) ground_normal: Vec2,
    pub(super) wall: i8,
    pub(super) ceiling: bool,
    pub(super) crushed: bool,
    /// Whether it was found to overlap a solid, and is to be moved out.
    pub(super) sunk: bool,
}

impl Body {
    /// A body that keeps this velocity, in pixels a second, whatever is in its way.
    pub fn kinematic(velocity: Vec2) -> Self {
        Self { kind: BodyKind::Kinematic, velocity, ..Self::default() }
    }

    /// Whether it is standing on something.
    pub fn on_ground(&self) -> bool {
        self.contacts.ground_normal != Vec2::ZERO
    }

    /// The collider that it is standing on. Tiles are not one.
    pub fn ground(&self) -> Option<Entity> {
        Some(self.contacts.ground).filter(|ground| !ground.is_none())
    }

    /// The unit vector out of the ground that it is standing on.
    pub fn ground_normal(&self) -> Option<Vec2> {
        self.on_ground().then_some(self.contacts.ground_normal)
    }

    /// Whether it ran into a wall, or a slope too steep to walk on.
    pub fn on_wall(&self) -> bool {
        self.contacts.wall != 0
    }

    /// Which side that wall is on: -1 for the left, 1 for the right, or 0.
    pub fn wall_side(&self) -> f32 {
        self.contacts.wall.into()
    }

    /// Whether it hit something overhead.
    pub fn on_ceiling(&self) -> bool {
        self.contacts.ceiling
    }

    /// Whether it is inside a solid with no way out, as when a platform presses it against a wall.
    pub fn crushed(&self) -> bool {
        self.contacts.crushed
    }

    /// Changes its velocity by `impulse` over its mass.
    pub fn push(&mut self, impulse: Vec2) {
        self.velocity += impulse * self.inverse_mass();
    }

    /// Brings the velocity up to date for one tick, and within the limit.
    #[inline]
    pub(super) fn accelerate(&mut self) {
        if self.kind == BodyKind::Dynamic {
            if self.gravity != Vec2::ZERO {
                self.velocity = limited(self.velocity);
                let pull = self.gravity.length();
                let room = self.max_fall - self.velocity.dot(self.gravity) / pull;
                self.velocity += self.gravity * (room / pull).clamp(0.0, TICK_SECONDS);
            }
            if self.drag > 0.0 {
                self.velocity /= 1.0 + self.drag * TICK_SECONDS;
            }
        }
        self.velocity = limited(self.velocity);
    }

    /// Whether it follows the ground, and does not slide on it.
    #[inline]
    pub(super) fn walks(&self) -> bool {
        self.gravity.y > 0.0 && self.max_slope > 0.0
    }

    #[inline]
    pub(super) fn inverse_mass(&self) -> f32 {
        1.0 / if self.mass > 1e-6 { self.mass.min(1e12) } else { 1e-6 }
    }
}

impl Default for Body {
    fn default() -> Self {
        Self {
            kind: BodyKind::Dynamic,
            velocity: Vec2::ZERO,
            gravity: Vec2::new(0.0, 900.0),
            max_fall: MAX_SPEED,
            drag: 0.0,
            mass: 1.0,
            friction: 0.0,
            bounce: 0.0,
            max_slope: 50.0,
            drop_through: false,
            report_collisions: false,
            contacts: Contacts::default(),
        }
    }
}

/// A velocity with no NaN, and within [`MAX_SPEED`].
#[inline]
pub(super) fn limited(velocity: Vec2) -> Vec2 {
    if velocity.x.abs() + velocity.y.abs() <= MAX_SPEED {
        return velocity;
    }
    core::hint::cold_path();
    velocity.map(|speed| if speed.is_nan() { 0.0 } else { speed.clamp(-MAX_SPEED, MAX_SPEED) })
}
