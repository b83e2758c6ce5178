//! Makes a cartridge: finds the files that a game needs, converts each, and lays them out.

mod needs;
mod picture;
mod writer;

use crate::content::{HASH_PATH, normalized};
use crate::{FaultList, GameFiles, content_hash, read_config, user_cache, write_atomically};
use brimful_engine::app::Config;
use brimful_engine::platform::cartridge::layout::Kind;
use brimful_engine::platform::{AfterOpening, FileError, Files};
use std::fmt::Display;
use std::path::Path;
use writer::Writer;

/// How far a job over many files has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// How many files are finished.
    pub done: usize,
    /// How many there are.
    pub total: usize,
    /// The one being started.
    pub path: &'a str,
}

/// The cartridge of a game. It reports the faults of `game.json`, pictures, sounds, sheets, maps and fonts. Scenes
/// and archetypes can be checked only with the game's code, as the command `pack` does first.
pub fn pack(files: &GameFiles, progress: &mut dyn FnMut(Progress<'_>)) -> Result<Vec<u8>, FaultList> {
    if let Some(cartridge) = files.whole_cartridge() {
        return Ok(cartridge.bytes().into());
    }
    let mut files = files.clone();
    read_config(&mut files)?;
    let (needed, mut writer, mut faults) = (needs::find(&files)?, Writer::default(), Vec::new());
    for (done, (path, &kind)) in needed.iter().enumerate() {
        progress(Progress { done, total: needed.len(), path });
        let added = convert(&mut files, path, kind).and_then(|contents| writer.add(path, kind, contents));
        faults.extend(added.err().map(|error| format!("{path}:1:1: cannot pack this file: {error}")));
    }
    FaultList(faults).into_result()?;
    writer.add_unlisted(HASH_PATH, content_hash(&mut files).to_le_bytes().into());
    writer.finish().ok_or_else(|| fault(Config::FILE, "this game is over a cartridge's limit of 4 GiB"))
}

/// [Packs](pack) a game folder into the file `out`, for a build script.
///
/// ```no_run
/// let out = std::path::Path::new(&std::env::var_os("OUT_DIR").unwrap()).join("game.cart");
/// println!("cargo::rerun-if-changed=assets");
/// if let Err(faults) = brimful_host::pack_folder("assets", out) {
///     panic!("{faults}");
/// }
/// ```
pub fn pack_folder(folder: impl AsRef<Path>, out: impl AsRef<Path>) -> Result<(), FaultList> {
    let (folder, out) = (folder.as_ref(), out.as_ref());
    let files = GameFiles::folder(folder)
        .map_err(|error| fault(folder.display(), format_args!("cannot open this folder: {error}")))?;
    write_atomically(out, &pack(&files.with_cache(user_cache()), &mut |_| {})?)
        .map_err(|error| fault(out.display(), format_args!("cannot write this file: {error}")))
}

fn convert(files: &mut GameFiles, path: &str, kind: Kind) -> Result<Vec<u8>, FileError> {
    let mut converted = Vec::new();
    match kind {
        Kind::Plain => converted = normalized(path, files.contents(path)?),
        Kind::Picture => files.read_picture(path, &mut |lent| converted = picture::encode(lent))?,
        Kind::Sound => {
            files.open_sound(path, &mut |sound| {
                converted = sound.into();
                AfterOpening::Close
            })?;
        }
    }
    Ok(converted)
}

fn fault(place: impl Display, message: impl Display) -> FaultList {
    FaultList(vec![format!("{place}: {message}")])
}
