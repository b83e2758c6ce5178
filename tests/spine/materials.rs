use crate::sprite_at;
use brimful_engine::assets::Material;
use brimful_engine::prelude::*;
use brimful_testkit::{Fixture, heap_calls_in, screen};
use serde_json::{Value, json};

/// Red and white, in a material, beside plain red.
fn game(material: Value) -> Fixture {
    let entities = [
        sprite_at("dots", [0.0, 0.0], json!({"material": "look"})),
        sprite_at("dots", [2.0, 0.0], json!({})),
    ];
    (Fixture::new(3, 1).picture("sprites/dots.png", &["RW"]).json("materials/look.json", material))
        .json("scenes/main.json", json!({"background": "#8080ff", "entities": entities}))
}

#[test]
fn each_field_of_a_material_has_its_effect() {
    for (material, expected) in [
        (json!({}), [0xff0000, 0xffffff]),
        (json!({"hue": 120}), [0x00ff00, 0xffffff]),
        (json!({"gray": 1}), [0x363636, 0xfefefe]),
        (json!({"flash": "#0000ff"}), [0x0000ff, 0x0000ff]),
        (json!({"flash": "#ffffff80"}), [0xff8080, 0xffffff]),
        (json!({"matrix": [[-1, 0, 0, 1], [0, -1, 0, 1], [0, 0, -1, 1]]}), [0x00ffff, 0x000000]),
        (json!({"blend": "add"}), [0xff80ff, 0xffffff]),
        (json!({"blend": "multiply"}), [0x800000, 0x8080ff]),
    ] {
        assert_eq!(
            game(material.clone()).boot().draw(),
            [expected[0], expected[1], 0xff0000].map(Color::hex),
            "{material}"
        );
    }
}

#[test]
fn bilinear_mixes_neighbours_and_clamps_at_the_edge() {
    let mut entity = sprite_at("dots", [0.0, 0.0], json!({"material": "look"}));
    entity["components"]["transform"]["scale"] = json!([2, 1]);
    let mut console = game(json!({"filter": "bilinear"}))
        .config("screen", json!({"width": 4, "height": 1}))
        .entities(json!([entity]))
        .boot();
    assert_eq!(console.draw(), [0xff0000, 0xff4040, 0xffbfbf, 0xffffff].map(Color::hex));
}

#[test]
fn code_changes_and_makes_materials_as_state_with_no_heap_call() {
    let mut console = game(json!({"hue": 120})).boot_with(|game| {
        game.draw(|_, canvas| canvas.material("made").rect(vec2(2.0, 0.0), Vec2::ONE, Color::WHITE));
    });
    let hash = console.engine.state_hash();
    let calls = heap_calls_in(|| {
        let cx = console.context();
        assert!(cx.set_material("look", Material { hue: 240.0, ..cx.material("look").unwrap() }));
        assert!(cx.set_material("made", Material::flash(Color::hex(0xffff00), 1.0)));
        console.draw();
    });
    assert_eq!((screen(&mut console), calls), (vec!["BWY".into()], 0));
    assert_ne!(console.engine.state_hash(), hash);
    console.context().reset_material("look");
    assert_eq!(screen(&mut console), ["GWY"]);
}

#[test]
fn a_scene_grades_the_screen_and_a_fade_goes_on_top() {
    let scene = json!({"background": "#ff0000", "grade": "look"});
    let mut console = game(json!({"hue": 120})).json("scenes/main.json", scene).boot();
    assert_eq!(screen(&mut console), ["GGG"]);
    console.context().fade(Color::BLACK, 0.5);
    assert_eq!(console.draw()[0], Color::hex(0x007f00));
    console.context().fade(Color::BLACK, 0.0);
    assert_eq!(screen(&mut console), ["GGG"]);
}

#[test]
fn a_misspelt_material_key_is_a_fault() {
    assert_eq!(
        game(json!({"grey": 1})).faults(),
        "materials/look.json:1:2: unknown key \"grey\"; did you mean \"gray\"?"
    );
}
