//! Real key presses, in the real window.

use crate::*;
use brimful_engine::input::Replay;
use brimful_host::gather_faults;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// An X server for this test alone, so that its keys reach no other window.
struct Display {
    server: Child,
    name: String,
}

impl Display {
    fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp", "-noreset"]);
        let mut server = command.stdout(Stdio::piped()).spawn().expect("Xvfb should be installed");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next();
        Self { server, name: format!(":{}", number.expect("Xvfb should start").unwrap()) }
    }

    fn xdotool(&self, words: &str) {
        let mut command = Command::new("xdotool");
        command
            .args(words.split(' '))
            .env("DISPLAY", &self.name)
            .output()
            .expect("xdotool should be installed");
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

#[test]
fn keys_start_a_game_and_move_the_hero() {
    let (display, home) = (Display::start(), tempfile::tempdir().unwrap());
    let recording = home.path().join("keys.replay");
    let mut game = Command::new(env!("CARGO_BIN_EXE_brimful"))
        .args(["play", "platformer", "--target", "desktop", "--ticks", "480", "--record"])
        .arg(&recording)
        .envs([("DISPLAY", &*display.name), ("SDL_VIDEODRIVER", "x11"), ("SDL_AUDIODRIVER", "dummy")])
        .envs([("XDG_DATA_HOME", home.path()), ("XDG_CACHE_HOME", home.path())])
        .current_dir(home.path())
        .spawn()
        .unwrap();

    // Enter does nothing in a level and Right nothing on the title, so neither has to be timed.
    while game.try_wait().unwrap().is_none() {
        display.xdotool("search --name Stray windowfocus");
        display.xdotool("key Return keydown Right");
        std::thread::sleep(Duration::from_millis(300));
        display.xdotool("keyup Right");
    }
    assert!(game.wait().unwrap().success());

    let (bytes, mut player) = (std::fs::read(recording).unwrap(), Player(GAME.boot("title")));
    let Console { engine, target, .. } = &mut player.0;
    let bindings = engine.config().bindings.clone();
    let mut replay = gather_faults(|faults| Replay::read("keys", &bytes, &bindings, faults)).unwrap();
    for _ in 0..replay.ticks {
        engine.tick(replay.next_frame(&bindings), target);
    }
    assert_eq!(player.scene(), "meadow");
    assert!(player.feet().x > player.place_of("hero").x + 32.0);
}
