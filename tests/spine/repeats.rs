//! The loader copies an entity that repeats an earlier one but for its transform's numbers.

use brimful_engine::prelude::*;
use brimful_engine::world::Random;
use brimful_testkit::Fixture;
use serde_json::json;

/// Each `#` is a number.
const SHAPES: [&str; 14] = [
    r#""archetype":"a","components":{"transform":{"position":[#,#]}}"#,
    r#""archetype":"b","components":{"transform":{"position":[#,#]}}"#,
    r#""archetype":"a","components":{"transform":{"position":[#,#]},"sprite":{"flip_x":true}}"#,
    r#""archetype":"a","components":{"sprite":{"pivot":[#,0]},"transform":{"rotation":#}}"#,
    r#""archetype":"a","components":{"transform":{"scale":[#, #],"rotation": #,"position":[ # ,#]}}"#,
    r#""archetype":"a","components":{"transform":{"position":[#,#]},"transform":{"scale":[#,#]}}"#,
    r#""archetype":"a","components":{"transform":{"position":[#,#]},"transform":null}"#,
    r#""archetype":"a","components":{"transform":{"position":[#,#]},"sprite":null}"#,
    r#""components":{"transform":{"position":[#,#]}},"archetype":"b""#,
    r#""components":{"transform":{"position":[#,#]},"sprite":{"image":"dot"}}"#,
    r#""archetype":"a","parent":"root","components":{"transform":{"position":[#,#]}}"#,
    r#""archetype":"kept","components":{"transform":{"position":[#,#]}}"#,
    r#""archetype":"a","components":{"transform":{}}"#,
    r#""archetype":"b""#,
];
const NUMBERS: [&str; 10] =
    ["0", "-0", "1", "12", "-7", "0.25", "1e2", "-1.5E-1", "16777217", "123456789012345678901"];

fn pick<'a>(random: &mut Random, choices: &[&'a str]) -> &'a str {
    choices[random.between(0.0..choices.len() as f32) as usize % choices.len()]
}

/// One entity a line. With `apart`, each ends in white space of its own, so that none repeats another.
fn game(entities: &[String], apart: bool) -> Fixture {
    let line = |(number, members): (usize, &String)| {
        format!("{{{members}{}}},\n", " ".repeat(if apart { number } else { 0 }))
    };
    let lines: String = entities.iter().enumerate().map(line).collect();
    Fixture::new(4, 4)
        .picture("sprites/dot.png", &["W"])
        .json(
            "archetypes/a.json",
            json!({"components": {"transform": {"scale": [2, 3]}, "sprite": {"image": "dot"}}}),
        )
        .json("archetypes/b.json", json!({"extends": "a", "components": {"transform": {"rotation": 5}}}))
        .json("archetypes/kept.json", json!({"extends": "a", "persistent": true}))
        .file("scenes/main.json", format!("{{\"entities\": [\n{lines}{{\"name\": \"root\"}}]}}"))
}

fn at(x: &str) -> String {
    SHAPES[0].replacen('#', x, 1).replace('#', "0")
}

#[test]
fn a_repeated_entity_is_what_reading_it_in_full_gives() {
    for seed in 0..4 {
        let mut random = Random::new(seed);
        let mut entity = |_| {
            let mut pieces = pick(&mut random, &SHAPES).split('#');
            let first = pieces.next().unwrap().to_owned();
            pieces.fold(first, |text, piece| text + pick(&mut random, &NUMBERS) + piece)
        };
        let entities = Vec::from_iter((0..600).map(&mut entity));
        let [mut copied, mut read] = [false, true].map(|apart| game(&entities, apart).boot());
        assert_eq!(copied.context().entity_count(), 601);
        assert_eq!(copied.engine.state_hash(), read.engine.state_hash(), "seed {seed}");
    }
}

#[test]
fn a_repeat_takes_its_own_numbers() {
    let mut console = game(&[at("1"), at("25"), at("-0.5")], false).boot();
    let xs =
        Vec::from_iter(console.context().query_mut::<&Transform>().map(|transform| transform.position.x));
    assert_eq!(xs, [1.0, 25.0, -0.5]);
}

#[test]
fn a_fault_in_a_repeat_is_reported_at_its_own_place() {
    for bad in ["01", "1.", "-", "1e39", "1e999", "\"1\"", "null", "", "1,2", "1 1", "+1"] {
        let entities = [at("1"), at(bad), at("3")];
        let faults = game(&entities, false).faults();
        assert!(faults.starts_with("scenes/main.json:3:"), "{bad}: {faults}");
        assert_eq!(faults, game(&entities, true).faults());
    }
    let misspelt = at("1").replace("]}}", "]},\"sprit\":{}}");
    assert_eq!(game(&[misspelt.clone(), misspelt], false).faults().lines().count(), 2);
}

#[test]
fn a_repeat_that_does_not_fit_is_blamed() {
    let fixture = game(&[at("1"), at("2"), at("3")], false).config("memory", json!({"entities": 2}));
    let faults = fixture.faults();
    assert!(faults.starts_with("scenes/main.json:4:1: `memory.entities`"), "{faults}");
}
