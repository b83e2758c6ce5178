//! Filled shapes and outlines, all made of solid quads.

use super::Canvas;
use super::geometry::first_pixel;
use crate::debug::Outline;
use crate::platform::{Color, Coverage, Format, Quad, ScreenBox, Source, Style};
use bytemuck::Zeroable;
use core::f32::consts::TAU;
use core::ops::Range;
use glam::{Affine2, Vec2};

pub(super) const SOLID: Style = Style::new(Source::Solid, Format::Rgba, Coverage::Opaque);

impl Canvas<'_> {
    /// Fills a box from its top left corner.
    pub fn rect(&mut self, corner: Vec2, size: Vec2, color: Color) {
        if let Some([columns, rows]) = self.pixels_of(corner, size) {
            self.fill(columns, rows, color);
        }
    }

    /// Draws the outermost pixels of a box.
    pub fn rect_outline(&mut self, corner: Vec2, size: Vec2, color: Color) {
        let Some([columns, rows]) = self.pixels_of(corner, size) else { return };
        if columns.len() <= 2 || rows.len() <= 2 {
            return self.fill(columns, rows, color);
        }
        for (x, y) in [(columns.start, rows.start), (columns.end - 1, rows.end - 1)] {
            self.fill(columns.clone(), y..y + 1, color);
            self.fill(x..x + 1, rows.start + 1..rows.end - 1, color);
        }
    }

    /// Fills a circle.
    pub fn circle(&mut self, center: Vec2, radius: f32, color: Color) {
        let (center, radius) = (self.projection.to_screen(center), radius * self.projection.zoom);
        self.fill_rows(center.y - radius..center.y + radius, color, |y| {
            let half_width = libm::sqrtf((radius * radius - (y - center.y) * (y - center.y)).max(0.0));
            center.x - half_width..center.x + half_width
        });
    }

    /// Draws the edge of a circle, one pixel wide.
    pub fn circle_outline(&mut self, center: Vec2, radius: f32, color: Color) {
        // Enough sides to stay within half a pixel of the true edge.
        let sides = ((libm::sqrtf(radius * self.projection.zoom) + 1.0) as u32).clamp(2, 32) * 4;
        let corner =
            |index: u32| center + Vec2::from_angle(TAU * (index % sides) as f32 / sides as f32) * radius;
        (0..sides).for_each(|index| self.line(corner(index), corner(index + 1), color));
    }

    /// Fills a triangle. Two that share an edge neither overlap nor leave a gap.
    pub fn triangle(&mut self, corners: [Vec2; 3], color: Color) {
        let mut corners = corners.map(|corner| self.projection.to_screen(corner));
        corners.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let [top, middle, bottom] = corners;
        let x_at = |from: Vec2, to: Vec2, y: f32| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
        self.fill_rows(top.y..bottom.y, color, |y| {
            let (long, short) = (
                x_at(top, bottom, y),
                if y < middle.y { x_at(top, middle, y) } else { x_at(middle, bottom, y) },
            );
            long.min(short)..long.max(short)
        });
    }

    /// Draws a line one pixel wide, from the pixel at `from` to the pixel at `to`, both included.
    pub fn line(&mut self, from: Vec2, to: Vec2, color: Color) {
        let Some([from, to]) = self.visible_part(from, to, 2.0) else { return };
        let (from, to) = (from.floor() + 0.5, to.floor() + 0.5);
        let (span, steps) = (to - from, (to - from).abs().max_element());
        let along = if steps == 0.0 { Vec2::X } else { span / steps };
        // Sheared, not turned, so that there is exactly one pixel for each step along the longer axis.
        let across = if span.x.abs() >= span.y.abs() { Vec2::Y } else { Vec2::X };
        let to_screen = Affine2::from_cols(along, across, from - (along + across) * 0.5);
        self.texture(0, [steps as u16 + 1, 1], SOLID, color, to_screen);
    }

    /// Draws a line of any width, with square ends.
    pub fn thick_line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let width = width * self.projection.zoom;
        let Some([from, to]) = self.visible_part(from, to, width) else { return };
        let across = (to - from).normalize_or_zero().perp() * width;
        // About a texel for each pixel, which is where 16.16 steps are most exact.
        let size = [from.distance(to), width].map(|pixels| pixels.clamp(1.0, 16384.0) as u16);
        let to_screen = Affine2::from_cols(
            (to - from) / f32::from(size[0]),
            across / f32::from(size[1]),
            from - across * 0.5,
        );
        self.texture(0, size, SOLID, color, to_screen);
    }

    /// Draws an outline only if the draw list has room to spare, so that it never causes a shortfall.
    pub(crate) fn spare_outline(&mut self, outline: Outline, color: Color) {
        // Twice the sides of the largest circle, as a long line may be cut in two.
        if self.room() >= 256 {
            self.outline(outline, color);
        }
    }

    pub(crate) fn outline(&mut self, outline: Outline, color: Color) {
        match outline {
            Outline::Line { from, to } => self.line(from, to, color),
            Outline::Rect { corner, size } => self.rect_outline(corner, size, color),
            Outline::Circle { center, radius } => self.circle_outline(center, radius, color),
        }
    }

    /// The columns and rows of a box, cut off just outside the screen.
    fn pixels_of(&self, corner: Vec2, size: Vec2) -> Option<[Range<i32>; 2]> {
        let (a, b) = (self.projection.to_screen(corner), self.projection.to_screen(corner + size));
        let (least, most) = (a.min(b).max(Vec2::splat(-2.0)), a.max(b).min(self.size() + 2.0));
        (!a.is_nan() && !b.is_nan())
            .then(|| [0, 1].map(|axis| first_pixel(least[axis])..first_pixel(most[axis])))
    }

    /// The ends, on the screen, of as much of a line as is within `margin` of it.
    fn visible_part(&self, from: Vec2, to: Vec2, margin: f32) -> Option<[Vec2; 2]> {
        let (from, to) =
            (self.projection.to_screen(from).as_dvec2(), self.projection.to_screen(to).as_dvec2());
        let (span, mut enter, mut leave) = (to - from, 0.0f64, 1.0f64);
        for axis in 0..2 {
            let [a, b] =
                [-margin, self.size()[axis] + margin].map(|edge| (f64::from(edge) - from[axis]) / span[axis]);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
        (span.is_finite() && enter <= leave)
            .then(|| [enter, leave].map(|part| (from + span * part).as_vec2()))
    }

    /// Fills, for each row, the pixels whose centres `span_at` covers. Equal rows share a quad.
    fn fill_rows(&mut self, heights: Range<f32>, color: Color, span_at: impl Fn(f32) -> Range<f32>) {
        let rows = first_pixel(heights.start).max(0)
            ..first_pixel(heights.end).min(self.supplies.screen.height.into());
        let (mut columns, mut top) = (0..0, rows.start);
        for y in rows.clone() {
            let span = span_at(y as f32 + 0.5);
            let next = first_pixel(span.start)..first_pixel(span.end);
            if next != columns {
                self.fill(core::mem::replace(&mut columns, next), core::mem::replace(&mut top, y)..y, color);
            }
        }
        self.fill(columns, top..rows.end, color);
    }

    fn fill(&mut self, columns: Range<i32>, rows: Range<i32>, color: Color) {
        let [left, right] =
            [columns.start, columns.end].map(|x| x.clamp(0, self.supplies.screen.width.into()) as u16);
        let [top, bottom] =
            [rows.start, rows.end].map(|y| y.clamp(0, self.supplies.screen.height.into()) as u16);
        if left < right && top < bottom && color.a > 0 {
            let bounds = ScreenBox { left, top, right, bottom };
            self.push(Quad {
                bounds,
                size: [1, 1],
                style: SOLID,
                tint: color.premultiplied(),
                ..Quad::zeroed()
            });
        }
    }
}
