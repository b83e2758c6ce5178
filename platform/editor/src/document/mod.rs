//! The files that are being edited, as bytes, with their history and how each stands with the disk.
//!
//! Every change is a splice, so what is not touched is saved as it was read. A change on disk is a step in the
//! history too, so taking it loses nothing.

mod edit;
mod journal;
pub(crate) mod json;
mod scene;

pub(crate) use edit::{Edit, Splice};
pub(crate) use journal::Journal;
pub use scene::{Heading, Scene};

use brimful_engine::json::MAX_FILE_BYTES;
use brimful_engine::platform::{FileError, Files};
use brimful_host::{GameFiles, spans, write_atomically};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;

/// Where the user is. Undoing a step goes back to where it was made.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bookmark {
    pub scene: String,
    pub selection: BTreeSet<usize>,
}

pub(crate) struct Step {
    pub label: String,
    /// Those that take the step, or undo it once it is taken.
    pub edits: Vec<Edit>,
    pub before: Bookmark,
    pub after: Bookmark,
}

/// The hash of a file's bytes, if there is such a file.
type Version = Option<u64>;

fn version(bytes: &Option<Vec<u8>>) -> Version {
    bytes.as_deref().map(xxh3_64)
}

struct File {
    bytes: Option<Vec<u8>>,
    version: Version,
    /// What the disk had when it was last read or written. Saving replaces nothing else.
    base: Version,
    /// Whether the history has a step for it.
    edited: bool,
    /// Whether the disk has something other than `base`.
    in_conflict: bool,
}

/// A game's files with the unsaved changes to them.
pub struct Document {
    disk: GameFiles,
    open: BTreeMap<String, File>,
    done: Vec<Step>,
    undone: Vec<Step>,
}

impl Document {
    pub(crate) fn new(disk: GameFiles) -> Self {
        Self { disk, open: BTreeMap::new(), done: Vec::new(), undone: Vec::new() }
    }

    /// The game as it would be if it were saved now.
    pub fn files(&self) -> GameFiles {
        self.disk.with_overlay(
            self.open.iter().filter_map(|(path, file)| Some((path.clone(), file.bytes.clone()?))),
        )
    }

    /// The game's folder, unless the game is built into the program.
    pub fn root(&self) -> Option<&Path> {
        self.disk.root()
    }

    /// The files that saving would change.
    pub fn unsaved(&self) -> impl Iterator<Item = &str> {
        self.open.iter().filter(|(_, file)| file.version != file.base).map(|(path, _)| path.as_str())
    }

    /// The files that have changed both here and on disk, or gone from it. They are not saved until that is settled.
    pub fn conflicts(&self) -> impl Iterator<Item = &str> {
        self.open.iter().filter(|(_, file)| file.in_conflict).map(|(path, _)| path.as_str())
    }

    /// What undo and redo would do.
    pub fn next_steps(&self) -> [Option<&str>; 2] {
        [&self.done, &self.undone].map(|steps| steps.last().map(|step| step.label.as_str()))
    }

    /// Whether an open file has been removed, by undoing the step that made it.
    pub(crate) fn lacks(&self, path: &str) -> bool {
        self.open.get(path).is_some_and(|file| file.bytes.is_none())
    }

    /// A file's text, if there is such a file and it is UTF-8.
    pub(crate) fn text(&mut self, path: &str) -> Option<String> {
        String::from_utf8(self.file(path).bytes.clone()?).ok()
    }

    /// A file's text, if that is a well-formed JSON object.
    pub(crate) fn object_text(&mut self, path: &str) -> Option<String> {
        self.text(path).filter(|text| spans::members(text, spans::whole(text)).is_some())
    }

    /// The edit that gives a file this text.
    pub(crate) fn rewriting(&mut self, path: &str, text: Option<&[u8]>) -> Edit {
        Edit::between(path.into(), self.file(path).bytes.as_deref(), text)
    }

    /// Takes a step unless it changes nothing, and says whether it did.
    pub(crate) fn take(&mut self, mut step: Step) -> bool {
        step.edits.retain(|edit| edit.changes(self.file(&edit.path).bytes.as_deref()));
        if step.edits.is_empty() {
            return false;
        }
        self.apply(&mut step);
        self.done.push(step);
        self.undone.clear();
        true
    }

    pub(crate) fn undo(&mut self) -> Option<&Step> {
        let mut step = self.done.pop()?;
        self.apply(&mut step);
        Some(self.undone.push_mut(step))
    }

    pub(crate) fn redo(&mut self) -> Option<&Step> {
        let mut step = self.undone.pop()?;
        self.apply(&mut step);
        Some(self.done.push_mut(step))
    }

    /// Catches up with the disk, and gives the edits that bring in the changes which meet none here.
    pub(crate) fn compare_with_disk(&mut self) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (path, file) in &mut self.open {
            let Ok(theirs) = read(&self.disk, path) else { continue };
            let (their_version, untouched) = (version(&theirs), file.version == file.base);
            if their_version == file.version {
                file.base = their_version;
            } else if their_version != file.base && untouched && theirs.is_some() {
                file.base = their_version;
                match file.edited {
                    true => edits.push(Edit::between(path.clone(), file.bytes.as_deref(), theirs.as_deref())),
                    false => (file.bytes, file.version) = (theirs, their_version),
                }
            }
            file.in_conflict = their_version != file.base;
        }
        edits
    }

    /// Ends a conflict, so that saving replaces what the disk has now. It gives the edit that would take that instead.
    pub(crate) fn settle(&mut self, path: &str) -> io::Result<Edit> {
        let theirs = read(&self.disk, path)?;
        let file = self.file(path);
        (file.base, file.in_conflict) = (version(&theirs), false);
        Ok(self.rewriting(path, theirs.as_deref()))
    }

    /// Writes each unsaved file, and stops at one that fails. Scenes come after the archetypes that they may name.
    pub(crate) fn save(&mut self) -> Result<(), String> {
        let root = self.disk.root().ok_or("a built-in game has no folder to save in")?;
        for (path, file) in self.open.iter_mut().filter(|(_, file)| file.version != file.base) {
            let write = |file: &mut File| {
                file.in_conflict = version(&read(&self.disk, path)?) != file.base;
                let real = root.join(path);
                match &file.bytes {
                    _ if file.in_conflict => Err(io::Error::other("it has changed on disk")),
                    _ if real.metadata().is_ok_and(|old| old.permissions().readonly()) => {
                        Err(io::Error::other("it is read-only"))
                    }
                    Some(bytes) => write_atomically(&real, bytes),
                    None => std::fs::remove_file(real),
                }
            };
            write(file).map_err(|error| format!("cannot save {path}: {error}"))?;
            file.base = file.version;
        }
        Ok(())
    }

    /// Copies the game as it is on disk to a new folder, in which it is saved from now on.
    pub(crate) fn move_to(&mut self, folder: &Path) -> io::Result<()> {
        if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(io::Error::other("it is not empty"));
        }
        for path in self.disk.paths("") {
            write_atomically(&folder.join(&path), &read(&self.disk, &path)?.unwrap_or_default())?;
        }
        self.disk = GameFiles::folder(folder)?.with_cache(brimful_host::user_cache());
        Ok(())
    }

    fn apply(&mut self, step: &mut Step) {
        for edit in &mut step.edits {
            let file = self.file(&edit.path);
            edit.apply(&mut file.bytes);
            (file.version, file.edited) = (version(&file.bytes), true);
        }
    }

    /// One that cannot be read is as good as absent, but saving does not replace it.
    fn file(&mut self, path: &str) -> &mut File {
        self.open.entry(path.into()).or_insert_with(|| {
            let bytes = read(&self.disk, path).unwrap_or_default();
            File { version: version(&bytes), base: version(&bytes), bytes, edited: false, in_conflict: false }
        })
    }
}

fn read(disk: &GameFiles, path: &str) -> io::Result<Option<Vec<u8>>> {
    if disk.clone().size(path).is_ok_and(|bytes| bytes > MAX_FILE_BYTES) {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    match disk.contents(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(FileError::NotFound) => Ok(None),
        Err(error) => Err(io::Error::other(error.to_string())),
    }
}
