//! States, transitions and the faults in their files.

use crate::{brain, cell, entity, level, player, put, until};
use brimful_engine::ai::{Brain, StateChanged};
use brimful_engine::graphics::animation::Animator;
use brimful_engine::physics::Body;
use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_testkit::Fixture;
use serde_json::{Value, json};

const ROOM: [&str; 3] = ["..........", "....#.....", ".........."];

fn room(mut brain: Value) -> Fixture {
    brain["machine"] = "mind".into();
    let door = entity("door", cell(3, 2), json!({"collider": {"layer": "doors"}}));
    level(&ROOM, json!([entity("foe", cell(2, 1), json!({"brain": brain})), player(cell(9, 1)), door]))
}

/// Whether `condition` holds with the player at `position`.
fn holds(settings: Value, condition: Value, position: Vec2) -> bool {
    let mut console = until(room(settings), json!({}), condition).boot();
    put(&mut console, "player", position);
    console.run(1);
    brain(&mut console).is_in("done")
}

fn ticks_until_done(console: &mut Console) -> Option<u32> {
    (1..200).find(|_| {
        console.run(1);
        brain(console).is_in("done")
    })
}

#[test]
fn sight_is_limited_by_walls_range_view_and_opaque_layers() {
    let sees = |settings, position| holds(settings, json!({"sees": true}), position);
    assert_eq!(
        [cell(4, 0), cell(6, 1), cell(0, 1), cell(4, 3)].map(|place| sees(json!({}), place)),
        [true, false, true, true]
    );
    assert_eq!([32, 31].map(|sight| sees(json!({"sight": sight}), cell(0, 1))), [true, false]);
    assert_eq!(
        [cell(4, 0), cell(2, 0), cell(0, 1)].map(|place| sees(json!({"field_of_view": 90}), place)),
        [true, false, false]
    );
    assert!(!sees(json!({"opaque": ["doors"]}), cell(4, 3)));
    assert!(sees(json!({"opaque": ["doors"], "target": "door"}), cell(9, 1)));
    assert!(!sees(json!({"target": "nobody"}), cell(3, 1)));
    let mut console = until(room(json!({})), json!({}), json!({})).boot();
    assert_eq!([0, 1].map(|row| console.context().line_of_sight(cell(0, row), cell(9, row))), [true, false]);
}

#[test]
fn near_and_far_ignore_walls_and_all_conditions_must_hold() {
    let cases = [
        json!({"near": 64}),
        json!({"near": 63}),
        json!({"far": 63}),
        json!({"far": 64}),
        json!({"near": 64, "sees": true}),
        json!({"near": 64, "sees": false}),
    ];
    assert_eq!(
        cases.map(|condition| holds(json!({}), condition, cell(6, 1))),
        [true, false, true, false, false, true]
    );
}

#[test]
fn time_in_a_state_and_time_unseen_are_counted() {
    assert_eq!(
        ticks_until_done(&mut until(room(json!({})), json!({}), json!({"after": 0.5})).boot()),
        Some(31)
    );
    let mut console = until(room(json!({})), json!({}), json!({"lost": 0.5})).boot();
    console.run(20);
    put(&mut console, "player", cell(3, 1));
    assert_eq!(ticks_until_done(&mut console), None);
    put(&mut console, "player", cell(6, 1));
    assert_eq!(ticks_until_done(&mut console), Some(30));
}

#[test]
fn signals_and_code_change_state_and_each_change_is_an_event() {
    let machine = json!({"start": "calm", "any": [{"signal": "hit", "to": "hurt"}],
        "states": {"hurt": {"transitions": [{"after": 0.05, "to": "calm"}]}, "calm": {}, "odd": {}}});
    let (sender, heard) = std::sync::mpsc::channel();
    let script = move |cx: &mut Context| {
        let foe = cx.find("foe").unwrap();
        match cx.ticks() {
            1 => cx.signal(cx.find("player").unwrap(), "hit"),
            3 | 4 => cx.signal(foe, "hit"),
            10 => cx.get_mut::<Brain>(foe).unwrap().state = Name::new("odd"),
            12 => cx.get_mut::<Brain>(foe).unwrap().state = Name::new("no such state"),
            _ => {}
        }
        cx.events::<StateChanged>()
            .for_each(|event| sender.send((cx.ticks(), event.from, event.to)).unwrap());
    };
    let mut console =
        room(json!({})).json("machines/mind.json", machine).boot_with(|game| _ = game.late_system(script));
    console.run(20);
    let expected = [(4, "calm", "hurt"), (7, "hurt", "calm"), (11, "calm", "odd")];
    assert_eq!(
        heard.try_iter().collect::<Vec<_>>(),
        expected.map(|(tick, from, to)| (tick, from.into(), to.into()))
    );
    assert!(brain(&mut console).is_in("odd"));
}

#[test]
fn a_games_own_state_is_left_to_it_and_idle_stops() {
    for (state, speed) in [("mine", 5.0), ("idle", 0.0)] {
        let components = json!({"brain": {"machine": "mind", "state": state}, "body": {"kind": "kinematic", "velocity": [5, 0]}});
        let mut console = level(&ROOM, json!([entity("foe", cell(0, 0), components)]))
            .json("machines/mind.json", json!({"states": {"idle": {}, "mine": {"behavior": "own"}}}))
            .boot();
        console.run(3);
        assert_eq!(console.context().query_mut::<&Body>().next().unwrap().velocity.x, speed);
    }
}

fn animated(clip: &str) -> Fixture {
    let frame = json!({"frame": {"x": 0, "y": 0, "w": 1, "h": 1}});
    let components = json!({"brain": {"machine": "mind"}, "animator": {"animations": "foe"}});
    let clips = json!({"rest": {"frames": ["a"]}, "bite": {"frames": ["a", "a"], "frames per second": 10, "loop": false}});
    let states = json!({"busy": {"clip": clip, "transitions": [{"finished": true, "to": "done"}]}, "done": {"clip": "rest"}});
    level(&ROOM, json!([entity("foe", cell(0, 0), components)]))
        .picture("sprites/foe.png", &["W"])
        .json("sprites/foe.json", json!({"frames": {"a": frame}, "meta": {"image": "foe.png"}}))
        .json("animations/foe.json", json!({"sheet": "foe", "animations": clips}))
        .json("machines/mind.json", json!({"animations": "foe", "states": states}))
}

#[test]
fn a_state_plays_its_clip_and_can_wait_for_its_end() {
    let mut console = animated("bite").boot();
    assert_eq!(ticks_until_done(&mut console), Some(14));
    assert_eq!(console.context().query_mut::<&Animator>().next().unwrap().clip(), "rest".into());
    let faults = animated("bight").faults();
    assert!(
        faults.starts_with("machines/mind.json:1:") && faults.contains("did you mean \"bite\""),
        "{faults}"
    );
}

#[test]
fn every_fault_has_its_place_and_the_nearest_name() {
    let faults = |text: &str| room(json!({})).file("machines/mind.json", text).faults();
    let text = r#"{"start": "wlak",
"states": {"walk": {"behavior": "patrole", "sped": 3, "transitions": [
{"to": "Rest", "near": -1}, {"sees": true}, {"to": "rest", "aftr": 1}]},
"rest": {}, "rest": {}}}"#;
    let expected = [
        "4:13: the state \"rest\" is given twice",
        "1:11: this machine has no state \"wlak\"; did you mean \"walk\"?",
        "2:33: unknown value \"patrole\"; did you mean \"patrol\"?",
        "2:44: unknown key \"sped\"; did you mean \"speed\"?",
        "3:8: this machine has no state \"Rest\"; letter case matters: did you mean \"rest\"?",
        "3:24: expected a number from 0 to 1000000, found -1",
        "3:29: the key \"to\" is missing: it names the next state",
        "3:60: unknown key \"aftr\"; did you mean \"after\"?",
    ];
    assert_eq!(faults(text), expected.map(|fault| format!("machines/mind.json:{fault}")).join("\n"));
    assert!(faults("{}").contains("1:1: a machine needs \"states\""));
    assert_eq!(faults("{\"states\": {\"a\": {},").lines().count(), 1);
    let many: serde_json::Map<_, _> = (0..257).map(|number| (number.to_string(), json!({}))).collect();
    assert!(faults(&json!({"states": many}).to_string()).contains("over the limit of 256 states"));
}

#[test]
fn the_manuals_machine_loads() {
    let manual = include_str!("../../docs/ai.md");
    let machine = manual.split("```json\n").nth(1).unwrap().split("```").next().unwrap();
    let mut console = room(json!({})).file("machines/mind.json", machine).boot();
    put(&mut console, "player", cell(0, 0));
    console.run(1);
    assert!(brain(&mut console).is_in("chase"));
}
