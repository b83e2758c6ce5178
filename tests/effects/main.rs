//! Particles, timers, tweens, camera shake and menus, as a game uses them.

mod menus;
mod particles;
mod shake;
mod timing;

use brimful_engine::prelude::*;
use brimful_engine::world::Component;
use brimful_host::Console;
use brimful_testkit::{Fixture, heap_calls_in};
use serde_json::json;
use std::sync::mpsc::{Receiver, channel};

/// Boots a game, with every `T` that it sends and the tick, from 1, in which a late system saw it.
fn boot_hearing<T: Component>(fixture: &Fixture) -> (Console, Receiver<(u64, T)>) {
    let (sender, heard) = channel();
    let listen =
        move |cx: &mut Context| cx.events().for_each(|event| sender.send((cx.ticks() + 1, event)).unwrap());
    (fixture.boot_with(|game| _ = game.late_system(listen)), heard)
}

fn get<T: Component>(console: &mut Console, name: &str) -> T {
    let cx = console.context();
    cx.get(cx.find(name).unwrap()).unwrap()
}

/// A little of everything, for ever.
fn busy_game() -> Fixture {
    let fountain = json!({"rate": 200, "burst": 20, "every": 0.3, "speed": [10, 60], "gravity": [0, 50], "drag": 1,
        "sizes": [1, 4, 0], "colors": ["#ffff00", "#ff000080"], "spin": [-90, 90], "blend": "add"});
    let tween = json!({"position": [[0, 0], [40, 9]], "rotation": [0, 90], "repeat": "ping_pong", "ease": "in_out_back"});
    menus::with_input(Fixture::new(96, 64)).picture("sprites/bit.png", &["RG", "wB"]).entities(json!([
        {"components": {"transform": {"position": [30, 30]}, "emitter": fountain, "tween": tween}},
        {"components": {"transform": {"position": [60, 40]}, "shake": {"pixels": 5, "seconds": 2},
            "emitter": {"rate": 50, "image": "bit", "sizes": [1, 3], "aligned": true, "prewarm": true},
            "timer": {"seconds": 0.1, "repeat": true, "event": "beat"}}},
        {"name": "menu", "components": {"menu": {"value_offset": [40, 0]}}},
        {"parent": "menu", "components": {"text": {"value": "Music"}, "menu_item": {"labels": "off|on"}}},
    ]))
}

#[test]
fn playing_and_drawing_make_no_heap_call_and_repeat_exactly() {
    let hashes = [true, false].map(|drawn| {
        let mut console = busy_game().boot();
        let play = |_| {
            console.run(1);
            _ = drawn && console.draw().is_empty();
        };
        assert_eq!(heap_calls_in(|| (0..200).for_each(play)), 0);
        console.engine.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[cfg(feature = "desktop")]
#[test]
fn particles_and_shake_are_the_same_on_both_targets() {
    let folder = busy_game().folder();
    brimful_testkit::brimful!(folder, "parity", ".", "--ticks", "60").exits(0);
}

#[test]
fn the_debug_drawing_shows_areas_tracks_and_boxes_only_when_it_is_on() {
    let mut console = menus::with_input(Fixture::new(12, 4)).entities(json!([
        {"components": {"transform": {"position": [2, 2]}, "emitter": {"area": [2, 2]}}},
        {"components": {"transform": {"position": [5, 0]}, "tween": {"position": [[0, 0], [0, 3]]}}},
        {"name": "menu", "components": {"transform": {"position": [9, 2]}, "menu": {"item_size": [4, 2]}}},
        {"parent": "menu", "components": {"menu_item": {}}},
    ])).boot();
    let shown = [true, false].map(|show| {
        console.context().debug.show_effects(show);
        console.run(1);
        brimful_testkit::screen(&mut console)
    });
    assert_eq!(
        shown,
        [["MMMM.G......", "M..M.G.YYYY.", "M..M.G.YYYY.", "MMMM.G......"], ["............"; 4]]
    );
}
