use crate::showcase;
use brimful_testkit::{Fixture, brimful};
use serde_json::json;

#[test]
fn check_lists_the_faults_of_files_that_no_scene_reaches() {
    let folder = (showcase().file("archetypes/unused.json", "{\n \"extend\": \"x\"}"))
        .file("scenes/other.json", "{\"entities\": [{\"archetype\": \"unused\"}],\r\n\"backgruond\": 1}")
        .file("sprites/torn.png", "PNG")
        .file("replays/bad.replay", "brimful replay 1\n3 +jump\n")
        .file("sprites/.DS_Store", "")
        .folder();
    let ran = brimful!(folder, "check", ".").exits(1);
    let places = Vec::from_iter(ran.stderr.lines().map(|line| line.split_once(": ").unwrap().0));
    assert_eq!(
        places,
        [
            "archetypes/unused.json:2:2",
            "scenes/other.json:2:1",
            "sprites/torn.png:1:1",
            "replays/bad.replay:2:3"
        ]
    );
}

#[test]
fn check_passes_a_picture_that_is_over_budget_but_unused() {
    let fixture = Fixture::new(4, 4)
        .painted("sprites/huge.png", [300, 300], |_, _| brimful_engine::Color::WHITE)
        .config("memory", json!({"sprites": 0}));
    assert_eq!(brimful!(fixture.folder(), "check", ".").exits(0).stdout, "no faults in 3 files\n");
}

#[test]
fn check_finds_a_scene_too_large_to_draw() {
    let ran =
        brimful!(showcase().config("memory", json!({"frame": "1 KiB"})).folder(), "check", ".").exits(1);
    assert!(ran.stderr.starts_with("scenes/graded.json:1:1: `memory.frame` is "), "{}", ran.stderr);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_game_folder_is_not_followed() {
    let (outside, folder) = (showcase().folder(), Fixture::new(4, 4).folder());
    std::os::unix::fs::symlink(
        outside.path().join("scenes/main.json"),
        folder.path().join("scenes/out.json"),
    )
    .unwrap();
    let ran = brimful!(folder, "check", ".").exits(1);
    assert_eq!(ran.stderr, "scenes/out.json:1:1: cannot read this file: it is outside the game folder\n");
}
