//! Paints a frame at another size: its corners as they are, and its edges and centre stretched.
//!
//! Neighbouring pieces work out the pixel at which they meet from the same number, and every quad keeps inside
//! its own piece of the texture. So there is no gap and no overlap at any position, zoom or angle. A turned
//! piece has no straight screen edges to share, and is painted a row of pixels at a time.

use super::Canvas;
use crate::assets::Frame;
use crate::platform::{Quad, ScreenBox};
use core::ops::Range;
use glam::{Affine2, DAffine2, DVec2, Vec2};

/// One of the three columns or rows of a nine-slice, less whatever was trimmed from it.
#[derive(Clone)]
struct Band {
    /// In the stored pixels.
    texels: Range<i32>,
    /// In the stretched frame.
    covers: Range<f64>,
}

impl Band {
    /// The 16.16 texel coordinate for a point of the stretched frame.
    fn texel_at(&self, point: f64) -> i32 {
        let share = (point - self.covers.start) / (self.covers.end - self.covers.start);
        let [first, end] = [self.texels.start, self.texels.end].map(|texel| texel * Quad::ONE);
        first + ((share * f64::from(end - first) + 0.5) as i32).clamp(0, end - first - 1)
    }

    /// The first texel coordinate and the step of `count` pixels, whose centres lie at `start + slope * pixel`.
    fn run(&self, start: f64, slope: f64, pixels: &Range<u16>) -> (i32, i32) {
        let [first, last] =
            [pixels.start, pixels.end - 1].map(|pixel| self.texel_at(start + slope * f64::from(pixel)));
        let steps = i32::from(pixels.end - 1 - pixels.start).max(1);
        // Rounding up keeps a centre that lies exactly between two texels in the later one.
        let step = (last - first + steps - 1).div_euclid(steps);
        let overshoots =
            !(self.texels.start * Quad::ONE..self.texels.end * Quad::ONE).contains(&(first + step * steps));
        (first, step - i32::from(overshoots))
    }

    /// Which of `pixels` have their centres in the band, when those lie at `start + slope * pixel`.
    fn pixels(&self, start: f64, slope: f64, pixels: Range<u16>) -> Range<u16> {
        if slope == 0.0 {
            return if self.covers.contains(&start) { pixels } else { 0..0 };
        }
        let [a, b] = [self.covers.start, self.covers.end].map(|edge| {
            let pixel = (edge - start) / slope;
            let pixel = if slope > 0.0 { libm::ceil(pixel - TIE) } else { libm::floor(pixel + TIE) + 1.0 };
            (pixel as u16).clamp(pixels.start, pixels.end)
        });
        a.min(b)..a.max(b)
    }
}

/// A pixel's centre this close to an edge is on it.
const TIE: f64 = 1e-6;

/// Borders that do not fit in `length` shrink together.
fn bands(frame: &Frame, axis: usize, length: f64) -> impl Iterator<Item = Band> + Clone {
    let (full, trim) = (i32::from(frame.full_size[axis]), i32::from(frame.trim[axis]));
    let near = i32::from(frame.borders[axis]).min(full);
    let far = i32::from(frame.borders[axis + 2]).min(full - near);
    let shrink = (length / f64::from(near + far)).min(1.0);
    let source = [0, near, full - far, full];
    let near_edge = f64::from(near) * shrink;
    let far_edge = if shrink < 1.0 { near_edge } else { length - f64::from(far) };
    let target = [0.0, near_edge, far_edge, length];
    let stored = trim..trim + i32::from(frame.size[axis]);
    (0..3).filter_map(move |band| {
        let (mut from, mut to) = (source[band], source[band + 1]);
        if band == 1 && from == to {
            // Borders that meet leave no centre, so the texel beside their join fills it.
            (from, to) = if near > 0 { (near - 1, near) } else { (0, 1) };
        }
        let (first, end) = (from.max(stored.start), to.min(stored.end));
        let place = |texel: i32| {
            let share = f64::from(texel - from) / f64::from(to - from);
            target[band] * (1.0 - share) + target[band + 1] * share
        };
        (first < end && target[band] < target[band + 1])
            .then(|| Band { texels: first - trim..end - trim, covers: place(first)..place(end) })
    })
}

impl Canvas<'_> {
    /// Paints `frame` at `size`. `to_screen` maps from the corner of that, and `texture` has all but geometry.
    pub(super) fn stretched(&mut self, frame: &Frame, size: Vec2, texture: Quad, to_screen: Affine2) {
        let to_frame = to_screen.as_daffine2().inverse() * DAffine2::from_translation(DVec2::splat(0.5));
        if !(to_frame.is_finite() && size.is_finite() && size.cmpgt(Vec2::ZERO).all()) {
            return;
        }
        let (start, across, down) = (to_frame.translation, to_frame.matrix2.x_axis, to_frame.matrix2.y_axis);
        let (width, height) = (self.supplies.screen.width, self.supplies.screen.height);
        let columns: heapless::Vec<Band, 3> = bands(frame, 0, size.x.into()).collect();
        let rows: heapless::Vec<Band, 3> = bands(frame, 1, size.y.into()).collect();
        let pieces = rows.iter().flat_map(|row| columns.iter().map(move |column| (column, row)));
        let mut emit = |xs: Range<u16>, ys: Range<u16>, origin, step_x, step_y| {
            let bounds = ScreenBox { left: xs.start, top: ys.start, right: xs.end, bottom: ys.end };
            self.push(Quad { bounds, origin, step_x, step_y, ..texture });
        };

        if across.y == 0.0 && down.x == 0.0 {
            for (column, row) in pieces {
                let (xs, ys) =
                    (column.pixels(start.x, across.x, 0..width), row.pixels(start.y, down.y, 0..height));
                if !xs.is_empty() && !ys.is_empty() {
                    let ((u, du), (v, dv)) =
                        (column.run(start.x, across.x, &xs), row.run(start.y, down.y, &ys));
                    emit(xs, ys, [u, v], [du, 0], [0, dv]);
                }
            }
            return;
        }
        let corner_ys =
            [Vec2::ZERO, size.with_x(0.0), size.with_y(0.0), size].map(|it| to_screen.transform_point2(it).y);
        let top = corner_ys.into_iter().fold(f32::INFINITY, f32::min) - 1.0;
        let bottom = corner_ys.into_iter().fold(0.0, f32::max) + 1.0;
        for y in top as u16..height.min(bottom as u16) {
            let start = start + down * f64::from(y);
            for (column, row) in pieces.clone() {
                let xs = row.pixels(start.y, across.y, column.pixels(start.x, across.x, 0..width));
                if !xs.is_empty() {
                    let ((u, du), (v, dv)) =
                        (column.run(start.x, across.x, &xs), row.run(start.y, across.y, &xs));
                    emit(xs, y..y + 1, [u, v], [du, dv], [0, 0]);
                }
            }
        }
    }
}
