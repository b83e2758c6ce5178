//! Fixed memory, determinism, bad numbers and bad files.

use super::*;
use brimful_engine::physics::{BodyKind, Collider, Filter, Shape};
use brimful_engine::world::Random;
use brimful_host::gather_faults;
use brimful_testkit::{heap_calls_in, screen};

/// Balls, crates and triggers in a pit with a lift.
fn pit() -> Fixture {
    let things = (0..120).map(|index| {
        let shape = if index % 2 == 0 { json!({"circle": 5}) } else { json!({"box": [9, 7]}) };
        let body = json!({"velocity": [index * 7 % 200 - 100, 0], "bounce": 0.6, "friction": 0.2, "report_collisions": index < 9});
        let position = [(index % 12 * 14 - 80) as f32, (index / 12 * -14) as f32];
        thing(&index.to_string(), position, json!({"collider": {"shape": shape, "trigger": index % 17 == 0}, "body": body}))
    });
    let lift = cube("lift", [0.0, 90.0], json!({"kind": "kinematic", "velocity": [9, -20]}));
    let walls = [-100.0, 100.0].map(|x| block(&format!("wall {x}"), [x, 0.0], [10.0, 900.0]));
    fixture(things.chain(walls).chain([floor(), lift]))
}

#[test]
fn play_makes_no_heap_call_and_does_not_depend_on_the_budget() {
    let hashes = [json!({}), json!({"frame": "3 MiB", "entities": 300})].map(|memory| {
        let mut game = pit().config("memory", memory).boot_with(|game| {
            game.system(|cx| {
                cx.raycast(Vec2::ZERO, Vec2::ONE * 99.0, Filter::SOLIDS);
                cx.overlaps(Vec2::ZERO, Shape::Circle(40.0), Filter::SOLIDS).count();
            });
        });
        assert_eq!(heap_calls_in(|| _ = game.run(300)), 0);
        assert!(game.engine.ledger().all(|usage| usage.shortfall().is_none()));
        game.engine.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_short_frame_arena_is_reported_and_moves_nothing() {
    let mut game = pit().config("memory", json!({"frame": "24 KiB"})).boot();
    let before = game.at("5");
    game.run(3);
    assert_eq!(game.at("5"), before);
    let short: Vec<_> = game
        .engine
        .ledger()
        .filter_map(|usage| usage.shortfall())
        .map(|short| short.limit.to_string())
        .collect();
    assert_eq!(short, ["memory.frame"]);
}

#[test]
fn the_debug_drawing_outlines_colliders_and_is_not_state() {
    let zone = thing("zone", [6.0, 2.0], json!({"collider": {"shape": {"box": [2, 2]}, "trigger": true}}));
    let mut game = boot([block("rock", [2.0, 1.5], [4.0, 3.0]), zone]);
    let hash = game.engine.state_hash();
    assert!(screen(&mut game)[1].starts_with("........"));
    game.context().debug.show_physics(true);
    let rows = screen(&mut game);
    assert_eq!([0, 1, 2, 3].map(|y| &rows[y][..8]), ["????....", "?..?.YY.", "????.YY.", "........"]);
    assert_eq!(game.engine.state_hash(), hash);
}

#[test]
fn the_debug_drawing_never_causes_a_shortfall() {
    let rings = (0..1000)
        .map(|index| thing(&index.to_string(), [16.0, 16.0], json!({"collider": {"shape": {"circle": 12}}})));
    let mut game = fixture(rings).config("memory", json!({"debug_shapes": 0})).boot();
    game.context().debug.show_physics(true);
    game.run(1);
    assert!(screen(&mut game)[16].contains('?'));
    assert!(game.engine.ledger().all(|usage| usage.shortfall().is_none()));
}

#[test]
fn wild_numbers_neither_hang_nor_spread() {
    const WILD: [f32; 10] =
        [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e20, 9e8, 1e7, 1e-40, 0.0, -3.0];
    for seed in 0..12 {
        let (mut game, mut random) =
            (pit().config("memory", json!({"frame": "4 MiB"})).boot(), Random::new(seed));
        for _ in 0..80 {
            let entity = game.entity(&random.below(60).to_string());
            let [a, b] = [(); 2].map(|()| WILD[random.below(10) as usize]);
            let cx = game.context();
            cx.raycast(vec2(a, 0.0), vec2(1.0, b), Filter::SOLIDS);
            cx.overlaps(vec2(0.0, a), Shape::Circle(b), Filter::SOLIDS).count();
            let mut all = cx.query::<(&mut Transform, &mut Body, &mut Collider)>();
            let (transform, body, collider) = all.get(entity).unwrap();
            match random.below(9) {
                0 => transform.position = vec2(a, b),
                1 => (transform.scale.x, transform.rotation) = (a, b),
                2 => body.velocity = vec2(a, b),
                3 => body.gravity = vec2(a, b),
                4 => (body.mass, body.friction) = (a, b),
                5 => (body.bounce, body.drag) = (a, b),
                6 => (body.max_fall, body.max_slope) = (a, b),
                7 => (body.kind, body.velocity) = (BodyKind::Kinematic, vec2(a, b)),
                _ => collider.shape = Shape::Box(vec2(a, b)),
            }
            drop(all);
            game.run(1);
        }
        for name in (60..120).map(|index| index.to_string()) {
            assert!(game.at(&name).is_finite() && game.body(&name).velocity.is_finite(), "seed {seed}");
        }
    }
}

#[test]
fn a_bad_collider_is_a_fault_that_names_its_cause() {
    let fault = |collider: Value| fixture([thing("it", [0.0, 0.0], json!({"collider": collider}))]).faults();
    assert!(fault(json!({"mask": ["a", "b", "c", "d", "e", "f", "g"]})).contains("limit of 6"));
    assert!(fault(json!({"shape": {"circel": 3}})).contains("circle"));
    assert!(fault(json!({"mask": 3})).contains("array"));
}

#[test]
fn a_game_goes_on_the_same_from_a_save_and_from_a_snapshot() {
    let later = |game: &mut Console| {
        game.run(60);
        game.engine.state_hash()
    };
    let mut game = pit().boot();
    game.run(25);
    let triggers = [0, 17, 34, 51, 68].map(|index| game.entity(&index.to_string()));
    assert!(triggers.iter().any(|&trigger| game.context().touching(trigger).count() > 0));
    let snapshot = game.engine.new_snapshot().unwrap();
    gather_faults(|faults| Ok(game.engine.save("slot", &mut game.target.player_data, faults)))
        .unwrap()
        .unwrap();
    let expected = later(&mut game);

    gather_faults(|faults| game.engine.restore(&snapshot, &mut game.target, faults)).unwrap();
    assert_eq!(later(&mut game), expected);
    gather_faults(|faults| Ok(game.engine.load("slot", &mut game.target, faults))).unwrap().unwrap();
    assert_eq!(later(&mut game), expected);
}
