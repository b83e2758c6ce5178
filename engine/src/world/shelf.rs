//! Shelves: lists of plain data that belong to no entity. Each is kept as a queue whose items never age, so whatever
//! hashes, saves or restores events does the same for it.

#![allow(unsafe_code)]

use super::events::Queue;
use super::{Component, World};
use crate::memory::Shortfall;
use core::marker::PhantomData;

/// Items are only ever copied in and out, so any number of these can be in use at once.
#[derive(Clone, Copy)]
pub(crate) struct Shelf<'a, T> {
    queue: &'a Queue,
    items: PhantomData<T>,
}

impl World {
    #[inline]
    pub(crate) fn shelf<T: Component>(&self) -> Shelf<'_, T> {
        Shelf { queue: self.queue::<T>(), items: PhantomData }
    }
}

impl<T: Component> Shelf<'_, T> {
    #[inline]
    pub fn len(self) -> usize {
        self.queue.meter.used()
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<T> {
        // SAFETY: the queue is of `T`, and holds this item.
        (index < self.len()).then(|| unsafe { self.queue.values.start().cast().add(index).read() })
    }

    /// Changes an item, if there is one at `index`.
    #[inline]
    pub fn update(self, index: usize, change: impl FnOnce(&mut T)) {
        if let Some(mut item) = self.get(index) {
            change(&mut item);
            // SAFETY: the place has held an item, so it lies inside the block, and nothing borrows it.
            unsafe { self.queue.values.start().cast().add(index).write(item) };
        }
    }

    /// Adds an item, and gives its index.
    pub fn push(self, item: T) -> Result<usize, Shortfall> {
        let index = self.len();
        self.queue.meter.raise_to(index + 1)?;
        // SAFETY: the queue is of `T`, and the meter allowed this place.
        unsafe { self.queue.values.start().cast().add(index).write(item) };
        Ok(index)
    }

    pub fn truncate(self, len: usize) {
        self.queue.meter.lower_to(len.min(self.len()));
    }
}
