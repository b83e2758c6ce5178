//! The real command in a real window, with files saved under it and real key presses.

use crate::kinds::{self, Edit};
use crate::*;
use brimful_testkit::Display;
use std::fs;
use std::process::Child;
use std::time::{Duration, Instant};
use tempfile::TempDir;

const SIZE: [usize; 2] = [480, 320];
const NOTICE: Color = Color::hex(0x6e1018);

struct Playing {
    game: Child,
    display: Display,
    folder: TempDir,
    /// Of the game's one row.
    width: usize,
}

impl Playing {
    fn start(game: &Fixture, width: usize, arguments: &[&str]) -> Self {
        let (display, folder) = (Display::start(SIZE[0] as u16, SIZE[1] as u16), game.folder());
        let mut command = display.command(env!("CARGO_BIN_EXE_brimful"));
        command.args(["play", "."]).args(arguments).current_dir(&folder);
        let game = command.stderr(fs::File::create(folder.path().join("log")).unwrap()).spawn().unwrap();
        let mut playing = Self { game, display, folder, width };
        let fill = format!(
            "search --onlyvisible --name Brimful windowmove 0 0 windowsize {} {} windowfocus",
            SIZE[0], SIZE[1]
        );
        playing.until("a window", |playing| playing.display.xdotool(&fill));
        playing
    }

    #[track_caller]
    fn until(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_so(self) {
            let is_running = self.game.try_wait().unwrap().is_none();
            assert!(
                is_running && began.elapsed() < Duration::from_secs(60),
                "no {what}, but {}:\n{}",
                self.row(),
                self.read("log")
            );
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    fn until_shown(&mut self, row: &str, with_notice: bool) {
        let is_so = |playing: &Self| playing.row() == row && playing.has(NOTICE) == with_notice;
        self.until(&format!("{row} with notice {with_notice}"), is_so);
    }

    #[track_caller]
    fn until_logged(&mut self, text: &str) {
        self.until(text, |playing| playing.read("log").contains(text));
    }

    fn row(&self) -> String {
        let (pixels, step) = (self.display.pixels(), SIZE[0] / self.width);
        let middle = pixels[SIZE[0] * (SIZE[1] / 2)..][..SIZE[0]].iter().skip(step / 2).step_by(step);
        middle.map(|&color| brimful_testkit::letter(color)).collect()
    }

    fn has(&self, color: Color) -> bool {
        self.display.pixels().contains(&color)
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.folder.path().join(path)).unwrap()
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
    }

    fn save_by_renaming(&self, path: &str, bytes: &[u8]) {
        let names = [format!("{path}.tmp"), path.into(), format!("{path}~")];
        self.write(&names[0], bytes);
        let [new, own, old] = names.map(|name| self.folder.path().join(name));
        fs::rename(&own, old).and_then(|()| fs::rename(new, own)).unwrap();
    }

    fn configure(&self, key: &str, value: Value) {
        let mut config: Value = serde_json::from_str(&self.read("game.json")).unwrap();
        config[key] = value;
        self.write("game.json", config.to_string());
    }

    /// Ends the game as closing its window does, and gives its exit status.
    fn quit(&mut self) -> Option<i32> {
        std::process::Command::new("kill").args(["-TERM", &self.game.id().to_string()]).status().unwrap();
        self.game.wait().unwrap().code()
    }
}

impl Drop for Playing {
    fn drop(&mut self) {
        _ = self.game.kill();
        _ = self.game.wait();
    }
}

/// A menu of one item, which `key` chooses, and which leads to the scene `next`.
fn with_door(game: Fixture, key: &str, mut entities: Vec<Value>) -> Fixture {
    let item = json!({"transform": {}, "menu_item": {"action": {"replace": "next"}}});
    entities.push(json!({"name": "menu", "components": {"transform": {}, "menu": {}}}));
    entities.push(json!({"parent": "menu", "components": item}));
    game.config("input", door_key(key)).entities(entities.into())
}

fn door_key(key: &str) -> Value {
    json!({"actions": {"menu_choose": [key]}})
}

#[test]
fn each_kind_of_file_is_broken_and_mended_during_play() {
    let mut playing =
        Playing::start(&kinds::game(), 12, &["--renderer", "opengl", "--report", "report.json"]);
    let mut before = kinds::FIRST_ROW;
    playing.until_shown(before, false);
    for (count, Edit { path, versions: [_, second], shown }) in kinds::edits().into_iter().enumerate() {
        playing.write(path, &second[..20.min(second.len() / 2)]);
        playing.until_logged(&format!("{path}:1:"));
        playing.until_shown(before, true);
        if count % 2 == 0 {
            playing.write(path, &second)
        } else {
            playing.save_by_renaming(path, &second)
        }
        playing.until_logged(&format!("reloaded {path}"));
        playing.until_shown(shown, false);
        before = shown;
    }

    let config = playing.read("game.json");
    playing.write("game.json", &config[..9]);
    playing.until_shown(before, true);
    playing.write("game.json", config);
    playing.until_shown(before, false);
    playing.configure("memory", json!({"sprites": "3 MiB", "text": "1 KiB"}));
    playing.configure("screen", json!({"width": 24, "height": 1}));
    playing.configure("title", "Renamed".into());
    playing.width = 24;
    playing.until_shown(&format!("{before}............"), false);
    playing.until("new title", |playing| playing.display.xdotool("search --name Renamed"));

    assert_eq!(playing.quit(), Some(0));
    let report: Value = serde_json::from_str(&playing.read("report.json")).unwrap();
    assert_eq!(report["memory"]["regions"]["sprites"]["capacity"], 3 << 20);
}

#[test]
fn one_key_refits_what_has_outgrown_the_budget_here_or_in_the_next_scene() {
    let large = |color: u32, width: u32| {
        brimful_host::encode_png(width, &vec![Color::hex(color); width as usize * 16])
    };
    let blue = json!({"components": {"transform": {}, "sprite": sprite("large/blue")}});
    let next = json!({"entities": [blue]});
    let game = with_door(kinds::game(), "a", vec![at("R", 0)]).json("scenes/next.json", next);
    let game = game
        .config("memory", json!({"sprites": 512, "entities": 4}))
        .picture("sprites/large/blue.png", &["B"]);
    let mut playing = Playing::start(&game, 12, &["--renderer", "software", "--report", "report.json"]);
    playing.until_shown("R...........", false);

    playing.write("sprites/R.png", large(0xffff00, 11));
    playing.write("scenes/main.json", playing.read("scenes/main.json").replacen('[', "[{},{},{},", 1));
    playing.until_logged("short");
    playing.until_shown("R...........", true);
    playing.display.xdotool("key F6");
    playing.until_shown("YYYYYYYYYYY.", false);

    playing.write("sprites/large/blue.png", large(0x0000ff, 64));
    playing.configure("input", door_key("b"));
    playing.until("notice", |playing| playing.display.xdotool("key b") && playing.has(NOTICE));
    playing.until_shown("YYYYYYYYYYY.", true);
    playing.display.xdotool("key F6");
    playing.until_shown("BBBBBBBBBBBB", false);

    // Only drawing finds that text does not fit.
    let text = json!({"components": {"transform": {}, "text": {"value": "A", "style": {"font": "f"}}}});
    playing.write("scenes/next.json", json!({"entities": [blue, text]}).to_string());
    playing.configure("memory", json!({"text": 8}));
    playing.until_logged("`memory.text`");
    playing.until_shown("BBBBBBBBBBBB", true);
    playing.display.xdotool("key F6");
    playing.until_shown("WBBBBBBBBBBB", false);

    // A folder that was not there at the start.
    playing.write("materials/deep/new.json", "{");
    playing.until_shown("WBBBBBBBBBBB", true);
    playing.write("materials/deep/new.json", "{}");
    playing.until_shown("WBBBBBBBBBBB", false);
    assert_eq!(playing.quit(), Some(0));
    assert_eq!(serde_json::from_str::<Value>(&playing.read("report.json")).unwrap()["heap_calls_in_play"], 0);
    brimful_testkit::brimful!(playing.folder, "check", ".").exits(0);
}

#[test]
fn a_recorded_run_is_not_reloaded_and_has_its_panels() {
    let arguments = ["--renderer", "software", "--record", "run.replay", "--trace", "trace.json"];
    let mut playing = Playing::start(&kinds::game(), 12, &arguments);
    playing.until_shown(kinds::FIRST_ROW, false);
    let bar = Color::hex(0x5aaaff);
    playing.display.xdotool("key F3");
    playing.until("memory panel", |playing| playing.has(bar));
    playing.display.xdotool("key F3");
    playing.until("closed panel", |playing| !playing.has(bar));

    let Edit { path, versions: [first, second], .. } = kinds::edits().remove(0);
    playing.write(path, second);
    playing.until_shown(kinds::FIRST_ROW, true);
    playing.write(path, first);
    playing.until_shown(kinds::FIRST_ROW, false);
    assert_eq!(playing.quit(), Some(0));
    assert!(
        serde_json::from_str::<Value>(&playing.read("trace.json")).unwrap()["traceEvents"][9]["ts"]
            .is_number()
    );
    let replayed = brimful_testkit::brimful!(
        playing.folder,
        "play",
        ".",
        "--target",
        "framebuffer",
        "--replay",
        "run.replay"
    );
    assert_eq!(replayed.exits(0).stderr, "");
}
