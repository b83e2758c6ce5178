use crate::sprite_at;
use brimful_testkit::Fixture;
use serde_json::json;

fn game() -> Fixture {
    Fixture::new(4, 4)
        .picture("sprites/crate.png", &["RR", "GG"])
        .file("archetypes/crate.json", "{\"components\": {\"transform\": {}}}")
}

#[track_caller]
fn assert_scene_fault(entity: &str, expected: &str) {
    let faults = game().file("scenes/main.json", format!("{{\"entities\": [\n{entity}]}}")).faults();
    assert_eq!(faults, format!("scenes/main.json:2:{expected}"));
}

#[test]
fn a_misspelt_name_gets_its_place_and_the_nearest_valid_one() {
    assert_scene_fault(r#"{"archtype": "crate"}"#, r#"2: unknown key "archtype"; did you mean "archetype"?"#);
    assert_scene_fault(
        r#"{"archetype": "crat"}"#,
        r#"15: cannot find archetype "crat": there is no archetypes/crat.json; did you mean "crate"?"#,
    );
    assert_scene_fault(
        r#"{"components": {"sprit": {}}}"#,
        r#"17: unknown component "sprit"; did you mean "sprite"?"#,
    );
    assert_scene_fault(
        r#"{"components": {"sprite": {"flipx": true}}}"#,
        r#"28: unknown key "flipx"; did you mean "flip_x"?"#,
    );
    assert_scene_fault(
        r#"{"components": {"sprite": {"blend": "ad"}}}"#,
        r#"37: unknown value "ad"; did you mean "add"?"#,
    );
    assert_scene_fault(
        r#"{"name": "é"}, {"parent": "e"}"#,
        r#"27: no entity in this scene is named "e"; did you mean "é"?"#,
    );
    assert_scene_fault(
        r#"{"components": {"sprite": {"image": "Crate"}}}"#,
        r#"37: cannot find image "Crate": there is no sprites/Crate.png; letter case matters: did you mean "crate"?"#,
    );
}

#[test]
fn a_wrong_value_gets_its_place_and_what_was_expected() {
    let transform = |fields: &str| format!(r#"{{"components": {{"transform": {{{fields}}}}}}}"#);
    assert_scene_fault(&transform(r#""rotation": "90""#), "43: expected a number, found a string");
    assert_scene_fault(&transform(r#""rotation": null"#), "43: expected a number, found null");
    assert_scene_fault(&transform(r#""rotation": 1e39"#), "43: this number is too large");
    assert_scene_fault(&transform(r#""scale": 2"#), "40: expected an array of 2 items, found a number");
    assert_scene_fault(&transform(r#""scale": [1]"#), "40: expected 2 items in this array, found 1");
    assert_scene_fault(&transform(r#""scale": [1, 2, 3]"#), "40: expected 2 items in this array, found more");
    assert_scene_fault(
        &transform(r#""rotation": 1, "rotation": 2"#),
        "30: the key \"rotation\" is given twice",
    );
    assert_scene_fault(
        r#"{"components": {"sprite": {"layer": 1.5}}}"#,
        "37: expected a whole number from -32768 to 32767, found 1.5",
    );
    assert_scene_fault(r#"{"name": "a"}, {"name": "a"}"#, r#"25: the entity on line 2 is already named "a""#);
    assert_scene_fault(
        r#"{"name": "a", "parent": "a"}"#,
        "25: this chain of parents goes in a cycle, or is over the limit of 64",
    );
    assert_scene_fault(
        r#"{"archetype": "../game"}"#,
        r#"15: "../game" is not an id: an id is a file's name inside archetypes/, without its ending"#,
    );
}

#[test]
fn one_load_lists_every_fault_once() {
    let broken = json!({"archetype": "broken", "components": {"sprite": {"tint": "red", "layr": 1, "flip_x": 1, "image": "gone"}}});
    let faults = game()
        .file("archetypes/broken.json", "{\"components\": {\"transform\": {},}}")
        .entities(json!([broken, {"archetype": "broken"}]))
        .faults();
    let causes =
        ["trailing comma", "expected a colour", "unknown key \"layr\"", "expected true or false, found 1"];
    assert!(
        faults.lines().count() >= causes.len()
            && faults.lines().zip(causes).all(|(line, cause)| line.contains(cause)),
        "{faults}"
    );
    assert_eq!(faults.matches("trailing comma").count(), 1);
}

#[test]
fn a_cycle_of_extends_is_spelt_out() {
    let fixture = game()
        .file("archetypes/a.json", r#"{"extends": "b"}"#)
        .file("archetypes/b.json", r#"{"extends": "a"}"#);
    let faults = fixture.entities(json!([{"archetype": "a"}])).faults();
    assert_eq!(faults, r#"archetypes/b.json:1:13: `extends` goes in a cycle: "a" extends "b" extends "a""#);
}

#[test]
fn a_shortfall_names_the_place_the_key_and_the_size() {
    let crates = game().entities(
        json!([{"archetype": "crate"}, {"archetype": "crate"}, sprite_at("crate", [0.0, 0.0], json!({}))]),
    );
    for (memory, expected) in [
        (json!({"entities": 1}), "1:36: `memory.entities` is 1 short spawning \"crate\" (needs 2 of 1)"),
        (
            json!({"components": {"transform": 2}}),
            "1:58: `memory.components.transform` is 1 short spawning this entity (needs 3 of 2)",
        ),
        (
            json!({"sprites": 10}),
            "1:126: `memory.sprites` is 6 B short loading \"crate\" (needs 16 B of 10 B)",
        ),
    ] {
        assert_eq!(crates.clone().config("memory", memory).faults(), format!("scenes/main.json:{expected}"));
    }
}

#[test]
fn game_json_is_checked() {
    for (key, value, cause) in [
        ("memory", json!({"sprites": "1 TiB"}), "this size is over the limit of 1024 MiB"),
        ("memory", json!({"sprites": "2 MB"}), "a size in KiB or MiB"),
        ("memory", json!({"sprite": 1}), "did you mean \"sprites\"?"),
        ("memory", json!({"entities": 1e9}), "expected a number from 0 to 4194304"),
        (
            "memory",
            json!({"components": {"transfrom": 1}}),
            "unknown component \"transfrom\"; did you mean \"transform\"?",
        ),
        ("screen", json!({"width": 0}), "expected a number from 1 to 8192, found 0"),
        (
            "start",
            json!("mian"),
            "cannot find scene \"mian\": there is no scenes/mian.json; did you mean \"main\"?",
        ),
        ("preload", json!(["crate"]), "expected an asset's path"),
    ] {
        let faults = game().config(key, value).faults();
        assert!(
            faults.starts_with("game.json:1:") && faults.contains(cause) && !faults.contains('\n'),
            "{faults}"
        );
    }
}

#[test]
fn a_bad_picture_is_named_with_its_cause() {
    let whole = brimful_host::encode_png(1, &[brimful_engine::Color::WHITE]);
    let wide = brimful_host::encode_png(8193, &[brimful_engine::Color::WHITE; 8193]);
    for (bytes, cause) in [
        (&whole[..whole.len() - 20], "it is a damaged PNG"),
        (b"\xff\xd8\xff\xe0 JFIF", "it is image/jpeg, not PNG"),
        (b"", "it is not a PNG file"),
        (&wide, "it is 8193x1, over the limit of 8192"),
    ] {
        let faults = game()
            .file("sprites/bad.png", bytes)
            .entities(json!([sprite_at("bad", [0.0, 0.0], json!({}))]))
            .faults();
        assert!(
            faults.starts_with("sprites/bad.png:1:1: cannot read this file: ") && faults.contains(cause),
            "{faults}"
        );
    }
}
