use crate::read_json;
use brimful_engine::Color;
use brimful_testkit::{Fixture, brimful, read_png};

#[test]
fn a_picture_is_written_over_the_background_whatever_its_name() {
    let folder = Fixture::new(1, 1).picture("art/é '#1'.v2.PNG", &[" R", "  "]).folder();
    brimful!(folder, "view", "art/é '#1'.v2.PNG", "--out", "out", "--background", "#336699").exits(0);
    let index = read_json(folder.path().join("out/index.json"));
    assert_eq!(index[0]["name"], "é '#1'.v2.PNG");
    let picture = read_png(&folder.path().join("out").join(index[0]["file"].as_str().unwrap()));
    assert_eq!(picture, (2, [0x336699, 0xff0000, 0x336699, 0x336699].map(Color::hex).to_vec()));
}

#[test]
fn a_fault_names_the_file_as_the_user_did() {
    let folder = Fixture::new(1, 1).file("art/torn.png", "x").file("art/level.tmx", "<map>").folder();
    let said = |file| brimful!(folder, "view", file, "--out", "out").exits(1).stderr;
    assert!(said("art/torn.png").starts_with("art/torn.png:1:1: cannot read this file: it is not a PNG"));
    assert!(said("art/level.tmx").contains("save the map as JSON"));
    assert!(!folder.path().join("out").exists());
}
