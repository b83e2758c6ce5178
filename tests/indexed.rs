//! Frames at a byte a pixel, and materials that swap colours.

use brimful_engine::assets::Material;
use brimful_engine::prelude::*;
use brimful_testkit::{Fixture, heap_calls_in, screen};
use serde_json::{Value, json};

/// The colour of this number. Every seventh is translucent.
fn color(number: u32) -> Color {
    let alpha = if number % 7 == 6 { 160 } else { 255 };
    Color::rgba((number % 64 * 4) as u8, (number / 64 * 40) as u8, 200, alpha)
}

fn sprite(image: &str, position: [f32; 2], material: Option<&str>) -> Value {
    let sprite = json!({"image": image, "pivot": [0, 0], "material": material});
    json!({"components": {"transform": {"position": position}, "sprite": sprite}})
}

fn sprite_bytes(game: &Fixture, indexed: bool) -> usize {
    game.clone().config("indexed", json!(indexed)).boot().engine.assets().marks().sprites.bytes()
}

/// Pictures with few colours and with too many, in every kind of material and placement.
fn gallery() -> Fixture {
    let swap =
        json!({"#0000c8": "#0400c8", "#0400c8": "#0000c8", "#0800c8": "#ffff0080", "#1800c8a0": "#ffffff"});
    let materials = [
        json!({}),
        json!({"swap": swap}),
        json!({"swap": swap, "filter": "bilinear", "hue": 40}),
        json!({"blend": "add", "swap": {"#0c00c8": "#00000000"}}),
        json!({"blend": "multiply", "filter": "bilinear"}),
    ];
    let (mut game, mut entities) = (Fixture::new(200, 150), Vec::new());
    for (row, colors) in [3, 20, 33, 256, 257].into_iter().enumerate() {
        let image = format!("of_{colors}");
        game = game.painted(&format!("sprites/{image}.png"), [23, 21], |x, y| color((y * 23 + x) % colors));
        for (column, material) in materials.iter().enumerate() {
            game = game.json(&format!("materials/{column}.json"), material.clone());
            for (rotation, scale) in [(0, [1.0, 1.0]), (0, [-0.7, 1.3]), (90, [1.0, 1.0]), (25, [0.6, 0.6])] {
                let position = [18.0 + column as f32 * 38.0, row as f32 * 30.0];
                let mut entity = sprite(&image, position, Some(&column.to_string()));
                entity["components"]["transform"] =
                    json!({"position": position, "rotation": rotation, "scale": scale});
                entities.push(entity);
            }
        }
    }
    game.entities(json!(entities))
}

#[test]
fn indexing_changes_no_pixel_and_makes_no_heap_call() {
    let [mut plain, mut indexed] = [false, true].map(|on| gallery().config("indexed", json!(on)).boot());
    assert_eq!(heap_calls_in(|| _ = indexed.draw()), 0);
    assert!(plain.draw() == indexed.draw());
    assert_eq!(plain.engine.state_hash(), indexed.engine.state_hash());
    let [before, after] = [&plain, &indexed].map(|console| console.engine.assets().marks().sprites.bytes());
    assert!(after < before * 6 / 10, "{after} of {before}");
}

#[cfg(feature = "desktop")]
#[test]
fn both_renderers_index_and_swap_alike() {
    for indexed in [false, true] {
        let folder = gallery().config("indexed", json!(indexed)).folder();
        brimful_testkit::brimful!(folder, "parity", ".", "--ticks", "1").exits(0);
    }
}

#[test]
fn frames_share_a_palette_of_exactly_their_colours() {
    let (mut game, mut entities) = (Fixture::new(16 * 99, 16), Vec::new());
    for tile in 0..99 {
        // Each has 3 of 20 colours, in a pattern of its own.
        let color_at = |x, y| color((tile + u32::from(y * 16 + x > tile) + u32::from(y == 15)) % 20);
        game = game.painted(&format!("sprites/{tile}.png"), [16, 16], color_at);
        entities.push(sprite(&tile.to_string(), [tile as f32 * 16.0, 0.0], None));
    }
    let game = game.entities(json!(entities));
    let (plain, indexed) = (sprite_bytes(&game, false), sprite_bytes(&game, true));
    assert_eq!((plain, indexed), (99 * 1024, 99 * (4 + 256) + 4 + 20 * 4));
    let mut console = game.clone().config("indexed", json!(true)).boot();
    let savings = console.engine.assets().savings();
    assert_eq!((savings.indexed_bytes, savings.shared_bytes), (plain - indexed, 0));
    assert!(console.draw() == game.boot().draw());
}

#[test]
fn a_frame_is_never_larger_than_as_rgba() {
    for (size, colors) in
        [([1, 1], 1), ([2, 2], 1), ([3, 3], 9), ([16, 16], 190), ([16, 16], 191), ([40, 40], 257)]
    {
        let game = Fixture::new(1, 1)
            .painted("sprites/a.png", size, |x, y| color((y * size[0] + x) % colors))
            .entities(json!([sprite("a", [0.0; 2], None)]));
        let (area, colors) = ((size[0] * size[1]) as usize, colors as usize);
        let indexed = if colors <= 256 { 8 + area.next_multiple_of(4) + 4 * colors } else { usize::MAX };
        assert_eq!(sprite_bytes(&game, true), indexed.min(4 * area), "{size:?} in {colors} colours");
    }
}

#[test]
fn a_palette_outlasts_the_scenes_above_its_own() {
    let mut console = (Fixture::new(8, 2).config("indexed", json!(true)))
        .picture("sprites/low.png", &["RRRRGGGG"; 2])
        .picture("sprites/high.png", &["RRGGBBYY"; 2])
        .entities(json!([sprite("low", [0.0; 2], None)]))
        .json("scenes/above.json", json!({"entities": [sprite("high", [0.0; 2], None)]}))
        .boot();
    let marks = console.engine.assets().marks();
    console.context().push_scene("above");
    console.run(1);
    assert_eq!(screen(&mut console), ["RRGGBBYY"; 2]);
    console.context().pop_scene();
    console.run(1);
    assert_eq!((console.engine.assets().marks(), screen(&mut console)), (marks, vec!["RRRRGGGG".into(); 2]));
}

fn stripes(material: Value) -> Fixture {
    (Fixture::new(8, 2)
        .picture("sprites/stripes.png", &["RRGGBBWW"; 2])
        .json("materials/team.json", material))
    .entities(json!([sprite("stripes", [0.0; 2], Some("team"))]))
}

#[test]
fn files_and_code_swap_colours_whether_or_not_frames_are_indexed() {
    let [red, blue] = [0xff0000, 0x0000ff].map(Color::hex);
    let game = stripes(json!({"swap": {"#ff0000": "#00ff00", "#00ff00": "#ff0000", "#ffffff": "#00000000"}}));
    for indexed in [false, true] {
        let mut console = game.clone().config("indexed", json!(indexed)).boot();
        assert_eq!(screen(&mut console)[0], "GGRRBB..");
        console.context().set_material("team", Material { hue: 120.0, ..Material::PLAIN });
        assert_eq!(screen(&mut console)[0], "BBGGRR..");
        console.context().reset_material("team");

        let hash = console.engine.state_hash();
        assert_eq!(heap_calls_in(|| assert!(console.context().set_swap("team", &[(blue, red)]))), 0);
        assert_ne!(console.engine.state_hash(), hash);
        assert!(!console.context().set_swap("team", &[(red, blue); 65]));
        assert_eq!(screen(&mut console)[0], "RRGGRRWW");
        console.context().reset_material("team");
        assert_eq!((console.engine.state_hash(), &screen(&mut console)[0][..]), (hash, "GGRRBB.."));
    }
}

#[test]
fn a_bad_swap_is_a_fault() {
    for (swap, fault) in [
        (r##"{"red": "#00ff00"}"##, r##"1:11: "red" is not a colour such as "#rrggbb" or "#rrggbbaa""##),
        (
            r##"{"#ff000000": "#00ff00"}"##,
            r##"1:11: "#ff000000" is clear, and only visible colours can be swapped"##,
        ),
        (r##"{"#ff0000": "#00ff00", "#FF0000": "#0000ff"}"##, r##"1:33: "#FF0000" is swapped twice"##),
    ] {
        let game = stripes(json!({})).file("materials/team.json", format!(r#"{{"swap": {swap}}}"#));
        assert_eq!(game.faults(), format!("materials/team.json:{fault}"));
    }
}
