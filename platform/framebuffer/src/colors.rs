//! The contract's colour arithmetic on a vector of pixels, one to each 32-bit lane.

use crate::instructions::product;
use brimful_engine::platform::{Color, ColorMatrix};
use fearless_simd::{prelude::*, u8x32};

const _: () = assert!(cfg!(target_endian = "little"), "red must be the lowest byte of a lane");

/// The most pixels that a vector holds on any processor.
pub const MAX_LANES: usize = 16;

/// The fewest.
pub const MIN_LANES: usize = 4;

/// The pixels in one vector.
#[inline(always)]
pub const fn lanes<S: Simd>() -> usize {
    S::u32s::LEN
}

/// 0, 1, 2 and so on.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> S::i32s {
    const NUMBERS: [i32; MAX_LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    S::i32s::from_slice(simd, &NUMBERS[..lanes::<S>()])
}

/// The first `count` lanes, or all of them if there are fewer.
#[inline(always)]
pub fn first_lanes<S: Simd>(simd: S, count: u32) -> S::mask32s {
    lane_numbers(simd).simd_lt(count as i32)
}

/// A stack as colours.
#[inline(always)]
pub fn as_colors(bytes: &[u8]) -> &[Color] {
    bytemuck::must_cast_slice(bytes.as_chunks::<4>().0)
}

/// Reads the vector that starts at `pixels[at]`.
#[inline(always)]
pub fn load<S: Simd>(simd: S, pixels: &[Color], at: u32) -> S::u32s {
    let at = at as usize;
    S::u8s::from_slice(simd, bytemuck::must_cast_slice(&pixels[at..at + lanes::<S>()])).bitcast()
}

/// Writes the vector that starts at `pixels[at]`.
#[inline(always)]
pub fn store<S: Simd>(vector: S::u32s, pixels: &mut [Color], at: u32) {
    let at = at as usize;
    vector.to_bytes().store_slice(bytemuck::must_cast_slice_mut(&mut pixels[at..at + lanes::<S>()]));
}

/// Half of a vector of [`MAX_LANES`].
type Half<S> = fearless_simd::u32x8<S>;

#[inline(always)]
fn split<S: Simd>(simd: S, vector: S::u32s) -> (Half<S>, Half<S>) {
    fearless_simd::u32x16::from_slice(simd, vector.as_slice()).split()
}

/// The first halves of two vectors of [`MAX_LANES`].
#[inline(always)]
pub fn join<S: Simd>(simd: S, first: S::u32s, second: S::u32s) -> S::u32s {
    S::u32s::from_slice(simd, split(simd, first).0.combine(split(simd, second).0).as_slice())
}

/// Replaces `width` pixels at each of two places by `change` of them, as the halves of a vector of
/// [`MAX_LANES`].
#[inline(always)]
pub fn update_halves<S: Simd>(
    simd: S,
    pixels: &mut [Color],
    places: [u32; 2],
    width: u32,
    change: impl FnOnce(S::u32s) -> S::u32s,
) {
    let [first, second] = places.map(|at| at as usize..at as usize + MAX_LANES / 2);
    let old: [Half<S>; 2] = [
        u8x32::from_slice(simd, bytemuck::must_cast_slice(&pixels[first.clone()])).bitcast(),
        u8x32::from_slice(simd, bytemuck::must_cast_slice(&pixels[second.clone()])).bitcast(),
    ];
    let new = split(simd, change(S::u32s::from_slice(simd, old[0].combine(old[1]).as_slice())));
    let inside = split(simd, lane_numbers(simd).bitcast()).0.simd_lt(width);
    inside.select(new.0, old[0]).to_bytes().store_slice(bytemuck::must_cast_slice_mut(&mut pixels[first]));
    inside.select(new.1, old[1]).to_bytes().store_slice(bytemuck::must_cast_slice_mut(&mut pixels[second]));
}

/// A vector of colours in two forms: packed, and with 16 bits a channel to leave room for products.
/// The compiler drops whichever form a kernel does not use.
#[derive(Clone, Copy)]
pub struct Colors<S: Simd> {
    /// As in memory.
    pub packed: S::u32s,
    red_blue: S::u16s,
    green_alpha: S::u16s,
}

impl<S: Simd> Colors<S> {
    /// From pixels as they are in memory.
    #[inline(always)]
    pub fn new(packed: S::u32s) -> Self {
        let halves: S::u16s = packed.bitcast();
        Self { packed, red_blue: halves & 255, green_alpha: halves >> 8 }
    }

    /// One colour in every lane.
    #[inline(always)]
    pub fn splat(simd: S, color: Color) -> Self {
        Self::new(S::u32s::splat(simd, bytemuck::must_cast(color)))
    }

    /// All four channels at the level that both halves of each lane hold.
    #[inline(always)]
    pub fn gray(levels: S::u16s) -> Self {
        Self::from_channels(levels, levels)
    }

    #[inline(always)]
    fn from_channels(red_blue: S::u16s, green_alpha: S::u16s) -> Self {
        Self { packed: (red_blue | (green_alpha << 8)).bitcast(), red_blue, green_alpha }
    }

    /// [`Color::tinted`].
    #[inline(always)]
    pub fn tinted(self, tint: Self) -> Self {
        Self::from_channels(
            product::<S>(self.red_blue, tint.red_blue),
            product::<S>(self.green_alpha, tint.green_alpha),
        )
    }

    /// `255 - alpha` in every channel.
    #[inline(always)]
    pub fn transparency(self) -> Self {
        // Some processors with narrow vectors have no byte shuffle.
        if const { lanes::<S>() > 4 } {
            const ALPHAS: [u32; 4] = [0x0303_0303, 0x0707_0707, 0x0b0b_0b0b, 0x0f0f_0f0f];
            let picks = S::u32s::block_splat(ALPHAS.simd_into(self.packed.token())).to_bytes();
            Self::gray(!self.packed.swizzle_dyn_within_blocks(picks).bitcast::<S::u16s>() & 255)
        } else {
            let level = !self.packed >> 24;
            Self::gray((level | (level << 16)).bitcast())
        }
    }

    /// Each channel's sum, held to 255.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self::new(self.packed.to_bytes().saturating_add(other.packed.to_bytes()).bitcast())
    }

    /// One step of the bilinear filter: `weight` 256ths of the way to `other`.
    #[inline(always)]
    pub fn mixed(self, other: Self, weight: S::u32s) -> Self {
        let weight: S::u16s = (weight | (weight << 16)).bitcast();
        let rest = S::u16s::splat(weight.token(), 256) - weight;
        Self::from_channels(
            (self.red_blue * rest + other.red_blue * weight + 128) >> 8,
            (self.green_alpha * rest + other.green_alpha * weight + 128) >> 8,
        )
    }

    /// [`ColorMatrix::apply`].
    #[inline(always)]
    pub fn transformed(self, matrix: &Matrix<S>) -> Self {
        let alpha = self.packed >> 24;
        let red = self.weighted(matrix.0[0], alpha);
        let green = self.weighted(matrix.0[1], alpha);
        let blue = self.weighted(matrix.0[2], alpha);
        Self::from_channels((red | (blue << 16)).bitcast(), (green | (alpha << 16)).bitcast())
    }

    #[inline(always)]
    fn weighted(self, [red_blue, green_alpha]: [S::i16s; 2], most: S::u32s) -> S::u32s {
        let sum = self.red_blue.bitcast::<S::i16s>().pairwise_dot_product(red_blue)
            + self.green_alpha.bitcast::<S::i16s>().pairwise_dot_product(green_alpha);
        ((sum + 128) >> 8).max(0).min(most.bitcast::<S::i32s>()).bitcast()
    }
}

/// A [`ColorMatrix`], with its weights paired as [`Colors`] pairs channels.
#[derive(Clone, Copy)]
pub struct Matrix<S: Simd>([[S::i16s; 2]; 3]);

impl<S: Simd> Matrix<S> {
    /// Spreads `matrix` over every lane.
    #[inline(always)]
    pub fn new(simd: S, matrix: &ColorMatrix) -> Self {
        let [red, green, blue] = matrix.0;
        Self([Self::row(simd, red), Self::row(simd, green), Self::row(simd, blue)])
    }

    #[inline(always)]
    fn row(simd: S, [r, g, b, a]: [i16; 4]) -> [S::i16s; 2] {
        let [red_blue, green_alpha]: [u32; 2] = bytemuck::must_cast([r, b, g, a]);
        [S::u32s::splat(simd, red_blue).bitcast(), S::u32s::splat(simd, green_alpha).bitcast()]
    }
}
