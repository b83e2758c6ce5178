//! The types that a game's world can hold.

#![forbid(unsafe_code)]

use super::kind::Kind;
use super::{Component, Parent, Persistent, Random, Transform};
use crate::assets::Name;
use crate::memory::{Budget, Limit};
use alloc::vec::Vec;

/// How many component types there can be, the engine's own included.
pub const MAX_COMPONENTS: usize = 64;

type Capacity = fn(&Budget) -> usize;

/// Component, state and event types by name. Registering a name or a type twice panics.
#[derive(Clone)]
pub struct Registry {
    pub(super) components: Vec<Kind>,
    pub(super) states: Vec<Kind>,
    pub(super) events: Vec<Kind>,
    pub(super) shelves: Vec<(Kind, Limit, Capacity)>,
}

impl Registry {
    /// The types that the world itself uses.
    pub fn new() -> Self {
        let mut registry =
            Self { components: Vec::new(), states: Vec::new(), events: Vec::new(), shelves: Vec::new() };
        registry.component::<Transform>("transform").state::<Random>("random");
        registry
            .entity_key::<Name>("name")
            .entity_key::<Parent>("parent")
            .entity_key::<Persistent>("persistent");
        registry
    }

    /// Lets entities have a `T`, which files call `name`.
    pub fn component<T: Component>(&mut self, name: &'static str) -> &mut Self {
        self.add_component(Kind::of::<T>(name))
    }

    /// A component that files do not list under `components`, because the engine sets it.
    pub(crate) fn entity_key<T: Component>(&mut self, name: &'static str) -> &mut Self {
        self.add_component(Kind { in_files: false, ..Kind::of::<T>(name) })
    }

    /// Gives the world one `T`, which starts as its default and outlives every scene.
    pub fn state<T: Component>(&mut self, name: &'static str) -> &mut Self {
        add(&mut self.states, Kind::of::<T>(name));
        self
    }

    /// Lets systems send each other a `T`.
    pub fn event<T: Component>(&mut self, name: &'static str) -> &mut Self {
        add(&mut self.events, Kind::of::<T>(name));
        self
    }

    /// Gives the world a shelf of `T`, which outlives every scene.
    pub(crate) fn shelf<T: Component>(
        &mut self,
        name: &'static str,
        limit: Limit,
        capacity: Capacity,
    ) -> &mut Self {
        self.shelves.push((Kind::of::<T>(name), limit, capacity));
        self
    }

    /// The name of every component.
    pub fn component_names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.components.iter().map(|kind| kind.name)
    }

    /// The name of every event.
    pub fn event_names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.events.iter().map(|kind| kind.name)
    }

    fn add_component(&mut self, kind: Kind) -> &mut Self {
        assert!(
            self.components.len() < MAX_COMPONENTS,
            "{:?} is over the limit of {MAX_COMPONENTS} components",
            kind.name
        );
        add(&mut self.components, kind);
        self
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

fn add(kinds: &mut Vec<Kind>, kind: Kind) {
    if let Some(earlier) =
        kinds.iter().find(|earlier| earlier.name == kind.name || earlier.type_id == kind.type_id)
    {
        panic!("cannot register {:?}: {:?} already has that name or type", kind.name, earlier.name);
    }
    kinds.push(kind);
}

#[cold]
#[track_caller]
pub(super) fn unregistered<T>(role: &str) -> ! {
    panic!("`{0}` is not registered: call `game.{role}::<{0}>(\"name\")`", core::any::type_name::<T>())
}
