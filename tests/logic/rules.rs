use crate::{SPACE, count, fixture, get, key, thing};
use brimful_engine::prelude::*;
use brimful_testkit::heap_calls_in;
use serde_json::{Value, json};

/// Goes right at a pixel a tick.
fn hero(rules: Value) -> Value {
    let body = json!({"gravity": [0, 0], "velocity": [60, 0], "report_collisions": true});
    let components =
        json!({"collider": {"layer": "player"}, "body": body, "counter": {}, "logic": {"rules": rules}});
    thing("hero", [0.0; 2], components)
}

fn trigger(name: &str, x: f32, rules: Value) -> Value {
    thing(name, [x, 0.0], json!({"collider": {"trigger": true, "layer": "coin"}, "logic": {"rules": rules}}))
}

fn scorer(name: &str, rules: Value) -> Value {
    thing(name, [0.0; 2], json!({"counter": {}, "logic": {"rules": rules}}))
}

#[test]
fn both_sides_of_a_touch_act_once_even_if_one_despawns_and_all_without_the_heap() {
    let collect =
        json!([{"when": {"touch": "player"}, "then": {"counter": "score", "add": 10, "despawn": true}}]);
    let mut console = fixture([
        trigger("a", 30.0, collect.clone()),
        trigger("b", 30.0, collect.clone()),
        hero(json!([{"when": {"touch": "coin"}, "then": {"add": 1}}])),
        trigger("c", 60.0, collect),
        scorer("score", json!([{"when": {"none_left": "coin"}, "then": {"add": 100}}])),
    ])
    .boot();
    console.run(20);
    assert_eq!([count(&mut console, "hero"), count(&mut console, "score")], [2, 20]);
    assert_eq!(heap_calls_in(|| _ = console.run(80)), 0);
    assert_eq!([count(&mut console, "hero"), count(&mut console, "score")], [3, 130]);
}

#[test]
fn two_triggers_touch_once_and_so_does_a_solid() {
    let touch = |layer| json!([{"when": {"touch": layer}, "then": {"counter": "hero", "add": 1}}]);
    let wall = thing("wall", [30.0, 0.0], json!({"collider": {}, "logic": {"rules": touch("player")}}));
    let far = [trigger("a", 900.0, touch("coin")), trigger("b", 900.0, json!([]))];
    let mut console = fixture([hero(json!([])), wall].into_iter().chain(far)).boot();
    console.run(5);
    assert_eq!(count(&mut console, "hero"), 1);
    console.run(60);
    assert_eq!(count(&mut console, "hero"), 2);
}

#[test]
fn every_repeats_while_the_conditions_hold_and_does_not_drift() {
    let mut console = fixture([
        scorer("clock", json!([{"when": {"after": 1}, "every": 0.025, "then": {"add": 1}}])),
        hero(json!([{"when": {"touch": "coin"}, "every": 0.2, "then": {"add": 1}}])),
        trigger("fire", 30.0, json!([])),
    ])
    .boot();
    console.run(60);
    // It was inside for 32 ticks.
    assert_eq!([count(&mut console, "clock"), count(&mut console, "hero")], [0, 3]);
    console.run(600);
    assert_eq!(count(&mut console, "clock"), 400);
}

#[test]
fn one_key_opens_one_lock() {
    let open = json!({"when": {"touch": "coin", "counter": "keys", "at_least": 1}, "then": {"counter": "keys", "add": -1}});
    let mut console = fixture([
        hero(json!([open])),
        trigger("a", 30.0, json!([])),
        trigger("b", 30.0, json!([])),
        thing("keys", [0.0; 2], json!({"counter": {"value": 1, "min": -9}})),
    ])
    .boot();
    console.run(60);
    assert_eq!(count(&mut console, "keys"), 0);
}

#[test]
fn a_press_acts_once_and_with_every_for_as_long_as_it_is_held() {
    let rule = |every| json!([{"when": {"press": "jump"}, "every": every, "then": {"add": 1}}]);
    let mut console = fixture([scorer("single", rule(0.0)), scorer("rapid", rule(0.1))]).boot();
    console.run(5);
    key(&mut console, SPACE, true);
    console.run(30);
    assert_eq!([count(&mut console, "single"), count(&mut console, "rapid")], [1, 5]);
}

#[test]
fn spawns_are_scattered_around_the_entity() {
    let rules = json!([{"every": 0.01, "then": {"spawn": "drop", "scatter": [20, 0]}}]);
    let mut console = fixture([thing("cloud", [100.0, 7.0], json!({"logic": {"rules": rules}}))])
        .json("archetypes/drop.json", json!({"components": {"traveler": {}}}))
        .boot();
    console.run(100);
    let mut drops = console.context().query::<(&Transform, &Traveler)>();
    let places = Vec::from_iter(drops.iter().map(|(transform, _)| transform.position));
    assert_eq!(places.len(), 100);
    assert!(places.iter().all(|place| (90.0..=110.0).contains(&place.x) && place.y == 7.0));
    assert!(places.iter().any(|place| place.x < 93.0) && places.iter().any(|place| place.x > 107.0));
}

#[test]
fn a_rule_moves_its_entity_signals_its_brain_and_changes_scene() {
    let rules = json!([
        {"then": {"move_to": "start", "signal": "wake", "add": 9}},
        {"when": {"after": 0.5, "at_least": 3, "at_most": 3}, "then": {"scene": {"replace": "won"}}}]);
    let components =
        json!({"brain": {"machine": "sleeper"}, "counter": {"max": 3}, "logic": {"rules": rules}});
    let machine =
        json!({"states": {"asleep": {"transitions": [{"signal": "wake", "to": "awake"}]}, "awake": {}}});
    let mut console = fixture([thing("cat", [0.0; 2], components), thing("start", [5.0, 6.0], json!({}))])
        .json("machines/sleeper.json", machine)
        .file("scenes/won.json", "{}")
        .boot();
    console.run(30);
    assert_eq!(get::<Transform>(&mut console, "cat").position, vec2(5.0, 6.0));
    assert!(get::<Brain>(&mut console, "cat").is_in("awake"));
    console.run(1);
    assert_eq!(console.engine.scene_id(), "won");
}

#[test]
fn mistakes_in_a_rule_are_faults() {
    for (rule, fault) in [
        (json!({"when": {"tuoch": "player"}}), "touch"),
        (json!({"then": {"sound": "missing"}}), "sounds/missing"),
        (json!({"then": {"spawn": "missing"}}), "archetypes/missing"),
    ] {
        let faults = fixture([scorer("a", json!([rule]))]).faults();
        assert!(faults.starts_with("scenes/main.json:1:") && faults.contains(fault), "{faults}");
    }
}
