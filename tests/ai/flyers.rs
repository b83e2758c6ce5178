//! Brains that fly, or are seen from above.

use crate::{CELL, always, brain, cell, entity, extent, level, place, player, put, track, until};
use brimful_engine::ai::Pathing;
use brimful_engine::prelude::*;
use brimful_testkit::{Fixture, heap_calls_in};
use serde_json::{Value, json};

pub const MAZE: [&str; 7] = [
    "..#.........",
    "..#.######..",
    "..#.#....#..",
    "..#.#.##.#..",
    "..#.#..#....",
    "..#.#######.",
    "....#..#....",
];

fn flyer(position: Vec2, body: Value) -> Value {
    let brain = json!({"machine": "mind", "speed": 120});
    entity("foe", position, json!({"brain": brain, "body": body, "collider": {"shape": {"box": [14, 14]}}}))
}

fn touches_a_wall(rows: &[&str], place: Vec2) -> bool {
    let corners = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), Vec2::ONE]
        .map(|side| (place + side * 6.5) / CELL);
    corners.iter().any(|corner| rows[corner.y as usize].as_bytes()[corner.x as usize] == b'#')
}

#[test]
fn routes_go_round_or_back_or_stop_and_pause_on_the_way() {
    let stops = |route: &str| {
        let brain =
            json!({"waypoints": [[0, 0], [10, 0], [5, 8.660254]], "route": route, "speed": 60, "pause": 0.1});
        let mut console =
            Fixture::new(8, 8).entities(json!([entity("foe", Vec2::ZERO, json!({"brain": brain}))])).boot();
        let places = track(&mut console, 80);
        places.chunks(16).map(|leg| (leg[9].x.round() as i32, leg[9] == leg[15])).collect::<Vec<_>>()
    };
    assert_eq!(stops("loop"), [10, 5, 0, 10, 5].map(|x| (x, true)));
    assert_eq!(stops("ping_pong"), [10, 5, 10, 0, 10].map(|x| (x, true)));
    assert_eq!(stops("once"), [10, 5, 5, 5, 5].map(|x| (x, true)));
}

#[test]
fn a_flying_patrol_with_no_waypoints_turns_at_walls() {
    let foe = entity("foe", cell(0, 2), json!({"brain": {"facing": [0, 1], "speed": 30}, "collider": {}}));
    let [least, most] = extent(&track(&mut level(&["#", ".", ".", ".", "#"], json!([foe])).boot(), 300));
    assert!(least.distance(cell(0, 1)) <= 1.0 && most.distance(cell(0, 3)) <= 1.0, "{least} {most}");
}

#[test]
fn a_chase_threads_a_maze_with_any_kind_of_body_and_follows_a_target_that_moves() {
    for body in [Value::Null, json!({"kind": "kinematic"}), json!({"gravity": [0, 0]})] {
        let game = level(&MAZE, json!([flyer(cell(0, 0) + 3.0, body), player(cell(6, 4))]));
        let mut console = always(game, json!({"behavior": "chase"})).boot();
        for goal in [cell(6, 4), cell(8, 6), cell(1, 0)] {
            put(&mut console, "player", goal);
            let places = track(&mut console, 350);
            assert!(places[349].distance(goal) < 0.1, "{} is not {goal}", places[349]);
            assert!(!places.iter().any(|&place| touches_a_wall(&MAZE, place)));
            assert!(places.windows(2).all(|pair| pair[0].distance(pair[1]) < 2.01));
        }
    }
}

#[test]
fn a_chase_goes_straight_with_no_map_or_no_paths() {
    let entities = json!([flyer(cell(0, 0), Value::Null), player(cell(5, 0))]);
    for (game, paths) in
        [(Fixture::new(8, 8).entities(entities.clone()), true), (level(&MAZE, entities), false)]
    {
        let chase = json!({"behavior": "chase", "paths": paths, "distance": 16});
        let mut console = until(game, chase, json!({"arrived": true})).boot();
        assert_eq!(extent(&track(&mut console, 33)), [cell(0, 0) + vec2(2.0, 0.0), cell(4, 0)]);
        assert!(brain(&mut console).is_in("done"));
    }
}

#[test]
fn a_target_out_of_reach_blocks_the_chase_as_near_as_it_can_get() {
    let game = level(&MAZE, json!([flyer(cell(0, 0), Value::Null), player(cell(5, 6))]));
    let mut console = until(game, json!({"behavior": "chase"}), json!({"blocked": true})).boot();
    console.run(100);
    assert!(brain(&mut console).is_in("done"));
    assert_eq!(place(&mut console, "foe").round(), cell(3, 6));
}

#[test]
fn a_flyer_flees_round_walls_and_not_past_the_threat() {
    let game = level(&MAZE, json!([flyer(cell(1, 3), Value::Null), player(cell(0, 0))]));
    let mut console =
        until(game, json!({"behavior": "flee", "distance": 150}), json!({"arrived": true})).boot();
    assert!(!track(&mut console, 400).iter().any(|&place| touches_a_wall(&MAZE, place)));
    assert!(brain(&mut console).is_in("done") && place(&mut console, "foe").distance(cell(0, 0)) >= 150.0);

    let game = level(
        &["....................", "####################"],
        json!([flyer(cell(1, 0), Value::Null), player(cell(3, 0))]),
    );
    let mut console = until(game, json!({"behavior": "flee"}), json!({"blocked": true})).boot();
    console.run(40);
    assert!(brain(&mut console).is_in("done"));
    assert_eq!(place(&mut console, "foe").round(), cell(0, 0));
}

#[test]
fn a_way_too_long_for_one_search_is_covered_by_several() {
    let rows = [0, 3, 3, 6]
        .map(|gap| (0..200).map(|x| if x % 9 == gap + 1 { '#' } else { '.' }).collect::<String>());
    let game = level(&rows, json!([flyer(cell(0, 0), Value::Null), player(cell(198, 3))]));
    let mut console = always(game, json!({"behavior": "chase", "speed": 480})).boot();
    console.context().state_mut::<Pathing>().cells_per_search = 48;
    console.run(900);
    assert_eq!(place(&mut console, "foe").round(), cell(198, 3));
}

fn crowd() -> Fixture {
    let seeker = json!({"components": {"transform": {"position": [8, 8]}, "brain": {"machine": "mind"}}});
    let mut entities = vec![seeker; 40];
    entities.push(entity("player", cell(8, 4), json!({"brain": {"waypoints": [[48, 0]], "speed": 200}})));
    always(level(&MAZE, entities.into()), json!({"behavior": "chase"}))
}

#[test]
fn a_ticks_searching_is_bounded_and_every_seeker_gets_its_turn() {
    let mut console = crowd().boot();
    console.context().state_mut::<Pathing>().cells_per_tick = 1;
    for tick in 1..=40 {
        console.run(1);
        let cx = console.context();
        assert!(cx.state::<Pathing>().cells_used < 500);
        assert_eq!(
            cx.query_mut::<&Transform>().filter(|transform| transform.position == cell(0, 0)).count(),
            40 - tick
        );
    }
}

#[test]
fn thinking_makes_no_heap_call_and_does_not_depend_on_the_budget() {
    let hashes = [json!({}), json!({"frame": "100 KiB", "entities": 50})].map(|memory| {
        let mut console = crowd().config("memory", memory).boot();
        assert_eq!(heap_calls_in(|| _ = console.run(200)), 0);
        console.engine.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn no_room_to_search_is_a_shortfall_and_seekers_wait() {
    let mut console = crowd().config("memory", json!({"frame": "32 KiB"})).boot();
    console.run(5);
    assert_eq!(console.engine.ledger().filter_map(|usage| usage.shortfall()).count(), 1);
    assert!(console.context().path_finder(2048).is_err());
}

#[test]
fn the_debug_drawing_shows_sight_routes_and_paths_and_is_not_state() {
    let foe =
        entity("foe", cell(0, 0), json!({"brain": {"machine": "mind", "sight": 40, "waypoints": [[90, 0]]}}));
    let game = always(level(&MAZE, json!([foe, player(cell(5, 0))])), json!({"behavior": "chase"}));
    let [off, on] = [false, true].map(|show| {
        let mut console = game.boot();
        console.context().debug.show_brains(show);
        console.run(2);
        let picture = brimful_testkit::screen(&mut console).concat();
        (['Y', 'B', 'G'].map(|color| picture.contains(color)), console.engine.state_hash())
    });
    assert_eq!((off.0, on), ([false; 3], ([true; 3], off.1)));
}
