//! A game's files, from a folder or from memory.

use crate::picture;
use brimful_engine::platform::{FileError, Files, Picture};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A game's files. Nothing outside its folder is ever read, and letter case matters on every system.
#[derive(Clone, Debug)]
pub struct GameFiles(Place);

#[derive(Clone, Debug)]
enum Place {
    /// With every link resolved.
    Folder(PathBuf),
    Memory(Arc<BTreeMap<String, Cow<'static, [u8]>>>),
}

pub(crate) trait Stream: BufRead + Seek {}

impl<T: BufRead + Seek> Stream for T {}

impl GameFiles {
    /// The files in a folder.
    pub fn folder(root: &Path) -> io::Result<Self> {
        root.canonicalize().map(|root| Self(Place::Folder(root)))
    }

    /// Files by their paths, as a program embeds them or a test makes them. Of two with one path, the later wins.
    pub fn in_memory<B: Into<Cow<'static, [u8]>>>(files: impl IntoIterator<Item = (String, B)>) -> Self {
        Self(Place::Memory(Arc::new(files.into_iter().map(|(path, bytes)| (path, bytes.into())).collect())))
    }

    /// The folder, if the files are in one.
    pub fn root(&self) -> Option<&Path> {
        match &self.0 {
            Place::Folder(root) => Some(root),
            Place::Memory(_) => None,
        }
    }

    /// The path of every file in or below `folder`, in sorted order. Hidden files are left out.
    pub fn paths(&self, folder: &str) -> Vec<String> {
        match &self.0 {
            Place::Memory(files) => {
                files.keys().filter(|path| Path::new(path).starts_with(folder)).cloned().collect()
            }
            Place::Folder(root) => {
                let shown = |entry: &walkdir::DirEntry| {
                    entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
                };
                let entries =
                    walkdir::WalkDir::new(root.join(folder)).into_iter().filter_entry(shown).flatten();
                let files = entries.filter(|entry| !entry.file_type().is_dir());
                let mut paths: Vec<_> =
                    files.filter_map(|file| with_slashes(file.path().strip_prefix(root).ok()?)).collect();
                paths.sort();
                paths
            }
        }
    }

    /// All of a file.
    pub fn contents(&self, path: &str) -> Result<Vec<u8>, FileError> {
        let mut bytes = Vec::new();
        self.open(path)?.read_to_end(&mut bytes).map_err(file_error)?;
        Ok(bytes)
    }

    pub(crate) fn open(&self, path: &str) -> Result<Box<dyn Stream + '_>, FileError> {
        match &self.0 {
            Place::Memory(files) => Ok(Box::new(Cursor::new(&**files.get(path).ok_or(FileError::NotFound)?))),
            Place::Folder(root) => {
                Ok(Box::new(BufReader::new(File::open(resolve(root, path)?).map_err(file_error)?)))
            }
        }
    }
}

fn resolve(root: &Path, path: &str) -> Result<PathBuf, FileError> {
    let real = root.join(path).canonicalize().map_err(file_error)?;
    let inside =
        real.strip_prefix(root).map_err(|_| FileError::unreadable("it is outside the game folder"))?;
    // Windows and macOS find a file in any letter case, and give back its own spelling.
    let miscased =
        with_slashes(inside).is_some_and(|real| real != path && real.to_lowercase() == path.to_lowercase());
    if miscased || !real.is_file() { Err(FileError::NotFound) } else { Ok(real) }
}

fn with_slashes(path: &Path) -> Option<String> {
    Some(path.iter().map(|part| part.to_str()).collect::<Option<Vec<_>>>()?.join("/"))
}

fn file_error(error: io::Error) -> FileError {
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory | io::ErrorKind::InvalidFilename => {
            FileError::NotFound
        }
        _ => FileError::unreadable(error),
    }
}

impl Files for GameFiles {
    fn size(&mut self, path: &str) -> Result<u64, FileError> {
        self.open(path)?.seek(SeekFrom::End(0)).map_err(file_error)
    }

    fn read(&mut self, path: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        let mut stream = self.open(path)?;
        stream.seek(SeekFrom::Start(offset)).and_then(|_| stream.read_exact(buffer)).map_err(file_error)
    }

    fn read_picture(&mut self, path: &str, take: &mut dyn FnMut(Picture<'_>)) -> Result<(), FileError> {
        let decoded = picture::decode(self.open(path)?)?;
        take(Picture {
            width: decoded.width(),
            height: decoded.height(),
            pixels: bytemuck::cast_slice(&decoded),
        });
        Ok(())
    }

    fn list(&mut self, folder: &str, each: &mut dyn FnMut(&str)) {
        self.paths(folder).iter().for_each(|path| each(path));
    }
}
