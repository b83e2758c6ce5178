//! Follows `docs/tutorial.md` from an empty folder: it writes the page's files, runs its commands, and plays the
//! result.

use brimful_engine::logic::Counter;
use brimful_engine::prelude::*;
use brimful_host::{Console, GameFiles};
use brimful_testkit::{Ran, brimful};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Does what one line of an `sh` block says, with no window.
fn run(line: &str, folder: &mut PathBuf, spare: &Path) {
    let words = Vec::from_iter(line.split_whitespace());
    let windowless: &[&str] = match words[..] {
        ["cd", name] => return folder.push(name),
        ["rm", ..] => {
            return words[1..].iter().for_each(|path| std::fs::remove_file(folder.join(path)).unwrap());
        }
        ["brimful", "play", ..] => &["--target", "framebuffer", "--ticks", "30"],
        ["brimful", "view", ..] => &["--out", spare.to_str().unwrap()],
        ["brimful", ..] => &[],
        _ => panic!("this test cannot run `{line}`"),
    };
    let mut command = Command::new(env!("CARGO_BIN_EXE_brimful"));
    let ran = Ran::from(command.current_dir(folder).args(&words[1..]).args(windowless));
    assert!(ran.status == Some(0) && !ran.stderr.contains("warning"), "`{line}`: {ran:?}");
}

/// Gives the folder that the page ends in.
fn follow(home: &Path) -> PathBuf {
    let (page, mut folder) = (include_str!("../docs/tutorial.md").replace("\r\n", "\n"), home.to_owned());
    for [prose, block] in Vec::from_iter(page.split("```")).as_chunks().0 {
        let (language, text) = block.split_once('\n').unwrap();
        if language == "sh" {
            text.lines().for_each(|line| run(line, &mut folder, &home.join("spare")));
        } else {
            let path =
                prose.trim_end().lines().last().and_then(|line| line.strip_prefix('`')?.strip_suffix("`:"));
            let path = path.unwrap_or_else(|| panic!("no file is named before this block:\n{text}"));
            brimful_host::write_atomically(&folder.join(path), text.as_bytes()).unwrap();
        }
    }
    folder
}

/// A fox that stays where it starts is found by both bats, which go round the walls and are heard.
fn assert_the_bats_hunt(cartridge: &Path) {
    let mut console = Console::boot(GameFiles::cartridge_file(cartridge).unwrap(), |_| {}).unwrap();
    console.run(1);
    console.context().set_volume(Bus::Music, 0.0);
    let (mut nearest, mut heard) = ([f32::MAX; 2], false);
    while console.engine.scene_id() == "main" {
        let cx = console.context();
        assert!(cx.ticks() < 3600, "the fox was never caught");
        let fox = cx.position(cx.find("player").unwrap()).unwrap();
        for ((bat, _), nearest) in cx.query::<(&Transform, &Brain)>().iter().zip(&mut nearest) {
            assert!(!cx.terrain().is_solid(bat.position - 1.0, bat.position + 1.0), "{}", bat.position);
            *nearest = nearest.min(bat.position.distance(fox));
        }
        let is_unhurt = cx.get::<Counter>(cx.find("lives").unwrap()).unwrap().value == 3;
        let is_only_wings = is_unhurt && cx.ticks() > 60;
        heard |= is_only_wings && console.target.sound().iter().any(|frame| frame[0].abs() > 100);
        console.run(1);
    }
    assert_eq!(console.engine.scene_id(), "lost");
    assert!(nearest.iter().all(|&distance| distance < 64.0) && heard, "{nearest:?}, heard: {heard}");
}

#[test]
fn the_tutorial_makes_a_game_that_can_be_won_and_lost_in_the_memory_that_it_says() {
    let home = tempfile::tempdir().unwrap();
    let folder = follow(home.path());
    let cartridge = home.path().join("cellar.cart");
    std::fs::rename(folder.join("cellar.cart"), &cartridge).unwrap();
    let mut from_folder = brimful_cli::replay(&folder, "replays/complete.replay", |_| {}).unwrap();
    std::fs::remove_dir_all(folder).unwrap();

    let replay = "replays/complete.replay";
    brimful!(
        home,
        "play",
        cartridge.as_path(),
        "--target=framebuffer",
        "--replay",
        replay,
        "--report=run.json"
    )
    .exits(0);
    let report: Value =
        serde_json::from_slice(&std::fs::read(home.path().join("run.json")).unwrap()).unwrap();
    assert_eq!(report["scene"], "won");
    assert_eq!(report["state_hash"], format!("{:016x}", from_folder.engine.state_hash()));
    assert!(report["memory"]["total"].as_u64().unwrap() < 256 << 10, "{report}");
    assert_the_bats_hunt(&cartridge);
}
