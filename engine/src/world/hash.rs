//! Walks the whole world without knowing its types, and hashes it.

#![allow(unsafe_code)]

use super::{Entity, Erased, World};
use crate::json::Token;
use xxhash_rust::xxh64::Xxh64;

impl World {
    /// Every component of the entities that `wanted` passes, a pool at a time, with its type's name.
    pub(crate) fn for_each_component(
        &mut self,
        wanted: impl Fn(&World, Entity) -> bool,
        mut each: impl FnMut(&'static str, Entity, Erased<'_>),
    ) {
        self.journal.note_upheaval();
        for pool in self.pools.iter().filter(|pool| pool.meter.used() > 0) {
            for entity in pool.present.iter(self.slots.reach()).map(|slot| self.entity_at(slot)) {
                if wanted(self, entity) {
                    // SAFETY: the slot has a value, and `each` cannot reach the world, which is borrowed exclusively.
                    each(pool.kind.name, entity, unsafe {
                        Erased::new(&pool.kind, pool.place(entity.slot()))
                    });
                }
            }
        }
    }

    /// A hash of everything in the world. It goes through `Serialize`, so padding, pointer width and the
    /// budget play no part.
    pub fn hash(&mut self) -> u64 {
        let mut hasher = Xxh64::new(0);
        let mut add = |name: &str, numbers: &[u32], value: Option<Erased<'_>>| {
            let mut put = |token: Token<'_>| token.write(|bytes| hasher.update(bytes));
            put(Token::Text(name));
            numbers.iter().for_each(|&number| put(Token::Unsigned(number.into())));
            value.into_iter().for_each(|value| value.encode(&mut put));
        };
        add("", &[self.next_creation(), self.top as u32], None);
        for entity in self.all_entities() {
            add("", &[entity.slot, entity.creation, self.level_of(entity.slot()).unwrap_or(0) as u32], None);
        }
        self.for_each_component(|_, _| true, |name, entity, value| add(name, &[entity.slot], Some(value)));
        self.for_each_state(|name, value| add(name, &[], Some(value)));
        self.for_each_event(|name, age, value| add(name, &[age], Some(value)));
        hasher.digest()
    }
}
