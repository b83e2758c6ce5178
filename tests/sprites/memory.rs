//! What sheets and clips cost: only the frames that are reached, no heap, and releases in play.

use super::*;
use brimful_engine::app::{Config, Engine};
use brimful_engine::graphics::animation::Animator;
use brimful_engine::platform::{AfterOpening, FileError, Files, Picture, SoundFile};
use brimful_engine::prelude::*;
use brimful_host::{GameFiles, gather_faults};
use brimful_testkit::heap_calls_in;

fn showing(frames: &[&str]) -> Value {
    frames
        .iter()
        .map(|frame| placed([0, 0], json!({"sheet": "s", "frame": frame, "pivot": [0, 0]})))
        .collect()
}

/// A sheet of `count` square frames, each of a colour that is its number.
fn big_sheet(page_side: u32, side: u32, count: u32) -> Fixture {
    let columns = page_side / side;
    let entry = |index: u32| {
        let place = [index % columns * side, index / columns * side, side, side];
        (format!("f{index}"), json!({"frame": rect(place.map(|part| part as i32))}))
    };
    Fixture::new(1, 1)
        .painted("sprites/s.png", [page_side; 2], |x, y| Color::hex(y / side * columns + x / side))
        .json("sprites/s.json", json!({"frames": (0..count).map(entry).collect::<serde_json::Map<_, _>>()}))
}

#[test]
fn a_scene_that_uses_3_of_4000_frames_holds_only_those() {
    let game = big_sheet(4096, 64, 4000);
    let mut by_sprites = game.clone().entities(showing(&["f0", "f2000", "f0", "f3999"])).boot();
    assert_eq!(by_sprites.draw(), [Color::hex(3999)]);
    let clips =
        json!({"sheet": "s", "animations": {"a": {"frames": ["f7", "f8"]}, "b": {"frames": ["f8", "f9"]}}});
    let by_clips = playing(game.json("animations/c.json", clips), "c", "a").boot();
    for console in [by_sprites, by_clips] {
        assert_eq!(used(&console, Region::Sprites), 3 * 64 * 64 * 4);
        assert!(used(&console, Region::Scene) < 4096);
    }
}

#[test]
fn a_sheet_of_20000_frames_loads_whole() {
    let mut console = big_sheet(284, 2, 20_000)
        .config("memory", json!({"scene": "4 MiB", "scratch": "8 MiB"}))
        .json("scenes/main.json", json!({"preload": ["sprites/s.json"], "entities": showing(&["f19999"])}))
        .boot();
    assert_eq!(console.draw(), [Color::hex(19_999)]);
    assert_eq!(used(&console, Region::Sprites), 20_000 * 2 * 2 * 4);
    assert!(console.engine.assets().frame_names("s".into()).eq((0..20_000).map(|index| format!("f{index}"))));
}

#[test]
fn identical_frames_are_stored_once_and_trimmed() {
    let game = Fixture::new(1, 1)
        .picture("sprites/s.png", &["RG  RG  R", "        G"])
        .picture("sprites/loose.png", &["RG"])
        .json("sprites/s.json", json!({"grid": [3, 2]}))
        .json("scenes/main.json", json!({"preload": ["sprites/s.json", "sprites/loose.png"]}));
    assert_eq!(used(&game.boot(), Region::Sprites), 2 * 4);
}

struct Counting(GameFiles, Vec<String>);

impl Files for Counting {
    fn size(&mut self, path: &str) -> Result<u64, FileError> {
        self.0.size(path)
    }

    fn read(&mut self, path: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        self.0.read(path, offset, buffer)
    }

    fn read_picture(&mut self, path: &str, take: &mut dyn FnMut(Picture<'_>)) -> Result<(), FileError> {
        self.1.push(path.into());
        self.0.read_picture(path, take)
    }

    fn open_sound(
        &mut self,
        path: &str,
        take: &mut dyn FnMut(&[u8]) -> AfterOpening,
    ) -> Result<SoundFile, FileError> {
        self.0.open_sound(path, take)
    }

    fn read_sound(&mut self, file: SoundFile, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        self.0.read_sound(file, offset, buffer)
    }

    fn list(&mut self, folder: &str, each: &mut dyn FnMut(&str)) {
        self.0.list(folder, each);
    }
}

#[test]
fn a_page_is_decoded_once_and_only_if_a_frame_of_it_is_wanted() {
    let dot = |x| json!({"frame": rect([x, 0, 1, 1])});
    let pages = json!([
        {"image": "unused.png", "frames": {"u": dot(0)}},
        {"image": "p.png", "frames": {"a": dot(0), "b": dot(1), "c": dot(2)}},
    ]);
    let game = letters()
        .picture("sprites/unused.png", &["W"])
        .picture("sprites/p.png", &["RGB"])
        .json("sprites/pages.json", json!({"textures": pages}))
        .json("animations/c.json", json!({"sheet": "pages", "animations": {"a": {"frames": ["c", "a"]}}}))
        .json("animations/d.json", json!({"sheet": "s", "animations": {"a": {"frames": ["R", "G"]}}}))
        .entities(json!([
            placed([0, 0], json!({"sheet": "pages", "frame": "a"})),
            placed([0, 0], json!({"sheet": "s", "frame": "B"})),
            placed([0, 0], json!({"sheet": "pages", "frame": "b"})),
            {"components": {"animator": {"animations": "c"}}},
            {"components": {"animator": {"animations": "d"}}},
        ]));
    let mut files = Counting(game.files(), Vec::new());
    gather_faults(|faults| {
        Engine::new(Config::read(&mut files, faults)?, Game::new(), faults)?.start(&mut files, faults)
    })
    .unwrap();
    assert_eq!(files.1, ["sprites/p.png", "sprites/s.png"]);
}

#[test]
fn playing_clips_and_drawing_panels_makes_no_heap_call() {
    let clips = json!({
        "a": {"frames": ["R", "G"], "frames per second": 90, "events": {"1": "x"}, "end event": "y", "next": "b"},
        "b": {"frames": "*", "direction": "pingpong", "overrideable": false, "frames per second": 60},
    });
    let game =
        playing(letters().json("animations/c.json", json!({"sheet": "s", "animations": clips})), "c", "a");
    let mut console = game.boot_with(|game| {
        game.system(|cx| {
            cx.animate(cx.find("it").unwrap(), if cx.ticks() % 7 == 0 { "a" } else { "missing" });
            cx.world.spawn((Sprite::default(), Animator::new("c", "b"))).unwrap();
            assert!(cx.mark_sprites("m") && cx.release_sprites("m"));
        });
        game.draw(|_, canvas| canvas.nine_slice("s", "R", Vec2::ZERO, vec2(9.0, 9.0)));
    });
    assert_eq!(heap_calls_in(|| _ = (0..100).map(|_| (console.run(1), console.draw().len())).count()), 0);
}

/// A sprite of the picture `red`, which no file names, in a sprite region with room for two texels.
fn streaming() -> Console {
    let mut console = letters()
        .picture("sprites/red.png", &["R"])
        .picture("sprites/green.png", &["G"])
        .picture("sprites/blue.png", &["B"])
        .json("scenes/menu.json", json!({}))
        .config("memory", json!({"sprites": 8}))
        .boot();
    console.context().world.spawn((Sprite { pivot: Some(Vec2::ZERO), ..Sprite::new("red") },)).unwrap();
    console
}

#[test]
fn a_released_id_draws_nothing_though_other_pixels_take_its_place() {
    let mut console = streaming();
    let before = console.engine.marks();
    for _ in 0..3 {
        let cx = console.context();
        assert!(cx.mark_sprites("room") && cx.load_sprites("sprites/red.png"));
        assert_eq!(film(&mut console, 2), ".R");
        let cx = console.context();
        assert!(
            cx.release_sprites("room") && cx.mark_sprites("room") && cx.load_sprites("sprites/green.png")
        );
        assert_eq!(film(&mut console, 2), "..");
        assert_eq!(used(&console, Region::Sprites), 4);
        assert!(console.context().release_sprites("room") && !console.context().release_sprites("room"));
        assert_eq!(console.engine.marks(), before);
    }
}

#[test]
fn what_was_asked_for_before_a_mark_outlasts_its_release() {
    let mut console = streaming();
    let cx = console.context();
    assert!(
        cx.load_sprites("sprites/red.png") && cx.mark_sprites("room") && cx.load_sprites("sprites/blue.png")
    );
    console.run(1);
    assert!(console.context().release_sprites("room"));
    console.run(1);
    assert_eq!((screen(&mut console).concat(), used(&console, Region::Sprites)), ("R".into(), 4));
}

#[test]
fn a_load_that_fails_changes_nothing_and_is_not_tried_again() {
    let mut console = streaming();
    assert!(!console.context().load_sprites("red") && !console.context().load_sprites("scenes/menu.json"));
    for path in ["sprites/s.json", "sprites/s.json", "sprites/missing.png", "sprites/red.png"] {
        assert_eq!(used(&console, Region::Sprites), 0);
        assert!(console.context().load_sprites(path));
        console.run(1);
    }
    assert_eq!((console.engine.failed_loads(), screen(&mut console).concat()), (2, "R".into()));
}

#[test]
fn only_the_top_scene_releases() {
    let mut console = streaming();
    assert!(console.context().mark_sprites("room") && console.context().load_sprites("sprites/red.png"));
    console.context().push_scene("menu");
    console.run(1);
    assert!(!console.context().release_sprites("room"));
    console.context().pop_scene();
    console.run(1);
    assert_eq!(screen(&mut console), ["R"]);
    assert!(console.context().release_sprites("room"));
}

#[test]
fn what_a_scenes_start_asks_for_is_there_when_it_is_first_drawn() {
    let mut console = letters().boot_with(|game| {
        game.on_scene_start(|cx| {
            cx.load_sprites("animations/s.json");
            let sprite = Sprite { pivot: Some(Vec2::ZERO), ..Sprite::default() };
            cx.world.spawn((sprite, Animator::new("s", ""))).unwrap();
        });
    });
    assert_eq!(film(&mut console, 7), "RRRRRRG");
}
