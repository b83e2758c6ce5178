//! What a query can ask for.

#![allow(unsafe_code)]

use super::pool::{Column, Pool};
use super::{Component, Entity, World};
use core::cell::Cell;
use core::marker::PhantomData;
use core::ptr::NonNull;

/// `&T`, `&mut T`, [`Entity`], `Option<Q>`, [`With<T>`], [`Without<T>`], or a tuple of up to eight of these.
///
/// # Safety
/// `pools` names every pool that `item` reads or writes, `matches` passes only slots that it can fetch, and
/// `has_long_runs` is true only if a run may go past its first slot.
pub unsafe trait Query {
    /// What the query gives for each entity.
    type Item<'q>;

    #[doc(hidden)]
    type Fetch<'w>: Copy;

    /// What it takes to go through neighbouring slots.
    #[doc(hidden)]
    type Run<'w>: Copy;

    #[doc(hidden)]
    fn fetch(world: &World) -> Self::Fetch<'_>;

    /// Gives each pool that is used, and whether it is written.
    #[doc(hidden)]
    fn pools(fetch: Self::Fetch<'_>, each: &mut impl FnMut(&Pool, bool));

    /// Which of the 64 slots of a word match.
    #[doc(hidden)]
    fn matches(fetch: Self::Fetch<'_>, word: usize) -> u64;

    /// Whether neighbouring slots have neighbouring values. If not, a run can only be of one slot.
    #[doc(hidden)]
    #[inline]
    fn has_long_runs(_: Self::Fetch<'_>) -> bool {
        true
    }

    /// # Safety
    /// The slot matches.
    #[doc(hidden)]
    unsafe fn run(fetch: Self::Fetch<'_>, slot: usize) -> Self::Run<'_>;

    /// The item so many slots into a run.
    ///
    /// # Safety
    /// That slot matches and can be in the run, its pools are on loan for `'q`, and no other item of it is alive.
    #[doc(hidden)]
    unsafe fn item<'q>(run: Self::Run<'_>, along: usize) -> Self::Item<'q>;
}

/// # Safety
/// The query's pools are on loan for `'q`, and no other item of this slot is alive.
#[inline]
pub(super) unsafe fn item_if_matching<'q, Q: Query>(fetch: Q::Fetch<'_>, slot: usize) -> Option<Q::Item<'q>> {
    // SAFETY: the slot matches, and the caller vouches for the rest.
    (Q::matches(fetch, slot / 64) >> (slot % 64) & 1 == 1).then(|| unsafe { Q::item(Q::run(fetch, slot), 0) })
}

/// A query that changes nothing.
pub trait ReadOnly: Query {}

macro_rules! references {
    ($($write:literal $as_reference:ident $($mut:ident)?,)*) => {$(
        // SAFETY: it reports its one pool, and matches where that pool has a value.
        unsafe impl<T: Component> Query for &$($mut)? T {
            type Item<'q> = &'q $($mut)? T;
            type Fetch<'w> = (&'w Pool, Column<'w>);
            type Run<'w> = NonNull<T>;

            #[inline]
            #[track_caller]
            fn fetch(world: &World) -> Self::Fetch<'_> {
                let (_, pool) = world.pools.of::<T>();
                (pool, pool.column())
            }

            #[inline]
            fn pools((pool, _): Self::Fetch<'_>, each: &mut impl FnMut(&Pool, bool)) {
                each(pool, $write);
            }

            #[inline]
            fn matches((pool, _): Self::Fetch<'_>, word: usize) -> u64 {
                pool.present.0[word].get()
            }

            #[inline]
            fn has_long_runs((_, column): Self::Fetch<'_>) -> bool {
                column.is_full_sized()
            }

            #[inline]
            unsafe fn run((_, column): Self::Fetch<'_>, slot: usize) -> Self::Run<'_> {
                // SAFETY: the pool is of `T`, and the caller vouches for the slot.
                unsafe { column.value(slot) }
            }

            #[inline]
            unsafe fn item<'q>(first: Self::Run<'_>, along: usize) -> Self::Item<'q> {
                // SAFETY: a run's values are neighbours, and the caller vouches for the slot and the loan.
                unsafe { first.add(along).$as_reference() }
            }
        }
    )*};
}

references! {
    false as_ref,
    true as_mut mut,
}

impl<T: Component> ReadOnly for &T {}

// SAFETY: it touches no pool.
unsafe impl Query for Entity {
    type Item<'q> = Entity;
    type Fetch<'w> = &'w [Cell<u32>];
    type Run<'w> = (Self::Fetch<'w>, usize);

    #[inline]
    fn fetch(world: &World) -> Self::Fetch<'_> {
        &world.creations
    }

    fn pools(_: Self::Fetch<'_>, _: &mut impl FnMut(&Pool, bool)) {}

    #[inline]
    fn matches(_: Self::Fetch<'_>, _: usize) -> u64 {
        u64::MAX
    }

    #[inline]
    unsafe fn run(creations: Self::Fetch<'_>, slot: usize) -> Self::Run<'_> {
        (creations, slot)
    }

    #[inline]
    unsafe fn item<'q>((creations, first): Self::Run<'_>, along: usize) -> Self::Item<'q> {
        Entity { slot: (first + along) as u32, creation: creations[first + along].get() }
    }
}

impl ReadOnly for Entity {}

// SAFETY: it reports the inner query's pools, and fetches from it only where that matches.
unsafe impl<Q: Query> Query for Option<Q> {
    type Item<'q> = Option<Q::Item<'q>>;
    type Fetch<'w> = Q::Fetch<'w>;
    type Run<'w> = (Q::Fetch<'w>, usize);

    #[inline]
    fn fetch(world: &World) -> Self::Fetch<'_> {
        Q::fetch(world)
    }

    #[inline]
    fn pools(fetch: Self::Fetch<'_>, each: &mut impl FnMut(&Pool, bool)) {
        Q::pools(fetch, each);
    }

    #[inline]
    fn matches(_: Self::Fetch<'_>, _: usize) -> u64 {
        u64::MAX
    }

    #[inline]
    unsafe fn run(fetch: Self::Fetch<'_>, slot: usize) -> Self::Run<'_> {
        (fetch, slot)
    }

    #[inline]
    unsafe fn item<'q>((fetch, first): Self::Run<'_>, along: usize) -> Self::Item<'q> {
        // SAFETY: passed on from the caller.
        unsafe { item_if_matching::<Q>(fetch, first + along) }
    }
}

impl<Q: ReadOnly> ReadOnly for Option<Q> {}

macro_rules! filters {
    ($($(#[$doc:meta])* $filter:ident $flip:expr;)*) => {$(
        $(#[$doc])*
        pub struct $filter<T>(PhantomData<T>);

        // SAFETY: it touches no value.
        unsafe impl<T: Component> Query for $filter<T> {
            type Item<'q> = ();
            type Fetch<'w> = &'w Pool;
            type Run<'w> = ();

            #[inline]
            fn fetch(world: &World) -> &Pool {
                world.pools.of::<T>().1
            }

            fn pools(_: &Pool, _: &mut impl FnMut(&Pool, bool)) {}

            #[inline]
            fn matches(pool: &Pool, word: usize) -> u64 {
                pool.present.0[word].get() ^ $flip
            }

            #[inline]
            unsafe fn run(_: Self::Fetch<'_>, _: usize) -> Self::Run<'_> {}

            #[inline]
            unsafe fn item<'q>((): Self::Run<'_>, _: usize) -> Self::Item<'q> {}
        }

        impl<T: Component> ReadOnly for $filter<T> {}
    )*};
}

filters! {
    /// Matches entities that have a `T`, without borrowing it. Its item is `()`.
    With 0;
    /// Matches entities that have no `T`. Its item is `()`.
    Without u64::MAX;
}

macro_rules! tuples {
    ($(($($query:ident $index:tt),*))*) => {$(
        // SAFETY: it reports every part's pools, and matches only where all parts do.
        unsafe impl<$($query: Query),*> Query for ($($query,)*) {
            type Item<'q> = ($($query::Item<'q>,)*);
            type Fetch<'w> = ($($query::Fetch<'w>,)*);
            type Run<'w> = ($($query::Run<'w>,)*);

            #[inline]
            #[track_caller]
            fn fetch(world: &World) -> Self::Fetch<'_> {
                ($($query::fetch(world),)*)
            }

            #[inline]
            fn pools(fetch: Self::Fetch<'_>, each: &mut impl FnMut(&Pool, bool)) {
                $($query::pools(fetch.$index, each);)*
            }

            #[inline]
            fn matches(fetch: Self::Fetch<'_>, word: usize) -> u64 {
                $($query::matches(fetch.$index, word))&*
            }

            #[inline]
            fn has_long_runs(fetch: Self::Fetch<'_>) -> bool {
                $($query::has_long_runs(fetch.$index))&&*
            }

            #[inline]
            unsafe fn run(fetch: Self::Fetch<'_>, slot: usize) -> Self::Run<'_> {
                // SAFETY: passed on from the caller.
                unsafe { ($($query::run(fetch.$index, slot),)*) }
            }

            #[inline]
            unsafe fn item<'q>(run: Self::Run<'_>, along: usize) -> Self::Item<'q> {
                // SAFETY: passed on from the caller.
                unsafe { ($($query::item(run.$index, along),)*) }
            }
        }

        impl<$($query: ReadOnly),*> ReadOnly for ($($query,)*) {}
    )*};
}

tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
