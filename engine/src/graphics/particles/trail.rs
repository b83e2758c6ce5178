//! Where an emitter has been during the lives of its particles, as a few straight stretches.
//!
//! Each tick adds a stretch. When there are too many, the two that are most nearly one line are joined. So
//! straight runs, corners, jumps and switching on or off are kept exactly, and curves closely.

use crate::world::{List, turn_between};
use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

const MAX_MARKS: usize = 8;

/// What a tick of error in a particle's age counts for, against pixels of error in its place.
const PIXELS_PER_TICK: f32 = 16.0;

/// An emitter's recent past.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trail {
    pub(super) seed: u32,
    /// For how many ticks it has emitted. Particles are numbered by this.
    pub(super) clock: u32,
    /// Oldest first. The last is the present.
    pub(super) marks: List<Mark, MAX_MARKS>,
}

/// The emitter at the end of a stretch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Mark {
    pub position: Vec2,
    /// In degrees.
    pub heading: f32,
    /// Since the mark before.
    pub ticks: u16,
    /// In how many of those it emitted.
    pub emitting_ticks: u16,
}

impl Trail {
    /// Makes the first mark, and says whether it had none.
    pub(super) fn start(&mut self, seed: u32, position: Vec2, heading: f32) -> bool {
        let is_new = self.marks.is_empty();
        if is_new {
            self.seed = seed;
            self.marks.push(Mark { position, heading, ..Mark::default() });
        }
        is_new
    }

    /// Adds a stretch.
    pub(super) fn extend(
        &mut self,
        position: Vec2,
        heading: f32,
        [ticks, emitting_ticks]: [u16; 2],
        pixels_per_degree: f32,
    ) {
        self.clock = self.clock.wrapping_add(emitting_ticks.into());
        let mut next = Mark { position, heading, ticks, emitting_ticks };
        let last = self.marks.len() - 1;
        let cost = |index: usize| {
            let after = self.marks.get(index + 1).unwrap_or(&next);
            cost_of_joining([&self.marks[index - 1], &self.marks[index], after], pixels_per_degree)
        };
        let needless = match self.marks.len() {
            2.. if cost(last) < 0.01 => Some(last),
            MAX_MARKS => (1..=last)
                .map(|index| (cost(index), index))
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|least| least.1),
            _ => None,
        };
        if let Some(index) = needless {
            let gone = self.marks.remove(index);
            let after = self.marks.get_mut(index).unwrap_or(&mut next);
            after.ticks = after.ticks.saturating_add(gone.ticks);
            after.emitting_ticks = after.emitting_ticks.saturating_add(gone.emitting_ticks);
        }
        self.marks.push(next);
    }

    /// Drops the stretches that ended more than `ticks` ago.
    pub(super) fn forget_before(&mut self, ticks: f32) {
        let age_of_second = |marks: &[Mark]| marks[2..].iter().map(|mark| f32::from(mark.ticks)).sum::<f32>();
        while self.marks.len() > 2 && age_of_second(&self.marks) > ticks {
            self.marks.remove(0);
        }
    }

    /// Whether none of its particles is left.
    pub(super) fn is_spent(&self) -> bool {
        self.marks.iter().skip(1).all(|mark| mark.emitting_ticks == 0)
    }
}

/// How far the middle mark is from the line between the others, times how long that line lasts.
fn cost_of_joining([before, middle, after]: [&Mark; 3], pixels_per_degree: f32) -> f32 {
    let Some(ticks) = middle.ticks.checked_add(after.ticks).map(f32::from) else { return f32::INFINITY };
    let part = f32::from(middle.ticks) / ticks;
    let moved = (before.position + (after.position - before.position) * part).distance(middle.position);
    let heading = before.heading + turn_between(before.heading, after.heading) * part;
    let emitted = f32::from(middle.emitting_ticks);
    let delay = 0.0.lerp(emitted + f32::from(after.emitting_ticks), part) - emitted;
    (moved + turn_between(heading, middle.heading).abs() * pixels_per_degree + delay.abs() * PIXELS_PER_TICK)
        * ticks
}
