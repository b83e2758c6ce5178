//! A stack whose records can be found by key.
//!
//! Each record chains to the one that was in its bucket before it. So rewinding only unhooks the newest
//! records, and a record hides any older one of the same type and key until it is released.

use super::{Mark, OutOfMemory, Region, Shortfall, Span, Stack, filled};
use alloc::boxed::Box;
use bytemuck::{Pod, Zeroable};

/// Plain data that a [`Table`] can hold. Records of different types never meet, even with equal keys.
pub(crate) trait Record: Pod {
    /// Four letters that no other record type uses.
    const TAG: [u8; 4];
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    key: u64,
    tag: [u8; 4],
    /// Where the bucket's previous record starts, or 0.
    older: u32,
}

#[derive(Debug)]
pub(crate) struct Table {
    /// Holds the records, and any spans that they point to.
    pub stack: Stack,
    /// Where each bucket's newest record starts, just after its header, or 0.
    buckets: Box<[u32]>,
}

impl Table {
    pub fn new(region: Region, capacity_bytes: usize) -> Result<Self, OutOfMemory> {
        let buckets = (capacity_bytes / 128).clamp(16, 1 << 18).next_power_of_two();
        Ok(Self { stack: Stack::new(region, capacity_bytes)?, buckets: filled(buckets, 0)? })
    }

    /// What one record takes, from a multiple of 8.
    pub const fn bytes_of<R: Record>() -> usize {
        (size_of::<Header>() + size_of::<R>()).next_multiple_of(8)
    }

    /// Stores `record` under `key`, which must be well mixed, as a hash is.
    pub fn insert<R: Record>(&mut self, key: u64, record: R) -> Result<Span<R>, Shortfall> {
        const { assert!(size_of::<R>() > 0 && align_of::<R>() <= align_of::<Header>()) };
        let start = self.stack.push_zeroed::<u64>(Self::bytes_of::<R>() / 8)?.offset() as usize;
        let (bucket, span) = (self.bucket::<R>(key), Span::new(start + size_of::<Header>(), 1));
        self.stack.get_mut(Span::new(start, 1))[0] = Header { key, tag: R::TAG, older: self.buckets[bucket] };
        self.stack.get_mut(span)[0] = record;
        self.buckets[bucket] = span.offset();
        Ok(span)
    }

    #[inline(always)]
    pub fn get<R: Record>(&self, key: u64) -> Option<&R> {
        self.find::<R>(key).map(|span| self.stack.one(span.offset() as usize))
    }

    pub fn get_mut<R: Record>(&mut self, key: u64) -> Option<&mut R> {
        self.find(key).map(|span| &mut self.stack.get_mut(span)[0])
    }

    /// Every record of one type, with its key, in no useful order.
    pub fn iter<R: Record>(&self) -> impl Iterator<Item = (u64, &R)> {
        self.placed().map(|(_, key, record)| (key, record))
    }

    /// The same, each with the height at which it is.
    pub fn placed<R: Record>(&self) -> impl Iterator<Item = (Mark, u64, &R)> {
        let records = self.buckets.iter().flat_map(|&newest| self.chain(newest));
        records
            .filter(|(_, header)| header.tag == R::TAG)
            .map(|(start, header)| (Mark::at(start), header.key, self.stack.one(start)))
    }

    /// Releases every record and span added since `mark`.
    pub fn rewind(&mut self, mark: Mark) {
        for bucket in 0..self.buckets.len() {
            let kept = self.chain(self.buckets[bucket]).find(|&(start, _)| start <= mark.bytes());
            self.buckets[bucket] = kept.map_or(0, |(start, _)| start as u32);
        }
        self.stack.rewind(mark);
    }

    /// Where a record is, for another to point to.
    #[inline]
    pub fn find<R: Record>(&self, key: u64) -> Option<Span<R>> {
        let mut chain = self.chain(self.buckets[self.bucket::<R>(key)]);
        chain
            .find(|(_, header)| header.key == key && header.tag == R::TAG)
            .map(|(start, _)| Span::new(start, 1))
    }

    #[inline]
    fn chain(&self, newest: u32) -> impl Iterator<Item = (usize, &Header)> {
        let mut next = newest as usize;
        core::iter::from_fn(move || {
            let header = self.stack.one::<Header>(next.checked_sub(size_of::<Header>())?);
            Some((core::mem::replace(&mut next, header.older as usize), header))
        })
    }

    #[inline]
    fn bucket<R: Record>(&self, key: u64) -> usize {
        (key as u32 ^ u32::from_le_bytes(R::TAG).wrapping_mul(0x9e37_79b9) >> 14) as usize
            & (self.buckets.len() - 1)
    }
}
