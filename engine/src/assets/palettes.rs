//! Stores frames at a byte a pixel, with palettes that the frames of one load share.
//!
//! The newest palette stays on top of the sprite stack, so that it can grow by exactly the colours that each
//! frame adds. A frame goes in beneath it, and only the anchor has to be told that it has moved:
//!
//! ```text
//! anchor | header, texels | header, texels | ... | colours
//! ```

use crate::memory::{Mark, Shortfall, Span, Stack};
use crate::platform::{Color, Palette};

/// The size of a colour, a header and an anchor.
const WORD: usize = 4;

/// How many earlier palettes a frame is tried against.
const REMEMBERED: usize = 16;

/// A frame this many times the size of a palette of its own has one, if a shared one would be slower.
const LARGE_FRAME_RATIO: usize = 16;

/// A palette in the sprite stack.
#[derive(Clone, Copy, Debug)]
struct Stored {
    anchor: usize,
    colors: Span<Color>,
}

/// The palettes of the load in progress.
#[derive(Debug)]
pub(crate) struct Palettes {
    enabled: bool,
    recent: heapless::Deque<Stored, REMEMBERED>,
}

/// How a frame would use a palette.
#[derive(Clone, Copy)]
struct Fit {
    /// `None` for a new one.
    palette: Option<Stored>,
    /// What the anchor and the colours would add to the stack.
    added_bytes: usize,
    /// The highest index that the frame would use.
    last: usize,
}

impl Palettes {
    /// Unless `enabled`, no frame is indexed.
    pub fn new(enabled: bool) -> Self {
        Self { enabled, recent: heapless::Deque::new() }
    }

    /// Leaves the palettes so far where they are for good. The stack may be rewound only to a height at which
    /// this was called.
    pub fn seal(&mut self) {
        self.recent.clear();
    }

    /// Stores `count` premultiplied texels and gives their offset, unless they are better left as RGBA.
    pub fn store(
        &mut self,
        stack: &mut Stack,
        count: usize,
        texels: impl Iterator<Item = Color> + Clone,
    ) -> Result<Option<u32>, Shortfall> {
        let mut own = ColorSet::new();
        if !self.enabled || count == 0 || !texels.clone().all(|texel| own.add(texel)) {
            return Ok(None);
        }
        let (fit, frame_bytes) = (self.best_fit(stack, &own, count), WORD + count.next_multiple_of(WORD));
        if frame_bytes + fit.added_bytes >= count * WORD {
            return Ok(None);
        }
        let mut colors = ColorSet::new();
        let earlier = fit.palette.map_or(&[][..], |palette| stack.get(palette.colors));
        earlier.iter().chain(&own.colors).for_each(|&color| _ = colors.add(color));

        let top = stack.push_zeroed::<u32>((frame_bytes + fit.added_bytes) / WORD)?.offset() as usize;
        let (anchor, start, moves) = match fit.palette {
            None => (top, top + WORD, true),
            Some(palette) if palette.is_on_top(top) => {
                (palette.anchor, palette.colors.offset() as usize, true)
            }
            Some(palette) => (palette.anchor, top, false),
        };
        let (header, indices) = stack.get_mut(Span::<u8>::new(start, frame_bytes)).split_at_mut(WORD);
        let reached = Palette::header(anchor, start + WORD, fit.last as u8);
        header.copy_from_slice(&reached.expect("a palette only fits if it is in reach"));
        texels.enumerate().for_each(|(place, texel)| indices[place] = colors.index_of(texel) as u8);
        if moves {
            let moved = Stored { anchor, colors: Span::new(start + frame_bytes, colors.colors.len()) };
            stack.get_mut(moved.colors).copy_from_slice(&colors.colors);
            stack.get_mut(Span::<u32>::new(anchor, 1))[0] = moved.colors.offset().to_le();
            self.remember(moved);
        }
        Ok(Some((start + WORD) as u32))
    }

    /// The palette that adds least to the stack, and of those the one with the lowest indices.
    fn best_fit(&self, stack: &Stack, own: &ColorSet, count: usize) -> Fit {
        let (height, needed) = (stack.mark(), own.colors.len());
        let alone = Fit { palette: None, added_bytes: WORD + needed * WORD, last: needed - 1 };
        let wants_speed = needed <= Palette::FEW_COLORS && count >= alone.added_bytes * LARGE_FRAME_RATIO;
        let limit = if wants_speed { Palette::FEW_COLORS } else { Palette::MAX_COLORS };
        let shared = self.recent.iter().filter_map(|palette| palette.fit(stack, height, own));
        shared.filter(|fit| fit.last < limit).min_by_key(|fit| (fit.added_bytes, fit.last)).unwrap_or(alone)
    }

    fn remember(&mut self, palette: Stored) {
        if self.recent.back().is_some_and(|newest| newest.anchor == palette.anchor) {
            self.recent.pop_back();
        } else if self.recent.is_full() {
            self.recent.pop_front();
        }
        _ = self.recent.push_back(palette);
    }
}

impl Stored {
    fn is_on_top(self, height: usize) -> bool {
        self.colors.offset() as usize + self.colors.len() * WORD == height
    }

    /// How a frame of the colours `own` could use this palette, which can grow only while it is on top.
    fn fit(self, stack: &Stack, height: Mark, own: &ColorSet) -> Option<Fit> {
        Palette::header(self.anchor, height.bytes() + WORD, 0)?;
        let known = stack.get(self.colors).iter().enumerate().filter(|&(_, &color)| own.contains(color));
        let (found, last) = known.fold((0, 0), |(found, _), (index, _)| (found + 1, index));
        let missing = own.colors.len() - found;
        let last = if missing == 0 { last } else { self.colors.len() + missing - 1 };
        (missing == 0 || self.is_on_top(height.bytes())).then_some(Fit {
            palette: Some(self),
            added_bytes: missing * WORD,
            last,
        })
    }
}

/// Up to a palette's worth of colours, in the order in which they were added.
struct ColorSet {
    colors: heapless::Vec<Color, { Palette::MAX_COLORS }>,
    /// A hash table, never over half full, of indices plus one.
    slots: [u16; 2 * Palette::MAX_COLORS],
}

impl ColorSet {
    fn new() -> Self {
        Self { colors: heapless::Vec::new(), slots: [0; _] }
    }

    /// The slot that has `color`, or else the empty one where it would go.
    #[inline]
    fn slot(&self, color: Color) -> usize {
        let hash = bytemuck::cast::<Color, u32>(color).wrapping_mul(0x9e37_79b9);
        let mut slot = (hash >> (u32::BITS - self.slots.len().ilog2())) as usize;
        while self.slots[slot].checked_sub(1).is_some_and(|index| self.colors[usize::from(index)] != color) {
            slot = (slot + 1) % self.slots.len();
        }
        slot
    }

    /// Says whether the set now has `color`.
    #[inline]
    fn add(&mut self, color: Color) -> bool {
        let slot = self.slot(color);
        if self.slots[slot] == 0 && self.colors.push(color).is_ok() {
            self.slots[slot] = self.colors.len() as u16;
        }
        self.slots[slot] != 0
    }

    fn contains(&self, color: Color) -> bool {
        self.slots[self.slot(color)] != 0
    }

    /// The set must have `color`.
    #[inline]
    fn index_of(&self, color: Color) -> u16 {
        self.slots[self.slot(color)] - 1
    }
}
