//! Games without code: controllers, counters, readouts and rules.

mod controllers;
mod rules;

use brimful_engine::logic::Counter;
use brimful_engine::platform::{Event, Key};
use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_testkit::keys::{LEFT, RIGHT, SPACE, UP};
use brimful_testkit::{Fixture, screen};
use serde_json::{Value, json};

fn thing(name: &str, position: [f32; 2], mut components: Value) -> Value {
    components["transform"]["position"] = json!(position);
    json!({"name": name, "components": components})
}

fn fixture(entities: impl IntoIterator<Item = Value>) -> Fixture {
    let axes = json!({"move_x": {"negative": ["left"], "positive": ["right"]},
                      "move_y": {"negative": ["up"], "positive": ["down"]}});
    (Fixture::new(32, 16).config("logic", json!(true)))
        .config("input", json!({"actions": {"jump": ["space"]}, "axes": axes}))
        .entities(entities.into_iter().collect())
}

fn get<T: Component>(console: &mut Console, name: &str) -> T {
    let cx = console.context();
    cx.get(cx.find(name).unwrap()).unwrap()
}

fn count(console: &mut Console, name: &str) -> i32 {
    get::<Counter>(console, name).value
}

fn key(console: &mut Console, key: Key, down: bool) {
    console.target.send(Event::Key { key, down });
}

#[test]
fn a_game_that_has_not_asked_for_the_components_is_told_how() {
    for name in ["controller", "counter", "logic", "readout"] {
        let game = fixture([thing("a", [0.0; 2], json!({name: {}}))]);
        game.boot();
        let faults = game.config("logic", json!(false)).faults();
        assert!(faults.contains(&format!("{name:?} needs `\"logic\": true` in game.json")), "{faults}");
    }
}

#[test]
fn their_names_are_free_for_a_games_own_code_unless_it_asks() {
    let register = |game: &mut Game| _ = game.component::<u8>("counter");
    Fixture::new(1, 1).boot_with(register);
    let faults = Console::boot(fixture([]).files(), register).err().unwrap().to_string();
    assert!(faults.contains("the game's code has one of that name"), "{faults}");
}

#[test]
fn a_readout_shows_icons_or_its_label() {
    let icons = json!({"counter": {"value": 3}, "readout": {"image": "dot", "step": [2, 0]}});
    let mut console = fixture([thing("lives", [0.5; 2], icons)]).picture("sprites/dot.png", &["R"]).boot();
    assert!(screen(&mut console)[0].starts_with("R.R.R..."));

    let shown = |components| screen(&mut fixture([thing("score", [0.0; 2], components)]).boot());
    let text = |value| shown(json!({"text": {"value": value}}));
    assert_eq!(shown(json!({"counter": {"value": -7}, "readout": {}})), text("-7"));
    assert_eq!(shown(json!({"counter": {"value": 7}, "readout": {"label": "x{}!"}})), text("x7!"));
}

#[test]
fn a_pushed_scene_sees_the_counters_below_it() {
    let over = json!({"entities": [{"components": {"readout": {"counter": "score"}}}]});
    let mut console = fixture([thing("score", [0.0; 2], json!({"counter": {"value": 42}}))])
        .json("scenes/over.json", over)
        .boot();
    console.context().push_scene("over");
    console.change_scene().unwrap();
    let expected = screen(&mut fixture([json!({"components": {"text": {"value": "42"}}})]).boot());
    assert_eq!(screen(&mut console), expected);
}

#[test]
fn absurd_numbers_are_played() {
    for number in [3e38, -3e38, 1e-30] {
        let then = json!({"add": i32::MAX, "spawn": "dot", "scatter": [number, number]});
        let components = json!({
            "body": {}, "controller": {"speed": number, "acceleration": number, "jump": number, "player": 255},
            "counter": {"value": i32::MAX, "min": 5, "max": -5}, "readout": {"image": "dot", "step": [number, 0]},
            "logic": {"rules": [{"every": number, "then": then}, {"when": {"after": number}}]}});
        let mut console = (fixture([thing("a", [0.0; 2], components)]).picture("sprites/dot.png", &["R"]))
            .json("archetypes/dot.json", json!({"components": {"sprite": {"image": "dot"}}}))
            .boot();
        console.draw();
        console.run(5);
        console.draw();
        assert_eq!(count(&mut console, "a"), 5);
    }
}
