//! The `brimful` command, as a user runs it.

mod budget;
mod check;
mod new;
#[cfg(feature = "desktop")]
mod parity;
mod play;
mod resaved;
mod view;

use brimful_engine::Color;
use brimful_testkit::Fixture;
use serde_json::{Value, json};
use std::path::Path;

/// A scene with every way of drawing a sprite or a text, seen through a zoomed camera.
fn showcase() -> Fixture {
    let looks = [
        json!({}),
        json!({"flip_x": true, "tint": "#ffc080"}),
        json!({"flip_y": true, "tint": "#80ff8090", "layer": 1}),
        json!({"blend": "add", "pivot": [0.1, 1]}),
        json!({"material": "smooth"}),
        json!({"material": "shade", "space": "screen"}),
    ];
    let entity = |index: usize| {
        let (position, image) = (
            [index as f32 * 13.3 % 150.0, index as f32 * 29.7 % 90.0],
            ["hard", "soft", "solid"][index / 6 % 3],
        );
        let (rotation, scale) = ([0.0, 45.0, 90.0, 203.7][index / 18 % 4], [1.0, 2.5, 0.6][index / 72]);
        let mut sprite = looks[index % 6].clone();
        sprite["image"] = image.into();
        json!({"components": {"transform": {"position": position, "rotation": rotation, "scale": [scale, 1.0]}, "sprite": sprite}})
    };
    let text = json!({"components": {"text": {"value": "Parity, déjà vu", "style": {"color": "#ffff00c0"}}}});
    let camera = json!({"components": {"transform": {"position": [75.3, 45.1]}, "camera": {"zoom": 1.5}}});
    let entities = Vec::from_iter((0..216).map(entity).chain([text, camera]));
    let color = |x: u32, y: u32| Color::hex((x * 0x150b03 + y * 0x021119) & 0xffffff);
    (Fixture::new(240, 135).painted("sprites/solid.png", [7, 5], color))
        .painted("sprites/hard.png", [12, 11], |x, y| {
            color(x, y).with_alpha(if (x + y) % 3 == 0 { 0 } else { 255 })
        })
        .painted("sprites/soft.png", [15, 16], |x, y| color(x, y).with_alpha((x * y) as u8))
        .json("materials/smooth.json", json!({"filter": "bilinear", "hue": 70, "flash": "#ffffff40"}))
        .json("materials/shade.json", json!({"blend": "multiply", "gray": 0.5}))
        .json("scenes/main.json", json!({"background": "#203048", "y_sort": [0], "entities": entities}))
        .json("scenes/graded.json", json!({"grade": "smooth", "entities": entities}))
}

fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}
