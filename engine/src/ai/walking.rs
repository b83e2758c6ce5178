//! Moving along the ground, seen from the side. A walker sets only its sideways speed, and jumps.

use super::brain::Progress;
use super::thinking::{Actor, Aim};
use crate::TICKS_PER_SECOND;
use crate::assets::machine::State;
use crate::physics::{Body, Filter};
use glam::Vec2;

/// Nearer than this, in pixels, is there.
pub(super) const THERE: f32 = 0.02;

impl Actor<'_> {
    /// Takes a step of at most `stride` pixels.
    pub fn walk(&mut self, aim: Aim, stride: f32, state: &State, body: Body) -> Progress {
        let (here, facing) = (self.figure.center, 1f32.copysign(self.brain.facing.x));
        let (mut step, mut progress) = match aim {
            Aim::Stay => (0.0, Progress::Going),
            Aim::Onward => (facing * stride, Progress::Going),
            Aim::Toward(goal, near) => {
                let remaining = ((goal.x - here.x).abs() - near).max(0.0);
                let progress = if remaining <= stride + THERE { Progress::Arrived } else { Progress::Going };
                (
                    if remaining > THERE { remaining.min(stride).copysign(goal.x - here.x) } else { 0.0 },
                    progress,
                )
            }
            Aim::Away(threat, far) if threat.distance(here) >= far => (0.0, Progress::Arrived),
            Aim::Away(threat, _) => (stride.copysign(here.x - threat.x), Progress::Going),
        };
        let mut jump = None;
        if step != 0.0 {
            self.brain.facing = Vec2::X * step.signum();
            if body.wall_side() == step.signum() {
                // It keeps pressing, so that it still feels the wall and goes over the top when it is high enough.
                jump = state.jump.get().filter(|_| body.on_ground());
                if body.on_ground() && jump.is_none() {
                    progress = Progress::Blocked;
                }
            } else if body.on_ground() && !state.drops.is_on() && self.is_at_ledge(step, &body) {
                (step, progress) = (0.0, Progress::Blocked);
            }
        }
        if let Some(mut body) = self.around.world.get_mut::<Body>(self.figure.entity) {
            body.velocity.x = step * TICKS_PER_SECOND as f32;
            body.velocity.y = jump.map_or(body.velocity.y, |speed| -speed);
        }
        progress
    }

    /// Whether there is nothing under where its toe will be, as far down as a slope that it can walk would go.
    fn is_at_ledge(&self, step: f32, body: &Body) -> bool {
        let (size, center) = (self.figure.size, self.figure.center);
        let toe = center + Vec2::X * ((size.x * 0.5).copysign(step) + step);
        let steepest = libm::tanf(body.max_slope.clamp(0.0, 70.0).to_radians());
        // On a slope a box stands on its heel, so the whole of its width counts.
        let below = toe + Vec2::Y * (size.y * 0.5 + (size.x + step.abs()) * steepest + 1.0);
        let finds =
            |filter: Filter| (self.around.raycast)(toe, below, filter.ignoring(self.figure.entity)).is_some();
        !finds(Filter::TILES) && !finds(Filter::SOLIDS)
    }
}
