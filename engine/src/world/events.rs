//! Messages between systems. Every system sees each event exactly once, whatever their order: those after
//! the sender in this tick, and the rest in the next.

#![allow(unsafe_code)]

use super::kind::Kind;
use super::registry::unregistered;
use super::{Component, Erased, World};
use crate::memory::{Block, Limit, Meter, OutOfMemory, Shortfall, filled};
use alloc::boxed::Box;
use core::any::TypeId;
use core::cell::Cell;

/// The waiting events of one type, oldest first.
pub(super) struct Queue {
    pub kind: Kind,
    pub meter: Meter,
    pub values: Block,
    /// For each event, the world's count of runs when it was sent.
    pub sent_at: Box<[Cell<u32>]>,
}

impl Queue {
    pub fn new(kind: Kind, limit: Limit, capacity: usize) -> Result<Self, OutOfMemory> {
        let (values, sent_at) =
            (Block::new(capacity.saturating_mul(kind.size))?, filled(capacity, Cell::new(0))?);
        Ok(Self { kind, meter: Meter::new(limit, capacity), values, sent_at })
    }

    pub fn ages(&self, runs: u32) -> impl Iterator<Item = u32> {
        // The items of a shelf never age.
        let ages = matches!(self.meter.usage().limit, Limit::Events(_));
        self.sent_at[..self.meter.used()]
            .iter()
            .map(move |sent_at| if ages { runs.wrapping_sub(sent_at.get()) } else { 0 })
    }
}

impl World {
    /// Sends an event.
    ///
    /// ```
    /// # use brimful_engine::prelude::*;
    /// # use brimful_testkit::Fixture;
    /// #[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
    /// struct Collected { worth: u32 }
    ///
    /// #[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
    /// struct Score(u32);
    ///
    /// fn register(game: &mut Game) {
    ///     game.event::<Collected>("collected").state::<Score>("score");
    ///     game.system(|cx| _ = cx.send(Collected { worth: 5 }));
    ///     game.system(|cx| cx.events().for_each(|Collected { worth }| cx.state_mut::<Score>().0 += worth));
    /// }
    /// # let mut console = Fixture::new(1, 1).boot_with(register);
    ///
    /// console.run(3);
    /// assert_eq!(console.context().state::<Score>().0, 15);
    /// ```
    #[track_caller]
    pub fn send<T: Component>(&self, event: T) -> Result<(), Shortfall> {
        self.sender()(event)
    }

    /// [`World::send`] for many events, which finds their queue once.
    #[inline]
    #[track_caller]
    pub(crate) fn sender<T: Component>(&self) -> impl Fn(T) -> Result<(), Shortfall> {
        let queue = self.queue::<T>();
        move |event| {
            let index = queue.meter.used();
            queue.meter.raise_to(index + 1)?;
            queue.sent_at[index].set(self.runs);
            // SAFETY: the queue is of `T`, the meter allowed this place, and readers only ever copy.
            unsafe { queue.values.start().cast().add(index).write(event) };
            Ok(())
        }
    }

    /// The events that are new to the running system, oldest first.
    #[track_caller]
    pub fn events<T: Component>(&self) -> impl Iterator<Item = T> {
        let queue = self.queue::<T>();
        let earlier = queue.ages(self.runs).take_while(|&age| age > 0).enumerate();
        // SAFETY: the queue is of `T`, and events leave it only while the world is borrowed exclusively.
        earlier.map(|(index, _)| unsafe { queue.values.start().cast().add(index).read() })
    }

    /// Starts the turn of the next of `systems`, and drops the events that all of them have seen.
    pub(crate) fn begin_run(&mut self, systems: u32) {
        self.runs = self.runs.wrapping_add(1);
        for queue in &mut self.queues {
            let (seen, all) =
                (queue.ages(self.runs).take_while(|&age| age > systems).count(), queue.meter.used());
            if seen > 0 {
                // SAFETY: both ranges lie among the waiting events.
                unsafe {
                    queue.values.start().copy_from(
                        queue.values.start().add(seen * queue.kind.size),
                        (all - seen) * queue.kind.size,
                    )
                };
                queue.sent_at[..all].rotate_left(seen);
                queue.meter.lower_to(all - seen);
            }
        }
    }

    /// Every waiting event, with its type's name and how many runs ago it was sent.
    pub(crate) fn for_each_event(&mut self, mut each: impl FnMut(&'static str, u32, Erased<'_>)) {
        for queue in &self.queues {
            for (index, age) in queue.ages(self.runs).enumerate() {
                // SAFETY: the place holds an event, and the world is borrowed exclusively.
                each(queue.kind.name, age, unsafe {
                    Erased::new(&queue.kind, queue.values.start().add(index * queue.kind.size))
                });
            }
        }
    }

    #[track_caller]
    pub(super) fn queue<T: Component>(&self) -> &Queue {
        match self.queues.iter().find(|queue| queue.kind.type_id == TypeId::of::<T>()) {
            Some(queue) => queue,
            None => unregistered::<T>("event"),
        }
    }
}
