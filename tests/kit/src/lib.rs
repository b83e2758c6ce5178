//! Small games for the project's tests: made in memory, booted headless, or written out for the command.
//!
//! Linking this crate installs the heap guard.

mod display;
pub mod keys;
pub mod samples;

pub use display::Display;

use brimful_engine::prelude::*;
use brimful_host::{Console, GameFiles, HeapGuard, encode_png, heap_calls};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::Path;
use tempfile::TempDir;

#[global_allocator]
static HEAP: HeapGuard = HeapGuard;

/// The letters that pictures are written in. Any other colour reads back as `?`.
const PALETTE: [(char, Color); 9] = [
    ('.', Color::BLACK),
    (' ', Color::CLEAR),
    ('W', Color::WHITE),
    ('R', Color::hex(0xff0000)),
    ('G', Color::hex(0x00ff00)),
    ('B', Color::hex(0x0000ff)),
    ('Y', Color::hex(0xffff00)),
    ('M', Color::hex(0xff00ff)),
    ('w', Color::rgba(255, 255, 255, 128)),
];

/// A game's files.
#[derive(Clone)]
pub struct Fixture {
    config: Value,
    files: BTreeMap<String, Vec<u8>>,
}

impl Fixture {
    /// A game of this screen size that starts in the empty scene `main`.
    pub fn new(width: u16, height: u16) -> Self {
        let config = json!({"start": "main", "screen": {"width": width, "height": height}});
        Self { config, files: BTreeMap::new() }.file("scenes/main.json", "{}")
    }

    /// Sets a key of `game.json`.
    pub fn config(mut self, key: &str, value: Value) -> Self {
        self.config[key] = value;
        self
    }

    /// Adds or replaces a file.
    pub fn file(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.insert(path.into(), bytes.into());
        self
    }

    /// Adds or replaces a JSON file.
    pub fn json(self, path: &str, value: Value) -> Self {
        self.file(path, value.to_string())
    }

    /// Makes `entities` the whole of the scene `main`.
    pub fn entities(self, entities: Value) -> Self {
        self.json("scenes/main.json", json!({"entities": entities}))
    }

    /// Adds a PNG written in letters: `.` black, space clear, `w` half-clear white, and `WRGBYM`.
    pub fn picture(self, path: &str, rows: &[&str]) -> Self {
        let color =
            |letter| PALETTE.iter().find(|entry| entry.0 == letter).expect("a letter of the palette").1;
        let pixels: Vec<_> = rows.concat().chars().map(color).collect();
        self.file(path, encode_png(rows[0].len() as u32, &pixels))
    }

    /// Adds a PNG whose pixels `color_at` gives.
    pub fn painted(
        self,
        path: &str,
        [width, height]: [u32; 2],
        color_at: impl Fn(u32, u32) -> Color,
    ) -> Self {
        let pixels: Vec<_> =
            (0..width * height).map(|index| color_at(index % width, index / width)).collect();
        self.file(path, encode_png(width, &pixels))
    }

    fn all(&self) -> impl Iterator<Item = (String, Vec<u8>)> {
        [("game.json".into(), self.config.to_string().into())].into_iter().chain(self.files.clone())
    }

    /// The files, in memory.
    pub fn files(&self) -> GameFiles {
        GameFiles::in_memory(self.all())
    }

    /// The files, in a temporary folder.
    pub fn folder(&self) -> TempDir {
        let folder = TempDir::new().unwrap();
        for (path, bytes) in self.all() {
            let path = folder.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        folder
    }

    /// Boots the game with no code of its own.
    #[track_caller]
    pub fn boot(&self) -> Console {
        self.boot_with(|_| {})
    }

    /// Boots the game with the code that `register` adds.
    #[track_caller]
    pub fn boot_with(&self, register: impl FnOnce(&mut Game)) -> Console {
        match Console::boot(self.files(), register) {
            Ok(console) => console,
            Err(faults) => panic!("the game did not boot:\n{faults}"),
        }
    }

    /// The faults that stop the game from booting, one to a line.
    #[track_caller]
    pub fn faults(&self) -> String {
        Console::boot(self.files(), |_| {}).err().expect("the game should not boot").to_string()
    }
}

/// The letter of [`Fixture::picture`] for a colour.
pub fn letter(color: Color) -> char {
    PALETTE.iter().find(|entry| entry.1 == color).map_or('?', |entry| entry.0)
}

/// Draws a frame, and gives its rows in the letters of [`Fixture::picture`].
pub fn screen(console: &mut Console) -> Vec<String> {
    let width = console.engine.config().screen.width.into();
    console.draw().chunks(width).map(|row| row.iter().copied().map(letter).collect()).collect()
}

/// How many heap calls `work` makes on this thread.
pub fn heap_calls_in(work: impl FnOnce()) -> u64 {
    let before = heap_calls();
    work();
    heap_calls() - before
}

/// A PNG file's width and pixels.
pub fn read_png(path: &Path) -> (u32, Vec<Color>) {
    let picture =
        image::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())).into_rgba8();
    (picture.width(), picture.pixels().map(|&image::Rgba([r, g, b, a])| Color::rgba(r, g, b, a)).collect())
}

/// What a command did.
#[derive(Debug)]
pub struct Ran {
    /// Its exit status, unless a signal ended it.
    pub status: Option<i32>,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Ran {
    /// Runs a command to its end.
    pub fn from(command: &mut std::process::Command) -> Self {
        let output = command.output().expect("the command should start");
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }
}

/// Runs the `brimful` command in a folder: `brimful!(folder, "check", ".")`.
#[macro_export]
macro_rules! brimful {
    ($folder:expr $(, $argument:expr)* $(,)?) => {
        $crate::Ran::from(std::process::Command::new(env!("CARGO_BIN_EXE_brimful")).current_dir(&$folder)$(.arg($argument))*)
    };
}
