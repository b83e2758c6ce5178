//! Running a query: the pools' presence bits are ANDed a word at a time, and the matches visited in slot order.

#![allow(unsafe_code)]

use super::borrow::WorldLoan;
use super::{Entity, Query, World};
use core::cell::Cell;
use core::marker::PhantomData;

impl World {
    /// Borrows the components of `Q`. Entities can be spawned and despawned while it runs.
    ///
    /// # Panics
    /// If a type would be written while something else uses it.
    #[inline]
    #[track_caller]
    pub fn query<Q: Query>(&self) -> QueryBorrow<'_, Q> {
        let fetch = Q::fetch(self);
        Q::pools(fetch, &mut |pool, write| pool.loans.begin(write, pool.kind.name));
        QueryBorrow { fetch, world: WorldLoan::new(self) }
    }

    /// The fastest way to run a query, for a loop that needs nothing else of the world.
    #[inline]
    #[track_caller]
    pub fn query_mut<Q: Query>(&mut self) -> impl Iterator<Item = Q::Item<'_>> {
        // Refuses a query that names one type twice.
        let fetch = self.query::<Q>().fetch;
        Runs::<Q> { matches: Matches::new(self, fetch), next: 0, end: 0 }
    }
}

/// The components of a query, on loan.
pub struct QueryBorrow<'w, Q: Query> {
    fetch: Q::Fetch<'w>,
    world: WorldLoan<'w>,
}

impl<'w, Q: Query> QueryBorrow<'w, Q> {
    /// Visits every matching entity of the scene.
    #[inline]
    pub fn iter(&mut self) -> QueryIter<'_, 'w, Q> {
        QueryIter { matches: Matches::new(self.world.0, self.fetch), borrow: PhantomData }
    }

    /// The item of one entity, if it is alive and matches. Cheaper than [`World::get`] in a loop.
    #[inline]
    pub fn get(&mut self, entity: Entity) -> Option<Q::Item<'_>> {
        let slot = self.world.0.slot_of(entity)?;
        // SAFETY: the slot matches, the pools are on loan, and the item borrows `self` exclusively.
        (Q::matches(self.fetch, slot / 64) >> (slot % 64) & 1 == 1)
            .then(|| unsafe { Q::item(self.fetch, slot) })
    }
}

impl<Q: Query> Drop for QueryBorrow<'_, Q> {
    #[inline]
    fn drop(&mut self) {
        Q::pools(self.fetch, &mut |pool, _| pool.loans.end());
    }
}

impl<'q, 'w, Q: Query> IntoIterator for &'q mut QueryBorrow<'w, Q> {
    type Item = Q::Item<'q>;
    type IntoIter = QueryIter<'q, 'w, Q>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

struct Matches<'w, Q: Query> {
    fetch: Q::Fetch<'w>,
    members: &'w [Cell<u64>],
    word: usize,
    /// The slots of `word` that have not been passed.
    ahead: u64,
}

impl<'w, Q: Query> Matches<'w, Q> {
    #[inline]
    fn new(world: &'w World, fetch: Q::Fetch<'w>) -> Self {
        Self {
            fetch,
            members: &world.members[world.viewed.get()].0[..world.slots.reach()],
            word: 0,
            ahead: u64::MAX,
        }
    }

    #[inline]
    fn in_word(&self, word: usize) -> Option<u64> {
        Some(self.members.get(word)?.get() & Q::matches(self.fetch, word))
    }

    /// The next matches within one word. They are worked out afresh, since the last item's turn may have
    /// despawned some.
    #[inline]
    fn upcoming(&mut self) -> Option<u64> {
        loop {
            match self.ahead & self.in_word(self.word)? {
                0 => (self.word, self.ahead) = (self.word + 1, u64::MAX),
                found => return Some(found),
            }
        }
    }
}

/// The matching entities of a [`QueryBorrow`].
pub struct QueryIter<'q, 'w, Q: Query> {
    matches: Matches<'w, Q>,
    borrow: PhantomData<&'q mut ()>,
}

impl<'q, Q: Query> Iterator for QueryIter<'q, '_, Q> {
    type Item = Q::Item<'q>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let found = self.matches.upcoming()?;
        self.matches.ahead = found & (found - 1);
        // SAFETY: the slot matches and is passed only once, and the borrow holds the loans for `'q`.
        Some(unsafe { Q::item(self.matches.fetch, self.matches.word * 64 + found.trailing_zeros() as usize) })
    }
}

/// With the world to itself, a query goes through runs of neighbouring slots, which the compiler vectorises.
struct Runs<'w, Q: Query> {
    matches: Matches<'w, Q>,
    next: usize,
    end: usize,
}

impl<Q: Query> Runs<'_, Q> {
    #[inline]
    fn next_run(&mut self) -> Option<()> {
        let matches = &mut self.matches;
        let found = matches.upcoming()?;
        let first = found.trailing_zeros();
        let mut past = first + (found >> first).trailing_ones();
        self.next = matches.word * 64 + first as usize;
        while past == 64 && matches.in_word(matches.word + 1) == Some(u64::MAX) {
            (matches.word, past) = (matches.word + 1, 64);
        }
        self.end = matches.word * 64 + past as usize;
        matches.ahead = u64::MAX.checked_shl(past).unwrap_or(0);
        Some(())
    }
}

impl<'w, Q: Query> Iterator for Runs<'w, Q> {
    type Item = Q::Item<'w>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.next == self.end {
            self.next_run()?;
        }
        self.next += 1;
        // SAFETY: the slot matches and is passed only once, and the world is borrowed exclusively.
        Some(unsafe { Q::item(self.matches.fetch, self.next - 1) })
    }

    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, mut folded: B, mut step: F) -> B {
        loop {
            for slot in self.next..self.end {
                // SAFETY: as in `next`.
                folded = step(folded, unsafe { Q::item(self.matches.fetch, slot) });
            }
            if self.next_run().is_none() {
                return folded;
            }
        }
    }
}
