//! The player's files, in slots of flash. A new text goes into a free slot, and only when it is whole is that slot
//! marked and the old one given up. So a power cut at any moment leaves the old file or the new.

use crate::chip::{SAVE_SLOT_BYTES, SaveFlash};
use brimful_engine::platform::{FileError, Storage, check_name, copy_part};
use bytemuck::{Pod, Zeroable};
use core::fmt;

/// The start of a slot. The file's name follows it, and then its text.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    /// [`IN_USE`], written last and cleared to give the slot up. Erased flash is all ones.
    mark: u32,
    name_bytes: u32,
    text_bytes: u32,
}

const IN_USE: u32 = u32::from_le_bytes(*b"save");

/// Files that take no RAM.
pub struct Saves(pub SaveFlash);

impl Saves {
    /// The name and the text of the file in a slot.
    fn file(&self, slot: usize) -> Option<(&str, &[u8])> {
        let (header, rest) = self.0.slot(slot).split_at(size_of::<Header>());
        let header =
            Some(bytemuck::pod_read_unaligned::<Header>(header)).filter(|header| header.mark == IN_USE)?;
        let (name, rest) = rest.split_at_checked(header.name_bytes as usize)?;
        Some((str::from_utf8(name).ok()?, rest.get(..header.text_bytes as usize)?))
    }

    fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.slots().filter_map(|slot| self.file(slot))
    }

    fn text(&self, name: &str) -> Result<&[u8], FileError> {
        self.files().find(|&(other, _)| other == name).map(|(_, text)| text).ok_or(FileError::NotFound)
    }

    /// Gives up every slot but `kept` that has this name. A power cut can have left two.
    fn give_up(&mut self, name: &str, kept: Option<usize>) {
        for slot in self.0.slots().filter(|&slot| Some(slot) != kept) {
            if self.file(slot).is_some_and(|(other, _)| other == name) {
                self.0.program(slot, 0, &[0; 4]);
            }
        }
    }
}

impl Storage for Saves {
    fn list(&mut self, each: &mut dyn FnMut(&str)) {
        let after = |last: &&str| self.files().map(|(name, _)| name).filter(|name| name > last).min();
        core::iter::successors(after(&""), after).for_each(each);
    }

    fn size(&mut self, name: &str) -> Result<u64, FileError> {
        self.text(name).map(|text| text.len() as u64)
    }

    fn read(&mut self, name: &str, offset: u64, buffer: &mut [u8]) -> Result<(), FileError> {
        copy_part(self.text(name)?, offset, buffer)
    }

    fn write(
        &mut self,
        name: &str,
        contents: &mut dyn FnMut(&mut dyn fmt::Write) -> fmt::Result,
    ) -> Result<(), FileError> {
        check_name(name)?;
        let free = self.0.slots().find(|&slot| self.file(slot).is_none());
        let slot = free.ok_or_else(|| FileError::unreadable("every slot of the flash is in use"))?;
        self.0.erase(slot);
        let mut writer = SlotWriter { flash: &mut self.0, slot, end: size_of::<Header>() };
        fmt::Write::write_str(&mut writer, name)?;
        let start = writer.end;
        contents(&mut writer)?;
        let end = writer.end;
        if end > SAVE_SLOT_BYTES {
            return Err(FileError::unreadable(format_args!(
                "it needs {end} bytes, and a slot has {SAVE_SLOT_BYTES}"
            )));
        }
        let unmarked =
            Header { mark: u32::MAX, name_bytes: name.len() as u32, text_bytes: (end - start) as u32 };
        self.0.program(slot, 0, bytemuck::bytes_of(&unmarked));
        self.0.program(slot, 0, &IN_USE.to_le_bytes());
        self.give_up(name, Some(slot));
        Ok(())
    }

    fn remove(&mut self, name: &str) -> Result<(), FileError> {
        self.text(name)?;
        self.give_up(name, None);
        Ok(())
    }
}

/// It counts on past the end of the slot, so that the error can say by how much.
struct SlotWriter<'a> {
    flash: &'a mut SaveFlash,
    slot: usize,
    end: usize,
}

impl fmt::Write for SlotWriter<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.end + text.len() <= SAVE_SLOT_BYTES {
            self.flash.program(self.slot, self.end, text.as_bytes());
        }
        self.end += text.len();
        Ok(())
    }
}
