//! A whole game in one run of bytes, read where it lies: in a program, in flash, or in a file's copy.
//!
//! Opening checks the checksum and every entry, so that nothing later can go outside the bytes.

mod error;
pub mod layout;

pub use error::CartridgeError;

use super::{AfterOpening, FileError, Files, MAX_PICTURE_SIDE, Picture, Pixels, SoundFile, copy_part};
use bytemuck::{Pod, try_cast_slice};
use core::fmt;
use layout::{Entry, Header, Kind, MAGIC, MAX_PATH_BYTES, PictureHeader, RGBA_BITS, VERSION};

/// The files of a game that `brimful pack` has packed. No call uses the heap.
///
/// ```
/// use brimful_engine::platform::cartridge::{Cartridge, CartridgeError};
///
/// // A game would give `include_bytes!("game.cart")`.
/// assert_eq!(Cartridge::open(b"{}").err(), Some(CartridgeError::NotACartridge));
/// ```
#[derive(Clone, Copy)]
pub struct Cartridge {
    bytes: &'static [u8],
    entries: &'static [Entry],
}

impl Cartridge {
    /// Checks the cartridge at the start of `bytes`, which need no alignment. What follows it, such as the rest of
    /// a flash chip, is ignored.
    pub fn open(bytes: &'static [u8]) -> Result<Self, CartridgeError> {
        let needed = Self::length(bytes)?;
        let bytes = bytes.get(..needed).ok_or(CartridgeError::Truncated { found: bytes.len(), needed })?;
        let (header, rest) = split::<Header>(bytes).ok_or(CartridgeError::Checksum)?;
        if layout::checksum(bytes) != u64::from_le_bytes(header.checksum) {
            return Err(CartridgeError::Checksum);
        }
        let index = number(header.entries).checked_mul(size_of::<Entry>()).and_then(|size| rest.get(..size));
        let index = index.ok_or(CartridgeError::Malformed("its index runs past its end"))?;
        let cartridge = Self { bytes, entries: bytemuck::cast_slice(index) };
        cartridge.check_entries().map(|()| cartridge).map_err(CartridgeError::Malformed)
    }

    /// How long the cartridge is that begins with `start`, which needs to hold only a [`Header`].
    pub fn length(start: &[u8]) -> Result<usize, CartridgeError> {
        if start.is_empty() || start.iter().zip(MAGIC).any(|(&found, expected)| found != expected) {
            return Err(CartridgeError::NotACartridge);
        }
        let cut = CartridgeError::Truncated { found: start.len(), needed: size_of::<Header>() };
        let (header, _) = split::<Header>(start).ok_or(cut)?;
        match u32::from_le_bytes(header.version) {
            0 => Err(CartridgeError::Malformed("there is no version 0")),
            1..=VERSION => Ok(number(header.length)),
            newer => Err(CartridgeError::Newer(newer)),
        }
    }

    /// All of it.
    pub fn bytes(&self) -> &'static [u8] {
        self.bytes
    }

    fn check_entries(&self) -> Result<(), &'static str> {
        let mut previous = "";
        for entry in self.entries {
            let path = self.path(entry).ok_or("a path in its index is not text within it")?;
            if path <= core::mem::replace(&mut previous, path) {
                return Err("its index is out of order");
            }
            let contents = self.contents(entry).ok_or("a file runs past its end")?;
            if entry.kind > Kind::Sound as u8 || entry.listed > 1 {
                return Err("a file is of no known kind");
            }
            if entry.kind == Kind::Picture as u8 && picture(contents).is_none() {
                return Err("a picture does not match its size");
            }
        }
        Ok(())
    }

    fn path(&self, entry: &Entry) -> Option<&'static str> {
        let length = usize::from(u16::from_le_bytes(entry.path_length));
        let path = self.bytes.get(number(entry.path_offset)..)?.get(..length)?;
        str::from_utf8(Some(path).filter(|_| length <= MAX_PATH_BYTES)?).ok()
    }

    fn contents(&self, entry: &Entry) -> Option<&'static [u8]> {
        self.bytes.get(number(entry.offset)..)?.get(..number(entry.length))
    }

    /// A file's place in the index.
    fn find(&self, path: &str) -> Result<usize, FileError> {
        let found = self.entries.binary_search_by(|entry| self.path(entry).cmp(&Some(path)));
        found.map_err(|_| FileError::NotFound)
    }

    /// The contents of the file at a place in the index, if it is of this kind.
    fn file(&self, place: usize, kind: Kind) -> Result<&'static [u8], FileError> {
        let entry = self.entries.get(place).ok_or(FileError::NotFound)?;
        let contents = self.contents(entry).filter(|_| entry.kind == kind as u8);
        contents.ok_or_else(|| FileError::unreadable("the cartridge holds it as another kind of file"))
    }
}

impl Files for Cartridge {
    fn size(&mut self, path: &str) -> Result<u64, FileError> {
        self.find(path).map(|place| u32::from_le_bytes(self.entries[place].length).into())
    }

    fn read(&mut self, path: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        copy_part(self.file(self.find(path)?, Kind::Plain)?, offset, buffer)
    }

    fn in_place(&mut self, path: &str) -> Option<&'static [u8]> {
        self.file(self.find(path).ok()?, Kind::Plain).ok()
    }

    fn read_picture(&mut self, path: &str, take: &mut dyn FnMut(Picture<'_>)) -> Result<(), FileError> {
        picture(self.file(self.find(path)?, Kind::Picture)?).map(take).ok_or(FileError::NotFound)
    }

    fn open_sound(
        &mut self,
        path: &str,
        take: &mut dyn FnMut(&[u8]) -> AfterOpening,
    ) -> Result<SoundFile, FileError> {
        let place = self.find(path)?;
        take(self.file(place, Kind::Sound)?);
        Ok(SoundFile(place as u64))
    }

    fn read_sound(&mut self, sound: SoundFile, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        copy_part(self.file(sound.0.try_into().unwrap_or(usize::MAX), Kind::Sound)?, offset, buffer)
    }

    fn list(&mut self, folder: &str, each: &mut dyn FnMut(&str)) {
        let first = self.entries.partition_point(|entry| self.path(entry) < Some(folder));
        let listed = self.entries[first..].iter().filter(|entry| entry.listed == 1);
        let alike = listed.map_while(|entry| self.path(entry).filter(|path| path.starts_with(folder)));
        alike.filter(|path| folder.is_empty() || path[folder.len()..].starts_with('/')).for_each(each);
    }
}

impl fmt::Debug for Cartridge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Cartridge({} entries in {} bytes)", self.entries.len(), self.bytes.len())
    }
}

/// The picture in `contents`, if they hold exactly what its header says.
fn picture(contents: &[u8]) -> Option<Picture<'_>> {
    let (header, rest) = split::<PictureHeader>(contents)?;
    let side =
        |side| Some(u16::from_le_bytes(side).into()).filter(|side| (1..=MAX_PICTURE_SIDE).contains(side));
    let (width, height) = (side(header.width)?, side(header.height)?);
    let (palette, pixels) = rest.split_at_checked(number(header.colors).checked_mul(4)?)?;
    let count = (width * height) as usize;
    let pixels = match header.bits {
        RGBA_BITS if pixels.len() == count * 4 => Pixels::Rgba(try_cast_slice(pixels).ok()?),
        bits @ 1..=Pixels::MAX_BITS if pixels.len() == Pixels::indexed_bytes(count, bits) => {
            Pixels::Indexed { palette: try_cast_slice(palette).ok()?, bits, places: pixels }
        }
        _ => return None,
    };
    Some(Picture { width, height, pixels })
}

fn split<T: Pod>(bytes: &[u8]) -> Option<(&T, &[u8])> {
    bytes.split_at_checked(size_of::<T>()).map(|(record, rest)| (bytemuck::from_bytes(record), rest))
}

fn number(bytes: [u8; 4]) -> usize {
    u32::from_le_bytes(bytes) as usize
}
