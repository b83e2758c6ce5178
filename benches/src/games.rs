//! Games that are made up for a benchmark, and the programs that are built beside it.

use crate::clock::processor_time;
use brimful_engine::prelude::*;
use brimful_host::{Console, GameFiles, encode_png};
use serde_json::{Value, json};
use std::process::{Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

/// The files of a game that starts in the empty scene `main`.
pub struct Folder(Vec<(String, Vec<u8>)>);

impl Folder {
    /// `memory` is that key of `game.json`.
    pub fn new([width, height]: [u16; 2], memory: Value) -> Self {
        let game = json!({"start": "main", "screen": {"width": width, "height": height}, "memory": memory});
        let folder = Self(Vec::new()).json("game.json", game).json("scenes/main.json", json!({}));
        folder.file("sprites/dot.png", encode_png(8, &[Color::WHITE; 64]))
    }

    /// Adds a file, in place of any other at `path`.
    pub fn file(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.retain(|(other, _)| other != path);
        self.0.push((path.into(), bytes.into()));
        self
    }

    pub fn json(self, path: &str, value: Value) -> Self {
        self.file(path, value.to_string())
    }

    pub fn boot(self, register: impl FnOnce(&mut Game)) -> Console {
        Console::boot(GameFiles::in_memory(self.0), register).unwrap_or_else(|faults| panic!("{faults}"))
    }

    pub fn on_disk(self) -> TempDir {
        let root = tempfile::tempdir().expect("a temporary folder");
        for (path, bytes) in self.0 {
            let path = root.path().join(path);
            std::fs::create_dir_all(path.with_file_name("")).expect("a folder");
            std::fs::write(path, bytes).expect("a file");
        }
        root
    }
}

/// The time that it takes to push `scene`, which `inspect` then sees, and which is popped again.
pub fn time_load(console: &mut Console, scene: &str, inspect: impl FnOnce(&mut Console)) -> Duration {
    console.context().push_scene(scene);
    let time = processor_time(|| console.change_scene().unwrap_or_else(|faults| panic!("{faults}")));
    inspect(console);
    console.context().pop_scene();
    console.change_scene().expect("a pop loads nothing");
    time
}

/// Panics if the game has been refused any memory, since it would then have done less work.
pub fn assert_had_room(console: &Console) {
    assert_eq!(console.engine.ledger().find_map(|usage| usage.shortfall()), None);
}

/// One of the workspace's programs, from the same build as this one.
pub fn program(name: &str) -> Command {
    let this = std::env::current_exe().expect("this program's path");
    // Criterion's program is one folder further down.
    let mut paths = this.ancestors().skip(1).take(2).map(|folder| folder.join(name));
    let path = paths.find(|path| path.with_extension(std::env::consts::EXE_EXTENSION).is_file());
    let mut command = Command::new(path.unwrap_or_else(|| panic!("{name} is not built: run `make bench`")));
    command.stdout(Stdio::null());
    command
}

/// Runs a program to its end, and panics if it fails.
pub fn run(command: &mut Command) {
    assert!(command.status().is_ok_and(|status| status.success()), "{command:?} failed");
}
