//! Maps under `check`, `view` and `parity`.

use crate::*;
use brimful_testkit::{brimful, read_png};

/// A little of everything.
pub fn showcase_map() -> Value {
    let set = json!({"margin": 0, "spacing": 0, "tileoffset": {"x": 0, "y": 0}, "tiles": [
        {"id": 0, "properties": properties(json!({"solid": true})), "objectgroup": {"objects": [{"x": 0, "y": 0, "width": 2, "height": 2}]}},
        {"id": 1, "animation": [{"duration": 30, "tileid": 2}, {"duration": 30, "tileid": 3}]},
    ]});
    let data: Vec<u32> = (0..64).map(|cell| (1 + cell % 3) | cell << 29).collect();
    let things = json!([
        {"gid": 1 | FLIP_X, "x": 3.3, "y": 9.7, "width": 7, "height": 5, "rotation": 33},
        {"gid": 2, "x": 9.5, "y": 6},
        {"type": "lamp", "x": 4, "y": 4, "properties": properties(json!({"sprite.layer": 1}))},
        {"type": "solid", "polygon": [{"x": 0, "y": 0}, {"x": 5, "y": 1}, {"x": 2, "y": 4}]},
    ]);
    map_with(
        set,
        json!([
            {"image": "tiles.png", "offsetx": 1, "parallaxx": 0.3, "repeatx": true, "repeaty": true, "type": "imagelayer"},
            {"layers": [layer(8, &data)], "offsety": 0.5, "opacity": 0.7, "tintcolor": "#ffc080", "type": "group"},
            objects(things),
        ]),
    )
}

pub fn showcase() -> Fixture {
    game(32, 24, showcase_map())
        .json("archetypes/lamp.json", json!({"components": {"sprite": {"image": "lamp"}}}))
        .picture("sprites/lamp.png", &["wY"])
}

#[cfg(feature = "desktop")]
#[test]
fn both_renderers_draw_maps_alike() {
    for zoom in [1.0, 2.37] {
        let camera = json!({"components": {"transform": {"position": [7.5, 8]}, "camera": {"zoom": zoom}}});
        brimful!(
            showcase().entities(json!([tilemap(json!({})), camera])).folder(),
            "parity",
            ".",
            "--ticks",
            "6"
        )
        .exits(0);
    }
}

#[test]
fn check_covers_maps_and_tilesets_that_no_scene_uses() {
    let game = showcase().json("maps/set.json", tileset(json!({})));
    brimful!(game.folder(), "check", ".").exits(0);
    let game = game
        .json("maps/spare.json", map(json!([layer(1, &[9])])))
        .json("maps/lost.tsj", tileset(json!({"image": "gone.png"})));
    let faults = brimful!(game.folder(), "check", ".").exits(1).stderr;
    assert!(faults.contains("maps/spare.json:1:") && faults.contains("maps/lost.tsj:1:"), "{faults}");
}

#[test]
fn view_writes_the_whole_map_with_or_without_its_objects() {
    let mut data = [0; 600];
    data[599] = 3;
    let folder =
        game(2, 2, map(json!([layer(600, &data), objects(json!([{"gid": 2, "x": -2, "y": 2}]))]))).folder();
    let written = || read_png(&folder.path().join("out/0000-m_tmj.png"));
    brimful!(folder, "view", "maps/m.tmj", "--out", "out").exits(0);
    let (width, pixels) = written();
    assert_eq!((width, pixels[0], pixels[1201]), (1202, Color::WHITE, Color::hex(0xffff00)));
    brimful!(folder, "view", "maps/m.tmj", "--out", "out", "--tiles-only").exits(0);
    let (width, pixels) = written();
    assert_eq!((width, pixels[0], pixels[1199]), (1200, Color::BLACK, Color::hex(0xffff00)));
}

#[test]
fn view_needs_no_archetypes_and_refuses_a_tileset() {
    let folder = showcase().json("maps/set.tsj", tileset(json!({}))).folder();
    brimful!(folder, "view", "maps/m.tmj", "--out", "out").exits(0);
    assert!(brimful!(folder, "view", "maps/set.tsj", "--out", "out").exits(1).stderr.contains("tileset"));
}
