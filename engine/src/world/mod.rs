//! All that a tick can change: entities and their components, events, and state that belongs to no entity.
//!
//! Each component type has a fixed pool, and an entity keeps one slot in all of them for life. Nothing ever
//! moves, so systems can spawn and despawn in the middle of a query.

mod archive;
mod births;
mod bits;
mod borrow;
mod bundle;
#[cfg(feature = "tools")]
mod by_name;
mod entities;
mod entity;
mod events;
#[cfg(feature = "tools")]
mod form;
mod grid;
mod hash;
mod image;
mod journal;
mod kind;
mod levels;
mod list;
mod peek;
mod pool;
mod prototype;
mod query;
mod query_iter;
mod random;
mod rebuild;
mod registry;
mod shelf;
mod state;
mod time;
mod transform;

pub(crate) use archive::Archive;
pub(crate) use births::Birth;
pub(crate) use bits::ones;
pub use borrow::{Ref, RefMut};
pub use bundle::Bundle;
pub use entities::SpawnError;
pub use entity::Entity;
#[cfg(feature = "tools")]
pub use form::{Form, FormFinder};
pub(crate) use grid::Grid;
pub(crate) use image::Image;
pub use kind::Component;
pub(crate) use kind::Erased;
pub use levels::MAX_SCENES;
pub(crate) use levels::Persistent;
pub use list::List;
pub(crate) use prototype::{Draft, LOGIC_COMPONENTS, Prototype};
pub use query::{Query, ReadOnly, With, Without};
pub use query_iter::{QueryBorrow, QueryIter};
pub use random::Random;
pub(crate) use rebuild::{Held, Role, Staged};
pub use registry::{MAX_COMPONENTS, Registry};
pub(crate) use shelf::Shelf;
pub(crate) use time::ticks_in;
pub(crate) use transform::{History, turn_between};
pub use transform::{MAX_ANCESTORS, Parent, Transform};

use crate::memory::{Budget, Limit, Meter, OutOfMemory, Region, Usage, filled};
use alloc::boxed::Box;
use bits::{Bits, Slots};
use core::cell::{Cell, RefCell};
use events::Queue;
use journal::Journal;
use pool::Pools;
use state::Singleton;

/// Entities, components, events and state. Queries see the top scene; handles work in every scene.
///
/// ```
/// use brimful_engine::memory::Budget;
/// use brimful_engine::world::{Registry, World};
/// use brimful_engine::{Entity, Transform, vec2};
///
/// let world = World::new(&Registry::new(), &Budget::default()).unwrap();
/// world.spawn((Transform::at(vec2(-4.0, 0.0)),)).unwrap();
/// for (entity, transform) in world.query::<(Entity, &Transform)>().iter() {
///     if transform.position.x < 0.0 {
///         world.despawn(entity);
///     }
/// }
/// assert_eq!(world.entity_count(), 0);
/// ```
pub struct World {
    slots: Slots,
    /// For each slot, its entity's creation number, or 0.
    creations: Box<[Cell<u32>]>,
    /// For each slot, the pools in which it holds a place.
    holdings: Box<[Cell<u64>]>,
    /// For each scene on the stack, the slots that its queries visit.
    members: [Bits; MAX_SCENES],
    /// Slots whose changes wait for the last loan to end.
    unsettled: Bits,
    unsettled_words: Cell<(usize, usize)>,
    /// How many queries and references are out.
    loans: Cell<usize>,
    top: usize,
    viewed: Cell<usize>,
    next_creation: Cell<u32>,
    despawned: Cell<bool>,
    /// Counts the systems that have run, which is how events age.
    runs: u32,
    journal: Journal,
    /// Where [`World::entities_with_rare`] last found them, in order.
    rare: RefCell<heapless::Vec<u32, 32>>,
    entities: Meter,
    pools: Pools,
    states: Box<[Singleton]>,
    queues: Box<[Queue]>,
    /// Empty unless a tool has asked.
    pub(crate) births: births::Births,
}

impl World {
    /// Reserves every pool.
    pub fn new(registry: &Registry, budget: &Budget) -> Result<Self, OutOfMemory> {
        let slots = budget.entities;
        let declared = |list: &[(alloc::string::String, usize)], name: &str| {
            list.iter().rfind(|(declared, _)| declared == name).map(|&(_, count)| count)
        };
        let pools = registry.components.iter().map(|&kind| {
            pool::Pool::new(kind, slots, declared(&budget.components, kind.name).unwrap_or(slots).min(slots))
        });
        let queues = registry.events.iter().map(|&kind| {
            Queue::new(
                kind,
                Limit::Events(kind.name),
                declared(&budget.events, kind.name).unwrap_or(Budget::DEFAULT_EVENTS),
            )
        });
        let shelves =
            registry.shelves.iter().map(|&(kind, limit, capacity)| Queue::new(kind, limit, capacity(budget)));
        let mut members: [Bits; MAX_SCENES] = Default::default();
        for scene in &mut members {
            *scene = Bits::new(slots)?;
        }
        Ok(Self {
            slots: Slots::new(slots)?,
            creations: filled(slots, Cell::new(0))?,
            holdings: filled(slots, Cell::new(0))?,
            members,
            unsettled: Bits::new(slots)?,
            unsettled_words: Cell::new((usize::MAX, 0)),
            loans: Cell::new(0),
            top: 0,
            viewed: Cell::new(0),
            next_creation: Cell::new(1),
            despawned: Cell::new(false),
            runs: 0,
            births: Box::default(),
            journal: Journal::new(),
            rare: RefCell::default(),
            entities: Meter::new(Limit::Entities, slots),
            pools: Pools::new(pools.collect::<Result<_, _>>()?),
            states: registry.states.iter().map(|&kind| Singleton::new(kind)).collect::<Result<_, _>>()?,
            queues: queues.chain(shelves).collect::<Result<_, _>>()?,
        })
    }

    /// How many entities are alive, in all scenes.
    pub fn entity_count(&self) -> usize {
        self.entities.used()
    }

    /// Whether files can give entities a component of this name.
    pub(crate) fn has_component_named(&self, name: &str) -> bool {
        self.pools.iter().any(|pool| pool.kind.in_files && pool.kind.name == name)
    }

    /// Each count in the world's budget, with the bytes that one more of it takes.
    pub(crate) fn meters(&self) -> impl Iterator<Item = (&Meter, usize)> {
        let pools = self.pools.iter().map(|pool| (&pool.meter, pool.kind.size));
        let queues = self.queues.iter().map(|queue| (&queue.meter, queue.kind.size + size_of::<u32>()));
        let per_entity =
            size_of::<u32>() + size_of::<u64>() + History::BYTES_PER_ENTITY + Grid::BYTES_PER_ENTITY;
        core::iter::once((&self.entities, per_entity)).chain(pools).chain(queues)
    }

    /// The world's line of the ledger. Its peak is what pools of exactly their peak sizes would take.
    pub fn usage(&self) -> Usage {
        let bytes = |count: fn(Usage) -> usize| {
            let slots = count(self.entities.usage());
            let bitsets = (MAX_SCENES + 2 + self.pools.len()) * Bits::bytes(slots);
            let pools = self
                .pools
                .iter()
                .map(|pool| pool::extra_bytes(pool.kind.size, slots, count(pool.meter.usage())));
            let items = self.meters().map(|(meter, each)| count(meter.usage()) * each);
            bitsets
                + pools.sum::<usize>()
                + items.sum::<usize>()
                + self.states.iter().map(|state| state.kind.size).sum::<usize>()
        };
        let (capacity, used, peak) =
            (bytes(|usage| usage.capacity), bytes(|usage| usage.used), bytes(|usage| usage.peak));
        Usage { limit: Limit::Region(Region::World), capacity, used, peak, refused: 0 }
    }
}
