//! What tools ask of a game as a whole: which files it has, and their hash.

use crate::GameFiles;
use brimful_engine::app::Config;
use brimful_engine::assets::AssetKind;
use brimful_engine::json::MAX_FILE_BYTES;
use brimful_engine::platform::Files;
use std::collections::{BTreeMap, BTreeSet};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::Xxh3;

/// Where a cartridge keeps the [`content_hash`] of the folder that it was packed from.
pub(crate) const HASH_PATH: &str = ".content";

const TEXT_ENDINGS: [&str; 6] = [".json", ".tmj", ".tsj", ".tj", ".fnt", ".replay"];

/// The path of every file that has an id, in sorted order.
pub fn asset_paths(files: &GameFiles) -> Vec<String> {
    let paths = asset_folders().into_iter().flat_map(|folder| files.paths(folder));
    paths.filter(|path| AssetKind::of_path(path).is_some()).collect()
}

/// The path of every replay, in sorted order.
pub fn replay_paths(files: &GameFiles) -> Vec<String> {
    files.paths("replays").into_iter().filter(|path| path.ends_with(".replay")).collect()
}

pub(crate) fn asset_folders() -> BTreeSet<&'static str> {
    AssetKind::ALL
        .iter()
        .map(|kind| kind.folder_and_endings().0)
        .filter(|folder| !folder.is_empty())
        .collect()
}

/// Whether a file in an asset folder is of a kind that a game reads, as an editor's backup is not.
pub(crate) fn is_loadable(path: &str) -> bool {
    AssetKind::of_path(path).is_some() || is_text(path) || path.ends_with(".png")
}

fn is_text(path: &str) -> bool {
    TEXT_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// A file without what differs from one system's copy to another's: a text's byte order mark and CRs.
pub(crate) fn normalized(path: &str, bytes: Vec<u8>) -> Vec<u8> {
    if !is_text(path) {
        return bytes;
    }
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let ends_line = |place: usize| text[place..].starts_with(b"\r\n");
    (0..text.len()).filter(|&place| !ends_line(place)).map(|place| text[place]).collect()
}

/// A hash of the files that a game can load, which is the same for a folder and its cartridge. The budget is left
/// out, since no tick depends on it.
pub fn content_hash(files: &mut dyn Files) -> u64 {
    if let Some(&packed) = files.in_place(HASH_PATH).and_then(<[u8]>::first_chunk) {
        return u64::from_le_bytes(packed);
    }
    let mut paths = BTreeMap::from([(Config::FILE.to_owned(), Config::FILE.to_owned())]);
    for folder in asset_folders() {
        files.list(folder, &mut |path| {
            if is_loadable(path) {
                paths.insert(path.nfc().collect(), path.into());
            }
        });
    }
    let mut hasher = Xxh3::new();
    for (name, path) in paths {
        hasher.update(name.as_bytes());
        let length = files.size(&path).unwrap_or(0);
        let step = if is_text(&path) { MAX_FILE_BYTES } else { 1 << 20 };
        for offset in (0..length).step_by(step as usize) {
            let mut piece = vec![0; (length - offset).min(step) as usize];
            if files.read(&path, offset, &mut piece).is_err() {
                break;
            }
            let piece = normalized(&path, piece);
            match (path == Config::FILE).then(|| serde_json::from_slice::<serde_json::Map<_, _>>(&piece)) {
                Some(Ok(mut config)) => {
                    config.shift_remove("memory");
                    hasher.update(serde_json::Value::from(config).to_string().as_bytes());
                }
                _ => hasher.update(&piece),
            }
        }
    }
    hasher.digest()
}
