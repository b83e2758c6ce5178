//! The game's own replays, with golden pictures and parity along the way.

use crate::SHOOTER;
use brimful_engine::prelude::*;
use brimful_host::Console;
use brimful_shooter::{Bullet, Run};
use brimful_testkit::brimful;
use brimful_testkit::samples::Played;

/// Plays a replay, and compares the frame after each of these ticks with a golden picture.
fn replay(name: &str, pictures: &[(u64, &str)], mut each: impl FnMut(&mut Console)) -> Played {
    let mut mismatches = Vec::new();
    let played = SHOOTER.replay(name, |console, tick| {
        for (_, picture) in pictures.iter().filter(|&&(due, _)| due == tick) {
            mismatches.extend(SHOOTER.compare_with_golden(console, picture).err());
        }
        each(console);
    });
    assert!(pictures.iter().all(|&(due, _)| due <= played.ticks), "the replay ends before its last picture");
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
    played
}

fn bullets_on_screen(cx: &Context) -> usize {
    let is_on_screen = |position: Vec2| position == position.clamp(Vec2::ZERO, cx.screen_size());
    cx.query::<(&Transform, With<Bullet>)>()
        .iter()
        .filter(|(bullet, _)| is_on_screen(bullet.position))
        .count()
}

#[test]
fn the_complete_replay_reaches_the_ending_through_2000_bullets_and_loses_no_ship() {
    let pictures = [(80, "title"), (2900, "stage"), (6600, "pinwheel"), (9300, "bloom"), (10_250, "ending")];
    let mut most = 0;
    let mut played =
        replay("complete", &pictures, |console| most = most.max(bullets_on_screen(console.context())));
    assert_eq!(played.console.engine.scene_id(), "ending");
    assert_eq!(Vec::from_iter(played.scenes), ["boss", "ending", "stage", "title"]);
    assert_eq!(played.console.context().state::<Run>().ships_lost, 0);
    assert!(most >= 2000, "the most on the screen was {most}");
}

#[test]
fn the_tour_reaches_every_other_scene() {
    let played = replay("tour", &[(80, "help"), (430, "pause"), (2500, "game_over")], |_| {});
    let scenes = ["game_over", "give_up", "help", "options", "pause", "stage", "title"];
    assert_eq!(Vec::from_iter(played.scenes), scenes);
}

#[test]
fn its_folder_has_no_faults() {
    brimful!(SHOOTER.folder(), "check", "shooter").exits(0);
}

#[cfg(feature = "desktop")]
#[test]
fn both_renderers_agree_from_the_title_to_the_ending() {
    brimful!(SHOOTER.folder(), "parity", ".", "--replay", "replays/complete.replay", "--every", "17")
        .exits(0);
}
