//! Sheets, nine-slices, clips and loading in play, as whole games on the headless target.

mod aseprite;
mod clips;
mod commands;
mod faults;
mod memory;
mod nine_slice;
mod sheets;

use brimful_engine::memory::{Limit, Region};
use brimful_host::Console;
use brimful_testkit::{Fixture, screen};
use serde_json::{Value, json};

fn rect([x, y, w, h]: [i32; 4]) -> Value {
    json!({"x": x, "y": y, "w": w, "h": h})
}

/// `base` with the keys of `more`.
fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// An entity with `sprite` at `position`.
fn placed(position: [i32; 2], sprite: Value) -> Value {
    json!({"components": {"transform": {"position": position}, "sprite": sprite}})
}

/// The screen of a game that shows one frame of the sheet `s` at its top left.
#[track_caller]
fn shown(game: &Fixture, frame: &str) -> Vec<String> {
    let sprite = json!({"sheet": "s", "frame": frame, "pivot": [0, 0]});
    screen(&mut game.clone().entities(json!([placed([0, 0], sprite)])).boot())
}

/// A game of one pixel, with a sheet `s` of one-pixel frames that are named after their colours.
fn letters() -> Fixture {
    Fixture::new(1, 1)
        .picture("sprites/s.png", &["RGBYMW"])
        .json("sprites/s.json", json!({"grid": 1, "names": ["R", "G", "B", "Y", "M", "W"]}))
}

/// Makes the scene one entity, named `it`, that plays `clip` of `animations`.
fn playing(game: Fixture, animations: &str, clip: &str) -> Fixture {
    let animator = json!({"animations": animations, "play": clip});
    game.entities(json!([{"name": "it", "components": {"sprite": {"pivot": [0, 0]}, "animator": animator}}]))
}

/// The first pixel now and after each further tick, `count` in all.
fn film(console: &mut Console, count: usize) -> String {
    let mut frame = |_| {
        let letter = screen(console)[0].chars().next().unwrap();
        console.run(1);
        letter
    };
    (0..count).map(&mut frame).collect()
}

fn used(console: &Console, region: Region) -> usize {
    console.engine.regions().find(|usage| usage.limit == Limit::Region(region)).unwrap().used
}
