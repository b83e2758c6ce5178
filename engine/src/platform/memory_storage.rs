//! The player's data in one run of memory, for a run that leaves no trace or a target with nowhere else.

use super::{FileError, Storage, check_name, copy_part};
use alloc::vec::Vec;
use core::fmt::{self, Write};
use core::ops::Range;

/// A record starts with the lengths of its name and of its text, in four bytes each.
const LENGTHS_BYTES: usize = 8;

/// Files that last until it is dropped. It makes no heap call while they fit the room reserved for them, which
/// during a write holds both the old file and the new.
#[derive(Clone, Debug)]
pub struct MemoryStorage {
    /// Sorted by name.
    records: Vec<u8>,
    limit_bytes: usize,
}

impl MemoryStorage {
    /// Reserves `capacity_bytes`, and refuses a write that needs more.
    pub fn fixed(capacity_bytes: usize) -> Self {
        Self { records: Vec::with_capacity(capacity_bytes), limit_bytes: capacity_bytes }
    }

    /// Reserves `capacity_bytes`, and takes more from the heap if a write needs it.
    pub fn growing(capacity_bytes: usize) -> Self {
        Self { limit_bytes: u32::MAX as usize, ..Self::fixed(capacity_bytes) }
    }

    /// Each file's whole record, name and text.
    fn files(&self) -> impl Iterator<Item = (Range<usize>, &str, &[u8])> {
        let mut next = 0;
        core::iter::from_fn(move || {
            let (lengths, rest) = self.records[next..].split_first_chunk::<LENGTHS_BYTES>()?;
            let [name, text] = bytemuck::cast::<_, [u32; 2]>(*lengths).map(|length| length as usize);
            let record = next..next + LENGTHS_BYTES + name + text;
            next = record.end;
            Some((record, str::from_utf8(&rest[..name]).ok()?, &rest[name..name + text]))
        })
    }

    fn find(&self, name: &str) -> Result<(Range<usize>, &[u8]), FileError> {
        check_name(name)?;
        let found = self.files().find(|&(_, other, _)| other == name);
        found.map(|(record, _, text)| (record, text)).ok_or(FileError::NotFound)
    }
}

impl Storage for MemoryStorage {
    fn list(&mut self, each: &mut dyn FnMut(&str)) {
        self.files().for_each(|(_, name, _)| each(name));
    }

    fn size(&mut self, name: &str) -> Result<u64, FileError> {
        self.find(name).map(|(_, text)| text.len() as u64)
    }

    fn read(&mut self, name: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        copy_part(self.find(name)?.1, offset, buffer)
    }

    fn write(
        &mut self,
        name: &str,
        contents: &mut dyn FnMut(&mut dyn Write) -> fmt::Result,
    ) -> Result<(), FileError> {
        check_name(name)?;
        let (end, limit) = (self.records.len(), self.limit_bytes);
        let old = self.files().find(|&(_, other, _)| other >= name).map_or(end..end, |(record, other, _)| {
            if other == name { record } else { record.start..record.start }
        });
        let mut tail = Tail { records: &mut self.records, limit, needed: end };
        tail.append(&[0; LENGTHS_BYTES]);
        tail.append(name.as_bytes());
        let (written, needed) = (contents(&mut tail), tail.needed);
        if written.is_err() || needed > limit {
            self.records.truncate(end);
            return Err(match written {
                Err(error) => error.into(),
                Ok(()) => FileError::unreadable(format_args!(
                    "the storage is {} bytes short (needs {needed} of {limit})",
                    needed - limit
                )),
            });
        }
        let lengths = [name.len(), needed - end - LENGTHS_BYTES - name.len()].map(|length| length as u32);
        self.records[end..][..LENGTHS_BYTES].copy_from_slice(bytemuck::bytes_of(&lengths));
        self.records[old.end..].rotate_right(needed - end);
        self.records.drain(old);
        Ok(())
    }

    fn remove(&mut self, name: &str) -> Result<(), FileError> {
        let (record, _) = self.find(name)?;
        self.records.drain(record);
        Ok(())
    }
}

/// A record being added. It counts on past the limit, so that the error can say by how much.
struct Tail<'a> {
    records: &'a mut Vec<u8>,
    limit: usize,
    needed: usize,
}

impl Tail<'_> {
    fn append(&mut self, bytes: &[u8]) {
        self.needed = self.needed.saturating_add(bytes.len());
        if self.needed <= self.limit {
            self.records.extend_from_slice(bytes);
        }
    }
}

impl Write for Tail<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.append(text.as_bytes());
        Ok(())
    }
}
