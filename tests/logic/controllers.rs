use crate::{LEFT, RIGHT, SPACE, UP, fixture, get, key, thing};
use brimful_engine::prelude::*;
use brimful_host::Console;
use serde_json::{Value, json};

fn hero(gravity: f32) -> Value {
    let components = json!({"collider": {}, "body": {"gravity": [0, gravity]}, "sprite": {},
        "animator": {"animations": "hero"}, "controller": {"speed": 60, "jump": 300}});
    thing("hero", [0.0, -8.0], components)
}

/// With a floor whose top is at y = 0, and which ends at x = 20.
fn boot(gravity: f32) -> Console {
    let clips = ["idle", "walk", "walk_up", "jump"].map(|name| (name, json!({"frames": [0]})));
    let mut console = fixture([
        hero(gravity),
        thing("floor", [0.0, 8.0], json!({"collider": {"shape": {"box": [40, 16]}}})),
    ])
    .picture("sprites/hero.png", &["R"])
    .json("sprites/hero.json", json!({"grid": 1}))
    .json("animations/hero.json", json!({"sheet": "hero", "animations": Value::from_iter(clips)}))
    .boot();
    console.run(2);
    console
}

fn plays(console: &mut Console, clip: &str) -> bool {
    get::<Animator>(console, "hero").play == clip.into()
}

/// The least y in the next second, when the button is let go after so many ticks.
fn top_of_jump(console: &mut Console, held_ticks: u32) -> f32 {
    key(console, SPACE, true);
    let heights = (1..60).map(|tick| {
        console.run(1);
        key(console, SPACE, tick < held_ticks);
        get::<Transform>(console, "hero").position.y
    });
    heights.fold(f32::MAX, f32::min)
}

#[test]
fn seen_from_above_it_goes_every_way_at_one_speed_and_stops() {
    let mut console = boot(0.0);
    key(&mut console, UP, true);
    console.run(10);
    assert!(plays(&mut console, "walk_up"));
    key(&mut console, LEFT, true);
    console.run(10);
    let velocity = get::<Body>(&mut console, "hero").velocity;
    assert!(velocity.distance(Vec2::NEG_ONE.normalize() * 60.0) < 0.01, "{velocity}");
    assert!(plays(&mut console, "walk"));

    [UP, LEFT].into_iter().for_each(|name| key(&mut console, name, false));
    console.run(10);
    assert_eq!(get::<Body>(&mut console, "hero").velocity, Vec2::ZERO);
    assert!(plays(&mut console, "idle") && get::<Sprite>(&mut console, "hero").flip_x);
}

#[test]
fn a_held_jump_is_full_and_a_tap_is_a_hop() {
    let [full, hop] = [60, 1].map(|held_ticks| -8.0 - top_of_jump(&mut boot(900.0), held_ticks));
    assert!((45.0..=50.0).contains(&full) && (8.0..16.0).contains(&hop), "{full} {hop}");
}

#[test]
fn it_jumps_just_after_a_ledge_and_no_later() {
    for (late_ticks, jumps) in [(3, true), (8, false)] {
        let mut console = boot(900.0);
        key(&mut console, RIGHT, true);
        while get::<Body>(&mut console, "hero").on_ground() {
            console.run(1);
        }
        console.run(late_ticks);
        assert!(plays(&mut console, "jump"));
        assert_eq!(top_of_jump(&mut console, 60) < -20.0, jumps);
    }
}
