//! Packing a game, playing it from its cartridge, and refusing one that is not sound.

#[path = "../proof/everything.rs"]
mod everything;
mod packing;
mod playing;
mod refusals;

use brimful_host::GameFiles;
use brimful_testkit::Fixture;

#[track_caller]
fn packed(game: &Fixture) -> &'static [u8] {
    brimful_host::pack(&game.files(), &mut |_| {}).unwrap_or_else(|faults| panic!("{faults}")).leak()
}

#[track_caller]
fn opened(game: &Fixture) -> GameFiles {
    GameFiles::cartridge(packed(game)).unwrap()
}
