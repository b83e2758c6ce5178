//! Which colliders are in which triggers in this tick, in the order that their events take.

use super::Tiles;
use super::figure::{SLOP, Solid};
use super::order::counts_to_starts;
use super::roster::Part;
use crate::memory::{Arena, Buffer, Shortfall};
use crate::world::{Entity, ones};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A run no longer than this is sorted by insertion.
const SHORT_RUN: u32 = 16;

/// A collider, or the tiles, inside a trigger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Touch {
    pub trigger: Entity,
    pub other: Entity,
}

impl Touch {
    /// What touches are sorted by: the older trigger first, and then the older collider.
    #[inline]
    pub(super) fn rank(&self) -> u128 {
        let rank = |one: Entity| u128::from(one.creation()) << 32 | one.slot() as u128;
        rank(self.trigger) << 64 | rank(self.other)
    }
}

/// A touch of this tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Finding {
    pub touch: Touch,
    /// Whether they overlap now. If not, they did on their way here.
    pub overlaps: bool,
}

/// The touches among `pairs` of parts and with the tiles, sorted.
pub(super) fn find<'a>(
    parts: &[Part],
    pairs: &mut [[u32; 2]],
    tiles: Tiles<'_>,
    arena: &'a Arena,
) -> Result<&'a mut [Finding], Shortfall> {
    let mut in_tiles = Buffer::new(arena);
    let watches_tiles = |part: &&Part| part.trigger && part.sieve.lists_tiles();
    for &Part { figure, motion, entity, .. } in
        tiles.0.map_or(&[][..], |_| parts).iter().filter(watches_tiles)
    {
        let overlaps = tiles.any(figure.area(), |obstacle| !obstacle.one_way && obstacle.overlaps(&figure));
        let crossing = || tiles.cast(&figure.shifted(-motion), motion, SLOP, false);
        if overlaps || crossing().is_some_and(|hit| hit.order < 1.0) {
            in_tiles.push(Finding { touch: Touch { trigger: entity, other: Entity::NONE }, overlaps })?;
        }
    }

    let overlapping = sift(parts, pairs, |a, b| b.figure.overlaps(&a.figure));
    let apart = &mut pairs[overlapping..];
    let parting = sift(parts, apart, may_have_crossed);
    let crossed = sift(parts, &mut apart[..parting], have_crossed);
    let pairs = &pairs[..overlapping + crossed];

    let count =
        in_tiles.len() + pairs.as_flattened().iter().filter(|&&part| parts[part as usize].trigger).count();
    let found = arena.alloc_slice(count, Finding::default())?;
    let mut len = in_tiles.len();
    found[..len].copy_from_slice(&in_tiles);
    for (number, &[a, b]) in pairs.iter().enumerate() {
        let (a, b) = (&parts[a as usize], &parts[b as usize]);
        for (trigger, other) in [(a, b), (b, a)] {
            if trigger.trigger {
                let touch = Touch { trigger: trigger.entity, other: other.entity };
                found[len] = Finding { touch, overlaps: number < overlapping };
                len += 1;
            }
        }
    }
    sorted(found, arena)
}

/// False for most parts that were never closer than they are now. The gap is convex along their path, so it was
/// never less than its tangent says.
#[inline]
fn may_have_crossed(a: &Part, b: &Part) -> bool {
    let (gap, path) = (b.figure.gap(&a.figure, Vec2::ZERO), a.motion - b.motion);
    let rounding = 1e-5 * (a.figure.center.abs() + b.figure.center.abs() + path.abs()).element_sum();
    gap.distance - gap.normal.dot(path).max(0.0) <= rounding
}

/// Whether two parts overlapped at some time in the tick.
#[inline]
fn have_crossed(a: &Part, b: &Part) -> bool {
    let path = a.motion - b.motion;
    let start = a.figure.shifted(-path);
    b.figure.overlaps(&start) || b.figure.cast(&start, path, SLOP).is_some_and(|hit| hit.order < 1.0)
}

/// Puts the pairs that pass first, with no branch on the test, and says how many they are.
#[inline(never)]
fn sift(parts: &[Part], pairs: &mut [[u32; 2]], test: impl Fn(&Part, &Part) -> bool) -> usize {
    let mut passed = 0;
    for first in (0..pairs.len()).step_by(64) {
        // The tests are slow to finish, so nothing waits for one until all have begun.
        let passes = pairs[first..].iter().take(64).enumerate().fold(0, |passes, (bit, &[a, b])| {
            passes | u64::from(test(&parts[a as usize], &parts[b as usize])) << bit
        });
        for bit in ones(passes) {
            pairs.swap(first + bit, passed);
            passed += 1;
        }
    }
    passed
}

/// Counts them into buckets by their triggers' ages, which leaves little to be sorted by comparing.
#[inline(never)]
fn sorted<'a>(found: &'a mut [Finding], arena: &'a Arena) -> Result<&'a mut [Finding], Shortfall> {
    let rank = |finding: &Finding| finding.touch.rank();
    if found.len() <= SHORT_RUN as usize {
        found.sort_unstable_by_key(rank);
        return Ok(found);
    }
    let creation = |finding: &Finding| finding.touch.trigger.creation();
    let (oldest, newest) =
        found.iter().map(creation).fold((u32::MAX, 0), |(least, most), one| (least.min(one), most.max(one)));
    let shift = u32::BITS - ((newest - oldest) / (2 * found.len() as u32 + 1)).leading_zeros();
    let bucket = |finding: &Finding| ((creation(finding) - oldest) >> shift) as usize;
    let starts = arena.alloc_slice(((newest - oldest) >> shift) as usize + 1, 0)?;
    found.iter().for_each(|finding| starts[bucket(finding)] += 1);
    let longest = counts_to_starts(starts);
    let sorted = arena.alloc_slice(found.len(), Finding::default())?;
    for finding in &*found {
        let start = &mut starts[bucket(finding)];
        sorted[*start as usize] = *finding;
        *start += 1;
    }
    if longest > SHORT_RUN {
        sorted.chunk_by_mut(|a, b| bucket(a) == bucket(b)).for_each(|run| run.sort_unstable_by_key(rank));
        return Ok(sorted);
    }
    for next in 1..sorted.len() {
        let mut place = next;
        while place > 0 && rank(&sorted[place]) < rank(&sorted[place - 1]) {
            sorted.swap(place, place - 1);
            place -= 1;
        }
    }
    Ok(sorted)
}
