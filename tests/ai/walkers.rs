//! Brains on the ground, seen from the side.

use crate::{always, brain, cell, entity, extent, level, place, player, track, until};
use brimful_engine::prelude::*;
use brimful_testkit::Fixture;
use serde_json::{Value, json};

const LEDGE: [&str; 5] = ["#...........", "#...........", "#######.....", "............", "############"];

fn walker(rows: &[&str], brain: Value, target: Vec2) -> Fixture {
    let components = json!({"brain": brain, "body": {}, "sprite": {}, "collider": {"shape": {"box": [12, 12]}, "offset": [0, -6]}});
    level(rows, json!([entity("foe", vec2(56.0, 32.0), components), player(target)]))
}

fn minded(rows: &[&str], target: Vec2) -> Fixture {
    walker(rows, json!({"machine": "mind", "speed": 60}), target)
}

#[test]
fn a_patrol_turns_at_walls_and_ledges_and_faces_its_way() {
    let mut console = walker(&LEDGE, json!({"speed": 60, "pause": 0.5}), cell(0, 0)).boot();
    let flipped = [70, 20].map(|ticks| {
        console.run(ticks);
        console.context().query_mut::<&Sprite>().next().unwrap().flip_x
    });
    assert_eq!(flipped, [false, true]);
    let [least, most] = extent(&track(&mut console, 500));
    assert!(
        least == vec2(22.0, 32.0) && (105.0..=106.0).contains(&most.x) && most.y == 32.0,
        "{least} {most}"
    );
}

#[test]
fn a_patrol_keeps_to_a_solid_that_is_not_a_tile() {
    let slab = entity("slab", vec2(56.0, 40.0), json!({"collider": {"shape": {"box": [60, 16]}}}));
    let foe = entity("foe", vec2(56.0, 24.0), json!({"brain": {}, "body": {}, "collider": {}}));
    let [least, most] = extent(&track(&mut Fixture::new(8, 8).entities(json!([slab, foe])).boot(), 400));
    assert!(least.x < 36.0 && most.x > 76.0 && most.y == 24.0, "{least} {most}");
}

#[test]
fn a_patrol_that_rests_in_another_state_still_turns() {
    let states = json!({"walk": {"behavior": "patrol", "transitions": [{"blocked": true, "to": "look"}]},
        "look": {"transitions": [{"after": 0.2, "to": "walk"}]}});
    let mut console = minded(&LEDGE, cell(0, 0)).json("machines/mind.json", json!({"states": states})).boot();
    assert_eq!(extent(&track(&mut console, 200))[0].x, 22.0);
}

#[test]
fn a_walker_patrols_between_waypoints() {
    let mut console =
        walker(&LEDGE, json!({"waypoints": [[-20, 0], [30, 0]], "speed": 70}), cell(0, 0)).boot();
    assert_eq!(extent(&track(&mut console, 300)), [vec2(36.0, 32.0), vec2(86.0, 32.0)]);
}

#[test]
fn a_chase_stops_at_a_ledge_unless_it_drops() {
    let mut console =
        until(minded(&LEDGE, cell(10, 3)), json!({"behavior": "chase"}), json!({"blocked": true})).boot();
    console.run(200);
    assert!(brain(&mut console).is_in("done") && place(&mut console, "foe").y < 33.0);

    let chase = json!({"behavior": "chase", "drops": true, "distance": 8, "speed": 90});
    let mut console = until(minded(&LEDGE, cell(10, 3)), chase, json!({"arrived": true})).boot();
    console.run(90);
    assert!(brain(&mut console).is_in("done"));
    assert_eq!(place(&mut console, "foe").round(), vec2(160.0, 64.0));
}

#[test]
fn a_chase_can_jump_a_wall() {
    let ends = [json!({"behavior": "chase"}), json!({"behavior": "chase", "jump": 220, "drops": true})].map(
        |chase| {
            let mut console =
                always(minded(&["..........", "......#...", "##########"], cell(9, 1)), chase).boot();
            track(&mut console, 200)[199].x.round()
        },
    );
    assert_eq!(ends, [90.0, 152.0]);
}

#[test]
fn a_walker_flees_until_it_is_safe_or_cornered() {
    for (distance, condition, x) in [(30, "arrived", 42.0), (300, "blocked", 22.0)] {
        let flee = json!({"behavior": "flee", "distance": distance});
        let mut console = until(minded(&LEDGE, vec2(71.5, 26.0)), flee, json!({condition: true})).boot();
        console.run(60);
        assert!(brain(&mut console).is_in("done"));
        assert!((place(&mut console, "foe").x - x).abs() <= 1.0);
    }
}

#[test]
fn waypoints_drive_a_platform_that_carries_its_rider() {
    let lift = json!({"brain": {"waypoints": [[40, -30]], "speed": 50, "route": "once"}, "body": {"kind": "kinematic"},
        "collider": {"shape": {"box": [32, 8]}}});
    let rider = entity("rider", vec2(0.0, -12.0), json!({"body": {}, "collider": {}}));
    let mut console = Fixture::new(8, 8).entities(json!([entity("foe", Vec2::ZERO, lift), rider])).boot();
    console.run(100);
    assert!(place(&mut console, "foe").distance(vec2(40.0, -30.0)) < 0.05);
    assert!(place(&mut console, "rider").distance(vec2(40.0, -42.0)) < 1.5);
}
