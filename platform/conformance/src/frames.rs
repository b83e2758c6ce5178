//! Draw lists that each show one part of the drawing rules, so that a failure says which.

use crate::{SCREEN, SPRITE_BYTES, TEXT_BYTES};
use brimful_engine::platform::{
    Blend, Color, ColorMatrix, ColorSwap, Coverage, DrawList, Filter, Format, Palette, Quad, ScreenBox,
    Source, Style, Texels,
};
use core::ops::Range;

const SIZE: [u16; 2] = [7, 5];
const TEXELS: usize = SIZE[0] as usize * SIZE[1] as usize;

/// Quads are laid out in a grid of cells this large. The last column and row are cut off by the screen.
const CELL: [u16; 2] = [9, 8];
const COLUMNS: u16 = SCREEN.width.div_ceil(CELL[0]);

/// Where a texture is, and how it is read.
type Texture = (usize, Style);

const OPAQUE: Texture = (0, Style::new(Source::Sprites, Format::Rgba, Coverage::Opaque));
const CUTOUT: Texture = (140, Style::new(Source::Sprites, Format::Rgba, Coverage::Cutout));
const SOFT: Texture = (280, Style::new(Source::Sprites, Format::Rgba, Coverage::Soft));
const INDEXED: Texture = (700, Style::new(Source::Sprites, Format::Indexed, Coverage::Cutout));
const MASK: Texture = (801, Style::new(Source::Sprites, Format::Alpha, Coverage::Soft));
const GLYPH: Texture = (3, Style::new(Source::Text, Format::Alpha, Coverage::Soft));
const EMOJI: Texture = (372, Style::new(Source::Text, Format::Rgba, Coverage::Cutout));
const SOLID: Texture = (0, Style::new(Source::Solid, Format::Rgba, Coverage::Opaque));
const ALL: [Texture; 8] = [OPAQUE, CUTOUT, SOFT, INDEXED, MASK, GLYPH, EMOJI, SOLID];

const ONE: i32 = Quad::ONE;
const UPRIGHT: [[i32; 2]; 2] = [[ONE, 0], [0, ONE]];
const TURNED: [[i32; 2]; 2] = [[56_756, -32_768], [32_768, 56_756]];

const MATRICES: [ColorMatrix; 2] = [
    ColorMatrix([[0, 256, 0, 0], [0, 0, 256, 0], [256, 0, 0, 0]]),
    ColorMatrix([[400, -90, 30, 20], [-256, 0, 0, 256], [77, 150, 29, -40]]),
];
const SWAPS: [&[ColorSwap]; 2] = [
    &[ColorSwap { from: color(1), to: color(2) }, ColorSwap { from: color(2), to: color(1) }],
    &[ColorSwap { from: color(4), to: Color::CLEAR }],
];

/// An opaque colour unlike its neighbours.
const fn color(number: usize) -> Color {
    Color::hex((number as u32 + 1).wrapping_mul(0x9e37_79b9) >> 8)
}

/// What a draw list borrows. The stacks are words, to be aligned.
pub struct Frame {
    quads: heapless::Vec<Quad, 32>,
    grade: Option<ColorMatrix>,
    sprites: [u32; SPRITE_BYTES / 4],
    text: [u32; TEXT_BYTES / 4],
    changed: [Range<usize>; 2],
}

impl Frame {
    /// Every texture, and no quad.
    pub fn new() -> Self {
        let changed = [SPRITE_BYTES, TEXT_BYTES].map(|bytes| 0..bytes - Texels::SLACK_BYTES);
        let mut frame =
            Self { quads: heapless::Vec::new(), grade: None, sprites: [0; _], text: [0; _], changed };
        let cut_out = |place: usize| if place.is_multiple_of(3) { Color::CLEAR } else { color(place) };
        frame.paint(OPAQUE, color);
        frame.paint(CUTOUT, cut_out);
        frame.paint(EMOJI, cut_out);
        frame.paint(SOFT, |place| color(place).with_alpha(place as u8 * 7).premultiplied());
        frame.paint(MASK, |place| Color::CLEAR.with_alpha(255 - place as u8 * 7));
        frame.paint(GLYPH, |place| Color::CLEAR.with_alpha(place as u8 * 7));
        // An indexed texture follows its header, its anchor and here its palette.
        let (anchor, palette) = (INDEXED.0 - 8, INDEXED.0 - 8 - 4 * TEXELS);
        frame.paint((palette, CUTOUT.1), cut_out);
        frame.paint(INDEXED, |place| Color::CLEAR.with_alpha((place * 11 % TEXELS) as u8));
        let header = Palette::header(anchor, INDEXED.0, TEXELS as u8 - 1).unwrap_or_default();
        frame.sprites[anchor / 4..][..2]
            .copy_from_slice(&[(palette as u32).to_le(), u32::from_ne_bytes(header)]);
        frame
    }

    /// Writes a texture, and gives where. One of a byte a texel takes each colour's alpha.
    fn paint(&mut self, (offset, style): Texture, texel_at: impl Fn(usize) -> Color) -> Range<usize> {
        let stack = if style.source() == Source::Text { &mut self.text[..] } else { &mut self.sprites[..] };
        let size = style.format().texel_bytes();
        let range = offset..offset + TEXELS * size;
        for (place, texel) in
            bytemuck::cast_slice_mut::<_, u8>(stack)[range.clone()].chunks_mut(size).enumerate()
        {
            texel.copy_from_slice(&bytemuck::bytes_of(&texel_at(place))[4 - size..]);
        }
        range
    }

    /// Rewrites one texture of each stack, and says that nothing else has changed.
    pub fn change_texels(&mut self) {
        self.changed = [CUTOUT, EMOJI].map(|texture| self.paint(texture, |place| color(place + 100)));
    }

    /// Puts a quad in the next cell, with the middle of its texture near that of the cell.
    fn add(&mut self, (offset, style): Texture, [step_x, step_y]: [[i32; 2]; 2]) -> &mut Quad {
        let cell = self.quads.len() as u16;
        let (left, top) = (cell % COLUMNS * CELL[0], cell / COLUMNS * CELL[1]);
        let (right, bottom) = (SCREEN.width.min(left + CELL[0]), SCREEN.height.min(top + CELL[1]));
        let origin = [0, 1].map(|axis| i32::from(SIZE[axis]) * ONE / 2 - 4 * step_x[axis] - 3 * step_y[axis]);
        let (bounds, offset) = (ScreenBox { left, top, right, bottom }, offset as u32);
        let tint = Color::WHITE;
        self.quads.extend([Quad {
            bounds,
            origin,
            step_x,
            step_y,
            offset,
            size: SIZE,
            tint,
            style,
            matrix: 0,
        }]);
        &mut self.quads[usize::from(cell)]
    }

    pub fn list(&self) -> DrawList<'_> {
        DrawList {
            width: SCREEN.width,
            height: SCREEN.height,
            background: Color::hex(0x4080a0),
            quads: &self.quads,
            matrices: &MATRICES,
            swaps: &SWAPS,
            grade: self.grade,
            sprites: Texels { bytes: bytemuck::cast_slice(&self.sprites), changed: self.changed[0].clone() },
            text: Texels { bytes: bytemuck::cast_slice(&self.text), changed: self.changed[1].clone() },
        }
    }
}

/// Later boxes cover earlier ones, and the last reach the screen's edges.
pub fn boxes(frame: &mut Frame) {
    for number in 0..24 {
        let quad = frame.add(SOLID, [[0; 2]; 2]);
        quad.tint = color(number);
        quad.bounds.left -= quad.bounds.left.min(2);
        quad.bounds.top += number as u16 % 3;
    }
}

pub fn formats(frame: &mut Frame) {
    ALL.into_iter().for_each(|texture| _ = frame.add(texture, UPRIGHT));
}

pub fn transforms(frame: &mut Frame) {
    let flips = [[[-ONE, 0], [0, ONE]], [[ONE, 0], [0, -ONE]], [[0, ONE], [-ONE, 0]]];
    for steps in flips.into_iter().chain([[[26_214, 0], [0, 26_214]], [[2 * ONE, 0], [0, ONE]], TURNED]) {
        [OPAQUE, CUTOUT, INDEXED, EMOJI].into_iter().for_each(|texture| _ = frame.add(texture, steps));
    }
}

pub fn blends(frame: &mut Frame) {
    for blend in [Blend::Normal, Blend::Add, Blend::Multiply] {
        for (number, (offset, style)) in ALL.into_iter().enumerate() {
            let tint = color(number).with_alpha([255, 130][number % 2]).premultiplied();
            frame.add((offset, style.with_blend(blend)), UPRIGHT).tint = tint;
        }
    }
}

pub fn filters(frame: &mut Frame) {
    for steps in [[[40_000, 0], [0, 30_000]], TURNED] {
        for (offset, style) in ALL {
            frame.add((offset, style.with_filter(Filter::Bilinear)), steps);
        }
    }
}

pub fn recolorings(frame: &mut Frame) {
    for (offset, style) in [OPAQUE, INDEXED, SOFT] {
        for (matrix, swap) in [(1, 0), (2, 0), (0, 1), (0, 2), (1, 1)] {
            frame.add((offset, style.with_swap(swap, Coverage::Cutout)), UPRIGHT).matrix = matrix;
        }
    }
}

/// Nothing is translucent, since a grade would magnify a GPU's rounding.
pub fn grade(frame: &mut Frame) {
    [OPAQUE, CUTOUT, INDEXED].into_iter().for_each(|texture| _ = frame.add(texture, UPRIGHT));
    frame.grade = Some(MATRICES[1]);
}
