//! A ring of world images of any sizes in one fixed block. A new image pushes out the oldest.

#![allow(unsafe_code)]

use super::World;
use super::image::{Image, OtherLayout, Store};
use crate::memory::{Limit, Meter, OutOfMemory, Region, filled};
use alloc::boxed::Box;
use bytemuck::{Pod, Zeroable};
use core::mem::MaybeUninit;

/// Starts each entry. The notes follow, and then the image.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    older: u32,
    newer: u32,
    note_bytes: u32,
    /// Of the whole entry.
    bytes: u32,
}

pub(crate) struct Archive {
    layout: Box<[Store]>,
    room: Box<[MaybeUninit<u8>]>,
    pub meter: Meter,
    count: u32,
    /// Where those entries start, if there are any.
    oldest: usize,
    newest: usize,
}

impl Archive {
    /// What an entry takes besides its notes and its image.
    pub const ENTRY_BYTES: usize = size_of::<Header>();

    pub fn new(world: &World, capacity_bytes: usize) -> Result<Self, OutOfMemory> {
        u32::try_from(capacity_bytes).map_err(|_| OutOfMemory { bytes: capacity_bytes })?;
        Ok(Self {
            layout: world.layout().take_while(|_| capacity_bytes > 0).collect(),
            room: filled(capacity_bytes, MaybeUninit::new(0))?,
            meter: Meter::new(Limit::Region(Region::Rewind), capacity_bytes),
            count: 0,
            oldest: 0,
            newest: 0,
        })
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    /// Adds an image of `world`. One that is larger than the whole ring empties it, and is a shortfall in the
    /// ledger.
    pub fn record(
        &mut self,
        world: &mut World,
        note_bytes: usize,
        write_notes: impl FnOnce(&mut [u8]),
    ) -> Result<(), OtherLayout> {
        world.check_layout(&self.layout)?;
        let bytes = Self::ENTRY_BYTES + note_bytes + world.image_bytes();
        if self.meter.admit(bytes).is_err() {
            self.drop_newest(self.count);
            return Ok(());
        }
        let start = self.make_room(bytes);
        let (notes, image) = self.room[start..][Self::ENTRY_BYTES..bytes].split_at_mut(note_bytes);
        notes.fill(MaybeUninit::new(0));
        // SAFETY: they were just filled.
        write_notes(unsafe { notes.assume_init_mut() });
        world.write_image(image);

        let (older, note_bytes) = (self.newest as u32, note_bytes as u32);
        self.set_header(start, Header { older, newer: 0, note_bytes, bytes: bytes as u32 });
        if self.count == 0 {
            self.oldest = start;
        } else {
            self.set_header(self.newest, Header { newer: start as u32, ..self.header(self.newest) });
        }
        (self.newest, self.count) = (start, self.count + 1);
        self.meter.add_admitted(bytes);
        Ok(())
    }

    /// The image that has `later` others after it.
    pub fn image(&self, later: u32) -> Option<Image<'_>> {
        (later < self.count).then(|| {
            let start = (0..later).fold(self.newest, |start, _| self.header(start).older as usize);
            let Header { note_bytes, bytes, .. } = self.header(start);
            let (notes, image) =
                self.room[start..][Self::ENTRY_BYTES..bytes as usize].split_at(note_bytes as usize);
            // SAFETY: `record` wrote both, for a world of this layout.
            unsafe { Image::new(notes.assume_init_ref(), &self.layout, image) }
        })
    }

    pub fn drop_newest(&mut self, count: u32) {
        for _ in 0..count.min(self.count) {
            self.newest = self.release(self.newest).older as usize;
        }
    }

    /// Where an entry of `bytes` goes, once those in its way are gone.
    fn make_room(&mut self, bytes: usize) -> usize {
        let end = if self.count == 0 { 0 } else { self.newest + self.header(self.newest).bytes as usize };
        let wraps = end + bytes > self.room.len();
        let in_the_way =
            |start| if wraps { start >= end || start < bytes } else { (end..end + bytes).contains(&start) };
        while self.count > 0 && in_the_way(self.oldest) {
            self.oldest = self.release(self.oldest).newer as usize;
        }
        if wraps { 0 } else { end }
    }

    fn release(&mut self, start: usize) -> Header {
        let header = self.header(start);
        self.meter.lower_to(self.meter.used() - header.bytes as usize);
        self.count -= 1;
        header
    }

    fn header(&self, start: usize) -> Header {
        // SAFETY: only the starts of entries in the ring come here, and each has its header.
        bytemuck::pod_read_unaligned(unsafe { self.room[start..][..Self::ENTRY_BYTES].assume_init_ref() })
    }

    fn set_header(&mut self, start: usize, header: Header) {
        self.room[start..][..Self::ENTRY_BYTES].write_copy_of_slice(bytemuck::bytes_of(&header));
    }
}
