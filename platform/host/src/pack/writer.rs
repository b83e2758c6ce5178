//! Lays converted files out as a cartridge, in an order that depends only on their paths.

use brimful_engine::platform::FileError;
use brimful_engine::platform::cartridge::layout::{
    self, Entry, Header, Kind, MAGIC, MAX_PATH_BYTES, VERSION,
};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use unicode_normalization::UnicodeNormalization;

#[derive(Default)]
pub struct Writer {
    files: BTreeMap<String, File>,
}

struct File {
    kind: Kind,
    listed: bool,
    contents: Rc<Vec<u8>>,
}

impl Writer {
    /// An accent is listed in its composed spelling, and found in either, as in a folder on any system.
    pub fn add(&mut self, path: &str, kind: Kind, contents: Vec<u8>) -> Result<(), FileError> {
        let (composed, contents) = (String::from_iter(path.nfc()), Rc::new(contents));
        for spelling in [path.into(), path.nfd().collect(), composed.clone()] {
            if spelling.len() > MAX_PATH_BYTES {
                return Err(FileError::unreadable(format_args!(
                    "its path is over the limit of {MAX_PATH_BYTES} bytes"
                )));
            }
            let file = File { kind, listed: spelling == composed, contents: contents.clone() };
            if self.files.insert(spelling, file).is_some_and(|other| other.contents != contents) {
                return Err(FileError::unreadable(
                    "another file has the same name, with its accents spelt another way: rename one",
                ));
            }
        }
        Ok(())
    }

    pub fn add_unlisted(&mut self, path: &str, contents: Vec<u8>) {
        self.files.insert(path.into(), File { kind: Kind::Plain, listed: false, contents: contents.into() });
    }

    /// The cartridge, unless it is too large for its offsets. Equal contents are stored once.
    pub fn finish(self) -> Option<Vec<u8>> {
        let word = |number: usize| u32::try_from(number).ok().map(u32::to_le_bytes);
        let index = size_of::<Header>()..size_of::<Header>() + self.files.len() * size_of::<Entry>();
        let (mut bytes, mut path_offset) = (vec![0; index.end], index.end);
        bytes.extend(self.files.keys().flat_map(|path| path.bytes()));
        let (mut entries, mut offsets) = (Vec::new(), HashMap::new());
        for (path, File { kind, listed, contents }) in &self.files {
            let offset = *offsets.entry(contents).or_insert_with(|| {
                bytes.extend_from_slice(contents);
                bytes.len() - contents.len()
            });
            entries.push(Entry {
                path_offset: word(path_offset)?,
                path_length: (path.len() as u16).to_le_bytes(),
                kind: *kind as u8,
                listed: (*listed).into(),
                offset: word(offset)?,
                length: word(contents.len())?,
            });
            path_offset += path.len();
        }
        bytes[index].copy_from_slice(bytemuck::cast_slice(&entries));
        *header(&mut bytes) = Header {
            magic: MAGIC,
            version: VERSION.to_le_bytes(),
            length: word(bytes.len())?,
            checksum: [0; 8],
            entries: word(entries.len())?,
        };
        header(&mut bytes).checksum = layout::checksum(&bytes).to_le_bytes();
        Some(bytes)
    }
}

fn header(cartridge: &mut [u8]) -> &mut Header {
    bytemuck::from_bytes_mut(&mut cartridge[..size_of::<Header>()])
}
