//! The engine's own components and stores, through a save and a snapshot.

use crate::arena::{hashes, load, play, save};
use brimful_engine::input::InputFrame;
use brimful_engine::prelude::*;
use brimful_engine::tiles::Tile;
use brimful_host::{Console, gather_faults};
use brimful_testkit::Fixture;
use serde_json::{Value, json};

/// A map whose objects bounce on tiles that keep changing, among particles, clips, timers and tweens.
fn boot() -> Console {
    let solid = json!([{"name": "solid", "type": "bool", "value": true}]);
    let tileset = json!({"firstgid": 1, "name": "set", "image": "set.png", "imagewidth": 8, "imageheight": 8,
        "tilewidth": 8, "tileheight": 8, "columns": 1, "tilecount": 1, "tiles": [{"id": 0, "properties": solid}]});
    let balls: Vec<Value> =
        (1..4).map(|id| json!({"id": id, "type": "ball", "x": 9 * id, "y": 3 * id, "point": true})).collect();
    let floor: Vec<_> = (0..24).map(|cell| u32::from(cell >= 18)).collect();
    let map = json!({"type": "map", "orientation": "orthogonal", "width": 6, "height": 4, "tilewidth": 8, "tileheight": 8,
        "tilesets": [tileset], "layers": [
            {"type": "tilelayer", "name": "ground", "width": 6, "height": 4, "data": floor},
            {"type": "objectgroup", "name": "things", "objects": balls}]});
    let ball = json!({"transform": {}, "sprite": {}, "animator": {"animations": "ball", "play": "spin"},
        "collider": {"shape": {"circle": 2}}, "body": {"gravity": [20, 300], "bounce": 0.9},
        "emitter": {"rate": 30, "speed": [10, 40]}, "timer": {"seconds": 0.2, "repeat": true, "event": "beat"}});
    let gate = json!({"transform": {"position": [20, 16]}, "collider": {"shape": {"box": [30, 6]}, "trigger": true},
        "text": {"value": "Gate"}, "tween": {"position": [[0, 0], [4, 0]], "seconds": 0.3, "repeat": "ping_pong"}});
    Fixture::new(48, 32)
        .config("start", json!("yard"))
        .painted("maps/set.png", [8, 8], |x, _| Color::hex(0x200000 * x))
        .json("maps/yard.tmj", map)
        .picture("sprites/ball.png", &["RRGG", "RRGG"])
        .json("sprites/ball.json", json!({"grid": 2}))
        .json("animations/ball.json", json!({"sheet": "ball", "animations": {"spin": {"frames": ["0", "1"], "frames per second": 9}}}))
        .json("archetypes/ball.json", json!({"components": ball}))
        .json("scenes/yard.json", json!({"entities": [{"name": "map", "components": {"tilemap": {"map": "yard"}}}, {"components": gate}]}))
        .boot_with(|game| {
            game.system(|cx| {
                if let Some(map) = cx.find("map").filter(|_| cx.ticks() % 10 == 0) {
                    let column = cx.random().below(6) as i32;
                    cx.set_tile(map, "ground", [column, 0], Tile::new(0)).unwrap();
                }
            });
        })
}

#[test]
fn maps_bodies_particles_and_clips_go_on_the_same_from_another_scene() {
    let (mut original, idle) = (boot(), [InputFrame::default(); 30]);
    for _ in 0..4 {
        original.run(7);
        let (text, snapshot) = (save(&mut original), original.engine.new_snapshot().unwrap());
        assert!(text.contains("tile_patches") && text.matches("\"body\"").count() == 3, "{text}");
        let (then, expected) = (hashes(&mut original), play(&mut original, &idle));
        for by_save in [true, false] {
            let mut later = boot();
            later.context().restart("main");
            later.run(1);
            match by_save {
                true => assert_eq!(load(&mut later, &text), Ok(0)),
                false => gather_faults(|faults| later.engine.restore(&snapshot, &mut later.target, faults))
                    .unwrap(),
            }
            assert_eq!((hashes(&mut later), &play(&mut later, &idle)), (then, &expected));
        }
    }
}
