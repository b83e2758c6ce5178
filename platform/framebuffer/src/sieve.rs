//! Finds the quads that meet a band. Their tops and bottoms are copied side by side once a frame, so that
//! each band tests a vector of them at a time and never touches the quads that it does not draw.

use crate::band::Band;
use alloc::{boxed::Box, vec};
use brimful_engine::platform::Quad;
use core::ops::Range;
use fearless_simd::prelude::*;

/// Quads are tested in groups, one to each bit of a word.
const GROUP: usize = u64::BITS as usize;

/// There is room for a quad for every so many pixels. A longer list is copied again for each band.
const PIXELS_PER_QUAD: usize = 8;

#[derive(Clone, Copy)]
struct Group {
    /// Which group of the list this is.
    number: Option<usize>,
    tops: [i16; GROUP],
    bottoms: [i16; GROUP],
}

/// The rows of a frame's quads.
pub struct Sieve {
    groups: Box<[Group]>,
}

/// Room for some quads that meet a band.
pub struct Sifted<'a>([&'a Quad; 2 * GROUP]);

impl Sifted<'_> {
    /// An empty one.
    pub fn new() -> Self {
        const BLANK: Quad = bytemuck::must_cast([0u8; size_of::<Quad>()]);
        Self([&BLANK; 2 * GROUP])
    }
}

impl Sieve {
    /// A sieve for a buffer of so many pixels.
    pub fn new(pixels: usize) -> Self {
        let group = Group { number: None, tops: [0; GROUP], bottoms: [0; GROUP] };
        Self { groups: vec![group; (pixels / PIXELS_PER_QUAD / GROUP).clamp(1, 2048)].into() }
    }

    /// Forgets the last list.
    pub fn start_frame(&mut self) {
        self.groups.iter_mut().for_each(|group| group.number = None);
    }

    /// Takes quads off the start of `range`, and returns those that meet the band, back to front.
    #[inline(always)]
    pub fn take_first<'a, 's, S: Simd>(
        &mut self,
        simd: S,
        band: &Band<'a>,
        range: &mut Range<usize>,
        sifted: &'s mut Sifted<'a>,
    ) -> Option<&'s [&'a Quad]> {
        let mut count = 0;
        while range.start < range.end && count <= GROUP {
            let part = range.start..range.end.min((range.start + 1).next_multiple_of(GROUP));
            range.start = part.end;
            let (quads, mut bits) = self.test(simd, band, part);
            while bits != 0 {
                sifted.0[count] = &quads[bits.trailing_zeros() as usize];
                bits &= bits - 1;
                count += 1;
            }
        }
        (count > 0).then(|| &sifted.0[..count])
    }

    /// Takes quads off the end of `range`, and returns those that meet the band, front to back.
    #[inline(always)]
    pub fn take_last<'a, 's, S: Simd>(
        &mut self,
        simd: S,
        band: &Band<'a>,
        range: &mut Range<usize>,
        sifted: &'s mut Sifted<'a>,
    ) -> Option<&'s [&'a Quad]> {
        let mut count = 0;
        while range.start < range.end && count <= GROUP {
            let part = range.start.max((range.end - 1) / GROUP * GROUP)..range.end;
            range.end = part.start;
            let (quads, mut bits) = self.test(simd, band, part);
            while bits != 0 {
                sifted.0[count] = &quads[bits.ilog2() as usize];
                bits ^= 1 << bits.ilog2();
                count += 1;
            }
        }
        (count > 0).then(|| &sifted.0[..count])
    }

    /// The quads in `part`, which is within one group, and a bit for each that meets the band.
    #[inline(always)]
    fn test<'a, S: Simd>(&mut self, simd: S, band: &Band<'a>, part: Range<usize>) -> (&'a [Quad], u64) {
        let number = part.start / GROUP;
        let group = &mut self.groups[number.min(self.groups.len() - 1)];
        if group.number != Some(number) {
            group.fill(number, &band.list.quads[number * GROUP..]);
        }
        let lanes = S::i16s::LEN;
        let mut bits = 0;
        for at in (0..GROUP).step_by(lanes) {
            let above = S::i16s::from_slice(simd, &group.tops[at..at + lanes]).simd_lt(band.bottom as i16);
            let below = S::i16s::from_slice(simd, &group.bottoms[at..at + lanes]).simd_gt(band.top as i16);
            bits |= (above & below).to_bitmask() << at;
        }
        let wanted = u64::MAX >> (GROUP - part.len());
        (&band.list.quads[part.clone()], bits >> (part.start % GROUP) & wanted)
    }
}

impl Group {
    /// Out of line, so that it is not compiled into slow gather instructions.
    #[inline(never)]
    fn fill(&mut self, number: usize, quads: &[Quad]) {
        self.number = Some(number);
        for ((top, bottom), quad) in self.tops.iter_mut().zip(&mut self.bottoms).zip(quads) {
            (*top, *bottom) = (quad.bounds.top as i16, quad.bounds.bottom as i16);
        }
    }
}
