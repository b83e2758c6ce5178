//! The forms that Tiled's files take.

use crate::*;
use brimful_engine::tiles::{Property, Tile};

/// 40 by 20 cells of `pattern`, from the `zstd` and `gzip` commands. The second has a file name in its header.
const ZSTD: &str = "KLUv/WSAC/UHAIKOD4IREIAPpZ8+lFL6UEPpgw+lnz6UUvpQQ+mDD6WfPpRS+lBD6YMPpZ8+lFL6UEPpgw+lnz6UUvpQuufAgEABgZOo4fn9DMEnSQcRcIXgiXhjOThYmixMFs06OFk0LdwQlHU4ZGlaMFm01eBkabJwIyjW4ciiaWFS0dbBkaVpwY2grIYjS5OFyaJZByeLpoUbgrIOhyxNCyaLthqcLE0WbgTFOhxZNC1MKto6OLI0LbgRlNVwZGmyMFk06+Bk0bRwQ1DW4ZClacFk0VaDk6XJwo2gWIcji6aFSUVbB0eWpgU3grKtn+FIZeKdpqn5o+Kuolb/UqVWX3r8O60CMOkd4A==";
const GZIP: &str = "H4sICMMqOWsAA21hcHNfbC5iaW4A7ZIhDgAwCMQO+P+fh5g8QcIyECdIqroFagA8J3LsMggHYSdshDu+H290fFN7qfqm9lL1bbql+lN/6k/9qT/1p/52/HnTLdXfe98BQoZVyoAMAAA=";

fn pattern() -> Vec<u32> {
    (0..800).map(|cell| [1, 2, 3, 0][(cell * 7 / 5 + cell / 40) % 4]).collect()
}

#[test]
fn tile_data_is_an_array_or_base64_plain_or_compressed() {
    let plain = BASE64_STANDARD.encode(bytes_of(&pattern()));
    let encoded = |compression, data: &str| {
        with(layer(40, &pattern()), json!({"compression": compression, "data": data, "encoding": "base64"}))
    };
    for layer in [
        layer(40, &pattern()),
        encoded("", &plain),
        encoded("gzip", GZIP),
        encoded("zstd", ZSTD),
        zlib_layer(40, 20, &pattern()),
    ] {
        let mut console = game(2, 2, map(json!([layer]))).boot();
        let entity = the_map(&mut console);
        let map = console.context().map(entity).unwrap();
        for (cell, gid) in (0..).zip(pattern()) {
            assert_eq!(map.tile("", [cell % 40, cell / 40]), Tile::from_gid(gid), "{}", layer["compression"]);
        }
    }
}

#[test]
fn a_file_resaved_by_an_editor_on_windows_loads_the_same() {
    let map = with(
        map_with(json!({"image": "C:\\art\\tiles.png"}), json!([layer(2, &[1, 3])])),
        json!({"version": 1.2, "later": [{"key": 1}]}),
    );
    let reversed: Value = map.as_object().unwrap().clone().into_iter().rev().collect();
    let text = format!("\u{feff}{reversed:#}")
        .replace('\n', "\r\n")
        .replace("\"width\": 2", "\"width\": 2.0")
        .replace("ground", "\\u5730\\/");
    assert_eq!(shown(&game(4, 2, json!({})).file("maps/m.tmj", text)), ["RGYY", "BWYY"]);
}

#[test]
fn files_from_tiled_1_0_keep_properties_and_tiles_in_objects() {
    let old = json!({"tiles": {"1": {"type": "wall"}}, "tileproperties": {"1": {"solid": "true"}, "2": {"solid": "false"}}});
    let map = with(
        map_with(old, json!([layer(2, &[2, 3])])),
        json!({"version": 1, "properties": {"music": "cave"}}),
    );
    let mut console = game(4, 2, map).boot();
    let terrain = console.context().terrain();
    assert_eq!(terrain.maps()[0].properties().get("music"), Some(Property::Text("cave".into())));
    assert_eq!(terrain.tile_at(vec2(1.0, 1.0)).unwrap().properties.class(), "wall".into());
    assert_eq!([0, 1].map(|column| terrain.grid().unwrap().is_blocked(column, 0)), [true, false]);
}

#[test]
fn a_property_has_any_type() {
    let listed = json!([
        {"name": "bool", "type": "bool", "value": true},
        {"name": "int", "type": "int", "value": -16777217},
        {"value": "#80ff0000", "type": "color", "name": "color"},
        {"name": "no color", "type": "color", "value": ""},
        {"name": "file", "type": "file", "value": "../sprites/dot.png"},
        {"name": "object", "type": "object", "value": 7},
        {"name": "class", "type": "class", "value": {"inner": {"half": 0.5}, "at": {"y": 3}}},
        {"name": "list", "type": "list", "value": [{"type": "string", "value": "first"}]},
    ]);
    let map =
        with(map(json!([objects(json!([{"id": 7}]))])), json!({"version": "1.10", "properties": listed}));
    let mut console = game(2, 2, map).picture("sprites/dot.png", &["R"]).boot();
    let properties = console.context().terrain().maps()[0].properties();
    for (name, value) in [
        ("bool", Property::Bool(true)),
        ("int", Property::Number(-16777217.0)),
        ("color", Property::Color(Color::rgba(255, 0, 0, 128))),
        ("no color", Property::Unset),
        ("file", Property::Text("dot".into())),
        ("object", Property::Text("#7".into())),
        ("class.inner.half", Property::Number(0.5)),
        ("class.at", Property::Point(vec2(0.0, 3.0))),
        ("list.0", Property::Text("first".into())),
    ] {
        assert_eq!(properties.get(name), Some(value), "{name}");
    }
}

#[test]
fn an_external_tileset_finds_its_picture_from_its_own_folder() {
    let listed = json!({"tilesets": [{"firstgid": 5, "source": "..\\art\\set.tsj"}, tileset(json!({}))]});
    let game = game(4, 2, with(map(json!([layer(2, &[3, 5])])), listed));
    assert_eq!(
        shown(&game.json("art/set.tsj", tileset(json!({}))).picture("art/tiles.png", &["GG", "GB"])),
        ["YYGG", "YYGB"]
    );
}

#[test]
fn a_tileset_has_margin_spacing_an_offset_and_a_transparent_colour() {
    let set =
        json!({"margin": 1, "spacing": 2, "tileoffset": {"x": 1, "y": 1}, "transparentcolor": "#ff00ff"});
    let picture = ["YYYYYYY", "YRRYYGM", "YRRYYGG", "YYYYYYY", "YYYYYYY", "YBBYYWW", "YBBYYWW"];
    let game = game(5, 3, map_with(set, json!([layer(2, &[2, 3])]))).picture("maps/tiles.png", &picture);
    assert_eq!(shown(&game), [".....", ".G.BB", ".GGBB"]);
}

#[test]
fn a_collection_has_gaps_in_its_ids_parts_of_pictures_and_tiles_larger_than_the_grid() {
    let tiles = json!([{"id": 0, "image": "tiles.png", "x": 1, "y": 0, "width": 2, "height": 1}, {"id": 9, "image": "tall.png"}]);
    let collection = |extra| {
        let set = with(json!({"firstgid": 1, "tiles": tiles}), extra);
        game(5, 4, with(map(json!([layer(2, &[0, 0, 1, 10])])), json!({"tilesets": [set]})))
            .picture("maps/tall.png", &["RRR", "RRR", "BBB", "BBB"])
    };
    assert_eq!(shown(&collection(json!({}))), ["..RRR", "..RRR", "..BBB", "GWBBB"]);
    assert_eq!(shown(&collection(json!({"tilerendersize": "grid"}))), [".....", ".....", "GWRR.", "GWBB."]);
}

#[test]
fn chunks_have_negative_coordinates_any_size_and_may_be_empty() {
    let chunk = |x, y, width, data: &[u32]| json!({"data": data, "height": data.len() / width, "width": width, "x": x, "y": y});
    let chunks = [
        chunk(-2, -1, 3, &[1, 0, 2, 3, 0, 0]),
        chunk(1, -1, 1, &[3, 2]),
        chunk(64, 0, 2, &[0; 4]),
        chunk(-30000, 30000, 1, &[2]),
    ];
    let layers = json!([{"chunks": chunks, "type": "tilelayer"}, {"chunks": [], "type": "tilelayer"}]);
    let placed = json!([{"components": {"tilemap": {"map": "m"}, "transform": {"position": [4, 2]}}}]);
    let mut console = game(8, 4, with(map(layers), json!({"infinite": true}))).entities(placed).boot();
    assert_eq!(screen(&mut console), ["RG..WWYY", "BW..WWYY", "YY....WW", "YY....WW"]);
    assert_eq!(console.context().terrain().maps()[0].first_cell(), [-30000, -1]);
    assert!(console.engine.marks().scene.bytes() < 4096);
}

#[test]
fn a_template_gives_an_object_what_it_does_not_say_itself() {
    let object = json!({"gid": 3, "name": "coin", "width": 2, "height": 2, "properties": properties(json!({"a": 1, "b": 2}))});
    let template =
        json!({"object": object, "tileset": {"firstgid": 1, "source": "../set.tsj"}, "type": "template"});
    let placed =
        json!([{"template": "parts/coin.tj", "x": 2, "y": 2, "properties": properties(json!({"b": 3}))}]);
    let game = game(4, 2, map(json!([layer(1, &[1]), objects(placed)])));
    let mut console =
        game.json("maps/parts/coin.tj", template).json("maps/set.tsj", tileset(json!({}))).boot();
    assert_eq!(screen(&mut console), ["RGYY", "BWYY"]);
    let coin = console.context().terrain().object("coin").unwrap().properties();
    assert_eq!(["a", "b"].map(|name| coin.get(name).and_then(Property::number)), [Some(1.0), Some(3.0)]);
}
