//! Emitters, judged by the quads that they draw.

use brimful_engine::graphics::particles::{Emitter, MAX_PARTICLES};
use brimful_engine::platform::Quad;
use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_testkit::{Fixture, screen};
use serde_json::{Value, json};

fn game(emitter: Value) -> Fixture {
    let components = json!({"transform": {"position": [100.5, 100.5]}, "emitter": emitter});
    Fixture::new(400, 400).entities(json!([{"name": "source", "components": components}]))
}

fn quads(console: &mut Console, blend: f32) -> Vec<Quad> {
    console.engine.draw(blend, |list| list.quads.to_vec())
}

fn corners(console: &mut Console, blend: f32) -> Vec<Vec2> {
    quads(console, blend).iter().map(|quad| vec2(quad.bounds.left.into(), quad.bounds.top.into())).collect()
}

fn after(console: &mut Console, ticks: u64) -> Vec<Vec2> {
    console.run(ticks);
    corners(console, 1.0)
}

fn change<T: brimful_engine::world::Component>(console: &mut Console, change: impl FnOnce(&mut T)) {
    let cx = console.context();
    change(&mut cx.get_mut(cx.find("source").unwrap()).unwrap());
}

#[test]
fn a_stream_keeps_rate_times_lifetime_particles_however_long_it_runs() {
    let mut console = game(json!({"rate": 120, "lifetime": [0.505, 0.505]})).boot();
    let counts = [0, 10, 50, 70_000].map(|ticks| after(&mut console, ticks).len());
    assert_eq!(counts, [0, 20, 60, 60]);
}

#[test]
fn a_prewarmed_stream_is_full_from_the_first_frame() {
    assert_eq!(after(&mut game(json!({"rate": 100, "prewarm": true})).boot(), 0).len(), 49);
}

#[test]
fn bursts_repeat_until_the_duration_is_over() {
    let mut console =
        game(json!({"burst": 7, "every": 0.5, "duration": 1.2, "lifetime": [0.25, 0.25]})).boot();
    assert_eq!([1, 20, 10, 30, 30].map(|ticks| after(&mut console, ticks).len()), [7, 0, 7, 7, 0]);
}

#[test]
fn a_one_shot_despawns_when_its_last_particle_has_gone() {
    let mut console = game(json!({"burst": 50, "lifetime": [0.2, 0.5], "despawn": true})).boot();
    assert!((1..50).contains(&after(&mut console, 25).len()));
    console.run(7);
    assert_eq!(console.context().entity_count(), 0);
}

#[test]
fn particles_outlive_the_switch_and_finish_despawns() {
    let mut console = game(json!({"rate": 60, "lifetime": [1, 1]})).boot();
    console.run(20);
    change(&mut console, |emitter: &mut Emitter| emitter.emitting = false);
    assert_eq!(after(&mut console, 10).len(), 20);
    change(&mut console, |emitter: &mut Emitter| emitter.emitting = true);
    assert_eq!(after(&mut console, 5).len(), 25);
    change(&mut console, Emitter::finish);
    assert_eq!(after(&mut console, 50).len(), 5);
    console.run(12);
    assert_eq!(console.context().entity_count(), 0);
}

#[test]
fn speed_gravity_and_drag_move_a_particle_smoothly_between_ticks() {
    let shot = |drag| json!({"burst": 1, "direction": 0, "spread": 0, "speed": [240, 240], "gravity": [0, 80], "lifetime": [2, 2], "drag": drag});
    let mut console = game(shot(0)).boot();
    assert_eq!(after(&mut console, 60), [vec2(340.0, 140.0)]);
    assert_eq!([0.0, 0.25, 0.5].map(|blend| corners(&mut console, blend)[0].x), [336.0, 337.0, 338.0]);
    // 240 (1 - 1/e) across and 80/e down.
    assert_eq!(after(&mut game(shot(1)).boot(), 60), [vec2(252.0, 129.0)]);
}

#[test]
fn a_fan_fills_its_spread_and_turns_with_the_entity() {
    let mut console = game(json!({"burst": 300, "spread": 90, "speed": [100, 200]})).boot();
    change(&mut console, |transform: &mut Transform| transform.rotation = 90.0);
    change(&mut console, Emitter::restart);
    let offsets: Vec<_> = after(&mut console, 24).into_iter().map(|corner| corner - 100.0).collect();
    assert!(
        offsets
            .iter()
            .all(|offset| offset.y.abs() <= offset.x + 1.0 && (39.0..81.0).contains(&offset.length()))
    );
    assert!([-1.0, 1.0].iter().all(|side| offsets.iter().any(|offset| offset.y * side > 0.9 * offset.x)));
}

#[test]
fn particles_start_all_over_the_area() {
    let places = after(&mut game(json!({"burst": 400, "speed": [0, 0], "area": [20, 6]})).boot(), 1);
    let bounds = [Vec2::min, Vec2::max].map(|pick| places.iter().copied().reduce(pick).unwrap());
    assert_eq!(bounds, [vec2(90.0, 97.0), vec2(110.0, 103.0)]);
}

#[test]
fn size_and_colour_follow_their_stops() {
    let look = json!({"burst": 1, "lifetime": [1, 1], "sizes": [2, 10, 2], "colors": ["#ff0000", "#0000ff"], "blend": "add"});
    let mut console = game(look).boot();
    console.run(15);
    let Quad { bounds, tint, style, .. } = quads(&mut console, 1.0)[0];
    assert_eq!((bounds.right - bounds.left, tint, style.blend()), (6, Color::hex(0xbf0040), Blend::Add));
}

#[test]
fn a_picture_is_drawn_in_the_emitters_layer() {
    let mut console = Fixture::new(2, 2)
        .picture("sprites/bit.png", &["RG", "BY"])
        .picture("sprites/dot.png", &["W"])
        .entities(json!([
            {"components": {"sprite": {"image": "dot", "pivot": [0, 0], "layer": 2}}},
            {"components": {"transform": {"position": [1, 1]}, "emitter": {"burst": 1, "speed": [0, 0], "image": "bit", "layer": 1}}},
            {"components": {"sprite": {"image": "dot", "pivot": [-1, 0]}}},
        ]))
        .boot();
    console.run(1);
    assert_eq!(screen(&mut console), ["WG", "BY"]);
}

/// How far from its true birthplace any particle of an emitter that follows `path` ever is.
fn worst_error(attached: bool, path: impl Fn(f32) -> Vec2) -> f32 {
    let mut console =
        game(json!({"rate": 60, "speed": [0, 0], "lifetime": [0.51, 0.51], "attached": attached})).boot();
    let mut worst = 0.0f32;
    for tick in 1..200 {
        change(&mut console, |transform: &mut Transform| transform.position = path(tick as f32) + 100.5);
        for (age, corner) in after(&mut console, 1).into_iter().rev().enumerate() {
            let then = if attached { tick } else { tick - 1 - age };
            worst = worst.max((corner - 100.0 - path(then as f32)).abs().max_element());
        }
    }
    worst
}

#[test]
fn a_moving_emitter_leaves_its_particles_behind_unless_they_are_attached() {
    let corner_and_jump =
        |tick: f32| vec2(tick.min(50.0) * 2.0, tick.max(50.0) - 50.0 + if tick > 70.0 { 80.0 } else { 0.0 });
    assert_eq!([false, true].map(|attached| worst_error(attached, corner_and_jump)), [0.0; 2]);
    let error = worst_error(false, |tick| (Vec2::from_angle(tick * 0.05) - Vec2::X) * 40.0);
    assert!(error < 2.0, "{error}");
}

#[test]
fn a_full_draw_list_drops_particles_first_and_says_so() {
    let mut console = game(json!({"burst": 500}))
        .config("memory", json!({"frame": "4 KiB"}))
        .json("scenes/over.json", json!({"show_below": true}))
        .boot_with(|game| {
            _ = game.draw(|_, canvas| canvas.rect(Vec2::ZERO, Vec2::ONE, Color::hex(0xff0000)))
        });
    console.run(1);
    console.context().push_scene("over");
    console.run(1);
    let quads = quads(&mut console, 1.0);
    assert!((20..500).contains(&quads.len()));
    assert_eq!(quads.iter().filter(|quad| quad.tint == Color::hex(0xff0000)).count(), 2);
    assert_eq!(console.engine.ledger().filter_map(|usage| usage.shortfall()).count(), 1);
}

#[test]
fn absurd_numbers_are_refused_or_bounded() {
    assert!(game(json!({"lifetime": [1, 61]})).faults().contains("from 0 to 60 seconds, not 61"));
    assert!(game(json!({"sizes": [1, 2, 3, 4, 5]})).faults().contains("over the limit of 4 items"));
    let mut flood =
        game(json!({"rate": 1e9, "speed": [0, 0]})).config("memory", json!({"frame": "16 MiB"})).boot();
    assert_eq!(after(&mut flood, 5).len(), MAX_PARTICLES);
    let wild = json!({"rate": 3e38, "burst": 9, "every": 1e-9, "speed": [-3e38, 3e38], "sizes": [-1, 3e38], "drag": 3e38});
    assert!(after(&mut game(wild).boot(), 5).len() <= MAX_PARTICLES);
}
