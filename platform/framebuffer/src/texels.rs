//! Reading textures: the only module that knows how a [`Format`] is stored. Texels are read either one by
//! one with [`gather`], or a vector at a time from one row with a [`Window`].

use crate::colors::{Colors, MAX_LANES, MIN_LANES, as_colors, join, lane_numbers, lanes, load};
use crate::instructions::permute;
use crate::palette::{Lookup, swapped};
use brimful_engine::platform::{Color, ColorSwap, DrawList, Format, Quad, Source};
use fearless_simd::prelude::*;

/// The stack that holds `quad`'s texture.
#[inline(always)]
pub fn stack<'a>(list: &DrawList<'a>, quad: &Quad) -> &'a [u8] {
    if quad.style.source() == Source::Text { list.text.bytes } else { list.sprites.bytes }
}

/// Replaces each index into `quad`'s texture by the packed colour that it shows. They come in whole vectors.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, list: &DrawList<'_>, quad: &Quad, slots: &mut [u32]) {
    gather_stored(list, quad, slots);
    let (swap, vectors) = (list.swap_of(quad), slots.chunks_exact_mut(lanes::<S>()));
    if quad.style.format() == Format::Indexed {
        let lookup = Lookup::new(simd, list.sprites.bytes, quad.offset, swap);
        for slots in vectors {
            lookup.colors(simd, S::u32s::from_slice(simd, slots)).store_slice(slots);
        }
    } else if !swap.is_empty() {
        for slots in vectors {
            swapped(simd, S::u32s::from_slice(simd, slots), swap).store_slice(slots);
        }
    }
}

/// As [`gather`], but with no swap, and it leaves places in a palette as they are.
fn gather_stored(list: &DrawList<'_>, quad: &Quad, slots: &mut [u32]) {
    if quad.style.source() == Source::Solid {
        return slots.fill(u32::MAX);
    }
    let bytes = &stack(list, quad)[quad.offset as usize..];
    match quad.style.format() {
        Format::Rgba => look_up(slots, as_colors(bytes), bytemuck::must_cast),
        Format::Alpha => look_up(slots, bytes, |level| u32::from(level) * 0x0101_0101),
        Format::Indexed => look_up(slots, bytes, u32::from),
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

    /// The same, for the texture at `offset` and a swap. Only [`Indexed`] and [`Swapped`] need either.
    #[inline(always)]
    fn for_texture(self, _: S, _offset: u32, _swap: &'a [ColorSwap]) -> Self {
        self
    }

    /// Whether it has a palette that fits in registers.
    #[inline(always)]
    fn has_few_colors(&self) -> bool {
        false
    }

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
    distances: S::u32s,
    /// The same, for each byte.
    picks: S::u8s,
}

impl<'a, S: Simd> Window<'a, S> for Rgba<'a, S> {
    const TEXEL_BYTES: u32 = 4;

    #[inline(always)]
    fn new(stack: &'a [u8], distances: S::i32s) -> Self {
        let picks = (distances * 0x0404_0404 + 0x0302_0100).to_bytes();
        Self { texels: as_colors(stack), distances: distances.bitcast(), picks }
    }

    #[inline(always)]
    fn read(&self, simd: S, at: u32) -> Colors<S> {
        let window = load(simd, self.texels, at);
        Colors::new(match permute::<S>(window, self.distances) {
            Some(texels) => texels,
            None => window.swizzle_dyn(self.picks),
        })
    }
}

/// `W`, with a swap.
#[derive(Clone, Copy)]
pub struct Swapped<'a, W>(W, &'a [ColorSwap]);

impl<'a, S: Simd, W: Window<'a, S>> Window<'a, S> for Swapped<'a, W> {
    const TEXEL_BYTES: u32 = W::TEXEL_BYTES;

    #[inline(always)]
    fn new(stack: &'a [u8], distances: S::i32s) -> Self {
        Self(W::new(stack, distances), &[])
    }

    #[inline(always)]
    fn for_texture(self, _: S, _: u32, swap: &'a [ColorSwap]) -> Self {
        Self(self.0, swap)
    }

    #[inline(always)]
    fn read(&self, simd: S, at: u32) -> Colors<S> {
        Colors::new(swapped(simd, self.0.read(simd, at).packed, self.1))
    }
}

/// Texels of one byte. A lane gets its own in the low byte of both its halves.
#[derive(Clone, Copy)]
struct ByteTexels<'a, S: Simd> {
    stack: &'a [u8],
    picks: S::u8s,
}

impl<'a, S: Simd> ByteTexels<'a, S> {
    #[inline(always)]
    fn new(stack: &'a [u8], distances: S::i32s) -> Self {
        Self { stack, picks: (distances | (distances << 16)).to_bytes() }
    }

    #[inline(always)]
    fn window(&self, at: u32) -> &[u8] {
        &self.stack[at as usize..at as usize + MAX_LANES]
    }

    #[inline(always)]
    fn block(&self, simd: S, at: u32) -> S::u8s {
        S::u8s::block_splat(fearless_simd::u8x16::from_slice(simd, self.window(at)))
    }

    #[inline(always)]
    fn read(&self, simd: S, at: u32) -> S::u8s {
        self.block(simd, at).swizzle_dyn_within_blocks(self.picks)
    }

    #[inline(always)]
    fn read_halves(&self, simd: S, first: u32, second: u32) -> S::u8s {
        let in_first = lane_numbers(simd).simd_lt(MAX_LANES as i32 / 2);
        let blocks: S::u32s =
            in_first.select(self.block(simd, first).bitcast(), self.block(simd, second).bitcast());
        let picks = self.picks.bitcast();
        blocks.to_bytes().swizzle_dyn_within_blocks(join(simd, picks, picks).to_bytes())
    }
}

/// [`Format::Alpha`].
#[derive(Clone, Copy)]
pub struct Alpha<'a, S: Simd>(ByteTexels<'a, S>);

impl<'a, S: Simd> Window<'a, S> for Alpha<'a, S> {
    const TEXEL_BYTES: u32 = 1;

    #[inline(always)]
    fn new(stack: &'a [u8], distances: S::i32s) -> Self {
        Self(ByteTexels::new(stack, distances))
    }

    #[inline(always)]
    fn read(&self, simd: S, at: u32) -> Colors<S> {
        Colors::gray(self.0.read(simd, at).bitcast::<S::u16s>() & 255)
    }

    #[inline(always)]
    fn read_halves(&self, simd: S, first: u32, second: u32) -> Colors<S> {
        Colors::gray(self.0.read_halves(simd, first, second).bitcast::<S::u16s>() & 255)
    }
}

/// [`Format::Indexed`].
#[derive(Clone, Copy)]
pub struct Indexed<'a, S: Simd> {
    indices: ByteTexels<'a, S>,
    lookup: Lookup<'a, S>,
}

impl<'a, S: Simd> Window<'a, S> for Indexed<'a, S> {
    const TEXEL_BYTES: u32 = 1;

    #[inline(always)]
    fn new(stack: &'a [u8], distances: S::i32s) -> Self {
        Self { indices: ByteTexels::new(stack, distances), lookup: Lookup::empty(distances.token()) }
    }

    #[inline(always)]
    fn for_texture(self, simd: S, offset: u32, swap: &'a [ColorSwap]) -> Self {
        Self { lookup: Lookup::new(simd, self.indices.stack, offset, swap), ..self }
    }

    #[inline(always)]
    fn has_few_colors(&self) -> bool {
        lanes::<S>() > MIN_LANES && self.lookup.is_few()
    }

    #[inline(always)]
    fn read(&self, simd: S, at: u32) -> Colors<S> {
        // The narrowest vectors look colours up one by one, and may have no byte shuffle.
        let indices = if const { lanes::<S>() == MIN_LANES } {
            let (window, mut indices) = (self.indices.window(at), self.indices.picks.bitcast::<S::u32s>());
            for lane in indices.as_mut_slice() {
                *lane = window[*lane as usize % MAX_LANES].into();
            }
            indices
        } else {
            self.indices.read(simd, at).bitcast::<S::u32s>() & 255
        };
        Colors::new(self.lookup.colors(simd, indices))
    }

    #[inline(always)]
    fn read_halves(&self, simd: S, first: u32, second: u32) -> Colors<S> {
        let indices = self.indices.read_halves(simd, first, second).bitcast::<S::u32s>() & 255;
        Colors::new(self.lookup.colors(simd, indices))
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
