//! What a query can ask for.

#![allow(unsafe_code)]

use super::pool::{Column, Pool};
use super::{Component, Entity, World};
use core::cell::Cell;
use core::marker::PhantomData;

/// `&T`, `&mut T`, [`Entity`], `Option<Q>`, [`With<T>`], [`Without<T>`], or a tuple of up to eight of these.
///
/// # Safety
/// `pools` names every pool that `item` reads or writes, and `matches` passes only slots that it can fetch.
pub unsafe trait Query {
    /// What the query gives for each entity.
    type Item<'q>;

    #[doc(hidden)]
    type Fetch<'w>: Copy;

    #[doc(hidden)]
    fn fetch(world: &World) -> Self::Fetch<'_>;

    /// Gives each pool that is used, and whether it is written.
    #[doc(hidden)]
    fn pools(fetch: Self::Fetch<'_>, each: &mut impl FnMut(&Pool, bool));

    /// Which of the 64 slots of a word match.
    #[doc(hidden)]
    fn matches(fetch: Self::Fetch<'_>, word: usize) -> u64;

    /// # Safety
    /// The slot matches, its pools are on loan for `'q`, and no other item of this slot is alive.
    #[doc(hidden)]
    unsafe fn item<'q>(fetch: Self::Fetch<'_>, slot: usize) -> Self::Item<'q>;
}

/// A query that changes nothing.
pub trait ReadOnly: Query {}

macro_rules! references {
    ($($write:literal $as_reference:ident $($mut:ident)?,)*) => {$(
        // SAFETY: it reports its one pool, and matches where that pool has a value.
        unsafe impl<T: Component> Query for &$($mut)? T {
            type Item<'q> = &'q $($mut)? T;
            type Fetch<'w> = (&'w Pool, Column<'w>);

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
            unsafe fn item<'q>((_, column): Self::Fetch<'_>, slot: usize) -> Self::Item<'q> {
                // SAFETY: the pool is of `T`, and the caller vouches for the slot and the loan.
                unsafe { column.value(slot).$as_reference() }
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
    unsafe fn item<'q>(creations: Self::Fetch<'_>, slot: usize) -> Self::Item<'q> {
        Entity { slot: slot as u32, creation: creations[slot].get() }
    }
}

impl ReadOnly for Entity {}

// SAFETY: it reports the inner query's pools, and fetches from it only where that matches.
unsafe impl<Q: Query> Query for Option<Q> {
    type Item<'q> = Option<Q::Item<'q>>;
    type Fetch<'w> = Q::Fetch<'w>;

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
    unsafe fn item<'q>(fetch: Self::Fetch<'_>, slot: usize) -> Self::Item<'q> {
        // SAFETY: the inner query matches, and the caller vouches for the rest.
        (Q::matches(fetch, slot / 64) >> (slot % 64) & 1 == 1).then(|| unsafe { Q::item(fetch, slot) })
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
            unsafe fn item<'q>(_: Self::Fetch<'_>, _: usize) -> Self::Item<'q> {}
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
            unsafe fn item<'q>(fetch: Self::Fetch<'_>, slot: usize) -> Self::Item<'q> {
                // SAFETY: passed on from the caller.
                unsafe { ($($query::item(fetch.$index, slot),)*) }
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
