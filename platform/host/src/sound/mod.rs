//! Sound files on the host. Each is decoded and converted to QOA once, and kept in a cache folder under the
//! hash of its content. The engine then streams from that file with no heap call.

mod cache;
mod decode;
mod downsample;
mod encode;
mod riff;
mod wav_file;

pub use cache::user_cache;
pub use wav_file::WavFile;

use crate::files::Stream;
use brimful_engine::platform::{AfterOpening, FileError, SoundFile};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use xxhash_rust::xxh3::Xxh3;

/// Seeds the hash that names a cached file. Raise it when conversion changes.
const CONVERSION: u64 = 1;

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
    /// What the cache holds, once something has been added to it.
    cached_bytes: Option<u64>,
    streams: HashMap<u64, Converted>,
}

impl Sounds {
    pub fn new() -> Self {
        Self { cache: cache::chosen(), cached_bytes: None, streams: HashMap::new() }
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
        let folder = self.cache.as_deref();
        let (bytes, file) = match folder.and_then(|folder| cache::read(folder, key)) {
            Some((bytes, file)) => (bytes, Some(file)),
            None => {
                let bytes = decode::convert(source)?;
                let file =
                    folder.and_then(|folder| cache::write(folder, key, &bytes, &mut self.cached_bytes));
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
}

trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

fn hash(source: &mut dyn Stream) -> io::Result<u64> {
    let mut hasher = Xxh3::with_seed(CONVERSION);
    while let piece @ [_, ..] = source.fill_buf()? {
        let length = piece.len();
        hasher.update(piece);
        source.consume(length);
    }
    source.rewind().map(|()| hasher.digest())
}
