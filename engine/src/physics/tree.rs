//! The broad phase: a tree of boxes, eight to a node, built afresh each tick in the frame arena.
//!
//! Boxes are grouped by layer and size, and ordered by place within each group, so the tree needs no pointers.
//! Each node knows the layers and masks beneath it: a thousand bullets that cannot meet each other are passed
//! over in one test.

use super::figure::Area;
use super::layers::{MAX_LAYERS, Sieve};
use super::node::{LANES, Node};
use super::order::Sorter;
use crate::memory::{Arena, Shortfall};
use crate::world::ones;
use core::hint::select_unpredictable;
use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec2;

/// Enough for the most entities that there can be.
const MAX_LEVELS: usize = 8;
const SIZE_CLASSES: usize = 4;
/// Each layer's active colliders, and its others.
const KINDS: usize = 2 * MAX_LAYERS;
/// Colliders that can meet no more than this many are quicker to test than to sort.
const FEW_RIVALS: u32 = 4;
/// Pairs go down the tree so many at a time, through loops whose branches the processor can predict.
const BATCH: usize = 64;

/// What the tree is built over: boxes by index.
pub(super) trait Boxes {
    fn count(&self) -> usize;
    fn area(&self, index: usize) -> Area;
    /// A sieve of one layer at most.
    fn sieve(&self, index: usize) -> Sieve;
}

pub(super) struct Tree<'a> {
    /// The indices of the boxes that can meet any other.
    order: &'a [u32],
    /// Where each box is in that order, or else a place past the last node.
    places: &'a [u32],
    /// The lowest level holds the boxes themselves, and the highest is one node.
    levels: heapless::Vec<&'a mut [Node], MAX_LEVELS>,
    simd: Level,
}

impl<'a> Tree<'a> {
    pub fn new(arena: &'a Arena, boxes: &impl Boxes) -> Result<Self, Shortfall> {
        let (Sorter { order, keys: places, .. }, kept) = sort(arena, boxes)?;
        let order = &order[..kept];
        places.fill(u32::MAX);
        order.iter().zip(0..).for_each(|(&index, place)| places[index as usize] = place);
        let (mut levels, mut below) = (heapless::Vec::new(), kept);
        while below > 1 {
            below = below.div_ceil(LANES);
            // There is a level for each power of eight up to the most entities.
            let _ = levels.push(arena.alloc_slice(below, Node::EMPTY)?);
        }
        let mut tree = Self { order, places, levels, simd: Level::try_detect().unwrap_or(Level::baseline()) };
        tree.refit(boxes);
        Ok(tree)
    }

    /// Takes in boxes that have moved, keeping their order.
    pub fn refit(&mut self, boxes: &impl Boxes) {
        let Some((lowest, higher)) = self.levels.split_first_mut() else { return };
        // The nodes are much smaller than what the boxes come from, so it is they that are visited out of order.
        for (index, &place) in self.places.iter().enumerate() {
            if let Some(node) = lowest.get_mut(place as usize / LANES) {
                node.set(place as usize % LANES, boxes.area(index), boxes.sieve(index));
            }
        }
        higher.iter_mut().fold(&**lowest, |below, level| {
            for (place, child) in below.iter().enumerate() {
                level[place / LANES].set(place % LANES, child.whole(), child.sieve);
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
            for child in
                ones(dispatch!(self.simd, simd => node.touching(simd, area))).map(|lane| index * LANES + lane)
            {
                match level.checked_sub(1) {
                    Some(below) => self.search(below, child, area, sieve, each),
                    None => each(self.order[child] as usize),
                }
            }
        }
    }

    /// Gives each pair of boxes that touch once, in batches, passing over most whose sieves do not meet. It
    /// stops at the first error.
    pub fn pairs<E>(&self, mut each: impl FnMut(&[[u32; 2]]) -> Result<(), E>) -> Result<(), E> {
        self.levels.len().checked_sub(1).map_or(Ok(()), |top| self.join(top, &[[0, 0]], &mut each))
    }

    /// Lists the pairs of nodes that have boxes that touch, as a bit for each such pair of lanes and the number of
    /// each node's first child. Gives how many there are.
    #[inline(always)]
    fn meet<S: Simd>(
        &self,
        simd: S,
        level: usize,
        pairs: &[[u32; 2]],
        met: &mut [(u64, [u32; 2]); BATCH],
    ) -> usize {
        let (nodes, mut count) = (&*self.levels[level], 0);
        // Within one node, a box is paired with later ones and a child with itself too.
        let within = if level == 0 { 0x0080_c0e0_f0f8_fcfe } else { 0x80c0_e0f0_f8fc_feff };
        for &[a, b] in pairs {
            let (first, second) = (&nodes[a as usize], &nodes[b as usize]);
            if first.sieve.meets(second.sieve) {
                let lanes =
                    first.touching_each(simd, second) & select_unpredictable(a == b, within, u64::MAX);
                met[count % BATCH] = (lanes, [a * LANES as u32, b * LANES as u32]);
                count += usize::from(lanes != 0);
            }
        }
        count
    }

    /// Goes on from a batch of pairs of nodes to the pairs of their children.
    fn join<E>(
        &self,
        level: usize,
        pairs: &[[u32; 2]],
        each: &mut impl FnMut(&[[u32; 2]]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut met = [(0, [0; 2]); BATCH];
        let count = dispatch!(self.simd, simd => self.meet(simd, level, pairs, &mut met));
        let (mut next, mut lanes, mut children) = (0, met[0].0, [[0; 2]; BATCH]);
        while next < count {
            let mut len = 0;
            while next < count && len < BATCH {
                let ([a, b], pair) = (met[next % BATCH].1, lanes.trailing_zeros());
                children[len] = [a + pair / LANES as u32, b + pair % LANES as u32];
                let rest = lanes & (lanes - 1);
                lanes = select_unpredictable(rest == 0, met[(next + 1) % BATCH].0, rest);
                (next, len) = (next + usize::from(rest == 0), len + 1);
            }
            let children = &mut children[..len];
            match level.checked_sub(1) {
                Some(below) => self.join(below, children, each)?,
                None => {
                    children.as_flattened_mut().iter_mut().for_each(|one| *one = self.order[*one as usize]);
                    each(children)?;
                }
            }
        }
        Ok(())
    }
}

/// Puts the boxes that can meet any other first, in the tree's order, and says how many they are.
fn sort<'a>(arena: &'a Arena, boxes: &impl Boxes) -> Result<(Sorter<'a>, usize), Shortfall> {
    const GROUPS: usize = KINDS * SIZE_CLASSES;
    let mut sorter = Sorter::new(arena, boxes.count(), GROUPS)?;
    let centers = arena.alloc_slice(boxes.count(), Vec2::ZERO)?;
    // For each kind, the union of its sieves and how many it has of each size.
    let mut kinds = [(Sieve::default(), [0u32; SIZE_CLASSES]); KINDS];
    for (index, (key, center)) in sorter.keys.iter_mut().zip(&mut *centers).enumerate() {
        let (sieve, area) = (boxes.sieve(index), boxes.area(index));
        let kind = sieve.layers.trailing_zeros() as usize % MAX_LAYERS * 2 + usize::from(sieve.active);
        // One long box would stretch a node of small ones over many others.
        let size = (area.max - area.min).max_element();
        let class = if size <= 48.0 { 0 } else { 1 + usize::from(size > 192.0) + usize::from(size > 768.0) };
        kinds[kind].0 = kinds[kind].0.union(sieve);
        kinds[kind].1[class] += 1;
        (*key, *center) = ((kind * SIZE_CLASSES + class) as u32, area.min + area.max);
    }
    let kinds = kinds.iter().copied().filter(|(_, counts)| *counts != [0; SIZE_CLASSES]);
    if kinds.clone().all(|(_, counts)| !counts.contains(&(boxes.count() as u32))) {
        sorter.by_key(0..boxes.count(), GROUPS);
    }

    let (mut start, mut kept) = (0, 0);
    for (sieve, counts) in kinds.clone() {
        let rivals: u32 =
            kinds.clone().filter(|(other, _)| sieve.meets(*other)).flat_map(|kind| kind.1).sum();
        for count in counts {
            let group = start..start + count as usize;
            start = group.end;
            if rivals > FEW_RIVALS {
                sorter.by_place(group.clone(), centers)?;
            }
            if rivals > 0 {
                sorter.order.copy_within(group, kept);
                kept += count as usize;
            }
        }
    }
    Ok((sorter, kept))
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
            let note = |batch: &[[u32; 2]]| {
                for [a, b] in batch.iter().map(|pair| pair.map(|index| index as usize)) {
                    paired.extend(boxes[a].1.meets(boxes[b].1).then_some((a.min(b), a.max(b))));
                }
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
