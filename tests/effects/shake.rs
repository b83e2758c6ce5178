//! Camera shake.

use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_testkit::Fixture;
use serde_json::json;

fn game() -> Fixture {
    let dot = |space| json!({"components": {"transform": {"position": [20, 20]}, "sprite": {"image": "dot", "pivot": [0, 0], "space": space}}});
    Fixture::new(40, 40)
        .picture("sprites/dot.png", &["W"])
        .entities(json!([dot("world"), dot("screen")]))
        .json("archetypes/blast.json", json!({"components": {"shake": {"pixels": 6, "seconds": 0.5}}}))
        .config("preload", json!(["archetypes/blast.json"]))
}

/// How far the world is from its place after each of 40 ticks.
fn offsets(console: &mut Console) -> Vec<Vec2> {
    let offset = |_| {
        console.run(1);
        console.engine.draw(0.4, |list| {
            let [world, hud] = [list.quads[0], list.quads[1]];
            assert_eq!((world.origin, hud.bounds.left, hud.bounds.top), (hud.origin, 20, 20));
            vec2(world.bounds.left.into(), world.bounds.top.into()) - 20.0
        })
    };
    (0..40).map(offset).collect()
}

#[test]
fn a_shake_moves_the_world_by_whole_pixels_and_dies_away() {
    let mut console = game().boot();
    console.context().shake(6.0, 0.5);
    console.context().shake(1.0, 9.0);
    let seen = offsets(&mut console);
    for (tick, offset) in seen.iter().enumerate() {
        assert!((offset.length() - (6.0 - 0.2 * tick as f32).max(0.0)).abs() < 0.75, "{tick}: {offset}");
    }
    assert!(seen[..20].windows(2).all(|pair| pair[0] != pair[1]));

    let mut from_data = game().boot();
    from_data.context().spawn("blast").unwrap();
    assert_eq!(offsets(&mut from_data), seen);
}

#[test]
fn a_shake_changes_neither_random_numbers_nor_the_pointer() {
    let seen = [0.0, 9.0].map(|pixels| {
        let mut console = game().boot();
        console.context().shake(pixels, 1.0);
        console.run(5);
        let cx = console.context();
        (cx.random().bits(), cx.pointer_in_world())
    });
    assert_eq!(seen[0], seen[1]);
}

#[test]
fn entering_a_scene_ends_the_shake() {
    let mut console = game().boot();
    console.context().shake(6.0, 5.0);
    console.context().replace_scene("main");
    assert_eq!(offsets(&mut console), [Vec2::ZERO; 40]);
}
