//! Sheets and clips through the `brimful` command.

use super::*;
use brimful_engine::Color;
use brimful_testkit::{brimful, read_png};

fn game() -> Fixture {
    let frames = json!({
        "panel": {"frame": rect([0, 0, 9, 12]), "scale9Borders": rect([3, 3, 3, 5])},
        "turn/1": {"frame": rect([9, 0, 10, 7]), "rotated": true, "spriteSourceSize": rect([2, 1, 10, 7]), "sourceSize": {"w": 600, "h": 9}, "pivot": {"x": 0, "y": 1}},
        "turn/2": {"frame": rect([4, 4, 8, 8])},
    });
    let color =
        |x: u32, y: u32| Color::rgba(x as u8 * 16, y as u8 * 16, 90, [255, 140, 0][(x + y) as usize % 7 / 3]);
    let clips = json!({"a": {"frames": "turn/#", "frames per second": 25}});
    Fixture::new(96, 64)
        .painted("sprites/s.png", [16, 16], color)
        .json("sprites/s.json", json!({"frames": frames}))
        .json("animations/c.json", json!({"sheet": "s", "animations": clips}))
}

#[cfg(feature = "desktop")]
#[test]
fn both_renderers_agree_on_frames_clips_and_panels() {
    let entity = |index: i32| {
        let transform = json!({"position": [10.25 + f64::from(index) * 14.0, 30.5], "rotation": index / 2 * 37, "scale": [1.5, 1]});
        let sprite = json!({"sheet": "s", "frame": "panel", "size": [20.5, 41], "flip_x": index == 2});
        let animated = json!({"sprite": {"flip_y": index == 3}, "animator": {"animations": "c"}});
        let components = if index % 2 == 0 { json!({"sprite": sprite}) } else { animated };
        json!({"components": with(components, json!({"transform": transform}))})
    };
    brimful!(game().entities((0..6).map(entity).collect()).folder(), "parity", ".", "--ticks", "8").exits(0);
}

#[test]
fn view_writes_each_frame_at_its_untrimmed_size() {
    let folder = game().folder();
    for (file, expected) in [
        ("sprites/s.json", &[("panel", 9, 12), ("turn/1", 600, 9), ("turn/2", 8, 8)][..]),
        ("animations/c.json", &[("a/0", 600, 9), ("a/1", 8, 8)]),
    ] {
        brimful!(folder, "view", file, "--out", "out").exits(0);
        let out = folder.path().join("out");
        let index: Vec<Value> =
            serde_json::from_slice(&std::fs::read(out.join("index.json")).unwrap()).unwrap();
        assert_eq!(index.len(), expected.len());
        for (entry, &(name, width, height)) in index.iter().zip(expected) {
            let (written_width, pixels) = read_png(&out.join(entry["file"].as_str().unwrap()));
            assert_eq!(
                (entry["name"].as_str(), written_width, pixels.len() as u32),
                (Some(name), width, width * height)
            );
            assert!(width != 8 || pixels[0] == Color::rgba(64, 64, 90, 255));
        }
    }
}

#[test]
fn check_reads_sheets_and_clips_that_no_scene_uses() {
    brimful!(game().folder(), "check", ".").exits(0);
    let broken = game()
        .json(
            "sprites/t.json",
            json!({"frames": {"far": {"frame": rect([9, 9, 9, 9])}}, "meta": {"image": "s.png"}}),
        )
        .json("animations/d.json", json!({"sheet": "s", "animations": {"a": {"frames": ["pannel"]}}}));
    let faults = brimful!(broken.folder(), "check", ".").exits(1).stderr;
    assert!(faults.contains(r#"sprites/t.json:1:18: the frame "far" lies outside"#), "{faults}");
    assert!(
        faults.contains(
            r#"animations/d.json:1:43: the sheet "s" has no frame "pannel"; did you mean "panel"?"#
        ),
        "{faults}"
    );
}
