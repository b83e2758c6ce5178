//! Finds the quads that meet a band. Their tops and bottoms are copied side by side once a frame, so that
//! each band tests a vector of them at a time and never touches the quads that it does not draw.

use crate::band::Band;
use crate::instructions::prefetch;
use alloc::{boxed::Box, vec};
use brimful_engine::platform::Quad;
use core::ops::Range;
use fearless_simd::prelude::*;

/// How many quads are sifted at a time.
const GROUP: usize = 256;

/// There is room for a quad for every so many pixels. A longer list is copied again for each band.
const PIXELS_PER_QUAD: usize = 8;

const MOST_GROUPS: usize = 512;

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

/// Room for the quads of a group that meet a band.
pub struct Sifted<'a> {
    places: [i16; GROUP],
    quads: [&'a Quad; GROUP],
}

impl Sifted<'_> {
    /// An empty one.
    pub fn new() -> Self {
        const BLANK: Quad = bytemuck::must_cast([0u8; size_of::<Quad>()]);
        Self { places: [0; GROUP], quads: [&BLANK; GROUP] }
    }
}

/// Cuts a range of quads into parts that can be [sifted](Sieve::sift).
pub fn parts(quads: Range<usize>) -> impl DoubleEndedIterator<Item = Range<usize>> {
    (quads.start / GROUP..if quads.is_empty() { 0 } else { quads.end.div_ceil(GROUP) })
        .map(move |number| quads.start.max(number * GROUP)..quads.end.min((number + 1) * GROUP))
}

impl Sieve {
    /// A sieve for a buffer of so many pixels.
    pub fn new(pixels: usize) -> Self {
        let group = Group { number: None, tops: [0; GROUP], bottoms: [0; GROUP] };
        Self { groups: vec![group; (pixels / PIXELS_PER_QUAD / GROUP).clamp(1, MOST_GROUPS)].into() }
    }

    /// Forgets the last list.
    pub fn start_frame(&mut self) {
        self.groups.iter_mut().for_each(|group| group.number = None);
    }

    /// The quads in one of [`parts`] that meet the band, in order.
    #[inline(always)]
    pub fn sift<'a, 's, S: Simd>(
        &mut self,
        simd: S,
        band: &Band<'a>,
        part: Range<usize>,
        sifted: &'s mut Sifted<'a>,
    ) -> &'s [&'a Quad] {
        let number = part.start / GROUP;
        let (quads, first) = (&band.list.quads[number * GROUP..], part.start % GROUP);
        let group = &mut self.groups[number.min(self.groups.len() - 1)];
        if group.number != Some(number) {
            group.fill(number, quads);
        }
        let lanes = S::i16s::LEN;
        let lane_numbers = S::i16s::from_fn(simd, |lane| lane as i16);
        let mut count = 0;
        for at in (0..first + part.len()).step_by(lanes) {
            let places = lane_numbers + at as i16;
            let meet = S::i16s::from_slice(simd, &group.tops[at..at + lanes]).simd_lt(band.bottom as i16)
                & S::i16s::from_slice(simd, &group.bottoms[at..at + lanes]).simd_gt(band.top as i16)
                & places.simd_ge(first as i16)
                & places.simd_lt((first + part.len()) as i16);
            places.compress(meet).store_slice(&mut sifted.places[count..count + lanes]);
            count += meet.to_bitmask().count_ones() as usize;
        }
        for (slot, &place) in sifted.quads.iter_mut().zip(&sifted.places[..count]) {
            *slot = &quads[place as usize];
            prefetch(simd, &slot.bounds);
            prefetch(simd, &slot.matrix);
        }
        &sifted.quads[..count]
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
