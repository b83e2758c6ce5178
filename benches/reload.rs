//! The time from saving a file to the changed pixels being on the screen, in the real window under Xvfb.
//!
//! Each sample gets a marker that covers the middle of the screen, and as many more out of sight as the row says. An
//! edit to their archetype, their picture or the scene turns it from red to green or back.

use brimful_engine::Color;
use brimful_host::{GameFiles, encode_png};
use brimful_testkit::Display;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

const SAVES: usize = 10;
const SIZE: [usize; 2] = [640, 480];

fn main() {
    println!("| Scene | Added entities | Archetype | Picture | Scene |\n|---|--:|--:|--:|--:|");
    let rows = [("shooter", "stage", 0), ("platformer", "meadow", 0), ("platformer", "meadow", 700)];
    for (sample, scene, more) in rows.into_iter().chain([("platformer", "meadow", 10_000)]) {
        println!("| {sample} `{scene}` | {more} | {} |", measure(sample, scene, more).join(" | "));
    }
}

/// The median and the worst time for each kind of edit.
fn measure(sample: &str, scene: &str, more: usize) -> [String; 3] {
    let source =
        GameFiles::folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("assets").join(sample)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, bytes: &[u8]| {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
    };
    source.paths("").iter().for_each(|path| write(path, &source.contents(path).unwrap()));
    let read = |path: &str| serde_json::from_slice::<Value>(&source.contents(path).unwrap()).unwrap();
    let mut config = read("game.json");
    config["memory"] = json!({"entities": 2048 + more});
    write("game.json", config.to_string().as_bytes());

    let scene_path = format!("scenes/{scene}.json");
    let file = |kind: usize, color: u32| {
        let tint = json!(format!("#{color:06x}"));
        match kind {
            0 => {
                let sprite = json!({"image": "marker", "layer": 1000, "space": "screen", "size": [300, 300], "tint": tint});
                (
                    "archetypes/marker.json",
                    json!({"components": {"transform": {}, "sprite": sprite}}).to_string().into(),
                )
            }
            1 => ("sprites/marker.png", encode_png(1, &[Color::hex(color)])),
            _ => {
                let at =
                    |x| json!({"archetype": "marker", "components": {"transform": {"position": [x, 135]}}});
                let (mut whole, mut shown) = (read(&scene_path), at(240));
                if color != 0xffffff {
                    shown["components"]["sprite"] = json!({"tint": tint});
                }
                whole["entities"]
                    .as_array_mut()
                    .unwrap()
                    .extend((0..more).map(|x| at(2000 + x)).chain([shown]));
                (scene_path.as_str(), whole.to_string().into())
            }
        }
    };
    (0..3).map(|kind| file(kind, 0xffffff)).for_each(|(path, bytes)| write(path, &bytes));

    let display = Display::start(SIZE[0] as u16, SIZE[1] as u16);
    let mut command = display.command(env!("CARGO_BIN_EXE_brimful"));
    let mut game = command
        .arg("play")
        .arg(folder.path())
        .args(["--scene", scene])
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut until_shown = |color: u32| {
        while display.pixel(SIZE[0] / 2, SIZE[1] / 2) != Color::hex(color) {
            assert!(game.try_wait().unwrap().is_none(), "the game has ended");
            std::thread::sleep(Duration::from_millis(1));
        }
    };
    until_shown(0xffffff);
    let figures = [0, 1, 2].map(|kind| {
        let mut save = |color| {
            let (path, bytes) = file(kind, color);
            std::thread::sleep(Duration::from_millis(100));
            write(path, &bytes);
            let saved = Instant::now();
            until_shown(color);
            saved.elapsed().as_millis()
        };
        let mut times = Vec::from_iter([0xff0000, 0x00ff00].into_iter().cycle().take(SAVES).map(&mut save));
        save(0xffffff);
        times.sort_unstable();
        format!("{} ms ({})", times[SAVES / 2], times[SAVES - 1])
    });
    game.kill().and_then(|()| game.wait()).unwrap();
    figures
}
