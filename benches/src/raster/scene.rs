//! Seeded frames for renderers to draw: pictures made from formulas, and the quads that place them.

use brimful_engine::platform::{
    Color, ColorMatrix, ColorSwap, Coverage, DrawList, Format, Palette, Quad, Scaling, Screen, ScreenBox,
    Source, Style, Texels,
};
use fastrand::Rng;

/// A texture in a [`Scene`].
#[derive(Clone)]
pub struct Picture {
    /// Width and height.
    pub size: [u16; 2],
    /// Premultiplied, and in four channels whatever the format.
    pub texels: Vec<Color>,
    /// Its format and coverage.
    pub style: Style,
    offset: u32,
}

/// Texels, laid out and aligned as the engine's sprite stack has them.
#[derive(Default)]
pub(super) struct Stack {
    lines: Vec<Line>,
    height: usize,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([u8; 64]);

impl Stack {
    pub fn of(bytes: &[u8]) -> Self {
        let mut stack = Self::default();
        stack.push_at(0, bytes);
        stack
    }

    pub fn texels(&self) -> Texels<'_> {
        Texels { bytes: bytemuck::cast_slice(&self.lines), changed: 0..0 }
    }

    /// Adds `bytes` at `offset`, which is not below the top.
    fn push_at(&mut self, offset: usize, bytes: &[u8]) -> u32 {
        self.height = offset + bytes.len();
        self.lines.resize((self.height + Texels::SLACK_BYTES).div_ceil(size_of::<Line>()), Line([0; _]));
        bytemuck::cast_slice_mut(&mut self.lines)[offset..self.height].copy_from_slice(bytes);
        offset as u32
    }

    /// Adds a texture and gives its offset. To be indexed, its colours must fit a palette.
    fn push(&mut self, format: Format, texels: &[Color]) -> u32 {
        match format {
            Format::Rgba => self
                .push_at(Texels::place_rgba(self.height, size_of_val(texels)), bytemuck::cast_slice(texels)),
            Format::Alpha => self.push_at(self.height, &Vec::from_iter(texels.iter().map(|texel| texel.a))),
            Format::Indexed => {
                let mut colors: Vec<u32> = bytemuck::pod_collect_to_vec(texels);
                colors.sort_unstable();
                colors.dedup();
                let index = |&texel| colors.partition_point(|&color| color < bytemuck::cast(texel)) as u8;
                let last = u8::try_from(colors.len() - 1).expect("few enough colours");
                let palette = self.push_at(self.height.next_multiple_of(4), bytemuck::cast_slice(&colors));
                let header = Palette::header(self.height, self.height + 8, last).expect("a near anchor");
                self.push_at(self.height, [palette.to_le_bytes(), header].as_flattened());
                self.push_at(self.height, &Vec::from_iter(texels.iter().map(index)))
            }
        }
    }
}

/// One frame.
pub struct Scene {
    /// Its size.
    pub screen: Screen,
    /// The textures.
    pub pictures: Vec<Picture>,
    /// Back to front.
    pub quads: Vec<Quad>,
    /// Applied to the finished picture.
    pub grade: Option<ColorMatrix>,
    /// The source of every random choice.
    pub rng: Rng,
    stack: Stack,
}

impl Scene {
    /// Beneath every frame.
    pub const BACKGROUND: Color = Color::hex(0x203048);
    /// The one matrix that quads can name.
    pub const SEPIA: ColorMatrix = ColorMatrix([[100, 196, 48, 0], [89, 175, 43, 0], [69, 136, 33, 0]]);

    /// An empty frame.
    pub fn new([width, height]: [u16; 2]) -> Self {
        Self {
            screen: Screen { width, height, scale: Scaling::Fit },
            pictures: Vec::new(),
            quads: Vec::new(),
            grade: None,
            rng: Rng::with_seed(1),
            stack: Stack::default(),
        }
    }

    /// The frame as the engine would hand it over.
    pub fn list(&self) -> DrawList<'_> {
        let stack = self.stack.texels();
        DrawList {
            width: self.screen.width,
            height: self.screen.height,
            background: Self::BACKGROUND,
            quads: &self.quads,
            matrices: &[Self::SEPIA],
            swaps: &[&[ColorSwap { from: Color::WHITE, to: Color::BLACK }; 4]],
            grade: self.grade,
            sprites: stack.clone(),
            text: stack,
        }
    }

    /// Which of the pictures `quad` shows.
    pub fn picture_of(&self, quad: &Quad) -> usize {
        self.pictures.partition_point(|picture| picture.offset < quad.offset)
    }

    /// A random opaque colour that is not dark.
    pub fn bright_color(&mut self) -> Color {
        Color::rgba(self.rng.u8(64..), self.rng.u8(64..), self.rng.u8(64..), 255)
    }

    /// Adds `count` pictures, each a lobed blob in shades of one colour. A cut-out one covers 65% of its box.
    pub fn add_pictures(&mut self, count: usize, size: [u16; 2], format: Format, coverage: Coverage) {
        for _ in 0..count {
            let (hue, phase) = (self.bright_color(), self.rng.f64() * std::f64::consts::TAU);
            let texel = |column: u16, row: u16| {
                let across = |place: u16, side: u16| (f64::from(place) + 0.5) / f64::from(side) * 2.0 - 1.0;
                let (x, y) = (across(column, size[0]), across(row, size[1]));
                let distance = x.hypot(y) / (0.91 + 0.08 * (5.0 * y.atan2(x) + phase).sin());
                let alpha = match coverage {
                    Coverage::Opaque => 255,
                    Coverage::Cutout => 255 * u8::from(distance < 1.0),
                    Coverage::Soft => (255.0 * (1.0 - distance * distance / 1.2)) as u8,
                };
                let shade = Color::rgba((200.0 + 55.0 * x) as u8, (200.0 + 55.0 * y) as u8, 255, alpha);
                if format == Format::Alpha { Color::WHITE.with_alpha(alpha) } else { hue.tinted(shade) }
                    .premultiplied()
            };
            let texels: Vec<_> =
                (0..size[1]).flat_map(|row| (0..size[0]).map(move |column| texel(column, row))).collect();
            let offset = self.stack.push(format, &texels);
            let style = Style::new(Source::Sprites, format, coverage);
            self.pictures.push(Picture { size, texels, style, offset });
        }
    }

    /// The same frame with every picture indexed, after cutting it down to at most `colors`.
    pub fn indexed(mut self, colors: usize) -> Self {
        let shown: Vec<_> = self.quads.iter().map(|quad| self.picture_of(quad)).collect();
        self.stack = Stack::default();
        let indexed = |style: Style| {
            let plain = Style::new(style.source(), Format::Indexed, style.coverage());
            plain
                .with_blend(style.blend())
                .with_filter(style.filter())
                .with_swap(style.swap(), Coverage::Opaque)
        };
        for picture in &mut self.pictures {
            let mut sorted = picture.texels.clone();
            let key = |texel: &Color| bytemuck::cast::<_, u32>(*texel);
            sorted.sort_unstable_by_key(key);
            sorted.dedup();
            for texel in &mut picture.texels {
                let rank = sorted.partition_point(|color| key(color) < key(texel));
                *texel = sorted[rank * colors / sorted.len() * sorted.len() / colors];
            }
            (picture.style, picture.offset) =
                (indexed(picture.style), self.stack.push(Format::Indexed, &picture.texels));
        }
        for (quad, picture) in self.quads.iter_mut().zip(shown) {
            (quad.style, quad.offset) = (indexed(quad.style), self.pictures[picture].offset);
        }
        self
    }

    /// Adds a quad for a picture with its centre at `centre`, unless it is off the screen.
    pub fn place(
        &mut self,
        picture: usize,
        centre: [f64; 2],
        scale: [f64; 2],
        radians: f64,
    ) -> Option<&mut Quad> {
        let Picture { size, style, offset, .. } = self.pictures[picture];
        let half = size.map(|side| f64::from(side) / 2.0);
        let (sin, cos) = radians.sin_cos();
        let [across, down] = [half[0] * scale[0].abs(), half[1] * scale[1].abs()];
        let reach = [across * cos.abs() + down * sin.abs(), across * sin.abs() + down * cos.abs()];
        let screen = [self.screen.width, self.screen.height];
        let [left, top] = [0, 1].map(|axis| ((centre[axis] - reach[axis]).round() as u16).min(screen[axis]));
        let [right, bottom] =
            [0, 1].map(|axis| ((centre[axis] + reach[axis]).round() as u16).min(screen[axis]));
        let (step_x, step_y) = ([cos / scale[0], -sin / scale[1]], [sin / scale[0], cos / scale[1]]);
        let corner = [f64::from(left) + 0.5 - centre[0], f64::from(top) + 0.5 - centre[1]];
        let origin = [0, 1].map(|axis| half[axis] + corner[0] * step_x[axis] + corner[1] * step_y[axis]);
        let [origin, step_x, step_y] = [origin, step_x, step_y]
            .map(|pair| pair.map(|texels| (texels * f64::from(Quad::ONE)).round() as i32));
        let bounds = ScreenBox { left, top, right, bottom };
        let quad =
            Quad { bounds, origin, step_x, step_y, offset, size, tint: Color::WHITE, style, matrix: 0 };
        (left < right && top < bottom).then(|| self.quads.push_mut(quad))
    }

    /// Places a random picture with its centre anywhere on the screen and, if upright, its corner on a pixel's.
    pub fn scatter(&mut self, scale: [f64; 2], radians: f64) -> &mut Quad {
        let picture = self.rng.usize(..self.pictures.len());
        let (screen, size) = ([self.screen.width, self.screen.height], self.pictures[picture].size);
        let centre = [0, 1].map(|axis| {
            f64::from(self.rng.u16(..screen[axis]))
                + (f64::from(size[axis]) * scale[axis].abs() / 2.0).fract()
        });
        self.place(picture, centre, scale, radians).expect("its centre is on the screen")
    }
}
