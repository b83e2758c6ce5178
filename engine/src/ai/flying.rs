//! Moving in any direction: straight where the way is clear, and otherwise along a path.
//!
//! A search starts and ends within one tick, and all that is kept of it is the next few corners, in the brain.
//! So nothing outside the state carries over, and a restored game goes on exactly as the first one did.

use super::brain::{Plan, Progress};
use super::figure::Figure;
use super::paths::Cells;
use super::thinking::{Actor, Aim};
use super::walking::THERE;
use super::{Outcome, Path, PathFinder, Pathing};
use crate::memory::Arena;
use crate::physics::{Body, Filter};
use crate::tiles::{Terrain, TileGrid};
use glam::Vec2;

/// A plan is kept for this long, however its goal moves.
const FRESH_TICKS: u8 = 12;

/// How long it waits at a dead end before it looks again.
const DEAD_END_TICKS: u8 = 30;

/// How many cells further from a threat each plan of escape leads.
const ESCAPE_CELLS: f32 = 6.0;

/// The most cells that one straight line of a path stands for, which bounds the work of straightening it.
const LINE_CELLS: usize = 12;

/// Shares one tick's searching among the brains.
pub(super) struct Planner<'a> {
    terrain: &'a Terrain<'a>,
    grid: Option<TileGrid<'a>>,
    frame: &'a Arena,
    /// Made by the first search. It holds nothing if there was no room, which is in the ledger.
    finder: Option<Option<PathFinder<'a>>>,
    pathing: Pathing,
    first_refused: Option<u32>,
}

impl<'a> Planner<'a> {
    pub fn new(terrain: &'a Terrain<'a>, frame: &'a Arena, pathing: Pathing) -> Self {
        let pathing = Pathing { cells_used: 0, ..pathing };
        Self { terrain, grid: terrain.grid(), frame, finder: None, pathing, first_refused: None }
    }

    pub fn finish(self) -> Pathing {
        Pathing { turn: self.first_refused.unwrap_or(0), ..self.pathing }
    }

    /// Makes `plan` again if it is used up or out of date, and if this tick can afford to.
    fn revise(&mut self, grid: TileGrid<'_>, plan: &mut Plan, figure: Figure, subject: Vec2, fleeing: bool) {
        plan.fresh_ticks = plan.fresh_ticks.saturating_sub(1);
        let is_used_up = plan.corners.is_empty();
        let is_stale = is_used_up || plan.subject.distance(subject) > grid.cell_size.min_element() * 0.5;
        if !(is_stale && plan.fresh_ticks == 0 || is_used_up && !plan.dead_end) {
            return;
        }
        if self.pathing.cells_used >= self.pathing.cells_per_tick {
            self.first_refused.get_or_insert(figure.entity.slot() as u32);
            return;
        }
        let (Figure { center, size, .. }, work) = (figure, &mut self.pathing.cells_used);
        let (cells, longest) = (Cells::new(grid, size), grid.cell_size.max_element());
        *plan = Plan { subject, fresh_ticks: FRESH_TICKS, ..Plan::default() };
        if !fleeing && center.distance(subject) < 64.0 * longest && cells.is_clear(center, subject, work) {
            plan.corners.push(subject);
            return;
        }
        let make = || PathFinder::new(self.terrain.clone(), self.frame, self.pathing.cells_per_search).ok();
        let path = self.finder.get_or_insert_with(make).as_mut().and_then(|finder| match fleeing {
            true => finder.away(center, subject, center.distance(subject) + ESCAPE_CELLS * longest, size),
            false => finder.toward(center, subject, size),
        });
        let Some(path) = path else { return plan.end_here() };
        *work += path.cells_searched;
        if plan.follow(&path, center, |from, to| cells.is_clear(from, to, work)) {
            match path.outcome {
                Outcome::Found if !fleeing => _ = plan.corners.push(subject),
                // From the end of a search that gave up, another may get further.
                Outcome::Found | Outcome::GaveUp if path.length > 0.0 => {}
                _ => plan.end_here(),
            }
        }
    }
}

impl Plan {
    /// Takes the corners of a path, cutting across wherever that is clear, and says whether they all fitted.
    fn follow(
        &mut self,
        path: &Path<'_>,
        mut from: Vec2,
        mut is_clear: impl FnMut(Vec2, Vec2) -> bool,
    ) -> bool {
        let mut points = path.points().peekable();
        while let Some(mut corner) = points.next() {
            for _ in 0..LINE_CELLS {
                let Some(further) = points.next_if(|&point| is_clear(from, point)) else { break };
                corner = further;
            }
            // It may be starting from a cell that is partly solid, such as a slope's.
            if self.corners.is_empty() && points.peek().is_some() && !is_clear(corner, corner) {
                continue;
            }
            if !self.corners.push(corner) {
                return false;
            }
            from = corner;
        }
        true
    }

    fn end_here(&mut self) {
        (self.dead_end, self.fresh_ticks) = (true, DEAD_END_TICKS);
    }

    /// Where `stride` pixels along the corners lead, stopping at the next so that no wall is clipped.
    fn step(&mut self, from: Vec2, stride: f32) -> Vec2 {
        while self.corners.first().is_some_and(|corner| corner.distance(from) <= THERE) {
            self.corners.remove(0);
        }
        let Some(&corner) = self.corners.first() else { return Vec2::ZERO };
        if corner.distance(from) <= stride {
            self.corners.remove(0);
        }
        (corner - from).clamp_length_max(stride)
    }
}

impl Actor<'_> {
    /// Takes a step of at most `stride` pixels. With no planner, or no map, it goes straight.
    pub fn fly(
        &mut self,
        aim: Aim,
        stride: f32,
        body: Option<Body>,
        planner: Option<&mut Planner<'_>>,
    ) -> Progress {
        let (figure, ahead) = (self.figure, self.brain.facing.normalize_or(Vec2::X));
        let (here, plan) = (figure.center, &mut self.brain.mind.plan);
        let planner = planner.and_then(|planner| Some((planner.grid?, planner)));
        let step = match (aim, planner) {
            (Aim::Stay, _) => Vec2::ZERO,
            (Aim::Toward(goal, near), _) if goal.distance(here) <= near + THERE => Vec2::ZERO,
            (Aim::Away(threat, far), _) if threat.distance(here) >= far => Vec2::ZERO,
            (Aim::Toward(subject, _) | Aim::Away(subject, _), Some((grid, planner))) => {
                planner.revise(grid, plan, figure, subject, matches!(aim, Aim::Away(..)));
                plan.step(here, stride)
            }
            (Aim::Toward(goal, near), None) => {
                (goal - here).clamp_length_max(stride.min(goal.distance(here) - near))
            }
            (Aim::Away(threat, _), None) => (here - threat).normalize_or(ahead) * stride,
            (Aim::Onward, _) => {
                let nose =
                    here + ahead * ((figure.size.max(Vec2::ONE) * 0.5 / ahead.abs()).min_element() + stride);
                if (self.around.raycast)(here, nose, Filter::TILES).is_some() {
                    Vec2::ZERO
                } else {
                    ahead * stride
                }
            }
        };
        figure.glide(self.around.world, step);
        self.brain.facing = step.normalize_or(self.brain.facing);
        let is_pressing = body.is_some_and(|body| {
            let walls =
                Vec2::new(body.wall_side(), f32::from(body.on_ground()) - f32::from(body.on_ceiling()));
            step != Vec2::ZERO && walls.dot(step) >= 0.9 * step.length()
        });
        match aim {
            Aim::Toward(goal, near) if goal.distance(here + step) <= near + THERE => Progress::Arrived,
            Aim::Away(threat, far) if threat.distance(here + step) >= far => Progress::Arrived,
            Aim::Onward if step == Vec2::ZERO && stride > 0.0 => Progress::Blocked,
            _ if is_pressing || plan.dead_end && plan.corners.is_empty() => Progress::Blocked,
            _ => Progress::Going,
        }
    }
}
