//! A game with a file of every kind, and for each a second version that shows.

use crate::*;
use brimful_host::encode_png;

/// A file, as it is at first and then, and what the game's screen is once it has changed.
pub struct Edit {
    pub path: &'static str,
    pub versions: [Vec<u8>; 2],
    pub shown: &'static str,
}

pub const FIRST_ROW: &str = "RRRRRRRWW.R.";

fn png(colors: &[u32]) -> Vec<u8> {
    encode_png(colors.len() as u32, &Vec::from_iter(colors.iter().map(|&color| Color::hex(color))))
}

/// Half a second of a tone, which `step` sets.
pub fn wav(step: f32) -> Vec<u8> {
    let samples = (0..12_000).flat_map(|n| (((n as f32 * step).sin() * 9000.0) as i16).to_le_bytes());
    let head = [*b"RIFF", 24_036u32.to_le_bytes(), *b"WAVE", *b"fmt ", [16, 0, 0, 0], [1, 0, 1, 0]];
    let rest =
        [24_000u32.to_le_bytes(), 48_000u32.to_le_bytes(), [2, 0, 16, 0], *b"data", 24_000u32.to_le_bytes()];
    head.into_iter().chain(rest).flatten().chain(samples).collect()
}

fn sheet(x: u32) -> Value {
    let frame = |x| json!({"frame": {"x": x, "y": 0, "w": 1, "h": 1}});
    json!({"frames": {"it": frame(x), "red": frame(0), "green": frame(1)}, "meta": {"image": "pair.png"}})
}

fn font(x: u32) -> Vec<u8> {
    let page = "common lineHeight=1 base=1 pages=1\npage id=0 file=\"page.png\"";
    format!(
        "info size=1\n{page}\nchar id=65 x={x} y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=1 page=0\n"
    )
    .into()
}

/// They are made in this order, and each turns one more pixel green.
pub fn edits() -> Vec<Edit> {
    let text = |versions: [Value; 2]| versions.map(|version| version.to_string().into_bytes());
    let [red, green] = [0xff0000, 0x00ff00];
    let tiles = |gid| {
        let layers =
            json!([{"data": [gid, 3], "height": 1, "name": "ground", "type": "tilelayer", "width": 2}]);
        let tilesets =
            json!([{"firstgid": 1, "source": "fixed.tsj"}, {"firstgid": 3, "source": "tiles.tsj"}]);
        json!({"layers": layers, "orientation": "orthogonal", "tileheight": 1, "tilesets": tilesets, "tilewidth": 1})
    };
    let clips = |frame| json!({"sheet": "pair", "animations": {"on": {"frames": [frame]}}});
    let machine = |clip: &str| json!({"start": clip, "states": {clip: {"behavior": "idle", "clip": clip}}});
    let edit = |path, versions, shown| Edit { path, versions, shown };
    vec![
        edit("archetypes/a.json", text(["R", "G"].map(|id| json!({"extends": id}))), "GRRRRRRWW.R."),
        edit("sprites/picture.png", [png(&[red]), png(&[green])], "GGRRRRRWW.R."),
        edit("sprites/pair.json", text([0, 1].map(sheet)), "GGGRRRRWW.R."),
        edit("animations/clips.json", text(["red", "green"].map(clips)), "GGGGRRRWW.R."),
        edit("maps/m.tmj", text([1, 2].map(tiles)), "GGGGGRRWW.R."),
        edit(
            "maps/tiles.tsj",
            text(["../sprites/R.png", "../sprites/G.png"].map(|image| tileset(image, 1))),
            "GGGGGGRWW.R.",
        ),
        edit("machines/m.json", text(["red", "green"].map(machine)), "GGGGGGGWW.R."),
        edit(
            "materials/m.json",
            text(["#ffffff", "#00ff00"].map(|color| json!({"flash": color}))),
            "GGGGGGGGW.R.",
        ),
        edit("fonts/f.fnt", [0, 1].map(font), "GGGGGGGGG.R."),
        edit("scenes/main.json", text([scene(None), scene(Some(at("G", 9)))]), "GGGGGGGGGGR."),
        edit("sounds/tune.wav", [0.1, 0.2].map(wav), "GGGGGGGGGGR."),
    ]
}

fn tileset(image: &str, count: u32) -> Value {
    json!({"image": image, "name": image, "tilecount": count, "tileheight": 1, "tilewidth": 1})
}

fn scene(more: Option<Value>) -> Value {
    let placed = |x: u32, mut components: Value| {
        components["transform"] = json!({"position": [x, 0]});
        json!({"components": components})
    };
    let blank = json!({"pivot": [0, 0]});
    let entities = [
        at("a", 0),
        placed(1, json!({"sprite": sprite("picture")})),
        placed(2, json!({"sprite": {"sheet": "pair", "frame": "it", "pivot": [0, 0]}})),
        placed(3, json!({"sprite": blank, "animator": {"animations": "clips", "play": "on"}})),
        placed(4, json!({"tilemap": {"map": "m"}, "sound": {"music": "tune", "fade": 0}})),
        placed(6, json!({"sprite": blank, "animator": {"animations": "moods"}, "brain": {"machine": "m"}})),
        placed(7, json!({"sprite": {"image": "W", "pivot": [0, 0], "material": "m"}})),
        placed(8, json!({"text": {"value": "A", "style": {"font": "f"}}})),
        called("hero", at("hero", 10)),
    ];
    json!({"entities": Vec::from_iter(entities.into_iter().chain(more))})
}

/// It has no code of its own.
pub fn game() -> Fixture {
    let moods =
        json!({"sheet": "pair", "animations": {"red": {"frames": ["red"]}, "green": {"frames": ["green"]}}});
    let game = ["R", "G", "W"].into_iter().fold(Fixture::new(12, 1), |game, id| {
        let archetype = json!({"components": {"sprite": sprite(id)}});
        game.picture(&format!("sprites/{id}.png"), &[id]).json(&format!("archetypes/{id}.json"), archetype)
    });
    let game = game
        .picture("sprites/pair.png", &["RG"])
        .picture("fonts/page.png", &["WG"])
        .json("maps/fixed.tsj", tileset("../sprites/pair.png", 2))
        .json("animations/moods.json", moods)
        .json("archetypes/hero.json", json!({"extends": "R"}))
        .config("preload", json!(["animations/moods.json"]));
    edits().into_iter().fold(game, |game, Edit { path, versions: [first, _], .. }| game.file(path, first))
}

#[test]
fn each_kind_of_file_is_changed_broken_and_mended() {
    let mut game = game();
    let mut console = boot(&game);
    console.run(2);
    assert_eq!(row(&mut console), FIRST_ROW);
    for Edit { path, versions: [_, second], shown } in edits() {
        let (before, hash) = (row(&mut console), console.engine.state_hash());
        let broken = game.clone().file(path, &second[..20.min(second.len() / 2)]);
        let faults = console.reload(broken.files(), register).expect_err(path).to_string();
        assert!(faults.contains(path), "{path}: {faults}");
        assert_eq!((row(&mut console), console.engine.state_hash()), (before, hash), "{path}");

        game = game.file(path, second);
        reload(&mut console, &game);
        console.run(2);
        assert_eq!(row(&mut console), shown, "{path}");
    }
}

fn hear(console: &mut Console, ticks: usize) -> Vec<[i16; 2]> {
    let tick = |_| {
        console.run(1);
        console.target.sound().to_vec()
    };
    (0..ticks).flat_map(tick).collect()
}

#[test]
fn music_plays_on_unless_its_own_file_changes() {
    let mut console = boot(&game());
    let mut heard = hear(&mut console, 10);
    reload(
        &mut console,
        &game().picture("sprites/picture.png", &["B"]).config("memory", json!({"voices": 2})),
    );
    heard.extend(hear(&mut console, 10));
    assert!(heard == hear(&mut boot(&game()), 20) && heard.iter().any(|frame| frame[0] > 4000));

    let other = game().file("sounds/tune.wav", wav(0.2));
    reload(&mut console, &other);
    assert!(hear(&mut console, 10)[4000..] == hear(&mut boot(&other), 10)[4000..]);
}

#[test]
fn a_frame_can_be_renamed_while_it_is_on_show() {
    let mut console = boot(&game());
    console.run(2);
    let mut renamed = sheet(0);
    renamed["frames"]["crimson"] = renamed["frames"].as_object_mut().unwrap().remove("red").unwrap();
    let clips = |name: &str| json!({"sheet": "pair", "animations": {name: {"frames": ["crimson"]}}});
    let game = game().json("sprites/pair.json", renamed);
    reload(
        &mut console,
        &game.json("animations/clips.json", clips("on")).json("animations/moods.json", clips("red")),
    );
    assert_eq!(row(&mut console), FIRST_ROW);
}

#[test]
fn bindings_the_screen_and_the_budget_change_around_the_state() {
    use brimful_engine::platform::{Event, Key};
    let bound = |key: &str| {
        dots(1)
            .config("input", json!({"actions": {"jump": [key]}}))
            .entities(json!([called("it", at("R", 0))]))
    };
    let mut console = boot(&bound("a"));
    change::<Unit>(&mut console, "it", |unit| unit.health = 4);
    let memory = json!({"entities": 3, "components": {"unit": 1}});
    reload(
        &mut console,
        &bound("b").config("screen", json!({"width": 3, "height": 1})).config("memory", memory),
    );
    console.target.send(Event::Key { key: Key(5), down: true });
    console.run(1);
    assert!(console.context().input().pressed("jump"));
    assert_eq!((row(&mut console).as_str(), get::<Unit>(&mut console, "it").health), ("R..", 4));

    console.context().spawn("R").unwrap_err();
    console.context().world.spawn((Transform::default(),)).unwrap();
    let faults =
        console.reload(bound("b").config("memory", json!({"entities": 1})).files(), register).unwrap_err();
    assert!(faults.to_string().contains("`memory.entities` is 1 short"), "{faults}");
}
