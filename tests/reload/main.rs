//! Hot reload, the debug panels and traces.

mod archetypes;
mod files;
mod kinds;
mod profiling;
mod samples;
mod scenes;
#[cfg(feature = "editor")]
mod window;

use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_testkit::{Fixture, screen};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Unit {
    speed: u32,
    health: u32,
    armour: Armour,
    friend: Entity,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Armour {
    front: u32,
    back: u32,
}

fn register(game: &mut Game) {
    game.component::<Unit>("unit");
}

fn boot(game: &Fixture) -> Console {
    let mut console = game.boot_with(register);
    // `play` notes births from before the first scene.
    console.engine.track_births().unwrap();
    console.context().restart("main");
    console.change_scene().unwrap();
    console
}

#[track_caller]
fn reload(console: &mut Console, game: &Fixture) {
    console.reload(game.files(), register).unwrap_or_else(|faults| panic!("{faults}"));
}

#[track_caller]
fn named(console: &mut Console, name: &str) -> Entity {
    console.context().find(name).unwrap_or_else(|| panic!("nothing is named {name}"))
}

#[track_caller]
fn get<T: Component>(console: &mut Console, name: &str) -> T {
    let entity = named(console, name);
    console.context().get(entity).unwrap()
}

fn change<T: Component>(console: &mut Console, name: &str, change: impl FnOnce(&mut T)) {
    let entity = named(console, name);
    change(&mut console.context().get_mut::<T>(entity).unwrap());
}

fn sprite(image: &str) -> Value {
    json!({"image": image, "pivot": [0, 0]})
}

/// A game of one row, with a picture of one pixel for each of these colours, and an archetype that shows it.
fn dots(width: u16) -> Fixture {
    ["R", "G", "B"].into_iter().fold(Fixture::new(width, 1), |game, id| {
        let archetype = json!({"components": {"transform": {}, "sprite": sprite(id), "unit": {}}});
        game.picture(&format!("sprites/{id}.png"), &[id]).json(&format!("archetypes/{id}.json"), archetype)
    })
}

fn at(archetype: &str, x: i32) -> Value {
    json!({"archetype": archetype, "components": {"transform": {"position": [x, 0]}}})
}

fn called(name: &str, mut entity: Value) -> Value {
    entity["name"] = name.into();
    entity
}

fn map_of(objects: Value) -> Value {
    let layers = json!([{"name": "things", "objects": objects, "type": "objectgroup"}]);
    json!({"layers": layers, "orientation": "orthogonal", "tileheight": 1, "tilesets": [], "tilewidth": 1})
}

fn row(console: &mut Console) -> String {
    screen(console).remove(0)
}
