//! The path finder, against Dijkstra's algorithm.

use crate::flyers::MAZE;
use crate::{CELL, cell, level};
use brimful_engine::ai::Outcome;
use brimful_engine::prelude::*;
use brimful_testkit::Fixture;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

type Cell = (i32, i32);

/// In 70ths of a cell, unless the step leaves the map, enters a wall or cuts a corner.
fn step_cost(rows: &[String], (x, y): Cell, (to_x, to_y): Cell) -> Option<u32> {
    let is_open =
        |(x, y): Cell| rows.get(y as usize).and_then(|row| row.as_bytes().get(x as usize)) == Some(&b'.');
    let cost = match ((to_x - x).abs(), (to_y - y).abs()) {
        (0, 1) | (1, 0) => 70,
        (1, 1) => 99,
        _ => return None,
    };
    [(to_x, to_y), (x, to_y), (to_x, y)].into_iter().all(is_open).then_some(cost)
}

fn dijkstra(rows: &[String], start: Cell) -> BTreeMap<Cell, u32> {
    let (mut costs, mut waiting) = (BTreeMap::new(), BinaryHeap::from([Reverse((0, start))]));
    while let Some(Reverse((cost, from))) = waiting.pop() {
        if costs.contains_key(&from) {
            continue;
        }
        costs.insert(from, cost);
        for to in (0..9).map(|index| (from.0 + index % 3 - 1, from.1 + index / 3 - 1)) {
            waiting.extend(step_cost(rows, from, to).map(|step| Reverse((cost + step, to))));
        }
    }
    costs
}

fn grids() -> impl Strategy<Value = Vec<String>> {
    (1..20usize, 1..20usize, 0.0..0.45).prop_flat_map(|(width, height, walls)| {
        let row = prop::collection::vec(prop::bool::weighted(walls), width);
        prop::collection::vec(
            row.prop_map(|row| row.iter().map(|&wall| if wall { '#' } else { '.' }).collect()),
            height,
        )
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_path_is_legal_and_costs_what_dijkstras_does(rows in grids(), pick: prop::sample::Index) {
        let open: Vec<Cell> = (0..).zip(&rows).flat_map(|(y, row)| row.match_indices('.').map(move |(x, _)| (x as i32, y))).collect();
        prop_assume!(!open.is_empty());
        let start = *pick.get(&open);
        let (costs, mut console) = (dijkstra(&rows, start), level(&rows, json!([])).boot());
        let mut finder = console.context().path_finder(400).unwrap();
        for goal in open {
            let path = finder.toward(cell(start.0, start.1), cell(goal.0, goal.1), Vec2::splat(CELL)).unwrap();
            let cells: Vec<Cell> = path.points().map(|point| ((point.x / CELL) as i32, (point.y / CELL) as i32)).collect();
            let walked: Option<u32> = cells.windows(2).map(|pair| step_cost(&rows, pair[0], pair[1])).sum();
            let end = cells[cells.len() - 1];
            prop_assert_eq!((cells[0], walked), (start, Some(costs[&end])));
            prop_assert_eq!((path.length / CELL * 70.0).round() as u32, costs[&end]);
            let expected = if costs.contains_key(&goal) { (Outcome::Found, true) } else { (Outcome::Unreachable, false) };
            prop_assert_eq!((path.outcome, end == goal), expected);
        }
    }
}

#[test]
fn a_search_stops_at_its_limit_and_its_memory_follows_that() {
    let mut console = level(&MAZE, json!([])).boot();
    let cx = console.context();
    let before = cx.frame_arena().usage().used;
    let mut finder = cx.path_finder(16).unwrap();
    assert_eq!(cx.frame_arena().usage().used - before, 16 * 32);
    let path = finder.toward(cell(0, 0), cell(8, 6), Vec2::ZERO).unwrap();
    assert_eq!((path.outcome, path.cells_searched), (Outcome::GaveUp, 16));
    assert!(path.length > 0.0);
}

#[test]
fn a_wide_seeker_needs_a_wide_gap() {
    let rows = ["....#....", ".........", "....#....", "....#....", ".........", ".........", "........."];
    let mut console = level(&rows, json!([])).boot();
    let mut finder = console.context().path_finder(99).unwrap();
    let lowest = [16.0, 30.0].map(|side| {
        let path = finder.toward(cell(1, 1), cell(7, 1), Vec2::splat(side)).unwrap();
        (path.outcome, path.points().map(|point| point.y).fold(0.0, f32::max))
    });
    assert_eq!(lowest, [1, 5].map(|row| (Outcome::Found, cell(0, row).y)));
}

#[test]
fn a_goal_in_a_wall_or_off_the_map_is_approached() {
    let mut console = level(&MAZE, json!([])).boot();
    let mut finder = console.context().path_finder(99).unwrap();
    let mut end = |goal| finder.toward(cell(0, 1), goal, Vec2::ZERO).unwrap().points().last();
    assert_eq!([cell(2, 1), vec2(8.0, 1e30)].map(&mut end), [Some(cell(1, 1)), Some(cell(0, 6))]);
    assert!(end(Vec2::NAN).is_some());
    assert!(
        Fixture::new(8, 8)
            .boot()
            .context()
            .path_finder(9)
            .unwrap()
            .toward(Vec2::ZERO, Vec2::ONE, Vec2::ONE)
            .is_none()
    );
}
