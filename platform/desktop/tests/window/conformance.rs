//! The suite that any port must pass.

use brimful_conformance::{CARTRIDGE, Precision, Rig, SCREEN, SPRITE_BYTES, TEXT_BYTES};
use brimful_desktop::{Desktop, RendererChoice, WindowOptions};
use brimful_engine::platform::cartridge::Cartridge;

pub fn the_window_passes_the_porters_suite(renderer: RendererChoice) {
    let usual = WindowOptions::new("Test", SCREEN, SPRITE_BYTES, TEXT_BYTES);
    let options = WindowOptions { visible: false, paced: false, renderer, ..usual };
    let target = &mut Desktop::open(Box::new(Cartridge::open(CARTRIDGE).unwrap()), options).unwrap();
    let precision = if renderer == RendererChoice::Software { Precision::Exact } else { Precision::Gpu };
    let (mut rig, mut verdicts) =
        (Rig { target, read_pixels: Desktop::read_pixels, precision, read_sound: None }, Vec::new());
    assert!(rig.run(|verdict| verdicts.push(verdict.to_string())), "{}", verdicts.join("\n"));
}
