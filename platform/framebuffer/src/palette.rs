//! Turns a vector of indices into colours. The first colours of a palette stay in registers, where a lookup
//! is a shuffle and a swap is paid for once a quad.

use crate::colors::{MAX_LANES, MIN_LANES, as_colors, lanes, load};
use crate::instructions::{Table, shuffle};
use brimful_engine::platform::{Color, ColorSwap, Palette};
use fearless_simd::prelude::*;

const FEW: usize = Palette::FEW_COLORS;

/// `colors`, after `swap`.
#[inline(always)]
pub fn swapped<S: Simd>(simd: S, colors: S::u32s, swap: &[ColorSwap]) -> S::u32s {
    let mut result = colors;
    for ColorSwap { from, to } in swap.iter().rev() {
        let [from, to]: [u32; 2] = bytemuck::must_cast([from.premultiplied(), to.premultiplied()]);
        result = colors.simd_eq(from).select(S::u32s::splat(simd, to), result);
    }
    result
}

/// One texture's palette, with a swap.
#[derive(Clone, Copy)]
pub struct Lookup<'a, S: Simd> {
    /// The first colours, already swapped if they are all that there are.
    first: Table<S>,
    /// From the first colour to the end of the stack.
    colors: &'a [Color],
    last: usize,
    swap: &'a [ColorSwap],
}

impl<'a, S: Simd> Lookup<'a, S> {
    /// For no texture yet.
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        Self { first: [S::u32s::splat(simd, 0); _], colors: &[], last: 0, swap: &[] }
    }

    /// For the texture whose first texel is at `offset`.
    #[inline(always)]
    pub fn new(simd: S, stack: &'a [u8], offset: u32, swap: &'a [ColorSwap]) -> Self {
        let Palette { offset, last } = Palette::of(stack, offset);
        let colors = &as_colors(stack)[offset as usize / 4..];
        let mut lookup = Self { colors, last: last.into(), swap, ..Self::empty(simd) };
        if const { lanes::<S>() > MIN_LANES } {
            let swap = if lookup.is_few() { swap } else { &[] };
            for number in 0..FEW / lanes::<S>() {
                // The stack's slack allows for a vector that starts within the palette, and no more.
                let at = lookup.last.min(number * lanes::<S>());
                lookup.first[number] = swapped(simd, load(simd, colors, at as u32), swap);
            }
        }
        lookup
    }

    /// Whether all its colours fit in registers.
    #[inline(always)]
    pub fn is_few(&self) -> bool {
        self.last < FEW
    }

    /// The colour of each index. A lane whose index is past the last gets any colour.
    #[inline(always)]
    pub fn colors(&self, simd: S, indices: S::u32s) -> S::u32s {
        if let Some(mut colors) = shuffle::<S>(&self.first, indices) {
            if self.is_few() {
                return colors;
            }
            // With narrower vectors, so many shuffles are slower than loads.
            if const { lanes::<S>() == MAX_LANES }
                && let Some(tables) = self.colors.as_chunks::<FEW>().0.get(1..=self.last / FEW)
            {
                let mut rest = indices.bitcast::<S::i32s>();
                for table in tables {
                    let (low, high) = (load(simd, table, 0), load(simd, table, MAX_LANES as u32));
                    let later = shuffle::<S>(&[low, high, low, high], indices).unwrap_or(colors);
                    rest -= FEW as i32;
                    colors = rest.simd_lt(0).select(colors, later);
                }
                return swapped(simd, colors, self.swap);
            }
        }
        let (palette, mut colors) = (&self.colors[..=self.last], indices.min(self.last as u32));
        for lane in colors.as_mut_slice() {
            *lane = bytemuck::must_cast(palette[*lane as usize]);
        }
        swapped(simd, colors, self.swap)
    }
}
