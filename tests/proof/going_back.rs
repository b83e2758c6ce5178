//! Changed tiles, music, contacts and brains, through a save and through the rewind ring.

use crate::everything::{everything, source};
use crate::{hashes, load, save};
use brimful_engine::assets::MusicRef;
use brimful_engine::prelude::*;
use brimful_engine::tiles::Tile;
use brimful_engine::world::Random;
use brimful_host::{Console, gather_faults};
use serde_json::json;

const TICKS: usize = 120;

/// Builds and breaks walls, stops and starts the music, and leaves the level for a while.
fn meddle(cx: &mut Context) {
    if let Some(map) = cx.find("map").filter(|_| cx.ticks().is_multiple_of(7)) {
        let (column, tile) =
            (1 + cx.random().below(6) as i32, [Tile::EMPTY, Tile::new(0)][cx.ticks() as usize % 2]);
        cx.set_tile(map, "ground", [column, 3], tile).unwrap();
    }
    match cx.ticks() {
        30 => cx.stop_music(0.0),
        50 => cx.play_music("tune"),
        70 => cx.push_scene("hall"),
        80 => cx.pop_scene(),
        100 => cx.replace_scene("level"),
        _ => {}
    }
}

fn boot() -> Console {
    let mut memory = source("game.json")["memory"].take();
    memory["rewind"] = json!("4 MiB");
    everything()
        .config("start", json!("level"))
        .config("memory", memory)
        .boot_with(|game| _ = game.system(meddle))
}

fn step(console: &mut Console) -> ([u64; 2], MusicRef) {
    console.run(1);
    (hashes(console), console.context().music())
}

#[test]
fn a_save_from_any_time_plays_on_the_same_in_a_new_game() {
    let (mut original, mut saves, mut expected) = (boot(), Vec::new(), Vec::new());
    let (mut states, mut grounded) = (Vec::new(), false);
    for tick in 0..TICKS {
        saves.extend((tick % 12 == 1).then(|| (tick, save(&mut original))));
        expected.push(step(&mut original));
        states.extend(original.context().query_mut::<&Brain>().map(|brain| brain.state));
        grounded |= original.context().query_mut::<&Body>().any(|body| body.on_ground());
    }
    assert!(grounded && ["patrol", "chase", "scared"].iter().all(|state| states.contains(&Name::new(state))));
    assert!(["tile_patches", "trigger_pairs"].iter().all(|store| saves[4].1.contains(store)));
    for (tick, text) in saves {
        let mut later = boot();
        later.context().restart("porch");
        later.context().stop_music(0.0);
        later.run(1);
        assert_eq!(load(&mut later, &text), Ok(0));
        for (tick, expected) in expected.iter().enumerate().skip(tick).take(24) {
            assert_eq!(step(&mut later), *expected, "tick {tick}");
        }
    }
}

#[test]
fn rewinding_at_random_plays_on_the_same() {
    let mut original = boot();
    let expected: Vec<_> = (0..TICKS).map(|_| step(&mut original)).collect();
    let (mut console, mut random, mut tick, mut undone) = (boot(), Random::new(1), 0, 0);
    while tick < TICKS {
        assert_eq!(step(&mut console), expected[tick], "tick {tick}");
        tick += 1;
        if random.chance(0.08) {
            let Console { engine, target, .. } = &mut console;
            let back = gather_faults(|faults| engine.rewind(random.below(16), target, faults)).unwrap();
            (tick, undone) = (tick - back as usize, undone + back);
        }
    }
    assert!(undone > 50, "{undone}");
}

#[test]
fn music_is_heard_again_after_a_load_and_after_a_rewind() {
    let heard = |console: &mut Console| {
        console.run(10);
        console.target.sound().iter().any(|&frame| frame != [0; 2])
    };
    let mut console = boot();
    console.context().set_volume(Bus::Effects, 0.0);
    assert!(heard(&mut console));
    let text = save(&mut console);
    for by_save in [false, true] {
        console.run(20);
        assert!(!heard(&mut console));
        let Console { engine, target, .. } = &mut console;
        match by_save {
            true => assert_eq!(load(&mut console, &text), Ok(0)),
            false => assert_eq!(gather_faults(|faults| engine.rewind(30, target, faults)), Ok(30)),
        }
        assert!(heard(&mut console));
    }
}
