//! Collects quads in the frame arena and sorts them back to front.

use crate::memory::{Arena, Columns, Shortfall};
use crate::platform::Quad;

/// Where a quad goes in the order. Quads at the same depth keep the order in which they were painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Depth {
    /// Scene, layer and y, from the most significant bits.
    place: u64,
    creation: u32,
}

impl Depth {
    #[inline]
    pub fn new(scene: usize, layer: i16, y: f32, creation: u32) -> Self {
        // Both flips make signed order the order of unsigned bits. Adding 0 makes -0 equal to it.
        let bits = (y + 0.0).to_bits();
        let (layer, y) = (layer as u16 ^ 1 << 15, if y < 0.0 { !bits } else { bits | 1 << 31 });
        Self { place: (scene as u64) << 48 | u64::from(layer) << 32 | u64::from(y), creation }
    }
}

#[derive(Clone, Copy)]
struct Key {
    place: u64,
    /// The creation number above the quad's index.
    order: u64,
}

impl Key {
    /// As one number, keys compare without a branch.
    #[inline]
    fn rank(&self) -> u128 {
        u128::from(self.place) << 64 | u128::from(self.order)
    }
}

pub(super) struct Quads<'a>(Columns<'a, Quad, Key>);

impl<'a> Quads<'a> {
    pub fn new(frame: &'a Arena) -> Self {
        Self(Columns::new(frame))
    }

    #[inline]
    pub fn push(&mut self, quad: Quad, depth: Depth) {
        self.0.push(
            quad,
            Key { place: depth.place, order: u64::from(depth.creation) << 32 | self.0.len() as u64 },
        );
    }

    pub fn room(&self) -> usize {
        self.0.room()
    }

    /// The quads that fitted, in order, and whether all did.
    pub fn finish(self) -> (&'a [Quad], Result<(), Shortfall>) {
        let (quads, keys, fitted) = self.0.finish();
        if !keys.is_sorted_by_key(Key::rank) {
            keys.sort_unstable_by_key(Key::rank);
            permute(quads, keys);
        }
        (quads, fitted)
    }
}

/// Moves each quad to the place of its key, a cycle at a time, so that no second list is needed.
fn permute(quads: &mut [Quad], keys: &mut [Key]) {
    for start in 0..quads.len() {
        let (first, mut hole) = (quads[start], start);
        loop {
            let source = core::mem::replace(&mut keys[hole].order, hole as u64) as u32 as usize;
            if source == start {
                quads[hole] = first;
                break;
            }
            quads[hole] = quads[source];
            hole = source;
        }
    }
}
