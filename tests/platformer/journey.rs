//! Whole runs: the committed replays, and the bot. The kit fails a run for a shortfall or a heap call in play.

use crate::*;

/// Plays a replay, and compares the frames at some of its ticks with their golden pictures.
fn play_past(replay: &str, pictures: &[(u64, &str)]) -> brimful_testkit::samples::Played {
    let mut mismatches = Vec::new();
    let played = GAME.replay(replay, |console, tick| {
        let due = pictures.iter().filter(|&&(at, _)| at == tick);
        mismatches.extend(due.filter_map(|(_, name)| GAME.compare_with_golden(console, name).err()));
    });
    assert!(pictures.iter().all(|&(at, _)| at <= played.ticks), "the replay ends before its last picture");
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
    played
}

#[test]
fn the_complete_replay_reaches_the_ending() {
    let pictures = [
        (30, "title"),
        (2160, "meadow"),
        (5280, "cave"),
        (7440, "peaks"),
        (8840, "launch"),
        (9200, "ending"),
    ];
    let mut played = play_past("complete", &pictures);
    assert_eq!(played.console.engine.scene_id(), "ending");
    assert_eq!(Vec::from_iter(played.scenes), ["cave", "ending", "meadow", "peaks", "title"]);
    assert_eq!(played.console.context().state::<Progress>().parts, [true; 5]);
}

#[test]
fn the_menus_replay_visits_every_menu_and_continues_from_a_save() {
    let played = play_past("menus", &[(150, "pause"), (230, "controls")]);
    assert_eq!(played.console.engine.scene_id(), "cave");
    assert_eq!(Vec::from_iter(played.scenes), ["cave", "controls", "leave", "pause", "title"]);
}

#[cfg(feature = "desktop")]
#[test]
fn both_renderers_agree() {
    for (replay, every) in [("complete", "19"), ("menus", "7")] {
        let replay = format!("replays/{replay}.replay");
        brimful_testkit::brimful!(GAME.folder(), "parity", ".", "--replay", replay, "--every", every)
            .exits(0);
    }
}

/// Left alone, the bot soon leaves for the title and never gets far, so it is brought back and moved about.
fn soak(level: &str, seed: u64) {
    let played = GAME.soak(level, seed, 100_000, |console, tick| {
        let cx = console.context();
        if tick % 5_000 == 0 {
            cx.restart(level);
        } else if tick % 250 == 0
            && let Some((hero, (pickup, _))) = cx.find("hero").zip(cx.first::<Pickup>())
        {
            cx.teleport(hero, cx.position(pickup).unwrap());
        }
    });
    assert!(["pause", "controls", "title"].iter().all(|&menu| played.scenes.contains(menu)));
}

#[test]
fn the_bot_plays_the_meadow() {
    soak("meadow", 1);
}

#[test]
fn the_bot_plays_the_cave() {
    soak("cave", 2);
}

#[test]
fn the_bot_plays_the_peaks() {
    soak("peaks", 3);
}
