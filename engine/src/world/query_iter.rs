//! Running a query: the pools' presence bits are ANDed a word at a time, and the matches visited in slot order.

#![allow(unsafe_code)]

use super::borrow::WorldLoan;
use super::query::item_if_matching;
use super::{Entity, Query, World};
use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

impl World {
    /// Borrows the components of `Q`. Entities can be spawned and despawned while it runs.
    ///
    /// ```
    /// # use brimful_engine::prelude::*;
    /// # use brimful_engine::{memory::Budget, world::{Registry, World}};
    /// # let world = World::new(&Registry::new(), &Budget::default()).unwrap();
    /// let ship = world.spawn((Transform::default(), Name::new("ship"))).unwrap();
    /// let gun = world.spawn((Transform::at(vec2(0.0, 4.0)), Parent(ship))).unwrap();
    ///
    /// for (transform, name, ()) in &mut world.query::<(&mut Transform, Option<&Name>, Without<Parent>)>() {
    ///     transform.position.x += if name == Some(&Name::new("ship")) { 10.0 } else { 1.0 };
    /// }
    /// assert_eq!(world.position(gun), Some(vec2(10.0, 4.0)));
    /// ```
    ///
    /// # Panics
    /// If a type would be written while something else uses it.
    #[inline]
    #[track_caller]
    pub fn query<Q: Query>(&self) -> QueryBorrow<'_, Q> {
        let fetch = Q::fetch(self);
        Q::pools(fetch, &mut |pool, write| {
            pool.loans.begin(write, pool.kind.name);
            if write && pool.watched.get() {
                self.journal.note_all();
            }
        });
        QueryBorrow { fetch, world: WorldLoan::new(self) }
    }

    /// The fastest way to run a query, for a loop that needs nothing else of the world.
    ///
    /// ```
    /// # use brimful_engine::prelude::*;
    /// # use brimful_engine::{memory::Budget, world::{Registry, World}};
    /// # let mut world = World::new(&Registry::new(), &Budget::default()).unwrap();
    /// let wheel = world.spawn((Transform::default(),)).unwrap();
    /// world.query_mut::<&mut Transform>().for_each(|transform| transform.rotation += 90.0);
    /// assert_eq!(world.get::<Transform>(wheel).unwrap().direction(), Vec2::Y);
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn query_mut<Q: Query>(&mut self) -> impl Iterator<Item = Q::Item<'_>> {
        // Refuses a query that names one type twice.
        let fetch = self.query::<Q>().fetch;
        Runs::<Q>::new(Matches::new(self, fetch))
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

    /// As [`QueryBorrow::iter`] and faster, but it may still visit what is despawned or removed on the way.
    #[inline(always)]
    pub(crate) fn runs(&mut self) -> impl Iterator<Item = Q::Item<'_>> {
        Runs::<Q>::new(Matches::new(self.world.0, self.fetch))
    }

    /// The item of one entity, if it is alive and matches. Cheaper than [`World::get`] in a loop.
    #[inline]
    pub fn get(&mut self, entity: Entity) -> Option<Q::Item<'_>> {
        let slot = self.world.0.slot_of(entity)?;
        // SAFETY: the pools are on loan, and the item borrows `self` exclusively.
        unsafe { item_if_matching::<Q>(self.fetch, slot) }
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
        let slot = self.matches.word * 64 + found.trailing_zeros() as usize;
        // SAFETY: the slot matches and is passed only once, and the borrow holds the loans for `'q`.
        Some(unsafe { Q::item(Q::run(self.matches.fetch, slot), 0) })
    }
}

/// With the world to itself, a query goes through runs of neighbouring slots, which the compiler vectorises.
struct Runs<'q, 'w, Q: Query> {
    matches: Matches<'w, Q>,
    /// Set unless `length` is 0.
    run: MaybeUninit<Q::Run<'w>>,
    /// How many slots of the run have been passed.
    along: usize,
    length: usize,
    borrow: PhantomData<&'q mut ()>,
}

impl<'q, 'w, Q: Query> Runs<'q, 'w, Q> {
    #[inline(always)]
    fn new(matches: Matches<'w, Q>) -> Self {
        // Null, not undefined: the compiler takes two undefined pointers to overlap, and then does not vectorise.
        Self { matches, run: MaybeUninit::zeroed(), along: 0, length: 0, borrow: PhantomData }
    }

    #[inline(always)]
    fn next_run(&mut self) -> Option<()> {
        let matches = &mut self.matches;
        let found = matches.upcoming()?;
        let (first, long) = (found.trailing_zeros(), Q::has_long_runs(matches.fetch));
        let start = matches.word * 64 + first as usize;
        let past = first + if long { (found >> first).trailing_ones() } else { 1 };
        while long && past == 64 && matches.in_word(matches.word + 1) == Some(u64::MAX) {
            matches.word += 1;
        }
        matches.ahead = u64::MAX.checked_shl(past).unwrap_or(0);
        (self.along, self.length) = (0, matches.word * 64 + past as usize - start);
        // SAFETY: the slot matches.
        self.run.write(unsafe { Q::run(matches.fetch, start) });
        Some(())
    }

    #[inline(always)]
    fn next_in_run(&mut self) -> Option<Q::Item<'q>> {
        (self.along < self.length).then(|| {
            self.along += 1;
            // SAFETY: the slot is in the run and is passed only once, and its pools or the whole world are on loan.
            unsafe { Q::item(self.run.assume_init(), self.along - 1) }
        })
    }
}

impl<'q, Q: Query> Iterator for Runs<'q, '_, Q> {
    type Item = Q::Item<'q>;

    /// In this shape, the compiler makes a `for` loop into one over runs and one within each.
    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.next_in_run() {
                None => self.next_run()?,
                item => return item,
            }
        }
    }

    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, mut folded: B, mut step: F) -> B {
        loop {
            // Copies, which the compiler can see that no item overlaps.
            let (run, rest) = (self.run, self.along..self.length);
            for along in rest {
                // SAFETY: as in `next_in_run`.
                folded = step(folded, unsafe { Q::item(run.assume_init(), along) });
            }
            if self.next_run().is_none() {
                return folded;
            }
        }
    }
}
