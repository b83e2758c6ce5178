//! `brimful edit` in a real window, with a real pointer and real keys.
//!
//! Nothing is timed. Each step waits for its result: pixels on the screen, or the text in the journal.

use crate::*;
use brimful_testkit::{Display, brimful, read_png};
use std::path::Path;
use std::process::Child;
use std::time::{Duration, Instant};
use tempfile::TempDir;

const WIDTH: usize = 1100;
const RED: Color = Color::hex(0xff0000);
const GREEN: Color = Color::hex(0x00ff00);

/// That of the dot which marks an override.
const ACCENT: Color = Color::hex(0xffbe46);

/// Left, top, right and bottom.
type Area = [usize; 4];

struct Session<'a> {
    display: &'a Display,
    editor: Child,
}

impl<'a> Session<'a> {
    fn start(display: &'a Display, game: &Path, data: &Path) -> Self {
        let mut command = display.command(env!("CARGO_BIN_EXE_brimful"));
        let session = Self {
            display,
            editor: command.env("XDG_DATA_HOME", data).arg("edit").arg(game).spawn().unwrap(),
        };
        wait("the scene", || session.find(GREEN, [0, 0, WIDTH, 400]));
        wait("the focus", || {
            display.xdotool("search --onlyvisible --name editor windowfocus --sync").then_some(())
        });
        session
    }

    /// The box around the pixels of a colour, in a part of the screen.
    fn find(&self, color: Color, [left, top, right, bottom]: Area) -> Option<Area> {
        let pixels = self.display.pixels();
        let places = (top..bottom).flat_map(|y| (left..right).map(move |x| [x, y, x + 1, y + 1]));
        let found = places.filter(|&[x, y, ..]| pixels[y * WIDTH + x] == color);
        found.reduce(|all, one| {
            [all[0].min(one[0]), all[1].min(one[1]), all[2].max(one[2]), all[3].max(one[3])]
        })
    }

    fn does(&self, words: &str) {
        assert!(self.display.xdotool(words), "{words}");
    }

    /// SDL takes keys as text only once a frame has given a field the focus, so this goes on until one shows.
    fn type_into(&self, field: Area, words: &str) {
        // The outline of a field that has the focus.
        let focus = brimful_editor::egui::Visuals::dark().selection.stroke.color;
        wait("a field with the focus", || {
            self.find(Color::rgba(focus.r(), focus.g(), focus.b(), 255), field)
        });
        self.does(&format!("type {words}"));
        self.does("key Return");
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        _ = self.editor.kill();
        _ = self.editor.wait();
    }
}

#[track_caller]
fn wait<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        match look() {
            Some(found) => return found,
            None if start.elapsed() > Duration::from_secs(120) => panic!("gave up waiting for {what}"),
            None => std::thread::sleep(Duration::from_millis(50)),
        }
    }
}

/// Waits until the unsaved scene's last entity has these components.
#[track_caller]
fn wait_for_unsaved(data: &Path, components: Value) {
    wait(&components.to_string(), || {
        let files = GameFiles::folder(data).ok()?;
        let journal = files.paths("").into_iter().find(|path| path.ends_with(".json"))?;
        let journal: Value = serde_json::from_slice(&files.contents(&journal).ok()?).ok()?;
        let scene: Value = serde_json::from_str(journal[MAIN]["text"].as_str()?).ok()?;
        (scene["entities"].as_array()?.last()?["components"] == components).then_some(())
    });
}

#[test]
fn what_is_placed_dragged_edited_undone_redone_and_saved_is_what_plays() {
    let lamp = r#"{"components": {"transform": {"position": [8, 8]}, "sprite": {"image": "lamp"}}}"#;
    let game = yard().file(MAIN, format!("{{\n  \"entities\": [\n    {lamp}\n  ]\n}}\n")).folder();
    let (display, data) = (Display::start(WIDTH as u16, 720), TempDir::new().unwrap());
    let session = Session::start(&display, game.path(), data.path());

    // The palette's picture of the crate, and the lamp, which is 4 pixels wide, say where everything is.
    let [left, top, ..] = wait("the palette", || session.find(RED, [0, 400, WIDTH, 720]));
    session.does(&format!("mousemove {} {} click 1", left + 4, top + 4));
    let lamp = wait("the lamp", || session.find(GREEN, [0, 0, WIDTH, 400]));
    let zoom = (lamp[2] - lamp[0]).div_ceil(4);
    let over =
        |x: usize, y: usize| format!("mousemove {} {}", lamp[0] + (x - 6) * zoom, lamp[1] + (y - 6) * zoom);

    session.does(&format!("{} click 1 key Escape", over(33, 23)));
    wait_for_unsaved(data.path(), json!({"transform": {"position": [32, 24]}}));
    session.does(&format!("{} mousedown 1 {} mouseup 1", over(33, 25), over(66, 40)));
    wait_for_unsaved(data.path(), json!({"transform": {"position": [64, 40]}}));

    // The lowest dot in the inspector is on the line of the position. The scale's x is two lines below.
    let [.., bottom] = wait("the inspector", || session.find(ACCENT, [WIDTH - 340, 60, WIDTH, 600]));
    let (x, y) = (WIDTH - 180, bottom + 40);
    session.does(&format!("mousemove {x} {y} click 1"));
    session.type_into([x - 60, y - 16, x + 60, y + 16], "2");
    let edited = json!({"transform": {"position": [64, 40], "scale": [2, 1]}});
    wait_for_unsaved(data.path(), edited.clone());

    session.does("key ctrl+z ctrl+z");
    wait_for_unsaved(data.path(), json!({"transform": {"position": [32, 24]}}));
    session.does("key ctrl+y ctrl+shift+z");
    wait_for_unsaved(data.path(), edited);

    // Killed, it loses nothing.
    drop(session);
    let saved = || std::fs::read_to_string(game.path().join(MAIN)).unwrap();
    assert!(!saved().contains("crate"));
    wait("the window to go", || (!display.pixels().contains(&GREEN)).then_some(()));
    let mut session = Session::start(&display, game.path(), data.path());
    session.does("key ctrl+s");
    wait("the save", || saved().contains("crate").then_some(()));

    // A change on disk shows: the lamp turns blue.
    let blue = Color::hex(0x0000ff);
    std::fs::write(game.path().join("sprites/lamp.png"), brimful_host::encode_png(4, &[blue; 16])).unwrap();
    wait("the new lamp", || session.find(blue, [0, 0, WIDTH, 400]));
    session.display.xdotool("key ctrl+q");
    assert!(wait("the end", || session.editor.try_wait().unwrap()).success());

    let shot = data.path().join("shot.png");
    brimful!(game, "play", ".", "--target", "framebuffer", "--ticks", "1", "--screenshot", &shot).exits(0);
    let expected = (0..64).flat_map(|y| {
        (0..96).map(move |x| match (x, y) {
            (6..10, 6..10) => blue,
            (56..72, 36..44) => RED,
            _ => Color::BLACK,
        })
    });
    assert!(read_png(&shot).1.into_iter().eq(expected), "{}", saved());
}

#[test]
fn a_cartridge_or_a_missing_scene_is_refused() {
    let game = yard().entities(json!([])).folder();
    brimful!(game, "pack", ".", "--out", "game.cart").exits(0);
    assert!(brimful!(game, "edit", "game.cart").exits(2).stderr.contains("cannot be edited"));
    assert!(brimful!(game, "edit", ".", "--scene", "cave").exits(1).stderr.contains("it has: main"));
}
