//! Creation numbers order drawing and menus. So an entity that a file has put between two others needs a number
//! between theirs, and every entity then gets a new one, as does every handle that names it.

use super::Contents;
use super::recognise::Living;
use super::tree::{Forge, names_entities};
use crate::world::Entity;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

/// For the slots that must move: the creation number at which their list starts, and their place in it.
#[derive(Default)]
pub(super) struct Order(BTreeMap<usize, (u32, usize)>);

impl Order {
    /// Asks for the entities of one list to be in its order.
    pub fn add(&mut self, running: &Contents, living: &Living) {
        let is_persistent = |entity| running.get(entity).is_some_and(|thing| thing.identity().is_some());
        let all = living.iter().flatten().copied();
        let Some(start) = all.clone().filter(|&entity| !is_persistent(entity)).map(Entity::creation).min()
        else {
            return;
        };
        // One from before that was alive already when the list was read.
        let listed = all.filter(|entity| entity.creation() >= start);
        self.0.extend(listed.enumerate().map(|(place, entity)| (entity.slot(), (start, place))));
    }

    pub fn apply(self, running: &mut Contents, forge: &mut Forge<'_>) {
        let mut entities = Vec::from_iter(running.things.values().map(|thing| thing.entity));
        entities.sort_by_key(|entity| self.0.get(&entity.slot()).copied().unwrap_or((entity.creation(), 0)));
        if entities.is_sorted_by_key(|entity| entity.creation()) {
            return;
        }
        // Unused numbers, so that a handle to a despawned entity still finds nothing.
        let mut renamed = BTreeMap::new();
        for before in entities {
            let after = Entity::new(before.slot(), running.next_creation);
            running.next_creation = Entity::creation_after(running.next_creation);
            running.get_mut(before).into_iter().for_each(|thing| thing.entity = after);
            renamed.insert(before.slot(), (before, after));
        }
        let translate = |entity: Entity| match renamed.get(&entity.slot()) {
            Some(&(before, after)) if before == entity => after,
            _ => entity,
        };
        for value in running.values().filter(|value| names_entities(value)) {
            *value = forge.translated(value, &translate);
        }
    }
}
