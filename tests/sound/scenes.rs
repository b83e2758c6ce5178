//! Sound as scenes come and go: the component, music, released sounds and memory.

use crate::signal::*;
use brimful_engine::audio::{Playback, Sound};
use brimful_engine::memory::{Limit, Region};
use brimful_engine::prelude::*;
use brimful_host::{Console, GameFiles};
use brimful_testkit::{Fixture, heap_calls_in};
use serde_json::{Value, json};

const HERTZ: [f64; 2] = [300.0, 700.0];

fn scene(sound: Value) -> Value {
    json!({"entities": [{"name": "it", "components": {"transform": {}, "sound": sound}}]})
}

/// The scenes `main` and `next`, each with one `sound`, and the empty scene `bare`.
fn game(main: Value, next: Value) -> Fixture {
    Fixture::new(200, 100)
        .file("sounds/a.wav", tone(HERTZ[0], 2.0))
        .file("sounds/b.wav", tone(HERTZ[1], 2.0))
        .json("scenes/main.json", scene(main))
        .json("scenes/next.json", scene(next))
        .json("scenes/bare.json", json!({}))
}

fn sound_bytes(console: &Console) -> usize {
    console.engine.ledger().find(|usage| usage.limit == Limit::Region(Region::Sound)).unwrap().used
}

fn after(console: &mut Console, order: impl FnOnce(&mut Context)) -> Frames {
    order(console.context());
    console.run(3);
    hear(console, 6)
}

#[test]
fn music_goes_on_unbroken_through_scene_changes() {
    let game = game(json!({"music": "a"}), json!({"music": "a"}));
    let (mut console, mut heard) = (game.boot(), Vec::new());
    for scene in ["bare", "next", "main"] {
        console.context().restart(scene);
        heard.extend(hear(&mut console, 50));
    }
    assert!(heard == hear(&mut game.boot(), 150));
    assert_levels(&heard[48_000..], HERTZ, [0.5, 0.0]);
    assert_eq!(sound_bytes(&console), 0);
}

#[test]
fn a_scene_cross_fades_to_its_own_music_or_to_none() {
    for (next, halfway, end) in [
        (json!({"music": "b", "fade": 1}), [0.25, 0.25], [0.0, 0.5]),
        (json!({"stop_music": true, "fade": 1}), [0.25, 0.0], [0.0, 0.0]),
    ] {
        let mut console = game(json!({"music": "a", "fade": 0}), next).boot();
        console.context().replace_scene("next");
        console.run(28);
        assert_levels(&hear(&mut console, 6), HERTZ, halfway);
        console.run(30);
        assert_levels(&hear(&mut console, 6), HERTZ, end);
    }
}

#[test]
fn paused_music_keeps_its_place() {
    let mut console = game(json!({"music": "a", "loop": false, "fade": 0}), json!({})).boot();
    console.run(100);
    assert!(is_silent(&after(&mut console, |cx| cx.pause_music(true))));
    console.run(100);
    assert_levels(&after(&mut console, |cx| cx.pause_music(false)), HERTZ, [0.5, 0.0]);
    console.run(12);
    assert!(is_silent(&hear(&mut console, 1)));
}

#[test]
fn a_released_effect_dies_away_and_plays_nothing_that_takes_its_place() {
    let mut console = game(json!({"effect": "a"}), json!({"effect": "b", "volume": 0})).boot();
    let mut heard = hear(&mut console, 2);
    console.context().replace_scene("next");
    heard.extend(hear(&mut console, 9));
    assert!(steepest(&heard) < 700 && !is_silent(&heard[..2400]) && is_silent(&heard[3200..]));
}

#[test]
fn an_effect_that_the_next_scene_also_loads_plays_on() {
    let game = game(json!({"effect": "a"}), json!({}))
        .json("scenes/next.json", json!({"preload": ["sounds/b.wav", "sounds/a.wav"]}));
    let mut console = game.boot();
    console.context().replace_scene("next");
    assert!(hear(&mut console, 20) == hear(&mut game.boot(), 20));
}

#[test]
fn a_loop_is_heard_only_while_its_scene_is_on_top() {
    let mut console = game(json!({"effect": "a", "loop": true, "volume": 0.4}), json!({}))
        .config("preload", json!(["sounds/b.wav"]))
        .boot();
    let start = |cx: &mut Context| _ = cx.play_sound_with("b", Playback { volume: 0.4, ..Playback::LOOP });
    assert_levels(&after(&mut console, start), HERTZ, [0.2, 0.2]);
    assert!(is_silent(&after(&mut console, |cx| cx.push_scene("bare"))));
    assert_levels(&after(&mut console, start), HERTZ, [0.0, 0.2]);
    assert_levels(&after(&mut console, |cx| cx.pop_scene()), HERTZ, [0.2, 0.2]);
    assert_levels(&after(&mut console, |cx| cx.replace_scene("main")), HERTZ, [0.2, 0.0]);
    assert!(is_silent(&after(&mut console, |cx| _ = cx.despawn(cx.find("it").unwrap()))));
}

#[test]
fn a_sound_with_a_range_follows_its_entity() {
    let mut console = game(json!({"effect": "a", "loop": true, "range": 200}), json!({})).boot();
    let mut sides_at = |x| {
        let heard = after(&mut console, |cx| cx.teleport(cx.find("it").unwrap(), vec2(x, 50.0)));
        [0, 1].map(|side| (level(&heard, side, HERTZ[0]) * 100.0).round() as i32)
    };
    assert_eq!(
        [100.0, 0.0, 200.0, 300.0, 100.0].map(&mut sides_at),
        [[50, 50], [25, 15], [15, 25], [0, 0], [50, 50]]
    );
}

#[test]
fn an_effect_is_stored_once_at_a_fifth_of_its_size_and_a_long_one_not_at_all() {
    let game = game(json!({"effect": "a"}), json!({"effect": "a"}));
    let mut console = game.boot();
    after(&mut console, |cx| cx.push_scene("next"));
    assert_eq!(sound_bytes(&console), 17_864);
    let faults = game.clone().config("memory", json!({"sound": "16 KiB"})).faults();
    assert!(faults.contains("`memory.sound` is 1.45 KiB short loading \"a\""), "{faults}");

    let mut console =
        game.file("sounds/a.wav", tone(HERTZ[0], 11.0)).config("memory", json!({"sound": 0})).boot();
    console.run(630);
    assert_levels(&hear(&mut console, 6), HERTZ, [0.5, 0.0]);
}

#[test]
fn voices_count_towards_the_world_region() {
    let world_bytes = |voices: usize| {
        let console = Fixture::new(1, 1).config("memory", json!({"voices": voices})).boot();
        console.engine.regions().last().unwrap().capacity
    };
    assert!((256..=640).contains(&(world_bytes(9) - world_bytes(8))));
}

#[test]
fn play_makes_no_heap_call_wherever_the_music_is() {
    let game = game(json!({"music": "b", "effect": "a"}), json!({}));
    let (folder, cache) = (game.folder(), tempfile::tempdir().unwrap());
    let on_disk = GameFiles::folder(folder.path()).unwrap();
    for files in [game.files().with_cache(None), on_disk.with_cache(Some(cache.path().into()))] {
        let booted = Console::boot(files, |game| {
            game.system(|cx| {
                for sound in &mut cx.query::<&Sound>() {
                    cx.play_sound_with(sound.effect, Playback { volume: 0.01, ..Playback::ONCE });
                    cx.rumble(0, 1.0, 1.0, 0.1);
                }
            });
        });
        let mut console = booted.unwrap();
        assert_eq!(heap_calls_in(|| _ = console.run(400)), 0);
        assert_levels(&hear(&mut console, 6), [HERTZ[1]], [0.5]);
    }
}
