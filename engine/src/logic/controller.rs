//! The `controller` component. Physics does the moving: this only sets the body's velocity.

use crate::TICK_SECONDS;
use crate::assets::SoundRef;
use crate::input::Input;
use crate::physics::{Body, BodyKind};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// For how many ticks a jump is still allowed after a ledge, and a press waits for the ground.
const FORGIVING_TICKS: u8 = 6;

/// The share of a jump's speed that is left when the button is let go, so that a tap is a hop.
const RELEASED_SPEED: f32 = 0.45;

/// Lets a player steer the entity's `body`. One that is dynamic and has gravity runs by the axis `move_x`, and
/// jumps by the action `jump`. Any other is seen from above, and goes by the axes `move_x` and `move_y`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Controller {
    /// Whose input it takes, counting from 0.
    pub player: u8,
    /// The top speed, in pixels a second.
    pub speed: f32,
    /// How quickly it starts and stops, in pixels a second squared.
    pub acceleration: f32,
    /// The speed at which a jump leaves the ground, in pixels a second. At 0 it cannot jump.
    pub jump: f32,
    /// Played at each jump.
    pub jump_sound: SoundRef,
    /// Whether to set the sprite's `flip_x` when it goes left.
    pub flip: bool,
    /// Kept by the engine: how far it is from jumping.
    pub footing: Footing,
}

impl Default for Controller {
    fn default() -> Self {
        Self {
            player: 0,
            speed: 90.0,
            acceleration: 900.0,
            jump: 0.0,
            jump_sound: SoundRef::NONE,
            flip: true,
            footing: Footing::default(),
        }
    }
}

/// What a controller remembers of the ground and of the button.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Footing {
    ground_ticks: u8,
    press_ticks: u8,
    rising: bool,
}

/// What a controller did in one tick.
pub(crate) struct Steered {
    /// Which way the player leans.
    pub way: Vec2,
    pub jumped: bool,
    /// The clips that would suit it, the best first.
    pub clips: &'static [&'static str],
}

impl Controller {
    pub(crate) fn steer(&mut self, body: &mut Body, input: Input<'_>) -> Steered {
        let (input, step) = (input.player(self.player.into()), self.acceleration.max(0.0) * TICK_SECONDS);
        if body.kind != BodyKind::Dynamic || body.gravity == Vec2::ZERO {
            let way = input.direction("move_x", "move_y");
            body.velocity += (way * self.speed - body.velocity).clamp_length_max(step);
            let clips: &[_] = match way.y {
                _ if way == Vec2::ZERO => &["idle"],
                y if -y > way.x.abs() => &["walk_up", "walk"],
                y if y > way.x.abs() => &["walk_down", "walk"],
                _ => &["walk"],
            };
            return Steered { way, jumped: false, clips };
        }
        let way = Vec2::X * input.axis("move_x");
        body.velocity.x += (way.x * self.speed - body.velocity.x).clamp(-step, step);
        let jumped = self.jump > 0.0 && self.leap(body, input);
        let clips: &[_] = match body.on_ground() && !jumped {
            true if way == Vec2::ZERO => &["idle"],
            true => &["walk"],
            false if body.velocity.y > 0.0 => &["fall", "jump"],
            false => &["jump"],
        };
        Steered { way, jumped, clips }
    }

    /// Says whether a jump began.
    fn leap(&mut self, body: &mut Body, input: Input<'_>) -> bool {
        let count_down = |now, ticks: u8| if now { FORGIVING_TICKS } else { ticks.saturating_sub(1) };
        let footing = &mut self.footing;
        footing.ground_ticks = count_down(body.on_ground(), footing.ground_ticks);
        footing.press_ticks = count_down(input.pressed("jump"), footing.press_ticks);
        let begins = footing.ground_ticks > 0 && footing.press_ticks > 0;
        if begins {
            *footing = Footing { rising: true, ..Footing::default() };
            body.velocity.y = -self.jump;
        } else if footing.rising && !input.held("jump") {
            body.velocity.y = body.velocity.y.max(-self.jump * RELEASED_SPEED);
        }
        footing.rising &= body.velocity.y < 0.0;
        begins
    }
}
