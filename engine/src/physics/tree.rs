//! The broad phase: a tree of boxes, eight to a node, built afresh each tick in the frame arena.
//!
//! Boxes are grouped by layer and size, and ordered by place within each group, so the tree needs no pointers.
//! Each node knows the layers and masks beneath it: a thousand bullets that cannot meet each other are passed
//! over in one test.

use super::figure::Area;
use super::layers::{MAX_LAYERS, Sieve};
use super::order::{Entry, Sorter};
use crate::memory::{Arena, Shortfall};
use crate::world::ones;
use glam::Vec2;

const LANES: usize = 8;
/// Enough for the most entities that there can be.
const MAX_LEVELS: usize = 8;
const SIZE_CLASSES: usize = 4;
/// Each layer's active colliders, and its others.
const KINDS: usize = 2 * MAX_LAYERS;
/// Colliders that can meet no more than this many are quicker to test than to sort.
const FEW_RIVALS: u32 = 4;

/// Eight boxes, side by side so that they are tested at once.
#[derive(Clone, Copy)]
struct Node {
    left: [f32; LANES],
    top: [f32; LANES],
    right: [f32; LANES],
    bottom: [f32; LANES],
    whole: Area,
    sieve: Sieve,
}

impl Node {
    const EMPTY: Self = Self {
        left: [f32::MAX; LANES],
        top: [f32::MAX; LANES],
        right: [f32::MIN; LANES],
        bottom: [f32::MIN; LANES],
        whole: Area { min: Vec2::MAX, max: Vec2::MIN },
        sieve: Sieve { layers: 0, mask: 0, active: false },
    };

    #[inline]
    fn fill(&mut self, boxes: impl Iterator<Item = (Area, Sieve)>) {
        let Self { mut whole, mut sieve, .. } = Self::EMPTY;
        for (lane, (Area { min, max }, own)) in (0..LANES).zip(boxes) {
            [self.left[lane], self.top[lane], self.right[lane], self.bottom[lane]] =
                [min.x, min.y, max.x, max.y];
            (whole, sieve) = (Area { min: whole.min.min(min), max: whole.max.max(max) }, sieve.union(own));
        }
        (self.whole, self.sieve) = (whole, sieve);
    }

    #[inline]
    fn area(&self, lane: usize) -> Area {
        Area {
            min: Vec2::new(self.left[lane], self.top[lane]),
            max: Vec2::new(self.right[lane], self.bottom[lane]),
        }
    }

    /// A bit for each box that touches `area`.
    #[inline]
    fn touching(&self, Area { min, max }: Area) -> u64 {
        let lanes: [u32; LANES] = core::array::from_fn(|lane| {
            let across = (self.left[lane] <= max.x) & (self.right[lane] >= min.x);
            let down = (self.top[lane] <= max.y) & (self.bottom[lane] >= min.y);
            u32::from(across & down).wrapping_neg() & 1 << lane
        });
        lanes.into_iter().fold(0, |all, lane| all | lane).into()
    }
}

/// What the tree is built over: boxes by index.
pub(super) trait Boxes {
    fn count(&self) -> usize;
    fn area(&self, index: usize) -> Area;
    /// A sieve of one layer at most.
    fn sieve(&self, index: usize) -> Sieve;
}

pub(super) struct Tree<'a> {
    entries: &'a [Entry],
    /// The lowest level holds the entries' own boxes, and the highest is one node.
    levels: heapless::Vec<&'a mut [Node], MAX_LEVELS>,
}

impl<'a> Tree<'a> {
    pub fn new(arena: &'a Arena, boxes: &impl Boxes) -> Result<Self, Shortfall> {
        let entries = sorted_entries(arena, boxes)?;
        let (mut levels, mut below) = (heapless::Vec::new(), entries.len());
        while below > 1 {
            below = below.div_ceil(LANES);
            // There is a level for each power of eight up to the most entities.
            let _ = levels.push(arena.alloc_slice(below, Node::EMPTY)?);
        }
        let mut tree = Self { entries, levels };
        tree.refit(boxes);
        Ok(tree)
    }

    /// Takes in boxes that have moved, keeping their order.
    pub fn refit(&mut self, boxes: &impl Boxes) {
        let Some((lowest, higher)) = self.levels.split_first_mut() else { return };
        for (node, entries) in lowest.iter_mut().zip(self.entries.chunks(LANES)) {
            node.fill(
                entries
                    .iter()
                    .map(|entry| entry.index as usize)
                    .map(|index| (boxes.area(index), boxes.sieve(index))),
            );
        }
        higher.iter_mut().fold(&**lowest, |below, level| {
            for (node, children) in level.iter_mut().zip(below.chunks(LANES)) {
                node.fill(children.iter().map(|child| (child.whole, child.sieve)));
            }
            level
        });
    }

    /// Gives each box that touches `area`, passing over most that `sieve` does not meet.
    pub fn near(&self, area: Area, sieve: Sieve, mut each: impl FnMut(usize)) {
        if let Some(top) = self.levels.len().checked_sub(1) {
            self.search(top, 0, area, sieve, &mut each);
        }
    }

    fn search(&self, level: usize, index: usize, area: Area, sieve: Sieve, each: &mut dyn FnMut(usize)) {
        let node = &self.levels[level][index];
        if node.sieve.meets(sieve) {
            for child in ones(node.touching(area)).map(|lane| index * LANES + lane) {
                match level.checked_sub(1) {
                    Some(below) => self.search(below, child, area, sieve, each),
                    None => each(self.entries[child].index as usize),
                }
            }
        }
    }

    /// Gives each pair of boxes that touch once, passing over most whose sieves do not meet. It stops at the
    /// first error.
    pub fn pairs<E>(&self, mut each: impl FnMut(usize, usize) -> Result<(), E>) -> Result<(), E> {
        self.levels.len().checked_sub(1).map_or(Ok(()), |top| self.join(top, 0, 0, &mut each))
    }

    fn join<E>(
        &self,
        level: usize,
        a: usize,
        b: usize,
        each: &mut impl FnMut(usize, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let (first, second) = (&self.levels[level][a], &self.levels[level][b]);
        if !first.sieve.meets(second.sieve) {
            return Ok(());
        }
        // A bit for each pair of lanes. Within one node, a box is paired with later ones and a child with itself too.
        let allowed = match (a == b, level) {
            (false, _) => u64::MAX,
            (true, 0) => 0x0080_c0e0_f0f8_fcfe,
            (true, _) => 0x80c0_e0f0_f8fc_feff,
        };
        let found = ones(first.touching(second.whole))
            .fold(0, |found, lane| found | second.touching(first.area(lane)) << (lane * LANES));
        for pair in ones(found & allowed) {
            let (a, b) = (a * LANES + pair / LANES, b * LANES + pair % LANES);
            match level.checked_sub(1) {
                Some(below) => self.join(below, a, b, each)?,
                None => each(self.entries[a].index as usize, self.entries[b].index as usize)?,
            }
        }
        Ok(())
    }
}

/// The boxes that can meet any other, in the tree's order.
fn sorted_entries<'a>(arena: &'a Arena, boxes: &impl Boxes) -> Result<&'a [Entry], Shortfall> {
    let kind_of =
        |sieve: Sieve| sieve.layers.trailing_zeros() as usize % MAX_LAYERS * 2 + usize::from(sieve.active);
    let mut kinds = [(Sieve::default(), 0u32); KINDS];
    let entries = arena.alloc_slice(boxes.count(), Entry::default())?;
    for (index, entry) in entries.iter_mut().enumerate() {
        let (sieve, area) = (boxes.sieve(index), boxes.area(index));
        let (all, count) = &mut kinds[kind_of(sieve)];
        (*all, *count) = (all.union(sieve), *count + 1);
        // One long box would stretch a node of small ones over many others.
        let size = (area.max - area.min).max_element();
        let class = [48.0, 192.0, 768.0].into_iter().filter(|&limit| size > limit).count();
        *entry = Entry { index: index as u32, key: (kind_of(sieve) * SIZE_CLASSES + class) as u32 };
    }
    let mut sorter = Sorter::new(arena, entries.len(), KINDS * SIZE_CLASSES)?;
    sorter.by_key(entries, KINDS * SIZE_CLASSES);

    let (mut start, mut kept) = (0, 0);
    while let Some(&Entry { key, .. }) = entries.get(start) {
        let end = start + entries[start..].partition_point(|entry| entry.key == key);
        let (sieve, _) = kinds[key as usize / SIZE_CLASSES];
        let rivals: u32 = kinds.iter().filter(|(other, _)| sieve.meets(*other)).map(|(_, count)| count).sum();
        if rivals > FEW_RIVALS {
            sorter.by_place(&mut entries[start..end], &|index| {
                let area = boxes.area(index as usize);
                area.min + area.max
            });
        }
        if rivals > 0 {
            entries.copy_within(start..end, kept);
            kept += end - start;
        }
        start = end;
    }
    Ok(&entries[..kept])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::Region;
    use crate::world::Random;
    use alloc::vec::Vec;

    impl Boxes for Vec<(Area, Sieve)> {
        fn count(&self) -> usize {
            self.len()
        }
        fn area(&self, index: usize) -> Area {
            self[index].0
        }
        fn sieve(&self, index: usize) -> Sieve {
            self[index].1
        }
    }

    /// Spread out, clustered, piled on one spot or astray, and from tiny to very long.
    fn random_box(random: &mut Random, layers: u32) -> (Area, Sieve) {
        let spread = [600.0, 600.0, 600.0, 30.0, 0.0, 1e8][random.below(6) as usize];
        let largest = [12.0, 12.0, 12.0, 100.0, 3000.0][random.below(5) as usize];
        let min = Vec2::new(random.between(-spread..spread), random.between(-spread..spread)).round();
        let size = Vec2::new(random.between(0.0..largest), random.between(0.0..30.0)).round();
        let mask = [u32::MAX, random.bits(), 1 << random.below(layers), 0][random.below(4) as usize];
        (
            Area { min, max: min + size },
            Sieve { layers: 1 << random.below(layers), mask, active: random.chance(0.7) },
        )
    }

    #[test]
    fn pairs_and_searches_equal_brute_force() {
        let touch = |a: Area, b: Area| a.min.cmple(b.max).all() && b.min.cmple(a.max).all();
        for seed in 0..200 {
            let mut random = Random::new(seed);
            let (count, layers) =
                (if seed < 80 { seed as u32 } else { random.below(900) }, 1 << random.below(6));
            let mut boxes: Vec<_> = (0..count).map(|_| random_box(&mut random, layers)).collect();
            let arena = Arena::new(Region::Frame, 1 << 17).unwrap();
            let mut tree = Tree::new(&arena, &boxes).unwrap();
            if seed % 2 == 1 {
                boxes.iter_mut().step_by(3).for_each(|(area, _)| *area = random_box(&mut random, 1).0);
                tree.refit(&boxes);
            }
            let (mut paired, mut searched, mut expected) = (Vec::new(), Vec::new(), Vec::new());
            let note = |a: usize, b: usize| {
                paired.extend(boxes[a].1.meets(boxes[b].1).then_some((a.min(b), a.max(b))));
                Ok::<_, ()>(())
            };
            tree.pairs(note).unwrap();
            for (a, &(area, sieve)) in boxes.iter().enumerate() {
                let meets = |b: usize| a < b && sieve.meets(boxes[b].1);
                tree.near(area, sieve, |b| searched.extend(meets(b).then_some((a, b))));
                expected.extend(
                    (0..boxes.len()).filter(|&b| meets(b) && touch(area, boxes[b].0)).map(|b| (a, b)),
                );
            }
            paired.sort_unstable();
            searched.sort_unstable();
            assert!(paired == expected && searched == expected, "seed {seed}");
        }
    }
}
