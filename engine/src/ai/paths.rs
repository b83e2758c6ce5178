//! Paths across the tile grid, in world pixels, for something with a size.

use super::frontier::{Frontier, Node};
use super::search::{Costs, MAX_SEARCH_CELLS, Outcome};
use crate::memory::{Arena, Shortfall};
use crate::tiles::{Terrain, TileGrid};
use glam::{IVec2, Vec2, ivec2};
use serde::{Deserialize, Serialize};

/// Something may brush a wall by this many pixels and still count as clear of it.
const SKIN: f32 = 0.25;

/// The most cells on each side of its own that something can need.
const MAX_CLEARANCE: i32 = 3;

/// How much searching brains do. It is state: change it with `cx.state_mut::<Pathing>()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pathing {
    /// The most cells that one search reaches, up to 32,768. Each takes 32 bytes of `memory.frame`.
    pub cells_per_search: u32,
    /// Once a tick has looked at this many cells, it starts no more searches.
    pub cells_per_tick: u32,
    /// Kept by the engine: how many cells the last tick looked at.
    pub cells_used: u32,
    /// The slot of the brain whose turn is next.
    pub(super) turn: u32,
}

impl Default for Pathing {
    fn default() -> Self {
        Self { cells_per_search: 2048, cells_per_tick: 2048, cells_used: 0, turn: 0 }
    }
}

/// Finds paths across the cells of the scene's first map. One serves any number of searches in a tick.
pub struct PathFinder<'a> {
    terrain: Terrain<'a>,
    frontier: Frontier<'a>,
}

/// What a search found.
pub struct Path<'a> {
    /// Whether it leads all the way.
    pub outcome: Outcome,
    /// From the first cell's centre to the last's, in pixels.
    pub length: f32,
    /// How many cells the search reached.
    pub cells_searched: u32,
    nodes: &'a [Node],
    last: usize,
    origin: Vec2,
    cell_size: Vec2,
}

impl Path<'_> {
    /// The centre of each cell on the way, from the one that it starts in.
    pub fn points(&self) -> impl Iterator<Item = Vec2> + Clone {
        core::iter::successors(Some(0), |&index| (index != self.last).then(|| self.nodes[index].link.into()))
            .map(|index: usize| self.origin + (self.nodes[index].cell.as_vec2() + 0.5) * self.cell_size)
    }
}

impl<'a> PathFinder<'a> {
    pub(crate) fn new(terrain: Terrain<'a>, arena: &'a Arena, cells: u32) -> Result<Self, Shortfall> {
        Ok(Self { terrain, frontier: Frontier::new(arena, cells.clamp(1, MAX_SEARCH_CELLS) as usize)? })
    }

    /// A shortest path for a box of `size` whose centre is at `from`. If it cannot stand at `to`, beside it will
    /// do. There is none if the scene has no map.
    pub fn toward(&mut self, from: Vec2, to: Vec2, size: Vec2) -> Option<Path<'_>> {
        let cells = Cells::new(self.terrain.grid()?, size);
        let (goal, costs) = (cells.at(to), cells.costs);
        let slack = if cells.is_blocked(goal) { costs.between(IVec2::ZERO, cells.clearance + 1) } else { 0 };
        let estimate = |cell| costs.between(cell, goal).saturating_sub(slack);
        Some(cells.search(&mut self.frontier, from, |_| false, estimate))
    }

    /// A shortest path to anywhere that is `distance` pixels from `threat`, without passing close by it.
    pub fn away(&mut self, from: Vec2, threat: Vec2, distance: f32, size: Vec2) -> Option<Path<'_>> {
        let cells = Cells::new(self.terrain.grid()?, size);
        let (threat, costs) = (cells.at(threat), cells.costs);
        let wanted = (distance / costs.pixels_each).min(1e9) as u32;
        let gap = |cell: IVec2| (cell - threat).abs().max_element();
        let least_gap = gap(cells.at(from)).min(2);
        let estimate = |cell| wanted.saturating_sub(costs.between(cell, threat));
        Some(cells.search(&mut self.frontier, from, |cell| gap(cell) < least_gap, estimate))
    }
}

/// A grid as something of one size finds it.
pub(super) struct Cells<'a> {
    pub grid: TileGrid<'a>,
    half: Vec2,
    clearance: IVec2,
    costs: Costs,
}

impl<'a> Cells<'a> {
    pub fn new(grid: TileGrid<'a>, size: Vec2) -> Self {
        let most = grid.cell_size * (MAX_CLEARANCE as f32 + 0.5) - SKIN;
        let half = (size.abs() * 0.5 - SKIN).max(Vec2::splat(SKIN)).min(most);
        Self {
            grid,
            half,
            clearance: (half / grid.cell_size + 0.5).as_ivec2(),
            costs: Costs::new(grid.cell_size),
        }
    }

    /// The cell that holds a point. Points far outside the grid are brought to just outside it.
    fn at(&self, point: Vec2) -> IVec2 {
        ((point - self.grid.origin) / self.grid.cell_size)
            .floor()
            .as_ivec2()
            .clamp(IVec2::NEG_ONE, self.end())
    }

    fn end(&self) -> IVec2 {
        ivec2(self.grid.columns as i32, self.grid.rows as i32)
    }

    #[inline]
    fn is_blocked(&self, cell: IVec2) -> bool {
        match self.clearance {
            IVec2::ZERO => self.grid.is_blocked(cell.x, cell.y),
            clearance => self.any_blocked(cell - clearance, cell + clearance),
        }
    }

    fn any_blocked(&self, min: IVec2, max: IVec2) -> bool {
        (min.y..=max.y).any(|row| (min.x..=max.x).any(|column| self.grid.is_blocked(column, row)))
    }

    /// Whether the box can go straight from one place to another. It adds the cells that it looks at to `work`.
    pub fn is_clear(&self, from: Vec2, to: Vec2, work: &mut u32) -> bool {
        let (span, least, most) = (to - from, from.min(to), from.max(to));
        (self.at(least - self.half).x..=self.at(most + self.half).x).all(|column| {
            let left = self.grid.origin.x + column as f32 * self.grid.cell_size.x;
            let [a, b] = match span.x.abs() > SKIN {
                true => [left - self.half.x, left + self.grid.cell_size.x + self.half.x]
                    .map(|x| from + span * ((x - from.x) / span.x).clamp(0.0, 1.0)),
                false => [from, to],
            };
            let (top, bottom) = (self.at(a.min(b) - self.half).y, self.at(a.max(b) + self.half).y);
            *work += (bottom - top + 1) as u32;
            // Nothing is in the way outside the map.
            !self.any_blocked(ivec2(column, top).max(IVec2::ZERO), ivec2(column, bottom).min(self.end() - 1))
        })
    }

    fn search<'f>(
        &self,
        frontier: &'f mut Frontier<'_>,
        from: Vec2,
        is_shunned: impl Fn(IVec2) -> bool,
        estimate: impl Fn(IVec2) -> u32,
    ) -> Path<'f> {
        let is_blocked = |cell| is_shunned(cell) || self.is_blocked(cell);
        let (outcome, last) = frontier.search(self.at(from), self.costs, is_blocked, estimate);
        Path {
            outcome,
            length: frontier.nodes[last].cost as f32 * self.costs.pixels_each,
            cells_searched: frontier.len as u32,
            nodes: frontier.nodes,
            last,
            origin: self.grid.origin,
            cell_size: self.grid.cell_size,
        }
    }
}
