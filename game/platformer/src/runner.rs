//! Running, jumping and climbing. Physics does the moving: this only sets the body's velocity and gravity.

use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// How far a stick must lean to count as up or down.
const LEAN: f32 = 0.6;

/// How far above the feet a ladder is felt, in pixels.
const REACH: f32 = 12.0;

/// Lets the player steer an entity's `body`. The entity's position is at its feet.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Runner {
    /// The top speed, in pixels a second.
    pub speed: f32,
    /// How quickly it starts and stops on the ground, in pixels a second squared.
    pub acceleration: f32,
    /// The same in the air.
    pub air_acceleration: f32,
    /// The speed at which a jump leaves the ground, in pixels a second.
    pub jump_speed: f32,
    /// What letting go of the button cuts that to, so that a tap is a short hop.
    pub release_speed: f32,
    /// Gravity on the way up, in pixels a second squared.
    pub rise_gravity: f32,
    /// Gravity on the way down.
    pub fall_gravity: f32,
    /// For how many ticks it can still jump after running off a ledge.
    pub grace_ticks: u8,
    /// For how many ticks a press of jump waits for the ground.
    pub buffer_ticks: u8,
    /// The speed on tiles that have the property `ladder`, in pixels a second.
    pub climb_speed: f32,
    /// Spawned at its feet when it jumps.
    pub jump_effect: ArchetypeRef,
    /// Spawned at its feet when it lands.
    pub land_effect: ArchetypeRef,
    /// Kept by the game: what it is in the middle of.
    pub motion: Motion,
}

/// What a runner remembers from one tick to the next.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Motion {
    grace_left: u8,
    buffer_left: u8,
    stunned_ticks: u16,
    jumping: bool,
    climbing: bool,
    falling: bool,
}

/// Throws a runner, as a spring does, and takes the controls away for `stunned_ticks`.
pub fn throw(cx: &Context, entity: Entity, velocity: Vec2, stunned_ticks: u16) {
    if let Some((mut runner, mut body)) = cx.get_mut::<Runner>(entity).zip(cx.get_mut::<Body>(entity)) {
        runner.motion = Motion { stunned_ticks, ..Motion::default() };
        body.velocity = velocity;
    }
}

pub fn steer(cx: &mut Context) {
    let (input, terrain) = (cx.input(), cx.terrain());
    for (transform, runner, body) in &mut cx.query::<(&Transform, &mut Runner, &mut Body)>() {
        let feet = transform.position;
        if runner.motion.stunned_ticks > 0 {
            runner.motion.stunned_ticks -= 1;
            runner.run(body, if body.on_ground() { 0.0 } else { body.velocity.x });
            continue;
        }
        let stick = vec2(input.axis("move_x"), input.axis("move_y"));
        runner.run(body, stick.x * runner.speed);
        runner.climb(body, &terrain, feet, stick);

        if input.pressed("jump") && stick.y > LEAN && is_on_ledge(&terrain, feet) {
            body.drop_through = true;
        } else if runner.jump(body, input) {
            _ = cx.spawn_at(runner.jump_effect, feet);
        }
    }
}

impl Runner {
    fn run(&self, body: &mut Body, wanted_speed: f32) {
        let acceleration = if body.on_ground() { self.acceleration } else { self.air_acceleration };
        let step = TICK_SECONDS * acceleration.max(0.0);
        body.velocity.x += (wanted_speed - body.velocity.x).clamp(-step, step);
        body.gravity.y = if body.velocity.y < 0.0 { self.rise_gravity } else { self.fall_gravity };
    }

    fn climb(&mut self, body: &mut Body, terrain: &Terrain<'_>, feet: Vec2, stick: Vec2) {
        let way = if stick.y.abs() > LEAN { stick.y.signum() } else { 0.0 };
        let ahead = feet + Vec2::Y * if way > 0.0 { 1.0 } else { -REACH };
        let on_ladder = terrain.touches(feet.min(ahead), feet.max(ahead), "ladder");
        let holds_on = way != 0.0 || self.motion.climbing && stick.x.abs() < LEAN;
        let climbing = on_ladder && holds_on && !self.motion.jumping;

        if climbing && let Some(grid) = terrain.grid() {
            let middle =
                grid.origin + (((feet - grid.origin) / grid.cell_size).floor() + 0.5) * grid.cell_size;
            body.velocity = vec2((middle.x - feet.x) * 0.25 / TICK_SECONDS, way * self.climb_speed);
            body.gravity.y = 0.0;
            body.drop_through = way > 0.0;
        } else if self.motion.climbing {
            body.velocity.y = 0.0;
        }
        self.motion.climbing = climbing;
    }

    /// Says whether a jump began.
    fn jump(&mut self, body: &mut Body, input: Input<'_>) -> bool {
        let motion = &mut self.motion;
        let has_footing = motion.climbing || body.on_ground() && body.velocity.y > -self.release_speed;
        let begins =
            (input.pressed("jump") || motion.buffer_left > 0) && (has_footing || motion.grace_left > 0);

        motion.grace_left = if has_footing { self.grace_ticks } else { motion.grace_left.saturating_sub(1) };
        motion.buffer_left =
            if input.pressed("jump") { self.buffer_ticks } else { motion.buffer_left.saturating_sub(1) };

        if begins {
            *motion = Motion { jumping: true, ..Motion::default() };
            (body.velocity.y, body.gravity.y) = (-self.jump_speed, self.rise_gravity);
        } else if motion.jumping && !input.held("jump") {
            body.velocity.y = body.velocity.y.max(-self.release_speed);
        }
        motion.jumping &= body.velocity.y < 0.0;
        begins
    }
}

fn is_on_ledge(terrain: &Terrain<'_>, feet: Vec2) -> bool {
    terrain.touches(feet, feet + Vec2::Y, "one_way")
}

/// Picks the clip that suits the body. Whatever stuns a runner picks its clip too.
pub fn animate(cx: &mut Context) {
    let mut runners = cx.query::<(&Transform, &mut Runner, &Body, &mut Sprite, &mut Animator)>();
    for (transform, runner, body, sprite, animator) in &mut runners {
        let motion = &mut runner.motion;
        let landed = motion.falling && body.on_ground();
        motion.falling = !body.on_ground() && body.velocity.y > runner.release_speed;
        if landed {
            _ = cx.spawn_at(runner.land_effect, transform.position);
        }

        animator.speed = if motion.climbing && body.velocity.y == 0.0 { 0.0 } else { 1.0 };
        if motion.stunned_ticks > 0 {
            continue;
        }
        let running = body.velocity.x.abs() > 1.0 && !motion.climbing;
        if running {
            sprite.flip_x = body.velocity.x < 0.0;
        }
        let clip = match body.on_ground() {
            _ if motion.climbing => "climb",
            false if body.velocity.y < 0.0 => "jump",
            false => "fall",
            true if running => "run",
            true if landed || animator.clip() == "land".into() && !animator.is_finished() => "land",
            true => "idle",
        };
        animator.play = clip.into();
    }
}
