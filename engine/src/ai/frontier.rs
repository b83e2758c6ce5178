//! The cells that one search has reached: a hash table to find them, and a heap of those still to be expanded.
//!
//! Its size follows the search's limit and not the map's, and starting a new search costs nothing.

use crate::memory::{Arena, Shortfall};
use glam::IVec2;

const EXPANDED: u16 = u16::MAX;

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub cell: IVec2,
    /// Of the best way from the start.
    pub cost: u32,
    /// The node before it on that way. Once a search has ended, the node after it on the path.
    pub link: u16,
    /// Its place in the table, which tells a live entry there from one that an earlier search left.
    slot: u16,
    /// Its place in the heap, or [`EXPANDED`].
    place: u16,
}

pub(super) struct Frontier<'a> {
    pub nodes: &'a mut [Node],
    pub len: usize,
    table: &'a mut [u16],
    /// Each key is a priority above its node's index, inverted so that the newest wins a tie.
    heap: &'a mut [u64],
    waiting: usize,
}

impl<'a> Frontier<'a> {
    /// `cells` is from 1 to half of what a `u16` can count.
    pub fn new(arena: &'a Arena, cells: usize) -> Result<Self, Shortfall> {
        Ok(Self {
            heap: arena.alloc_slice(cells, 0)?,
            nodes: arena.alloc_slice(cells, Node::default())?,
            table: arena.alloc_slice((2 * cells).next_power_of_two(), 0)?,
            len: 0,
            waiting: 0,
        })
    }

    pub fn clear(&mut self) {
        (self.len, self.waiting) = (0, 0);
    }

    /// A cell's node, or else the free slot for it.
    #[inline]
    pub fn find(&self, cell: IVec2) -> Result<usize, usize> {
        let hash =
            (cell.x as u32).wrapping_mul(0x9e37_79b9).wrapping_add((cell.y as u32).wrapping_mul(0x6a09_e667));
        let mut slot = (hash >> (32 - self.table.len().ilog2())) as usize;
        loop {
            let index = usize::from(self.table[slot]);
            match self.nodes[..self.len].get(index).filter(|node| usize::from(node.slot) == slot) {
                None => return Err(slot),
                Some(node) if node.cell == cell => return Ok(index),
                Some(_) => slot = (slot + 1) & (self.table.len() - 1),
            }
        }
    }

    /// Adds a cell at its free slot, and says whether there was room.
    #[inline]
    pub fn add(&mut self, slot: usize, cell: IVec2, from: usize, cost: u32, estimate: u32) -> bool {
        let Some(node) = self.nodes.get_mut(self.len) else { return false };
        *node = Node { cell, cost, link: from as u16, slot: slot as u16, place: 0 };
        self.table[slot] = self.len as u16;
        self.rise(self.waiting, u64::from(cost + estimate) << 16 | u64::from(!(self.len as u16)));
        (self.len, self.waiting) = (self.len + 1, self.waiting + 1);
        true
    }

    /// Notes another way to a node, if it is cheaper.
    #[inline]
    pub fn improve(&mut self, index: usize, from: usize, cost: u32) {
        let node = &mut self.nodes[index];
        if cost < node.cost && node.place != EXPANDED {
            let (saved, place) = (node.cost - cost, usize::from(node.place));
            (node.cost, node.link) = (cost, from as u16);
            self.rise(place, self.heap[place] - (u64::from(saved) << 16));
        }
    }

    /// Takes the most promising node, with its estimate.
    #[inline]
    pub fn pop(&mut self) -> Option<(usize, u32)> {
        self.waiting = self.waiting.checked_sub(1)?;
        let (first, last, mut hole) = (self.heap[0], self.heap[self.waiting], 0);
        // The last key belongs near the bottom, so the hole sinks all the way before that is put back.
        while 2 * hole + 1 < self.waiting {
            let child = 2 * hole
                + 1
                + usize::from(
                    self.heap[2 * hole + 2] < self.heap[2 * hole + 1] && 2 * hole + 2 < self.waiting,
                );
            self.put(hole, self.heap[child]);
            hole = child;
        }
        self.rise(hole, last);
        let index = usize::from(!(first as u16));
        self.nodes[index].place = EXPANDED;
        Some((index, (first >> 16) as u32 - self.nodes[index].cost))
    }

    #[inline]
    fn rise(&mut self, mut hole: usize, key: u64) {
        while hole > 0 && key < self.heap[(hole - 1) / 2] {
            self.put(hole, self.heap[(hole - 1) / 2]);
            hole = (hole - 1) / 2;
        }
        self.put(hole, key);
    }

    #[inline]
    fn put(&mut self, place: usize, key: u64) {
        self.heap[place] = key;
        self.nodes[usize::from(!(key as u16))].place = place as u16;
    }
}
