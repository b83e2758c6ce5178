//! The folder of converted sounds. Each is named by its key, and ends with a checksum.

use crate::AtomicFile;
use std::fs::{DirEntry, File, FileTimes};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Names the folder, in place of the user's own.
const VARIABLE: &str = "BRIMFUL_CACHE";

/// About two hours of stereo music.
const LIMIT_BYTES: u64 = 256 << 20;

/// What is kept of a full cache, so that it is not full again at the next sound.
const KEPT_BYTES: u64 = LIMIT_BYTES / 4 * 3;

/// The folder that `BRIMFUL_CACHE` names, else `brimful` in the user's cache folder.
pub fn user_cache() -> Option<PathBuf> {
    chosen().or_else(|| Some(dirs::cache_dir()?.join("brimful")))
}

pub(super) fn chosen() -> Option<PathBuf> {
    std::env::var_os(VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

fn name_of(key: u64) -> String {
    format!("{key:016x}.qoa")
}

/// A cached sound, if the checksum at its end is right.
pub(super) fn read(folder: &Path, key: u64) -> Option<(Vec<u8>, File)> {
    let (mut file, mut bytes) = (File::open(folder.join(name_of(key))).ok()?, Vec::new());
    file.read_to_end(&mut bytes).ok()?;
    let (sound, &checksum) = bytes.split_last_chunk()?;
    let length = (xxh3_64_with_seed(sound, key) == u64::from_be_bytes(checksum)).then_some(sound.len())?;
    bytes.truncate(length);
    // Many disks do not note a read by themselves. Failing only makes the sound likelier to be converted again.
    let _ = file.set_times(FileTimes::new().set_accessed(SystemTime::now()));
    Some((bytes, file))
}

/// Adds a sound, and keeps the folder within its limit. `held_bytes` saves listing it for every sound. A cache
/// that cannot be written is still read, and costs only time and memory.
pub(super) fn write(folder: &Path, key: u64, bytes: &[u8], held_bytes: &mut Option<u64>) -> Option<File> {
    let (path, checksum) = (folder.join(name_of(key)), xxh3_64_with_seed(bytes, key).to_be_bytes());
    let added_bytes = (bytes.len() + checksum.len()) as u64;
    let others = held_bytes.filter(|held| held + added_bytes <= LIMIT_BYTES);
    *held_bytes = Some(others.unwrap_or_else(|| make_room(folder, added_bytes)) + added_bytes);
    let write = || {
        let mut file = AtomicFile::create(&path)?;
        file.write_all(bytes)?;
        file.write_all(&checksum)?;
        file.commit()?;
        File::open(&path)
    };
    write().inspect_err(|error| log::debug!("cannot write {}: {error}", path.display())).ok()
}

/// If so many more bytes would pass the limit, deletes the sounds that were used longest ago. Gives the size of
/// the rest. A game that is streaming one has it open, and plays on.
fn make_room(folder: &Path, wanted_bytes: u64) -> u64 {
    let mut sounds = Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().filter_map(describe));
    let mut held_bytes: u64 = sounds.iter().map(|(_, bytes, _)| bytes).sum();
    if held_bytes + wanted_bytes > LIMIT_BYTES {
        sounds.sort();
        for (_, bytes, path) in sounds {
            if held_bytes + wanted_bytes > KEPT_BYTES && std::fs::remove_file(path).is_ok() {
                held_bytes -= bytes;
            }
        }
    }
    held_bytes
}

/// A cached sound's last use, size and path. The folder may be one that the user keeps other files in.
fn describe(entry: DirEntry) -> Option<(SystemTime, u64, PathBuf)> {
    let (name, metadata) = (entry.file_name().into_string().ok()?, entry.metadata().ok()?);
    let key = u64::from_str_radix(name.split('.').next()?, 16).ok()?;
    let used = metadata.accessed().ok().max(metadata.modified().ok())?;
    (name == name_of(key) && metadata.is_file()).then(|| (used, metadata.len(), entry.path()))
}
