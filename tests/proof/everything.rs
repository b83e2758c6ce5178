//! The game in `game/`, whose scene `level` uses every kind of asset and every component. It starts in `porch`.

#[expect(dead_code, reason = "one font is enough here")]
#[path = "../text/maker.rs"]
mod maker;
#[expect(dead_code, reason = "one kind of sound is enough here")]
#[path = "../sound/signal.rs"]
mod signal;

use brimful_engine::prelude::*;
use brimful_host::GameFiles;
use brimful_testkit::Fixture;
use serde_json::{Value, json};
use std::path::Path;

fn written() -> GameFiles {
    GameFiles::folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/proof/game")).unwrap()
}

/// One of the game's JSON files.
pub fn source(path: &str) -> Value {
    serde_json::from_slice(&written().contents(path).unwrap()).unwrap()
}

/// The written files, with pictures, sounds and an outline font made here. `hall` is a scene that needs little.
pub fn everything() -> Fixture {
    let (written, mut game) = (written(), Fixture::new(1, 1));
    for (key, value) in source("game.json").as_object().unwrap() {
        game = game.config(key, value.clone());
    }
    for path in written.paths("").into_iter().filter(|path| path != "game.json") {
        game = game.file(&path, written.contents(&path).unwrap());
    }
    for (name, blue) in
        ["sprites/dot", "sprites/hero", "sprites/packed", "maps/tiles", "fonts/page"].iter().zip(1..)
    {
        // Every other picture has few enough colours to be indexed. The skips keep its frames distinct.
        let step = if blue % 2 == 0 { 128 } else { 8 };
        let color_at =
            |x, y| Color::rgba((step * (x + x / 5)) as u8, (step * (y + y / 5)) as u8, 50 * blue, 255);
        game = game.painted(&format!("{name}.png"), [32, 32], color_at);
    }
    game.file("fonts/blocks.ttf", maker::blocks().truetype())
        .json("fonts/story.json", json!({"fonts": ["blocks", "small"]}))
        .file("sounds/tune.wav", signal::tone(440.0, 0.03))
        .file("sounds/hum.wav", signal::tone(110.0, 0.02))
        .picture("sprites/speck.png", &["R"])
        .json(
            "scenes/hall.json",
            json!({"entities": [{"components": {"transform": {}, "sprite": {"image": "speck"}}}]}),
        )
}
