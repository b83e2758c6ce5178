//! One entity's components, for a tool that knows them only by name.

#![allow(unsafe_code)]

use super::bits::ones;
use super::{Entity, Erased, FormFinder, World};
use crate::json::{Failed, Mention, Merger, Value};

impl World {
    /// Each component that files can name, and how it is written.
    pub fn component_forms(&self) -> impl Iterator<Item = (&'static str, FormFinder)> {
        self.pools.iter().filter(|pool| pool.kind.in_files).map(|pool| (pool.kind.name, pool.kind.form))
    }

    pub(crate) fn components_of(&mut self, entity: Entity) -> impl Iterator<Item = Erased<'_>> {
        self.end_loans();
        let held = self.slot_of(entity).map_or(0, |slot| self.holdings[slot].get());
        let pools = ones(held).map(|index| &self.pools[index]);
        // SAFETY: the slot has a value in each, and the world is borrowed exclusively.
        pools.map(move |pool| unsafe { Erased::new(&pool.kind, pool.place(entity.slot())) })
    }

    /// Lays `value` over the component that `entity` has by this name, if it has one.
    pub(crate) fn merge_into(
        &mut self,
        (entity, name): (Entity, &str),
        value: Value<'_, '_>,
        merger: &mut Merger<'_>,
        note: &mut dyn FnMut(Mention<'_>) -> Result<(), Failed>,
    ) -> Result<(), Failed> {
        self.end_loans();
        let held = self.slot_of(entity).map_or(0, |slot| self.holdings[slot].get());
        match ones(held).map(|index| &self.pools[index]).find(|pool| pool.kind.name == name) {
            // SAFETY: the slot has a value of this kind, and the world is borrowed exclusively.
            Some(pool) => unsafe { (pool.kind.merge)(pool.place(entity.slot()), merger, value, note) },
            None => Ok(()),
        }
    }
}
