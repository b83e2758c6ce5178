//! Every kind of the project's own files, saved again as editors and Windows would.

use crate::read_json;
use brimful_testkit::{Fixture, brimful};
use serde_json::{Value, json};

const FONT: &str = "info size=1\ncommon lineHeight=1 base=1\npage id=0 file=tiny.png\nchar id=233 width=2 height=1 xadvance=2\n";
const REPLAY: &str = "replays/walk.replay";

/// The JSON files of a game whose picture and state depend on every one of them.
fn documents() -> Vec<(&'static str, Value)> {
    let input = json!({"actions": {"jump": ["space"]}});
    let hero = json!({
        "transform": {"position": [4, 4]},
        "sprite": {"material": "teinté"},
        "animator": {"animations": "hero", "play": "marche/droite"},
        "brain": {"machine": "guard", "waypoints": [[20, 0]]},
    });
    let label = json!({"components": {"text": {"value": "é/🦊", "style": {"font": "fallback"}}}});
    vec![
        (
            "game.json",
            json!({"start": "main", "screen": {"width": 32, "height": 16}, "memory": {"entities": 8}, "input": input}),
        ),
        ("archetypes/base.json", json!({"components": hero})),
        ("archetypes/héros.json", json!({"extends": "base", "components": {"sprite": {"layer": 2}}})),
        ("scenes/main.json", json!({"background": "#102030", "entities": [{"archetype": "héros"}, label]})),
        ("sprites/hero.json", json!({"image": "hero.png", "grid": 2})),
        (
            "animations/hero.json",
            json!({"sheet": "hero", "animations": {"marche/droite": {"frames": ["0", "1"], "frames per second": 10}}}),
        ),
        ("materials/teinté.json", json!({"hue": 120})),
        (
            "machines/guard.json",
            json!({"start": "walk", "states": {"walk": {"behavior": "patrol", "speed": 30}}}),
        ),
        ("fonts/fallback.json", json!({"fonts": ["tiny"]})),
    ]
}

/// The game, with `respell` writing each document and `resave_text` saving each file.
fn game(respell: fn(&Value) -> String, resave_text: impl Fn(&str, String) -> Vec<u8>) -> Fixture {
    let texts = documents().into_iter().map(|(path, value)| (path, respell(&value)));
    let texts = texts.chain([(REPLAY, "brimful replay 1\n3 +jump\n9 end\n".into())]);
    let fixture = Fixture::new(1, 1)
        .picture("sprites/hero.png", &["RRGG", "RRGB"])
        .picture("fonts/tiny.png", &["WY"])
        .file("fonts/tiny.fnt", FONT);
    texts.fold(fixture, |fixture, (path, text)| fixture.file(path, resave_text(path, text)))
}

fn pretty(value: &Value) -> String {
    format!("{value:#}\n")
}

fn hashes(game: Fixture) -> [Value; 2] {
    let folder = game.folder();
    brimful!(folder, "play", ".", "--target=framebuffer", "--replay", REPLAY, "--report=r").exits(0);
    ["state_hash", "frame_hash"].map(|key| read_json(folder.path().join("r"))[key].take())
}

fn with_numbers_as_floats_and_keys_reversed(value: &Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64()),
        Value::Array(items) => items.iter().map(with_numbers_as_floats_and_keys_reversed).collect(),
        Value::Object(members) => members
            .iter()
            .rev()
            .map(|(key, value)| (key, with_numbers_as_floats_and_keys_reversed(value)))
            .collect(),
        other => other.clone(),
    }
}

fn in_ascii(value: &Value) -> String {
    let escape =
        |unit: u16| if unit < 128 { char::from(unit as u8).to_string() } else { format!("\\u{unit:04X}") };
    String::from_iter(value.to_string().replace('/', "\\/").encode_utf16().map(escape))
}

#[test]
fn harmless_changes_give_the_same_game() {
    let clean = hashes(game(pretty, |_, text| text.into()));
    let windows = game(pretty, |_, text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into());
    let untidy =
        game(pretty, |_, text| format!("\n{}\n\n", text.replace("  ", "\t").replace('\n', " \n")).into());
    let cut_short = game(Value::to_string, |_, text| text.trim_end().into());
    let reordered =
        game(|value| pretty(&with_numbers_as_floats_and_keys_reversed(value)), |_, text| text.into());
    for (number, game) in
        [windows, untidy, cut_short, reordered, game(in_ascii, |_, text| text.into())].into_iter().enumerate()
    {
        assert_eq!(hashes(game), clean, "variant {number}");
    }
}

#[test]
fn other_changes_are_named_in_the_file_that_has_them() {
    type Damage = fn(String) -> Vec<u8>;
    let damages: [(Damage, &str); 4] = [
        (|text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(), "UTF-16"),
        (|text| text.replacen('\n', "\n// a note\n", 1).into(), "no comments"),
        (|text| text.replacen('\n', "\n<<<<<<< HEAD\n", 1).into(), "merge-conflict"),
        (|text| text.replace("\n}\n", ",\n}\n").into(), "trailing comma"),
    ];
    for (damaged, _) in documents() {
        for (damage, cause) in damages {
            let folder =
                game(pretty, |path, text| if path == damaged { damage(text) } else { text.into() }).folder();
            let said = brimful!(folder, "check", ".").exits(1).stderr;
            assert!(
                said.starts_with(&format!("{damaged}:")) && said.lines().next().unwrap().contains(cause),
                "{damaged}: {said}"
            );
        }
    }
}

#[test]
fn an_accent_may_be_composed_in_the_file_name_and_not_in_the_id_or_the_other_way() {
    for (id, name) in [("caf\u{e9}", "cafe\u{301}"), ("cafe\u{301}", "caf\u{e9}")] {
        let fixture = Fixture::new(1, 1).picture(&format!("sprites/{name}.png"), &["R"]);
        brimful!(fixture.entities(json!([{"components": {"sprite": {"image": id}}}])).folder(), "check", ".")
            .exits(0);
    }
}

#[test]
fn a_replay_with_bare_carriage_returns_is_refused_and_not_misread() {
    let folder = game(pretty, |_, text| text.replace('\n', "\r").into()).folder();
    assert!(
        brimful!(folder, "check", ".")
            .exits(1)
            .stderr
            .contains("replays/walk.replay:1:17: this line ends in a bare CR")
    );
}
