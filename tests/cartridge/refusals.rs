//! Bytes that are not a sound cartridge.

use brimful_conformance::CARTRIDGE;
use brimful_engine::platform::cartridge::layout::{self, Entry, Header};
use brimful_engine::platform::cartridge::{Cartridge, CartridgeError};
use brimful_engine::platform::{AfterOpening, Files};
use brimful_host::{Console, GameFiles};
use brimful_testkit::brimful;
use std::collections::BTreeSet;

fn changed(change: impl FnOnce(&mut Vec<u8>)) -> &'static [u8] {
    let mut bytes = CARTRIDGE.to_vec();
    change(&mut bytes);
    bytes.leak()
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    for length in 1..CARTRIDGE.len() {
        let error = Cartridge::open(&CARTRIDGE[..length]).unwrap_err();
        assert!(matches!(error, CartridgeError::Truncated { found, .. } if found == length), "{error}");
    }
    for bit in 0..CARTRIDGE.len() * 8 {
        assert!(Cartridge::open(changed(|bytes| bytes[bit / 8] ^= 1 << (bit % 8))).is_err(), "bit {bit}");
    }
}

#[test]
fn the_command_says_what_is_wrong() {
    let folder = tempfile::tempdir().unwrap();
    for (bytes, cause) in [
        (changed(|bytes| bytes[8] = 2), "it is a version 2 cartridge, and this build reads up to version 1"),
        (changed(|bytes| bytes[700] ^= 1), "the cartridge is damaged: its checksum does not match"),
        (changed(|bytes| bytes.truncate(700)), "the cartridge is damaged: it is cut short at 700 of"),
        (changed(|bytes| bytes[12..16].fill(255)), "of 4294967295 bytes"),
        (changed(|bytes| bytes.push(0)), "the cartridge is damaged: other bytes follow its end"),
        (b"", "it is not a cartridge"),
        (b"\x89PNG", "it is not a cartridge"),
    ] {
        std::fs::write(folder.path().join("game.cart"), bytes).unwrap();
        let said = brimful!(folder, "check", "game.cart").exits(1).stderr;
        assert!(said.starts_with("error: cannot open game.cart: ") && said.contains(cause), "{said}");
    }
}

/// Each byte of the index and of the pictures' headers takes several values.
#[test]
fn nonsense_under_a_valid_checksum_is_refused_or_harmless() {
    let header: &Header = bytemuck::from_bytes(&CARTRIDGE[..size_of::<Header>()]);
    let index_end = size_of::<Header>() + u32::from_le_bytes(header.entries) as usize * size_of::<Entry>();
    let entries: &[Entry] = bytemuck::cast_slice(&CARTRIDGE[size_of::<Header>()..index_end]);
    let starts =
        entries.iter().filter(|entry| entry.kind != 0).map(|entry| u32::from_le_bytes(entry.offset) as usize);
    let places = (size_of::<Header>() - 4..index_end + 20).chain(starts.flat_map(|start| start..start + 12));
    let (mut causes, mut played) = (BTreeSet::new(), 0);
    for (place, value) in places.flat_map(|place| [0, 1, 2, 0x21, 0xff].map(|value| (place, value))) {
        let bytes = changed(|bytes| {
            bytes[place] = value;
            let checksum = layout::checksum(bytes);
            bytes[16..24].copy_from_slice(&checksum.to_le_bytes());
        });
        match GameFiles::cartridge(bytes) {
            Err(CartridgeError::Malformed(cause)) => _ = causes.insert(cause),
            Err(other) => panic!("{other}"),
            Ok(_) if bytes == CARTRIDGE => {}
            Ok(mut files) => {
                for path in files.paths("") {
                    let _ = files.contents(&path);
                    let _ = files.read_picture(&path, &mut |picture| picture.colors().for_each(drop));
                    let _ = files.open_sound(&path, &mut |_| AfterOpening::Stream);
                }
                if let Ok(mut console) = Console::boot(files, |_| {}) {
                    console.run(2);
                    console.draw();
                    played += 1;
                }
            }
        }
    }
    assert!(causes.len() == 6 && played > 0, "{played} played, and others were refused for {causes:#?}");
}
