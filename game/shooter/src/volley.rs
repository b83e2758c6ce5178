//! Bullets that leave together: one, a row, a fan, a ring or a flower. The ship and its foes all fire these.

use crate::flight::{Flight, direction};
use crate::polarity::Polarity;
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// The shape of a burst of bullets.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Volley {
    /// The archetype to fire.
    bullet: ArchetypeRef,
    /// How each one flies. Its `heading` is added to that of the gun.
    flight: Flight,
    /// How many arms are spread evenly round the circle.
    arms: u16,
    /// How many bullets each arm has.
    pub count: u16,
    /// The angle from an arm's first bullet to its last, in degrees.
    spread: f32,
    /// The distance from an arm's first bullet to its last, in pixels.
    width: f32,
    /// How much slower an arm's outermost bullets are, from 0 to 1. It bends a fan into a petal.
    bow: f32,
    /// How far from the gun they start, in pixels.
    radius: f32,
    /// Whether every second arm has the opposite colour.
    striped: bool,
}

impl Default for Volley {
    fn default() -> Self {
        Self {
            bullet: ArchetypeRef::NONE,
            flight: Flight::default(),
            arms: 1,
            count: 1,
            spread: 0.0,
            width: 0.0,
            bow: 0.0,
            radius: 0.0,
            striped: false,
        }
    }
}

impl Volley {
    /// The same volley, curving the other way.
    pub fn mirrored(self) -> Self {
        Self { flight: self.flight.mirrored(), ..self }
    }

    /// Fires from `origin`, with the first arm along `heading`, for as long as there is room.
    pub fn fire(&self, cx: &Context, origin: Vec2, heading: f32, polarity: Polarity) {
        for arm in 0..self.arms {
            let heading = heading + 360.0 * f32::from(arm) / f32::from(self.arms);
            let polarity = if self.striped && arm % 2 == 1 { polarity.opposite() } else { polarity };
            for side in self.sides() {
                let mut flight = self.flight.paced(1.0 - self.bow * side * side);
                flight.heading += heading + side * self.spread / 2.0;
                let ahead = direction(flight.heading);
                let position = origin + ahead * self.radius + ahead.perp() * side * self.width / 2.0;
                if cx.spawn_with(self.bullet, (Transform::at(position), flight, polarity)).is_err() {
                    return;
                }
            }
        }
    }

    /// Each bullet's place across its arm, from -1 to 1.
    fn sides(&self) -> impl Iterator<Item = f32> {
        let last = f32::from(self.count) - 1.0;
        (0..self.count).map(move |index| (2.0 * f32::from(index) - last) / last.max(1.0))
    }
}
