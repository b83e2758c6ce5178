//! Large files and large games, through the loader and through the command.

use crate::Contender;
use crate::engine::game_of_instances;
use crate::games::{Folder, program, run, time_load};
use brimful_engine::prelude::*;
use brimful_host::{Console, encode_png};
use serde_json::{Value, json};

fn roomy(entities: usize) -> Folder {
    let memory = json!({"entities": entities, "sprites": "80 MiB", "scene": "64 MiB", "scratch": "256 MiB"});
    Folder::new([480, 270], memory)
}

/// Adds a TexturePacker sheet of different frames, each 64x64.
pub fn with_sheet(folder: Folder, id: &str, frames: usize) -> Folder {
    let (columns, side) = (frames.isqrt() + 1, (frames.isqrt() + 1) * 64);
    let pixel = |index| {
        let (x, y) = (index % side, index / side);
        Color::rgba((x / 64) as u8, (y / 64) as u8, (x ^ y) as u8, 255)
    };
    let frame = |number| {
        let place = json!({"x": number % columns * 64, "y": number / columns * 64, "w": 64, "h": 64});
        json!({"filename": format!("frame{number}.png"), "frame": place})
    };
    let sheet =
        json!({"frames": Vec::from_iter((0..frames).map(frame)), "meta": {"image": format!("{id}.png")}});
    let page = encode_png(side as u32, &Vec::from_iter((0..side * side).map(pixel)));
    folder.json(&format!("sprites/{id}.json"), sheet).file(&format!("sprites/{id}.png"), page)
}

/// Adds a square map of 8x8 tiles, with walls on a fifth of its cells. Its top row and left column are open.
pub fn maze(folder: Folder, id: &str, side: usize) -> Folder {
    let mut rng = fastrand::Rng::with_seed(1);
    let cells = (0..side * side).map(|index| u8::from(rng.u8(..5) == 0 && index >= side && index % side > 0));
    let wall = json!({"id": 0, "properties": [{"name": "solid", "type": "bool", "value": true}]});
    let tileset = json!({"firstgid": 1, "image": "../sprites/dot.png", "imagewidth": 8, "imageheight": 8,
        "tilewidth": 8, "tileheight": 8, "tilecount": 1, "columns": 1, "tiles": [wall]});
    let layer = json!({"type": "tilelayer", "width": side, "height": side, "data": Vec::from_iter(cells)});
    let map = json!({"orientation": "orthogonal", "width": side, "height": side, "tilewidth": 8, "tileheight": 8,
        "tilesets": [tileset], "layers": [layer]});
    folder.json(&format!("maps/{id}.tmj"), map)
}

fn loads(mut console: Console) -> Contender {
    Contender { name: "Brimful", run: Box::new(move || time_load(&mut console, "full", |_| {})) }
}

fn loads_scene(folder: Folder, scene: Value) -> Contender {
    loads(folder.json("scenes/full.json", scene).boot(|_| {}))
}

pub fn instances(count: usize) -> Contender {
    loads(game_of_instances(count))
}

/// No two are alike but for their transforms, so each is read and merged in full.
pub fn distinct_instances(count: usize) -> Contender {
    let instance = |number: usize| {
        let components =
            json!({"transform": {"position": [number, 0.25]}, "sprite": {"tint": format!("#{number:06x}")}});
        json!({"archetype": "dot", "components": components})
    };
    let archetype = json!({"components": {"transform": {}, "sprite": {"image": "dot"}}});
    let entities = Vec::from_iter((0..count).map(instance));
    loads_scene(roomy(count).json("archetypes/dot.json", archetype), json!({"entities": entities}))
}

pub fn named_children(count: usize) -> Contender {
    let child = |number: usize| json!({"name": number.to_string(), "parent": (number / 8).to_string(), "components": {"transform": {}}});
    let entities = Vec::from_iter([json!({"name": "0"})].into_iter().chain((1..count).map(child)));
    loads_scene(roomy(count), json!({"entities": entities}))
}

pub fn pause(count: usize) -> Contender {
    let mut console = game_of_instances(count);
    console.context().push_scene("full");
    console.change_scene().expect("a scene");
    Contender::new("Brimful", move || time_load(&mut console, "main", |_| {}))
}

pub fn archetypes(count: usize) -> Contender {
    let base = roomy(count).json("archetypes/base.json", json!({"components": {"sprite": {"image": "dot"}}}));
    let heir = json!({"extends": "base", "components": {"transform": {}, "sprite": {"layer": 2}}});
    let folder =
        (0..count).fold(base, |folder, id| folder.json(&format!("archetypes/{id}.json"), heir.clone()));
    loads_scene(
        folder,
        json!({"entities": Vec::from_iter((0..count).map(|id| json!({"archetype": id.to_string()})))}),
    )
}

pub fn sheet(frames: usize) -> Contender {
    loads_scene(with_sheet(roomy(1), "sheet", frames), json!({"preload": ["sprites/sheet.json"]}))
}

pub fn map(cells: usize) -> Contender {
    loads_scene(
        maze(roomy(1), "maze", cells.isqrt()),
        json!({"entities": [{"components": {"tilemap": {"map": "maze"}}}]}),
    )
}

/// Runs the command in a game's folder.
fn commands(folder: Folder, arguments: &[&str]) -> Contender {
    let (game, mut command) = (folder.on_disk(), program("brimful"));
    command.args(arguments);
    Contender::new("Brimful", move || run(command.current_dir(game.path())))
}

/// Each level has a scene of 200 entities, and a sheet, a map and five archetypes of its own.
pub fn command(name: &str, levels: usize) -> Contender {
    let mut folder = Folder::new([480, 270], json!({}));
    for level in (0..levels).map(|level| format!("level{level}")) {
        folder = maze(with_sheet(folder, &level, 8), &level, 64);
        for kind in 0..5 {
            let sprite = json!({"sheet": level, "frame": format!("frame{kind}.png")});
            folder = folder
                .json(&format!("archetypes/{level}_{kind}.json"), json!({"components": {"sprite": sprite}}));
        }
        let entity = |number| json!({"archetype": format!("{level}_{}", number % 5), "components": {"transform": {"position": [number, 9]}}});
        let entities = (0..200).map(entity).chain([json!({"components": {"tilemap": {"map": level}}})]);
        folder = folder.json(&format!("scenes/{level}.json"), json!({"entities": Vec::from_iter(entities)}));
    }
    commands(folder, &[name, "."])
}

pub fn view_sheet(frames: usize) -> Contender {
    commands(with_sheet(roomy(1), "sheet", frames), &["view", "sprites/sheet.json", "--out", "out"])
}

pub fn view_map(cells: usize) -> Contender {
    commands(maze(roomy(1), "maze", cells.isqrt()), &["view", "maps/maze.tmj", "--out", "out"])
}

pub fn play(entities: usize) -> Contender {
    let entity = r#"{"components": {"transform": {"position": [9, 9]}, "sprite": {"image": "dot"}}}"#;
    let scene = format!(r#"{{"entities": [{}]}}"#, vec![entity; entities].join(",\n"));
    let folder = Folder::new([480, 270], json!({"entities": entities})).file("scenes/main.json", scene);
    commands(folder, &["play", ".", "--target", "framebuffer", "--ticks", "1"])
}
