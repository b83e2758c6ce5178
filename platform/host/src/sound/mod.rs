//! Sound files on the host. Each is decoded and converted to QOA once, and kept in a cache folder under the
//! hash of its content. The engine then streams from that file with no heap call.

mod decode;
mod downsample;
mod encode;
mod riff;
mod wav_file;

pub use wav_file::WavFile;

use crate::AtomicFile;
use crate::files::Stream;
use brimful_engine::platform::{AfterOpening, FileError, SoundFile};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

/// Seeds the hash that names a cached file. Raise it when conversion changes.
const CONVERSION: u64 = 1;

/// Names the cache folder, in place of the user's own.
const CACHE_VARIABLE: &str = "BRIMFUL_CACHE";

/// Where a streamed sound is read from.
#[derive(Debug)]
enum Converted {
    Cached(File),
    Held(Vec<u8>),
}

/// The sounds that one game streams.
#[derive(Debug)]
pub(crate) struct Sounds {
    pub cache: Option<PathBuf>,
    streams: HashMap<u64, Converted>,
}

/// The folder that `BRIMFUL_CACHE` names, else `brimful` in the user's cache folder.
pub fn user_cache() -> Option<PathBuf> {
    chosen_cache().or_else(|| Some(dirs::cache_dir()?.join("brimful")))
}

fn chosen_cache() -> Option<PathBuf> {
    std::env::var_os(CACHE_VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

impl Sounds {
    pub fn new() -> Self {
        Self { cache: chosen_cache(), streams: HashMap::new() }
    }

    pub fn open(
        &mut self,
        mut source: Box<dyn Stream + '_>,
        take: &mut dyn FnMut(&[u8]) -> AfterOpening,
    ) -> Result<SoundFile, FileError> {
        let key = hash(&mut source).map_err(FileError::unreadable)?;
        if let Some(Converted::Held(bytes)) = self.streams.get(&key) {
            take(bytes);
            return Ok(SoundFile(key));
        }
        let path = self.cache.as_ref().map(|folder| folder.join(format!("{key:016x}.qoa")));
        let (bytes, file) = match path.as_ref().and_then(|path| read_cached(path, key)) {
            Some((bytes, file)) => (bytes, Some(file)),
            None => {
                let bytes = decode::convert(source)?;
                let file = path.and_then(|path| self.write_cached(&path, key, &bytes));
                (bytes, file)
            }
        };
        if take(&bytes) == AfterOpening::Stream {
            self.streams.insert(key, file.map_or(Converted::Held(bytes), Converted::Cached));
        }
        Ok(SoundFile(key))
    }

    pub fn read(
        &mut self,
        SoundFile(key): SoundFile,
        offset: u64,
        buffer: &mut [u8],
    ) -> Result<(), FileError> {
        let mut read =
            |source: &mut dyn ReadSeek| source.seek(SeekFrom::Start(offset)).and(source.read_exact(buffer));
        let result = match self.streams.get_mut(&key).ok_or(FileError::NotFound)? {
            Converted::Cached(file) => read(file),
            Converted::Held(bytes) => read(&mut io::Cursor::new(bytes)),
        };
        // An error's own text would use the heap.
        result.map_err(|error| FileError::unreadable(error.kind()))
    }

    /// A cache that cannot be written is still read, and costs only time and memory.
    fn write_cached(&self, path: &Path, key: u64, bytes: &[u8]) -> Option<File> {
        let write = || {
            let mut file = AtomicFile::create(path)?;
            file.write_all(bytes)?;
            file.write_all(&xxh3_64_with_seed(bytes, key).to_be_bytes())?;
            file.commit()?;
            File::open(path)
        };
        write().inspect_err(|error| log::debug!("cannot write {}: {error}", path.display())).ok()
    }
}

trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

/// A cached sound, if the checksum at its end is right.
fn read_cached(path: &Path, key: u64) -> Option<(Vec<u8>, File)> {
    let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
    file.read_to_end(&mut bytes).ok()?;
    let (sound, &checksum) = bytes.split_last_chunk()?;
    let length = (xxh3_64_with_seed(sound, key) == u64::from_be_bytes(checksum)).then_some(sound.len())?;
    bytes.truncate(length);
    Some((bytes, file))
}

fn hash(source: &mut dyn Stream) -> io::Result<u64> {
    let mut hasher = Xxh3::with_seed(CONVERSION);
    while let piece @ [_, ..] = source.fill_buf()? {
        let length = piece.len();
        hasher.update(piece);
        source.consume(length);
    }
    source.rewind().map(|()| hasher.digest())
}
