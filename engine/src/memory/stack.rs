//! A stack allocator: plain data goes on top, and everything above a mark comes off at once.

use super::poison::set_poisoned;
use super::{Block, Limit, Meter, OutOfMemory, Region, Shortfall, Usage};
use crate::platform::Texels;
use bytemuck::{Pod, Zeroable};
use core::marker::PhantomData;
use core::ops::Range;

/// A height that a [`Stack`] can be rewound to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub(super) usize);

impl Mark {
    pub(crate) fn at(bytes: usize) -> Self {
        Self(bytes)
    }

    /// How many bytes lie below the mark.
    pub fn bytes(self) -> usize {
        self.0
    }
}

/// A run of values in a [`Stack`]. It is plain data itself, so it can be stored there too.
#[derive(Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
#[bytemuck(transparent)]
pub struct Span<T> {
    offset_and_len: [u32; 2],
    items: PhantomData<T>,
}

impl<T> Span<T> {
    /// No values.
    pub const EMPTY: Self = Self::new(0, 0);

    pub(crate) const fn new(offset: usize, len: usize) -> Self {
        Self { offset_and_len: [offset as u32, len as u32], items: PhantomData }
    }

    /// Where the first value is, in bytes from the bottom of the stack.
    #[inline]
    pub fn offset(self) -> u32 {
        self.offset_and_len[0]
    }

    /// How many values there are.
    #[inline]
    pub fn len(self) -> usize {
        self.offset_and_len[1] as usize
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    fn byte_range(self) -> Range<usize> {
        let start = self.offset() as usize;
        start..start + self.len() * size_of::<T>()
    }
}

impl<T> Clone for Span<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Span<T> {}

/// A fixed block, filled from the bottom.
#[derive(Debug)]
pub struct Stack {
    block: Block,
    meter: Meter,
    changed: Range<usize>,
}

impl Stack {
    /// Reserves `capacity_bytes`.
    pub fn new(region: Region, capacity_bytes: usize) -> Result<Self, OutOfMemory> {
        let block = Block::new(capacity_bytes.saturating_add(Texels::SLACK_BYTES))?;
        set_poisoned(block.start().as_ptr(), capacity_bytes, true);
        Ok(Self { block, meter: Meter::new(Limit::Region(region), capacity_bytes), changed: 0..0 })
    }

    /// Adds `len` zeroed values.
    pub fn push_zeroed<T: Pod>(&mut self, len: usize) -> Result<Span<T>, Shortfall> {
        const { assert!(align_of::<T>() <= Block::ALIGN) };
        let start = self.meter.used().next_multiple_of(align_of::<T>());
        self.meter.raise_to(start.saturating_add(len.saturating_mul(size_of::<T>())))?;
        let span = Span::new(start, len);
        self.set_poisoned(span.byte_range(), false);
        self.get_mut(span).fill(T::zeroed());
        Ok(span)
    }

    /// Adds a copy of `values`.
    pub fn push_slice<T: Pod>(&mut self, values: &[T]) -> Result<Span<T>, Shortfall> {
        let span = self.push_zeroed(values.len())?;
        self.get_mut(span).copy_from_slice(values);
        Ok(span)
    }

    /// The values of a span.
    ///
    /// # Panics
    /// If the span reaches above the top, as one that was released does.
    #[inline]
    pub fn get<T: Pod>(&self, span: Span<T>) -> &[T] {
        bytemuck::cast_slice(&self.block.bytes()[..self.meter.used()][span.byte_range()])
    }

    /// The value that starts `offset` bytes up. Panics as [`Stack::get`] does.
    #[inline]
    pub(super) fn one<T: Pod>(&self, offset: usize) -> &T {
        bytemuck::from_bytes(&self.block.bytes()[..self.meter.used()][offset..offset + size_of::<T>()])
    }

    /// The values of a span, to change. Panics as [`Stack::get`] does.
    pub fn get_mut<T: Pod>(&mut self, span: Span<T>) -> &mut [T] {
        let range = span.byte_range();
        let earlier = if self.changed.is_empty() { &range } else { &self.changed };
        self.changed = earlier.start.min(range.start)..earlier.end.max(range.end);
        bytemuck::cast_slice_mut(&mut self.block.bytes_mut()[..self.meter.used()][range])
    }

    /// The present height.
    pub fn mark(&self) -> Mark {
        Mark(self.meter.used())
    }

    /// Releases everything added since `mark`. A mark above the top changes nothing.
    pub fn rewind(&mut self, mark: Mark) {
        let top = mark.0.min(self.meter.used());
        self.set_poisoned(top..self.meter.used(), true);
        self.meter.lower_to(top);
    }

    /// The stack's line of the ledger.
    pub fn usage(&self) -> Usage {
        self.meter.usage()
    }

    pub(crate) fn meter(&self) -> &Meter {
        &self.meter
    }

    /// The bytes written since this was last asked.
    pub(crate) fn take_changed(&mut self) -> Range<usize> {
        core::mem::take(&mut self.changed)
    }

    /// The stack as a target sees it.
    pub(crate) fn texels(&self, changed: Range<usize>) -> Texels<'_> {
        // A target may overrun the last texture, and copy what was written and has since been released.
        self.set_poisoned(0..changed.end.max(self.meter.used() + Texels::SLACK_BYTES), false);
        Texels { bytes: self.block.bytes(), changed }
    }

    #[inline]
    fn set_poisoned(&self, range: Range<usize>, poisoned: bool) {
        set_poisoned(self.block.start().as_ptr().wrapping_add(range.start), range.len(), poisoned);
    }
}
