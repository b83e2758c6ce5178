//! Puts laid-out text on a canvas: its shadow, then its outline, then its letters.
//!
//! Only glyphs that reach the screen go on the text stack, and lines that cannot reach it are not walked.

use super::cache::Shape;
use super::face::{Face, Strike};
use super::layout::{Layout, Line, Pen, Placed, letter_offsets};
use super::{Align, TextStyle, VerticalAlign};
use crate::graphics::Canvas;
use crate::graphics::geometry::first_pixel;
use crate::platform::{Color, Coverage, Filter, Format};
use glam::{Affine2, Mat2, Vec2, vec2};

/// The widest outline, in a glyph's stored pixels. Making one takes time in proportion to its square.
const MAX_RADIUS: f32 = 32.0;

/// One block of text on its way to the screen.
struct Block<'a> {
    layout: &'a Layout<'a>,
    text: &'a str,
    /// How many bytes of the text show.
    shown: usize,
    align: Align,
    /// From the text's own pixels to the screen's.
    to_screen: Affine2,
    /// Screen pixels for each of the text's, along its longer axis.
    zoom: f32,
    /// Neither turned nor stretched, so that glyphs can sit on whole pixels.
    is_upright: bool,
    /// The corners of the box, in the text's pixels, outside which a pen draws nothing on the screen.
    seen: [Vec2; 2],
}

/// One of the three times that the text is painted.
#[derive(Clone, Copy)]
struct Coat {
    /// Of the top of the first line.
    start: Vec2,
    color: Color,
    /// If only the letters' silhouette is painted, how many pixels it is grown by.
    spread: Option<u8>,
}

impl Canvas<'_> {
    /// Paints the first `letters` of `text`, or all of it. `placement` is in the canvas's present space.
    pub(super) fn paint_text(
        &mut self,
        text: &str,
        placement: Affine2,
        style: &TextStyle,
        letters: Option<u32>,
    ) {
        let Some(layout) = &Layout::new(self.supplies.assets, style, self.supplies.warnings) else { return };
        let axes = placement.matrix2 * self.projection.zoom;
        let is_upright = axes.x_axis.x > 0.0 && axes == Mat2::from_diagonal(Vec2::splat(axes.x_axis.x));
        let origin = self.projection.to_screen(placement.translation);
        let to_screen =
            Affine2 { matrix2: axes, translation: if is_upright { snapped(origin) } else { origin } };
        if style.color.a == 0 || !to_screen.is_finite() || !axes.determinant().is_normal() {
            return;
        }
        let shadow = Vec2::from_array(style.shadow.map(f32::from));
        // An outline is at least one of a bitmap's pixels wide, however large those are.
        let outline = if style.outline > 0 { f32::from(style.outline) + layout.faces[0].size() } else { 0.0 };
        let margin = shadow.abs() + layout.reach() + outline + 1.0;
        let [least, most] = bounds(to_screen.inverse(), self.size());
        let seen = [least - margin, most + margin];
        let anchor = style.anchor();
        let largest = layout.largest_size(text.len());
        if (largest * -anchor).cmpgt(seen[1]).any() || (largest * (1.0 - anchor)).cmplt(seen[0]).any() {
            return;
        }

        let shown =
            letters.and_then(|letters| letter_offsets(text).nth(letters as usize)).unwrap_or(text.len());
        let zoom = if is_upright { axes.x_axis.x } else { axes.x_axis.length().max(axes.y_axis.length()) };
        let block = Block { layout, text, shown, align: style.align, to_screen, zoom, is_upright, seen };
        let start = match style.vertical_align {
            VerticalAlign::Top => Vec2::ZERO,
            _ => vec2(0.0, -libm::floorf(layout.height(layout.lines(text).count() as u32) * anchor.y)),
        };
        let faded = |color: Color| color.with_alpha(Color::mul(color.a, style.color.a));
        if style.shadow != [0; 2] {
            block.paint(
                self,
                Coat { start: start + shadow, color: faded(style.shadow_color), spread: Some(style.outline) },
            );
        }
        if style.outline > 0 {
            block.paint(self, Coat { start, color: faded(style.outline_color), spread: Some(style.outline) });
        }
        block.paint(self, Coat { start, color: style.color, spread: None });
    }
}

impl Block<'_> {
    fn paint(&self, canvas: &mut Canvas<'_>, coat: Coat) {
        let mut baseline = coat.start.y + self.layout.ascent;
        for line in self.layout.lines(self.text) {
            if baseline > self.seen[1].y || line.offset >= self.shown {
                break;
            }
            if baseline >= self.seen[0].y {
                let indent = match self.align {
                    Align::Left => 0.0,
                    align => libm::floorf(self.layout.width(line) * align as u8 as f32 * 0.5),
                };
                self.paint_line(canvas, line, vec2(coat.start.x - indent, baseline), coat);
            }
            baseline += self.layout.line_step;
        }
    }

    fn paint_line(&self, canvas: &mut Canvas<'_>, line: Line<'_>, start: Vec2, coat: Coat) {
        let shown = &line.text[..line.text.len().min(self.shown - line.offset)];
        let hyphen = (line.hyphenated && shown.len() == line.text.len()).then_some('-');
        let (mut pen, mut current) = (Pen::default(), (0, self.layout.faces[0].strike(self.zoom)));
        for code in shown.chars().chain(hyphen) {
            let Some(Placed { face, letter, is_missing, x }) = self.layout.place(&mut pen, code) else {
                continue;
            };
            let at = vec2(start.x + x, start.y);
            if at.x > self.seen[1].x {
                break;
            }
            if is_missing {
                canvas.supplies.warnings.once("missing glyph", |f| {
                    write!(
                        f,
                        "no font has a glyph for {code:?} in {:?}: add one that does to a list of fonts",
                        line.text
                    )
                });
            }
            if at.x >= self.seen[0].x {
                if face != current.0 {
                    current = (face, self.layout.faces[face].strike(self.zoom));
                }
                self.paint_glyph(canvas, &self.layout.faces[face], &current.1, letter.glyph, at, coat);
            }
        }
    }

    #[inline]
    fn paint_glyph(
        &self,
        canvas: &mut Canvas<'_>,
        face: &Face<'_>,
        strike: &Strike,
        glyph: u32,
        at: Vec2,
        coat: Coat,
    ) {
        let key = strike.key(glyph);
        let stored = canvas.supplies.glyphs.get(key);
        let Some(shape) = stored.map(|stored| stored.shape).or_else(|| face.shape(glyph, strike)) else {
            return;
        };
        let magnification = strike.magnification * shape.magnification();
        let radius = match coat.spread {
            Some(0) => (shape.style.format() == Format::Rgba).then_some(0),
            spread => spread.map(|width| {
                (f32::from(width) * self.zoom / magnification + 0.5).clamp(1.0, MAX_RADIUS) as u8
            }),
        };
        let painted = radius.map_or(shape, |radius| shape.spread(radius));
        let to_screen = self.glyph_to_screen(&painted, magnification, at);
        let offset = match stored {
            Some(stored) if radius.is_none() && canvas.supplies.glyphs.is_counted(&stored) => {
                Some(stored.offset)
            }
            _ => {
                let [least, most] = bounds(to_screen, Vec2::from_array(painted.size.map(f32::from)));
                if !(most.cmpgt(Vec2::ZERO).all() && least.cmplt(canvas.size()).all()) {
                    return;
                }
                let glyphs = &mut *canvas.supplies.glyphs;
                let offset = glyphs
                    .keep(key, &shape, |pixels, raster| face.draw(glyph, strike, &shape, pixels, raster));
                radius.map_or(offset, |radius| glyphs.keep_spread(key, &shape, offset, radius))
            }
        };
        let Some(offset) = offset else { return };
        let is_exact =
            self.is_upright && shape.halvings == 0 && magnification == (magnification as i32) as f32;
        let filter = if is_exact || shape.style.coverage() != Coverage::Soft {
            Filter::Nearest
        } else {
            Filter::Bilinear
        };
        canvas.texture(offset, painted.size, painted.style.with_filter(filter), coat.color, to_screen);
    }

    #[inline]
    fn glyph_to_screen(&self, shape: &Shape, magnification: f32, at: Vec2) -> Affine2 {
        let (matrix2, pen) = match self.is_upright {
            true => (
                Mat2::from_diagonal(Vec2::splat(magnification)),
                self.to_screen.translation + snapped(at * self.zoom),
            ),
            false => {
                (self.to_screen.matrix2 * (magnification / self.zoom), self.to_screen.transform_point2(at))
            }
        };
        Affine2 { matrix2, translation: pen + matrix2 * shape.corner() }
    }
}

/// The nearest whole pixel, chosen as a sprite's is.
#[inline]
fn snapped(point: Vec2) -> Vec2 {
    vec2(first_pixel(point.x) as f32, first_pixel(point.y) as f32)
}

/// The corners of the box around a rectangle from the origin to `size`, once it is mapped.
#[inline]
fn bounds(map: Affine2, size: Vec2) -> [Vec2; 2] {
    let (middle, half) = (map.transform_point2(size * 0.5), map.matrix2.abs() * (size * 0.5));
    [middle - half, middle + half]
}
