//! Chooses a budget from a survey.

use super::survey::{Line, Survey};
use brimful_engine::memory::{Limit, Region};

/// Added to the exact numbers, so that a small edit to a file does not need a new budget.
pub const CONTENT_HEADROOM_PERCENT: u16 = 4;

/// The least that a pool gets beyond its peak, if anything could use it. A fifth more than two is still two.
const SPARE_ITEMS: usize = 4;

/// What a fitted number rests on.
#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    Content,
    Play,
    /// Play suggests less, but did not reach every scene.
    Kept,
}

impl Basis {
    pub fn name(self) -> &'static str {
        match self {
            Self::Content => "content",
            Self::Play => "play",
            Self::Kept => "kept",
        }
    }
}

pub struct Change {
    pub limit: Limit,
    pub before: usize,
    /// What was measured.
    pub need: usize,
    pub after: usize,
    pub basis: Basis,
}

/// Whether the files alone decide what a limit needs.
pub fn is_exact(limit: Limit) -> bool {
    matches!(limit, Limit::Region(Region::Scratch | Region::Scene | Region::Sound | Region::Sprites))
}

/// A need with headroom, rounded as a person would write it.
pub fn padded(limit: Limit, need: usize, percent: u16) -> usize {
    let padded = need + (need * usize::from(percent)).div_ceil(100);
    match limit {
        Limit::Region(_) => padded.next_multiple_of(if padded < 16 << 10 { 256 } else { 1024 }),
        _ => padded.max(need + SPARE_ITEMS),
    }
}

/// A new value for every number that can be measured.
pub(super) fn fit(survey: &Survey, play_headroom_percent: u16) -> Vec<Change> {
    let all_played = survey.unplayed().is_empty();
    let choose = |line: Line<'_>| {
        let percent = if line.is_exact() { CONTENT_HEADROOM_PERCENT } else { play_headroom_percent };
        let fitted = match line.limit {
            Limit::Component(_) if line.need == 0 && !survey.spawnable.contains(&line.limit) => 0,
            _ => padded(line.limit, line.need, percent),
        };
        let (after, basis) = match line.is_exact() {
            true => (fitted, Basis::Content),
            false if !all_played && fitted < line.capacity => (line.capacity, Basis::Kept),
            false => (fitted, Basis::Play),
        };
        Change { limit: line.limit, before: line.capacity, need: line.need, after, basis }
    };
    let mut changes = Vec::from_iter(survey.lines().filter(Line::is_fitted).map(choose));
    // A pool that was as large as it could be has not been chosen, and must grow with `entities`.
    let entities = changes
        .iter()
        .find(|change| change.limit == Limit::Entities)
        .map_or((0, 0), |change| (change.before, change.after));
    for change in changes.iter_mut().filter(|change| matches!(change.limit, Limit::Component(_))) {
        let follows = !all_played && change.before == entities.0;
        change.after = if follows { entities.1 } else { change.after.min(entities.1) };
    }
    changes
}
