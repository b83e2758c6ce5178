//! An entity outside any world.

use super::tree::names_entities;
use crate::tiles::FromMap;
use crate::world::{Birth, Component, Entity, Held, Parent, Persistent, Transform, World};
use alloc::vec::Vec;
use glam::Vec2;
use xxhash_rust::xxh64::Xxh64;

pub(super) struct Thing {
    pub entity: Entity,
    /// Of its scene on the stack.
    pub level: usize,
    pub birth: Birth,
    /// At most one of each type, in the order of their pools.
    pub components: Vec<Held>,
}

impl Thing {
    /// Every entity of a world, in slot order.
    pub fn all_in(world: &mut World) -> Vec<Self> {
        let entities = world.copy_entities().into_iter();
        entities
            .map(|(entity, level, components)| Self { entity, level, birth: world.birth(entity), components })
            .collect()
    }

    pub fn get<T: Component>(&self) -> Option<T> {
        self.components.iter().find_map(Held::get)
    }

    pub fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.components.iter_mut().find_map(Held::get_mut)
    }

    /// Its component of the same type as `other`.
    pub fn like(&self, other: &Held) -> Option<&Held> {
        self.components.iter().find(|own| own.index == other.index)
    }

    /// Adds a component, or replaces the one of that type.
    pub fn set(&mut self, value: Held) {
        match self.components.binary_search_by_key(&value.index, |own| own.index) {
            Ok(place) => self.components[place] = value,
            Err(place) => self.components.insert(place, value),
        }
    }

    pub fn position(&self) -> Vec2 {
        self.get::<Transform>().unwrap_or_default().position
    }

    /// What tells a scene that it is alive already, if it is persistent and a file placed it.
    pub fn identity(&self) -> Option<u64> {
        self.get::<Persistent>().map(|persistent| persistent.identity).filter(|&identity| identity != 0)
    }

    /// Its parent, or else the map that spawned it.
    pub fn owner(&self) -> Option<Entity> {
        self.get().map(|Parent(parent)| parent).or(self.get::<FromMap>().map(|from| from.map))
    }

    /// A hash of its components, but for those that depend on its place in a list.
    pub fn content(&self) -> u64 {
        hash(self.components.iter().filter(|value| !value.is::<Persistent>() && !names_entities(value)))
    }
}

pub(super) fn hash<'a>(values: impl IntoIterator<Item = &'a Held>) -> u64 {
    let mut hasher = Xxh64::new(0);
    for value in values {
        hasher.update(&value.index.to_le_bytes());
        value.erased().encode(&mut |token| token.write(|bytes| hasher.update(bytes)));
    }
    hasher.digest()
}
