//! The drawing rules, one pixel at a time. Too slow to play on; it is what the fast paths are checked against.

use brimful_engine::platform::{Blend, Color, DrawList, Filter, Format, Palette, Quad, Source};

/// Draws `list` into `pixels`, which holds the whole screen in rows from the top.
pub fn draw(list: &DrawList<'_>, pixels: &mut [Color]) {
    pixels.fill(list.background);
    for_each_fragment(list, |index, quad, src| pixels[index] = blend(quad.style.blend(), src, pixels[index]));
    if let Some(grade) = &list.grade {
        pixels.iter_mut().for_each(|pixel| *pixel = grade.apply(*pixel));
    }
}

/// Counts, for each pixel, the layers above its last opaque one at which a GPU may round differently.
pub fn count_translucent_layers(list: &DrawList<'_>, layers: &mut [u8]) {
    layers.fill(0);
    for_each_fragment(list, |index, quad, src| match (quad.style.blend(), src.a) {
        (Blend::Add, _) | (_, 0) => {}
        (Blend::Normal, 255) => layers[index] = 0,
        _ => layers[index] = layers[index].saturating_add(1),
    });
}

fn for_each_fragment(list: &DrawList<'_>, mut each: impl FnMut(usize, &Quad, Color)) {
    for quad in list.quads {
        for y in quad.bounds.top..quad.bounds.bottom {
            for x in quad.bounds.left..quad.bounds.right {
                if let Some(src) = shade(list, quad, quad.texel_at(x, y)) {
                    each(usize::from(y) * usize::from(list.width) + usize::from(x), quad, src);
                }
            }
        }
    }
}

pub(crate) fn shade(list: &DrawList<'_>, quad: &Quad, [u, v]: [i32; 2]) -> Option<Color> {
    let [width, height] = quad.size.map(i32::from);
    if !(0..width).contains(&(u >> 16)) || !(0..height).contains(&(v >> 16)) {
        return None;
    }
    let fetch = |column: i32, row: i32| {
        let stored = texel(list, quad, row.clamp(0, height - 1) * width + column.clamp(0, width - 1));
        let swap = list.swap_of(quad).iter().find(|swap| swap.from.premultiplied() == stored);
        swap.map_or(stored, |swap| swap.to.premultiplied())
    };
    let sampled = match quad.style.filter() {
        Filter::Nearest => fetch(u >> 16, v >> 16),
        Filter::Bilinear => {
            let (s, t) = (u - 0x8000, v - 0x8000);
            let across = |row| mix(fetch(s >> 16, row), fetch((s >> 16) + 1, row), s >> 8 & 255);
            mix(across(t >> 16), across((t >> 16) + 1), t >> 8 & 255)
        }
    };
    let mixed = match quad.matrix.checked_sub(1) {
        Some(index) => list.matrices[usize::from(index)].apply(sampled),
        None => sampled,
    };
    Some(mixed.tinted(quad.tint))
}

fn texel(list: &DrawList<'_>, quad: &Quad, index: i32) -> Color {
    let stack = match quad.style.source() {
        Source::Sprites => list.sprites.bytes,
        Source::Text => list.text.bytes,
        Source::Solid => return Color::WHITE,
    };
    let format = quad.style.format();
    let bytes = &stack[quad.offset as usize + index as usize * format.texel_bytes()..];
    match format {
        Format::Rgba => Color::rgba(bytes[0], bytes[1], bytes[2], bytes[3]),
        Format::Alpha => Color::rgba(bytes[0], bytes[0], bytes[0], bytes[0]),
        Format::Indexed => {
            let bytes = &stack[Palette::of(stack, quad.offset).offset as usize + usize::from(bytes[0]) * 4..];
            Color::rgba(bytes[0], bytes[1], bytes[2], bytes[3])
        }
    }
}

fn mix(first: Color, second: Color, weight: i32) -> Color {
    channelwise(first, second, |a, b| {
        ((i32::from(a) * (256 - weight) + i32::from(b) * weight + 128) >> 8) as u8
    })
}

#[inline(always)]
pub(crate) fn blend(mode: Blend, src: Color, dst: Color) -> Color {
    let clear = 255 - src.a;
    channelwise(src, dst, |src, dst| match mode {
        Blend::Normal => src.saturating_add(Color::mul(dst, clear)),
        Blend::Add => src.saturating_add(dst),
        Blend::Multiply => Color::mul(dst, src.saturating_add(clear)),
    })
}

#[inline(always)]
fn channelwise(x: Color, y: Color, combine: impl Fn(u8, u8) -> u8) -> Color {
    Color::rgba(combine(x.r, y.r), combine(x.g, y.g), combine(x.b, y.b), combine(x.a, y.a))
}
