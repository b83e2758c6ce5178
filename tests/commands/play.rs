use crate::{read_json, showcase};
use brimful_host::hash_pixels;
use brimful_testkit::{Fixture, brimful, read_png};
use serde_json::json;

#[test]
fn a_run_writes_its_screenshot_and_its_report() {
    let folder = showcase().config("memory", json!({"sprites": "64 KiB"})).folder();
    brimful!(
        folder,
        "play",
        ".",
        "--target",
        "framebuffer",
        "--ticks",
        "3",
        "--screenshot",
        "out/a.png",
        "--report",
        "a.json"
    )
    .exits(0);
    let (report, (width, pixels)) =
        (read_json(folder.path().join("a.json")), read_png(&folder.path().join("out/a.png")));
    assert_eq!((width, &pixels[..]), (240, showcase().boot().draw()));
    assert_eq!(report["frame_hash"], format!("{:016x}", hash_pixels(&pixels)));
    let facts = ["ticks", "scene", "entities", "heap_calls_in_play"].map(|key| report[key].clone());
    assert_eq!(facts, [json!(3), json!("main"), json!(218), json!(0)]);
    let regions = report["memory"]["regions"].as_object().unwrap();
    assert_eq!(regions["sprites"]["capacity"], 65536);
    assert_eq!(
        report["memory"]["total"],
        regions.values().map(|region| region["capacity"].as_u64().unwrap()).sum::<u64>()
    );
}

#[test]
fn a_recorded_bot_replays_to_the_same_state() {
    let input = json!({"actions": {"jump": ["space"]}, "axes": {"move_x": {"positive": ["right"]}}});
    let folder = showcase().config("input", input).folder();
    let state = |name: &str| read_json(folder.path().join(name))["state_hash"].clone();
    let play = ["play", ".", "--target=framebuffer"];
    brimful!(
        folder,
        play[0],
        play[1],
        play[2],
        "--bot=4",
        "--ticks=200",
        "--scene=graded",
        "--record=run.replay",
        "--report=a"
    )
    .exits(0);
    brimful!(folder, play[0], play[1], play[2], "--replay=run.replay", "--report=b").exits(0);
    brimful!(folder, play[0], play[1], play[2], "--bot=5", "--ticks=200", "--scene=graded", "--report=c")
        .exits(0);
    assert_eq!(state("a"), state("b"));
    assert_ne!(state("a"), state("c"));
}

#[test]
fn a_shortfall_in_play_is_logged_once_and_fails_a_bounded_run() {
    let folder = showcase().config("memory", json!({"frame": "1 KiB"})).folder();
    let ran = brimful!(folder, "play", ".", "--target", "framebuffer", "--ticks", "20", "--report", "r.json")
        .exits(1);
    assert_eq!(ran.stderr.matches("short building the draw list").count(), 1, "{}", ran.stderr);
    assert_eq!(read_json(folder.path().join("r.json"))["ticks"], 20);
}

#[test]
fn wrong_usage_exits_with_2_and_bad_content_with_1() {
    let folder = Fixture::new(4, 4).folder();
    assert!(
        brimful!(folder, "play", ".", "--target", "framebuffer")
            .exits(2)
            .stderr
            .contains("--ticks or --replay")
    );
    brimful!(folder, "play", "--ticks", "soon").exits(2);
    assert!(
        brimful!(folder, "check", "nowhere")
            .exits(1)
            .stderr
            .contains("there is no game folder or cartridge nowhere; built in: platformer")
    );
    assert!(brimful!(folder, "check", "scenes").exits(1).stderr.contains("it has no game.json"));
    assert!(
        brimful!(folder, "play", ".", "--target=framebuffer", "--ticks=0", "--scene=mian")
            .exits(1)
            .stderr
            .contains("did you mean \"main\"?")
    );
}

#[test]
fn an_existing_path_wins_over_a_built_in_name() {
    let folder = Fixture::new(4, 4)
        .file("platformer/game.json", "{\"start\": \"mine\"}")
        .file("platformer/scenes/mine.json", "{}")
        .folder();
    brimful!(folder, "play", "platformer", "--target", "framebuffer", "--ticks", "0", "--report", "r.json")
        .exits(0);
    assert_eq!(read_json(folder.path().join("r.json"))["scene"], "mine");
}
