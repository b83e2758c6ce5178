//! What a tick can ask of the terrain.

use crate::*;
use brimful_engine::tiles::{Obstacle, Property, Terrain};

/// Tile 1 is solid, 2 a one-way ladder, 3 a slope that rises to the right, and 4 hurts in its lower half.
fn kinds() -> Value {
    let slope = json!({"objects": [{"polygon": [{"x": 0, "y": 0}, {"x": 2, "y": -1}, {"x": 2, "y": 0}], "x": 0, "y": 2}]});
    json!({"tiles": [
        {"id": 0, "properties": properties(json!({"solid": true, "grip": 0.5}))},
        {"id": 1, "properties": properties(json!({"one_way": true, "ladder": true}))},
        {"id": 2, "objectgroup": slope},
        {"id": 3, "objectgroup": {"objects": [{"y": 1, "width": 2, "height": 1}]}, "properties": properties(json!({"solid": false, "hazard": true}))},
    ]})
}

fn boot(layers: Value) -> Console {
    game(2, 2, map_with(kinds(), layers)).boot()
}

fn near(terrain: &Terrain<'_>, min: Vec2, max: Vec2) -> Vec<Obstacle> {
    let mut found = Vec::new();
    terrain.obstacles(min, max, |obstacle| found.push(obstacle));
    found.sort_by(|a, b| a.left.total_cmp(&b.left));
    found
}

fn all(layers: Value) -> Vec<Obstacle> {
    near(&boot(layers).context().terrain(), Vec2::splat(-1e9), Vec2::splat(1e9))
}

fn block([left, top, right, bottom]: [f32; 4], one_way: bool) -> Obstacle {
    Obstacle { left, right, top: [top; 2], bottom: [bottom; 2], one_way }
}

#[test]
fn properties_make_tiles_solid_or_one_way() {
    assert_eq!(
        all(json!([layer(4, &[1, 4, 2, 0])])),
        [block([0.0, 0.0, 2.0, 2.0], false), block([4.0, 0.0, 6.0, 2.0], true)]
    );
}

#[test]
fn a_shape_follows_its_tiles_flips() {
    for (flags, [left, right], top, bottom) in [
        (0, [0.0, 2.0], [2.0, 1.0], [2.0, 2.0]),
        (FLIP_X, [0.0, 2.0], [1.0, 2.0], [2.0, 2.0]),
        (FLIP_Y, [0.0, 2.0], [0.0, 0.0], [0.0, 1.0]),
        (DIAGONAL, [1.0, 2.0], [2.0, 0.0], [2.0, 2.0]),
        (DIAGONAL | FLIP_X, [0.0, 1.0], [0.0, 2.0], [2.0, 2.0]),
    ] {
        assert_eq!(
            all(json!([layer(1, &[3 | flags])])),
            [Obstacle { left, right, top, bottom, one_way: false }],
            "{flags:x}"
        );
    }
}

#[test]
fn a_hidden_layer_collides_and_one_with_parallax_or_marked_open_does_not() {
    let count = |extra| all(json!([with(layer(1, &[1]), extra)])).len();
    assert_eq!(count(json!({"visible": false})), 1);
    assert_eq!(count(json!({"parallaxx": 0.5})), 0);
    assert_eq!(count(json!({"properties": properties(json!({"solid": false}))})), 0);
    let marked = with(layer(1, &[2]), json!({"properties": properties(json!({"solid": true}))}));
    assert!(game(2, 2, map(json!([marked]))).boot().context().terrain().is_solid(Vec2::ONE, Vec2::ONE));
}

#[test]
fn obstacles_follow_the_entity_and_the_layers_offset_and_only_those_at_the_box_are_given() {
    let placed = json!([{"components": {"tilemap": {"map": "m"}, "transform": {"position": [100, 50], "scale": [2, 2]}}}]);
    let layers = json!([with(layer(100, &[1; 100]), json!({"offsety": 1}))]);
    let mut console = game(2, 2, map_with(kinds(), layers)).entities(placed).boot();
    let cx = console.context();
    let terrain = cx.terrain();
    let _writing = cx.query::<&mut Transform>();
    assert_eq!(
        near(&terrain, vec2(141.0, 40.0), vec2(142.0, 52.0)),
        [block([140.0, 52.0, 144.0, 56.0], false)]
    );
    assert_eq!(near(&terrain, vec2(141.0, 40.0), vec2(142.0, 51.9)), []);
}

#[test]
fn objects_of_every_shape_can_be_solid() {
    let solid = |object| {
        all(json!([objects(json!([with(
            json!({"x": 10, "y": 20, "properties": properties(json!({"solid": true}))}),
            object
        )]))]))
    };
    let area = |object| -> f32 {
        solid(object)
            .iter()
            .map(|o| (o.right - o.left) * (o.bottom[0] - o.top[0] + o.bottom[1] - o.top[1]) / 2.0)
            .sum()
    };
    let points = |list: &[[i32; 2]]| -> Value { list.iter().map(|[x, y]| json!({"x": x, "y": y})).collect() };
    assert_eq!(solid(json!({"width": 4, "height": 2})), [block([10.0, 20.0, 14.0, 22.0], false)]);
    assert_eq!(
        solid(json!({"width": 4, "height": 2, "rotation": 90})),
        [block([8.0, 20.0, 10.0, 24.0], false)]
    );
    assert_eq!(solid(json!({"gid": 2, "width": 4, "height": 2})), [block([10.0, 18.0, 14.0, 20.0], false)]);
    assert_eq!(
        solid(json!({"polyline": points(&[[4, 0], [0, 0]])})),
        [block([10.0, 20.0, 14.0, 20.0], false)]
    );
    assert_eq!(
        area(json!({"polygon": points(&[[0, 0], [3, 0], [3, 1], [1, 1], [1, 2], [3, 2], [3, 3], [0, 3]])})),
        7.0
    );
    assert!((area(json!({"width": 4, "height": 2, "rotation": 30})) - 8.0).abs() < 1e-3);
    assert!(
        (area(json!({"ellipse": true, "width": 20, "height": 10})) / (50.0 * std::f32::consts::PI) - 1.0)
            .abs()
            < 0.03
    );
    assert_eq!(solid(json!({"width": 4, "height": 2, "properties": []})), []);
}

#[test]
fn each_of_many_objects_is_found_where_it_is() {
    let corner = |index: i32| vec2((index * 37 % 500 * 4) as f32, (index % 7 * 4) as f32);
    let list = (0..500).map(
        |index| json!({"type": "solid", "x": corner(index).x, "y": corner(index).y, "width": 2, "height": 2}),
    );
    let mut console = boot(json!([objects(list.collect())]));
    for Vec2 { x, y } in (0..500).map(corner) {
        assert_eq!(
            near(&console.context().terrain(), vec2(x, y), vec2(x + 3.0, y)),
            [block([x, y, x + 2.0, y + 2.0], false)]
        );
    }
}

#[test]
fn the_grid_blocks_cells_that_anything_solid_reaches_into() {
    let mut console = boot(json!([
        layer(6, &[1, 0, 2, 3, 4, 0]),
        objects(json!([{"type": "solid", "x": 11, "width": 1, "height": 1}]))
    ]));
    let terrain = console.context().terrain();
    let grid = terrain.grid().unwrap();
    assert_eq!((grid.origin, grid.cell_size, grid.columns, grid.rows), (Vec2::ZERO, Vec2::splat(2.0), 6, 1));
    assert_eq!(
        (-1..7).map(|column| if grid.is_blocked(column, 0) { '#' } else { '.' }).collect::<String>(),
        "##..#.##"
    );
}

#[test]
fn a_game_asks_what_a_box_touches_and_what_is_at_a_point() {
    let pool = json!([{"x": 20, "width": 4, "height": 4, "properties": properties(json!({"hazard": true, "grip": 0.25}))}]);
    let mut console = boot(json!([layer(3, &[1, 2, 4]), objects(pool)]));
    let terrain = console.context().terrain();
    let touches = |x: f32, y: f32, name| terrain.touches(vec2(x, y), vec2(x + 1.0, y + 1.0), name);
    assert!(touches(1.5, 0.0, "ladder") && !touches(1.0, 0.0, "ladder") && !touches(4.0, 0.0, "ladder"));
    assert!(touches(4.0, 0.5, "hazard") && !touches(4.0, 0.0, "hazard") && touches(19.5, 3.0, "hazard"));
    assert_eq!(
        terrain.tile_at(vec2(2.0, 0.0)).map(|tile| (tile.cell, tile.layer)),
        Some(([1, 0], "ground".into()))
    );
    assert_eq!(
        [1.0, 3.0, 21.0].map(|x| terrain.property_at(vec2(x, 1.0), "grip").and_then(Property::number)),
        [Some(0.5), None, Some(0.25)]
    );
}
