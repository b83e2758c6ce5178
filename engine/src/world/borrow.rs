//! Rust's borrowing rule, checked at run time for each type: many readers or one writer.

#![allow(unsafe_code)]

use super::World;
use core::cell::Cell;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;

/// How many readers a type has, or -1 for a writer.
#[derive(Default)]
pub(super) struct Loans(Cell<isize>);

impl Loans {
    pub fn has_writer(&self) -> bool {
        self.0.get() < 0
    }

    /// Panics unless the type can be read, or written.
    #[inline]
    #[track_caller]
    pub fn check(&self, write: bool, name: &str) {
        if self.0.get() < 0 || (write && self.0.get() > 0) {
            conflict(name);
        }
    }

    #[inline]
    #[track_caller]
    pub fn begin(&self, write: bool, name: &str) {
        self.check(write, name);
        self.0.set(if write { -1 } else { self.0.get() + 1 });
    }

    #[inline]
    pub fn end(&self) {
        self.0.set((self.0.get() - 1).max(0));
    }
}

#[cold]
#[track_caller]
fn conflict(name: &str) -> ! {
    panic!(
        "{name:?} is being written and read at once: copy what you need before the query or `get_mut` that holds it"
    )
}

/// Keeps the world from reusing any place while it lasts.
pub(super) struct WorldLoan<'w>(pub &'w World);

impl<'w> WorldLoan<'w> {
    #[inline]
    pub fn new(world: &'w World) -> Self {
        world.loans.update(|loans| loans + 1);
        Self(world)
    }
}

impl Drop for WorldLoan<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.loans.update(|loans| loans - 1);
        self.0.settle();
    }
}

/// A value of the world, borrowed for reading.
pub struct Ref<'w, T> {
    value: NonNull<T>,
    loans: &'w Loans,
    _world: WorldLoan<'w>,
}

impl<'w, T> Ref<'w, T> {
    /// # Safety
    /// `value` points to a `T` in `world`, all access to which goes through `loans`.
    #[inline]
    #[track_caller]
    pub(super) unsafe fn new(
        world: &'w World,
        loans: &'w Loans,
        value: NonNull<T>,
        write: bool,
        name: &str,
    ) -> Self {
        loans.begin(write, name);
        Self { value, loans, _world: WorldLoan::new(world) }
    }
}

impl<T> Deref for Ref<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the loan keeps other writers out and the place in use.
        unsafe { self.value.as_ref() }
    }
}

impl<T> Drop for Ref<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.loans.end();
    }
}

/// A value of the world, borrowed for writing.
pub struct RefMut<'w, T>(Ref<'w, T>, PhantomData<&'w mut T>);

impl<'w, T> RefMut<'w, T> {
    /// # Safety
    /// As for [`Ref::new`].
    #[inline]
    #[track_caller]
    pub(super) unsafe fn new(world: &'w World, loans: &'w Loans, value: NonNull<T>, name: &str) -> Self {
        // SAFETY: passed on from the caller.
        Self(unsafe { Ref::new(world, loans, value, true, name) }, PhantomData)
    }
}

impl<T> Deref for RefMut<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for RefMut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: this is the type's only loan.
        unsafe { self.0.value.as_mut() }
    }
}
