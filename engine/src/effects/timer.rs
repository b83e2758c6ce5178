//! The `timer` component, which is also a plain value for a game's own components.

use crate::assets::Name;
use crate::world::{Entity, World, ticks_in};
use serde::{Deserialize, Serialize};

/// Waits, and then sends an event or despawns its entity.
///
/// Inside a game's own component, call [`Timer::tick`] once a tick:
///
/// ```
/// let mut reload = brimful_engine::effects::Timer::every(0.05);
/// assert_eq!([(); 6].map(|()| reload.tick()), [false, false, true, false, false, true]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timer {
    /// How long it runs, in seconds.
    pub seconds: f32,
    /// Whether it starts again each time that it ends.
    pub repeat: bool,
    /// Whether it is held where it is.
    pub paused: bool,
    /// Whether to despawn the entity when it ends.
    pub despawn: bool,
    /// The name in the `TimerEnded` event. With none, no event is sent.
    pub event: Name,
    /// Kept by the engine: the ticks since it started.
    pub elapsed_ticks: f32,
}

/// A `timer` that has an `event` has ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimerEnded {
    /// Whose it is.
    pub entity: Entity,
    /// The timer's `event`.
    pub name: Name,
}

impl Default for Timer {
    fn default() -> Self {
        Self::once(1.0)
    }
}

impl Timer {
    /// Ends once, after `seconds`.
    pub const fn once(seconds: f32) -> Self {
        Self { seconds, repeat: false, paused: false, despawn: false, event: Name::NONE, elapsed_ticks: 0.0 }
    }

    /// Ends again and again, at most once a tick. Parts of a tick carry over, so it does not drift.
    pub const fn every(seconds: f32) -> Self {
        Self { repeat: true, ..Self::once(seconds) }
    }

    /// Moves on by a tick, and says whether it ended in that tick.
    pub fn tick(&mut self) -> bool {
        let length = self.length_ticks();
        if self.paused || self.is_finished() {
            return false;
        }
        self.elapsed_ticks += 1.0;
        let ended = self.elapsed_ticks >= length;
        if ended && self.repeat {
            self.elapsed_ticks %= length;
        }
        ended
    }

    /// Whether it has ended for good.
    pub fn is_finished(&self) -> bool {
        !self.repeat && self.elapsed_ticks >= self.length_ticks()
    }

    /// How much of its time has gone, from 0 to 1.
    pub fn progress(&self) -> f32 {
        (self.elapsed_ticks / self.length_ticks()).min(1.0)
    }

    /// Starts again from nothing.
    pub fn restart(&mut self) {
        self.elapsed_ticks = 0.0;
    }

    fn length_ticks(&self) -> f32 {
        ticks_in(self.seconds).max(1.0)
    }
}

pub(crate) fn run_timers(world: &World) {
    for (entity, timer) in &mut world.query::<(Entity, &mut Timer)>() {
        if !timer.tick() {
            continue;
        }
        if !timer.event.is_none() {
            // A full queue is in the ledger.
            _ = world.send(TimerEnded { entity, name: timer.event });
        }
        if timer.despawn {
            world.despawn(entity);
        }
    }
}
