//! Platforms that move, and those that hold only from above.

use super::*;

/// A platform whose top starts at y = 0.
fn platform(velocity: [f32; 2], one_way: bool) -> Value {
    let collider = json!({"shape": {"box": [64, 8]}, "one_way": one_way});
    thing(
        "platform",
        [0.0, 4.0],
        json!({"collider": collider, "body": {"kind": "kinematic", "velocity": velocity}}),
    )
}

#[test]
fn a_platform_carries_a_stack_in_any_direction() {
    let velocities = [[50.0, 0.0], [0.0, -80.0], [0.0, 400.0], [-700.0, 300.0], [900.0, -2000.0], [0.3, 0.2]];
    for (velocity, one_way) in
        velocities.into_iter().flat_map(|velocity| [(velocity, false), (velocity, true)])
    {
        let riders = [("middle", -24.0), ("bottom", -8.0), ("top", -40.0)];
        let stack = riders.map(|(name, y)| cube(name, [5.0, y], json!({})));
        let mut game = boot(stack.into_iter().chain([platform([0.0, 0.0], one_way)]));
        game.run(10);
        for tick in 0..60 {
            game.change("platform", |body| {
                body.velocity = Vec2::from(velocity) * if tick < 30 { 1.0 } else { -1.0 }
            });
            game.run(1);
            for (name, y) in riders {
                let (offset, body) = (game.at(name) - game.at("platform"), game.body(name));
                assert!(
                    offset.distance(vec2(5.0, y - 4.0)) < 0.1,
                    "{name} at {offset}, tick {tick} of {velocity:?}"
                );
                assert!(body.on_ground() && !body.crushed() && body.velocity == Vec2::ZERO, "{body:?}");
            }
        }
    }
}

#[test]
fn a_platform_moved_by_its_transform_carries_unless_it_jumps() {
    let mut game = boot([block("platform", [0.0, 4.0], [64.0, 8.0]), cube("hero", [0.0, -8.0], json!({}))]);
    let platform = game.entity("platform");
    for step in [Vec2::ZERO, vec2(3.0, -2.0), vec2(3.0, 5.0), vec2(300.0, 0.0)] {
        game.context().get_mut::<Transform>(platform).unwrap().position += step;
        game.run(1);
    }
    assert_near(game.at("hero"), [6.0, -4.75]);
}

#[test]
fn a_rider_walks_jumps_and_is_teleported_freely() {
    let mut game = boot([platform([60.0, -30.0], false), cube("hero", [0.0, -8.0], json!({}))]);
    game.run(5);
    let before = game.at("hero") - game.at("platform");
    game.change("hero", |body| body.velocity.x = -60.0);
    game.run(10);
    assert_near(game.at("hero") - game.at("platform") - before, [-10.0, 0.0]);
    game.change("hero", |body| body.velocity = vec2(60.0, -200.0));
    game.run(3);
    assert!(!game.body("hero").on_ground());
    game.run(30);
    assert_eq!(game.body("hero").ground(), Some(game.entity("platform")));
    let hero = game.entity("hero");
    game.change("hero", |body| body.velocity = Vec2::ZERO);
    game.context().teleport(hero, vec2(500.0, 0.0));
    game.run(1);
    assert_near(game.at("hero"), [500.0, 0.25]);
}

#[test]
fn a_platform_pushes_a_row_of_bodies_at_any_speed() {
    for speed in [30.0, 600.0, 60_000.0] {
        let still = json!({"gravity": [0, 0]});
        let row = [("far", 80.0), ("near", 45.0), ("middle", 62.0)]
            .map(|(name, x)| cube(name, [x, 4.0], still.clone()));
        let mut game = boot(row.into_iter().chain([platform([speed, 0.0], false)]));
        game.run(40);
        let front = game.at("platform").x + 32.0;
        for (name, ahead) in [("near", 8.0), ("middle", 24.0), ("far", 40.0)] {
            assert_near(game.at(name), [front + ahead, 4.0]);
        }
    }
}

#[test]
fn a_body_pressed_against_the_floor_is_crushed_and_stays_out_of_it() {
    let mut game = boot([floor(), platform([0.0, 60.0], false), cube("hero", [0.0, 92.0], json!({}))]);
    game.run(75);
    assert!(!game.body("hero").crushed());
    game.run(7);
    assert!(game.body("hero").crushed());
    assert_near(game.at("hero"), [0.0, 92.0]);
    game.change("platform", |body| body.velocity.y = -60.0);
    game.run(10);
    assert!(!game.body("hero").crushed());
    assert_near(game.at("hero"), [0.0, 92.0]);
}

#[test]
fn a_wall_scrapes_a_rider_off() {
    let mut game = boot([
        platform([120.0, 0.0], false),
        block("wall", [48.0, -20.0], [16.0, 38.0]),
        cube("hero", [0.0, -8.0], json!({})),
    ]);
    game.run(30);
    assert_near(game.at("hero"), [32.0, -8.0]);
    game.run(30);
    assert!(game.at("hero").y > 20.0 && !game.body("hero").crushed());
}

#[test]
fn a_one_way_platform_lets_a_body_up_through_it_and_down_on_request() {
    let mut game = boot([
        floor(),
        platform([0.0, 0.0], true),
        cube("hero", [0.0, 92.0], json!({"velocity": [0, -500]})),
    ]);
    game.run(90);
    assert_near(game.at("hero"), [0.0, -8.0]);
    game.change("hero", |body| body.drop_through = true);
    game.run(60);
    assert_near(game.at("hero"), [0.0, 92.0]);
    game.change("platform", |body| body.velocity.y = 100.0);
    game.run(53);
    assert!(!game.body("hero").crushed() && !game.body("hero").drop_through);
}
