//! A folder as it was, however its files change, so that hot reload can leave a game with the last ones that worked.
//!
//! A file is copied when it is first read, into one temporary file with no name, which costs no memory and goes with
//! the process. A later version is held in memory, and lasts only as long as the files that have it.

use super::{GameFiles, Stream, file_error, resolve};
use crate::content::{asset_folders, is_loadable};
use brimful_engine::app::Config;
use brimful_engine::platform::FileError;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{File, Metadata};
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

/// A larger file is read where it is.
const MAX_COPY_BYTES: u64 = 256 << 20;

/// A file can change again without its time doing so, for as long as the coarsest file system's clock stands still.
const CLOCK_STEP: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(super) struct Kept {
    root: PathBuf,
    spool: Arc<Mutex<File>>,
    /// A file that was looked for and not found has an entry too.
    versions: Mutex<BTreeMap<String, Version>>,
}

#[derive(Clone, Debug)]
struct Version {
    /// The file is known not to have changed while it has this.
    stamp: Option<Stamp>,
    place: Result<Place, FileError>,
}

#[derive(Clone, Debug)]
enum Place {
    Spool(Range<u64>),
    Memory(Arc<[u8]>),
    Disk(PathBuf, Option<Stamp>),
}

/// A length, a time, and a number that differs if another file has taken this one's name.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Stamp(u64, SystemTime, u64);

impl Stamp {
    fn of(facts: &Metadata) -> Option<Self> {
        #[cfg(unix)]
        let identity = std::os::unix::fs::MetadataExt::ino(facts);
        #[cfg(not(unix))]
        let identity = 0;
        Some(Self(facts.len(), facts.modified().ok()?, identity))
    }

    fn is_settled(&self) -> bool {
        self.1.elapsed().is_ok_and(|age| age > CLOCK_STEP)
    }
}

impl GameFiles {
    /// The same folder, but each file stays as it was when it was first read. Files that are not in a folder never
    /// change, and come back as they are.
    pub fn kept(&self) -> io::Result<Self> {
        let Some(root) = self.root() else { return Ok(self.clone()) };
        let spool = Arc::new(Mutex::new(tempfile::tempfile()?));
        let kept = Kept { root: root.into(), spool, versions: Mutex::default() };
        Ok(Self { kept: Some(kept.into()), ..self.clone() })
    }

    /// Keeps every file of the asset folders now, whether or not it has been read.
    pub fn keep_all(&self) {
        for kept in self.kept.iter() {
            self.loadable_paths().for_each(|path| _ = kept.version(&path));
        }
    }

    /// [Kept](GameFiles::kept) files as they are on disk now, with the path of each that has been changed, added or
    /// removed. It gives nothing if none has.
    pub fn newer(&self) -> Option<(Self, Vec<String>)> {
        let kept = self.kept.as_ref()?;
        let mut versions = lock(&kept.versions).clone();
        let paths = BTreeSet::from_iter(self.loadable_paths().chain(versions.keys().cloned()));
        let mut changed = Vec::new();
        for path in paths {
            let absent = Version { stamp: None, place: Err(FileError::NotFound) };
            let version = versions.entry(path.clone()).or_insert(absent);
            let stamp = kept.root.join(&path).metadata().ok().and_then(|facts| Stamp::of(&facts));
            if stamp.is_some() && stamp == version.stamp {
                continue;
            }
            let now = kept.copy(&path, |file| {
                let mut bytes = Vec::new();
                file.read_to_end(&mut bytes).map(|_| Place::Memory(bytes.into()))
            });
            if kept.is_same(&version.place, &now.place) {
                version.stamp = now.stamp;
            } else {
                *version = now;
                changed.push(path);
            }
        }
        if changed.is_empty() {
            return None;
        }
        let kept = Kept { root: kept.root.clone(), spool: kept.spool.clone(), versions: versions.into() };
        // Its own streams, so that each version of a piece of music is closed with the files that had it.
        let fresh = Self::on(self.disk.clone()).with_cache(self.sounds().cache.clone());
        Some((Self { memory: self.memory.clone(), kept: Some(kept.into()), ..fresh }, changed))
    }

    /// Every folder in which a change could matter to [kept](GameFiles::kept) files.
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        let Some(kept) = &self.kept else { return BTreeSet::new() };
        let below =
            asset_folders().into_iter().flat_map(|folder| walkdir::WalkDir::new(kept.root.join(folder)));
        let mut folders = BTreeSet::from_iter(
            below.flatten().filter(|entry| entry.file_type().is_dir()).map(walkdir::DirEntry::into_path),
        );
        for path in lock(&kept.versions).keys() {
            // A map may name a picture anywhere in the game, and a link may lead anywhere in it.
            let real = resolve(&kept.root, path).unwrap_or_else(|_| kept.root.join(path));
            let inside = real.ancestors().skip(1).take_while(|folder| folder.starts_with(&kept.root));
            folders.extend(inside.map(Path::to_owned));
        }
        folders.insert(kept.root.clone());
        folders.retain(|folder| folder.is_dir());
        folders
    }

    fn loadable_paths(&self) -> impl Iterator<Item = String> {
        let paths = asset_folders().into_iter().flat_map(|folder| self.paths(folder));
        paths.filter(|path| is_loadable(path)).chain([Config::FILE.into()])
    }
}

impl Kept {
    pub fn open(&self, path: &str) -> Result<Box<dyn Stream + '_>, FileError> {
        self.stream(&self.version(path).place?).map_err(file_error)
    }

    /// The files in or below `folder` that were there when they were read, whether or not they still are.
    pub fn paths(&self, folder: &str) -> Vec<String> {
        let versions = lock(&self.versions);
        let found = versions
            .iter()
            .filter(|(path, version)| version.place.is_ok() && Path::new(path).starts_with(folder));
        found.map(|(path, _)| path.clone()).collect()
    }

    fn version(&self, path: &str) -> Version {
        if let Some(version) = lock(&self.versions).get(path) {
            return version.clone();
        }
        let version = self.copy(path, |file| {
            let mut spool = lock(&self.spool);
            let start = spool.seek(SeekFrom::End(0))?;
            io::copy(file, &mut *spool).map(|length| Place::Spool(start..start + length))
        });
        lock(&self.versions).entry(path.into()).or_insert(version).clone()
    }

    fn copy(&self, path: &str, store: impl FnOnce(&mut File) -> io::Result<Place>) -> Version {
        let mut stamp = None;
        let place = resolve(&self.root, path).and_then(|real| {
            let mut file = File::open(&real).map_err(file_error)?;
            stamp = Stamp::of(&file.metadata().map_err(file_error)?);
            let stored =
                stamp.is_none_or(|Stamp(length, ..)| length <= MAX_COPY_BYTES).then(|| store(&mut file));
            // A full disk costs only the copy.
            Ok(stored.and_then(Result::ok).unwrap_or(Place::Disk(real, stamp)))
        });
        Version { stamp: stamp.filter(Stamp::is_settled), place }
    }

    fn stream(&self, place: &Place) -> io::Result<Box<dyn Stream + '_>> {
        Ok(match place {
            Place::Spool(range) => {
                Box::new(BufReader::new(Part { spool: &self.spool, range: range.clone(), at: 0 }))
            }
            Place::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
            Place::Disk(path, _) => Box::new(BufReader::new(File::open(path)?)),
        })
    }

    fn is_same(&self, kept: &Result<Place, FileError>, now: &Result<Place, FileError>) -> bool {
        match (kept, now) {
            (Ok(Place::Disk(_, was)), Ok(Place::Disk(_, is))) => was == is,
            (Ok(kept @ (Place::Spool(_) | Place::Memory(_))), Ok(Place::Memory(now))) => {
                let mut bytes = Vec::with_capacity(now.len());
                self.stream(kept).and_then(|mut stream| stream.read_to_end(&mut bytes)).is_ok()
                    && *bytes == **now
            }
            (Err(was), Err(is)) => was == is,
            _ => false,
        }
    }
}

/// One file's copy in the spool.
struct Part<'a> {
    spool: &'a Mutex<File>,
    range: Range<u64>,
    at: u64,
}

impl Read for Part<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (mut spool, start) =
            (lock(self.spool), self.range.start.saturating_add(self.at).min(self.range.end));
        spool.seek(SeekFrom::Start(start))?;
        (&mut *spool).take(self.range.end - start).read(buffer).inspect(|&length| self.at += length as u64)
    }
}

impl Seek for Part<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::End(step) => (self.range.end - self.range.start).checked_add_signed(step),
            SeekFrom::Current(step) => self.at.checked_add_signed(step),
        };
        at.inspect(|&at| self.at = at).ok_or(io::ErrorKind::InvalidInput.into())
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
