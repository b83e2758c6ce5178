//! Turns a vector of indices into colours. The first colours of a palette stay in registers, where a lookup
//! is a shuffle and a swap is paid for once a quad.

use crate::colors::{MAX_LANES, MIN_LANES, as_colors, lanes, load};
use crate::instructions::{Table, shuffle};
use brimful_engine::platform::{Color, ColorSwap, Palette};
use fearless_simd::prelude::*;

const FEW: u32 = Palette::FEW_COLORS as u32;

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
    /// The first colours, already swapped.
    first: Table<S>,
    /// From the first colour to the end of the stack.
    colors: &'a [Color],
    last: u32,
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
            lookup.first = lookup.table(simd, 0, if lookup.last < FEW { swap } else { &[] });
        }
        lookup
    }

    /// The colours from `start`. Those past the last mean nothing.
    #[inline(always)]
    fn table(&self, simd: S, start: u32, swap: &[ColorSwap]) -> Table<S> {
        let mut table = self.first;
        for (number, vector) in table.iter_mut().enumerate().take(FEW as usize / lanes::<S>()) {
            // The stack's slack allows for a vector that starts within the palette, and no more.
            let at = self.last.min(start + (number * lanes::<S>()) as u32);
            *vector = swapped(simd, load(simd, self.colors, at), swap);
        }
        table
    }

    /// The colour of each index. A lane whose index is past the last gets any colour.
    #[inline(always)]
    pub fn colors(&self, simd: S, indices: S::u32s) -> S::u32s {
        if let Some(mut colors) = shuffle::<S>(&self.first, indices) {
            if self.last < FEW {
                return colors;
            }
            // With narrower vectors, so many shuffles are slower than loads.
            if const { lanes::<S>() == MAX_LANES } {
                let mut start = FEW;
                while start <= self.last {
                    let later = shuffle::<S>(&self.table(simd, start, &[]), indices).unwrap_or(colors);
                    colors = indices.simd_lt(start).select(colors, later);
                    start += FEW;
                }
                return swapped(simd, colors, self.swap);
            }
        }
        let (palette, mut colors) = (&self.colors[..=self.last as usize], indices.min(self.last));
        for lane in colors.as_mut_slice() {
            *lane = bytemuck::must_cast(palette[*lane as usize]);
        }
        swapped(simd, colors, self.swap)
    }
}
