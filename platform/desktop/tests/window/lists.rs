//! Seeded random draw lists with every style, and the windows to present them in.

use brimful_desktop::{Desktop, DesktopError, RendererChoice, WindowOptions};
use brimful_engine::platform::{
    AfterOpening, Blend, Color, ColorMatrix, ColorSwap, Coverage, DrawList, FileError, Files, Filter, Format,
    Palette, Picture, Quad, Scaling, Screen, ScreenBox, SoundFile, Source, Style, Texels,
};
use fastrand::Rng;
use std::ops::Range;

/// Odd sides, so that no row is aligned.
pub const SCREEN: Screen = Screen { width: 161, height: 91, scale: Scaling::Integer };
pub const AREA: usize = SCREEN.width as usize * SCREEN.height as usize;
const SPRITE_BYTES: usize = 60_000;
const TEXT_BYTES: usize = 9_001;

/// Textures often hold these colours, which the swaps change.
const COMMON: [Color; 2] = [Color::WHITE, Color::hex(0x804020)];

/// Each brings in colours of the next [`Coverage`].
const SWAPS: [&[ColorSwap]; 3] = [
    &[ColorSwap { from: COMMON[0], to: COMMON[1] }, ColorSwap { from: COMMON[1], to: COMMON[0] }],
    &[ColorSwap { from: COMMON[0], to: Color::CLEAR }, ColorSwap { from: COMMON[0], to: Color::BLACK }],
    &[ColorSwap { from: COMMON[1], to: Color::rgba(9, 200, 90, 77) }],
];

struct NoFiles;

impl Files for NoFiles {
    fn size(&mut self, _: &str) -> Result<u64, FileError> {
        Err(FileError::NotFound)
    }

    fn read(&mut self, _: &str, _: u64, _: &mut [u8]) -> Result<(), FileError> {
        Err(FileError::NotFound)
    }

    fn read_picture(&mut self, _: &str, _: &mut dyn FnMut(Picture<'_>)) -> Result<(), FileError> {
        Err(FileError::NotFound)
    }

    fn open_sound(
        &mut self,
        _: &str,
        _: &mut dyn FnMut(&[u8]) -> AfterOpening,
    ) -> Result<SoundFile, FileError> {
        Err(FileError::NotFound)
    }

    fn read_sound(&mut self, _: SoundFile, _: u64, _: &mut [u8]) -> Result<(), FileError> {
        Err(FileError::NotFound)
    }

    fn list(&mut self, _: &str, _: &mut dyn FnMut(&str)) {}
}

/// A hidden, unpaced window that suits a [`Frame`].
pub fn options(renderer: RendererChoice) -> WindowOptions<'static> {
    let usual = WindowOptions::new(
        "Test",
        SCREEN,
        SPRITE_BYTES + Texels::SLACK_BYTES,
        TEXT_BYTES + Texels::SLACK_BYTES,
    );
    WindowOptions { visible: false, paced: false, renderer, ..usual }
}

pub fn try_open(options: WindowOptions<'_>) -> Result<Desktop, DesktopError> {
    Desktop::open(Box::new(NoFiles), options)
}

pub fn open(options: WindowOptions<'_>) -> Desktop {
    try_open(options)
        .unwrap_or_else(|error| panic!("{error}\nWith no display, run the tests under `xvfb-run -a`."))
}

/// A texture stack.
pub struct Stack {
    words: Vec<u32>,
    length: usize,
    pub changed: Range<usize>,
}

impl Stack {
    fn new(capacity: usize) -> Self {
        let length = capacity + Texels::SLACK_BYTES;
        Self { words: vec![0; length.div_ceil(4)], length, changed: 0..capacity }
    }

    /// All but the slack.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.length - Texels::SLACK_BYTES]
    }

    fn texels(&self) -> Texels<'_> {
        Texels { bytes: &bytemuck::cast_slice(&self.words)[..self.length], changed: self.changed.clone() }
    }

    /// Fills the stack with random textures, each as a quad that is yet to be placed.
    fn fill(&mut self, rng: &mut Rng, source: Source, coverages: &[Coverage]) -> Vec<Quad> {
        let (mut textures, mut top) = (Vec::new(), 0_usize);
        loop {
            let formats = [Format::Rgba, Format::Alpha, Format::Indexed];
            let format = pick(rng, &formats[..if source == Source::Sprites { 3 } else { 2 }]);
            let (coverage, size) = (pick(rng, coverages), [rng.u16(1..30), rng.u16(1..30)]);
            let last = pick(rng, &[0, 20, 255]);
            if format == Format::Indexed {
                let palette = top.next_multiple_of(4);
                let anchor = palette + 4 * (usize::from(last) + 1);
                top = anchor + 8;
                let Some(bytes) = self.bytes_mut().get_mut(palette..top) else { return textures };
                let colors = (0..=last).map(|_| bytemuck::cast(random_texel(rng, coverage)));
                let ends = [(palette as u32).to_le_bytes(), Palette::header(anchor, top, last).unwrap()];
                bytes.copy_from_slice(colors.chain(ends).collect::<Vec<_>>().as_flattened());
            }
            let offset = top.next_multiple_of(format.texel_bytes());
            top = offset + usize::from(size[0] * size[1]) * format.texel_bytes();
            let Some(bytes) = self.bytes_mut().get_mut(offset..top) else { return textures };
            for texel in bytes.chunks_mut(format.texel_bytes()) {
                let color = match format {
                    Format::Indexed => Color::CLEAR.with_alpha(rng.u8(..=last)),
                    _ => random_texel(rng, coverage),
                };
                texel.copy_from_slice(&bytemuck::bytes_of(&color)[4 - texel.len()..]);
            }
            let style = Style::new(source, format, coverage);
            textures.push(Quad { offset: offset as u32, size, style, ..solid([0, 0, 1, 1], Color::WHITE) });
        }
    }
}

/// What a draw list borrows.
pub struct Frame {
    pub background: Color,
    pub quads: Vec<Quad>,
    pub matrices: Vec<ColorMatrix>,
    pub grade: Option<ColorMatrix>,
    pub sprites: Stack,
    pub text: Stack,
}

impl Frame {
    pub fn new(quads: Vec<Quad>) -> Self {
        let (sprites, text) = (Stack::new(SPRITE_BYTES), Stack::new(TEXT_BYTES));
        Self { background: Color::hex(0x203040), quads, matrices: Vec::new(), grade: None, sprites, text }
    }

    /// Random quads. Unless `translucent`, only those for which a GPU must be exact.
    pub fn random(seed: u64, translucent: bool) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let kinds = if translucent { 3 } else { 2 };
        let coverages = &[Coverage::Opaque, Coverage::Cutout, Coverage::Soft][..kinds];
        let blends = &[Blend::Normal, Blend::Add, Blend::Multiply][..kinds];

        let mut frame = Self::new(Vec::new());
        frame.background = random_color(rng, Coverage::Opaque);
        // Enough to fill several rows of the GPU's copy.
        frame.matrices = (0..400).map(|_| random_matrix(rng)).collect();
        frame.grade = rng.bool().then(|| random_matrix(rng));
        let textures = [
            frame.sprites.fill(rng, Source::Sprites, coverages),
            frame.text.fill(rng, Source::Text, coverages),
            vec![Quad { size: [17, 9], ..solid([0, 0, 1, 1], Color::WHITE) }],
        ];
        for _ in 0..rng.usize(1..120) {
            let kind = rng.usize(..textures.len());
            let mut quad = pick(rng, &textures[kind]);
            place(rng, &mut quad);
            if rng.u8(..3) == 0 {
                let swap = rng.usize(..kinds);
                quad.style = quad.style.with_swap(swap + 1, coverages[swap]);
            }
            let blend = pick(rng, blends);
            let may_soften = translucent || blend == Blend::Add || quad.style.coverage() == Coverage::Opaque;
            let filter = if may_soften && rng.bool() { Filter::Bilinear } else { Filter::Nearest };
            quad.style = quad.style.with_blend(blend).with_filter(filter);
            let tint_coverage = pick(rng, coverages);
            quad.tint = if rng.bool() { Color::WHITE } else { random_color(rng, tint_coverage) };
            quad.matrix = if rng.bool() { 0 } else { rng.u16(1..=400) };
            frame.quads.push(quad);
        }
        frame
    }

    pub fn list(&self) -> DrawList<'_> {
        DrawList {
            width: SCREEN.width,
            height: SCREEN.height,
            background: self.background,
            quads: &self.quads,
            matrices: &self.matrices,
            swaps: &SWAPS,
            grade: self.grade,
            sprites: self.sprites.texels(),
            text: self.text.texels(),
        }
    }

    /// The picture by the plain reference.
    pub fn reference(&self) -> Vec<Color> {
        let mut pixels = vec![Color::CLEAR; AREA];
        brimful_framebuffer::reference::draw(&self.list(), &mut pixels);
        pixels
    }
}

/// A box of one premultiplied colour.
pub fn solid([left, top, right, bottom]: [u16; 4], tint: Color) -> Quad {
    Quad {
        bounds: ScreenBox { left, top, right, bottom },
        origin: [0; 2],
        step_x: [0; 2],
        step_y: [0; 2],
        offset: 0,
        size: [1, 1],
        tint,
        style: Style::new(Source::Solid, Format::Rgba, Coverage::Opaque),
        matrix: 0,
    }
}

/// Gives a quad a box, and a map that is upright, flipped or sheared, with the texture's middle near the box's.
fn place(rng: &mut Rng, quad: &mut Quad) {
    let (left, top) = (rng.u16(..SCREEN.width), rng.u16(..SCREEN.height));
    let (right, bottom) = (SCREEN.width.min(left + rng.u16(1..60)), SCREEN.height.min(top + rng.u16(1..60)));
    quad.bounds = ScreenBox { left, top, right, bottom };
    let one = Quad::ONE;
    [quad.step_x, quad.step_y] = match rng.bool() {
        true => [[pick(rng, &[one, -one, one / 2]), 0], [0, pick(rng, &[one, -one, one * 2])]],
        false => [[(); 2]; 2].map(|step| step.map(|()| rng.i32(-one..one))),
    };
    let (across, down) = (i32::from(right - left) / 2, i32::from(bottom - top) / 2);
    quad.origin = [0, 1].map(|axis| {
        let nudge = if rng.bool() { 0 } else { rng.i32(-one..one) };
        i32::from(quad.size[axis]) * one / 2 + nudge - quad.step_x[axis] * across - quad.step_y[axis] * down
    });
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn random_color(rng: &mut Rng, coverage: Coverage) -> Color {
    let alpha = match coverage {
        Coverage::Opaque => 255,
        Coverage::Cutout => pick(rng, &[0, 255, 255]),
        Coverage::Soft => rng.u8(..),
    };
    Color::rgba(rng.u8(..), rng.u8(..), rng.u8(..), alpha).premultiplied()
}

fn random_texel(rng: &mut Rng, coverage: Coverage) -> Color {
    if rng.u8(..4) == 0 { pick(rng, &COMMON) } else { random_color(rng, coverage) }
}

fn random_matrix(rng: &mut Rng) -> ColorMatrix {
    let weights = if rng.u8(..8) == 0 { i16::MIN..=i16::MAX } else { -150..=250 };
    ColorMatrix([[(); 4]; 3].map(|row| row.map(|()| rng.i16(weights.clone()))))
}
