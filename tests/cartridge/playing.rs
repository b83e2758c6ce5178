//! A cartridge plays as its folder does.

use crate::everything::everything;
use crate::{opened, packed};
use brimful_engine::platform::Color;
use brimful_host::{Console, GameFiles};
use brimful_testkit::samples::Sample;
use brimful_testkit::{brimful, heap_calls_in};
use serde_json::json;

#[test]
fn every_kind_of_asset_looks_and_sounds_the_same_at_any_alignment() {
    let game = everything().config("start", json!("level"));
    for gap in 0..4 {
        // Flash holds other things around a cartridge.
        let flash = [&vec![0; gap], packed(&game), &[0xff; 9]].concat().leak();
        let mut cartridge = Console::boot(GameFiles::cartridge(&flash[gap..]).unwrap(), |_| {}).unwrap();
        let (mut folder, mut heard) = (game.boot(), false);
        for tick in 0..20 {
            assert_eq!(cartridge.run(1), folder.run(1));
            assert_eq!(cartridge.engine.state_hash(), folder.engine.state_hash(), "tick {tick}");
            assert!(cartridge.draw() == folder.draw(), "tick {tick}");
            assert!(cartridge.target.sound() == folder.target.sound(), "tick {tick}");
            heard |= folder.target.sound().iter().any(|&frame| frame != [0; 2]);
        }
        assert!(heard);
    }
}

#[test]
fn loading_every_kind_of_asset_and_saving_make_no_heap_call() {
    let calls = |files| {
        let mut console = Console::boot(files, |_| {}).unwrap();
        let calls = heap_calls_in(|| {
            for scene in ["level", "hall", "level"] {
                console.context().replace_scene(scene);
                console.run(2);
                console.context().save("slot");
                console.run(2);
                console.draw();
            }
            console.context().load("slot");
            console.run(2);
        });
        assert_eq!((console.engine.scene_id(), console.engine.failed_loads()), ("level", 0));
        assert_eq!(console.engine.storage_uses(), 4);
        calls
    };
    assert_eq!(calls(opened(&everything())), 0);
    assert!(calls(everything().files()) > 0);
}

/// The platformer's turn comes with the firmware's.
#[test]
fn the_shooter_plays_the_same() {
    let shooter = Sample { name: "shooter", register: brimful_shooter::register };
    let [folder, cartridge] =
        [shooter.files(), GameFiles::cartridge(shooter.cartridge()).unwrap()].map(|files| {
            let mut hashes = Vec::new();
            shooter.replay_from(files, "tour", |console, tick| {
                if tick % 20 == 0 {
                    hashes.push((console.engine.state_hash(), brimful_host::hash_pixels(console.draw())));
                }
            });
            hashes
        });
    assert!(folder.len() > 10 && folder == cartridge);
}

#[test]
fn the_commands_take_a_cartridge_as_their_game() {
    let folder = everything().folder();
    brimful!(folder, "pack", ".", "--out", "a game").exits(0);
    assert_eq!(brimful!(folder, "check", "a game").exits(0).stdout, brimful!(folder, "check", ".").stdout);
    brimful!(folder, "budget", "a game").exits(0);
    assert!(brimful!(folder, "budget", "a game", "--fit").exits(2).stderr.contains("needs a game folder"));
    // A tester's recording plays on the developer's folder with no warning.
    let framebuffer = "--target=framebuffer";
    brimful!(folder, "play", "a game", framebuffer, "--ticks=9", "--bot=1", "--record=run").exits(0);
    assert_eq!(brimful!(folder, "play", ".", framebuffer, "--replay=run").exits(0).stderr, "");
}

#[test]
fn a_cartridge_of_version_1_still_plays() {
    let files = GameFiles::cartridge(brimful_conformance::CARTRIDGE).unwrap();
    assert_eq!(brimful_conformance::CARTRIDGE[8..12], [1, 0, 0, 0]);
    let mut console = Console::boot(files, |_| {}).unwrap();
    console.run(2);
    assert!(console.target.sound().iter().any(|frame| frame[0] > 1000));
    let pixels = console.draw();
    assert_eq!([pixels[53], pixels[20], pixels[21]], [0x003cc8, 0, 0x3c285a].map(Color::hex));
}
