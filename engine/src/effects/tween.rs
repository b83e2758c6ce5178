//! The `tween` component, which is also a plain value for a game's own components.

use super::{Ease, set_color};
use crate::assets::Name;
use crate::platform::Color;
use crate::world::{Entity, History, Transform, World, ticks_in};
use core::ops::{Add, Mul};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Changes its entity smoothly. Each thing that it changes is given as `[from, to]`.
///
/// Inside a game's own component, call [`Tween::tick`] once a tick:
///
/// ```
/// use brimful_engine::effects::{Ease, Tween};
/// let mut fade = Tween::new(1.0, Ease::InQuad);
/// (0..30).for_each(|_| _ = fade.tick());
/// assert_eq!(fade.between(0.0, 100.0), 25.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tween {
    /// How long it takes from one end to the other, in seconds.
    pub seconds: f32,
    /// How long it waits at the start, once, in seconds.
    pub delay: f32,
    /// How it is paced.
    pub ease: Ease,
    /// What it does at the end.
    pub repeat: Repeat,
    /// Added to the entity's position, in pixels. Anything else can move the entity meanwhile.
    pub position: Option<[Vec2; 2]>,
    /// Added to the entity's rotation, in degrees.
    pub rotation: Option<[f32; 2]>,
    /// The entity's scale.
    pub scale: Option<[Vec2; 2]>,
    /// The tint of the entity's sprite, or the colour of its text.
    pub tint: Option<[Color; 2]>,
    /// Whether to despawn the entity when it ends.
    pub despawn: bool,
    /// The name in the `TweenEnded` event. With none, no event is sent.
    pub event: Name,
    /// Kept by the engine: how far it has got.
    pub progress: TweenProgress,
}

/// What a tween does at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Repeat {
    /// Stays there.
    #[default]
    Once,
    /// Jumps back and goes again.
    Loop,
    /// Comes back the way that it went, and goes again. It ends each time that it is back.
    PingPong,
}

/// How far a tween has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TweenProgress {
    ticks: f32,
    /// What it last did to its entity.
    applied: Option<Applied>,
}

/// Sums are made afresh from the origin each tick, so that no rounding builds up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Applied {
    amount: f32,
    position: Vec2,
    rotation: f32,
}

/// A `tween` that has an `event` has ended, or has finished a round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TweenEnded {
    /// Whose it is.
    pub entity: Entity,
    /// The tween's `event`.
    pub name: Name,
}

impl Default for Tween {
    fn default() -> Self {
        Self::new(1.0, Ease::Linear)
    }
}

impl Tween {
    /// Runs once, and changes nothing by itself.
    pub fn new(seconds: f32, ease: Ease) -> Self {
        Self {
            seconds,
            delay: 0.0,
            ease,
            repeat: Repeat::Once,
            position: None,
            rotation: None,
            scale: None,
            tint: None,
            despawn: false,
            event: Name::NONE,
            progress: TweenProgress::default(),
        }
    }

    /// Moves on by a tick, and says whether it ended, or finished a round, in that tick.
    pub fn tick(&mut self) -> bool {
        if self.is_finished() {
            return false;
        }
        self.progress.ticks += 1.0;
        let ended = self.legs() >= if self.repeat == Repeat::PingPong { 2.0 } else { 1.0 };
        match self.repeat {
            Repeat::Loop if ended => self.progress.ticks -= self.leg_ticks(),
            Repeat::PingPong if ended => self.progress.ticks -= 2.0 * self.leg_ticks(),
            _ => {}
        }
        ended
    }

    /// How much of the change is made by now: 0 at the start and 1 at the end.
    pub fn amount(&self) -> f32 {
        let legs = self.legs();
        self.ease.at(if self.repeat == Repeat::PingPong { legs.min(2.0 - legs) } else { legs })
    }

    /// The number or vector that it has reached on the way between two.
    pub fn between<T: Add<Output = T> + Mul<f32, Output = T>>(&self, from: T, to: T) -> T {
        mix([from, to], self.amount())
    }

    /// Whether it has ended for good.
    pub fn is_finished(&self) -> bool {
        self.repeat == Repeat::Once && self.legs() >= 1.0
    }

    /// Starts again from the beginning.
    pub fn restart(&mut self) {
        self.progress.ticks = 0.0;
    }

    /// Where its `position` starts and ends, in the space of its entity's parent.
    pub(super) fn track(&self) -> Option<[Vec2; 2]> {
        self.position.zip(self.progress.applied).map(|(ends, applied)| ends.map(|end| applied.position + end))
    }

    /// Takes back what it has added to `transform`. It adds it afresh before the entity is next drawn.
    pub(crate) fn let_go(&mut self, transform: &mut Transform) {
        if let Some(Applied { amount, .. }) = self.progress.applied.take() {
            transform.position -= self.position.map_or(Vec2::ZERO, |ends| mix(ends, amount));
            transform.rotation -= self.rotation.map_or(0.0, |ends| mix(ends, amount));
        }
    }

    fn leg_ticks(&self) -> f32 {
        ticks_in(self.seconds).max(1.0)
    }

    fn legs(&self) -> f32 {
        (self.progress.ticks - ticks_in(self.delay)) / self.leg_ticks()
    }

    fn apply(&mut self, world: &World, entity: Entity) {
        let amount = self.amount();
        let mut applied = Applied { amount, ..Applied::default() };
        if let Some(mut transform) = world.get_mut::<Transform>(entity) {
            let last = self.progress.applied;
            if let Some(ends) = self.position {
                applied.position = last.map_or(transform.position, |last| {
                    last.position + (transform.position - (last.position + mix(ends, last.amount)))
                });
                transform.position = applied.position + mix(ends, amount);
            }
            if let Some(ends) = self.rotation {
                applied.rotation = last.map_or(transform.rotation, |last| {
                    last.rotation + (transform.rotation - (last.rotation + mix(ends, last.amount)))
                });
                transform.rotation = applied.rotation + mix(ends, amount);
            }
            if let Some(ends) = self.scale {
                transform.scale = mix(ends, amount);
            }
        }
        if let Some([from, to]) = self.tint {
            set_color(world, entity, from.lerp(to, amount));
        }
        self.progress.applied = Some(applied);
    }
}

/// Exact at both ends.
fn mix<T: Add<Output = T> + Mul<f32, Output = T>>([from, to]: [T; 2], amount: f32) -> T {
    from * (1.0 - amount) + to * amount
}

pub(crate) fn run_tweens(world: &World, history: &History) {
    for (entity, tween) in &mut world.query::<(Entity, &mut Tween)>() {
        if tween.is_finished() {
            continue;
        }
        let ended = tween.tick();
        tween.apply(world, entity);
        if !ended {
            continue;
        }
        if tween.repeat == Repeat::Loop && tween.position.is_some() {
            // The jump back is not drawn as a sweep.
            history.forget(entity);
        }
        if !tween.event.is_none() {
            // A full queue is in the ledger.
            _ = world.send(TweenEnded { entity, name: tween.event });
        }
        if tween.despawn {
            world.despawn(entity);
        }
    }
}

/// Puts entities with new tweens at their starts, before they are first drawn.
pub(crate) fn start_tweens(world: &World) {
    for (entity, tween) in &mut world.query::<(Entity, &mut Tween)>() {
        if tween.progress.applied.is_none() {
            tween.apply(world, entity);
        }
    }
}
