//! Recording and playing replays, and the bot.

use crate::*;
use brimful_engine::input::{Bot, Controls, InputFrame, Replay, ReplayWriter};
use brimful_engine::platform::MouseButton;
use brimful_host::{FaultList, gather_faults};
use brimful_testkit::brimful;
use brimful_testkit::keys::ENTER;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;
use std::fs;
use std::path::Path;

fn read<'a>(console: &Console, text: &'a str) -> Result<Replay<'a>, FaultList> {
    gather_faults(|faults| {
        Replay::read("run.replay", text.as_bytes(), &console.engine.config().bindings, faults)
    })
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        4 => (prop::sample::select(vec![J, SPACE, RIGHT, LEFT, ENTER]), any::<bool>()).prop_map(|(pressed, down)| key(pressed, down)),
        2 => (0..4u8, any::<bool>()).prop_map(|(pad, down)| button(pad, PadButton::A, down)),
        4 => (0..4u8, prop::sample::select(vec![PadAxis::LeftX, PadAxis::LeftY, PadAxis::RightTrigger]), any::<i16>())
            .prop_map(|(pad, axis, value)| Event::PadAxis { pad, axis, value }),
        1 => any::<bool>().prop_map(|down| Event::MouseButton { button: MouseButton::Left, down }),
        1 => any::<(i16, i16)>().prop_map(|(x, y)| Event::Pointer { x, y }),
        1 => prop::sample::select(vec![Event::FocusLost, Event::PadRemoved { pad: 1 }]),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_person_who_rebinds_as_they_play_is_replayed_exactly(
        ticks in prop::collection::vec((prop::collection::vec(event(), 0..4), any::<bool>()), 1..120),
    ) {
        let boot = || fixture(4).boot_with(|game| {
            game.state::<u64>("names").system(|cx| {
                *cx.state_mut::<u64>() += cx.input().bound("jump").map(|name| name.len() as u64).sum::<u64>();
                (cx.ticks() % 16 == 3).then(|| cx.rebind(0, "jump"));
            });
        });
        let (mut console, mut controls, mut text, mut hashes) = (boot(), Controls::default(), String::new(), Vec::new());
        let mut writer = ReplayWriter::begin(&mut text, 0, "main").unwrap();
        for (events, hashed) in &ticks {
            events.iter().for_each(|&event| controls.handle(event, &console.engine.config().bindings));
            let frame = controls.next_frame();
            writer.tick(&mut text, frame, &console.engine.config().bindings).unwrap();
            console.engine.tick(frame, &mut console.target);
            hashes.push(console.engine.state_hash());
            hashed.then(|| writer.hash(&mut text, console.engine.state_hash()).unwrap());
        }
        writer.finish(&mut text).unwrap();

        let mut again = boot();
        let mut replay = read(&again, &text).unwrap();
        prop_assert_eq!(replay.ticks, ticks.len() as u64);
        for (hash, (_, hashed)) in hashes.into_iter().zip(ticks) {
            again.engine.tick(replay.next_frame(&again.engine.config().bindings), &mut again.target);
            prop_assert_eq!(again.engine.state_hash(), hash);
            prop_assert_eq!(replay.clone().matches(|| !hash), hashed.then_some(false));
            prop_assert_eq!(replay.matches(|| hash), hashed.then_some(true));
        }
    }
}

#[test]
fn the_bot_follows_its_seed_and_works_every_control() {
    let mut console = fixture(2).boot();
    let config = console.engine.config().clone();
    let frames = |seed| -> Vec<InputFrame> {
        let mut bot = Bot::new(seed);
        (0..600).map(|_| bot.next_frame(&config.bindings, config.screen)).collect()
    };
    assert!(frames(1) == frames(1) && frames(1) != frames(2));
    let mut seen = [[false; 4]; 3];
    for frame in frames(1) {
        console.engine.tick(frame, &mut console.target);
        for (player, seen) in seen.iter_mut().enumerate() {
            let input = console.context().input().player(player);
            let now =
                [input.pressed("jump"), input.released("fire"), input.axis("x") < 0.0, input.axis("y") > 0.0];
            *seen = std::array::from_fn(|control| seen[control] || now[control]);
        }
    }
    assert_eq!(seen, [[true; 4], [true; 4], [false; 4]]);
}

#[test]
fn a_replay_written_by_hand_plays_as_it_reads() {
    let mut console = fixture(2).boot();
    let text = "\u{feff}# by hand\r\nbrimful replay 1\r\n\r\n1 +jump  p2.x=-0.5 # go\r\n3 -jump\r\n";
    let mut replay = read(&console, text).unwrap();
    let mut step = |_| {
        console.engine.tick(replay.next_frame(&console.engine.config().bindings), &mut console.target);
        (held(&mut console, "jump")[0], console.context().input().player(1).axis("x") < -0.49)
    };
    assert_eq!(
        [0; 5].map(&mut step),
        [(false, false), (true, true), (true, true), (false, true), (false, false)]
    );
}

#[test]
fn every_bad_line_is_a_fault_with_its_place() {
    let console = fixture(1).boot();
    let lines = [
        ("seed x", "1: `seed` takes a whole number"),
        ("scene", "1: `scene` takes a scene's id"),
        ("build zz", "1: `build` takes a hash"),
        ("| {}", "1: a line of a file must follow `file`"),
        ("5 +jmup", "3: the game has no action \"jmup\"; did you mean \"jump\"?"),
        ("5  +jump x=2", "10: expected a number from -1 to 1"),
        ("5 pointer=1", "3: expected two whole numbers"),
        ("5 +p2.jump", "3: expected a player whom the game has"),
        ("5 @nokey", "3: expected a key or a button"),
        ("5 jump", "3: expected `+action`"),
        ("4 +jump", "1: tick 4 comes after tick 5"),
        ("hashes 3 every 0 abcd", "1: expected a tick and a step"),
        ("hashes 3 every 1 abcd xyz", "23: expected four hexadecimal digits"),
        ("<<<<<<< ours", "1: expected a tick number"),
    ];
    let text = lines.iter().fold("brimful replay 1\n".to_owned(), |text, (line, _)| text + line + "\n");
    let faults = read(&console, &text).err().unwrap().0;
    assert_eq!(faults.len(), lines.len(), "{faults:#?}");
    for (number, (fault, (_, expected))) in (2..).zip(faults.iter().zip(lines)) {
        assert!(fault.starts_with(&format!("run.replay:{number}:{expected}")), "{fault}");
    }
    for (text, expected) in [
        ("", "a replay starts with"),
        ("brimful replay 2", "a version 2 replay"),
        ("brimful replay 1\n1 end\n2 end", ":3:1: nothing can follow"),
    ] {
        assert!(read(&console, text).err().unwrap().to_string().contains(expected));
    }
}

/// Runs `play` on the framebuffer, and gives its report and what it said.
fn play(folder: &Path, [flag, value, other_flag, other_value]: [&str; 4]) -> (Value, String) {
    let ran = brimful!(
        folder,
        "play",
        ".",
        "--target=framebuffer",
        "--report=out.json",
        flag,
        value,
        other_flag,
        other_value
    );
    (serde_json::from_slice(&fs::read(folder.join("out.json")).unwrap()).unwrap(), ran.exits(0).stderr)
}

#[test]
fn playing_a_recording_names_the_first_tick_that_differs_and_what_has_changed() {
    let folder = fixture(2).folder();
    let folder = folder.path();
    let (recorded, _) = play(folder, ["--bot=3", "--ticks=100", "--record", "run.replay"]);
    let replay = |text: &str| {
        fs::write(folder.join("edited.replay"), text).unwrap();
        play(folder, ["--replay", "edited.replay", "--record", "again.replay"])
    };
    let text = fs::read_to_string(folder.join("run.replay")).unwrap();
    assert_eq!(replay(&text), (recorded.clone(), String::new()));
    assert_eq!(fs::read_to_string(folder.join("again.replay")).unwrap(), text);
    assert_eq!((&recorded["heap_calls_in_play"], &recorded["replay_differs_at"]), (&json!(0), &Value::Null));

    let late = text
        .lines()
        .find(|line| line.split(' ').next().unwrap().parse().is_ok_and(|tick: u32| tick > 40))
        .unwrap();
    let tick = late.split(' ').next().unwrap();
    let (report, said) = replay(&text.replace(&format!("\n{late}\n"), &format!("\n{late} interrupt\n")));
    assert_eq!(said, format!("warning: the game first differs from the replay at tick {tick}\n"));
    assert_eq!((report["replay_differs_at"].to_string(), &report["ticks"]), (tick.to_owned(), &json!(100)));

    let build = text.lines().find(|line| line.starts_with("build ")).unwrap();
    let (report, said) = replay(&text.replace(build, "build 1"));
    assert!(said.contains("recorded by another build") && report == recorded, "{said}");

    let config = fixture(2).config("memory", json!({"entities": 64})).folder();
    fs::copy(config.path().join("game.json"), folder.join("game.json")).unwrap();
    assert_eq!(replay(&text).1, "", "a new budget is no change of content");
    fs::write(folder.join("scenes/main.json"), r#"{"entities": [{}]}"#).unwrap();
    let (report, said) = replay(&text);
    assert!(
        said.contains("files have changed") && said.contains("at tick 0") && report["ticks"] == 100,
        "{said}"
    );
}

#[test]
fn a_crowded_game_is_hashed_at_intervals_and_says_between_which_ticks_it_differs() {
    let folder = fixture(1).entities(json!(vec![json!({}); 1800])).folder();
    play(folder.path(), ["--ticks", "30", "--record", "run.replay"]);
    let text = fs::read_to_string(folder.path().join("run.replay")).unwrap();
    assert!(text.contains("\nhashes 3 every 4 ") && text.contains("\nhashes 29 every 1 "), "{text}");
    fs::write(folder.path().join("run.replay"), text.replace("30 end", "9 +jump\n30 end")).unwrap();
    let (_, said) = play(folder.path(), ["--replay", "run.replay", "--ticks", "30"]);
    assert_eq!(said, "warning: the game first differs from the replay at a tick from 8 to 11\n");
}
