//! The player's files on disk. Once they have been listed, nothing here but a failure or a link uses the heap on
//! Unix, which is why it does not write through an [`AtomicFile`](crate::AtomicFile).

use crate::TextStream;
use brimful_engine::platform::{FileError, Storage, check_name};
use std::fmt::{self, Write as _};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// Room for a file's name, and for what is added to it while it is being written.
const NAME_BYTES: usize = 320;

#[derive(Clone, Debug)]
pub(crate) struct SaveFolder {
    pub folder: PathBuf,
    /// Of the file in hand, and of its next version.
    paths: [PathBuf; 2],
}

impl SaveFolder {
    /// The folder is made by the first write.
    pub fn new(folder: PathBuf) -> Self {
        Self {
            paths: [(); 2].map(|()| PathBuf::with_capacity(folder.as_os_str().len() + NAME_BYTES)),
            folder,
        }
    }

    fn path(&mut self, name: &str) -> Result<&Path, FileError> {
        check_name(name)?;
        let [path, _] = &mut self.paths;
        path.clear();
        path.extend([&self.folder, Path::new(name)]);
        Ok(path)
    }
}

impl Storage for SaveFolder {
    fn list(&mut self, each: &mut dyn FnMut(&str)) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names.iter().filter(|name| check_name(name).is_ok()).for_each(|name| each(name));
    }

    fn size(&mut self, name: &str) -> Result<u64, FileError> {
        let file = fs::metadata(self.path(name)?).map_err(file_error)?;
        if file.is_file() { Ok(file.len()) } else { Err(FileError::unreadable("it is not a regular file")) }
    }

    fn read(&mut self, name: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        let mut file = File::open(self.path(name)?).map_err(file_error)?;
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(buffer)).map_err(file_error)
    }

    fn write(
        &mut self,
        name: &str,
        contents: &mut dyn FnMut(&mut dyn fmt::Write) -> fmt::Result,
    ) -> Result<(), FileError> {
        self.path(name)?;
        fs::create_dir_all(&self.folder).map_err(FileError::unreadable)?;
        let [path, next] = &mut self.paths;
        // A link is followed, not replaced.
        let linked = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
        let path = linked.as_ref().unwrap_or(path);
        next.clone_from(path);
        // No listing shows a name with a `~`.
        write!(next.as_mut_os_string(), "~{}", std::process::id())?;
        let file = File::create(&next).map_err(FileError::unreadable)?;
        let mut text = TextStream::new(Chunks { file, waiting: heapless::Vec::new() });
        let written = contents(&mut text).map_err(FileError::from).and_then(|()| {
            text.finish()
                .and_then(|chunks| chunks.finish(path))
                .and_then(|()| fs::rename(&next, path))
                .map_err(FileError::unreadable)
        });
        written.inspect_err(|_| _ = fs::remove_file(next))
    }

    fn remove(&mut self, name: &str) -> Result<(), FileError> {
        fs::remove_file(self.path(name)?).map_err(file_error)
    }
}

fn file_error(error: io::Error) -> FileError {
    if error.kind() == io::ErrorKind::NotFound { FileError::NotFound } else { FileError::unreadable(error) }
}

/// A `BufWriter` whose buffer is on the stack.
struct Chunks {
    file: File,
    waiting: heapless::Vec<u8, 8192>,
}

impl Chunks {
    /// Gets the file onto the disk, with the permissions of the one that it will replace.
    fn finish(mut self, replaced: &Path) -> io::Result<()> {
        self.flush()?;
        replaced.metadata().map_or(Ok(()), |earlier| self.file.set_permissions(earlier.permissions()))?;
        self.file.sync_all()
    }
}

impl Write for Chunks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.waiting.is_full() {
            self.flush()?;
        }
        let taken = bytes.len().min(self.waiting.capacity() - self.waiting.len());
        self.waiting.extend(bytes[..taken].iter().copied());
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.write_all(&std::mem::take(&mut self.waiting))
    }
}
