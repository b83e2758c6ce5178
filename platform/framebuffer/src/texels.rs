//! Reading textures: the only module that knows how a [`Format`] is stored. Texels are read either one by
//! one with [`gather`], or a vector at a time from one row with a [`Window`].

use crate::colors::{Colors, MAX_LANES, join, lane_numbers, load};
use brimful_engine::platform::{Color, DrawList, Format, Quad, Source};
use fearless_simd::prelude::*;

/// The stack that holds `quad`'s texture.
#[inline(always)]
pub fn stack<'a>(list: &DrawList<'a>, quad: &Quad) -> &'a [u8] {
    if quad.style.source() == Source::Text { list.text.bytes } else { list.sprites.bytes }
}

#[inline(always)]
fn as_colors(bytes: &[u8]) -> &[Color] {
    bytemuck::must_cast_slice(bytes.as_chunks::<4>().0)
}

/// Replaces each index into `quad`'s texture by the packed colour there. They come in fours.
pub fn gather(list: &DrawList<'_>, quad: &Quad, slots: &mut [u32]) {
    if quad.style.source() == Source::Solid {
        return slots.fill(u32::MAX);
    }
    let bytes = &stack(list, quad)[quad.offset as usize..];
    match quad.style.format() {
        Format::Rgba => look_up(slots, as_colors(bytes), bytemuck::must_cast),
        Format::Alpha => look_up(slots, bytes, |level| u32::from(level) * 0x0101_0101),
    }
}

/// Plain loads, which are no slower than the gather instructions of most processors.
#[inline(always)]
fn look_up<T: Copy>(slots: &mut [u32], texels: &[T], color: impl Fn(T) -> u32) {
    for four in slots.as_chunks_mut::<4>().0 {
        for slot in four {
            *slot = color(texels[*slot as usize]);
        }
    }
}

/// Reads a vector of texels that lie within a vector's length of each other in one row.
pub trait Window<'a, S: Simd>: Copy {
    /// The size of a texel in its stack.
    const TEXEL_BYTES: u32;

    /// Each lane will get the texel that is `distances` from the start of the window.
    fn new(stack: &'a [u8], distances: S::i32s) -> Self;

    /// Reads the window that starts `at` texels into the stack.
    fn read(&self, simd: S, at: u32) -> Colors<S>;

    /// Reads the first halves of two windows into one vector of [`MAX_LANES`].
    #[inline(always)]
    fn read_halves(&self, simd: S, first: u32, second: u32) -> Colors<S> {
        Colors::new(join(simd, self.read(simd, first).packed, self.read(simd, second).packed))
    }
}

/// [`Format::Rgba`], where each lane gets the texel after the last one's.
#[derive(Clone, Copy)]
pub struct RgbaInOrder<'a>(&'a [Color]);

impl<'a, S: Simd> Window<'a, S> for RgbaInOrder<'a> {
    const TEXEL_BYTES: u32 = 4;

    #[inline(always)]
    fn new(stack: &'a [u8], _: S::i32s) -> Self {
        Self(as_colors(stack))
    }

    #[inline(always)]
    fn read(&self, simd: S, at: u32) -> Colors<S> {
        Colors::new(load(simd, self.0, at))
    }
}

/// [`Format::Rgba`], mirrored or enlarged.
#[derive(Clone, Copy)]
pub struct Rgba<'a, S: Simd> {
    texels: &'a [Color],
    picks: S::u8s,
}

impl<'a, S: Simd> Window<'a, S> for Rgba<'a, S> {
    const TEXEL_BYTES: u32 = 4;

    #[inline(always)]
    fn new(stack: &'a [u8], distances: S::i32s) -> Self {
        Self { texels: as_colors(stack), picks: (distances * 0x0404_0404 + 0x0302_0100).to_bytes() }
    }

    #[inline(always)]
    fn read(&self, simd: S, at: u32) -> Colors<S> {
        Colors::new(load(simd, self.texels, at).swizzle_dyn(self.picks))
    }
}

/// [`Format::Alpha`].
#[derive(Clone, Copy)]
pub struct Alpha<'a, S: Simd> {
    levels: &'a [u8],
    picks: S::u8s,
}

impl<S: Simd> Alpha<'_, S> {
    #[inline(always)]
    fn block(&self, simd: S, at: u32) -> S::u8s {
        let at = at as usize;
        S::u8s::block_splat(fearless_simd::u8x16::from_slice(simd, &self.levels[at..at + MAX_LANES]))
    }

    #[inline(always)]
    fn spread(block: S::u8s, picks: S::u8s) -> Colors<S> {
        Colors::gray(block.swizzle_dyn_within_blocks(picks).bitcast::<S::u16s>() & 255)
    }
}

impl<'a, S: Simd> Window<'a, S> for Alpha<'a, S> {
    const TEXEL_BYTES: u32 = 1;

    #[inline(always)]
    fn new(stack: &'a [u8], distances: S::i32s) -> Self {
        Self { levels: stack, picks: (distances | (distances << 16)).to_bytes() }
    }

    #[inline(always)]
    fn read(&self, simd: S, at: u32) -> Colors<S> {
        Self::spread(self.block(simd, at), self.picks)
    }

    #[inline(always)]
    fn read_halves(&self, simd: S, first: u32, second: u32) -> Colors<S> {
        let in_first = lane_numbers(simd).simd_lt(MAX_LANES as i32 / 2);
        let blocks: S::u32s =
            in_first.select(self.block(simd, first).bitcast(), self.block(simd, second).bitcast());
        let picks = self.picks.bitcast();
        Self::spread(blocks.to_bytes(), join(simd, picks, picks).to_bytes())
    }
}

/// [`Source::Solid`].
#[derive(Clone, Copy)]
pub struct Solid;

impl<S: Simd> Window<'_, S> for Solid {
    const TEXEL_BYTES: u32 = 1;

    #[inline(always)]
    fn new(_: &[u8], _: S::i32s) -> Self {
        Self
    }

    #[inline(always)]
    fn read(&self, simd: S, _: u32) -> Colors<S> {
        Colors::splat(simd, Color::WHITE)
    }
}
