//! What each trigger touches from one tick to the next, and the events for what has changed.
//!
//! The set of touching pairs waits in an event queue of its own. That gives it a key in the budget, and has it
//! hashed, saved and restored with the rest of the state. It is two sorted runs: the pairs that stayed, and then
//! those that are new.

use super::touches::{Finding, Touch};
use super::{TriggerEnter, TriggerExit};
use crate::memory::{Arena, Shortfall};
use crate::world::{Entity, Shelf, World};
use core::cell::Cell;
use core::ops::Range;

/// Where the second run starts, unless a save has the pairs in some other order.
fn second_run(ranks: impl Iterator<Item = u128>) -> Option<usize> {
    let (mut falls, mut start, mut last) = (0, 0, 0);
    for rank in ranks {
        falls += usize::from(core::mem::replace(&mut last, rank) > rank);
        start += usize::from(falls == 0);
    }
    (falls <= 1).then_some(start)
}

/// The pairs that the last tick left, sorted.
#[inline(never)]
pub(super) fn touched<'a>(world: &World, arena: &'a Arena) -> Result<&'a [Touch], Shortfall> {
    let pairs = world.shelf::<Touch>();
    let touched = arena.collect(pairs.len(), (0..pairs.len()).filter_map(|index| pairs.get(index)))?;
    let Some(mut stayed) = second_run(touched.iter().map(Touch::rank)) else {
        touched.sort_unstable_by_key(Touch::rank);
        return Ok(touched);
    };
    let new = (stayed..touched.len()).filter_map(|index| pairs.get(index));
    let mut end = touched.len();
    for new in new.rev() {
        while stayed > 0 && touched[stayed - 1].rank() > new.rank() {
            (stayed, end) = (stayed - 1, end - 1);
            touched[end] = touched[stayed];
        }
        end -= 1;
        touched[end] = new;
    }
    Ok(touched)
}

/// Sends the exits and the entries, and keeps the set for the next tick. One that finds its queue full, which
/// the ledger reports, is tried again then: so entries and exits always alternate.
pub(super) fn announce(world: &World, touched: &[Touch], found: &mut [Finding]) {
    let Some(kept) = world.event_meter::<Touch>().filter(|_| touched.len() + found.len() > 0) else { return };
    kept.lower_to(0);
    let (keep, enter, exit) = (world.sender(), world.sender(), world.sender());
    // A scene below the top one stands still.
    let is_waiting = |one: Entity| world.contains(one) && !world.is_in_top_scene(one);
    // The findings before `next` have been passed, and the new ones among them moved to before `entries`.
    let (mut next, mut entries) = (0, 0);
    for &touch @ Touch { trigger, other } in touched {
        while let Some(&new) = found.get(next).filter(|finding| finding.touch.rank() < touch.rank()) {
            found[entries] = new;
            (next, entries) = (next + 1, entries + 1);
        }
        let again = found.get(next).filter(|finding| finding.touch == touch);
        next += usize::from(again.is_some());
        // What was already inside is leaving, and not passing through.
        let stays = again.is_some_and(|finding| finding.overlaps)
            || is_waiting(trigger) && (other.is_none() || is_waiting(other));
        if stays || exit(TriggerExit { trigger, other }).is_err() {
            // It had a place in the last tick.
            let _ = keep(touch);
        }
    }
    for &Finding { touch, .. } in found[..entries].iter().chain(&found[next..]) {
        let _ = kept
            .admit(kept.used() + 1)
            .and_then(|()| enter(TriggerEnter { trigger: touch.trigger, other: touch.other }))
            .and_then(|()| keep(touch));
    }
}

/// Finds one trigger's pairs by halving each run. It is not state.
#[derive(Default)]
pub(crate) struct TouchIndex(Cell<Option<Runs>>);

#[derive(Clone, Copy)]
struct Runs {
    /// [`World::event_stamp`] when the queue was like this.
    stamp: [u32; 2],
    second: Option<usize>,
    len: usize,
}

impl TouchIndex {
    /// What is inside `trigger`, in the queue's order.
    pub fn touching<'w>(&self, world: &'w World, trigger: Entity) -> impl Iterator<Item = Entity> + use<'w> {
        let (pairs, stamp) = (world.shelf::<Touch>(), world.event_stamp());
        let runs @ Runs { second, len, .. } =
            self.0.get().filter(|runs| runs.stamp == stamp).unwrap_or_else(|| {
                let len = world.events::<Touch>().count();
                Runs { stamp, second: second_run(world.events().map(|touch| Touch::rank(&touch))), len }
            });
        self.0.set(Some(runs));
        let places = match second {
            Some(second) => [0..second, second..len].map(|run| places_of(trigger, pairs, run)),
            None => [0..len, 0..0],
        };
        let pairs = places.into_iter().flatten().filter_map(move |index| pairs.get(index));
        pairs.filter(move |touch| touch.trigger == trigger).map(|touch| touch.other)
    }
}

/// The part of a sorted run whose triggers are as old as this one.
fn places_of(trigger: Entity, pairs: Shelf<'_, Touch>, run: Range<usize>) -> Range<usize> {
    let creation = |index: usize| pairs.get(index).map_or(u32::MAX, |touch| touch.trigger.creation());
    let (mut start, mut len) = (run.start, run.len());
    while len > 0 {
        let is_before = creation(start + len / 2) < trigger.creation();
        (start, len) = (start + usize::from(is_before) * len.div_ceil(2), len / 2);
    }
    start..(start..run.end).find(|&index| creation(index) != trigger.creation()).unwrap_or(run.end)
}
