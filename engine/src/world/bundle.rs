//! Tuples of components, for spawning.

#![allow(unsafe_code)]

use super::{Component, World};

/// A tuple of up to eight components, such as `(transform, sprite)` or `(transform,)`.
///
/// # Safety
/// `write` fills exactly the pools that `pools` names.
pub unsafe trait Bundle {
    /// One bit for each pool.
    #[doc(hidden)]
    fn pools(world: &World) -> u64;

    /// # Safety
    /// `slot` holds a place, which nothing borrows, in each of those pools.
    #[doc(hidden)]
    unsafe fn write(self, world: &World, slot: usize);
}

macro_rules! bundles {
    ($(($($type:ident $index:tt),*))*) => {$(
        #[allow(unused_variables, reason = "the empty tuple uses none")]
        // SAFETY: both methods go through the same types.
        unsafe impl<$($type: Component),*> Bundle for ($($type,)*) {
            #[inline]
            fn pools(world: &World) -> u64 {
                0 $(| 1 << world.pools.of::<$type>().0)*
            }

            #[inline]
            unsafe fn write(self, world: &World, slot: usize) {
                // SAFETY: the pool is of this type, and the caller vouches for the place.
                $(unsafe { world.pools.of::<$type>().1.column().value(slot).write(self.$index) };)*
            }
        }
    )*};
}

bundles! {
    ()
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
