//! The command's heap calls, counted from outside by glibc's `libmemusage.so`.

use crate::everything::everything;
use brimful_testkit::Ran;
use serde_json::json;
use std::process::Command;

#[test]
fn ten_thousand_ticks_make_no_more_heap_calls_than_a_hundred() {
    let (folder, cache) =
        (everything().config("start", json!("level")).folder(), tempfile::tempdir().unwrap());
    let calls = |ticks| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_brimful"));
        command.current_dir(&folder).env("LD_PRELOAD", "libmemusage.so").env("BRIMFUL_CACHE", cache.path());
        let said = Ran::from(command.args(["play", ".", "--target", "framebuffer", "--ticks", ticks]))
            .exits(0)
            .stderr;
        ["malloc|", "realloc|", "calloc|"].map(|row| {
            let (_, counts) = said.split_once(row).unwrap_or_else(|| panic!("{said}"));
            counts.split_whitespace().find_map(|word| word.parse::<u64>().ok()).unwrap()
        })
    };
    // The first run converts the sounds, and the others stream them from the cache.
    calls("0");
    let few = calls("00100");
    assert!(few[0] > 100, "{few:?}");
    assert_eq!(calls("10000"), few);
}
