//! What a map looks like.

use crate::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn camera(position: [f32; 2], zoom: f32) -> Value {
    json!({"components": {"transform": {"position": position}, "camera": {"zoom": zoom}}})
}

#[test]
fn the_diagonal_flip_comes_first_and_the_fourth_flag_is_ignored() {
    let flags = [
        0,
        FLIP_X,
        FLIP_Y,
        FLIP_X | FLIP_Y,
        DIAGONAL,
        DIAGONAL | FLIP_X,
        DIAGONAL | FLIP_Y,
        DIAGONAL | FLIP_X | FLIP_Y,
        1 << 28,
    ];
    let data = [flags.map(|flags| flags | 1), flags.map(|flags| flags | 4)].concat();
    assert_eq!(
        shown(&game(18, 4, map(json!([layer(9, &data)])))),
        ["RGGRBWWBRBBRGWWGRG", "BWWBRGGRGWWGRBBRBW", ".MM.........M..M.M", ".....MM.M..M......"]
    );
}

#[test]
fn render_order_decides_which_overlapping_tile_is_in_front() {
    for (order, front) in [("right-down", "W"), ("right-up", "G"), ("left-down", "B"), ("left-up", "R")] {
        let map = with(
            map_with(json!({"tilewidth": 4, "tileheight": 4}), json!([layer(2, &[1, 2, 3, 4])])),
            json!({"renderorder": order}),
        );
        let game = game(4, 2, map).picture("maps/tiles.png", &["RRRRGGGGBBBBWWWW"; 4]);
        assert_eq!(&shown(&game)[0][3..], front, "{order}");
    }
}

#[test]
fn a_large_tile_is_drawn_when_its_cell_is_off_the_screen() {
    let map = map_with(json!({"tilewidth": 8, "tileheight": 8}), json!([layer(1, &[0, 0, 0, 1])]));
    let placed = json!([{"components": {"tilemap": {"map": "m"}, "transform": {"position": [-7, 0]}}}]);
    assert_eq!(shown(&game(2, 1, map).picture("maps/tiles.png", &["RRRRRRRG"; 8]).entities(placed)), ["G."]);
}

#[test]
fn groups_pass_offset_opacity_tint_parallax_and_visibility_down() {
    let nested = |inner: Value, outer: Value| {
        let inner = with(json!({"layers": [layer(1, &[2])], "type": "group"}), inner);
        game(8, 2, map(json!([with(json!({"layers": [inner], "type": "group"}), outer)])))
    };
    assert_eq!(
        shown(&nested(json!({"offsetx": 1}), json!({"offsetx": 2, "offsety": 1}))),
        ["........", "...WW..."]
    );
    assert_eq!(
        shown(&nested(json!({"tintcolor": "#ffff00"}), json!({"tintcolor": "#ff00ffff"})))[0],
        "GG......"
    );
    assert_eq!(shown(&nested(json!({"visible": true}), json!({"visible": false})))[0], "........");
    assert_eq!(
        nested(json!({"opacity": 0.5}), json!({"opacity": 0.5})).boot().draw()[0],
        Color::hex(0x404040)
    );
    let far = nested(json!({"parallaxx": 0.5}), json!({"parallaxx": 0.5}));
    assert_eq!(shown(&far.entities(json!([tilemap(json!({})), camera([8.0, 1.0], 1.0)])))[0], "..WW....");
}

#[test]
fn an_image_layer_repeats_and_scrolls_about_the_parallax_origin() {
    let strip = json!({"image": "strip.png", "offsety": 1, "parallaxx": 0.5, "repeatx": true, "transparentcolor": "#ff00ff", "type": "imagelayer"});
    let sky = json!({"image": "sky.png", "repeatx": true, "repeaty": true, "type": "imagelayer"});
    let map =
        with(map(json!([sky, strip, {"image": "", "type": "imagelayer"}])), json!({"parallaxoriginx": 4}));
    let game = game(8, 2, map).picture("maps/strip.png", &["RGM"]).picture("maps/sky.png", &["B"]);
    for (x, row) in [(4.0, "RGBRGBRG"), (6.0, "GBRGBRGB"), (-598.0, "BRGBRGBR")] {
        assert_eq!(
            shown(&game.clone().entities(json!([tilemap(json!({})), camera([x, 1.0], 1.0)]))),
            ["BBBBBBBB", row]
        );
    }
}

#[test]
fn a_layer_can_add_to_what_is_behind() {
    let layers = json!([
        with(layer(1, &[2]), json!({"tintcolor": "#0000ff"})),
        with(layer(1, &[1]), json!({"mode": "add"}))
    ]);
    assert_eq!(shown(&game(1, 2, map(layers))), ["M", "B"]);
}

#[test]
fn an_animated_tile_shows_each_frame_for_its_time_and_stops_under_another_scene() {
    let set = json!({"tiles": [{"id": 0, "animation": [{"duration": 50, "tileid": 1}, {"duration": 100, "tileid": 2}]}]});
    let game = game(1, 1, map_with(set, json!([layer(1, &[1])])))
        .json("scenes/pause.json", json!({"show_below": true}));
    let mut console = game.boot();
    let watch = |console: &mut Console, ticks| -> String {
        (0..ticks).map(|_| (screen(console).concat(), console.run(1)).0).collect()
    };
    assert_eq!(watch(&mut console, 13), "WWWYYYYYYWWWY");
    console.context().push_scene("pause");
    assert_eq!(watch(&mut console, 9), "YYYYYYYYY");
}

#[test]
fn tile_objects_anchor_bottom_left_unless_their_tileset_says_otherwise() {
    let placed = |set, object| {
        shown(&game(
            4,
            4,
            map_with(set, json!([objects(json!([with(json!({"gid": 1, "x": 2, "y": 2}), object)]))])),
        ))
        .join(" ")
    };
    assert_eq!(placed(json!({}), json!({})), "..RG ..BW .... ....");
    assert_eq!(placed(json!({"objectalignment": "topright"}), json!({})), ".... .... RG.. BW..");
    assert_eq!(
        placed(json!({"objectalignment": "center"}), json!({"width": 4, "height": 4})),
        "RRGG RRGG BBWW BBWW"
    );
    assert_eq!(placed(json!({}), json!({"gid": 1 | FLIP_X, "x": 0.6, "y": 2.4})), ".GR. .WB. .... ....");
    assert_eq!(placed(json!({}), json!({"rotation": 90})), ".... .... ..BR ..WG");
    assert_eq!(placed(json!({}), json!({"gid": 4 | FLIP_Y, "rotation": 90})), ".... .... .... ..M.");
    assert_eq!(placed(json!({}), json!({"visible": false})), ".... .... .... ....");
}

#[test]
fn objects_are_drawn_from_the_top_down_or_as_listed() {
    let list = objects(json!([{"gid": 2, "x": 0, "y": 3}, {"gid": 3, "x": 0, "y": 2}]));
    assert_eq!(shown(&game(1, 3, map(json!([list])))), ["Y", "W", "W"]);
    assert_eq!(shown(&game(1, 3, map(json!([with(list, json!({"draworder": "index"}))])))), ["Y", "Y", "W"]);
}

#[test]
fn sprites_go_between_layers_that_say_so() {
    let front = json!({"layers": [layer(2, &[0, 3])], "properties": properties(json!({"layer": 2})), "type": "group"});
    let sprite = json!({"components": {"sprite": {"image": "bar", "pivot": [0, 0], "layer": -4}}});
    let game = game(4, 2, map(json!([layer(2, &[2, 2]), front]))).picture("sprites/bar.png", &["RRRR"]);
    assert_eq!(shown(&game.entities(json!([sprite, tilemap(json!({"layer": -5}))]))), ["RRYY", "WWYY"]);
}

#[test]
fn only_a_layer_that_asks_stands_among_sprites_sorted_by_y() {
    let walls = with(layer(2, &[0, 3, 0, 3]), json!({"properties": properties(json!({"y_sort": true}))}));
    let sprite = json!({"components": {"sprite": {"image": "post", "pivot": [0, 1]}, "transform": {"position": [1, 3]}}});
    let game = game(4, 3, map(json!([layer(2, &[2; 4]), walls]))).picture("sprites/post.png", &["RR"; 3]);
    let scene = json!({"y_sort": [0], "entities": [sprite, tilemap(json!({}))]});
    assert_eq!(shown(&game.json("scenes/main.json", scene)), ["WRRY", "WRRY", "WRYY"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// The tiles are half clear, so a pixel that is covered twice shows as well as one that is missed.
    #[test]
    fn no_seam_shows_at_any_position_or_zoom(
        zoom in prop_oneof![Just(1.0f32), Just(1.5), Just(2.0), 0.3f32..6.0],
        shift in prop_oneof![Just([0.5f32, 0.5]), Just([0.25, 0.0]), [-9.0f32..9.0, -9.0f32..9.0]],
        far in prop_oneof![Just(0.0f32), Just(30000.0)],
    ) {
        let data: Vec<u32> = (0..1600).map(|cell: u32| 1 | (cell.wrapping_mul(2654435761) >> 29) << 29).collect();
        let size = json!({"tilewidth": 3, "tileheight": 3});
        let game = game(20, 20, with(map_with(size.clone(), json!([layer(40, &data)])), size)).picture("maps/tiles.png", &["www"; 3]);
        let placed = json!({"components": {"tilemap": {"map": "m"}, "transform": {"position": shift.map(|shift| shift + far)}}});
        let mut console = game.entities(json!([placed, camera([far + 60.0, far + 61.0], zoom)])).boot();
        prop_assert!(console.draw().iter().all(|&pixel| pixel == Color::hex(0x808080)));
    }
}
