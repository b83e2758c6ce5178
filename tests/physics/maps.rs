//! Bodies, triggers and rays against a Tiled map.

use super::*;
use brimful_engine::physics::{Filter, Shape, TriggerEnter};

/// A floor at y = 48, a slope from x = 64 up to a shelf at y = 32, a wall at x = 128 and a one-way ledge.
fn level(entities: impl IntoIterator<Item = Value>) -> Console {
    let flag = |name: &str| json!([{"name": name, "type": "bool", "value": true}]);
    let corners = [[0, 16], [16, 0], [16, 16]].map(|[x, y]| json!({"x": x, "y": y}));
    let slope = json!({"type": "objectgroup", "objects": [{"id": 1, "x": 0, "y": 0, "polygon": corners}]});
    let tileset = json!({
        "firstgid": 1, "name": "set", "image": "set.png", "imagewidth": 48, "imageheight": 16,
        "tilewidth": 16, "tileheight": 16, "tilecount": 3, "columns": 3,
        "tiles": [
            {"id": 0, "properties": flag("solid")},
            {"id": 1, "properties": flag("solid"), "objectgroup": slope},
            {"id": 2, "properties": flag("one_way")},
        ],
    });
    let data: Vec<_> =
        "000000001 300000001 000021111 111111111".chars().filter_map(|tile| tile.to_digit(10)).collect();
    let map = json!({
        "orientation": "orthogonal", "width": 9, "height": 4, "tilewidth": 16, "tileheight": 16,
        "tilesets": [tileset],
        "layers": [{"type": "tilelayer", "name": "ground", "width": 9, "height": 4, "data": data}],
    });
    let placed = thing("map", [0.0, 0.0], json!({"tilemap": {"map": "level"}}));
    fixture(entities.into_iter().chain([placed]))
        .json("maps/level.tmj", map)
        .painted("maps/set.png", [48, 16], |_, _| Color::WHITE)
        .boot()
}

#[test]
fn a_hero_drops_from_a_ledge_and_walks_up_a_slope_to_a_wall() {
    let mut game = level([cube("hero", [8.0, 0.0], json!({}))]);
    game.run(30);
    assert_near(game.at("hero"), [8.0, 8.0]);
    game.change("hero", |body| body.drop_through = true);
    game.run(30);
    assert_near(game.at("hero"), [8.0, 40.0]);
    for tick in 1..=90 {
        game.change("hero", |body| body.velocity.x = 90.0);
        game.run(1);
        let x = (8.0 + 1.5 * tick as f32).min(120.0);
        assert_near(game.at("hero"), [x, (96.0 - x).clamp(24.0, 40.0)]);
        assert!(game.body("hero").on_ground());
    }
    assert!(game.body("hero").on_wall() && game.body("hero").ground().is_none());
}

#[test]
fn tiles_stop_only_the_masks_that_have_them_and_set_off_the_triggers_that_list_them() {
    let shot = |name: &str, mask: &str, trigger: bool| {
        let collider = json!({"shape": {"circle": 1}, "mask": [mask], "trigger": trigger, "layer": name});
        thing(name, [40.0, -9000.0], json!({"collider": collider, "body": {"velocity": [0, 1e6]}}))
    };
    let mut game = level([
        shot("solid", "tiles", false),
        shot("ghost", "foe", false),
        shot("shot", "tiles", true),
        shot("spark", "all", true),
    ]);
    game.run(1);
    assert_near(game.at("solid"), [40.0, 47.0]);
    assert!(game.at("ghost").y > 7000.0);
    let entered: Vec<TriggerEnter> = game.context().events().collect();
    assert_eq!(entered, [TriggerEnter { trigger: game.entity("shot"), other: Entity::NONE }]);
}

#[test]
fn rays_and_overlaps_meet_tiles() {
    let mut game = level([]);
    let cx = game.context();
    let ray = |from: [f32; 2], to: [f32; 2]| cx.raycast(from.into(), to.into(), Filter::TILES);
    let slope = ray([0.0, 40.0], [1e30, 40.0]).unwrap();
    assert_near(slope.point, [72.0, 40.0]);
    assert_near(slope.normal, [-0.7, -0.7]);
    let seam = ray([32.0, 0.0], [32.0, 99.0]).unwrap();
    assert_eq!((seam.entity, seam.normal, seam.distance.round()), (Entity::NONE, Vec2::NEG_Y, 48.0));
    assert_eq!(ray([40.0, 56.0], [40.0, 0.0]).unwrap().distance, 0.0);
    assert!(ray([8.0, 40.0], [8.0, 0.0]).is_none() && ray([8.0, 0.0], [8.0, 40.0]).is_some());

    assert!(cx.overlaps(vec2(68.0, 36.0), Shape::Circle(6.0), Filter::SOLIDS).eq([Entity::NONE]));
    assert_eq!(cx.overlaps(vec2(68.0, 36.0), Shape::Circle(5.5), Filter::SOLIDS).count(), 0);
}

#[test]
fn rays_meet_tiles_while_transforms_are_written() {
    let mut game = level([]);
    let map = game.entity("map");
    game.context().teleport(map, vec2(0.0, 10.0));
    game.run(1);
    let cx = game.context();
    let _writing = cx.query::<&mut Transform>();
    assert_near(cx.raycast(vec2(40.0, 0.0), vec2(40.0, 99.0), Filter::SOLIDS).unwrap().point, [40.0, 58.0]);
}
