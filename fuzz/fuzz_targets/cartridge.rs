//! Cartridges: opened with their checksum mended, so that the index is what is tried, and then read and loaded.

#![no_main]

use brimful_engine::Game;
use brimful_engine::app::{Config, Engine};
use brimful_engine::assets::sound::qoa::Shape;
use brimful_engine::memory::Budget;
use brimful_engine::platform::cartridge::{Cartridge, layout};
use brimful_engine::platform::{AfterOpening, Files, Platform};
use brimful_fuzz::{Bench, quietly};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|input: &[u8]| {
    let mut bytes = Box::<[u8]>::from(input);
    if bytes.len() >= size_of::<layout::Header>() {
        let (length, checksum) = ((bytes.len() as u32).to_le_bytes(), layout::checksum(&bytes).to_le_bytes());
        bytes[12..24].copy_from_slice(&[&length[..], &checksum].concat());
    }
    // SAFETY: nothing that borrows the bytes outlives this block.
    match Cartridge::open(unsafe { &*&raw const *bytes }) {
        Ok(cartridge) => use_every_file(cartridge),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});

fn use_every_file(mut cartridge: Cartridge) {
    let mut paths = Vec::new();
    cartridge.list("", &mut |path| paths.push(path.to_owned()));
    assert!(paths.is_sorted());
    for path in &paths {
        let size = cartridge.size(path).unwrap();
        let _ = cartridge.read(path, size / 2, &mut [0; 8]);
        let _ = cartridge.read_picture(path, &mut |picture| picture.colors().for_each(drop));
        let take = &mut |bytes: &[u8]| Shape::of(bytes).map_or(AfterOpening::Close, |_| AfterOpening::Stream);
        let _ = cartridge.open_sound(path, take).map(|sound| cartridge.read_sound(sound, size / 2, &mut [0; 8]));
    }
    let Ok(mut config) = quietly(|faults| Config::read(&mut cartridge, faults)) else { return };
    config.budget = Budget::for_entities(16);
    let Ok(mut engine) = quietly(|faults| Engine::new(config, Game::new(), faults)) else { return };
    if quietly(|faults| engine.start(&mut cartridge, faults)).is_ok() {
        let mut bench = Bench::default();
        engine.tick(Default::default(), &mut bench);
        engine.draw(1.0, |list| bench.present(list));
    }
}
