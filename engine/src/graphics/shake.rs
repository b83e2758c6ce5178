//! Camera shake: an offset of whole pixels, added to the view only when it is drawn.

use crate::world::{Entity, Random, World, ticks_in};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Shakes the view when its entity appears, and is then removed. Things in screen space keep still.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shake {
    /// How far the view moves at first, in screen pixels.
    pub pixels: f32,
    /// How long it takes to die away, in seconds.
    pub seconds: f32,
}

impl Default for Shake {
    fn default() -> Self {
        Self { pixels: 3.0, seconds: 0.3 }
    }
}

/// The shake that is going on.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Shaking {
    pixels: f32,
    ticks_left: f32,
    /// Its own numbers, so that the game's are the same with or without shaking.
    random: Random,
    pub offset: Vec2,
}

impl Shaking {
    /// A shake takes over only from one that is no stronger by now.
    pub fn start(&mut self, Shake { pixels, seconds }: Shake) {
        if pixels >= self.pixels && seconds > 0.0 {
            (self.pixels, self.ticks_left) = (pixels.min(1024.0), ticks_in(seconds).clamp(1.0, 1e6));
        }
    }

    fn advance(&mut self) {
        if self.ticks_left <= 0.0 {
            self.offset = Vec2::ZERO;
            return;
        }
        // Roughly across from the last, so that every tick shows.
        let across = (-self.offset).try_normalize().unwrap_or(Vec2::Y);
        self.offset = (Vec2::from_angle(self.random.between(-1.0..1.0)).rotate(across) * self.pixels).round();
        self.pixels *= (1.0 - 1.0 / self.ticks_left).max(0.0);
        self.ticks_left -= 1.0;
    }
}

pub(crate) fn run_shakes(world: &World) {
    let mut shaking = world.state_mut::<Shaking>();
    for (entity, &shake) in &mut world.query::<(Entity, &Shake)>() {
        shaking.start(shake);
        world.remove::<Shake>(entity);
    }
    shaking.advance();
}
