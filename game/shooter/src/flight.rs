//! How foes, bullets and shots move: along a heading, with changes of speed and turns on the way.
//!
//! A heading is in degrees clockwise from straight down, the way that foes face. So 90 is left and 180 is up.

use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// How far outside the screen a thing is out of sight, in pixels.
const MARGIN: f32 = 24.0;

/// Moves the entity, and despawns it once it is off the screen and heading away.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Flight {
    /// In degrees clockwise from straight down.
    pub heading: f32,
    /// In pixels a second.
    pub speed: f32,
    /// Up to 4 changes of course, flown in turn. After the last it goes straight on.
    legs: List<Leg, 4>,
    /// Whether the entity turns to face its heading.
    faces: bool,
}

/// A stretch of a flight, over which its speed and heading change evenly.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
struct Leg {
    /// How long it lasts, in seconds.
    seconds: f32,
    /// The speed at its end, in pixels a second. Unless it is given, the speed stays as it is.
    speed: Option<f32>,
    /// How far it turns in all, in degrees clockwise.
    turn: f32,
}

impl Flight {
    /// The same flight with left and right swapped.
    pub fn mirrored(mut self) -> Self {
        self.heading = -self.heading;
        self.legs.iter_mut().for_each(|leg| leg.turn = -leg.turn);
        self
    }

    /// The same flight with every speed multiplied by `pace`.
    pub fn paced(mut self, pace: f32) -> Self {
        self.speed *= pace;
        self.legs.iter_mut().flat_map(|leg| &mut leg.speed).for_each(|speed| *speed *= pace);
        self
    }

    /// Moves on by a tick, and gives the step to take.
    pub fn step(&mut self) -> Vec2 {
        if let Some(leg) = self.legs.first_mut() {
            let share = TICK_SECONDS / leg.seconds.max(TICK_SECONDS);
            self.speed += (leg.speed.unwrap_or(self.speed) - self.speed) * share;
            self.heading += leg.turn * share;
            leg.turn -= leg.turn * share;
            leg.seconds -= TICK_SECONDS;
            if leg.seconds <= 0.0 {
                self.legs.remove(0);
            }
        }
        direction(self.heading) * self.speed * TICK_SECONDS
    }
}

/// The unit vector along a heading.
pub fn direction(heading: f32) -> Vec2 {
    Vec2::from_angle(heading.to_radians()).perp()
}

/// The heading that leads from one point to another.
pub fn heading_to(from: Vec2, to: Vec2) -> f32 {
    (from - to).perp().to_angle().to_degrees()
}

/// Whether a point can be seen.
pub fn is_on_screen(cx: &Context, point: Vec2) -> bool {
    point == point.clamp(Vec2::ZERO, cx.screen_size())
}

pub fn fly(cx: &mut Context) {
    let (least, most) = (Vec2::splat(-MARGIN), cx.screen_size() + MARGIN);
    for (entity, transform, flight) in &mut cx.query::<(Entity, &mut Transform, &mut Flight)>() {
        let step = flight.step();
        transform.position += step;
        if flight.faces {
            transform.rotation = flight.heading;
        }
        let overshoot = transform.position - transform.position.clamp(least, most);
        if overshoot.dot(step) > 0.0 {
            cx.despawn(entity);
        }
    }
}
