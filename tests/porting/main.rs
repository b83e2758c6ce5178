//! What a port builds on: the suite that checks it, drawing in bands, and storage in memory.

mod bands;
mod faulty;
mod storage;

use brimful_conformance::{CARTRIDGE, Outcome, Precision, Rig, SCREEN};
use brimful_host::{GameFiles, Headless, PlayerData};
use std::path::Path;

#[test]
fn the_headless_target_conforms_with_a_folder_and_with_a_cartridge() {
    let folder = GameFiles::folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("platform/conformance/game"));
    let home = tempfile::tempdir().unwrap();
    for (files, player_data) in [
        (folder.unwrap(), PlayerData::of_game(home.path(), "Test")),
        (GameFiles::cartridge(CARTRIDGE).unwrap(), PlayerData::default()),
    ] {
        let target = &mut Headless::new(files, SCREEN);
        target.player_data = player_data;
        let mut rig = Rig {
            target,
            read_pixels: |target, pixels| pixels.copy_from_slice(target.pixels()),
            precision: Precision::Exact,
            read_sound: Some(Headless::sound),
        };
        assert!(rig.run(|verdict| assert_eq!(verdict.outcome, Outcome::Passed, "{verdict}")));
    }
}
