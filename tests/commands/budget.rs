use crate::{read_json, showcase};
use brimful_testkit::{Fixture, brimful};
use serde_json::{Value, json};
use std::path::Path;

const NOTHING: &str =
    r#"{"frame": 0, "scratch": 0, "scene": 0, "sprites": 0, "text": 0, "entities": 0, "voices": 0}"#;

fn replay(scene: &str) -> String {
    format!("brimful replay 1\nscene {scene}\n10 end\n")
}

/// The showcase, with a replay of each scene.
fn played() -> Fixture {
    showcase().file("replays/main.replay", replay("main")).file("replays/graded.replay", replay("graded"))
}

fn with_memory(fixture: Fixture, memory: &str) -> Fixture {
    fixture.config("memory", serde_json::from_str(memory).unwrap())
}

fn survey(folder: &impl AsRef<Path>, status: i32) -> Value {
    serde_json::from_str(&brimful!(folder, "budget", ".", "--json").exits(status).stdout).unwrap()
}

#[test]
fn the_survey_names_the_peak_its_scene_its_owners_and_what_was_saved() {
    let sprites = |images: &[&str]| json!({"entities": Vec::from_iter(images.iter().map(|image| json!({"components": {"sprite": {"image": image}}})))});
    let folder = (Fixture::new(4, 4)
        .picture("sprites/a.png", &["RGB ", "    "])
        .picture("sprites/twin.png", &["RGB"])
        .picture("sprites/b.png", &["R"]))
    .json("scenes/main.json", sprites(&["b"]))
    .json("scenes/big.json", sprites(&["a", "twin", "b"]))
    .folder();
    let survey = survey(&folder, 0);
    let owners = json!([{"name": "a", "bytes": 12}, {"name": "b", "bytes": 4}]);
    assert_eq!(
        survey["regions"]["sprites"],
        json!({"capacity": 2 << 20, "peak": 16, "scene": "big", "exact": true, "owners": owners})
    );
    assert_eq!(survey["scenes"]["big"]["saved"], json!({"trimming": 20, "sharing": 12, "indexing": 0}));
    assert_eq!(survey["scenes"]["main"]["regions"]["sprites"]["peak"], 4);
    let text = brimful!(folder, "budget", ".").exits(0).stdout;
    assert!(text.contains("Scene \"big\" (loaded, not played)") && text.contains("a 12 B, b 4 B"), "{text}");
}

#[test]
fn from_nothing_fit_gives_a_budget_that_holds_and_is_tight_and_stays() {
    let folder = with_memory(played(), NOTHING).folder();
    assert!(
        brimful!(folder, "budget", ".")
            .exits(1)
            .stderr
            .contains("`memory.entities` is 218 short in the scene")
    );
    let said = brimful!(folder, "budget", ".", "--fit").exits(0).stdout;
    assert!(
        said.contains("content (exact)") && said.contains("the play seen") && said.contains("20% on play"),
        "{said}"
    );
    brimful!(folder, "play", ".", "--target=framebuffer", "--replay=replays/main.replay", "--report=r.json")
        .exits(0);
    let memory = &read_json(folder.path().join("r.json"))["memory"];
    let peaks: u64 =
        memory["regions"].as_object().unwrap().values().map(|region| region["peak"].as_u64().unwrap()).sum();
    assert!(memory["total"].as_u64().unwrap() * 4 <= peaks * 5, "{memory}");

    let fitted = std::fs::read(folder.path().join("game.json")).unwrap();
    brimful!(folder, "budget", ".", "--fit").exits(0);
    assert_eq!(std::fs::read(folder.path().join("game.json")).unwrap(), fitted);
}

#[test]
fn fit_keeps_every_other_byte() {
    let head = "\u{feff}{\r\n\t\"title\" : \"memory\\u00e9 {\\\"memory\\\": 1}\",\r\n\t\"start\":\"main\"";
    let key = ",\r\n\t\"memory\": ";
    for (memory, tail) in
        [("{\"voices\": 3.0, \"total\": \"9 MiB\"}", " ,\"seed\":1e0}\r\n\r\n"), ("", "\r\n}")]
    {
        let folder = played()
            .file("game.json", [head, if memory.is_empty() { "" } else { key }, memory, tail].concat())
            .folder();
        brimful!(folder, "budget", ".", "--fit").exits(0);
        let text = std::fs::read_to_string(folder.path().join("game.json")).unwrap();
        let written =
            text.strip_prefix(&[head, key].concat()).and_then(|rest| rest.strip_suffix(tail)).expect(&text);
        assert!(
            written.starts_with("{\r\n\t\t\"")
                && written.ends_with("\r\n\t}")
                && !written.replace("\r\n", "").contains('\n'),
            "{written}"
        );
        assert_eq!(
            written.contains("\"voices\": 3.0,\r\n\t\t\"total\": \"9 MiB\""),
            !memory.is_empty(),
            "{written}"
        );
    }
}

#[test]
fn fit_shrinks_nothing_that_depends_on_play_while_a_scene_is_unreached() {
    let folder = played().file("scenes/secret.json", "{}").folder();
    assert!(
        brimful!(folder, "budget", ".", "--fit").exits(0).stdout.contains("No replay reaches \"secret\"")
    );
    let kept = survey(&folder, 0);
    let capacities = |survey: &Value| {
        [&survey["regions"]["frame"], &survey["pools"]["memory.components.camera"]]
            .map(|line| line["capacity"].as_u64())
    };
    assert_eq!(capacities(&kept), [Some(768 << 10), Some(2048)]);
    assert!(kept["regions"]["sprites"]["capacity"].as_u64() < Some(4096));

    brimful!(folder, "budget", ".", "--fit", "--bot", "1", "--ticks", "5").exits(0);
    assert!(capacities(&survey(&folder, 0)).iter().zip(capacities(&kept)).all(|(now, before)| *now < before));
}

#[test]
fn fit_leaves_room_for_an_overlay_on_any_scene() {
    let scene = |image: &str, show_below: bool| json!({"show_below": show_below, "entities": [{"components": {"sprite": {"image": image}}}]});
    let folder = (Fixture::new(4, 4)
        .json("scenes/main.json", scene("level", false))
        .json("scenes/pause.json", scene("menu", true)))
    .painted("sprites/level.png", [64, 64], |_, _| brimful_engine::Color::WHITE)
    .painted("sprites/menu.png", [64, 64], |_, _| brimful_engine::Color::BLACK)
    .folder();
    brimful!(folder, "budget", ".", "--fit").exits(0);
    assert_eq!(read_json(folder.path().join("game.json"))["memory"]["sprites"], "34 KiB");
}

#[test]
fn a_budget_over_the_device_is_an_error_and_fit_then_writes_nothing() {
    let fixture = with_memory(played(), r#"{"total": "16 KiB"}"#);
    let faults = fixture.faults();
    assert!(
        faults.starts_with("game.json:1:") && faults.contains("over the `memory.total` of 16 KiB"),
        "{faults}"
    );
    let folder = fixture.folder();
    assert_eq!(survey(&folder, 1)["device"], 16 << 10);
    brimful!(folder, "budget", ".", "--fit").exits(1);
    assert_eq!(read_json(folder.path().join("game.json"))["memory"], json!({"total": "16 KiB"}));
}

#[test]
fn the_picture_has_the_map_and_the_timeline_and_keeps_text_as_text() {
    let folder = played().config("title", json!("<b> & \u{1}")).folder();
    brimful!(folder, "budget", ".", "--svg", "map.svg").exits(0);
    let text = std::fs::read_to_string(folder.path().join("map.svg")).unwrap();
    let picture = roxmltree::Document::parse(&text).unwrap();
    let words = Vec::from_iter(
        picture.descendants().filter_map(|node| node.is_text().then(|| node.text()).flatten()),
    );
    assert!(
        ["<b> & \u{fffd}: ", "soft ", "Use during replays/"]
            .iter()
            .all(|start| words.iter().any(|word| word.starts_with(start))),
        "{words:?}"
    );
}

#[test]
fn a_peak_belongs_to_the_scene_that_was_left_and_not_the_one_entered() {
    let menu = json!({"name": "menu", "components": {"menu": {"cancel": {"replace": "after"}}, "sprite": {"image": "big"}}});
    let actions = ["up", "down", "left", "right", "choose", "click", "cancel"]
        .map(|name| (format!("menu_{name}"), json!([])));
    let folder = (Fixture::new(4, 4)
        .entities(json!([menu]))
        .picture("sprites/big.png", &["RGB"])
        .file("scenes/after.json", "{}"))
    .config("input", json!({"actions": Value::from_iter(actions)}))
    .file("replays/leave.replay", "brimful replay 1\n3 +menu_cancel\n9 end\n")
    .folder();
    let survey = survey(&folder, 0);
    let after = &survey["scenes"]["after"];
    assert_eq!(
        [&after["played"], &after["regions"]["sprites"]["peak"], &survey["regions"]["sprites"]["scene"]],
        [&json!(true), &json!(0), &json!("main")]
    );
}
