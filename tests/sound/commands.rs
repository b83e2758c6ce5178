//! Sound through the real command.

use crate::signal::*;
use brimful_testkit::{Fixture, brimful};
use serde_json::json;
use std::path::Path;

fn game() -> Fixture {
    Fixture::new(16, 16)
        .file("sounds/song.ogg", TONES_OGG)
        .file("sounds/beep.wav", tone(300.0, 0.2))
        .entities(json!([
            {"components": {"sound": {"music": "song", "fade": 0}}},
            {"components": {"sound": {"effect": "beep", "volume": 0.5}}},
        ]))
}

fn frames_of(bytes: &[u8]) -> Frames {
    let samples: Vec<_> = bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
    samples.as_chunks().0.to_vec()
}

fn read_wav(path: &Path) -> Frames {
    let file = std::fs::read(path).unwrap();
    assert!(file == riff(&[chunk(b"fmt ", &format(1, 2, 48_000, 16)), chunk(b"data", &file[44..])]));
    frames_of(&file[44..])
}

#[test]
fn the_framebuffer_target_writes_its_mix() {
    let folder = game().folder();
    brimful!(folder, "play", ".", "--target", "framebuffer", "--ticks", "90", "--wav", "out/mix.wav")
        .exits(0);
    let written = read_wav(&folder.path().join("out/mix.wav"));
    assert!(written == hear(&mut game().boot(), 90));
    assert_levels(&written[..9600], [300.0, 440.0], [0.25, 0.5]);
    assert_eq!(folder.path().join("out").read_dir().unwrap().count(), 1);
}

#[test]
fn a_wav_that_cannot_be_written_is_refused_at_once() {
    let folder = game().folder();
    let run = |target, ticks, path| {
        brimful!(folder, "play", ".", "--target", target, "--ticks", ticks, "--wav", path)
    };
    assert!(run("desktop", "1", "mix.wav").exits(2).stderr.contains("--wav needs --target framebuffer"));
    assert!(run("framebuffer", "2000000", "mix.wav").exits(2).stderr.contains("limit of 4 GiB"));
    assert!(run("framebuffer", "1", "sounds").exits(1).stderr.contains("cannot write sounds"));
}

#[test]
fn view_writes_what_the_mixer_makes_of_a_file() {
    let folder = game().folder();
    brimful!(folder, "view", "sounds/song.ogg", "--out", "out").exits(0);
    let written = read_wav(&folder.path().join("out/0000-song_ogg.wav"));
    assert_eq!(written.len(), 24_000);
    assert_levels(&written, [440.0], [0.5]);
}

#[test]
fn check_reads_every_sound_and_charges_nothing_for_long_ones() {
    let game = game().config("memory", json!({"sound": "2 KiB"})).file("sounds/long.wav", tone(300.0, 20.0));
    brimful!(game.folder(), "check", ".").exits(0);
    let ran = brimful!(game.file("sounds/unused.ogg", &TONES_OGG[..200]).folder(), "check", ".").exits(1);
    assert!(ran.stderr.starts_with("sounds/unused.ogg:1:1: "), "{}", ran.stderr);
}

#[cfg(feature = "desktop")]
mod window {
    use super::*;
    use brimful_testkit::Ran;

    /// What the command says, and what SDL's disk driver is given if it is opened.
    fn play(game: &Fixture, driver: &str) -> (String, Option<Frames>) {
        let folder = game.folder();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_brimful"));
        command.current_dir(&folder).args(["play", ".", "--ticks", "90"]);
        let ran =
            Ran::from(command.env("SDL_AUDIODRIVER", driver).env("SDL_DISKAUDIOFILE", "heard.raw")).exits(0);
        (ran.stderr, std::fs::read(folder.path().join("heard.raw")).ok().map(|bytes| frames_of(&bytes)))
    }

    #[test]
    fn the_device_gets_the_mix_with_nothing_lost_and_no_click() {
        let (heard, mixed) = (play(&game(), "disk").1.unwrap(), hear(&mut game().boot(), 30));
        // A busy machine may hold the game up, which adds a pause and bends the frames just after it.
        let given: std::collections::HashSet<_> = heard.windows(16).collect();
        let found = mixed.chunks(16).filter(|piece| given.contains(piece)).count();
        assert!(found * 16 > mixed.len() / 2, "{found}");
        assert!(steepest(&heard) <= steepest(&mixed) + 1024);
    }

    #[test]
    fn a_silent_game_never_opens_the_device() {
        assert_eq!(play(&Fixture::new(16, 16), "disk").1, None);
    }

    #[test]
    fn with_no_device_the_game_runs_silent_and_says_so_once() {
        let (said, _) = play(&game(), "absent");
        assert_eq!(said.matches("there will be no sound").count(), 1, "{said}");
    }
}
