//! Narrows rays and overlaps to the colliders that are near.
//!
//! A few questions are answered soonest by looking at every collider. After those, the colliders are put in a grid,
//! which follows the world's journal until a query writes to all of them. Answers never depend on which way is used.

use super::Collider;
use super::figure::{Area, Figure};
use crate::memory::OutOfMemory;
use crate::world::{Entity, Grid, Parent, Transform, World};
use core::cell::{RefCell, RefMut};
use core::ops::Range;
use glam::Vec2;

/// With no more colliders than this, the grid is never made.
const FEW_COLLIDERS: usize = 32;
/// How many questions are answered without the grid before it is made.
const PATIENCE: u32 = 4;
/// How many slots an overlap takes from the grid at a time.
const SHORTLIST: usize = 32;

/// Where an entity's collider is: by its transforms or, while they are being written, where physics left it.
#[inline]
pub(super) fn figure_of(world: &World, entity: Entity, collider: &Collider, moving: bool) -> Option<Figure> {
    if moving {
        collider.placed.figure()
    } else if world.has::<Parent>(entity) {
        collider.figure(&world.placement(entity))
    } else {
        collider.figure_at(&world.get(entity).unwrap_or_default())
    }
}

/// The grid of colliders. It is not state.
pub(crate) struct Finder(RefCell<Index>);

struct Index {
    grid: Grid,
    /// The `moving` of [`figure_of`] for which the grid is right, if it is.
    made_for: Option<bool>,
    /// How many questions it has been no use for since it was made, or since everything last changed.
    missed: u32,
    /// Counts the times that a collider may have come to a new place.
    version: u32,
}

impl Finder {
    pub fn new(entities: usize) -> Result<Self, OutOfMemory> {
        Ok(Self(RefCell::new(Index { grid: Grid::new(entities)?, made_for: None, missed: 0, version: 0 })))
    }

    /// Gives the slot of each collider on a path, perhaps among others and more than once. `each` says what share
    /// of the path is still of interest.
    pub(super) fn along(
        &self,
        world: &World,
        moving: bool,
        from: Vec2,
        path: Vec2,
        mut each: impl FnMut(usize) -> f32,
    ) {
        let steps = world.most_with::<Collider>();
        if self
            .ready(world, moving)
            .is_none_or(|index| index.grid.along(from, path, steps, &mut each).is_err())
        {
            world.slots_with::<Collider>().for_each(|slot| _ = each(slot));
        }
    }

    /// The slot of each collider in an area, in order, perhaps among others. The world can change between one and
    /// the next.
    pub(super) fn within<'w>(
        &'w self,
        world: &'w World,
        moving: bool,
        area: Area,
    ) -> impl Iterator<Item = usize> {
        let (mut from, mut word, mut present) = (0, usize::MAX, 0);
        let (mut list, colliders_in) = (Shortlist::new(), world.words_with::<Collider>());
        let mut narrowed = self.ready(world, moving).is_some();
        core::iter::from_fn(move || {
            loop {
                narrowed = narrowed && list.update(&mut self.0.borrow_mut(), world, moving, area, from);
                let slot = if narrowed { list.next()? } else { from };
                // Which slots of a word have colliders is read on reaching it, and not again.
                if slot / 64 != word {
                    (word, present) = (slot / 64, colliders_in(slot / 64)?);
                }
                let ahead = present >> (slot % 64);
                from = slot
                    + if narrowed {
                        1
                    } else {
                        (ahead & !1).trailing_zeros().min(64 - slot as u32 % 64) as usize
                    };
                if ahead & 1 == 1 {
                    return Some(slot);
                }
            }
        })
    }

    /// The index, if it is right or is now worth making.
    fn ready(&self, world: &World, moving: bool) -> Option<RefMut<'_, Index>> {
        let mut index = self.0.borrow_mut();
        if !index.catch_up(world, moving) {
            index.missed = index.missed.saturating_add(1);
            if index.missed <= PATIENCE || world.most_with::<Collider>() <= FEW_COLLIDERS {
                return None;
            }
            index.make(world, moving);
        }
        Some(index)
    }
}

impl Index {
    fn make(&mut self, world: &World, moving: bool) {
        world.take_changes();
        self.made_for = None;
        self.grid.clear(world.most_with::<Collider>());
        world.slots_with::<Collider>().for_each(|slot| self.place(world, moving, slot));
        (self.made_for, self.missed) = (Some(moving), 0);
    }

    /// Takes in what has changed, and says whether the grid is then right.
    fn catch_up(&mut self, world: &World, moving: bool) -> bool {
        if self.made_for == Some(!moving) {
            return false;
        }
        let was_right = self.made_for.take().is_some();
        let Some(changes) = world.take_changes() else {
            world.watch::<Collider>();
            world.watch::<Transform>();
            world.watch::<Parent>();
            self.missed = 0;
            return false;
        };
        if !was_right {
            return false;
        }
        for slot in changes {
            if self.grid.is_pinned(slot) || !self.grid.suits(world.most_with::<Collider>()) {
                return false;
            }
            self.grid.remove(slot);
            self.place(world, moving, slot);
        }
        self.made_for = Some(moving);
        true
    }

    fn place(&mut self, world: &World, moving: bool, slot: usize) {
        let entity = world.entity_at(slot);
        let Some(collider) = world.get::<Collider>(entity) else { return };
        if !moving {
            let ancestors = world.lineage(entity).skip(1).filter(|&ancestor| world.contains(ancestor));
            ancestors.for_each(|ancestor| self.grid.pin(ancestor.slot()));
        }
        if let Some(Figure { center, half, radius }) = figure_of(world, entity, &collider, moving) {
            self.grid.insert(slot, center, half + radius);
        }
        self.version = self.version.wrapping_add(1);
    }
}

/// The next few slots that the grid has in an area, in order.
struct Shortlist {
    slots: [u32; SHORTLIST],
    left: Range<usize>,
    /// The index's, when the list was made.
    version: Option<u32>,
}

impl Shortlist {
    fn new() -> Self {
        Self { slots: [0; SHORTLIST], left: 0..0, version: None }
    }

    /// Makes it right for the slots from `from` on, unless it would be quicker to look at them all.
    fn update(&mut self, index: &mut Index, world: &World, moving: bool, area: Area, from: usize) -> bool {
        if world.is_being_written::<Transform>() != moving || !index.catch_up(world, moving) {
            return false;
        }
        if self.version == Some(index.version) && self.left.start < SHORTLIST {
            return true;
        }
        // Each list takes a whole search, so their cost grows with the square of what is found.
        let (steps, mut len) = (2 * (SHORTLIST * world.most_with::<Collider>()).isqrt(), 0);
        let searched = index.grid.near(area.min, area.max, steps, |slot| {
            if slot < from || len == SHORTLIST && slot as u32 >= self.slots[SHORTLIST - 1] {
                return;
            }
            let place = self.slots[..len].iter().filter(|&&other| other < slot as u32).count();
            if self.slots[..len].get(place) != Some(&(slot as u32)) {
                len = SHORTLIST.min(len + 1);
                self.slots[place..len]
                    .iter_mut()
                    .fold(slot as u32, |moved, at| core::mem::replace(at, moved));
            }
        });
        (self.left, self.version) = (0..len, Some(index.version));
        searched.is_ok()
    }

    fn next(&mut self) -> Option<usize> {
        self.left.next().map(|place| self.slots[place] as usize)
    }
}
