//! The records of a cartridge, for its reader and its writer. Numbers are little-endian, and are kept as bytes so
//! that a cartridge can lie at any address.
//!
//! ```text
//! Header | an Entry for each file, sorted by path | paths and contents, wherever the entries say
//! ```

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh64::xxh64;

/// The first bytes of every cartridge.
pub const MAGIC: [u8; 8] = *b"BRIMCART";

/// The version that this build writes, and the newest that it reads.
pub const VERSION: u32 = 1;

/// The longest path, in bytes.
pub const MAX_PATH_BYTES: usize = 1024;

/// The start of a cartridge. In every version it begins with `magic` and `version`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    /// [`MAGIC`].
    pub magic: [u8; 8],
    /// From 1 to [`VERSION`].
    pub version: [u8; 4],
    /// Of the whole cartridge, in bytes.
    pub length: [u8; 4],
    /// The [`checksum`] of the cartridge.
    pub checksum: [u8; 8],
    /// How many entries follow.
    pub entries: [u8; 4],
}

/// XXH64 of all that follows the header's `checksum`.
///
/// # Panics
/// If `cartridge` is shorter than a [`Header`].
pub fn checksum(cartridge: &[u8]) -> u64 {
    xxh64(&cartridge[core::mem::offset_of!(Header, entries)..], 0)
}

/// One file. Offsets count from the start of the cartridge, and entries may share contents.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    /// Where its path is, in UTF-8.
    pub path_offset: [u8; 4],
    /// At most [`MAX_PATH_BYTES`].
    pub path_length: [u8; 2],
    /// A [`Kind`].
    pub kind: u8,
    /// 1 if listings show it, and 0 if it is found only by its path.
    pub listed: u8,
    /// Where its contents are.
    pub offset: [u8; 4],
    /// Of its contents, in bytes.
    pub length: [u8; 4],
}

/// The form of an entry's contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The file's own bytes.
    Plain = 0,
    /// A [`PictureHeader`], its palette, and its [pixels](crate::platform::Pixels).
    Picture = 1,
    /// A whole [QOA](crate::assets::sound::qoa) file.
    Sound = 2,
}

/// The start of a picture.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct PictureHeader {
    /// From 1 to [`MAX_PICTURE_SIDE`](crate::platform::MAX_PICTURE_SIDE).
    pub width: [u8; 2],
    /// The same.
    pub height: [u8; 2],
    /// How many colours the palette has.
    pub colors: [u8; 4],
    /// The size of a pixel: [`RGBA_BITS`], or that of a place in the palette.
    pub bits: u8,
}

/// The size of a pixel that is its own colour.
pub const RGBA_BITS: u8 = 32;
