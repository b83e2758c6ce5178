//! Entering and leaving triggers.

use super::*;
use brimful_engine::physics::{TriggerEnter, TriggerExit};

fn zone(position: [f32; 2]) -> Value {
    thing("zone", position, json!({"collider": {"trigger": true, "shape": {"circle": 8}}}))
}

fn visitor(x: f32, speed: f32) -> Value {
    cube("visitor", [x, 0.0], json!({"gravity": [0, 0], "velocity": [speed, 0]}))
}

/// Runs some ticks, and gives the tick of each entry (`+`) and exit (`-`).
fn story(game: &mut Console, ticks: u32) -> String {
    let mut told = Vec::new();
    for tick in 0..ticks {
        game.run(1);
        told.extend(game.context().events::<TriggerEnter>().map(|_| format!("+{tick}")));
        told.extend(game.context().events::<TriggerExit>().map(|_| format!("-{tick}")));
    }
    told.join(" ")
}

#[test]
fn a_trigger_stops_nothing_and_tells_of_each_entry_and_exit_once() {
    let mut game = boot([zone([0.0, 0.0]), visitor(-20.5, 60.0)]);
    let (trigger, other) = (game.entity("zone"), game.entity("visitor"));
    assert_eq!(story(&mut game, 5), "+4");
    assert!(game.context().events::<TriggerEnter>().eq([TriggerEnter { trigger, other }]));
    assert!(game.context().touching(trigger).eq([other]));
    assert_eq!(story(&mut game, 55), "-31");
    assert_eq!(game.context().touching(trigger).count(), 0);
    assert_near(game.at("visitor"), [39.5, 0.0]);
}

#[test]
fn a_body_that_crosses_in_one_tick_enters_and_then_leaves() {
    assert_eq!(story(&mut boot([zone([0.0, 0.0]), visitor(-1500.0, 60_000.0)]), 9), "+1 -2");
    assert_eq!(story(&mut boot([zone([0.0, 0.0]), visitor(0.0, 60_000.0)]), 9), "+0 -1");
    assert_eq!(story(&mut boot([zone([0.0, 17.0]), visitor(-1500.0, 60_000.0)]), 9), "");
}

#[test]
fn a_teleport_touches_nothing_on_the_way() {
    let mut game = boot([zone([0.0, 0.0]), visitor(-100.0, 0.0)]);
    game.run(1);
    let visitor = game.entity("visitor");
    game.context().teleport(visitor, vec2(100.0, 0.0));
    assert_eq!(story(&mut game, 3), "");
}

#[test]
fn despawning_either_side_is_an_exit() {
    for name in ["zone", "visitor"] {
        let mut game = boot([zone([0.0, 0.0]), visitor(0.0, 0.0)]);
        let (trigger, other, gone) = (game.entity("zone"), game.entity("visitor"), game.entity(name));
        game.run(3);
        game.context().despawn(gone);
        assert_eq!(story(&mut game, 1), "-0");
        assert!(game.context().events::<TriggerExit>().eq([TriggerExit { trigger, other }]));
        assert_eq!(story(&mut game, 3), "");
    }
}

#[test]
fn a_pause_is_no_exit_and_the_pairs_are_part_of_the_state() {
    let files = fixture([zone([0.0, 0.0]), visitor(0.0, 0.0)]).json("scenes/pause.json", json!({}));
    let mut game = files.boot();
    game.run(3);
    game.context().push_scene("pause");
    assert_eq!(story(&mut game, 5), "");
    game.context().pop_scene();
    assert_eq!(story(&mut game, 5), "");

    // With no room for the pair, that is all that differs.
    let [mut kept, mut lost] =
        [1, 0].map(|room| files.clone().config("memory", json!({"events": {"trigger_pairs": room}})).boot());
    assert_eq!((story(&mut kept, 3).as_str(), story(&mut lost, 3).as_str()), ("+0", ""));
    assert_ne!(kept.engine.state_hash(), lost.engine.state_hash());
    assert!(lost.engine.ledger().any(|usage| usage.shortfall().is_some()));
}

#[test]
fn a_trigger_on_a_child_moves_with_the_body_and_does_not_notice_it() {
    let knight = cube("knight", [-60.5, 0.0], json!({"gravity": [0, 0], "velocity": [60, 0]}));
    let sword = child_of("knight", zone([12.0, 0.0]));
    assert_eq!(story(&mut boot([knight, sword, block("post", [0.0, 0.0], [16.0, 16.0])]), 60), "+32");
}

#[test]
fn bullets_meet_the_ship_and_not_each_other_within_the_default_budget() {
    let bullet = |index: u32| {
        let collider = json!({"shape": {"circle": 2}, "trigger": true, "layer": "bullet", "mask": ["ship"]});
        let body = json!({"kind": "kinematic", "velocity": [0, 600]});
        json!({"components": {"transform": {"position": [index % 200, index / 200]}, "collider": collider, "body": body}})
    };
    let ship =
        thing("ship", [100.0, 200.0], json!({"collider": {"shape": {"circle": 2.5}, "layer": "ship"}}));
    let mut game = boot((0..2000).map(bullet).chain([ship]));
    assert_eq!(story(&mut game, 30).matches('+').count(), 9 * 10);
    assert!(game.engine.ledger().all(|usage| usage.shortfall().is_none()));
}
