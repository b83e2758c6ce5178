//! Makes glyph pixels: fills an outline, and spreads a glyph to make its border.
//!
//! The rasteriser is small and made at boot. A glyph that is larger is filled a band of rows at a time.

use super::cache::Shape;
use crate::assets::font::Outlines;
use crate::platform::{Coverage, Format, Source, Style};
use ab_glyph_rasterizer::{Rasterizer, point};
use glam::{Vec2, vec2};
use ttf_parser::OutlineBuilder;

/// How many pixels the rasteriser holds, at four bytes each.
const BAND_PIXELS: usize = 1024;

/// No stored pixel is further than this from the pen, so that one row always fits the rasteriser. A larger
/// glyph is stored at a fraction of its size, and magnified.
const MAX_REACH: f32 = (BAND_PIXELS / 2 - 2) as f32;

/// Rounding must not take an edge left of the first pixel, or the rasteriser drops it and spoils the rest.
const LEAST_X: f32 = 1.0 / 1024.0;

/// An outline of more pieces than this is taken to be damaged.
const MAX_SEGMENTS: u32 = 1 << 14;

#[derive(Debug)]
pub(super) struct Raster(Rasterizer);

impl Raster {
    pub fn new() -> Self {
        Self(Rasterizer::new(BAND_PIXELS, 1))
    }

    /// The box of a glyph's pixels, at `scale` pixels for each of the font's units.
    pub fn shape(font: &Outlines<'_>, glyph: u32, scale: f32) -> Option<Shape> {
        let (mut least, mut most, mut segments) = (Vec2::INFINITY, Vec2::NEG_INFINITY, 0u32);
        trace(font, glyph, scale, |points| {
            points.iter().for_each(|&point| (least, most) = (least.min(point), most.max(point)));
            segments = segments.saturating_add(1);
        })?;
        let reach = least.abs().max(most.abs()).max_element();
        let halvings = (0..32).find(|&halvings| reach / (1u32 << halvings) as f32 <= MAX_REACH)?;
        let divisor = (1u32 << halvings) as f32;
        let (corner, far) = ((least / divisor).floor(), (most / divisor).ceil());
        (segments <= MAX_SEGMENTS && far.cmpgt(corner).all()).then(|| Shape {
            size: (far - corner).to_array().map(|side| side as u16),
            corner: corner.to_array().map(|edge| edge as i16),
            style: Style::new(Source::Text, Format::Alpha, Coverage::Soft),
            halvings,
        })
    }

    /// Fills the pixels of the `shape` that [`Raster::shape`] gave.
    pub fn fill(&mut self, font: &Outlines<'_>, glyph: u32, scale: f32, shape: &Shape, pixels: &mut [u8]) {
        // An edge on a row's right side spills into the next pixel, which must not be in the next row.
        let (width, stride) = (usize::from(shape.size[0]), usize::from(shape.size[0]) + 1);
        let (rasterizer, band_rows) = (&mut self.0, BAND_PIXELS / stride);
        for (index, band) in pixels.chunks_mut(band_rows * width).enumerate() {
            let (rows, corner) = (band.len() / width, shape.corner() + vec2(0.0, (index * band_rows) as f32));
            let place = |at: Vec2| point((at.x - corner.x).clamp(LEAST_X, width as f32), at.y - corner.y);
            rasterizer.reset(stride, rows);
            trace(font, glyph, scale / shape.magnification(), |points| match *points {
                _ if points.iter().all(|at| at.y <= corner.y)
                    || points.iter().all(|at| at.y >= corner.y + rows as f32) => {}
                [a, b] => rasterizer.draw_line(place(a), place(b)),
                [a, b, c] => rasterizer.draw_quad(place(a), place(b), place(c)),
                [a, b, c, d] => rasterizer.draw_cubic(place(a), place(b), place(c), place(d)),
                _ => {}
            });
            let (mut x, mut slots) = (0, band.iter_mut());
            rasterizer.for_each_pixel(|_, coverage| {
                if x < width
                    && let Some(slot) = slots.next()
                {
                    *slot = (coverage * 255.0 + 0.5) as u8;
                }
                x = if x == width { 0 } else { x + 1 };
            });
        }
    }
}

/// Gives `each` the points of every line and curve of a glyph, in pixels with y down.
fn trace(font: &Outlines<'_>, glyph: u32, scale: f32, each: impl FnMut(&[Vec2])) -> Option<()> {
    font.trace(glyph, &mut Tracer { scale: vec2(scale, -scale), start: Vec2::ZERO, pen: Vec2::ZERO, each })
}

struct Tracer<F> {
    scale: Vec2,
    start: Vec2,
    pen: Vec2,
    each: F,
}

impl<F: FnMut(&[Vec2])> Tracer<F> {
    fn segment<const N: usize>(&mut self, points: [Vec2; N]) {
        self.pen = points[N - 1];
        (self.each)(&points.map(|point| point * self.scale));
    }
}

impl<F: FnMut(&[Vec2])> OutlineBuilder for Tracer<F> {
    fn move_to(&mut self, x: f32, y: f32) {
        (self.start, self.pen) = (vec2(x, y), vec2(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.segment([self.pen, vec2(x, y)]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.segment([self.pen, vec2(x1, y1), vec2(x, y)]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.segment([self.pen, vec2(x1, y1), vec2(x2, y2), vec2(x, y)]);
    }

    fn close(&mut self) {
        if self.pen != self.start {
            self.segment([self.pen, self.start]);
        }
    }
}

/// Fills `border`, the zeroed pixels of [`Shape::spread`], with a glyph's opacity grown by `radius` pixels.
pub(super) fn spread(shape: &Shape, pixels: &[u8], radius: u8, border: &mut [u8]) {
    let ([width, height], radius) = (shape.size.map(usize::from), usize::from(radius));
    let (texel_bytes, is_hard) =
        (shape.style.format().texel_bytes(), shape.style.coverage() != Coverage::Soft);
    let alpha_at = |x: usize, y: usize| {
        if x < width && y < height { pixels[(y * width + x + 1) * texel_bytes - 1] } else { 0 }
    };
    for (x, y) in
        (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).filter(|&(x, y)| alpha_at(x, y) > 0)
    {
        let around = [(x, y), (x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        // The pixels on the edge reach further than those inside them.
        let reach = if around.into_iter().all(|(x, y)| alpha_at(x, y) == 255) { 0 } else { radius };
        // A pixel's opacity says how far into it the glyph's edge lies.
        let edge = radius as f32 + f32::from(alpha_at(x, y)) / 255.0;
        for down in radius - reach..=radius + reach {
            let row = &mut border[(y + down) * (width + 2 * radius) + x..];
            for (across, slot) in row.iter_mut().enumerate().take(radius + reach + 1).skip(radius - reach) {
                if *slot < 255 {
                    let squared = across.abs_diff(radius).pow(2) + down.abs_diff(radius).pow(2);
                    let level = ((edge - libm::sqrtf(squared as f32)) * 255.0 + 0.5) as u8;
                    *slot = (*slot).max(if is_hard { u8::from(level >= 128) * 255 } else { level });
                }
            }
        }
    }
}
