//! A list of unknown length, for work that lasts no longer than its arena.

use super::{Arena, Shortfall};

/// A list in an arena, which doubles when it fills. What it outgrows is not reused until the reset.
pub(crate) struct Buffer<'a, T> {
    arena: &'a Arena,
    room: &'a mut [T],
    len: usize,
}

impl<'a, T: Copy> Buffer<'a, T> {
    pub fn new(arena: &'a Arena) -> Self {
        Self { arena, room: &mut [], len: 0 }
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Shortfall> {
        self.extend(&[item])
    }

    #[inline]
    pub fn extend(&mut self, items: &[T]) -> Result<(), Shortfall> {
        let end = self.len + items.len();
        if end > self.room.len() {
            self.grow(end, items[0])?;
        }
        self.room[self.len..end].copy_from_slice(items);
        self.len = end;
        Ok(())
    }

    /// Makes the list `len` copies of `item`.
    pub fn refill(&mut self, len: usize, item: T) -> Result<(), Shortfall> {
        self.len = 0;
        if len > self.room.len() {
            self.grow(len, item)?;
        }
        self.room[..len].fill(item);
        self.len = len;
        Ok(())
    }

    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.room[self.len])
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[cold]
    fn grow(&mut self, least: usize, filler: T) -> Result<(), Shortfall> {
        let room = self.arena.alloc_slice(least.max(self.room.len() * 2).max(16), filler)?;
        room[..self.len].copy_from_slice(&self.room[..self.len]);
        self.room = room;
        Ok(())
    }
}

impl<T> core::ops::Deref for Buffer<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.room[..self.len]
    }
}

impl<T> core::ops::DerefMut for Buffer<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.room[..self.len]
    }
}
