//! Plain RGBA copies of the indexed and colour-swapped textures that a frame draws most.
//!
//! A texture is copied once more of it has been drawn than it holds, so the copy never costs more than has been
//! spent already. Textures and swaps can change between frames, so none is kept.

use crate::colors::{MAX_LANES, lane_numbers, lanes, store};
use crate::texels::{Indexed, RgbaInOrder, Swapped, Window};
use alloc::{boxed::Box, vec};
use brimful_engine::platform::{Color, DrawList, Format, Quad, Source, Style};
use fearless_simd::prelude::*;

const ENTRIES: usize = 1024;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The texture's offset and size, and its swap. All are zero in a vacant entry, as no texture is empty.
    key: (u64, u8),
    /// How many of its pixels have been drawn, until it is copied.
    drawn: u32,
    /// Where the copy is in the cache's stack, in bytes.
    offset: Option<u32>,
}

/// A hash table of textures, and a stack of their copies.
pub struct Cache {
    entries: Box<[Entry; ENTRIES]>,
    count: usize,
    stack: Box<[u32]>,
    /// In texels.
    height: usize,
}

/// Whether `quad` would be drawn faster from a copy.
#[inline(always)]
pub fn serves(quad: &Quad) -> bool {
    let style = quad.style;
    (style.format() == Format::Indexed || style.swap() != 0 && style.format() == Format::Rgba)
        && style.source() == Source::Sprites
}

/// `quad`, showing its copy at `offset` in [`Cache::bytes`].
#[inline(always)]
pub fn redirected(quad: &Quad, offset: u32) -> Quad {
    let style = Style::new(Source::Sprites, Format::Rgba, quad.style.coverage());
    Quad { offset, style: style.with_blend(quad.style.blend()).with_filter(quad.style.filter()), ..*quad }
}

impl Cache {
    /// Room for `bytes` of copies.
    pub fn new(bytes: usize) -> Self {
        let stack = vec![0; bytes.min(1 << 30) / size_of::<Color>()].into();
        Self { entries: Box::new([Entry::default(); ENTRIES]), count: 0, stack, height: 0 }
    }

    /// Forgets the last frame's.
    pub fn clear(&mut self) {
        if self.count > 0 {
            self.entries.fill(Entry::default());
        }
        (self.count, self.height) = (0, 0);
    }

    /// The copies, as a stack of textures.
    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        bytemuck::must_cast_slice(&self.stack)
    }

    /// Where the copy of `quad`'s texture is, if there is one or it is now worth making. So many `pixels` of it are
    /// about to be drawn.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, list: &DrawList<'_>, quad: &Quad, pixels: u32) -> Option<u32> {
        let key =
            (bytemuck::must_cast([quad.offset, bytemuck::must_cast(quad.size)]), quad.style.swap() as u8);
        let hash = quad.offset.wrapping_add(key.1.into()).wrapping_mul(0x9e37_79b9);
        let mut place = (hash >> (u32::BITS - ENTRIES.ilog2())) as usize;
        while self.entries[place].key != key {
            if self.entries[place].key.0 != 0 {
                place = (place + 1) % ENTRIES;
            } else if self.count < ENTRIES / 2 {
                (self.entries[place].key, self.count) = (key, self.count + 1);
            } else {
                return None;
            }
        }
        let entry = &mut self.entries[place];
        if entry.offset.is_none() {
            entry.drawn = entry.drawn.saturating_add(pixels);
            if entry.drawn > u32::from(quad.size[0]) * u32::from(quad.size[1]) {
                self.entries[place].offset = self.copy(simd, list, quad);
            }
        }
        self.entries[place].offset
    }

    #[inline(never)]
    fn copy<S: Simd>(&mut self, simd: S, list: &DrawList<'_>, quad: &Quad) -> Option<u32> {
        let texels = (usize::from(quad.size[0]) * usize::from(quad.size[1])).next_multiple_of(lanes::<S>());
        // It starts on a cache line, and a vector that is read from its end stays in the stack.
        let start = self.height + self.stack[self.height..].as_ptr().addr().wrapping_neg() / 4 % MAX_LANES;
        let copy = self.stack.get_mut(start..start.checked_add(texels)?.checked_add(MAX_LANES)?)?;
        let copy = bytemuck::must_cast_slice_mut(&mut copy[..texels]);
        match quad.style.format() {
            Format::Indexed => read::<S, Indexed<'_, S>>(simd, list, quad, copy),
            _ => read::<S, Swapped<'_, RgbaInOrder<'_>>>(simd, list, quad, copy),
        }
        self.height = start + texels;
        Some((start * size_of::<Color>()) as u32)
    }
}

fn read<'a, S: Simd, W: Window<'a, S>>(simd: S, list: &DrawList<'a>, quad: &Quad, copy: &mut [Color]) {
    simd.vectorize(
        #[inline(always)]
        || {
            let window = W::new(list.sprites.bytes, lane_numbers(simd)).for_texture(
                simd,
                quad.offset,
                list.swap_of(quad),
            );
            for at in (0..copy.len() as u32).step_by(lanes::<S>()) {
                store::<S>(window.read(simd, quad.offset / W::TEXEL_BYTES + at).packed, copy, at);
            }
        },
    );
}
