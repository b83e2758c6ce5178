//! All of a running game's state, outside any world.

use super::thing::Thing;
use crate::assets::{AssetId, Assets, Origin};
use crate::memory::Shortfall;
use crate::world::{Entity, Held, World};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

pub(crate) struct Contents {
    /// By slot.
    pub(super) things: BTreeMap<usize, Thing>,
    states: Vec<Held>,
    /// Each with its age.
    events: Vec<(u32, Held)>,
    pub(super) next_creation: u32,
}

impl Contents {
    pub fn of(world: &mut World) -> Self {
        Self {
            things: Thing::all_in(world).into_iter().map(|thing| (thing.entity.slot(), thing)).collect(),
            states: world.copy_states(),
            events: world.copy_events(),
            next_creation: world.next_creation(),
        }
    }

    pub(super) fn get(&self, entity: Entity) -> Option<&Thing> {
        self.things.get(&entity.slot()).filter(|thing| thing.entity == entity)
    }

    pub(super) fn get_mut(&mut self, entity: Entity) -> Option<&mut Thing> {
        self.things.get_mut(&entity.slot()).filter(|thing| thing.entity == entity)
    }

    /// Every component, state and event.
    pub(super) fn values(&mut self) -> impl Iterator<Item = &mut Held> {
        let components = self.things.values_mut().flat_map(|thing| &mut thing.components);
        components.chain(&mut self.states).chain(self.events.iter_mut().map(|(_, event)| event))
    }

    /// Gives `assets` the text of every id here that no loaded file wrote, as far as `text_of` knows it.
    pub fn label<'t>(
        &mut self,
        assets: &mut Assets,
        text_of: impl Fn(AssetId) -> Option<&'t str>,
    ) -> Result<(), Shortfall> {
        let mut room = Ok(());
        for value in self.values() {
            value.erased().ids(&mut |id| {
                if let Some(text) = text_of(id) {
                    room = room.and_then(|()| assets.label_stray(id, text, Origin::GAME));
                }
            });
        }
        room
    }

    /// Replaces all that `world` holds. Its top scene is at `top`.
    pub fn put(&self, world: &mut World, top: usize) -> Result<(), Shortfall> {
        world.clear(&[]);
        world.set_top(top);
        world.set_next_creation(self.next_creation);
        self.states.iter().for_each(|state| world.put_state(&state.staged()));
        self.events.iter().try_for_each(|(age, event)| world.put_event(*age, &event.staged()))?;
        // The highest slot first, so that a shortfall tells how many it takes.
        for Thing { entity, level, birth, components } in self.things.values().rev() {
            world.revive(*entity, *level)?;
            world.note_birth(*entity, || *birth);
            components.iter().try_for_each(|value| world.put_component(*entity, &value.staged()))?;
        }
        world.despawn_every_orphan();
        Ok(())
    }
}
