//! One frame as integer quads. All floating point, culling and sorting is already done, so every
//! target picks the same texel for every pixel.
//!
//! For each pixel in a quad's box, with `mul` as [`Color::mul`], a target does this:
//!
//! 1. Take `(u, v)` from [`Quad::texel_at`]. Skip the pixel unless `(u >> 16, v >> 16)` is in the texture.
//! 2. Fetch `src` by the quad's [`Filter`](super::Filter). Each texel goes through the quad's [swap](Style::swap) first.
//! 3. Apply the quad's [`ColorMatrix`], if it has one.
//! 4. Multiply each channel by the tint's.
//! 5. Combine with the screen by the quad's [`Blend`](super::Blend).

use super::{Color, ColorMatrix, Style};
use bytemuck::{Pod, Zeroable};
use core::ops::Range;

/// Everything needed to draw one frame.
#[derive(Clone, Debug)]
pub struct DrawList<'a> {
    /// The screen's width in pixels.
    pub width: u16,
    /// The screen's height in pixels.
    pub height: u16,
    /// The opaque colour beneath all quads.
    pub background: Color,
    /// Back to front.
    pub quads: &'a [Quad],
    /// The matrices that quads name.
    pub matrices: &'a [ColorMatrix],
    /// The swaps that quads name: at most [`Style::MAX_SWAPS`], each of at most [`Palette::MAX_COLORS`].
    pub swaps: &'a [&'a [ColorSwap]],
    /// Applied to every pixel of the finished picture.
    pub grade: Option<ColorMatrix>,
    /// The sprite stack.
    pub sprites: Texels<'a>,
    /// The text stack.
    pub text: Texels<'a>,
}

impl<'a> DrawList<'a> {
    /// The colours that `quad` changes, which are usually none.
    #[inline]
    pub fn swap_of(&self, quad: &Quad) -> &'a [ColorSwap] {
        quad.style.swap().checked_sub(1).map_or(&[], |index| self.swaps[index])
    }
}

/// One colour shown in place of another. Both have straight alpha: a texel that equals `from` premultiplied
/// becomes `to` premultiplied. Only the first in a list that matches applies, so two colours can trade places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct ColorSwap {
    /// The colour as it was drawn.
    pub from: Color,
    /// The colour to show.
    pub to: Color,
}

/// Where the colours of a [`Format::Indexed`](super::Format::Indexed) texture are. Two little-endian words of the stack say so:
///
/// ```text
/// anchor    the offset of the palette's first colour; shared, so that a palette can move as it grows
/// header    just before the texels: the highest index among them in the low byte, and above that
///           how many words before the header the anchor is
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    /// Of the first premultiplied [`Color`] in the sprite stack. A multiple of 4.
    pub offset: u32,
    /// The highest index that the texture uses.
    pub last: u8,
}

impl Palette {
    /// The most colours in one.
    pub const MAX_COLORS: usize = 256;

    /// Up to this many colours fit in a processor's vector registers, where they are looked up fastest.
    pub const FEW_COLORS: usize = 32;

    /// The palette of the texture whose first texel is at `offset`.
    #[inline]
    pub fn of(stack: &[u8], offset: u32) -> Self {
        let words = stack.as_chunks::<4>().0;
        let place = offset as usize / 4 - 1;
        let header = u32::from_le_bytes(words[place]);
        Self { offset: u32::from_le_bytes(words[place - (header >> 8) as usize]), last: header as u8 }
    }

    /// The header for a texture at `offset`, unless its anchor is out of reach.
    pub fn header(anchor: usize, offset: usize, last: u8) -> Option<[u8; 4]> {
        let words = (offset - anchor) / 4 - 1;
        (words < 1 << 24).then(|| ((words as u32) << 8 | u32::from(last)).to_le_bytes())
    }
}

/// The bytes of a texture stack.
#[derive(Clone, Debug)]
pub struct Texels<'a> {
    /// The whole stack and [`Texels::SLACK_BYTES`] more, aligned to 4 bytes. Its length is fixed at boot.
    pub bytes: &'a [u8],
    /// What was written since the last list, for a target that keeps its own copy.
    pub changed: Range<usize>,
}

impl Texels<'_> {
    /// Readable bytes after the last texture, so that a vector load may overrun a row.
    pub const SLACK_BYTES: usize = 64;

    /// Where an RGBA texture of `bytes` goes in a stack of this `height`. It is drawn faster from the start of
    /// a cache line, so it goes there if the gap is at most a sixteenth of its size.
    pub const fn place_rgba(height: usize, bytes: usize) -> usize {
        let line = height.next_multiple_of(64);
        if (line - height) * 16 <= bytes { line } else { height.next_multiple_of(4) }
    }
}

/// The pixels with `left <= x < right` and `top <= y < bottom`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
#[expect(missing_docs, reason = "the type's own line defines the four edges")]
pub struct ScreenBox {
    pub left: u16,
    pub top: u16,
    pub right: u16,
    pub bottom: u16,
}

/// One texture, placed on the screen. Texel coordinates are 16.16 fixed point, and the engine keeps them
/// within an `i32` at every pixel of the box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// Never empty, and always inside the screen.
    pub bounds: ScreenBox,
    /// `(u, v)` at the centre of the box's top left pixel.
    pub origin: [i32; 2],
    /// What one pixel to the right adds to `(u, v)`.
    pub step_x: [i32; 2],
    /// What one pixel down adds to `(u, v)`.
    pub step_y: [i32; 2],
    /// Where the texture's first byte is in its stack. Rows are tight. A multiple of 4, unless it is
    /// [`Format::Alpha`](super::Format::Alpha).
    pub offset: u32,
    /// The texture's width and height in texels, at least 1.
    pub size: [u16; 2],
    /// Premultiplied.
    pub tint: Color,
    /// Where the texels are, and how they are read and blended.
    pub style: Style,
    /// 0 for none, else one more than an index into [`DrawList::matrices`].
    pub matrix: u16,
}

impl Quad {
    /// One texel, in 16.16.
    pub const ONE: i32 = 1 << 16;

    /// `(u, v)` at a screen pixel inside the box.
    #[inline]
    pub fn texel_at(&self, x: u16, y: u16) -> [i32; 2] {
        let (across, down) = (i32::from(x - self.bounds.left), i32::from(y - self.bounds.top));
        [0, 1].map(|axis| {
            self.origin[axis]
                .wrapping_add(self.step_x[axis].wrapping_mul(across))
                .wrapping_add(self.step_y[axis].wrapping_mul(down))
        })
    }
}
