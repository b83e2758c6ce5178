//! Entities before they are spawned: a [`Draft`] that the loader fills in, and the [`Prototype`] that an
//! archetype's draft is packed into.

#![allow(unsafe_code)]

use super::bits::ones;
use super::kind::{Kind, MAX_ALIGN};
use super::{Bundle, Component, Entity, Erased, MAX_COMPONENTS, World};
use crate::json::{Failed, Key, Mention, Merger, Shape, Value, suggest};
use crate::memory::{Arena, Limit, Record, Shortfall, Span, Stack};
use bytemuck::{Pod, Zeroable};
use core::alloc::Layout;
use core::marker::PhantomData;
use core::ptr::NonNull;

/// The components that a game has only if it asks for them.
pub(crate) const LOGIC_COMPONENTS: [&str; 4] = ["controller", "counter", "logic", "readout"];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Chunk([u8; MAX_ALIGN]);

/// An archetype's component values, packed in the order of their pools.
///
/// Only [`Draft::store`] makes one. It is kept in the same stack as its values, above them, and is only used
/// with that stack and a world of the same types; that is what makes reading the values sound.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Prototype {
    pools: u64,
    values: Span<Chunk>,
    /// Of the pools that it was drafted for. Safe code can put another world in a `Context`.
    signature: u64,
}

impl Record for Prototype {
    const TAG: [u8; 4] = *b"prot";
}

/// Each of `pools` with its kind, and the offset of its value when they are packed.
#[inline]
fn packed(world: &World, pools: u64) -> impl Iterator<Item = (usize, &Kind, usize)> {
    let mut end = 0usize;
    ones(pools).map(move |index| {
        let kind = &world.pools[index].kind;
        let offset = (end + kind.align - 1) & !(kind.align - 1);
        end = offset + kind.size;
        (index, kind, offset)
    })
}

fn packed_bytes(world: &World, pools: u64) -> usize {
    packed(world, pools).last().map_or(0, |(_, kind, offset)| offset + kind.size)
}

impl Prototype {
    /// No components.
    pub const EMPTY: Self = Self { pools: 0, values: Span::EMPTY, signature: 0 };

    #[inline]
    pub(super) fn values<'a>(
        self,
        world: &'a World,
        stack: &'a Stack,
    ) -> impl Iterator<Item = (usize, &'a Kind, NonNull<u8>)> {
        assert!(
            self.signature == world.pools.signature || self.pools == 0,
            "the archetype is for a world of other types"
        );
        let start = NonNull::from(stack.get(self.values)).cast::<u8>();
        // SAFETY: the span was sized by the same packing.
        packed(world, self.pools)
            .map(move |(index, kind, offset)| (index, kind, unsafe { start.add(offset) }))
    }

    pub fn limits(self, world: &World) -> impl Iterator<Item = Limit> {
        ones(self.pools).map(|index| Limit::Component(world.pools[index].kind.name))
    }

    pub fn get<T: Component>(self, world: &World, stack: &Stack) -> Option<T> {
        let (wanted, _) = world.pools.of::<T>();
        // SAFETY: that pool's value is a `T`.
        self.values(world, stack)
            .find(|&(index, ..)| index == wanted)
            .map(|(.., value)| unsafe { value.cast().read() })
    }

    /// Spawns the archetype, with `extra` components added or put in place of its own.
    #[inline]
    pub fn spawn<B: Bundle>(self, world: &World, stack: &Stack, extra: B) -> Result<Entity, Shortfall> {
        let values = self.values(world, stack);
        // SAFETY: the values fill the prototype's pools, and the bundle fills its own.
        unsafe {
            world.spawn_in(self.pools | B::pools(world), |slot| {
                values.for_each(|(index, kind, value)| {
                    world.pools[index].place(slot).copy_from_nonoverlapping(value, kind.size)
                });
                extra.write(world, slot);
            })
        }
    }
}

impl World {
    /// Spawns an entity with the components of `original`, and `extra` ones added or put in their place. Gives
    /// `None` if there is no room, or anything is on loan.
    #[inline]
    pub(crate) fn spawn_copy<B: Bundle>(&self, original: Entity, extra: B) -> Option<Entity> {
        let source = self.slot_of(original).filter(|_| self.loans.get() == 0)?;
        let (own, given) = (self.holdings[source].get(), B::pools(self));
        // SAFETY: with no loans, the source has a value in each pool that it holds. The bundle fills the others.
        unsafe {
            self.spawn_in(own | given, |slot| {
                for pool in ones(own & !given).map(|index| &self.pools[index]) {
                    pool.place(slot).copy_from_nonoverlapping(pool.place(source), pool.kind.size);
                }
                extra.write(self, slot);
            })
            .ok()
        }
    }
}

/// An entity being put together. It reaches the world whole or not at all.
pub(crate) struct Draft<'a> {
    world: &'a World,
    /// Room for one value of every component.
    values: NonNull<u8>,
    offsets: [u32; MAX_COMPONENTS],
    /// The components that have a value.
    pools: u64,
    scratch: PhantomData<&'a Arena>,
}

impl<'a> Draft<'a> {
    pub fn new(world: &'a World, scratch: &'a Arena) -> Result<Self, Shortfall> {
        let all = u64::MAX >> (MAX_COMPONENTS - world.pools.len());
        let mut offsets = [0; MAX_COMPONENTS];
        packed(world, all).for_each(|(index, _, offset)| offsets[index] = offset as u32);
        let layout = Layout::array::<Chunk>(packed_bytes(world, all).div_ceil(MAX_ALIGN));
        let values = scratch.alloc_layout(layout.map_err(|_| scratch.meter().refuse(usize::MAX))?)?;
        Ok(Self { world, values, offsets, pools: 0, scratch: PhantomData })
    }

    /// Starts again with no components.
    pub fn clear(&mut self) {
        self.pools = 0;
    }

    /// Adds every component of `prototype`.
    pub fn inherit(&mut self, prototype: Prototype, stack: &Stack) {
        for (index, kind, value) in prototype.values(self.world, stack) {
            // SAFETY: both places are of this kind, in different regions.
            unsafe { self.place(index).copy_from_nonoverlapping(value, kind.size) };
        }
        self.pools |= prototype.pools;
    }

    /// Lays `value` over the component that `key` names, which starts as its default. `null` removes it.
    pub fn merge(
        &mut self,
        key: Key<'_>,
        value: Value<'_, '_>,
        merger: &mut Merger<'_>,
        note: &mut dyn FnMut(Mention<'_>) -> Result<(), Failed>,
    ) -> Result<(), Failed> {
        let kinds = self.world.pools.iter().map(|pool| &pool.kind);
        let Some((index, kind)) =
            kinds.clone().enumerate().find(|(_, kind)| kind.in_files && kind.name == key.text)
        else {
            if LOGIC_COMPONENTS.contains(&key.text) {
                let message =
                    format_args!("the component {:?} needs `\"logic\": true` in game.json", key.text);
                return Err(value.document().fault(key.offset, message));
            }
            let nearest = suggest(key.text, kinds.filter(|kind| kind.in_files).map(|kind| kind.name));
            return Err(value
                .document()
                .fault(key.offset, format_args!("unknown component {:?}{nearest}", key.text)));
        };
        if value.shape() == Shape::Null {
            self.pools &= !(1 << index);
            return Ok(());
        }
        // SAFETY: the place is of this kind, and has a value by the time of the merge.
        unsafe {
            if self.pools >> index & 1 == 0 {
                (kind.write_default)(self.place(index));
                self.pools |= 1 << index;
            }
            (kind.merge)(self.place(index), merger, value, note)
        }
    }

    pub fn components(&self) -> impl Iterator<Item = Erased<'_>> {
        // SAFETY: each place has a value of its kind, and the draft is borrowed.
        ones(self.pools).map(|index| unsafe { Erased::new(&self.world.pools[index].kind, self.place(index)) })
    }

    pub fn get<T: Component>(&self) -> Option<T> {
        let (index, _) = self.world.pools.of::<T>();
        // SAFETY: the place is of `T`, and the bit says that it has a value.
        (self.pools >> index & 1 == 1).then(|| unsafe { self.place(index).cast().read() })
    }

    /// Gives the entity a component, or with `None` takes it away.
    pub fn set<T: Component>(&mut self, component: Option<T>) {
        let (index, _) = self.world.pools.of::<T>();
        self.pools &= !(1 << index);
        if let Some(component) = component {
            // SAFETY: the place is of `T`.
            unsafe { self.place(index).cast().write(component) };
            self.pools |= 1 << index;
        }
    }

    pub fn spawn(&self) -> Result<Entity, Shortfall> {
        let world = self.world;
        // SAFETY: each of the draft's pools gets its value.
        unsafe {
            world.spawn_in(self.pools, |slot| {
                for index in ones(self.pools) {
                    world.pools[index]
                        .place(slot)
                        .copy_from_nonoverlapping(self.place(index), world.pools[index].kind.size);
                }
            })
        }
    }

    /// Packs the values into `stack`.
    pub fn store(&self, stack: &mut Stack) -> Result<Prototype, Shortfall> {
        let values = stack.push_zeroed::<Chunk>(packed_bytes(self.world, self.pools).div_ceil(MAX_ALIGN))?;
        let start = NonNull::from(stack.get_mut(values)).cast::<u8>();
        for (index, kind, offset) in packed(self.world, self.pools) {
            // SAFETY: the span was sized by the same packing.
            unsafe { start.add(offset).copy_from_nonoverlapping(self.place(index), kind.size) };
        }
        Ok(Prototype { pools: self.pools, values, signature: self.world.pools.signature })
    }

    #[inline]
    fn place(&self, index: usize) -> NonNull<u8> {
        // SAFETY: every offset is inside the room that `new` took.
        unsafe { self.values.add(self.offsets[index] as usize) }
    }
}
