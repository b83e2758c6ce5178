//! What each trigger touches, and the events for what has changed since the last tick.
//!
//! The set of touching pairs waits from one tick to the next in an event queue of its own. That gives it a key
//! in the budget, and has it hashed, saved and restored with the rest of the state.

use super::figure::{SLOP, Solid};
use super::roster::{Part, Roster};
use super::{Tiles, TriggerEnter, TriggerExit};
use crate::memory::{Arena, Buffer, Shortfall};
use crate::world::{Entity, World};
use serde::{Deserialize, Serialize};

/// A collider, or the tiles, inside a trigger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Touch {
    pub trigger: Entity,
    pub other: Entity,
}

impl Touch {
    #[inline]
    fn rank(&self) -> u128 {
        let rank = |one: Entity| u128::from(one.creation()) << 32 | one.slot() as u128;
        rank(self.trigger) << 64 | rank(self.other)
    }

    fn is_among(&self, sorted: &[Self]) -> bool {
        sorted.binary_search_by_key(&self.rank(), Self::rank).is_ok()
    }

    /// The same, for pairs that ask in order: each drops those before it from `sorted`.
    #[inline]
    fn is_next_among(&self, sorted: &mut &[Self]) -> bool {
        *sorted = &sorted[sorted.iter().take_while(|touch| touch.rank() < self.rank()).count()..];
        sorted.first() == Some(self)
    }
}

/// The pairs that the last tick left, sorted.
pub(super) fn touched<'a>(world: &World, arena: &'a Arena) -> Result<&'a [Touch], Shortfall> {
    let touched = arena.alloc_slice(world.events::<Touch>().count(), Touch::default())?;
    touched.iter_mut().zip(world.events()).for_each(|(place, touch)| *place = touch);
    touched.sort_unstable_by_key(Touch::rank);
    Ok(touched)
}

/// The pairs of this tick, sorted: those that overlap now, and those that passed through each other.
pub(super) fn touches<'a>(
    roster: &Roster<'_>,
    pairs: &[[u32; 2]],
    tiles: Tiles<'_>,
    touched: &[Touch],
    arena: &'a Arena,
) -> Result<Buffer<'a, Touch>, Shortfall> {
    let mut touches = Buffer::new(arena);
    // What was already inside is leaving, and not passing through.
    let mut note = |touch: Touch, overlaps: bool, crosses: &dyn Fn() -> bool| {
        if overlaps || crosses() && !touch.is_among(touched) { touches.push(touch) } else { Ok(()) }
    };
    for [a, b] in pairs.iter().map(|pair| pair.map(|index| &roster.parts[index as usize])) {
        let (overlaps, path) = (b.figure.overlaps(&a.figure), a.motion - b.motion);
        let start = a.figure.shifted(-path);
        let crosses = || {
            b.figure.overlaps(&start) || b.figure.cast(&start, path, SLOP).is_some_and(|hit| hit.order < 1.0)
        };
        for (trigger, other) in [(a, b), (b, a)].into_iter().filter(|(part, _)| part.trigger) {
            note(Touch { trigger: trigger.entity, other: other.entity }, overlaps, &crosses)?;
        }
    }
    let watches_tiles = |part: &&Part| part.trigger && part.sieve.lists_tiles();
    for &Part { figure, motion, entity, .. } in roster.parts.iter().filter(watches_tiles) {
        let overlaps = tiles.any(figure.area(), |obstacle| !obstacle.one_way && obstacle.overlaps(&figure));
        let crosses =
            || tiles.cast(&figure.shifted(-motion), motion, SLOP, false).is_some_and(|hit| hit.order < 1.0);
        note(Touch { trigger: entity, other: Entity::NONE }, overlaps, &crosses)?;
    }
    touches.sort_unstable_by_key(Touch::rank);
    Ok(touches)
}

/// Sends the exits and the entries, and keeps the set for the next tick. One that finds its queue full, which
/// the ledger reports, is tried again then: so entries and exits always alternate.
pub(super) fn announce(world: &mut World, touched: &[Touch], touches: &[Touch]) {
    let Some(kept) = world.event_meter::<Touch>() else { return };
    kept.lower_to(0);
    // A scene below the top one stands still.
    let is_waiting = |one: Entity| world.contains(one) && !world.is_in_top_scene(one);
    let (mut before, mut now) = (touched, touches);
    for &touch @ Touch { trigger, other } in touched {
        let stays =
            touch.is_next_among(&mut now) || is_waiting(trigger) && (other.is_none() || is_waiting(other));
        if stays || world.send(TriggerExit { trigger, other }).is_err() {
            // It had a place in the last tick.
            let _ = world.send(touch);
        }
    }
    for &touch @ Touch { trigger, other } in touches.iter().filter(|touch| !touch.is_next_among(&mut before))
    {
        let _ = kept
            .admit(kept.used() + 1)
            .and_then(|()| world.send(TriggerEnter { trigger, other }))
            .and_then(|()| world.send(touch));
    }
}
