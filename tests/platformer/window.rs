//! Real key presses, in the real window.

use crate::*;
use brimful_engine::input::Replay;
use brimful_host::gather_faults;
use brimful_testkit::Display;
use std::time::Duration;

#[test]
fn keys_start_a_game_and_move_the_hero() {
    let (display, home) = (Display::start(640, 480), tempfile::tempdir().unwrap());
    let recording = home.path().join("keys.replay");
    let mut game = display
        .command(env!("CARGO_BIN_EXE_brimful"))
        .args(["play", "platformer", "--target", "desktop", "--ticks", "480", "--record"])
        .arg(&recording)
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
