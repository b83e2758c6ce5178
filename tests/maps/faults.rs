//! What is said about a map that is wrong.

use crate::*;

/// Asserts that the first fault says `message`, and points at the first `place` in the map's text.
#[track_caller]
fn assert_fault(map: Value, place: &str, message: &str) {
    let text = format!("{map:#}");
    let before = &text[..text.find(place).unwrap()];
    let (line, column) = (
        before.matches('\n').count() + 1,
        before.len() - before.rfind('\n').map_or(0, |newline| newline + 1) + 1,
    );
    let game = game(2, 2, json!({}))
        .file("maps/m.tmj", &*text)
        .json("archetypes/lamp.json", json!({"components": {"sprite": {}}}));
    let faults = game.config("memory", json!({"entities": 3})).faults();
    let first = faults.lines().next().unwrap();
    assert!(
        first.starts_with(&format!("maps/m.tmj:{line}:{column}: ")) && first.contains(message),
        "{line}:{column} {faults}"
    );
}

#[test]
fn what_is_not_supported_names_the_setting_to_use() {
    assert_fault(
        with(map(json!([])), json!({"orientation": "isometric"})),
        "\"isometric",
        "Orientation to Orthogonal",
    );
    assert_fault(
        map(json!([with(layer(1, &[1]), json!({"compression": "lz4"}))])),
        "\"lz4",
        "Tile Layer Format",
    );
    assert_fault(map_with(json!({"source": "set.tsx"}), json!([])), "\"set.tsx", "Embed tilesets");
    assert_fault(
        map(json!([objects(json!([{"template": "a.tx"}]))])),
        "{\n          \"template",
        "Detach templates",
    );
    assert_fault(json!({"frames": {}}), "{", "neither a Tiled map nor a tileset");
    assert!(game(2, 2, json!({})).file("maps/m.tmj", "<?xml version=\"1.0\"?>").faults().contains("XML"));
}

#[test]
fn bad_tile_data_is_a_fault_at_the_data() {
    let data = |extra| map(json!([with(layer(2, &[1, 1]), extra)]));
    assert_fault(data(json!({"data": [3]})), "[\n        3", "2 by 1 cells need 2 tiles, and this has 1");
    assert_fault(data(json!({"data": [3, 3, 3]})), "[\n        3", "has more");
    assert_fault(data(json!({"data": [5, 1]})), "[\n        5", "tile 4 of the tileset \"t\"");
    assert_fault(data(json!({"data": "?!"})), "\"?!", "not base64");
    for compression in ["zlib", "gzip", "zstd"] {
        assert_fault(data(json!({"data": "AQAAAAEAAAA=", "compression": compression})), "\"AQ", "damaged");
    }
}

#[test]
fn a_layer_that_inflates_past_its_size_or_is_over_the_limit_is_refused() {
    let zeros = vec![0; 1 << 20];
    assert_fault(map(json!([zlib_layer(2, 2, &zeros)])), "\"eJ", "has more");
    assert_fault(map(json!([zlib_layer(128, 128, &zeros)])), "\"eJ", "has more");
    assert_fault(map(json!([zlib_layer(32768, 32768, &zeros)])), "\"eJ", "over the limit of 16777216 cells");
}

#[test]
fn a_missing_file_is_a_fault_where_it_is_named() {
    assert_fault(
        map_with(json!({"image": "../../tiles2.png"}), json!([layer(1, &[1])])),
        "\"../",
        "cannot find the picture",
    );
    assert_fault(map_with(json!({"source": "gone.tsj"}), json!([])), "\"gone", "cannot find the tileset");
}

#[test]
fn a_bad_override_is_a_fault_at_its_value() {
    let lamp = |values| map(json!([objects(json!([{"type": "lamp", "properties": properties(values)}]))]));
    assert_fault(lamp(json!({"sprite.layr": 77})), "77", "\"layer\"");
    assert_fault(lamp(json!({"sprit.layer": 77})), "77", "unknown component");
    assert_fault(
        lamp(json!({"sprite": {"layer": "high"}})),
        "\"high",
        "in the property \"sprite.layer\": expected a whole number",
    );
    assert_fault(lamp(json!({"sprite.image": "gone"})), "\"gone", "cannot find image");
    let dangling =
        json!([{"type": "lamp", "properties": [{"name": "camera.follow", "type": "object", "value": 77}]}]);
    assert_fault(map(json!([objects(dangling)])), "77", "no object with the id 77");
}

#[test]
fn a_class_that_was_meant_as_an_archetype_is_a_fault_with_the_right_spelling() {
    let start = "{\n          \"type\"";
    assert_fault(map(json!([objects(json!([{"type": "Lamp"}]))])), start, "\"lamp\"");
    assert_fault(
        map(json!([objects(
            json!([{"type": "lamb", "properties": properties(json!({"sprite.layer": 1}))}])
        )])),
        start,
        "\"lamp\"",
    );
}

#[test]
fn an_object_that_does_not_fit_names_the_key_to_raise() {
    let list = json!([{"type": "lamp"}, {"type": "lamp"}, {"id": 3, "type": "lamp"}]);
    assert_fault(
        map(json!([objects(list)])),
        "{\n          \"id",
        "`memory.entities` is 1 short spawning \"lamp\"",
    );
}

#[test]
fn no_value_in_any_place_makes_the_engine_panic() {
    fn places(value: &Value, path: String, found: &mut Vec<String>) {
        match value {
            Value::Object(members) => {
                members.iter().for_each(|(key, member)| places(member, format!("{path}/{key}"), found))
            }
            Value::Array(items) => items
                .iter()
                .take(4)
                .enumerate()
                .for_each(|(index, item)| places(item, format!("{path}/{index}"), found)),
            _ => {}
        }
        found.push(path);
    }
    let (map, mut found) = (crate::commands::showcase_map(), Vec::new());
    places(&map, String::new(), &mut found);
    let (game, mut booted) = (crate::commands::showcase(), 0);
    for (place, odd) in found.iter().flat_map(|place| {
        [json!(0), json!(-1), json!(8192), json!(3e38), json!(u32::MAX), json!(""), json!([])]
            .map(|odd| (place, odd))
    }) {
        let mut map = map.clone();
        *map.pointer_mut(place).unwrap() = odd;
        if let Ok(mut console) = Console::boot(game.clone().json("maps/m.tmj", map).files(), |_| {}) {
            console.engine.draw(1.0, |_| ());
            console
                .context()
                .terrain()
                .obstacles(Vec2::MIN, Vec2::MAX, |obstacle| assert!(obstacle.left < obstacle.right));
            booted += 1;
        }
    }
    assert!(booted > 100);
}
