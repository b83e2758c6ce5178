//! The command's heap calls, counted from outside by glibc's `libmemusage.so`.

use crate::everything::everything;
use brimful_testkit::{Ran, brimful};
use serde_json::json;
use std::path::Path;
use std::process::Command;

/// The calls of a run on the framebuffer target, in a folder that also holds its sound cache.
fn calls(folder: &Path, arguments: &[&str]) -> [u64; 3] {
    let mut command = Command::new(env!("CARGO_BIN_EXE_brimful"));
    command
        .current_dir(folder)
        .env("LD_PRELOAD", "libmemusage.so")
        .env("BRIMFUL_CACHE", folder.join(".cache"));
    let said = Ran::from(command.args(["play", "--target", "framebuffer"]).args(arguments)).exits(0).stderr;
    let calls = ["malloc|", "realloc|", "calloc|"].map(|row| {
        let (_, counts) = said.split_once(row).unwrap_or_else(|| panic!("{said}"));
        counts.split_whitespace().find_map(|word| word.parse::<u64>().ok()).unwrap()
    });
    assert!(calls[0] > 100, "{calls:?}");
    calls
}

#[test]
fn ten_thousand_ticks_make_no_more_heap_calls_than_a_hundred() {
    let folder = everything().config("start", json!("level")).folder();
    let calls = |ticks| calls(folder.path(), &[".", "--ticks", ticks]);
    // The first run converts the sounds, and the others stream them from the cache.
    calls("0");
    assert_eq!(calls("10000"), calls("00100"));
}

#[test]
fn from_a_cartridge_a_whole_game_makes_no_more_heap_calls_than_its_first_tick() {
    let folder = tempfile::tempdir().unwrap();
    brimful!(folder, "pack", "platformer", "--out", "game.cart").exits(0);
    let calls =
        |game, ticks| calls(folder.path(), &[game, "--replay", "replays/complete.replay", "--ticks", ticks]);
    let replay = include_str!("../../assets/platformer/replays/complete.replay");
    let length = replay.lines().last().and_then(|line| line.strip_suffix(" end")).unwrap();
    assert_eq!(calls("game.cart", length), calls("game.cart", "1"));
}
