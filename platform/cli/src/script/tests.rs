//! What needs a game with code of its own: a recording of a player who has saves, and a panic.

use super::{Arguments, Recording, Script};
use crate::Program;
use crate::content::Content;
use crate::run::{self, Outcome, Pace};
use brimful_engine::platform::{DrawList, Event, Storage};
use brimful_engine::{Context, Game};
use brimful_host::{GameFiles, Headless, PlayerData};
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use tempfile::TempDir;

fn content(program: &Program) -> Content<'_> {
    let config =
        br#"{"start": "main", "screen": {"width": 4, "height": 4}, "input": {"actions": {"go": ["a"]}}}"#;
    let files = [("game.json".into(), config.as_slice()), ("scenes/main.json".into(), b"{}")];
    program.open_files(GameFiles::in_memory(files)).unwrap()
}

/// Gives the outcome and the last state hash.
fn play(program: &Program, arguments: &Arguments, data: PlayerData, panics_go_to: &Path) -> (Outcome, u64) {
    let mut content = content(program);
    let replay = arguments.read_replay(&content).unwrap();
    let mut script = Script::new(arguments, &replay, &mut content.config).unwrap();
    if arguments.record.is_none() {
        script.recording = Some(Recording::spare(panics_go_to, &content.config).unwrap());
    }
    let (mut engine, mut target) =
        (content.start().unwrap(), Headless::new(content.files.clone(), content.config.screen));
    target.player_data = data;
    let outcome = run::play(&mut engine, &mut target, &mut script, Pace::Every(1), |_, _, _| Ok(())).unwrap();
    script.finish().unwrap();
    (outcome, engine.state_hash())
}

#[test]
fn the_replay_of_a_player_with_saves_and_bindings_plays_on_a_machine_with_none() {
    let program = Program::new(|game: &mut Game| {
        game.kept_state::<u32>("runs").state::<u64>("sum").system(|cx: &mut Context| {
            *cx.state_mut::<u32>() += 1;
            *cx.state_mut::<u64>() += u64::from(*cx.state::<u32>()) + cx.input().bound("go").count() as u64;
            match cx.ticks() {
                2 if cx.has_save("one") => cx.load("one"),
                8 => cx.save("one"),
                9 => cx.keep::<u32>(),
                _ => {}
            }
        });
    });
    let folder = TempDir::new().unwrap();
    let (path, mut data) = (folder.path().join("run.replay"), PlayerData::of_game(folder.path(), "Game"));
    let recording = Arguments { ticks: Some(20), record: Some(path.clone()), ..Arguments::default() };
    let (_, first) = play(&program, &recording, data.clone(), folder.path());
    data.write("bindings.json", &mut |out| out.write_str(r#"{"brimful_bindings": 1, "go": ["pad.a"]}"#))
        .unwrap();
    let (_, second) = play(&program, &recording, data, folder.path());

    let replaying = Arguments { replay: Some(path), ..Arguments::default() };
    let (outcome, replayed) = play(&program, &replaying, PlayerData::default(), folder.path());
    assert!(first != second && second == replayed && outcome.differs_at.is_none());
}

#[test]
fn a_panic_leaves_a_replay_that_panics_again_and_a_sound_run_leaves_nothing() {
    let program = Program::new(|game: &mut Game| {
        game.system(|cx: &mut Context| {
            assert!(cx.ticks() < 50 || !cx.input().pressed("go"), "at {}", cx.ticks())
        });
    });
    let folder = TempDir::new().unwrap();
    let message = |arguments: Arguments| {
        let ran = catch_unwind(AssertUnwindSafe(|| {
            play(&program, &arguments, PlayerData::default(), folder.path())
        }));
        ran.err().map(|panic| *panic.downcast::<String>().unwrap())
    };
    let left = || fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    assert_eq!(message(Arguments { bot: Some(1), ticks: Some(40), ..Arguments::default() }), None);
    assert!(left().is_empty());

    let first = message(Arguments { bot: Some(1), ticks: Some(900), ..Arguments::default() });
    let [replay] = left().try_into().unwrap();
    let asked = folder.path().join("asked.replay");
    assert!(first.is_some());
    assert_eq!(
        message(Arguments { replay: Some(replay), record: Some(asked.clone()), ..Arguments::default() }),
        first
    );
    assert_eq!(message(Arguments { replay: Some(asked), ..Arguments::default() }), first);
}

#[test]
fn a_game_keeps_its_state_when_the_window_closes_and_not_when_its_ticks_run_out() {
    let program = Program::new(|game: &mut Game| {
        game.kept_state::<u32>("best").on_close(|cx| cx.keep::<u32>());
    });
    for closes in [false, true] {
        let mut content = content(&program);
        let arguments = Arguments { ticks: Some(5), ..Arguments::default() };
        let mut script = Script::new(&arguments, &[], &mut content.config).unwrap();
        let mut target = Headless::new(content.files.clone(), content.config.screen);
        let present = |target: &mut Headless, _: &DrawList<'_>, ticks| {
            if closes && ticks == 2 {
                target.send(Event::Quit);
            }
            Ok(())
        };
        run::play(&mut content.start().unwrap(), &mut target, &mut script, Pace::Every(1), present).unwrap();
        assert_eq!(target.player_data.size("state-best.json").is_ok(), closes);
    }
}
