//! What solids do to bodies: moving ones carry and push them, and a body found inside one is put outside.

use super::Contacts;
use super::figure::{Figure, Gap, SLOP, SUNK, Solid};
use super::roster::{LEEWAY, NONE, Part};
use super::step::{Among, Hit, Step};
use crate::TICKS_PER_SECOND;
use crate::memory::{Buffer, Shortfall};
use glam::Vec2;

/// How many bodies in a row, or on top of each other, a solid can move.
const MAX_CHAIN: u32 = 16;

/// How far beyond its own size a body is moved to get it out of a solid, in pixels.
const MAX_ESCAPE: f32 = 64.0;

impl Step<'_, '_> {
    /// Moves each body that stands on a moving solid, or is in its way.
    pub fn follow_solids(&mut self) -> Result<(), Shortfall> {
        let is_stirring =
            |part: &Part| part.mover == NONE && !part.trigger && (part.jumped || part.motion != Vec2::ZERO);
        if self.roster.movers.is_empty() || !self.roster.parts.iter().any(is_stirring) {
            return Ok(());
        }
        for mover in 0..self.roster.movers.len() {
            if let Some(mut path) = self.ground_motion(mover) {
                let rider = &self.roster.movers[mover];
                // One that jumps is not pulled down with a lift.
                path.y = if rider.body.velocity.y < 0.0 { path.y.min(0.0) } else { path.y };
                self.shove(mover, path - rider.shift, MAX_CHAIN, &mut (4 * MAX_CHAIN));
            }
        }
        let mut nearby = Buffer::new(self.arena);
        for index in 0..self.roster.parts.len() {
            let solid = self.roster.parts[index];
            if is_stirring(&solid) {
                let mut room = Ok(());
                nearby.clear();
                self.pushing = index;
                self.solids_near(&solid, &solid.figure, -solid.motion, |part, _| {
                    room = room.and_then(|()| nearby.push(part as u32))
                });
                room?;
                nearby.iter().try_for_each(|&part| self.push(index, part as usize))?;
            }
        }
        Ok(())
    }

    /// How far the solid has moved that a body stands on, directly or on top of other bodies.
    fn ground_motion(&self, mover: usize) -> Option<Vec2> {
        let ground_of = |mover: usize| self.roster.part_of(self.roster.movers.get(mover)?.body.ground()?);
        let below = core::iter::successors(ground_of(mover), |ground| ground_of(ground.mover as usize));
        let solid = below.take(MAX_CHAIN as usize).find(|ground| ground.mover == NONE)?;
        let stayed = self.roster.solid_parts(mover).all(|own| {
            let own = &self.roster.parts[own];
            // A rider that was teleported has left, but one that only changed its size has not.
            let ground = ground_of(mover).map(|ground| ground.figure.shifted(-ground.motion));
            !own.jumped
                || ground.is_some_and(|ground| ground.gap(&own.figure, -own.motion).distance <= LEEWAY)
        });
        (stayed && !solid.trigger && solid.motion != Vec2::ZERO).then_some(solid.motion)
    }

    /// Has a solid push a part of a body out of its way.
    fn push(&mut self, index: usize, pushed: usize) -> Result<(), Shortfall> {
        let (solid, own) = (self.roster.parts[index], self.roster.parts[pushed]);
        let mover = own.mover as usize;
        self.roster.movers[mover].suspect |= solid.jumped && solid.figure.overlaps(&own.figure);
        // As the solid sees it, the body comes from where both began.
        let (start, path) = (own.figure.shifted(solid.motion - own.motion), own.motion - solid.motion);
        let Some(impact) = solid.figure.cast(&start, path, SLOP) else { return Ok(()) };
        if solid.one_way && (self.roster.movers[mover].body.drop_through || !impact.is_from_above()) {
            return Ok(());
        }
        let closing = -path.dot(impact.normal);
        let hit = Hit { impact, part: index as u32 };
        let velocity = self.roster.movers[mover].body.velocity;
        self.report(mover, hit, closing * TICKS_PER_SECOND as f32 - velocity.dot(impact.normal).max(0.0))?;
        self.shove(mover, impact.normal * closing * (1.0 - impact.time), MAX_CHAIN, &mut (4 * MAX_CHAIN));
        Ok(())
    }

    /// Slides a body along `path`, and up to `chain` more that are in its way, in at most `sweeps` sweeps.
    fn shove(&mut self, mover: usize, mut path: Vec2, chain: u32, sweeps: &mut u32) {
        let shoved = &mut self.roster.movers[mover];
        (shoved.pressed, shoved.suspect) = (true, true);
        let mut pushed = NONE;
        for _ in 0..5 {
            let Some(left) = sweeps.checked_sub(1).filter(|_| path != Vec2::ZERO) else { return };
            *sweeps = left;
            let Some(Hit { impact, part }) = self.sweep(mover, path, Among::Everything) else {
                return self.displace(mover, path);
            };
            self.displace(mover, path * impact.time);
            path *= 1.0 - impact.time;
            let inward = path.project_onto_normalized(impact.normal);
            let other = self.roster.parts.get(part as usize).map_or(NONE, |part| part.mover);
            if other != NONE && other != pushed && chain > 1 {
                pushed = other;
                self.shove(other as usize, inward, chain - 1, sweeps);
            } else if impact.normal.y < 0.0
                && self.steepest.is_ground(&self.roster.movers[mover].body, impact.normal)
            {
                path.y = -path.x * impact.normal.x / impact.normal.y;
            } else {
                path -= inward;
            }
        }
    }

    fn displace(&mut self, mover: usize, by: Vec2) {
        self.roster.shift(mover, by);
        self.slack = self.slack.max(self.roster.movers[mover].shift.abs().max_element());
    }

    /// Puts each body that is inside a solid at the nearest free place, or else marks it as crushed.
    pub fn free_sunk_bodies(&mut self) {
        for mover in 0..self.roster.movers.len() {
            let trapped = self.roster.movers[mover].suspect && !self.escape(mover);
            let contacts = &mut self.roster.movers[mover].body.contacts;
            *contacts = Contacts { crushed: trapped, ..Default::default() };
        }
    }

    /// Says whether the body is now free.
    fn escape(&mut self, mover: usize) -> bool {
        let Some(first) = self.deepest(mover, Vec2::ZERO) else { return true };
        // A shallow overlap, even in a corner, is undone by backing off from each surface in turn.
        let (mut shift, mut gap) = (Vec2::ZERO, first);
        for _ in 0..8 {
            shift -= gap.normal * gap.distance;
            match self.deepest(mover, shift) {
                _ if shift.abs().max_element() > LEEWAY => break,
                Some(next) => gap = next,
                None => {
                    self.displace(mover, shift);
                    return true;
                }
            }
        }
        if first.distance > -2.0 * SLOP {
            return true;
        }
        // A body that is being squeezed must not pop out on the far side.
        if self.roster.movers[mover].pressed {
            return false;
        }
        let sizes = self.roster.solid_parts(mover).map(|own| self.roster.parts[own].figure.area());
        let size = sizes.fold(0f32, |size, area| size.max((area.max - area.min).max_element()));
        let mut limit = size + MAX_ESCAPE;
        let mut best = None;
        for direction in [Vec2::NEG_Y, Vec2::NEG_X, Vec2::X, Vec2::Y, first.normal] {
            if let Some(distance) = self.way_out(mover, direction, limit) {
                (best, limit) = (Some(direction * distance), distance - SLOP / 8.0);
            }
        }
        best.map(|by| self.displace(mover, by)).is_some()
    }

    fn deepest(&self, mover: usize, shift: Vec2) -> Option<Gap> {
        let mut deepest = None::<Gap>;
        self.for_each_overlap(mover, shift, |solid, figure| {
            let gap = solid.gap(figure, Vec2::ZERO);
            deepest = deepest.filter(|deepest| deepest.distance <= gap.distance).or(Some(gap));
        });
        deepest
    }

    /// How far along `direction` the first free place is, if that is within `limit`.
    fn way_out(&self, mover: usize, direction: Vec2, limit: f32) -> Option<f32> {
        let mut distance = 0f32;
        for _ in 0..32 {
            let mut further = None::<f32>;
            let back = limit - distance;
            self.for_each_overlap(mover, direction * distance, |solid, figure| {
                // Coming back from the limit, it touches the solid where it would have left it.
                let exit = solid.cast(&figure.shifted(direction * back), -direction * back, 0.0);
                let needed = exit
                    .filter(|exit| exit.sunk <= 0.0)
                    .map_or(f32::INFINITY, |exit| back * (1.0 - exit.time));
                further = Some(further.map_or(needed, |further| further.max(needed)));
            });
            match further {
                None => return Some(distance),
                Some(further) if further <= back => distance += further,
                Some(_) => break,
            }
        }
        None
    }

    /// Gives each tile, and each solid of no dynamic body, that a mover would be inside after `shift`.
    fn for_each_overlap(&self, mover: usize, shift: Vec2, mut each: impl FnMut(&dyn Solid, &Figure)) {
        for own in self.roster.solid_parts(mover).map(|own| &self.roster.parts[own]) {
            let figure = own.figure.shifted(shift);
            let mut offer = |solid: &dyn Solid| {
                if solid.gap(&figure, Vec2::ZERO).distance < -SUNK {
                    each(solid, &figure);
                }
            };
            if own.sieve.meets_tiles() {
                self.tiles.near(figure.area(), |obstacle| {
                    if !obstacle.one_way {
                        offer(&obstacle);
                    }
                });
            }
            self.solids_near(own, &figure, Vec2::ZERO, |_, other| {
                if other.mover == NONE && !other.one_way {
                    offer(&other.figure);
                }
            });
        }
    }
}
