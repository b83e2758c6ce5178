//! The contract's colour arithmetic on a vector of pixels, one to each 32-bit lane.

use brimful_engine::platform::{Color, ColorMatrix};
use fearless_simd::prelude::*;

const _: () = assert!(cfg!(target_endian = "little"), "red must be the lowest byte of a lane");

/// The most pixels that a vector holds on any processor.
pub const MAX_LANES: usize = 16;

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

/// Reads a vector of [`MAX_LANES`], half from each of two places.
#[inline(always)]
pub fn load_halves<S: Simd>(simd: S, pixels: &[Color], first: u32, second: u32) -> S::u32s {
    join(simd, load(simd, pixels, first), load(simd, pixels, second))
}

/// Writes a vector of [`MAX_LANES`], half to each of two places.
#[inline(always)]
pub fn store_halves<S: Simd>(simd: S, vector: S::u32s, pixels: &mut [Color], first: u32, second: u32) {
    let halves = split(simd, vector);
    for (half, at) in [(halves.0, first as usize), (halves.1, second as usize)] {
        half.to_bytes().store_slice(bytemuck::must_cast_slice_mut(&mut pixels[at..at + MAX_LANES / 2]));
    }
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
        // For any product of two levels, (p + 127) / 255 is the high byte of this.
        let [red_blue, green_alpha] =
            [self.red_blue * tint.red_blue + 128, self.green_alpha * tint.green_alpha + 128];
        let [red_blue, green_alpha] = [red_blue + (red_blue >> 8), green_alpha + (green_alpha >> 8)];
        Self {
            packed: ((red_blue >> 8) | (green_alpha & 0xff00)).bitcast(),
            red_blue: red_blue >> 8,
            green_alpha: green_alpha >> 8,
        }
    }

    /// `255 - alpha` in every channel.
    #[inline(always)]
    pub fn transparency(self) -> Self {
        let simd = self.packed.token();
        let inverse = !self.packed;
        // Some processors with narrow vectors have no byte shuffle.
        if const { lanes::<S>() > 4 } {
            let picks = (lane_numbers(simd) & 3) * 0x0004_0004 + 0x0003_0003;
            Self::gray(inverse.swizzle_dyn_within_blocks(picks.to_bytes()).bitcast::<S::u16s>() & 255)
        } else {
            let level = inverse >> 24;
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
