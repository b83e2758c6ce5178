//! Rays and overlaps.

use super::*;
use brimful_engine::physics::{Filter, Shape};

fn range() -> Console {
    boot([
        thing("far", [100.0, 0.0], json!({"collider": {"shape": {"circle": 10}, "layer": "foe"}})),
        block("near", [50.0, 0.0], [16.0, 16.0]),
        thing("coin", [20.0, 0.0], json!({"collider": {"trigger": true, "layer": "coin"}})),
        thing("ledge", [0.0, 50.0], json!({"collider": {"one_way": true}})),
        block("eye", [0.0, 0.0], [4.0, 4.0]),
    ])
}

#[test]
fn a_ray_finds_the_nearest_collider_that_its_filter_passes() {
    let mut game = range();
    let [near, far, coin] = ["near", "far", "coin"].map(|name| game.entity(name));
    let cx = game.context();
    let east = |filter: Filter| {
        cx.raycast(Vec2::ZERO, vec2(500.0, 0.0), filter).map(|hit| (hit.entity, hit.distance.round()))
    };
    assert_eq!(east(Filter::SOLIDS), Some((near, 42.0)));
    assert_eq!(east(Filter::SOLIDS.ignoring(near)), Some((far, 90.0)));
    assert_eq!(east("foe".into()), Some((far, 90.0)));
    assert_eq!(east(["all", "coin"].into()), Some((coin, 12.0)));
    assert_eq!(east(Filter::TILES), None);
    assert_eq!(cx.raycast(Vec2::ZERO, vec2(41.0, 0.0), Filter::SOLIDS), None);

    let hit = cx.raycast(vec2(0.0, -6.0), vec2(200.0, -6.0), "foe").unwrap();
    assert_near(hit.point, [92.0, -6.0]);
    assert_near(hit.normal, [-0.8, -0.6]);
}

#[test]
fn a_ray_meets_a_one_way_platform_only_from_above() {
    let mut game = range();
    let (above, below) = (vec2(0.0, 20.0), vec2(0.0, 80.0));
    assert_near(game.context().raycast(above, below, Filter::SOLIDS).unwrap().point, [0.0, 42.0]);
    assert_eq!(game.context().raycast(below, above, Filter::SOLIDS), None);
}

#[test]
fn an_overlap_gives_each_collider_under_a_shape() {
    let mut game = range();
    let [near, far] = ["near", "far"].map(|name| game.entity(name));
    let under = |game: &mut Console, center, shape| {
        game.context().overlaps(center, shape, Filter::SOLIDS).collect::<Vec<_>>()
    };
    assert_eq!(under(&mut game, vec2(70.0, 0.0), Shape::Box(vec2(50.0, 2.0))), [far, near]);
    assert_eq!(under(&mut game, vec2(61.0, 12.0), Shape::Circle(5.1)), [near]);
    assert_eq!(under(&mut game, vec2(61.0, 12.0), Shape::Circle(4.9)), []);
}

#[test]
fn queries_work_while_transforms_are_written_and_may_despawn_what_they_find() {
    let mut game = range();
    let near = game.entity("near");
    game.run(1);
    let cx = game.context();
    for _ in &mut cx.query::<&mut Transform>() {
        assert_eq!(cx.raycast(Vec2::ZERO, vec2(500.0, 0.0), Filter::SOLIDS).unwrap().entity, near);
    }
    for found in cx.overlaps(Vec2::ZERO, Shape::Circle(200.0), ["foe", "coin"]) {
        cx.despawn(found);
    }
    assert_eq!(cx.entity_count(), 3);
}
