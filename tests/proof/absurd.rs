//! Input that no real game has. The command refuses or clips it, with 1 GiB of address space on Linux.

use crate::everything::{everything, source};
use crate::{load, save};
use base64::prelude::*;
use brimful_engine::memory::Budget;
use brimful_engine::prelude::*;
use brimful_engine::world::{Registry, World};
use brimful_testkit::{Fixture, Ran};
use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

fn play_in(folder: &Path) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_brimful"));
    if cfg!(target_os = "linux") {
        command = Command::new("sh");
        command.args(["-c", r#"ulimit -v 1048576 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_brimful")]);
    }
    Ran::from(command.current_dir(folder).args(["play", ".", "--target", "framebuffer", "--ticks", "3"]))
}

fn level() -> Fixture {
    everything().config("start", json!("level")).config("memory", json!({"scratch": "16 MiB"}))
}

#[track_caller]
fn assert_refused(game: Fixture, place: &str, cause: &str) {
    let said = play_in(game.folder().path()).exits(1).stderr;
    assert!(said.lines().any(|line| line.contains(place) && line.contains(cause)), "{said}");
}

#[test]
fn a_png_header_of_60000_squared() {
    let header = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\xea\x60\0\0\xea\x60\x08\x06\0\0\0\x80\xd2\x75\x42\0\0\0\0IDAT\x35\xaf\x06\x1e";
    for path in
        ["sprites/dot.png", "sprites/hero.png", "sprites/packed.png", "maps/tiles.png", "fonts/page.png"]
    {
        assert_refused(level().file(path, header), path, "60000x60000, over the limit of 8192");
    }
}

#[test]
fn a_million_nested_arrays() {
    for (path, key) in [("sprites/packed.json", "unknown"), ("maps/yard.tmj", "unknown")] {
        let text = format!("{{\"{key}\": {}{}}}", "[".repeat(1_000_000), "]".repeat(1_000_000));
        assert_refused(level().file(path, text), path, "nested deeper than the limit");
    }
    assert_refused(level().file("scenes/level.json", "[".repeat(1_000_000)), "scenes/level.json:1:", "");
}

#[test]
fn a_layer_that_inflates_to_two_gibibytes() {
    let (mut compressor, mut mebibyte) = (CompressorOxide::new(128), vec![0; 1 << 16]);
    let (_, _, len) = compress(&mut compressor, &vec![0; 1 << 20], &mut mebibyte, TDEFLFlush::Full);
    let zlib = [b"\x78\x9c".to_vec(), mebibyte[..len].repeat(2048)].concat();
    // Each block is a run of 128 KiB.
    let zstd = [b"\x28\xb5\x2f\xfd\x00\x38".to_vec(), b"\x02\x00\x10\x00".repeat(1 << 14)].concat();
    for (compression, data) in [("zlib", zlib), ("zstd", zstd)] {
        let data = BASE64_STANDARD.encode(data);
        for (side, cause) in [(8, "more"), (23_170, "limit")] {
            let mut map = source("maps/yard.tmj");
            map["layers"] = json!([{"type": "tilelayer", "width": side, "height": side, "encoding": "base64",
                "compression": compression, "data": data}]);
            assert_refused(level().json("maps/yard.tmj", map), "maps/yard.tmj:1:", cause);
        }
    }
}

#[test]
fn a_budget_beyond_any_machine() {
    for key in ["frame", "scratch", "scene", "sound", "sprites", "text", "rewind"] {
        let with = |size| level().config("memory", json!({key: size}));
        assert_refused(with("1 TiB"), "game.json:1:", "over the limit of 1024 MiB");
        if cfg!(target_os = "linux") {
            assert_refused(with("1 GiB"), "game.json:1:", "this machine cannot reserve");
        }
    }
    assert_refused(level().config("memory", json!({"entities": 1u64 << 40})), "game.json:1:", "4194304");
}

#[test]
fn a_path_that_leaves_the_game_folder() {
    let outside = Fixture::new(1, 1).picture("secret.png", &["R"]).folder();
    let absolute = outside.path().join("secret");
    let relative = format!("../../{}/secret", outside.path().file_name().unwrap().display());
    for path in [relative.as_str(), absolute.to_str().unwrap()] {
        let named = json!({"entities": [{"components": {"sprite": {"image": path}}}]});
        assert_refused(level().json("scenes/level.json", named), "scenes/level.json:1:", "is not an id");
        let sheet = json!({"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}, "meta": {"image": format!("{path}.png")}});
        let game = level().json("sprites/far.json", sheet).config("preload", json!(["sprites/far.json"]));
        assert_refused(game, "sprites/far.json:1:", "cannot find the picture");
    }
    #[cfg(unix)]
    {
        let folder = level().config("preload", json!(["sprites/link.png"])).folder();
        std::os::unix::fs::symlink(absolute.with_extension("png"), folder.path().join("sprites/link.png"))
            .unwrap();
        assert!(play_in(folder.path()).exits(1).stderr.contains("it is outside the game folder"));
    }
}

/// Puts `number` in place of every number in `value`.
fn flood(value: &mut Value, number: &Value) {
    match value {
        Value::Number(_) => *value = number.clone(),
        Value::Array(items) => items.iter_mut().for_each(|item| flood(item, number)),
        Value::Object(members) => members.values_mut().for_each(|member| flood(member, number)),
        _ => {}
    }
}

/// Floods every value whose key is among `keys`.
fn flood_keys(value: &mut Value, keys: &[&str], number: &Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| flood_keys(item, keys, number)),
        Value::Object(members) => {
            members.iter_mut().for_each(|(key, member)| match keys.contains(&key.as_str()) {
                true => flood(member, number),
                false => flood_keys(member, keys, number),
            })
        }
        _ => {}
    }
}

#[test]
fn huge_coordinates_in_files() {
    let places =
        ["position", "offset", "waypoints", "bounds", "cursor_offset", "value_offset", "step", "pivot"];
    let extents = ["scale", "size", "shape", "area", "dead_zone", "item_size", "velocity", "gravity"];
    for (keys, number) in
        [places, extents].iter().flat_map(|keys| [3e38, -3e38, 1e9].map(|number| (keys, number)))
    {
        let mut game = level();
        for path in
            ["scenes/level.json", "archetypes/ball.json", "archetypes/guard.json", "archetypes/spark.json"]
        {
            let mut file = source(path);
            flood_keys(&mut file, keys, &json!(number));
            game = game.json(path, file);
        }
        play_in(game.folder().path()).exits(0);
    }
    for number in ["1e999", "1e39"] {
        let scene =
            format!(r#"{{"entities": [{{"components": {{"transform": {{"position": [{number}, 0]}}}}}}]}}"#);
        assert_refused(level().file("scenes/level.json", scene), "scenes/level.json:1:58", "");
    }
}

/// The JSON pointer of everything in `value` that is not an object.
fn list_fields(value: &Value, pointer: &str, fields: &mut BTreeSet<String>) {
    match value.as_object() {
        Some(members) => {
            members.iter().for_each(|(key, member)| list_fields(member, &format!("{pointer}/{key}"), fields))
        }
        None => _ = fields.insert(pointer.into()),
    }
}

/// Code can set what a scene file cannot hold, and a save brings that back.
#[test]
fn any_number_in_any_field_of_any_component() {
    let mut console = level().boot();
    console.run(5);
    let sound: Value = serde_json::from_str(&save(&mut console)).unwrap();
    let mut fields = BTreeSet::new();
    sound["entities"]
        .as_array()
        .unwrap()
        .iter()
        .for_each(|entity| list_fields(&entity["components"], "/components", &mut fields));
    let mut played = 0;
    for field in fields {
        for number in [
            json!(3e38),
            json!(-3e38),
            json!(1e-6),
            json!(u32::MAX),
            json!("Infinity"),
            json!("-Infinity"),
            json!("NaN"),
        ] {
            let mut changed = sound.clone();
            let entities = changed["entities"].as_array_mut().unwrap().iter_mut();
            entities.filter_map(|entity| entity.pointer_mut(&field)).for_each(|value| flood(value, &number));
            if changed != sound && load(&mut console, &changed.to_string()).is_ok() {
                println!("{field} is {number}");
                console.run(2);
                console.draw();
                played += 1;
            }
        }
    }
    assert!(played > 400, "{played}");
}

#[test]
fn a_million_entities_with_default_pools_are_not_absurd() {
    let mut console = Fixture::new(4, 4).config("memory", json!({"entities": 1_000_000})).boot();
    let world = &console.context().world;
    assert!((0..1_000_000).all(|_| world.spawn((Transform::default(),)).is_ok()));
    console.run(1);
    assert_eq!(console.context().entity_count(), 1_000_000);
}

#[test]
#[should_panic(expected = "the archetype is for a world of other types")]
fn an_archetype_is_never_read_as_another_worlds_types() {
    let mut console = level().boot();
    let mut registry = Registry::new();
    registry.component::<[[u64; 32]; 32]>("large");
    console.context().world = World::new(&registry, &Budget::for_entities(4)).unwrap();
    console.context().archetype_component::<Transform>("ball");
}
