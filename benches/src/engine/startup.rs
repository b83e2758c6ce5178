//! `brimful play` in the software window, against a bare SDL2 program that shows one frame in a window of the
//! same size. Each is timed from outside, from its start to its exit after that frame.

use crate::games::{Folder, program, run};
use crate::{Contender, Race};
use serde_json::json;
use std::process::Command;
use std::time::Duration;
use tempfile::TempDir;

/// On the display of `make bench`, its window is 1280x720.
fn game() -> Folder {
    let entities = json!([{"components": {"transform": {}, "sprite": {"image": "dot"}}}]);
    Folder::new([640, 360], json!({})).json("scenes/main.json", json!({"entities": entities}))
}

/// Both programs, ready to show a first frame and so many more.
fn programs(game: &TempDir, more_frames: &str) -> [Command; 2] {
    let (mut ours, mut bare) = (program("brimful"), program("bare_window"));
    ours.arg("play").arg(game.path()).args(["--renderer", "software", "--ticks", more_frames]);
    bare.arg(more_frames);
    [ours, bare]
}

pub fn race() -> Race {
    let game = game().on_disk();
    let [mut ours, mut bare] = programs(&game, "0");
    Race {
        ours: Contender::new("Brimful", move || (run(&mut ours), game.path().exists())),
        peers: vec![Contender::new("bare SDL2", move || run(&mut bare))],
    }
}

/// The most memory that Brimful has resident over half a second of play, and then that of the bare program
/// plus the game's budget. It needs Linux.
pub fn resident_bytes() -> [usize; 2] {
    let budget: usize = game().boot(|_| {}).engine.regions().map(|usage| usage.capacity).sum();
    let game = game().on_disk();
    let [ours, bare] = programs(&game, "30").map(|mut command| {
        // The peak that `wait4` gives would start from this program's own.
        let mut child = command.spawn().expect("a process");
        let peak = || {
            std::thread::sleep(Duration::from_millis(5));
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
            status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<usize>().ok()
        };
        let kibibytes = std::iter::from_fn(peak).last();
        assert!(child.wait().is_ok_and(|status| status.success()), "{command:?} failed");
        kibibytes.expect("the process's status") * 1024
    });
    [ours, bare + budget]
}
