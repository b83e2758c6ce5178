//! A copy of the unsaved files, written after every change, so that work outlasts a crash or a kill.

use super::{Document, Edit, Version};
use brimful_engine::app::Config;
use brimful_engine::assets::AssetKind;
use brimful_host::AtomicFile;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Component, Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

#[derive(Serialize, Deserialize)]
struct Unsaved<'a> {
    base: Version,
    text: Option<Cow<'a, str>>,
}

/// Where one editor keeps its unsaved work. Several on one game have one each.
pub(crate) struct Journal {
    /// That of all games.
    pub folder: PathBuf,
    path: PathBuf,
    /// The system lets go of it when the editor ends, however that happens.
    _lock: File,
}

impl Journal {
    /// Takes a journal of `game` that no running editor has: one with work in it, if there is any.
    pub fn open(folder: &Path, game: &str) -> io::Result<Self> {
        let own = folder.join(format!("{:016x}", xxh3_64(game.as_bytes())));
        fs::create_dir_all(&own)?;
        let mut free = None;
        for number in 0.. {
            let path = own.join(format!("{number}.json"));
            if !path.with_extension("lock").exists() && !path.exists() && free.is_some() {
                break;
            }
            let lock = File::options().append(true).create(true).open(path.with_extension("lock"))?;
            match lock.try_lock() {
                Ok(()) if path.exists() => return Ok(Self { folder: folder.into(), path, _lock: lock }),
                Ok(()) => _ = free.get_or_insert(Self { folder: folder.into(), path, _lock: lock }),
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
        free.ok_or(io::ErrorKind::ResourceBusy.into())
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn write(&self, document: &Document) -> io::Result<()> {
        let unsaved = BTreeMap::from_iter(document.unsaved().map(|path| {
            let file = &document.open[path];
            (path, Unsaved { base: file.base, text: file.bytes.as_deref().map(String::from_utf8_lossy) })
        }));
        if unsaved.is_empty() {
            return self.clear();
        }
        let mut file = AtomicFile::create(&self.path)?;
        serde_json::to_writer(&mut file, &unsaved)?;
        // Waiting for the disk would hold up every edit.
        file.commit_unsynced()
    }

    pub(crate) fn clear(&self) -> io::Result<()> {
        if self.path.exists() { fs::remove_file(&self.path) } else { Ok(()) }
    }

    /// The edits that bring the work back. A file that has changed on disk since is in conflict.
    pub(crate) fn recover(&self, document: &mut Document) -> io::Result<Vec<Edit>> {
        if !self.path.exists() {
            return Ok(Vec::new());
        }
        let unsaved: BTreeMap<String, Unsaved<'_>> = serde_json::from_slice(&fs::read(&self.path)?)?;
        let is_the_games = |path: &str| {
            let plain = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
            plain && (path == Config::FILE || AssetKind::of_path(path).is_some())
        };
        let mut edits = Vec::new();
        for (path, Unsaved { base, text }) in unsaved.iter().filter(|(path, _)| is_the_games(path)) {
            let edit = document.rewriting(path, text.as_deref().map(str::as_bytes));
            let file = document.file(path);
            if edit.changes(file.bytes.as_deref()) {
                (file.in_conflict, file.base) = (file.base != *base, *base);
                edits.push(edit);
            }
        }
        Ok(edits)
    }
}
