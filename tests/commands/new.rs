//! `brimful new`. `scripts/test-install` builds the crate that `--rust` makes.

#[path = "../../platform/cli/template/rust/src/lib.rs"]
mod game;

use crate::read_json;
use brimful_engine::logic::Logic;
use brimful_testkit::brimful;
use std::fs;
use std::path::Path;
use tempfile::TempDir;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

fn entries(folder: impl AsRef<Path>) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names = Vec::from_iter(names);
    names.sort();
    names
}

fn manifest(game: impl AsRef<Path>) -> toml::Table {
    fs::read_to_string(game.as_ref().join("Cargo.toml")).unwrap().parse().unwrap()
}

#[test]
fn a_new_game_has_no_faults_and_its_replay_wins_and_doing_nothing_loses() {
    let home = TempDir::new().unwrap();
    brimful!(home, "new", "games/first").exits(0);
    assert_eq!(entries(&home), ["games"]);
    let game = home.path().join("games/first");
    brimful!(game, "check", ".").exits(0);
    let play =
        |replay: &str| brimful_cli::replay(&game, replay, |_| {}).unwrap().engine.scene_id().to_owned();
    assert_eq!(play("replays/complete.replay"), "won");
    assert_eq!(play("replays/idle.replay"), "lost");
    fs::write(game.join("replays/again.replay"), "brimful replay 1\n3610 +again\n3620 end").unwrap();
    assert_eq!(play("replays/again.replay"), "main");
}

#[test]
fn a_replay_fails_as_a_test_on_other_hashes_a_shortfall_or_a_heap_call() {
    let home = TempDir::new().unwrap();
    brimful!(home, "new", ".").exits(0);
    let failure = |lines: &str, register| {
        fs::write(home.path().join("short.replay"), format!("brimful replay 1\n{lines}")).unwrap();
        brimful_cli::replay(&home, "short.replay", register)
            .err()
            .map(|error| error.to_string())
            .unwrap_or_default()
    };
    assert_eq!(failure("9 end", |_| {}), "");
    assert!(
        failure("hashes 3 every 1 0000 0000\n9 end", |_| {}).contains("differs from the recording by tick 3")
    );
    assert!(
        failure("9 end", |game| _ = game.system(|_| _ = std::hint::black_box(vec![1])))
            .contains("heap calls")
    );
    let flood = |game: &mut brimful_engine::Game| _ = game.system(|cx| while cx.world.spawn(()).is_ok() {});
    assert!(failure("9 end", flood).contains("`memory.entities`"));
}

#[test]
fn nothing_is_replaced_and_a_refusal_leaves_nothing() {
    let home = TempDir::new().unwrap();
    for path in ["full/notes.txt", "ignoring/.gitignore", "cloned/.git/HEAD"] {
        brimful_host::write_atomically(&home.path().join(path), b"mine").unwrap();
    }
    for (arguments, cause) in [
        (["full", "--rust"], "it already holds notes.txt"),
        (["ignoring", "--rust"], "it already holds .gitignore"),
        (["full/notes.txt", "--rust"], "notes.txt is not a folder"),
        (["full/notes.txt/game", "--rust"], "notes.txt is not a folder"),
        ([&format!("deep/{}", "x".repeat(300)), "--rust"], "cannot make a game in deep"),
    ] {
        let stderr = brimful!(home, "new", arguments[0], arguments[1]).exits(1).stderr;
        assert!(stderr.contains(cause), "{stderr}");
    }
    assert!(
        brimful!(home, "new", "a", "--rust", "--engine", "full")
            .exits(1)
            .stderr
            .contains("neither a checkout")
    );
    assert!(
        brimful!(home, "new", "a", "--rust", "--engine", "git@host:x").exits(1).stderr.contains("nor a URL")
    );
    brimful!(home, "new", "a", "--engine", CHECKOUT).exits(2);
    assert_eq!(entries(&home), ["cloned", "full", "ignoring"]);
    assert_eq!(entries(home.path().join("full")), ["notes.txt"]);
    assert_eq!(fs::read(home.path().join("ignoring/.gitignore")).unwrap(), b"mine");

    brimful!(home.path().join("cloned"), "new", ".").exits(0);
    assert_eq!(read_json(home.path().join("cloned/game.json"))["title"], "cloned");
    assert_eq!(entries(home.path().join("cloned"))[..2], [".git", "README.md"]);
}

#[test]
fn the_folders_name_stays_text() {
    let home = TempDir::new().unwrap();
    let odd = cfg!(unix).then_some(("a\"\\\n\x7f{{name}} \"start\"", "a-name-start"));
    let names =
        [("Zoë's Café 2", "zo-s-caf-2"), ("星", "my-game"), ("2048", "game-2048"), ("Build", "game-build")];
    for (name, package) in names.into_iter().chain(odd) {
        let (game, url) = (home.path().join(name), format!("file:///{name}"));
        brimful!(home, "new", "--rust", name, "--engine", url).exits(0);
        let (config, manifest) = (read_json(game.join("game.json")), manifest(&game));
        assert_eq!([&config["title"], &config["code"]], [name, package]);
        assert_eq!(manifest["package"]["name"].as_str(), Some(package));
        assert_eq!(
            manifest["dependencies"]["brimful-cli"]["git"].as_str(),
            Some(format!("file:///{name}").as_str())
        );
    }
}

#[test]
fn a_crate_gets_the_checkout_that_built_the_command_and_its_profile() {
    let home = TempDir::new().unwrap();
    brimful!(home, "new", "--rust", ".").exits(0);
    let (made, own) = (manifest(&home), manifest(CHECKOUT));
    let path = made["dependencies"]["brimful-engine"]["path"].as_str().unwrap();
    assert_eq!(Path::new(path), Path::new(CHECKOUT).join("engine"));
    for name in ["brimful-framebuffer", "brimful-host", "ttf-parser"] {
        assert_eq!(made["profile"]["dev"]["package"][name], own["profile"]["dev"]["package"][name]);
    }
    assert!(brimful!(home, "check", ".").exits(1).stderr.contains("use `cargo run --` in its folder"));
}

#[test]
fn the_crates_magnet_wins_the_same_replay_sooner() {
    let home = TempDir::new().unwrap();
    brimful!(home, "new", "plain").exits(0);
    brimful!(home, "new", "--rust", "crate").exits(0);
    let [plain, helped] = ["plain", "crate"].map(|name| {
        let mut console =
            brimful_cli::replay(home.path().join(name), "replays/complete.replay", game::register).unwrap();
        assert_eq!(console.engine.scene_id(), "won");
        console.context().pop_scene();
        console.change_scene().unwrap();
        console.context().query::<&Logic>().iter().map(|logic| logic.age_ticks).max()
    });
    assert!(helped < plain, "{helped:?} {plain:?}");
}
