//! Whole games on the headless target: loading, scenes, systems and drawing.

mod camera;
mod drawing;
mod faults;
mod loading;
mod materials;
mod repeats;
mod scenes;
mod systems;

use brimful_engine::memory::{Limit, Region, Usage};
use brimful_host::Console;
use serde_json::{Value, json};

/// An entity that shows a picture by its top left corner, with `more` keys in its sprite.
fn sprite_at(image: &str, position: [f32; 2], more: Value) -> Value {
    let mut sprite = json!({"image": image, "pivot": [0, 0]});
    sprite.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    json!({"components": {"transform": {"position": position}, "sprite": sprite}})
}

fn usage(console: &Console, region: Region) -> Usage {
    console.engine.regions().find(|usage| usage.limit == Limit::Region(region)).unwrap()
}
