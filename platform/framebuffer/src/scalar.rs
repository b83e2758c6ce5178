//! A rasteriser for a processor with no vectors, on which imitating them costs more than it saves. Plain quads
//! have a short loop for each format, and any other is left to the reference's rules.

use crate::DrawRows;
use crate::reference::{blend, shade};
use brimful_engine::platform::{Blend, Color, DrawList, Filter, Format, Palette, Quad, Source};
use bytemuck::cast_slice;

/// Draws exactly the pixels of [`reference::draw`](crate::reference::draw) one at a time, with no memory of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScalarRasteriser;

impl DrawRows for ScalarRasteriser {
    fn draw_rows(&mut self, list: &DrawList<'_>, top: u16, pixels: &mut [Color]) {
        let (width, bottom) =
            (usize::from(list.width), top + (pixels.len() / usize::from(list.width)) as u16);
        pixels.fill(list.background);
        for quad in list.quads.iter().filter(|quad| quad.bounds.top < bottom && top < quad.bounds.bottom) {
            let (first, end) = (quad.bounds.top.max(top), quad.bounds.bottom.min(bottom));
            let pixels = &mut pixels[usize::from(first - top) * width..usize::from(end - top) * width];
            draw_quad(list, Part { quad, top: first, width, pixels });
        }
        if let Some(grade) = &list.grade {
            let mut graded = once_a_run(|color| grade.apply(color));
            pixels.iter_mut().for_each(|pixel| *pixel = graded(*pixel));
        }
    }
}

/// A quad, and those rows of a band that it meets.
struct Part<'a> {
    quad: &'a Quad,
    top: u16,
    width: usize,
    pixels: &'a mut [Color],
}

fn draw_quad(list: &DrawList<'_>, part: Part<'_>) {
    let (quad, style) = (part.quad, part.quad.style);
    if quad.matrix != 0 || style.swap() != 0 || style.filter() != Filter::Nearest {
        return part.draw_any(|at| shade(list, quad, at));
    }
    let stack = match style.source() {
        Source::Sprites => list.sprites.bytes,
        Source::Text => list.text.bytes,
        Source::Solid => return part.draw_nearest(|_| Color::WHITE),
    };
    let count = usize::from(quad.size[0]) * usize::from(quad.size[1]);
    let texels = &stack[quad.offset as usize..][..count * style.format().texel_bytes()];
    match style.format() {
        Format::Rgba => part.draw_texture(cast_slice(texels), |color| color),
        Format::Alpha => part.draw_texture(texels, |alpha| Color::rgba(alpha, alpha, alpha, alpha)),
        Format::Indexed => {
            let Palette { offset, last } = Palette::of(stack, quad.offset);
            let colors: &[Color] = cast_slice(&stack[offset as usize..][..4 * (usize::from(last) + 1)]);
            part.draw_texture(texels, |index| colors[usize::from(index)]);
        }
    }
}

impl Part<'_> {
    /// Each row of the quad's box, with `(u, v)` at its first pixel.
    #[inline(always)]
    fn rows(&mut self) -> impl Iterator<Item = (&mut [Color], [i32; 2])> {
        let (quad, bounds) = (self.quad, self.quad.bounds);
        self.pixels.chunks_exact_mut(self.width).zip(self.top..).map(move |(row, y)| {
            (&mut row[bounds.left.into()..bounds.right.into()], quad.texel_at(bounds.left, y))
        })
    }

    /// Most of a frame is texture shown pixel for pixel, which is a walk along two rows. Each loop is a function of
    /// its own, to have the registers to itself.
    #[inline(never)]
    fn draw_texture<T: Copy>(mut self, texels: &[T], color_of: impl Fn(T) -> Color) {
        let quad = self.quad;
        if quad.step_x != [Quad::ONE, 0] || quad.tint != Color::WHITE || quad.style.blend() != Blend::Normal {
            return self.draw_nearest(|place| color_of(texels[place]));
        }
        let [width, height] = quad.size.map(usize::from);
        for (row, [u, v]) in self.rows() {
            let (column, line) = ((u >> 16) as isize, (v >> 16) as usize);
            if line < height {
                let line = texels[line * width..][..width].get(column.max(0) as usize..).unwrap_or_default();
                let row = row.get_mut((-column).max(0) as usize..).unwrap_or_default();
                for (pixel, &texel) in row.iter_mut().zip(line) {
                    put(Blend::Normal, color_of(texel), pixel);
                }
            }
        }
    }

    #[inline(always)]
    fn draw_nearest(self, color_at: impl Fn(usize) -> Color) {
        let (tint, [width, height]) = (self.quad.tint, self.quad.size.map(usize::from));
        let is_tinted = tint != Color::WHITE;
        self.draw_any(|[u, v]| {
            // A negative coordinate becomes a huge one.
            let (column, line) = ((u >> 16) as usize, (v >> 16) as usize);
            let color = (column < width && line < height).then(|| color_at(line * width + column))?;
            Some(if is_tinted { color.tinted(tint) } else { color })
        });
    }

    #[inline(never)]
    fn draw_any(mut self, color_at: impl Fn([i32; 2]) -> Option<Color>) {
        let (mode, [step_u, step_v]) = (self.quad.style.blend(), self.quad.step_x);
        for (row, [mut u, mut v]) in self.rows() {
            for pixel in row {
                if let Some(color) = color_at([u, v]) {
                    put(mode, color, pixel);
                }
                (u, v) = (u.wrapping_add(step_u), v.wrapping_add(step_v));
            }
        }
    }
}

#[inline(always)]
fn put(mode: Blend, color: Color, pixel: &mut Color) {
    // As one word, it is one load, one test and one store.
    let word = u32::from_le_bytes(bytemuck::must_cast(color));
    if word >= 0xff00_0000 && mode == Blend::Normal {
        *pixel = bytemuck::must_cast(word.to_le_bytes());
    } else if word != 0 {
        *pixel = blend(mode, bytemuck::must_cast(word.to_le_bytes()), *pixel);
    }
}

/// Neighbouring pixels are mostly alike, so this calls `convert` only when the colour changes.
#[inline(always)]
pub(crate) fn once_a_run<T: Copy>(convert: impl Fn(Color) -> T) -> impl FnMut(Color) -> T {
    let (mut last, mut converted) = (0, convert(Color::CLEAR));
    move |color| {
        let word: u32 = bytemuck::must_cast(color);
        if word != last {
            (last, converted) = (word, convert(color));
        }
        converted
    }
}
