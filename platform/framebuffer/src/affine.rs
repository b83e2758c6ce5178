//! Draws any quad at all. Each row's span is cut into vectors, and a batch of those goes through three short
//! loops: find the texels' indices, gather them, paint. A lane outside the texture gets a clear texel.

use crate::band::{Band, Piece, advance, update};
use crate::colors::{Colors, MAX_LANES, first_lanes, lane_numbers, lanes};
use crate::filters::{neighbours, weights};
use crate::paint::{Any, Paint};
use crate::texels;
use brimful_engine::platform::{Filter, Quad, Source};
use fearless_simd::prelude::*;

/// The vectors in a batch: enough that a loop's stores have landed before the next loop reads them.
const BATCH_VECTORS: usize = 32;

/// One vector of a span.
#[derive(Clone, Copy, Default)]
struct Vector {
    /// The index of its first pixel.
    at: u32,
    /// The pixels from there to the end of the span.
    remaining: u32,
    /// `(u, v)` at its first pixel.
    origin: [i32; 2],
}

/// Working space, set up once for many quads.
pub struct Batch<S: Simd> {
    vectors: [Vector; BATCH_VECTORS],
    inside: [S::mask32s; BATCH_VECTORS],
    /// For each lane, an index into the texture and then the texel there.
    slots: Slots,
}

#[repr(align(64))]
struct Slots([u32; BATCH_VECTORS * MAX_LANES]);

impl<S: Simd> Batch<S> {
    /// An empty batch.
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self {
            vectors: [Vector::default(); BATCH_VECTORS],
            inside: [S::mask32s::splat(simd, false); BATCH_VECTORS],
            slots: Slots([0; BATCH_VECTORS * MAX_LANES]),
        }
    }
}

/// Where a texel coordinate enters and leaves the texture on each row, in 65,536ths of a pixel. These err
/// outwards, and the lanes are tested one by one.
struct Crossings {
    enter: i64,
    leave: i64,
    slope: i64,
}

impl Crossings {
    fn new(start: i32, step_x: i32, step_y: i32, size: u16, rows: u32) -> Self {
        if step_x == 0 {
            return Self { enter: 0, leave: i64::from(u32::MAX), slope: 0 };
        }
        let pixels = |distance: i64| (distance << 16) / i64::from(step_x);
        let (near, far) = (pixels(-i64::from(start)), pixels((i64::from(size) << 16) - i64::from(start)));
        // Each division is out by less than one, and the slope's error adds up.
        let error = i64::from(rows) + 1;
        Self { enter: near.min(far) - error, leave: near.max(far) + error, slope: pixels(-i64::from(step_y)) }
    }

    #[inline(always)]
    fn next_row(&mut self) -> (i64, i64) {
        let row = (self.enter, self.leave);
        self.enter += self.slope;
        self.leave += self.slope;
        row
    }
}

/// Draws `piece` of `quad`.
#[inline(never)]
pub fn draw<S: Simd>(simd: S, band: &mut Band<'_>, batch: &mut Batch<S>, quad: &Quad, piece: Piece) {
    let [mut across, mut down] = [0, 1].map(|axis| {
        Crossings::new(
            piece.origin[axis],
            quad.step_x[axis],
            quad.step_y[axis],
            quad.size[axis],
            piece.height,
        )
    });
    let bilinear = quad.style.filter() == Filter::Bilinear && quad.style.source() != Source::Solid;
    let capacity = if bilinear {
        BATCH_VECTORS.min(BATCH_VECTORS * MAX_LANES / 4 / lanes::<S>())
    } else {
        BATCH_VECTORS
    };
    let mut count = 0;
    for row in 0..piece.height {
        let (u, v) = (across.next_row(), down.next_row());
        let mut left = ((u.0.max(v.0) + 0xffff) >> 16).clamp(0, piece.width.into()) as u32;
        let right = ((u.1.min(v.1) >> 16) + 1).clamp(0, piece.width.into()) as u32;
        let start = piece.below(row, quad);
        let at = start.top * band.stride() + start.left;
        while left < right {
            let origin = [0, 1].map(|axis| advance(start.origin[axis], quad.step_x[axis], left));
            batch.vectors[count] = Vector { at: at + left, remaining: right - left, origin };
            left += lanes::<S>() as u32;
            count += 1;
            if count == capacity {
                flush(simd, band, batch, quad, core::mem::take(&mut count), bilinear);
            }
        }
    }
    flush(simd, band, batch, quad, count, bilinear);
}

/// Finds the texel coordinates of each lane.
struct Map<S: Simd> {
    ramps: [S::i32s; 2],
    size: [S::u32s; 2],
}

impl<S: Simd> Map<S> {
    #[inline(always)]
    fn new(simd: S, quad: &Quad) -> Self {
        Self {
            ramps: [lane_numbers(simd) * quad.step_x[0], lane_numbers(simd) * quad.step_x[1]],
            size: [S::u32s::splat(simd, quad.size[0].into()), S::u32s::splat(simd, quad.size[1].into())],
        }
    }

    #[inline(always)]
    fn coordinates(&self, vector: &Vector) -> [S::i32s; 2] {
        [self.ramps[0] + vector.origin[0], self.ramps[1] + vector.origin[1]]
    }

    /// The index of each lane's nearest texel, and which lanes have one.
    #[inline(always)]
    fn nearest(&self, simd: S, vector: &Vector) -> (S::u32s, S::mask32s) {
        let [u, v] = self.coordinates(vector);
        let [column, row]: [S::u32s; 2] = [(u >> 16).bitcast(), (v >> 16).bitcast()];
        let inside =
            first_lanes(simd, vector.remaining) & column.simd_lt(self.size[0]) & row.simd_lt(self.size[1]);
        (inside.select(row * self.size[0] + column, S::u32s::splat(simd, 0)), inside)
    }
}

/// Draws the first `count` vectors of the batch.
#[inline(never)]
fn flush<S: Simd>(
    simd: S,
    band: &mut Band<'_>,
    batch: &mut Batch<S>,
    quad: &Quad,
    count: usize,
    bilinear: bool,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let map = Map::new(simd, quad);
            let vectors = &batch.vectors[..count];
            let slots = &mut batch.slots.0;
            if bilinear {
                sample_bilinear(simd, band, quad, &map, vectors, &mut batch.inside, slots);
            } else {
                let slots = &mut slots[..count * lanes::<S>()];
                for ((vector, inside), slots) in
                    vectors.iter().zip(&mut batch.inside).zip(slots.chunks_exact_mut(lanes::<S>()))
                {
                    let indices;
                    (indices, *inside) = map.nearest(simd, vector);
                    indices.store_slice(slots);
                }
                texels::gather(simd, band.list, quad, slots);
            }
            let paint = Any::new(simd, quad, band.list.matrices);
            for ((vector, inside), slots) in
                vectors.iter().zip(&batch.inside).zip(slots.chunks_exact(lanes::<S>()))
            {
                let src = inside.select(S::u32s::from_slice(simd, slots), S::u32s::splat(simd, 0));
                update(
                    simd,
                    band.pixels,
                    vector.at,
                    #[inline(always)]
                    |dst| paint.apply(Colors::new(src), dst),
                );
            }
        },
    );
}

/// Leaves each vector's filtered texels in `slots`, which must have room for four times as many.
#[inline(always)]
fn sample_bilinear<S: Simd>(
    simd: S,
    band: &Band<'_>,
    quad: &Quad,
    map: &Map<S>,
    vectors: &[Vector],
    inside: &mut [S::mask32s],
    slots: &mut [u32],
) {
    let lanes = lanes::<S>();
    let slots = &mut slots[..vectors.len() * 4 * lanes];
    for ((vector, inside), corners) in vectors.iter().zip(inside).zip(slots.chunks_exact_mut(4 * lanes)) {
        *inside = map.nearest(simd, vector).1;
        let [u, v] = map.coordinates(vector);
        let (columns, rows) = (neighbours::<S>(u, quad.size[0]), neighbours::<S>(v, quad.size[1]));
        for corner in 0..4 {
            (rows[corner / 2] * i32::from(quad.size[0]) + columns[corner % 2])
                .bitcast::<S::u32s>()
                .store_slice(&mut corners[corner * lanes..][..lanes]);
        }
    }
    texels::gather(simd, band.list, quad, slots);
    for (number, vector) in vectors.iter().enumerate() {
        let [u, v] = map.coordinates(vector);
        let (across, down) = (weights::<S>(u), weights::<S>(v));
        let corners = &slots[number * 4 * lanes..][..4 * lanes];
        let mut rows = [Colors::new(across); 2];
        for (row, pair) in rows.iter_mut().zip(corners.chunks_exact(2 * lanes)) {
            let (left, right) =
                (S::u32s::from_slice(simd, &pair[..lanes]), S::u32s::from_slice(simd, &pair[lanes..]));
            *row = Colors::<S>::new(left).mixed(Colors::new(right), across);
        }
        rows[0].mixed(rows[1], down).packed.store_slice(&mut slots[number * lanes..][..lanes]);
    }
}
