//! How a dynamic body follows its own velocity: it sweeps, and at each hit it lands, slides or bounces.

use super::body::limited;
use super::figure::{Area, SLOP, SUNK};
use super::roster::{LEEWAY, NONE};
use super::step::{Among, Hit, Step};
use super::{Body, Collision};
use crate::TICK_SECONDS;
use crate::memory::{Buffer, Shortfall};
use crate::world::Entity;
use glam::Vec2;

/// How many hits a body can have in one turn. What is left of its path after that is lost.
const MAX_HITS: usize = 8;

/// How many turns a body gets. It takes another after waiting for a body in its way to move first.
const TURNS: usize = 3;

/// How many bodies have their neighbours fetched at once.
const MOVERS_AHEAD: usize = 128;

/// What a hit needs to know of the other side.
#[derive(Default)]
struct Other {
    velocity: Vec2,
    inverse_mass: f32,
    friction: f32,
    bounce: f32,
}

impl Step<'_, '_> {
    pub fn move_bodies(&mut self) -> Result<(), Shortfall> {
        let (count, mut waiting) = (self.roster.movers.len(), Buffer::new(self.arena));
        for mover in 0..count {
            if mover % MOVERS_AHEAD == 0 {
                self.links.prefetch(mover..count.min(mover + MOVERS_AHEAD), self.roster.parts);
            }
            if self.links.of(mover..mover + 1).is_empty() && self.tiles.0.is_none() {
                self.roster.shift(mover, self.roster.movers[mover].body.velocity * TICK_SECONDS);
                self.roster.movers[mover].seconds_left = 0.0;
                continue;
            }
            self.set_off(mover);
            self.take_turn(mover, true)?;
            if self.roster.movers[mover].seconds_left > 0.0 {
                waiting.push(mover as u32)?;
            }
        }
        for turn in 1..TURNS {
            // Going to and fro lets a queue move up whichever way it faces.
            waiting.reverse();
            for &mover in &*waiting {
                if self.roster.movers[mover as usize].seconds_left > 0.0 {
                    self.take_turn(mover as usize, turn + 1 < TURNS)?;
                }
            }
        }
        Ok(())
    }

    /// The small moves that come before its own: out of a crowd, and below the top of a one-way platform.
    fn set_off(&mut self, mover: usize) {
        let state = &self.roster.movers[mover];
        let (crowding, dropping) = (state.crowding, state.body.drop_through && state.was_on_ground);
        if crowding != Vec2::ZERO {
            let path = crowding.clamp_length_max(LEEWAY / 2.0);
            if let Some(Hit { impact, .. }) = self.advance(mover, path, Among::Uncrowded).1 {
                let rest = path * (1.0 - impact.time);
                self.advance(mover, rest.reject_from_normalized(impact.normal), Among::Uncrowded);
            }
        }
        if dropping {
            self.advance(mover, Vec2::Y * 4.0 * SLOP, Among::Neighbors);
        }
    }

    /// Moves along `path` to the first hit or the edge of its room, and says what share of the path that was.
    #[inline]
    fn advance(&mut self, mover: usize, path: Vec2, among: Among) -> (f32, Option<Hit>) {
        let state = &self.roster.movers[mover];
        let allowed = share_within(state.room, state.shift, path);
        let hit = self.sweep(mover, path * allowed, among);
        let share = allowed * hit.map_or(1.0, |hit| hit.impact.time);
        self.roster.shift(mover, path * share);
        (share, hit)
    }

    fn take_turn(&mut self, mover: usize, may_wait: bool) -> Result<(), Shortfall> {
        let mut earlier_normal = Vec2::ZERO;
        for _ in 0..MAX_HITS {
            let state = &self.roster.movers[mover];
            let velocity = heading(&state.body);
            if velocity == Vec2::ZERO {
                break;
            }
            let (share, hit) = self.advance(mover, velocity * state.seconds_left, Among::Neighbors);
            let Some(hit) = hit else { break };
            self.roster.movers[mover].seconds_left *= 1.0 - share;
            let normal = hit.impact.normal;
            self.collide(mover, hit)?;
            // If it hit a dynamic body, whether that has yet to move.
            let other = self.roster.parts.get(hit.part as usize).map_or(NONE, |part| part.mover);
            let yields = self.roster.movers.get(other as usize).map(|other| other.seconds_left > 0.0);
            let body = &mut self.roster.movers[mover].body;
            let inward = -1e-3 * velocity.abs().element_sum();
            if heading(body).dot(normal) < inward && (yields.is_some() || heading(body) == velocity) {
                if yields == Some(true) && may_wait {
                    return Ok(());
                }
                // It keeps pressing on what is in its way, and slides along that for the rest of the tick.
                let along = heading(body).reject_from_normalized(normal);
                let rest = along * self.roster.movers[mover].seconds_left;
                if let (_, Some(hit)) = self.advance(mover, rest, Among::Neighbors) {
                    self.collide(mover, hit)?;
                }
                break;
            }
            // Wedged between two tiles, it can go no further.
            if share == 0.0
                && body.bounce <= 0.0
                && hit.part == NONE
                && heading(body).dot(earlier_normal) < inward
            {
                body.velocity = Vec2::ZERO;
            }
            earlier_normal = normal;
        }
        self.roster.movers[mover].seconds_left = 0.0;
        self.keep_to_ground(mover);
        Ok(())
    }

    /// Keeps a walker on the ground over a crest and down a slope, and notices when it has left an edge.
    fn keep_to_ground(&mut self, mover: usize) {
        let state = &mut self.roster.movers[mover];
        let (body, across) = (&mut state.body, state.shift.x.abs());
        let grounded =
            state.was_on_ground && body.velocity.y >= 0.0 || body.on_ground() && body.velocity.y == 0.0;
        if !grounded || !body.walks() || across == 0.0 && body.on_ground() {
            return;
        }
        (body.contacts.ground, body.contacts.ground_normal) = (Entity::NONE, Vec2::ZERO);
        let reach = 2.0 * (across * self.steepest.gradient(body)) + 2.0 * SLOP;
        let path = Vec2::Y * reach.min(state.room.max.y - state.shift.y).max(SLOP);
        if let Some(hit) = self.sweep(mover, path, Among::Neighbors)
            && self.steepest.is_ground(&self.roster.movers[mover].body, hit.impact.normal)
        {
            self.roster.shift(mover, path * hit.impact.time);
            self.roster.movers[mover].body.velocity.y = 0.0;
            self.note_contact(mover, hit.part, hit.impact.normal);
        }
    }

    /// Changes the velocities on both sides of a hit.
    fn collide(&mut self, mover: usize, hit: Hit) -> Result<(), Shortfall> {
        let (normal, part) = (hit.impact.normal, self.roster.parts.get(hit.part as usize).copied());
        let index = part.map_or(NONE, |part| part.mover) as usize;
        let mut body = self.roster.movers[mover].body;
        let is_ground = self.steepest.is_ground(&body, normal);
        let other = match self.roster.movers.get(index) {
            // What stands on the ground bears any load, so that a stack is at rest.
            Some(other)
                if is_ground
                    && body.gravity.y > 0.0
                    && (other.was_on_ground || other.body.on_ground())
                    && other.body.velocity.y >= 0.0 =>
            {
                Other {
                    velocity: other.body.velocity.with_y(0.0),
                    inverse_mass: 0.0,
                    ..Other::of(&other.body)
                }
            }
            Some(other) => Other::of(&other.body),
            None => part.map_or(Other::default(), |part| {
                let surface =
                    self.world.get::<Body>(part.owner).map_or(Other::default(), |body| Other::of(&body));
                // A rider is carried, so its ground counts as still. So does a solid that is moving off.
                let closing = part.motion.dot(normal).max(0.0) / TICK_SECONDS;
                let bounces = body.bounce.max(surface.bounce) > 0.0
                    && !(is_ground && self.roster.movers[mover].was_on_ground);
                Other { velocity: normal * if bounces { closing } else { 0.0 }, inverse_mass: 0.0, ..surface }
            }),
        };
        let stands = is_ground && body.walks() && other.inverse_mass == 0.0;
        let relative = body.velocity - other.velocity;
        let speed = -relative.dot(normal);
        let bounce =
            if speed > resting_speed(&body) { body.bounce.max(other.bounce).clamp(0.0, 1.0) } else { 0.0 };
        let friction = body.friction.max(other.friction).max(0.0);
        self.report(mover, hit, if stands { relative.y } else { speed })?;

        if stands && bounce <= 0.0 {
            let grip = friction * relative.y.max(0.0);
            body.velocity =
                Vec2::new(body.velocity.x - relative.x.max(-grip).min(grip), body.velocity.y.min(0.0));
        } else if body.walks()
            && bounce <= 0.0
            && other.inverse_mass == 0.0
            && normal.y != 0.0
            && normal.x * body.velocity.x < 0.0
            && (normal.y < 0.0 || body.on_ground())
        {
            // A steep slope, or a ceiling that comes down to the ground, is a wall to a walker and not a ramp.
            body.velocity.x = 0.0;
        } else if speed > 0.0 {
            let sliding = relative + normal * speed;
            let change =
                normal * speed * (1.0 + bounce) - sliding.clamp_length_max(friction * speed * (1.0 + bounce));
            let share = body.inverse_mass() / (body.inverse_mass() + other.inverse_mass);
            body.velocity = limited(body.velocity + change * share);
            if let Some(other) = self.roster.movers.get_mut(index) {
                other.body.velocity = limited(other.body.velocity - change * (1.0 - share));
            }
        }
        let state = &mut self.roster.movers[mover];
        state.body.velocity = body.velocity;
        state.body.contacts.sunk |= index == NONE as usize && hit.impact.sunk > SUNK;
        self.note_contact(mover, hit.part, normal);
        Ok(())
    }

    fn note_contact(&mut self, mover: usize, part: u32, normal: Vec2) {
        let body = &mut self.roster.movers[mover].body;
        if self.steepest.is_ground(body, normal) {
            body.contacts.ground =
                self.roster.parts.get(part as usize).map_or(Entity::NONE, |part| part.entity);
            body.contacts.ground_normal = normal;
        } else if normal.y > 0.5 {
            body.contacts.ceiling = true;
        } else {
            body.contacts.wall = if normal.x > 0.0 { -1 } else { 1 };
        }
    }

    /// Queues a hit's events, for each side that wants them.
    pub fn report(&mut self, mover: usize, hit: Hit, speed: f32) -> Result<(), Shortfall> {
        let (own, part) = (&self.roster.movers[mover], self.roster.parts.get(hit.part as usize));
        let (entity, other, normal) =
            (own.entity, part.map_or(Entity::NONE, |part| part.owner), hit.impact.normal);
        let other_reports = match part.and_then(|part| self.roster.movers.get(part.mover as usize)) {
            Some(other) => other.body.report_collisions,
            None => self.world.get::<Body>(other).is_some_and(|body| body.report_collisions),
        };
        if (own.body.report_collisions || other_reports) && speed > resting_speed(&own.body) {
            if own.body.report_collisions {
                self.collisions.push(Collision { entity, other, normal, speed })?;
            }
            if other_reports {
                self.collisions.push(Collision { entity: other, other: entity, normal: -normal, speed })?;
            }
        }
        Ok(())
    }
}

impl Other {
    fn of(body: &Body) -> Self {
        let Body { velocity, friction, bounce, .. } = *body;
        Self { velocity, inverse_mass: body.inverse_mass(), friction, bounce }
    }
}

/// A hit no faster than this is only weight: it does not bounce, and is not reported.
fn resting_speed(body: &Body) -> f32 {
    2.5 * TICK_SECONDS * body.gravity.abs().element_sum() + 1e-3
}

/// The way that a body goes. A walker on the ground follows the slope, and keeps its speed across.
#[inline]
fn heading(body: &Body) -> Vec2 {
    let Body { velocity, contacts, .. } = *body;
    if body.on_ground() && body.walks() && velocity.y <= 0.0 {
        let along = -velocity.x * contacts.ground_normal.x / contacts.ground_normal.y;
        velocity.with_y(if velocity.y < 0.0 { velocity.y.min(along) } else { along })
    } else {
        velocity
    }
}

/// How much of `path` stays inside `room`, starting at `from`.
#[inline]
fn share_within(room: Area, from: Vec2, path: Vec2) -> f32 {
    let beyond = |axis: usize| {
        let space = if path[axis] > 0.0 { room.max[axis] - from[axis] } else { from[axis] - room.min[axis] };
        if path[axis].abs() > space { space.max(0.0) / path[axis].abs() } else { 1.0 }
    };
    beyond(0).min(beyond(1)).min(1.0)
}
