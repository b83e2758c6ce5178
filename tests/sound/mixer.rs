//! What the mixer does with the orders that it gets.

use crate::signal::*;
use brimful_engine::audio::{Bus, Playback};
use brimful_engine::memory::Limit;
use brimful_engine::platform::Rumble;
use brimful_host::Console;
use brimful_testkit::{Fixture, heap_calls_in};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use std::time::Duration;

const HERTZ: [f64; 3] = [300.0, 700.0, 1100.0];
const QUIET: Playback = Playback { volume: 0.4, ..Playback::LOOP };

fn three_tones() -> Fixture {
    game_with(&[("a", tone(HERTZ[0], 1.0)), ("b", tone(HERTZ[1], 1.0)), ("c", tone(HERTZ[2], 1.0))])
}

/// A tenth of a second, once any change has settled.
fn settled(console: &mut Console) -> Frames {
    console.run(2);
    hear(console, 6)
}

#[test]
fn volume_pan_and_pitch_do_what_they_say() {
    let mut console = three_tones().boot();
    let handle = console.context().play_sound_with("a", Playback::LOOP);
    for (volume, pan, pitch, expected) in [
        (1.0, 0.0, 1.0, [0.5, 0.5]),
        (0.5, -1.0, 2.0, [0.25, 0.0]),
        (1.5, 0.5, 0.5, [0.53, 0.75]),
        (1.0, 9.0, 8.0, [0.0, 0.5]),
    ] {
        console.context().adjust_sound(handle, Playback { volume, pan, pitch, ..Playback::LOOP });
        let heard = settled(&mut console);
        let found = [0, 1].map(|side| level(&heard, side, HERTZ[0] * f64::from(pitch)));
        assert!((found[0] - expected[0]).abs() + (found[1] - expected[1]).abs() < 0.01, "{found:?}");
    }
}

#[test]
fn a_sound_lasts_its_length_and_a_loop_has_no_seam() {
    let mut console = game_with(&[("a", tone(300.0, 0.1))]).boot();
    console.context().play_sound("a");
    assert_levels(&hear(&mut console, 6), [300.0], [0.5]);
    assert!(is_silent(&hear(&mut console, 3)[800..]));

    console.context().play_sound_with("a", Playback::LOOP);
    for (n, (frame, ideal)) in
        hear(&mut console, 60).iter().zip(sine(300.0, 48_000, 1.0)).enumerate().skip(80)
    {
        assert!((f64::from(frame[0]) - ideal * 32768.0).abs() < 100.0, "frame {n}: {frame:?}");
    }
}

#[test]
fn fades_take_their_time() {
    let mut console = three_tones().boot();
    let handle = console.context().play_sound_with("a", Playback { fade: 0.5, ..Playback::LOOP });
    for expected in [0.05, 0.15, 0.25, 0.35, 0.45, 0.5] {
        assert_levels(&hear(&mut console, 6), [300.0], [expected]);
    }
    console.context().stop_sound(handle, 0.2);
    for expected in [0.375, 0.125, 0.0] {
        assert_levels(&hear(&mut console, 6), [300.0], [expected]);
    }
    assert!(is_silent(&hear(&mut console, 1)));
}

#[test]
fn each_bus_turns_down_its_own_sounds() {
    let mut console = three_tones().boot();
    console.context().play_music_with("a", QUIET);
    console.context().play_sound_with("b", QUIET);
    for (bus, expected) in [(Bus::Music, [0.1, 0.2]), (Bus::Effects, [0.1, 0.1]), (Bus::Master, [0.05, 0.05])]
    {
        console.context().set_volume(bus, 0.5);
        assert_levels(&settled(&mut console), [300.0, 700.0], expected);
    }
}

#[test]
fn when_voices_run_out_priority_and_then_age_decide() {
    for (priorities, expected) in [
        ([0, 0, 0], [0.0, 0.2, 0.2]),
        ([1, 0, 0], [0.2, 0.0, 0.2]),
        ([0, 0, -1], [0.2, 0.2, 0.0]),
        ([5, 3, 4], [0.2, 0.0, 0.2]),
    ] {
        let mut console = three_tones().config("memory", json!({"voices": 2})).boot();
        for (id, priority) in ["a", "b", "c"].into_iter().zip(priorities) {
            console.context().play_sound_with(id, Playback { priority, ..QUIET });
            console.run(1);
        }
        assert_levels(&settled(&mut console), HERTZ, expected);
        let voices = console.engine.ledger().find(|usage| usage.limit == Limit::Voices).unwrap();
        assert_eq!((voices.capacity, voices.peak, voices.refused), (2, 2, 0));
    }
}

#[test]
fn no_effect_takes_the_voice_of_the_music() {
    let mut console = three_tones().config("memory", json!({"voices": 1})).boot();
    console.context().play_music_with("a", QUIET);
    console.run(1);
    console.context().play_sound_with("b", Playback { priority: i8::MAX, ..QUIET });
    assert_levels(&settled(&mut console), HERTZ, [0.2, 0.0, 0.0]);
}

#[test]
fn copies_that_start_together_sound_as_one() {
    let mut console = three_tones().boot();
    for volume in [0.2, 1.0, 0.5].repeat(20) {
        console.context().play_sound_with("a", Playback { volume, ..Playback::ONCE });
    }
    assert_levels(&settled(&mut console), [300.0], [0.5]);
}

#[test]
fn an_overload_is_turned_down_and_neither_wraps_nor_clips() {
    let mut console = three_tones().boot();
    for _ in 0..16 {
        console.context().play_sound_with("a", Playback { volume: 4.0, ..Playback::LOOP });
    }
    // Clipping would add the third harmonic.
    assert_levels(&settled(&mut console), [300.0, 900.0], [1.0, 0.0]);
    console.context().stop_sounds(0.0);
    console.context().play_sound_with("b", Playback::LOOP);
    console.run(45);
    assert_levels(&settled(&mut console), [700.0], [0.5]);
}

#[test]
fn any_rate_keeps_its_pitch_and_gains_no_images() {
    for rate in [4000, 8000, 11_025, 22_050, 32_000, 44_100, 47_999, 48_000, 48_001, 88_200, 96_000, 192_000]
    {
        let hertz = f64::from(rate.min(48_000)) / 5.0;
        let mut console = game_with(&[("a", wav(rate, sine(hertz, rate, 0.3)))]).boot();
        console.context().play_sound("a");
        let heard = settled(&mut console);
        assert_levels(&heard, [hertz], [0.5]);
        let image = level(&heard, 0, f64::from(rate) - hertz);
        assert!(rate >= 47_999 || image < 0.5 / 500.0, "{rate} Hz: {image}");
    }
}

#[test]
fn what_is_too_high_for_the_mixer_does_not_fold_back() {
    let mut console = game_with(&[("a", wav(96_000, sine(30_000.0, 96_000, 0.3)))]).boot();
    console.context().play_sound("a");
    assert!(level(&settled(&mut console), 0, 18_000.0) < 0.5 / 1000.0);
}

#[test]
fn state_does_not_depend_on_the_voices() {
    let [few, many] = [0, 16].map(|voices| {
        let mut console = three_tones().config("memory", json!({"voices": voices})).boot();
        let handles = ["a", "b", "missing"].map(|id| console.context().play_sound(id));
        console.context().play_music("c");
        console.run(5);
        (handles, console.engine.state_hash())
    });
    assert_eq!(few, many);
    assert_ne!(few.0[0], few.0[1]);
}

#[test]
fn the_debug_drawing_shows_voices_and_changes_no_state() {
    let mut console = three_tones().boot();
    let lit = |console: &mut Console| console.draw().iter().filter(|pixel| pixel.g > 128).count();
    let hash = console.engine.state_hash();
    assert_eq!(lit(&mut console), 0);
    console.context().show_mixer(true);
    let idle = lit(&mut console);
    assert_eq!(console.engine.state_hash(), hash);
    console.context().play_sound("a");
    console.run(2);
    assert_eq!(heap_calls_in(|| _ = console.draw()), 0);
    assert!(idle > 0 && lit(&mut console) > idle + 300);
}

#[test]
fn rumble_reaches_the_target_once() {
    let rumbles = |players: usize| {
        let mut console = Fixture::new(1, 1).config("input", json!({"players": players})).boot();
        console.context().rumble(0, 1.0, 0.0, 0.25);
        console.context().rumble(0, 0.5, 7.0, 0.1);
        console.context().rumble(1, f32::NAN, -1.0, f32::INFINITY);
        console.context().rumble(4, 1.0, 1.0, 1.0);
        console.run(1);
        let rumbles = console.target.rumbles().to_vec();
        console.run(1);
        assert_eq!(console.target.rumbles(), []);
        rumbles
    };
    let first = Rumble { pad: Some(0), low: u16::MAX, high: u16::MAX, duration: Duration::from_millis(250) };
    let second = Rumble { pad: Some(1), low: 0, high: 0, duration: Duration::from_secs(60) };
    assert_eq!(rumbles(2), [first, second]);
    assert_eq!(rumbles(1), [Rumble { pad: None, ..first }]);
}

fn any_playback(number: impl Strategy<Value = f32> + Clone) -> impl Strategy<Value = Playback> {
    ([(); 4].map(|()| number.clone()), any::<bool>(), -1..=1i8).prop_map(
        |([volume, pan, pitch, fade], looping, priority)| Playback {
            volume,
            pan: pan * 2.0 - 1.0,
            pitch: pitch * 2.0,
            fade: (fade - 0.7).max(0.0),
            looping,
            priority,
        },
    )
}

/// Carries out each order and then a tick, with three voices for sounds that start and end far from silence.
fn perform(orders: &[(u8, Playback)]) -> Frames {
    let steady = |level, frames| wav(8000, vec![level; frames]);
    let game = game_with(&[("a", steady(0.25, 500)), ("b", steady(-0.25, 41))])
        .file("sounds/c.wav", steady(0.25, 3000))
        .json("scenes/main.json", json!({"preload": ["sounds/c.wav"]}))
        .json("scenes/bare.json", json!({}));
    let mut console = game.config("memory", json!({"voices": 3})).boot();
    let (mut heard, mut handle) = (Vec::new(), Default::default());
    for &(order, playback) in orders {
        let cx = console.context();
        match order {
            0..6 => handle = cx.play_sound_with(["a", "b", "c"][usize::from(order % 3)], playback),
            6 => cx.adjust_sound(handle, playback),
            7 => cx.stop_sound(handle, playback.fade),
            8 => cx.play_music_with(if playback.looping { "a" } else { "c" }, playback),
            9 => cx.pause_music(playback.looping),
            10 => cx.set_volume(Bus::Master, playback.volume),
            11 => cx.replace_scene("bare"),
            _ => cx.replace_scene("main"),
        }
        heard.extend(hear(&mut console, 1));
    }
    console.context().stop_sounds(0.0);
    console.context().stop_music(0.0);
    heard.extend(hear(&mut console, 5));
    heard
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn no_run_of_orders_clicks(orders in prop::collection::vec((0..13u8, any_playback(0.0..1f32)), 1..60)) {
        // A click would be a step of up to 8192.
        prop_assert!(steepest(&perform(&orders)) < 400);
    }

    #[test]
    fn any_numbers_give_the_same_mix_twice_and_end_in_silence(
        orders in prop::collection::vec((0..13u8, any_playback(prop::num::f32::ANY)), 1..40)
    ) {
        let heard = perform(&orders);
        prop_assert!(heard == perform(&orders) && is_silent(&heard[heard.len() - 800..]));
    }
}
