//! A* over a grid, in eight directions, with whole-number costs and no cutting of corners.

use super::frontier::{Frontier, Node};
use glam::{IVec2, UVec2, Vec2, ivec2};

/// The most cells that one search can reach.
pub const MAX_SEARCH_CELLS: u32 = 1 << 15;

/// The cost of crossing a cell the long way. A square's diagonal is then 99, to within a part in 10,000.
const CELL_COST: f32 = 70.0;

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The path is a shortest one.
    Found,
    /// There is no way. The path leads as near as can be.
    Unreachable,
    /// The search reached its limit of cells. The path leads to the nearest of them.
    GaveUp,
}

/// What each kind of step costs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Costs {
    straight: UVec2,
    diagonal: u32,
    pub pixels_each: f32,
}

impl Costs {
    pub fn new(cell_size: Vec2) -> Self {
        let pixels_each = cell_size.max_element() / CELL_COST;
        let straight = (cell_size / pixels_each).round().as_uvec2().max(UVec2::ONE);
        Self { straight, diagonal: (straight.as_vec2().length() + 0.5) as u32, pixels_each }
    }

    /// The cost between two cells with nothing in the way.
    #[inline]
    pub fn between(self, from: IVec2, to: IVec2) -> u32 {
        let span = (to - from).abs().as_uvec2();
        let both = span.min_element();
        both * self.diagonal + (span - both).dot(self.straight)
    }
}

impl Frontier<'_> {
    /// Searches for a cell whose `estimate` is 0. No step may lower the estimate by more than it costs. Leaves
    /// the path linked forwards from node 0, and gives its last node.
    pub fn search(
        &mut self,
        start: IVec2,
        costs: Costs,
        is_blocked: impl Fn(IVec2) -> bool,
        estimate: impl Fn(IVec2) -> u32,
    ) -> (Outcome, usize) {
        self.clear();
        let (Ok(slot) | Err(slot)) = self.find(start);
        self.add(slot, start, 0, 0, estimate(start));
        let (mut nearest, mut full) = ((u32::MAX, 0), false);
        while let Some((index, remaining)) = self.pop() {
            nearest = nearest.min((remaining, index));
            if remaining == 0 || full {
                break;
            }
            let Node { cell, cost, .. } = self.nodes[index];
            // A cell that has a node is open, which saves asking the map.
            let mut reach = |step: IVec2, price: u32| match self.find(cell + step) {
                Ok(known) => {
                    self.improve(known, index, cost + price);
                    known > 0 || !is_blocked(start)
                }
                Err(_) if is_blocked(cell + step) => false,
                Err(slot) => {
                    full |= !self.add(slot, cell + step, index, cost + price, estimate(cell + step));
                    true
                }
            };
            let across = [-1, 1].map(|x| (x, reach(ivec2(x, 0), costs.straight.x)));
            let down = [-1, 1].map(|y| (y, reach(ivec2(0, y), costs.straight.y)));
            for (x, _) in across.into_iter().filter(|side| side.1) {
                for (y, _) in down.into_iter().filter(|side| side.1) {
                    reach(ivec2(x, y), costs.diagonal);
                }
            }
        }
        let (remaining, last) = nearest;
        self.link_forwards(last);
        let outcome = match remaining {
            _ if full => Outcome::GaveUp,
            0 => Outcome::Found,
            _ => Outcome::Unreachable,
        };
        (outcome, last)
    }

    fn link_forwards(&mut self, last: usize) {
        let (mut index, mut after) = (last, last);
        loop {
            let before = core::mem::replace(&mut self.nodes[index].link, after as u16);
            if index == 0 {
                return;
            }
            (index, after) = (before.into(), index);
        }
    }
}
