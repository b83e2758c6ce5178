//! Random play never ends the game, falls short of memory or uses the heap.

use crate::SHOOTER;

const TICKS: u64 = 100_000;

#[test]
fn a_bot_plays_from_the_title() {
    let scenes = SHOOTER.soak("title", 1, TICKS, |_, _| {}).scenes;
    assert!(
        ["stage", "pause", "give_up", "options"].iter().all(|&scene| scenes.contains(scene)),
        "{scenes:?}"
    );
}

#[test]
fn a_bot_plays_from_the_boss() {
    assert!(SHOOTER.soak("boss", 2, TICKS, |_, _| {}).scenes.contains("stage"));
}

/// Left to itself, a bot gives up long before it meets the heavier patterns.
#[test]
fn a_bot_that_cannot_pause_plays_to_its_last_ship() {
    let played = SHOOTER.soak("boss", 3, TICKS, |console, _| {
        if console.engine.scene_id() == "pause" {
            console.context().pop_scene();
            console.change_scene().unwrap();
        }
    });
    assert!(played.scenes.contains("game_over"), "{:?}", played.scenes);
}
