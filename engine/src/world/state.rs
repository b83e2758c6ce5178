//! State that belongs to no entity: one value of each registered type.

#![allow(unsafe_code)]

use super::borrow::Loans;
use super::kind::Kind;
use super::registry::unregistered;
use super::{Component, Erased, Ref, RefMut, World};
use crate::memory::{Block, OutOfMemory};
use core::any::TypeId;

pub(super) struct Singleton {
    pub kind: Kind,
    pub value: Block,
    loans: Loans,
}

impl Singleton {
    pub fn new(kind: Kind) -> Result<Self, OutOfMemory> {
        let value = Block::new(kind.size)?;
        // SAFETY: the block is large enough, and aligned for any component.
        unsafe { (kind.write_default)(value.start()) };
        Ok(Self { kind, value, loans: Loans::default() })
    }
}

impl World {
    /// The world's one `T`.
    ///
    /// # Panics
    /// While it is being written.
    #[inline]
    #[track_caller]
    pub fn state<T: Component>(&self) -> Ref<'_, T> {
        let state = self.singleton::<T>();
        // SAFETY: the block holds a `T`, guarded by these loans.
        unsafe { Ref::new(self, &state.loans, state.value.start().cast(), false, state.kind.name) }
    }

    /// The world's one `T`, to change.
    ///
    /// # Panics
    /// While it is in use.
    #[inline]
    #[track_caller]
    pub fn state_mut<T: Component>(&self) -> RefMut<'_, T> {
        let state = self.singleton::<T>();
        // SAFETY: the block holds a `T`, guarded by these loans.
        unsafe { RefMut::new(self, &state.loans, state.value.start().cast(), state.kind.name) }
    }

    #[track_caller]
    pub(crate) fn state_name<T: Component>(&self) -> &'static str {
        self.singleton::<T>().kind.name
    }

    /// Every state value, with its name.
    pub(crate) fn for_each_state(&mut self, mut each: impl FnMut(&'static str, Erased<'_>)) {
        for state in &self.states {
            // SAFETY: the block holds a value of its kind, and the world is borrowed exclusively.
            each(state.kind.name, unsafe { Erased::new(&state.kind, state.value.start()) });
        }
    }

    #[inline]
    #[track_caller]
    fn singleton<T: Component>(&self) -> &Singleton {
        match self.states.iter().find(|state| state.kind.type_id == TypeId::of::<T>()) {
            Some(state) => state,
            None => unregistered::<T>("state"),
        }
    }
}
