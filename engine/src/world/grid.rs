//! Finds slots by place. Each has one box, which is listed in the cell of its centre, on a level whose cells are
//! at least its size. Cells are hashed, so empty space costs nothing, and a box moves in constant time.
//!
//! It is not state. A search gives every box that it should, and may give others, or one twice.

#![forbid(unsafe_code)]

use crate::memory::{OutOfMemory, filled};
use alloc::boxed::Box;
use glam::Vec2;

/// Stands for no slot.
const NONE: u32 = u32::MAX >> 1;
/// Set beside a slot's link if others' boxes depend on it.
const PINNED: u32 = !NONE;
/// The side of the smallest cells, in pixels. Each level's are four times the last one's.
const LEAST_SIDE: f32 = 16.0;
const LEVELS: usize = 15;
/// Places are counted in marks, so many to a cell's side.
const MARKS: i32 = 4;
/// A slot keeps its place modulo this many marks, which is enough to pass over most that are far.
const WRAP: u32 = 1 << 14;

#[derive(Clone, Copy)]
struct Entry {
    /// Its level, row and column, as digits to the base [`WRAP`].
    spot: u32,
    /// The next slot in its bucket.
    link: u32,
}

impl Entry {
    const UNLISTED: Self = Self { spot: u32::MAX, link: NONE };

    #[inline]
    fn place(self) -> (usize, [i32; 2]) {
        ((self.spot / WRAP / WRAP) as usize, [self.spot, self.spot / WRAP].map(|mark| (mark % WRAP) as i32))
    }
}

/// What is known of a level's boxes.
#[derive(Clone, Copy)]
struct Level {
    /// The most that one reaches from its centre.
    reach: Vec2,
    /// The bounds of their centres.
    min: Vec2,
    max: Vec2,
}

impl Level {
    const EMPTY: Self = Self { reach: Vec2::ZERO, min: Vec2::MAX, max: Vec2::MIN };
}

/// A search would have taken more steps than it was allowed.
pub(crate) struct TooLong;

pub(crate) struct Grid {
    slots: Box<[Entry]>,
    /// For each bucket, its first slot.
    heads: Box<[u32]>,
    buckets: usize,
    levels: [Level; LEVELS],
    /// A bit for each level that has had a box.
    in_use: u64,
}

impl Grid {
    pub const BYTES_PER_ENTITY: usize = size_of::<Entry>() + size_of::<u32>();

    pub fn new(entities: usize) -> Result<Self, OutOfMemory> {
        let (slots, heads) = (filled(entities, Entry::UNLISTED)?, filled(entities, NONE)?);
        Ok(Self { slots, heads, buckets: 0, levels: [Level::EMPTY; LEVELS], in_use: 0 })
    }

    /// Empties it, and makes it ready for about `count` boxes.
    pub fn clear(&mut self, count: usize) {
        self.buckets = (4 * count).min(self.heads.len());
        self.slots.fill(Entry::UNLISTED);
        self.heads[..self.buckets].fill(NONE);
        (self.levels, self.in_use) = ([Level::EMPTY; LEVELS], 0);
    }

    /// Whether it has buckets enough for `count` boxes.
    pub fn suits(&self, count: usize) -> bool {
        count <= self.buckets
    }

    /// Lists the box of a slot that has none.
    pub fn insert(&mut self, slot: usize, center: Vec2, half: Vec2) {
        let number = (0..LEVELS).find(|&level| 2.0 * half.max_element() <= side(level)).unwrap_or(LEVELS - 1);
        let Level { reach, min, max } = self.levels[number];
        self.levels[number] = Level { reach: reach.max(half), min: min.min(center), max: max.max(center) };
        self.in_use |= 1 << number;
        let marks = center.to_array().map(|place| mark(number, place));
        let next = core::mem::replace(&mut self.heads[bucket(self.buckets, number, marks)], slot as u32);
        let spot = (number as u32 * WRAP + marks[1] as u32 % WRAP) * WRAP + marks[0] as u32 % WRAP;
        self.slots[slot] = Entry { spot, link: self.slots[slot].link & PINNED | next };
    }

    /// Takes out a slot's box, if it has one.
    pub fn remove(&mut self, slot: usize) {
        let ((level, marks), next) = (self.slots[slot].place(), self.slots[slot].link & NONE);
        if level < LEVELS {
            self.slots[slot].spot = Entry::UNLISTED.spot;
            let mut link = &mut self.heads[bucket(self.buckets, level, marks)];
            while *link & NONE != slot as u32 {
                let earlier = (*link & NONE) as usize;
                link = &mut self.slots[earlier].link;
            }
            *link = *link & PINNED | next;
        }
    }

    /// Notes that other slots' boxes depend on this one.
    pub fn pin(&mut self, slot: usize) {
        self.slots[slot].link |= PINNED;
    }

    pub fn is_pinned(&self, slot: usize) -> bool {
        self.slots[slot].link & PINNED != 0
    }

    /// Gives the slots whose boxes touch the one from `min` to `max`. Each cell and each slot is a step.
    pub fn near(
        &self,
        min: Vec2,
        max: Vec2,
        mut steps: usize,
        mut each: impl FnMut(usize),
    ) -> Result<(), TooLong> {
        for (number, level) in self.levels() {
            let reach = level.reach + margin(min.abs().max(max.abs()) + level.reach);
            let (min, max) = ((min - reach).max(level.min), (max + reach).min(level.max));
            let [min, max] = [min, max].map(|corner| corner.to_array().map(|place| mark(number, place)));
            self.visit(number, min, max, &mut steps, &mut each)?;
        }
        Ok(())
    }

    /// Gives the slots whose boxes lie on `path`, which is not zero. `each` says what share of the path is still of
    /// interest.
    pub fn along(
        &self,
        from: Vec2,
        path: Vec2,
        mut steps: usize,
        mut each: impl FnMut(usize) -> f32,
    ) -> Result<(), TooLong> {
        // It goes a column of cells at a time, with the axes swapped if the path is steep.
        let steep = path.y.abs() > path.x.abs();
        let turned = |vector: Vec2| if steep { Vec2::new(vector.y, vector.x) } else { vector };
        let (from, path, mut share) = (turned(from), turned(path), 1f32);
        for (number, level) in self.levels() {
            let reach = turned(level.reach) + margin(from.abs() + path.abs() + level.reach);
            let (min, max, to) = (turned(level.min), turned(level.max), from + path);
            let (left, right) =
                ((from.x.min(to.x) - reach.x).max(min.x), (from.x.max(to.x) + reach.x).min(max.x));
            let (first, last) = (mark(number, left).div_euclid(MARKS), mark(number, right).div_euclid(MARKS));
            for x in (first..last + 1).map(|x| if path.x > 0.0 { x } else { first + last - x }) {
                let edges = [x as f32 * side(number) - reach.x, (x + 1) as f32 * side(number) + reach.x];
                let [a, b] = edges.map(|edge| ((edge - from.x) / path.x).clamp(0.0, 1.0));
                if a.min(b) > share {
                    break;
                }
                steps = steps.checked_sub(1).ok_or(TooLong)?;
                let [a, b] = [a, b].map(|time| from.y + path.y * time);
                let (top, bottom) = ((a.min(b) - reach.y).max(min.y), (a.max(b) + reach.y).min(max.y));
                let corners = [[x * MARKS, mark(number, top)], [(x + 1) * MARKS - 1, mark(number, bottom)]];
                let [min, max] = corners.map(|[x, y]| if steep { [y, x] } else { [x, y] });
                self.visit(number, min, max, &mut steps, &mut |slot| share = each(slot))?;
            }
        }
        Ok(())
    }

    fn levels(&self) -> impl Iterator<Item = (usize, &Level)> {
        super::ones(self.in_use).map(|number| (number, &self.levels[number]))
    }

    /// Gives the slots of a level whose centres are between two corners, in marks.
    fn visit(
        &self,
        level: usize,
        min: [i32; 2],
        max: [i32; 2],
        steps: &mut usize,
        each: &mut impl FnMut(usize),
    ) -> Result<(), TooLong> {
        if min[0] > max[0] || min[1] > max[1] {
            return Ok(());
        }
        let cells = |axis: usize| min[axis].div_euclid(MARKS)..max[axis].div_euclid(MARKS) + 1;
        for y in cells(1) {
            for x in cells(0) {
                let mut slot = self.heads[bucket(self.buckets, level, [x * MARKS, y * MARKS])] as usize;
                loop {
                    *steps = steps.checked_sub(1).ok_or(TooLong)?;
                    let Some(entry) = self.slots.get(slot) else { break };
                    let (own_level, marks) = entry.place();
                    let within = |axis: usize| {
                        (marks[axis] - min[axis]) as u32 % WRAP <= (max[axis] - min[axis]) as u32
                    };
                    if (own_level == level) & within(0) & within(1) {
                        each(slot);
                    }
                    slot = (entry.link & NONE) as usize;
                }
            }
        }
        Ok(())
    }
}

/// Which of so many buckets holds a place. Cells that are side by side have buckets that are too, in runs of 16.
#[inline]
fn bucket(buckets: usize, level: usize, marks: [i32; 2]) -> usize {
    let [x, y] = marks.map(|mark| mark as u32 % WRAP / MARKS as u32);
    let run = (y << 16 | x & !15 | level as u32).wrapping_mul(0x9e37_79b9);
    let hash = (run ^ run >> 15).wrapping_mul(0x9e37_79b9);
    let first = (u64::from(hash) * buckets.saturating_sub(15) as u64) >> 32;
    (first as usize + x as usize % 16).min(buckets - 1)
}

#[inline]
fn side(level: usize) -> f32 {
    LEAST_SIDE * (1u32 << (2 * level)) as f32
}

/// The last mark of a level at or before a coordinate.
#[inline]
fn mark(level: usize, place: f32) -> i32 {
    let marks = (place * (MARKS as f32 / side(level))).clamp(-5e8, 5e8);
    marks as i32 - i32::from(marks < marks as i32 as f32)
}

/// More than rounding can add to a distance, among numbers of this size.
#[inline]
fn margin(size: Vec2) -> f32 {
    0.5 + 1e-5 * size.max_element()
}
