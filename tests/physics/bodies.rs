//! Gravity, mass, friction, bounce, layers and sweeps.

use super::*;
use brimful_engine::physics::Collision;

fn ball(name: &str, position: [f32; 2], mut body: Value) -> Value {
    body["gravity"] = json!([0, 0]);
    thing(name, position, json!({"collider": {"shape": {"circle": 4}}, "body": body}))
}

#[test]
fn each_kind_of_body_moves_in_its_own_way() {
    let body = |kind: &str| json!({"kind": kind, "velocity": [0, 120]});
    let kinds = [("static", 0.0), ("kinematic", 50.0), ("dynamic", 100.0)];
    let mut game = boot(kinds.map(|(kind, x)| cube(kind, [x, 0.0], body(kind))).into_iter().chain([floor()]));
    game.run(120);
    assert_near(game.at("static"), [0.0, 0.0]);
    assert_near(game.at("kinematic"), [50.0, 240.0]);
    assert_near(game.at("dynamic"), [100.0, 92.0]);
    let landed = game.body("dynamic");
    assert!(landed.on_ground() && landed.velocity == Vec2::ZERO);
    assert_eq!((landed.ground(), landed.ground_normal()), (Some(game.entity("floor")), Some(Vec2::NEG_Y)));
}

#[test]
fn gravity_max_fall_and_drag_set_the_speed() {
    let mut game = boot([
        thing("free", [0.0, 0.0], json!({"body": {"gravity": [60, 0]}})),
        thing("capped", [0.0, 0.0], json!({"body": {"max_fall": 200}})),
        thing("slowed", [0.0, 0.0], json!({"body": {"gravity": [0, 0], "velocity": [100, 0], "drag": 1}})),
    ]);
    game.run(60);
    assert_near(game.body("free").velocity, [60.0, 0.0]);
    assert_near(game.body("capped").velocity, [0.0, 200.0]);
    assert_near(game.body("slowed").velocity, [37.1, 0.0]);
}

#[test]
fn colliding_bodies_share_momentum_by_mass() {
    for (bounce, light, heavy) in [(0.0, 30.0, 30.0), (1.0, -60.0, 60.0)] {
        let mut game = boot([
            ball("light", [0.0, 0.0], json!({"velocity": [120, 0], "bounce": bounce})),
            ball("heavy", [31.0, 0.0], json!({"mass": 3})),
        ]);
        game.run(30);
        assert_near(game.body("light").velocity, [light, 0.0]);
        assert_near(game.body("heavy").velocity, [heavy, 0.0]);
        game.change("heavy", |body| body.push(vec2(0.0, 30.0)));
        assert_near(game.body("heavy").velocity, [heavy, 10.0]);
    }
}

#[test]
fn friction_stops_a_body_in_the_distance_that_coulomb_gives() {
    let mut game = boot([
        floor(),
        cube("rough", [0.0, 92.0], json!({"velocity": [300, 0], "friction": 0.5})),
        cube("smooth", [-50.0, 92.0], json!({"velocity": [-300, 0]})),
    ]);
    game.run(60);
    assert!((game.at("rough").x - 100.0).abs() < 3.0 && game.body("rough").velocity == Vec2::ZERO);
    assert_near(game.at("smooth"), [-350.0, 92.0]);
}

#[test]
fn a_bounce_gives_back_its_share_and_comes_to_rest() {
    let spring = cube("spring", [100.0, 100.0], json!({"kind": "static", "bounce": 1}));
    let dropped = [("ball", 0.0, 0.5), ("sprung", 100.0, 0.0)];
    let dropped = dropped.map(|(name, x, bounce)| cube(name, [x, -108.0], json!({"bounce": bounce})));
    let mut game = boot([floor(), spring].into_iter().chain(dropped));
    game.run(42);
    let peaks = (0..50).fold(Vec2::MAX, |peaks, _| {
        game.run(1);
        peaks.min(vec2(game.at("ball").y, game.at("sprung").y))
    });
    assert!((peaks.x - 42.0).abs() < 5.0 && (peaks.y + 108.0).abs() < 12.0, "{peaks}");
    game.run(200);
    assert!(game.body("ball").on_ground() && game.body("ball").velocity == Vec2::ZERO);
}

#[test]
fn a_stack_comes_to_rest_in_either_order() {
    for order in [[0, 1, 2, 3, 4, 5], [5, 4, 3, 2, 1, 0]] {
        let crates =
            order.map(|level| cube(&level.to_string(), [0.0, 80.0 - 20.0 * level as f32], json!({})));
        let mut game = boot(crates.into_iter().chain([floor()]));
        game.run(90);
        for level in order {
            assert_near(game.at(&level.to_string()), [0.0, 92.0 - 16.0 * level as f32]);
            let body = game.body(&level.to_string());
            assert!(body.on_ground() && body.velocity == Vec2::ZERO, "{level}: {body:?}");
        }
    }
}

#[test]
fn a_walker_pushes_a_crate_along_and_stays_on_the_ground() {
    let mut game = boot([
        floor(),
        cube("hero", [0.0, 92.0], json!({})),
        cube("crate", [20.0, 92.0], json!({"friction": 0.3})),
    ]);
    for _ in 0..120 {
        game.change("hero", |body| body.velocity.x = 60.0);
        game.run(1);
        assert!(game.body("hero").on_ground() && game.body("crate").on_ground());
    }
    let (hero, pushed) = (game.at("hero").x, game.at("crate").x);
    assert!(hero > 80.0 && (15.95..17.5).contains(&(pushed - hero)), "{hero} {pushed}");
}

#[test]
fn a_walker_that_presses_a_crate_against_a_wall_stays_on_the_ground() {
    let wall = block("wall", [48.0, 92.0], [16.0, 16.0]);
    let mut game =
        boot([floor(), wall, cube("hero", [0.0, 88.0], json!({})), cube("crate", [20.0, 92.0], json!({}))]);
    for tick in 0..90 {
        game.change("hero", |body| body.velocity.x = 200.0);
        game.run(1);
        assert!(tick < 20 || game.body("hero").on_ground() && game.body("crate").on_ground());
    }
}

#[test]
fn nothing_tunnels_at_any_speed() {
    for speed in [500.0, 5e3, 5e4, 1e6, 1e30] {
        let mut game = boot([
            block("sheet", [1000.0, 0.0], [0.0, 100.0]),
            ball("shot", [0.0, 0.0], json!({"velocity": [speed, 0]})),
            ball("east", [0.0, 500.0], json!({"velocity": [speed, 0]})),
            ball("west", [900.0, 500.0], json!({"velocity": [-speed, 0]})),
        ]);
        game.run(150);
        assert_near(game.at("shot"), [995.875, 0.0]);
        assert!(game.at("west").x - game.at("east").x > 7.9, "at {speed}");
    }
}

#[test]
fn walls_and_ceilings_are_noticed_and_hits_are_reported_once() {
    let hero = cube("hero", [0.0, 92.0], json!({"velocity": [0, -300], "report_collisions": true}));
    let mut game = boot([
        floor(),
        hero,
        block("roof", [0.0, 60.0], [99.0, 8.0]),
        block("wall", [-30.0, 90.0], [8.0, 40.0]),
    ]);
    let (mut hits, mut touched) = (Vec::new(), Vec::new());
    for tick in 0..120 {
        if tick == 60 {
            game.change("hero", |body| body.velocity.x = -90.0);
        }
        game.run(1);
        hits.extend(game.context().events::<Collision>());
        let body = game.body("hero");
        touched
            .extend((body.on_ceiling() || body.on_wall()).then_some((body.on_ceiling(), body.wall_side())));
    }
    assert_eq!(touched, [(true, 0.0), (false, -1.0)]);
    let expected = [("roof", Vec2::Y), ("floor", Vec2::NEG_Y), ("wall", Vec2::X)];
    let expected = expected.map(|(name, normal)| (game.entity("hero"), game.entity(name), normal));
    assert_eq!(hits.iter().map(|hit| (hit.entity, hit.other, hit.normal)).collect::<Vec<_>>(), expected);
    assert_eq!(hits[2].speed, 90.0);
}

#[test]
fn colliders_meet_only_if_each_mask_has_the_other_layer() {
    for (layer, mask, lands) in
        [("hero", "rock", true), ("hero", "all", true), ("ghost", "rock", false), ("hero", "ice", false)]
    {
        let mut game = boot([
            thing("rock", [0.0, 50.0], json!({"collider": {"layer": "rock", "mask": ["foe", "hero"]}})),
            thing("it", [0.0, 0.0], json!({"collider": {"layer": layer, "mask": [mask]}, "body": {}})),
        ]);
        game.run(60);
        assert_eq!(game.body("it").on_ground(), lands, "{layer} looking for {mask}");
    }
}

#[test]
fn colliders_on_children_belong_to_the_body_and_follow_its_transform() {
    let leg =
        json!({"collider": {"shape": {"box": [10, 2]}, "offset": [5, 0]}, "transform": {"rotation": 90}});
    let mut game = boot([
        thing("table", [0.0, 0.0], json!({"body": {}, "transform": {"scale": [-2, 2]}})),
        child_of("table", block("top", [0.0, 0.0], [40.0, 2.0])),
        child_of("table", thing("leg", [15.0, 0.0], leg)),
        block("stool", [-30.0, 108.0], [16.0, 16.0]),
    ]);
    game.run(60);
    assert_near(game.at("table"), [0.0, 80.0]);
    assert_eq!(game.body("table").ground(), Some(game.entity("stool")));
}

#[test]
fn a_body_on_a_child_moves_along_the_axes_of_the_world() {
    let group = thing("group", [10.0, 0.0], json!({"transform": {"rotation": 90, "scale": [2, 2]}}));
    let mut game = boot([group, child_of("group", cube("crate", [0.0, 0.0], json!({}))), floor()]);
    game.run(60);
    assert_near(game.at("crate"), [10.0, 84.0]);
}

#[test]
fn bodies_that_start_overlapping_come_apart() {
    let mut game = boot([
        ball("a", [0.0, 0.0], json!({})),
        ball("b", [0.0, 0.0], json!({})),
        floor(),
        cube("sunk", [99.0, 103.0], json!({})),
    ]);
    game.run(1);
    assert_near(game.at("sunk"), [99.0, 92.0]);
    game.run(20);
    assert!((7.9..8.1).contains(&game.at("a").distance(game.at("b"))));
}
