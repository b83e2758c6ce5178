//! Two lists of equal length that share whatever is left of an arena: the draw list and its sort keys.

#![allow(unsafe_code)]

use super::arena::Rest;
use super::{Arena, Shortfall};
use core::mem::MaybeUninit;

/// Rows of an `A` and a `B`, kept as two slices. Rows that do not fit are counted, so that the shortfall
/// names a size that holds them all.
pub(crate) struct Columns<'a, A, B> {
    first: &'a mut [MaybeUninit<A>],
    second: &'a mut [MaybeUninit<B>],
    len: usize,
    refused: usize,
    account: Rest<'a>,
}

impl<'a, A: Copy, B: Copy> Columns<'a, A, B> {
    const ROW_BYTES: usize = size_of::<A>() + size_of::<B>();

    /// Takes the rest of `arena`, which has no more to give until it is reset.
    pub fn new(arena: &'a Arena) -> Self {
        const {
            assert!(
                align_of::<A>() <= 16
                    && align_of::<B>() <= 16
                    && size_of::<A>().is_multiple_of(align_of::<B>())
            )
        };
        let (room, account) = arena.take_rest();
        let rows = room.len() / Self::ROW_BYTES;
        let (first, second) = room.split_at_mut(rows * size_of::<A>());
        // SAFETY: any bytes are a valid `MaybeUninit`.
        let (first, second) = unsafe { (first.align_to_mut().1, second.align_to_mut().1) };
        Self { first, second: &mut second[..rows], len: 0, refused: 0, account }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// How many more rows fit.
    pub fn room(&self) -> usize {
        self.second.len() - self.len
    }

    #[inline]
    pub fn push(&mut self, a: A, b: B) {
        match (self.first.get_mut(self.len), self.second.get_mut(self.len)) {
            (Some(first), Some(second)) => {
                first.write(a);
                second.write(b);
                self.len += 1;
            }
            _ => self.refused += 1,
        }
    }

    /// The rows that fitted, and whether all did.
    pub fn finish(self) -> (&'a mut [A], &'a mut [B], Result<(), Shortfall>) {
        let charged = self.account.charge((self.len + self.refused) * Self::ROW_BYTES);
        // SAFETY: `push` wrote the first `len` of each.
        unsafe {
            (self.first[..self.len].assume_init_mut(), self.second[..self.len].assume_init_mut(), charged)
        }
    }
}
