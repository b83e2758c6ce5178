//! One bit for each opaque texel of the textures in a crowd, made when first needed in a frame.

use super::{ROWS, SIDE};
use crate::colors::{lane_numbers, lanes};
use crate::texels::{Indexed, RgbaInOrder, Window};
use alloc::{boxed::Box, vec};
use brimful_engine::platform::{DrawList, Format, Quad};
use fearless_simd::prelude::*;

/// Says which block of which texture a stencil is for. No block's key is zero, as no texture is empty.
type Key = [u64; 2];

/// A hash table of stencils, in which the newest wins.
pub struct Stencils {
    keys: Box<[Key]>,
    /// [`ROWS`] words for each key, and as many to spare.
    words: Box<[u32]>,
}

impl Stencils {
    /// Room for `count` stencils.
    pub fn new(count: usize) -> Self {
        Self { keys: vec![[0; 2]; count].into(), words: vec![0; (count + 1) * ROWS].into() }
    }

    /// Forgets them all.
    pub fn clear(&mut self) {
        self.keys.fill([0; 2]);
    }

    /// The stencil of the block of `quad`'s texture that holds a texel, from that texel's row down. Columns
    /// count from the right if the quad is mirrored. Bits beyond the block or the texture mean nothing.
    #[inline(always)]
    pub fn get<S: Simd>(
        &mut self,
        simd: S,
        list: &DrawList<'_>,
        quad: &Quad,
        column: u32,
        row: u32,
    ) -> &[u32] {
        let corner = [column / SIDE * SIDE, row / SIDE * SIDE];
        let block = corner[0] | corner[1] << 16 | u32::from(quad.step_x[0] < 0);
        let key = [bytemuck::must_cast([quad.offset, bytemuck::must_cast(quad.size)]), block.into()];
        let hash = quad.offset.wrapping_add(block).wrapping_mul(0x9e37_79b9);
        let slot = ((u64::from(hash) * self.keys.len() as u64) >> 32) as usize;
        if self.keys[slot][0] != key[0] || self.keys[slot][1] != key[1] {
            core::hint::cold_path();
            self.keys[slot] = key;
            let cut = match quad.style.format() {
                Format::Indexed => cut::<S, Indexed<'_, S>>,
                _ => cut::<S, RgbaInOrder<'_>>,
            };
            cut(simd, list, quad, corner, &mut self.words[slot * ROWS..][..ROWS]);
        }
        let first = slot * ROWS + (row % SIDE) as usize;
        &self.words[first..first + ROWS]
    }
}

#[inline(never)]
fn cut<'a, S: Simd, W: Window<'a, S>>(
    simd: S,
    list: &DrawList<'a>,
    quad: &Quad,
    [column, top]: [u32; 2],
    stencil: &mut [u32],
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let window = W::new(list.sprites.bytes, lane_numbers(simd)).for_texture(simd, quad.offset, &[]);
            let [texture_width, texture_height] = quad.size.map(u32::from);
            let (width, mirrored) = (SIDE.min(texture_width - column), quad.step_x[0] < 0);
            let left =
                quad.offset / W::TEXEL_BYTES + if mirrored { texture_width - column - width } else { column };
            for (word, row) in stencil.iter_mut().zip(top..texture_height) {
                let mut bits = 0;
                for at in (0..width).step_by(lanes::<S>()) {
                    let texels: S::i32s = window.read(simd, left + row * texture_width + at).packed.bitcast();
                    bits |= (texels.simd_lt(0).to_bitmask() as u32) << at;
                }
                *word = if mirrored { bits.reverse_bits() >> (SIDE - width) } else { bits };
            }
        },
    );
}
