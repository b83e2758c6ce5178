//! The rasteriser against the plain reference, bit for bit, at every SIMD level that this machine has.

use brimful_engine::platform::{
    Blend, Color, ColorMatrix, ColorSwap, Coverage, DrawList, Filter, Format, Palette, Quad, ScreenBox,
    Source, Style, Texels,
};
use brimful_framebuffer::{DrawRows, Level, Rasteriser, ScalarRasteriser, reference};
use fastrand::Rng;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
use fearless_simd::Simd;

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let others =
        [best.as_sse2().map(Simd::level), best.as_sse4_2().map(Simd::level), best.as_avx2().map(Simd::level)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let others: [Option<Level>; 0] = [];
    [Level::fallback(), best].into_iter().chain(others.into_iter().flatten()).collect()
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn color(rng: &mut Rng, alpha: u8) -> Color {
    Color::rgba(rng.u8(..), rng.u8(..), rng.u8(..), alpha).premultiplied()
}

fn matrix(rng: &mut Rng) -> ColorMatrix {
    let most = pick(rng, &[200, 200, i16::MAX]);
    ColorMatrix([[0; 4]; 3].map(|row| row.map(|_| rng.i16(-most / 2..=most))))
}

/// Textures often hold these colours, which the swaps change.
const COMMON: [Color; 3] = [Color::WHITE, Color::hex(0x804020), Color::rgba(255, 255, 255, 90)];

/// The first brings in only opaque colours.
const SWAPS: [&[ColorSwap]; 2] = [
    &[ColorSwap { from: COMMON[0], to: COMMON[1] }, ColorSwap { from: COMMON[1], to: COMMON[0] }],
    &[
        ColorSwap { from: COMMON[0], to: Color::rgba(9, 200, 90, 77) },
        ColorSwap { from: COMMON[0], to: Color::BLACK },
        ColorSwap { from: COMMON[1], to: Color::CLEAR },
        ColorSwap { from: COMMON[2], to: COMMON[1] },
    ],
];

fn texel(rng: &mut Rng, coverage: Coverage) -> Color {
    let alphas = [255, 0, rng.u8(..), rng.u8(..)];
    let alpha = pick(rng, &alphas[..1 << coverage as usize]);
    let common = pick(rng, &COMMON[..2 + usize::from(coverage == Coverage::Soft)]);
    if rng.u8(..4) == 0 { common.premultiplied() } else { color(rng, alpha) }
}

#[derive(Clone, Copy)]
struct Texture {
    style: Style,
    offset: u32,
    size: [u16; 2],
}

struct Scene {
    rng: Rng,
    width: u16,
    height: u16,
    quads: Vec<Quad>,
    matrices: Vec<ColorMatrix>,
    grade: Option<ColorMatrix>,
    /// The sprite stack and the text stack.
    stacks: [Vec<u8>; 2],
}

impl Scene {
    fn new(seed: u64, width: u16, height: u16) -> Self {
        let mut rng = Rng::with_seed(seed);
        let matrices = vec![matrix(&mut rng), matrix(&mut rng)];
        Self { rng, width, height, quads: Vec::new(), matrices, grade: None, stacks: Default::default() }
    }

    fn texture(&mut self, source: Source, format: Format, coverage: Coverage, size: [u16; 2]) -> Texture {
        let (rng, stack) = (&mut self.rng, &mut self.stacks[usize::from(source == Source::Text)]);
        stack.resize(stack.len().next_multiple_of(if format == Format::Alpha { 1 } else { 4 }), 0);
        let (anchor, last) =
            (stack.len(), pick(rng, &[0, 1, 7, 8, 15, 16, 23, 24, 31, 32, 63, 64, 200, 255]));
        if format == Format::Indexed {
            stack.extend([0; 4].into_iter().chain(Palette::header(anchor, anchor + 8, last).unwrap()));
        }
        let offset = stack.len() as u32;
        for _ in 0..usize::from(size[0]) * usize::from(size[1]) {
            match format {
                Format::Rgba => stack.extend(bytemuck::bytes_of(&texel(rng, coverage))),
                Format::Alpha => stack.push(texel(rng, coverage).a),
                Format::Indexed => stack.push(rng.u8(..=last)),
            }
        }
        if format == Format::Indexed {
            let palette = stack.len().next_multiple_of(4);
            stack.resize(palette, 0);
            stack[anchor..][..4].copy_from_slice(&(palette as u32).to_le_bytes());
            (0..=last).for_each(|_| stack.extend(bytemuck::bytes_of(&texel(rng, coverage))));
        }
        Texture { style: Style::new(source, format, coverage), offset, size }
    }

    fn any_texture(&mut self) -> Texture {
        let rng = &mut self.rng;
        let source = pick(rng, &[Source::Sprites, Source::Sprites, Source::Text, Source::Solid]);
        let formats = [Format::Rgba, Format::Rgba, Format::Alpha, Format::Indexed, Format::Indexed];
        let format = pick(rng, &formats[..if source == Source::Sprites { 5 } else { 3 }]);
        let coverage = pick(rng, &[Coverage::Opaque, Coverage::Cutout, Coverage::Soft]);
        let size = [0; 2].map(|_| pick(rng, &[1, 2, 3, 7, 8, 9, 15, 16, 17, 24, 32, 33, 70]));
        self.texture(source, format, coverage, size)
    }

    /// Places `texture` at random. Its box is clipped to the screen, and `margin` larger than it need be.
    fn place(&mut self, texture: Texture, scale: [f64; 2], angle: f64, margin: f64) -> Option<&mut Quad> {
        let screen = [self.width, self.height].map(f64::from);
        let centre = screen.map(|side| self.rng.f64() * (side + 20.0) - 10.0);
        let half = texture.size.map(|side| f64::from(side) / 2.0);
        let (sin, cos) = angle.sin_cos();
        let [across, down] = [half[0] * scale[0].abs(), half[1] * scale[1].abs()];
        let reach = [across * cos.abs() + down * sin.abs(), across * sin.abs() + down * cos.abs()];
        let edge = |axis: usize, side: f64| {
            (centre[axis] + side * (reach[axis] + margin)).round().clamp(0.0, screen[axis]) as u16
        };
        let bounds =
            ScreenBox { left: edge(0, -1.0), top: edge(1, -1.0), right: edge(0, 1.0), bottom: edge(1, 1.0) };
        let (step_x, step_y) = ([cos / scale[0], -sin / scale[1]], [sin / scale[0], cos / scale[1]]);
        let corner = [f64::from(bounds.left) + 0.5 - centre[0], f64::from(bounds.top) + 0.5 - centre[1]];
        let origin = [0, 1].map(|axis| half[axis] + corner[0] * step_x[axis] + corner[1] * step_y[axis]);
        let [origin, step_x, step_y] =
            [origin, step_x, step_y].map(|pair| pair.map(|x| (x * 65536.0).round() as i32));
        let Texture { style, offset, size } = texture;
        let quad =
            Quad { bounds, origin, step_x, step_y, offset, size, tint: Color::WHITE, style, matrix: 0 };
        (bounds.left < bounds.right && bounds.top < bounds.bottom).then(|| self.quads.push_mut(quad))
    }

    /// A few quads of one texture and much the same kind, as kernels are chosen for runs of them.
    fn place_any(&mut self) {
        let texture = self.any_texture();
        let mut rng = self.rng.fork();
        let scales = [1.0, 1.0, 1.0, 1.0, -1.0, 2.0, -3.0, 0.5, 1.0 + rng.f64(), 0.2 - rng.f64() * 3.0 - 0.3];
        let scale = [pick(&mut rng, &scales), pick(&mut rng, &scales)];
        let quarter = std::f64::consts::FRAC_PI_2;
        let angles = [0.0, 0.0, 0.0, 0.0, 0.0, quarter, -quarter, 0.0001, rng.f64() * 7.0];
        let blend = pick(&mut rng, &[Blend::Normal, Blend::Normal, Blend::Add, Blend::Multiply]);
        let filter = pick(&mut rng, &[Filter::Nearest, Filter::Nearest, Filter::Bilinear]);
        let swap = pick(&mut rng, &[0, 0, 0, 0, 1, 2]);
        let brought = if swap == 2 { Coverage::Soft } else { Coverage::Opaque };
        for _ in 0..rng.usize(1..6) {
            let (angle, margin) = (pick(&mut rng, &angles), pick(&mut rng, &[0.0, 0.0, 0.0, 1.0, 9.0]));
            let Some(quad) = self.place(texture, scale, angle, margin) else { continue };
            let alpha = rng.u8(..);
            let glow = color(&mut rng, 255).with_alpha(alpha);
            let tints = [
                Color::WHITE,
                Color::WHITE,
                Color::WHITE,
                color(&mut rng, 255),
                color(&mut rng, alpha),
                glow,
            ];
            quad.tint = pick(&mut rng, &tints);
            quad.style = quad.style.with_blend(blend).with_filter(filter).with_swap(swap, brought);
            quad.matrix = pick(&mut rng, &[0, 0, 0, 0, 0, 0, 1, 2]);
        }
    }

    fn list(&self) -> DrawList<'_> {
        let [sprites, text] = self.stacks.each_ref().map(|bytes| Texels { bytes, changed: 0..0 });
        let Self { width, height, grade, .. } = *self;
        let background = color(&mut self.rng.clone(), 255);
        DrawList {
            width,
            height,
            background,
            quads: &self.quads,
            matrices: &self.matrices,
            swaps: &SWAPS,
            grade,
            sprites,
            text,
        }
    }

    /// Checks the whole frame, and the frame drawn in bands of random heights.
    fn check(mut self) {
        self.stacks.iter_mut().for_each(|stack| stack.extend([0xa5; Texels::SLACK_BYTES]));
        let (list, mut rng) = (self.list(), self.rng.clone());
        let (width, height, seed) = (self.width, self.height, rng.get_seed());
        let mut expected = vec![Color::CLEAR; usize::from(width) * usize::from(height)];
        reference::draw(&list, &mut expected);
        let (mut pixels, rows) = (vec![Color::CLEAR; expected.len()], 1 + seed as usize % 9);
        for (top, band) in (0..).step_by(rows).zip(pixels.chunks_mut(rows * usize::from(width))) {
            ScalarRasteriser.draw_rows(&list, top, band);
        }
        assert!(pixels == expected, "the scalar rasteriser, in bands of {rows}, state {seed}");
        for level in levels() {
            for rows in [height, rng.u16(1..=height)] {
                let mut pixels = vec![Color::CLEAR; expected.len()];
                let mut rasteriser = Rasteriser::new(level, width, pick(&mut rng, &[rows, rows, 7]));
                if let Some(bytes) = pick(&mut rng, &[None, Some(100), Some(5000), Some(1 << 17)]) {
                    rasteriser = rasteriser.with_texture_cache(bytes);
                }
                for (top, band) in
                    (0..).step_by(rows.into()).zip(pixels.chunks_mut(usize::from(rows) * usize::from(width)))
                {
                    rasteriser.draw_rows(&list, top, band);
                }
                if let Some(at) = pixels.iter().zip(&expected).position(|(got, want)| got != want) {
                    let (x, y) = (at % usize::from(width), at / usize::from(width));
                    panic!(
                        "{level:?}, bands of {rows}, state {seed}: ({x}, {y}) is {:?}, not {:?}",
                        pixels[at], expected[at]
                    );
                }
            }
        }
    }
}

#[test]
fn quads_of_every_style() {
    for seed in 0..2500 {
        let mut rng = Rng::with_seed(!seed);
        let mut scene =
            Scene::new(seed, pick(&mut rng, &[1, 5, 15, 16, 17, 31, 64, 97, 150]), rng.u16(1..80));
        (0..rng.usize(..7)).for_each(|_| scene.place_any());
        scene.grade = (seed % 5 == 0).then(|| matrix(&mut rng));
        scene.check();
    }
}

#[test]
fn many_quads_on_a_screen_of_several_bands() {
    let mut scene = Scene::new(1, 1283, 301);
    (0..400).for_each(|_| scene.place_any());
    scene.check();
}

#[test]
fn long_thin_lines() {
    for (seed, (width, height)) in [(300, 200), (8192, 20), (20, 8192)].into_iter().enumerate() {
        let mut scene = Scene::new(seed as u64, width, height);
        let solid = scene.texture(Source::Solid, Format::Rgba, Coverage::Opaque, [1, 1]);
        for number in 0..40 {
            let angle = f64::from(number % 4) * std::f64::consts::FRAC_PI_2 + scene.rng.f64().powi(8) * 1.5;
            let tint = color(&mut scene.rng, 200);
            if let Some(quad) = scene.place(solid, [f64::from(width.max(height)), 1.0], angle, 0.0) {
                quad.tint = tint;
            }
        }
        scene.check();
    }
}

#[test]
fn every_product_of_two_levels() {
    let mut scene = Scene::new(0, 256, 256);
    scene.stacks[0] = (0..=255).collect();
    let ramp = Quad {
        bounds: ScreenBox { left: 0, top: 0, right: 256, bottom: 256 },
        origin: [0; 2],
        step_x: [Quad::ONE, 0],
        step_y: [0; 2],
        offset: 0,
        size: [256, 1],
        tint: Color::WHITE,
        style: Style::new(Source::Sprites, Format::Alpha, Coverage::Soft),
        matrix: 0,
    };
    let solid = Style::new(Source::Solid, Format::Rgba, Coverage::Opaque);
    scene.quads.push(Quad { style: solid, tint: Color::BLACK, ..ramp });
    scene.quads.extend((0..=255).map(|level| Quad {
        bounds: ScreenBox { top: level.into(), bottom: u16::from(level) + 1, ..ramp.bounds },
        tint: Color::rgba(level, level, level, 255),
        ..ramp
    }));
    scene.check();
}

#[test]
fn crowds_of_cut_out_sprites_among_other_quads() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(!seed);
        let mut scene = Scene::new(seed, pick(&mut rng, &[13, 32, 64, 97, 140]), rng.u16(32..120));
        let textures =
            [Coverage::Cutout, Coverage::Cutout, Coverage::Cutout, Coverage::Opaque].map(|coverage| {
                let size = [0; 2].map(|_| pick(&mut rng, &[5, 16, 31, 32, 32, 33, 70, 70]));
                scene.texture(
                    Source::Sprites,
                    pick(&mut rng, &[Format::Rgba, Format::Indexed]),
                    coverage,
                    size,
                )
            });
        for _ in 0..rng.usize(1..7) {
            for _ in 0..rng.usize(..400) {
                let scale = [pick(&mut rng, &[1.0, -1.0]), 1.0];
                scene.place(pick(&mut rng, &textures), scale, 0.0, pick(&mut rng, &[0.0, 0.0, 0.0, 3.0]));
            }
            scene.place_any();
        }
        scene.check();
    }
}

#[test]
fn a_crowd_that_leaves_much_of_the_background_bare() {
    for (seed, width) in [33, 200, 256].into_iter().enumerate() {
        let mut scene = Scene::new(seed as u64, width / 2, 40);
        let texture = scene.texture(Source::Sprites, Format::Rgba, Coverage::Cutout, [32, 32]);
        (0..600).for_each(|_| _ = scene.place(texture, [1.0; 2], 0.0, 0.0));
        (scene.width, scene.height) = (width, 75);
        scene.check();
    }
}

#[test]
fn a_crowd_of_a_narrow_texture_at_the_end_of_its_stack() {
    for format in [Format::Rgba, Format::Indexed] {
        let mut scene = Scene::new(5, 64, 64);
        let wide = scene.texture(Source::Sprites, format, Coverage::Cutout, [32, 32]);
        let narrow = scene.texture(Source::Sprites, format, Coverage::Opaque, [3, 32]);
        (0..400)
            .for_each(|number| _ = scene.place(if number < 390 { wide } else { narrow }, [1.0; 2], 0.0, 0.0));
        scene.check();
    }
}

#[test]
fn more_indexed_textures_than_a_cache_can_list() {
    let mut scene = Scene::new(3, 64, 64);
    for _ in 0..1500 {
        let texture = scene.texture(Source::Sprites, Format::Indexed, Coverage::Soft, [3, 2]);
        (0..3).for_each(|_| _ = scene.place(texture, [1.0; 2], 0.0, 0.0));
    }
    scene.check();
}

#[test]
fn a_rasteriser_keeps_nothing_from_the_last_frame() {
    let mut rasteriser = Rasteriser::new(Level::new(), 64, 64).with_texture_cache(1 << 16);
    for seed in 0..8 {
        let mut scene = Scene::new(seed, 64, 64);
        let format = if seed < 4 { Format::Rgba } else { Format::Indexed };
        let texture = scene.texture(Source::Sprites, format, Coverage::Cutout, [32, 32]);
        for _ in 0..100 {
            scene.place(texture, [1.0; 2], 0.0, 0.0);
        }
        scene.stacks[0].extend([0; Texels::SLACK_BYTES]);
        let mut frames = [[Color::CLEAR; 64 * 64]; 2];
        reference::draw(&scene.list(), &mut frames[0]);
        rasteriser.draw(&scene.list(), &mut frames[1]);
        assert!(frames[0] == frames[1], "frame {seed}");
    }
}
