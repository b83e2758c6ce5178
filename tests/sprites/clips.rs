//! The rules by which an animator plays.

use super::*;
use brimful_engine::assets::ClipName;
use brimful_engine::graphics::animation::{Animator, ClipEvent};
use proptest::prelude::*;
use std::sync::{Arc, Mutex};

/// A clip of the frames that these letters name.
fn clip(frames: &str, rate: f64, more: Value) -> Value {
    with(json!({"frames": frames.chars().collect::<Vec<_>>(), "frames per second": rate}), more)
}

/// Starts with the clip `a`.
fn game(clips: Value) -> Fixture {
    playing(letters().json("animations/c.json", json!({"sheet": "s", "animations": clips})), "c", "a")
}

fn only(clip: Value) -> Console {
    game(json!({"a": clip})).boot()
}

fn ask(console: &mut Console, clip: &str) -> bool {
    let cx = console.context();
    cx.animate(cx.find("it").unwrap(), clip)
}

fn change<R>(console: &mut Console, change: impl FnOnce(&mut Animator) -> R) -> R {
    let cx = console.context();
    change(&mut cx.get_mut(cx.find("it").unwrap()).unwrap())
}

#[test]
fn a_clip_loops_and_its_first_frame_has_its_full_time_from_tick_0() {
    assert_eq!(film(&mut only(clip("RGB", 30.0, json!({}))), 9), "RRGGBBRRG");
    assert_eq!(film(&mut only(clip("RGB", 24.0, json!({}))), 11), "RRRGGBBBRRG");
}

#[test]
fn a_clip_plays_once_or_back_and_forth_or_a_number_of_times() {
    for (more, expected) in [
        (json!({"loop": false}), "RGBBBBBB"),
        (json!({"repeat": 2}), "RGBRGBBB"),
        (json!({"direction": "reverse"}), "BGRBGRBG"),
        (json!({"direction": "pingpong"}), "RGBGRGBG"),
        (json!({"direction": "pingpong", "loop": false}), "RGBGRRRR"),
        (json!({"durations": [50, null, 25]}), "RRRGBBRR"),
        (json!({"speed": 0.5}), "RRGGBBRR"),
    ] {
        assert_eq!(film(&mut only(clip("RGB", 60.0, more.clone())), 8), expected, "{more}");
    }
}

#[test]
fn frames_are_chosen_by_pattern_or_by_place() {
    let names = ["run10", "run2", "run1", "run_left", "idle", "run03"];
    for (frames, expected) in [
        (json!("run#"), "BGWRBG"),
        (json!("run*"), "BGWRYB"),
        (json!(["idle", "*1*"]), "MBRMBR"),
        (json!([5, {"from": 2, "to": 0}, {"from": 4}]), "WBGRMW"),
    ] {
        let game = game(json!({"a": {"frames": frames, "frames per second": 60}}))
            .json("sprites/s.json", json!({"grid": 1, "names": names}));
        assert_eq!(film(&mut game.boot(), 6), expected, "{frames}");
    }
}

#[test]
fn an_animator_starts_with_the_first_clip_whatever_its_sprite_names() {
    let clips = json!({"z": clip("GB", 60.0, json!({})), "a": clip("R", 60.0, json!({}))});
    for sprite in
        [json!({}), json!({"sheet": "s"}), json!({"sheet": "s", "frame": "W"}), json!({"image": "s"})]
    {
        let components =
            json!({"sprite": with(sprite, json!({"pivot": [0, 0]})), "animator": {"animations": "c"}});
        assert_eq!(
            film(&mut game(clips.clone()).entities(json!([{"components": components}])).boot(), 3),
            "GBG"
        );
    }
}

#[test]
fn a_spawned_entity_shows_its_first_frame_at_once_and_for_its_full_time() {
    let components =
        json!({"sprite": {"sheet": "s", "pivot": [0, 0]}, "animator": {"animations": "c", "play": "a"}});
    let game = game(json!({"a": clip("GB", 30.0, json!({}))}))
        .json("archetypes/spark.json", json!({"components": components}))
        .json("scenes/main.json", json!({"preload": ["archetypes/spark.json"]}));
    let mut console = game.boot_with(|game| {
        game.late_system(|cx| {
            if cx.ticks() == 1 {
                cx.spawn("spark").unwrap();
            }
        });
    });
    assert_eq!(film(&mut console, 7), "..GGBBG");

    let mut console = game.boot();
    console.context().spawn("spark").unwrap();
    assert_eq!(screen(&mut console), ["G"]);
}

fn three(a: Value) -> Console {
    let clips = json!({"a": clip("RGB", 30.0, a), "y": clip("YW", 30.0, json!({})), "m": clip("MW", 30.0, json!({}))});
    game(clips).boot()
}

#[test]
fn a_request_starts_at_once_unless_that_clip_is_playing() {
    let mut console = three(json!({}));
    let mut asking = |clip| {
        assert!(ask(&mut console, clip));
        console.run(1);
        screen(&mut console).concat()
    };
    assert_eq!(["a", "a", "a", "a", "y", "y", "y", "a"].map(&mut asking).concat(), "RGGBYYWR");
}

#[test]
fn the_latest_request_waits_for_the_end_of_a_clip_that_is_not_overrideable() {
    for looping in [true, false] {
        let mut console = three(json!({"overrideable": false, "loop": looping}));
        ask(&mut console, "y");
        assert_eq!(film(&mut console, 3), "RRG");
        change(&mut console, |animator| animator.play = "m".into());
        assert_eq!(change(&mut console, |animator| animator.clip()), ClipName::new("a"));
        assert_eq!(film(&mut console, 7), "GBBMMWW");
    }
}

#[test]
fn asking_for_the_playing_clip_withdraws_a_waiting_request() {
    let mut console = three(json!({"overrideable": false}));
    ask(&mut console, "y");
    console.run(2);
    ask(&mut console, "a");
    assert_eq!(film(&mut console, 6), "GGBBRR");
}

#[test]
fn a_clip_that_is_not_overrideable_is_not_lost_to_a_later_request_in_its_first_tick() {
    let mut console = three(json!({"overrideable": false}));
    change(&mut console, |animator| animator.restart("y"));
    console.run(1);
    ["m", "a", "m", "y"].into_iter().for_each(|clip| _ = ask(&mut console, clip));
    console.run(1);
    assert_eq!(film(&mut console, 8), "RRGGBBYY");
}

#[test]
fn a_finished_clip_holds_until_it_is_restarted_or_replaced() {
    let mut console = three(json!({"overrideable": false, "loop": false}));
    console.run(5);
    assert!(!change(&mut console, |animator| animator.is_finished()));
    console.run(1);
    ask(&mut console, "a");
    assert_eq!(film(&mut console, 3), "BBB");
    assert!(change(&mut console, |animator| animator.is_finished()));
    change(&mut console, |animator| animator.restart("a"));
    console.run(1);
    assert_eq!(film(&mut console, 8), "RRGGBBBB");
    ask(&mut console, "y");
    assert_eq!(film(&mut console, 4), "BYYW");
}

#[test]
fn a_missing_clip_changes_nothing() {
    let mut console = three(json!({}));
    assert!(!ask(&mut console, "b"));
    change(&mut console, |animator| animator.play = "b".into());
    assert_eq!(film(&mut console, 5), "RRGGB");
    assert_eq!(change(&mut console, |animator| animator.play), ClipName::new("a"));
}

#[test]
fn the_next_clip_follows_with_the_time_left_over_unless_a_request_waits() {
    // 2.5 ticks of red, and then 1.5 of each of the others.
    let clips = json!({
        "a": clip("R", 24.0, json!({"next": "b", "overrideable": false})),
        "b": clip("GB", 40.0, json!({"next": "a"})),
        "y": clip("Y", 1.0, json!({})),
    });
    let mut console = game(clips).boot();
    assert_eq!(film(&mut console, 1100), "RRRGBBRRGGB".repeat(100));
    ask(&mut console, "y");
    assert_eq!(film(&mut console, 5), "RRRYY");
}

#[test]
fn speed_changes_in_play_and_zero_pauses() {
    let mut console = only(clip("RGBY", 30.0, json!({})));
    let mut at = |speed: f32, ticks| {
        change(&mut console, |animator| animator.speed = speed);
        film(&mut console, ticks)
    };
    assert_eq!(
        [at(2.0, 2), at(0.0, 2), at(-1.0, 2), at(f32::NAN, 2), at(1.0 / 3.0, 7)].concat(),
        "RGBBBBBBBBBBBBY"
    );
}

#[test]
fn every_event_arrives_once_and_in_order_when_ticks_skip_frames() {
    let more = json!({"events": {"0": "r", "2": ["b", "!"]}, "end event": ".", "repeat": 3, "next": "z"});
    let last = clip("W", 200.0, json!({"events": {"0": "w"}, "end event": "$", "loop": false}));
    let heard = Arc::new(Mutex::new(String::new()));
    let mut console = game(json!({"a": clip("RGB", 200.0, more), "z": last})).boot_with(|game| {
        let heard = heard.clone();
        game.system(move |cx| {
            for event in cx.events::<ClipEvent>() {
                assert_eq!(Some(event.entity), cx.find("it"));
                let [clip, name] =
                    [cx.assets().text(event.clip), cx.assets().text(event.name)].map(Option::unwrap);
                *heard.lock().unwrap() += &format!("{clip}{name} ");
            }
        });
    });
    console.run(20);
    assert_eq!(*heard.lock().unwrap(), "ar ab a! ar ab a! ar ab a! a. zw z$ ");
}

#[test]
fn a_persistent_entity_plays_on_in_the_next_scene() {
    let components = json!({"sprite": {"pivot": [0, 0]}, "animator": {"animations": "c"}});
    let mut console = game(json!({"a": clip("RGB", 30.0, json!({}))}))
        .entities(json!([{"persistent": true, "components": components}]))
        .json("scenes/next.json", json!({}))
        .boot();
    console.run(2);
    console.context().replace_scene("next");
    assert_eq!(film(&mut console, 6), "GGBBRR");
    assert_eq!(console.engine.scene_id(), "next");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_clip_never_drifts(tenths in 1u64..2000, speed_percent in 1u64..400) {
        let mut console = only(clip("RGBYM", tenths as f64 / 10.0, json!({"speed": speed_percent as f64 / 100.0})));
        let mut ticks = 0;
        for stride in [1, 1, 5, 53, 2940, 1] {
            console.run(stride);
            ticks += stride;
            let place = (ticks * tenths * speed_percent / 60_000 % 5) as usize;
            prop_assert_eq!(&screen(&mut console)[0], &"RGBYM"[place..=place]);
        }
    }
}
