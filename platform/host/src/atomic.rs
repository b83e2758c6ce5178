//! Files that appear whole or not at all.

use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Writes beside a path, and takes its place on [`AtomicFile::commit`]. Dropped before that, it leaves nothing.
pub struct AtomicFile {
    path: PathBuf,
    temporary: BufWriter<NamedTempFile>,
}

impl AtomicFile {
    /// Starts a file. Its folder is made if need be, and a link is followed, not replaced.
    pub fn create(path: &Path) -> io::Result<Self> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let earlier = path.metadata().ok();
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        let folder = path.parent().unwrap_or(&path);
        std::fs::create_dir_all(folder)?;
        // Unlike a plain temporary file, this gets the permissions that any new file would.
        let temporary = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        earlier.map_or(Ok(()), |earlier| temporary.as_file().set_permissions(earlier.permissions()))?;
        Ok(Self { path, temporary: BufWriter::new(temporary) })
    }

    /// Puts the file in its place.
    pub fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        self.temporary.get_ref().as_file().sync_all()?;
        self.commit_unsynced()
    }

    /// The same without waiting for the disk, for one of many files that can be made again. Only a power cut
    /// could leave it incomplete.
    pub fn commit_unsynced(self) -> io::Result<()> {
        self.temporary.into_inner()?.persist(self.path)?;
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.temporary.flush()
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.temporary.seek(to)
    }
}

/// Writes a whole file through an [`AtomicFile`].
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes)?;
    file.commit()
}
