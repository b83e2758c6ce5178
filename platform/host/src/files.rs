//! A game's files, from a folder, a cartridge or memory.

mod kept;

use crate::picture;
use crate::sound::Sounds;
use brimful_engine::platform::cartridge::{Cartridge, CartridgeError, layout::Header};
use brimful_engine::platform::{AfterOpening, FileError, Files, Picture, Pixels, SoundFile};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use unicode_normalization::UnicodeNormalization;

/// A game's files. Nothing outside its folder is ever read, and letter case matters on every system.
#[derive(Clone, Debug)]
pub struct GameFiles {
    /// These hide any others with the same path.
    memory: Arc<BTreeMap<String, Cow<'static, [u8]>>>,
    disk: Option<Disk>,
    /// Stands in front of a folder.
    kept: Option<Arc<kept::Kept>>,
    cartridge: Option<Cartridge>,
    /// Shared, so that one clone can stream what another opened.
    sounds: Arc<Mutex<Sounds>>,
}

/// Its paths have every link resolved.
#[derive(Clone, Debug)]
enum Disk {
    Folder(PathBuf),
    /// One file, which is at `path` in the game, and whatever it refers to. `base` stands in for its asset folder.
    Around {
        file: PathBuf,
        path: String,
        base: PathBuf,
    },
}

/// How long a path [`GameFiles::around`] makes, at most, out of the folders above a file.
const MAX_AROUND_BYTES: usize = 200;

pub(crate) trait Stream: BufRead + Seek + Send + Sync {}

impl<T: BufRead + Seek + Send + Sync> Stream for T {}

impl GameFiles {
    /// The files in a folder.
    pub fn folder(root: &Path) -> io::Result<Self> {
        root.canonicalize().map(|root| Self::on(Some(Disk::Folder(root))))
    }

    /// The files in a cartridge, as `include_bytes!` gives one. Reading them makes no heap call.
    pub fn cartridge(bytes: &'static [u8]) -> Result<Self, CartridgeError> {
        Ok(Self { cartridge: Some(Cartridge::open(bytes)?), ..Self::on(None) })
    }

    /// The files in a cartridge on disk. It is read now, and stays in memory until the process ends.
    pub fn cartridge_file(path: &Path) -> io::Result<Self> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        (&mut file).take(size_of::<Header>() as u64).read_to_end(&mut bytes)?;
        let rest = Cartridge::length(&bytes).map_err(io::Error::other)?.saturating_sub(bytes.len()) as u64;
        bytes.try_reserve_exact(rest.min(file.metadata()?.len()) as usize)?;
        (&mut file).take(rest).read_to_end(&mut bytes)?;
        let files = Self::cartridge(bytes.leak()).map_err(io::Error::other)?;
        match file.read(&mut [0])? {
            0 => Ok(files),
            _ => Err(io::Error::other(CartridgeError::Malformed("other bytes follow its end"))),
        }
    }

    /// Files by their paths, as a program embeds them or a test makes them. Of two with one path, the later wins.
    pub fn in_memory<B: Into<Cow<'static, [u8]>>>(files: impl IntoIterator<Item = (String, B)>) -> Self {
        Self::on(None).with_overlay(files)
    }

    /// A file that belongs to no game, as an asset in `folder` with `ending`, and its path there. The folders
    /// above it come too, so that the paths written in it can be followed through `..`.
    pub fn around(file: &Path, folder: &str, ending: &str) -> io::Result<(Self, String)> {
        let file = std::path::absolute(file)?;
        let file = file.parent().unwrap_or(&file).canonicalize()?.join(file.file_name().unwrap_or_default());
        let plain = |name: &str| name.len() <= MAX_AROUND_BYTES && !name.contains([':', '\\']);
        let inside = |base: &Path| {
            with_slashes(&file.strip_prefix(base).ok()?.with_extension("")).filter(|id| plain(id))
        };
        let highest = file.ancestors().skip(1).map_while(|base| Some((base, inside(base)?))).last();
        let (base, id) = highest.unwrap_or((file.parent().unwrap_or(&file), "file".into()));
        let path = format!("{folder}/{id}{ending}");
        let disk = Disk::Around { base: base.into(), path: path.clone(), file };
        Ok((Self::on(Some(disk)), path))
    }

    /// The same files, with some added or hidden by these in memory.
    pub fn with_overlay<B: Into<Cow<'static, [u8]>>>(
        &self,
        files: impl IntoIterator<Item = (String, B)>,
    ) -> Self {
        let mut overlaid = self.clone();
        Arc::make_mut(&mut overlaid.memory)
            .extend(files.into_iter().map(|(path, bytes)| (path, bytes.into())));
        overlaid
    }

    fn on(disk: Option<Disk>) -> Self {
        Self {
            memory: Arc::default(),
            disk,
            kept: None,
            cartridge: None,
            sounds: Arc::new(Mutex::new(Sounds::new())),
        }
    }

    /// Keeps converted sounds in `folder`, such as [`user_cache`](crate::user_cache), or with none converts them
    /// afresh and streams from memory. Until this is called, the folder is `BRIMFUL_CACHE` if that is set.
    pub fn with_cache(self, folder: Option<PathBuf>) -> Self {
        self.sounds().cache = folder;
        self
    }

    fn sounds(&self) -> MutexGuard<'_, Sounds> {
        self.sounds.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The folder, if the files are in one.
    pub fn root(&self) -> Option<&Path> {
        if let Some(Disk::Folder(root)) = &self.disk { Some(root) } else { None }
    }

    /// The cartridge, if the files are exactly those in one.
    pub(crate) fn whole_cartridge(&self) -> Option<Cartridge> {
        self.cartridge.filter(|_| self.memory.is_empty())
    }

    /// The cartridge, if that is where to look for `path`.
    fn cartridge_for(&self, path: &str) -> Option<Cartridge> {
        self.cartridge.filter(|_| !self.memory.contains_key(path))
    }

    /// The path of every file in or below `folder`, in sorted order. Hidden files are left out.
    pub fn paths(&self, folder: &str) -> Vec<String> {
        let mut paths: Vec<_> =
            self.memory.keys().filter(|path| Path::new(path).starts_with(folder)).cloned().collect();
        if let Some(root) = self.root() {
            let shown = |entry: &walkdir::DirEntry| {
                let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
                let leads_out = entry.path_is_symlink()
                    && entry.file_type().is_dir()
                    && !entry.path().canonicalize().is_ok_and(|real| real.starts_with(root));
                entry.depth() == 0 || !(is_hidden || leads_out)
            };
            let walk = walkdir::WalkDir::new(root.join(folder)).follow_links(true);
            let entries = walk.into_iter().filter_entry(shown).flatten();
            let files = entries.filter(|entry| !entry.file_type().is_dir());
            paths.extend(files.filter_map(|file| with_slashes(file.path().strip_prefix(root).ok()?)));
        }
        if let Some(mut cartridge) = self.cartridge {
            cartridge.list(folder, &mut |path| paths.push(path.into()));
        }
        paths.extend(self.kept.iter().flat_map(|kept| kept.paths(folder)));
        paths.sort();
        paths.dedup();
        paths
    }

    /// All of a file.
    pub fn contents(&self, path: &str) -> Result<Vec<u8>, FileError> {
        let mut bytes = Vec::new();
        self.open(path)?.read_to_end(&mut bytes).map_err(file_error)?;
        Ok(bytes)
    }

    /// macOS takes an accented letter and a letter with an accent after it as the same, so every system must.
    pub(crate) fn open(&self, path: &str) -> Result<Box<dyn Stream + '_>, FileError> {
        match self.open_as_spelt(path) {
            Err(FileError::NotFound) if !path.is_ascii() => self
                .open_as_spelt(&String::from_iter(path.nfc()))
                .or_else(|_| self.open_as_spelt(&String::from_iter(path.nfd()))),
            opened => opened,
        }
    }

    fn open_as_spelt(&self, path: &str) -> Result<Box<dyn Stream + '_>, FileError> {
        let real = match (self.memory.get(path), &self.disk) {
            (Some(bytes), _) => return Ok(Box::new(Cursor::new(&**bytes))),
            (None, _) if let Some(kept) = &self.kept => return kept.open(path),
            (None, Some(Disk::Folder(root))) => resolve(root, path)?,
            (None, Some(Disk::Around { file, path: own, .. })) if own == path => file.clone(),
            (None, Some(Disk::Around { path: own, base, .. })) => {
                let inside = path.split_once('/').filter(|(folder, _)| Path::new(own).starts_with(folder));
                inside
                    .map(|(_, inside)| base.join(inside))
                    .filter(|real| real.is_file())
                    .ok_or(FileError::NotFound)?
            }
            (None, None) => {
                let mut cartridge = self.cartridge.ok_or(FileError::NotFound)?;
                cartridge.read(path, 0, &mut [])?;
                return Ok(Box::new(Cursor::new(cartridge.in_place(path).unwrap_or_default())));
            }
        };
        Ok(Box::new(BufReader::new(File::open(real).map_err(file_error)?)))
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
        match self.cartridge_for(path) {
            Some(mut cartridge) => cartridge.size(path),
            None => self.open(path)?.seek(SeekFrom::End(0)).map_err(file_error),
        }
    }

    fn read(&mut self, path: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        if let Some(mut cartridge) = self.cartridge_for(path) {
            return cartridge.read(path, offset, buffer);
        }
        let mut stream = self.open(path)?;
        stream.seek(SeekFrom::Start(offset)).and_then(|_| stream.read_exact(buffer)).map_err(file_error)
    }

    fn in_place(&mut self, path: &str) -> Option<&'static [u8]> {
        self.cartridge_for(path)?.in_place(path)
    }

    fn read_picture(&mut self, path: &str, take: &mut dyn FnMut(Picture<'_>)) -> Result<(), FileError> {
        if let Some(mut cartridge) = self.cartridge_for(path) {
            return cartridge.read_picture(path, take);
        }
        let decoded = picture::decode(self.open(path)?)?;
        take(Picture {
            width: decoded.width(),
            height: decoded.height(),
            pixels: Pixels::Rgba(bytemuck::cast_slice(&decoded)),
        });
        Ok(())
    }

    fn open_sound(
        &mut self,
        path: &str,
        take: &mut dyn FnMut(&[u8]) -> AfterOpening,
    ) -> Result<SoundFile, FileError> {
        match self.cartridge_for(path) {
            Some(mut cartridge) => cartridge.open_sound(path, take),
            None => self.sounds().open(self.open(path)?, take),
        }
    }

    fn read_sound(&mut self, sound: SoundFile, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        match (self.sounds().read(sound, offset, buffer), self.cartridge) {
            (Err(FileError::NotFound), Some(mut cartridge)) => cartridge.read_sound(sound, offset, buffer),
            (read, _) => read,
        }
    }

    fn list(&mut self, folder: &str, each: &mut dyn FnMut(&str)) {
        match self.whole_cartridge() {
            Some(mut cartridge) => cartridge.list(folder, each),
            None => self.paths(folder).iter().for_each(|path| each(path)),
        }
    }
}
