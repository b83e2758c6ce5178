//! Saving and loading as a game does it, and what becomes of a save that cannot be loaded.

use crate::arena::*;
use brimful_engine::platform::Event;
use brimful_engine::prelude::*;
use brimful_engine::save::{MAX_SLOTS, SaveAction, SaveError, SaveEvent};
use brimful_host::Console;
use brimful_testkit::keys::SPACE;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_saved_and_loaded_game_continues_with_the_same_hashes(seed: u64, before in 0..150usize, elsewhere in 0..80usize) {
        let fixture = fixture().config("seed", json!(seed));
        let mut original = fixture.boot_with(roaming);
        let frames = bot_frames(&original, seed, before + 60);
        play(&mut original, &frames[..before]);
        let text = save(&mut original);
        serde_json::from_str::<serde_json::Value>(&text).unwrap();

        // Another run, with another budget, that has gone its own way.
        let mut later = fixture.config("seed", json!(!seed)).config("memory", json!({"entities": 300})).boot_with(roaming);
        let other_frames = bot_frames(&later, !seed, elsewhere);
        play(&mut later, &other_frames);
        prop_assert_eq!(load(&mut later, &text), Ok(0));
        prop_assert_eq!(hashes(&mut later), hashes(&mut original));
        prop_assert_eq!(save(&mut later), text);
        prop_assert_eq!(play(&mut later, &frames[before..]), play(&mut original, &frames[before..]));
    }
}

fn answer(action: SaveAction, slot: &str, error: Option<SaveError>) -> SaveEvent {
    SaveEvent { action, slot: Name::new(slot), error, unclaimed: 0 }
}

/// The next run of the game, for the same player.
fn next_run(console: &Console) -> Console {
    let mut next = fixture().boot_with(staying);
    next.target.player_data = console.target.player_data.clone();
    next.run(1);
    next
}

#[test]
fn a_game_saves_continues_in_its_next_run_and_erases() {
    let mut first = fixture().boot_with(staying);
    first.context().replace_scene("cave");
    first.run(30);
    assert!(!first.context().has_save("quick"));
    assert_eq!(ask(&mut first, |cx| cx.save("quick")), answer(SaveAction::Save, "quick", None));
    assert!(first.context().has_save("quick"));

    let mut second = next_run(&first);
    assert!(second.context().has_save("quick") && !second.context().has_save("other"));
    assert_eq!(ask(&mut second, |cx| cx.load("quick")), answer(SaveAction::Load, "quick", None));
    assert_eq!((second.engine.scene_id().to_owned(), second.context().ticks()), ("cave".into(), 32));
    // By now both have dropped their answers.
    assert_eq!(play(&mut second, &[Default::default(); 5]), play(&mut first, &[Default::default(); 5]));

    assert_eq!(ask(&mut second, |cx| cx.erase_save("quick")), answer(SaveAction::Erase, "quick", None));
    assert!(!second.context().has_save("quick") && !next_run(&second).context().has_save("quick"));
    assert_eq!(ask(&mut second, |cx| cx.load("quick")).error, Some(SaveError::Missing));
}

#[test]
fn saves_and_a_scene_change_happen_in_the_order_asked() {
    let mut console = fixture().boot_with(staying);
    console.context().save("before");
    console.context().replace_scene("cave");
    console.context().save("after");
    console.run(1);
    assert!(
        stored(&mut console, "save-before.json").contains(r#""scenes": [{"scene": "main", "entry": ""}]"#)
    );
    assert!(
        stored(&mut console, "save-after.json").contains(r#""scenes": [{"scene": "cave", "entry": ""}]"#)
    );
}

#[test]
fn the_button_that_loads_is_not_pressed_again() {
    let mut console = fixture().boot_with(|game| {
        types(game);
        game.system(|cx| {
            if cx.input().pressed("fire") {
                cx.state_mut::<Best>().score += 1;
                cx.load("quick");
            }
        });
    });
    save(&mut console);
    console.target.send(Event::Key { key: SPACE, down: true });
    console.run(10);
    assert_eq!(console.context().state::<Best>().score, 1);
}

#[test]
fn a_kept_state_lasts_across_runs_and_is_no_part_of_a_save() {
    let mut first = fixture().boot_with(staying);
    assert!(!save(&mut first).contains("best"));
    first.context().state_mut::<Best>().score = 900;
    assert_eq!(ask(&mut first, |cx| cx.keep::<Best>()), answer(SaveAction::Keep, "best", None));
    assert_eq!(ask(&mut first, |cx| cx.keep::<Tally>()).error, Some(SaveError::Refused));

    let mut second = next_run(&first);
    assert_eq!(second.context().state::<Best>().score, 900);
    second.context().replace_scene("cave");
    second.run(1);
    assert_eq!(ask(&mut second, |cx| cx.load("quick")).error, None);
    assert_eq!(second.context().state::<Best>().score, 900);
}

#[test]
fn a_damaged_kept_state_is_announced_and_not_overwritten() {
    let mut console = fixture().boot_with(staying);
    let damaged = r#"{"brimful_save": 1, "state": {"best": {"score": 12}}"#;
    store(&mut console, "state-best.json", damaged);
    assert_eq!(ask(&mut console, |_| {}), answer(SaveAction::Recall, "best", Some(SaveError::Damaged)));
    assert_eq!(console.context().state::<Best>().score, 0);
    assert_eq!(ask(&mut console, |cx| cx.keep::<Best>()).error, Some(SaveError::Damaged));
    assert_eq!(stored(&mut console, "state-best.json"), damaged);
}

#[test]
fn bad_names_and_too_many_slots_are_refused() {
    let mut console = fixture().boot_with(types);
    for name in ["", "../up", "a/b", "Quick", "two words", &"x".repeat(33)] {
        assert_eq!(
            ask(&mut console, |cx| cx.save(name)),
            answer(SaveAction::Save, name, Some(SaveError::Refused))
        );
    }
    for slot in 0..=MAX_SLOTS {
        let expected = (slot == MAX_SLOTS).then_some(SaveError::Refused);
        assert_eq!(ask(&mut console, |cx| cx.save(&slot.to_string())).error, expected);
    }
    assert_eq!(ask(&mut console, |cx| cx.save("0")).error, None);
}

/// A save made in `cave`, and a game that is running in `main` under `pause`.
fn save_and_running_game() -> (String, Console) {
    let mut saved = fixture().boot_with(staying);
    saved.context().replace_scene("cave");
    saved.run(6);
    let mut running = fixture().boot_with(staying);
    running.run(20);
    running.context().push_scene("pause");
    running.run(5);
    (save(&mut saved), running)
}

#[test]
fn a_save_that_cannot_be_read_gives_a_message_changes_nothing_and_is_not_overwritten() {
    let (good, _) = save_and_running_game();
    let cases = [
        (String::new(), SaveError::Damaged, "1:1: expected '{', but the file ends here"),
        ("{}".into(), SaveError::Damaged, "1:3: the key \"brimful_save\" is missing"),
        (
            good.replace(": 1,\n", ": 2,\n"),
            SaveError::Newer,
            "2:19: this is a version 2 save, and this build reads up to version 1",
        ),
        (
            good.replacen("\"life\": ", "\"life\": -1", 1),
            SaveError::Damaged,
            "expected a whole number from 0 to",
        ),
        (good.replacen("\"level\": 0", "\"level\": 3", 1), SaveError::Damaged, "\"scenes\" needs at least 4"),
        (good.replacen("\"id\": [1,", "\"id\": [0,", 1), SaveError::Damaged, "a higher slot than the last"),
        (good.replacen("\"id\": [0,", "\"id\": [4000000000,", 1), SaveError::NoRoom, "`memory.entities` is"),
        (
            good.replace("\"mote\": ", "\"nest\": "),
            SaveError::NoRoom,
            "`memory.components.nest` is 1 short loading this save",
        ),
        (good.clone() + "{", SaveError::Damaged, "expected the end of the file"),
        ("{\"entities\": ".to_owned() + &"[".repeat(5000), SaveError::Damaged, "expected an object"),
    ];
    for (text, expected, message) in cases {
        let (_, mut console) = save_and_running_game();
        let before = (hashes(&mut console), console.engine.marks());
        let (error, messages) = load(&mut console, &text).unwrap_err();
        assert!(
            error == expected && messages.starts_with(FILE) && messages.contains(message),
            "{error:?} {messages}"
        );
        assert_eq!((hashes(&mut console), console.engine.marks()), before);
        assert_eq!(ask(&mut console, |cx| cx.save("quick")).error, Some(expected));
        assert_eq!(stored(&mut console, FILE), text);
    }
}

#[test]
fn a_save_cut_short_or_with_a_letter_changed_loads_or_changes_nothing() {
    let (good, mut console) = save_and_running_game();
    let (running, before) = (save(&mut console), hashes(&mut console));
    for at in (0..good.len() - 2).step_by(23) {
        assert_eq!(load(&mut console, &good[..at]).unwrap_err().0, SaveError::Damaged, "cut at {at}");
        let mut changed = good.clone();
        changed.replace_range(at..=at, ["\"", "9", "}", "x", ",", "\\"][at % 6]);
        if load(&mut console, &changed).is_ok() {
            load(&mut console, &running).unwrap();
        }
        assert_eq!(hashes(&mut console), before, "changed at {at}");
    }
}

#[test]
fn a_save_whose_scene_or_asset_is_gone_changes_nothing() {
    let (good, _) = save_and_running_game();
    for (from, to, message) in
        [("\"cave\"", "\"cove\"", "scene \"cove\""), ("\"blue\"", "\"blur\"", "image \"blur\"")]
    {
        let ((_, mut console), (_, mut twin)) = (save_and_running_game(), save_and_running_game());
        let (error, messages) = load(&mut console, &good.replace(from, to)).unwrap_err();
        assert!(
            error == SaveError::Content && messages.starts_with(FILE) && messages.contains(message),
            "{messages}"
        );
        let frames = bot_frames(&console, 1, 20);
        assert_eq!(play(&mut console, &frames), play(&mut twin, &frames));
    }
}

#[test]
fn a_save_that_an_editor_has_laid_out_again_loads_the_same() {
    let (good, mut console) = save_and_running_game();
    let sorted = edited(&good, |save| save.sort_all_objects());
    load(&mut console, &format!("\u{feff}{}", sorted.replace('\n', "\r\n"))).unwrap();
    assert_eq!(save(&mut console), good);
}

#[test]
fn what_a_game_keeps_as_it_closes_is_written_over_what_it_had() {
    let register = |game: &mut Game| {
        game.kept_state::<u32>("closings").on_close(|cx| {
            *cx.state_mut::<u32>() += 1;
            cx.keep::<u32>();
        });
    };
    let mut data = brimful_host::PlayerData::default();
    for closings in 1..=2 {
        let mut console = brimful_testkit::Fixture::new(1, 1).boot_with(register);
        console.target.player_data = data;
        console.engine.close(&mut console.target);
        assert_eq!(*console.context().state::<u32>(), closings);
        data = console.target.player_data.clone();
    }
}
