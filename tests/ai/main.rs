//! State machines, patrols, chases, sight and path finding, as a game uses them.

mod flyers;
mod machines;
mod paths;
mod walkers;

use brimful_engine::ai::Brain;
use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_testkit::Fixture;
use serde_json::{Value, json};

const CELL: f32 = 16.0;

/// A game with a map in which `#` is solid, and `entities` on it.
fn level(rows: &[impl AsRef<str>], entities: Value) -> Fixture {
    let (width, height) = (rows[0].as_ref().len(), rows.len());
    let data: Vec<_> =
        rows.iter().flat_map(|row| row.as_ref().bytes()).map(|cell| u8::from(cell == b'#')).collect();
    let solid = json!([{"name": "solid", "type": "bool", "value": true}]);
    let map = json!({"orientation": "orthogonal", "width": width, "height": height, "tilewidth": 16, "tileheight": 16,
        "tilesets": [{"firstgid": 1, "name": "walls", "image": "wall.png", "imagewidth": 16, "imageheight": 16,
            "tilewidth": 16, "tileheight": 16, "tilecount": 1, "columns": 1, "tiles": [{"id": 0, "properties": solid}]}],
        "layers": [{"type": "tilelayer", "name": "walls", "width": width, "height": height, "data": data}]});
    let mut entities = entities.as_array().unwrap().clone();
    entities.push(json!({"components": {"tilemap": {"map": "level"}}}));
    Fixture::new(160, 120)
        .painted("maps/wall.png", [16, 16], |_, _| Color::WHITE)
        .json("maps/level.tmj", map)
        .entities(entities.into())
}

fn cell(column: i32, row: i32) -> Vec2 {
    (vec2(column as f32, row as f32) + 0.5) * CELL
}

fn entity(name: &str, position: Vec2, mut components: Value) -> Value {
    components["transform"] = json!({"position": position.to_array()});
    json!({"name": name, "components": components})
}

fn player(position: Vec2) -> Value {
    entity("player", position, json!({}))
}

/// Makes `state` the only state of the machine `mind`.
fn always(fixture: Fixture, state: Value) -> Fixture {
    fixture.json("machines/mind.json", json!({"states": {"only": state}}))
}

/// The machine `mind` does `state` until `condition`, and is then `done`.
fn until(fixture: Fixture, mut state: Value, mut condition: Value) -> Fixture {
    condition["to"] = "done".into();
    state["transitions"] = json!([condition]);
    fixture.json("machines/mind.json", json!({"states": {"busy": state, "done": {}}}))
}

fn brain(console: &mut Console) -> Brain {
    let cx = console.context();
    cx.get(cx.find("foe").unwrap()).unwrap()
}

fn place(console: &mut Console, name: &str) -> Vec2 {
    let cx = console.context();
    cx.position(cx.find(name).unwrap()).unwrap()
}

fn put(console: &mut Console, name: &str, position: Vec2) {
    let cx = console.context();
    cx.teleport(cx.find(name).unwrap(), position);
}

/// Where the foe is after each tick.
fn track(console: &mut Console, ticks: usize) -> Vec<Vec2> {
    let step = |_| {
        console.run(1);
        place(console, "foe")
    };
    (0..ticks).map(step).collect()
}

/// The least and the greatest of some places, to the nearest pixel.
fn extent(places: &[Vec2]) -> [Vec2; 2] {
    [Vec2::min, Vec2::max].map(|pick| places.iter().copied().reduce(pick).unwrap().round())
}
