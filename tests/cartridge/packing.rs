//! What goes into a cartridge, and what the command leaves behind.

use crate::everything::everything;
use crate::{opened, packed};
use brimful_engine::platform::{Color, Files};
use brimful_host::{GameFiles, content_hash};
use brimful_testkit::{Fixture, Ran, brimful};
use serde_json::json;
use std::fs;
use std::path::Path;
use std::process::Command;

fn names_in(folder: impl AsRef<Path>) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()))
}

#[test]
fn the_bytes_depend_on_nothing_but_the_content() {
    let (game, elsewhere) = (everything(), tempfile::tempdir().unwrap());
    let (files, copy) = (game.files(), elsewhere.path().join("another name"));
    // As Windows checks it out, in another order, beside what artists and editors leave.
    let junk =
        ["sprites/hero.aseprite", "scenes/level.json.bak", "scenes/level.json~", "scenes/.#level.json"];
    let junk = junk.into_iter().chain(["maps/yard.tmx", "art/hero.png", "sounds/tune.flac", "Thumbs.db"]);
    let written = files.paths("").into_iter().rev().map(|path| {
        let bytes = files.contents(&path).unwrap();
        let text =
            String::from_utf8(bytes.clone()).map(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
        (path, text.map_or(bytes, String::into_bytes))
    });
    for (path, bytes) in written.chain(junk.map(|path| (path.into(), b"junk".into()))) {
        fs::create_dir_all(copy.join(&path).parent().unwrap()).unwrap();
        fs::write(copy.join(path), bytes).unwrap();
    }
    let (expected, out) = (packed(&game), elsewhere.path().join("game.cart"));
    for cache in ["cold, and then warm", "cold, and then warm", "another name/game.json/unwritable"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_brimful"));
        command.env("BRIMFUL_CACHE", elsewhere.path().join(cache));
        Ran::from(command.arg("pack").arg(&copy).arg("--out").arg(&out)).exits(0);
        assert!(fs::read(&out).unwrap() == expected, "with the cache {cache}");
    }
    brimful!(elsewhere, "pack", "game.cart", "--out", "again.cart").exits(0);
    assert!(fs::read(elsewhere.path().join("again.cart")).unwrap() == expected);
    brimful_host::pack_folder(&copy, &out).unwrap();
    assert!(fs::read(&out).unwrap() == expected);
    assert!(packed(&game.picture("sprites/speck.png", &["G"])) != expected);
}

#[test]
fn a_file_is_packed_if_it_has_an_id_or_another_names_it() {
    let tiles =
        json!({"name": "t", "image": "../art/used.png", "tilewidth": 1, "tileheight": 1, "tilecount": 1});
    let game = Fixture::new(1, 1)
        .json("maps/tiles.tsj", tiles)
        .json("sprites/grid.json", json!({"image": "../art/grid.PNG", "grid": 1}))
        .picture("art/used.png", &["R"])
        .picture("art/grid.PNG", &["GB"])
        .picture("art/unused.png", &["G"])
        .picture("maps/sketch.png", &["B"])
        .picture("sprites/only_code_names_it.png", &["Y"])
        .file("replays/run.replay", "brimful replay 1\n")
        .file("replays/notes.txt", "")
        .file("src/main.rs", "");
    let expected = [
        "art/grid.PNG",
        "art/used.png",
        "game.json",
        "maps/tiles.tsj",
        "replays/run.replay",
        "scenes/main.json",
        "sprites/grid.json",
        "sprites/only_code_names_it.png",
    ];
    let mut cartridge = opened(&game);
    assert_eq!(cartridge.paths(""), expected);
    assert_eq!(content_hash(&mut cartridge), content_hash(&mut game.files()));
}

#[test]
fn a_picture_keeps_every_pixel_in_as_few_bits_as_its_colours_need() {
    for (colors, bits) in [(1, 1), (2, 1), (3, 2), (5, 3), (256, 8), (257, 9), (20_000, 15), (65_537, 32)] {
        // Clear pixels have colours too.
        let color_at = |x: u32, y: u32| {
            let [r, g, b, _] = ((y * 301 + x) % colors).to_le_bytes();
            Color::rgba(r, g, b, r.wrapping_mul(64))
        };
        let mut files = opened(&Fixture::new(1, 1).painted("sprites/a.png", [301, 219], color_at));
        let mut found = Vec::new();
        files.read_picture("sprites/a.png", &mut |picture| found.extend(picture.colors())).unwrap();
        assert!(
            found.into_iter().eq((0..301 * 219).map(|place| color_at(place % 301, place / 301))),
            "{colors}"
        );
        let expected = 301 * 219 * bits / 8 + if bits == 32 { 0 } else { 4 * u64::from(colors) };
        assert!((expected..expected + 16).contains(&files.size("sprites/a.png").unwrap()), "{colors}");
    }
}

#[test]
fn an_accent_is_found_in_either_spelling_and_packs_the_same() {
    let spellings = ["sprites/caf\u{e9}.png", "sprites/cafe\u{301}.png"];
    let [composed, decomposed] = spellings.map(|path| packed(&Fixture::new(1, 1).picture(path, &["R"])));
    assert!(composed == decomposed);
    let mut files = GameFiles::cartridge(composed).unwrap();
    assert!(spellings.iter().all(|path| files.size(path).is_ok()));
    assert_eq!(files.paths("sprites"), spellings[..1]);

    let both = Fixture::new(1, 1).picture(spellings[0], &["R"]).picture(spellings[1], &["G"]);
    let faults = brimful_host::pack(&both.files(), &mut |_| {}).unwrap_err().to_string();
    assert!(faults.contains("another file has the same name"), "{faults}");
}

#[test]
fn packing_shows_progress_and_a_fault_leaves_the_earlier_cartridge() {
    let (folder, out) = (everything().folder(), tempfile::tempdir().unwrap());
    let file = out.path().join("game.cart");
    let ran = brimful!(folder, "pack", ".", "--out", &file).exits(0);
    assert!(ran.stderr.contains("checking 1/") && ran.stderr.contains("packing 1/"), "{ran:?}");
    assert!(ran.stdout.starts_with("wrote "), "{ran:?}");
    let earlier = fs::read(&file).unwrap();

    fs::write(folder.path().join("scenes/hall.json"), r#"{"entities": [{"archetype": "nobody"}]}"#).unwrap();
    let said = brimful!(folder, "pack", ".", "--out", &file).exits(1).stderr;
    assert!(said.contains("scenes/hall.json:1:29: cannot find archetype \"nobody\""), "{said}");
    assert!(fs::read(&file).unwrap() == earlier);
    assert_eq!(names_in(&out), ["game.cart"]);
}

#[test]
fn a_build_script_hears_of_the_faults_that_need_no_code() {
    for (path, fault) in [
        ("sprites/a.png", "sprites/a.png:1:1: cannot pack this file: it is not a PNG"),
        ("sounds/a.wav", "sounds/a.wav:1:1: cannot pack this file"),
        ("maps/a.tmj", "maps/a.tmj:1:1: "),
        ("game.json", "game.json:1:1: "),
    ] {
        let folder = Fixture::new(1, 1).file(path, "?").folder();
        let out = folder.path().join("game.cart");
        let faults = brimful_host::pack_folder(&folder, &out).unwrap_err().to_string();
        assert!(faults.starts_with(fault) && !out.exists(), "{faults}");
    }
}

#[test]
fn the_games_own_files_are_not_overwritten() {
    let folder = Fixture::new(1, 1).folder();
    let said = brimful!(folder, "pack", ".", "--out", "game.json").exits(1).stderr;
    assert!(said.contains("game.json is one of the game's own files"), "{said}");
    for _ in 0..2 {
        brimful!(folder, "pack", ".", "--out", "game.cart").exits(0);
    }
}

/// A limit on the size of files sends a signal in the middle of the write.
#[cfg(unix)]
#[test]
fn a_write_that_is_cut_off_leaves_nothing() {
    let noise = |x: u32, y: u32| Color::hex((y * 99 + x).wrapping_mul(0x9e37_79b9));
    let folder = Fixture::new(1, 1).painted("sprites/a.png", [99, 99], noise).folder();
    let mut shell = Command::new("sh");
    shell.current_dir(&folder).args(["-c", "ulimit -f 8; exec \"$0\" pack . --out out/game.cart"]);
    let said = Ran::from(shell.arg(env!("CARGO_BIN_EXE_brimful"))).exits(1).stderr;
    assert!(said.contains("cannot write out/game.cart"), "{said}");
    assert_eq!(names_in(folder.path().join("out")), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_packed_and_a_hidden_file_is_not_lost_in_silence() {
    let showing = |image| {
        let game = Fixture::new(1, 1).picture("art/coin.png", &["R"]).picture("sprites/.coin.png", &["G"]);
        game.entities(json!([{"components": {"sprite": {"image": image}}}])).folder()
    };
    let (folder, outside) = (showing("shared/coin"), showing("shared/coin"));
    for (target, link) in [("../art".as_ref(), "shared"), (".".as_ref(), "loop"), (outside.path(), "out")] {
        std::os::unix::fs::symlink::<&Path, _>(target, folder.path().join("sprites").join(link)).unwrap();
    }
    brimful!(folder, "pack", ".", "--out", "game.cart").exits(0);
    let packed = GameFiles::cartridge_file(&folder.path().join("game.cart")).unwrap();
    assert_eq!(packed.paths("sprites"), ["sprites/shared/coin.png"]);

    let said = brimful!(showing(".coin"), "pack", ".", "--out", "game.cart").exits(1).stderr;
    assert!(said.contains("not packed") && said.contains("sprites/.coin.png"), "{said}");
}
