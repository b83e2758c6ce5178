//! Tiled maps: their files, how they are drawn, what is solid, the objects they spawn and the tiles code sets.

mod changes;
mod collision;
mod commands;
mod drawing;
mod faults;
mod files;
mod objects;
mod scale;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_testkit::{Fixture, screen};
use serde_json::{Value, json};

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const DIAGONAL: u32 = 1 << 29;

/// Four tiles of 2 by 2: one of four colours, a white one, a yellow one and one with a single pixel.
const TILES: [&str; 2] = ["RGWWYY M", "BWWWYY  "];

fn with(mut base: Value, extra: Value) -> Value {
    base.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    base
}

fn tileset(extra: Value) -> Value {
    with(
        json!({"firstgid": 1, "image": "tiles.png", "name": "t", "tilecount": 4, "tileheight": 2, "tilewidth": 2}),
        extra,
    )
}

fn layer(width: usize, data: &[u32]) -> Value {
    json!({"data": data, "height": data.len() / width, "name": "ground", "type": "tilelayer", "width": width})
}

fn objects(list: Value) -> Value {
    json!({"name": "things", "objects": list, "type": "objectgroup"})
}

fn map(layers: Value) -> Value {
    json!({"layers": layers, "orientation": "orthogonal", "tileheight": 2, "tilesets": [tileset(json!({}))], "tilewidth": 2})
}

/// A map whose tileset has `extra` keys.
fn map_with(extra: Value, layers: Value) -> Value {
    with(map(layers), json!({"tilesets": [tileset(extra)]}))
}

/// Tiled's list of properties, from an object of them.
fn properties(values: Value) -> Value {
    values.as_object().unwrap().iter().map(|(name, value)| json!({"name": name, "value": value})).collect()
}

fn tilemap(extra: Value) -> Value {
    json!({"name": "map", "components": {"transform": {}, "tilemap": with(json!({"map": "m"}), extra)}})
}

fn game(width: u16, height: u16, map: Value) -> Fixture {
    Fixture::new(width, height)
        .picture("maps/tiles.png", &TILES)
        .json("maps/m.tmj", map)
        .entities(json!([tilemap(json!({}))]))
}

fn shown(game: &Fixture) -> Vec<String> {
    screen(&mut game.boot())
}

fn the_map(console: &mut Console) -> Entity {
    console.context().find("map").unwrap()
}

fn bytes_of(data: &[u32]) -> Vec<u8> {
    data.iter().flat_map(|gid| gid.to_le_bytes()).collect()
}

fn zlib_layer(width: usize, height: usize, data: &[u32]) -> Value {
    let data = BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&bytes_of(data), 6));
    json!({"compression": "zlib", "data": data, "encoding": "base64", "height": height, "type": "tilelayer", "width": width})
}
