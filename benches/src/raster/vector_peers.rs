//! tiny-skia and vello_cpu, which draw a sprite as a rectangle filled with a picture. Both are spared
//! tinting: they get a copy of each picture in each tint.

use super::{Renderer, Scene};
use brimful_engine::platform::{Blend, Color, Coverage, Quad};
use std::{collections::HashMap, sync::Arc};
use vello_cpu::{kurbo, peniko};

struct Sprite {
    picture: usize,
    size: [f64; 2],
    to_screen: kurbo::Affine,
    add: bool,
    opaque: bool,
}

/// The scene's sprites, and `convert` of the size and bytes of each tinted picture that they name.
fn sprites<T>(scene: &Scene, convert: impl Fn([u16; 2], Vec<u8>) -> T) -> (Vec<Sprite>, Vec<T>) {
    let (mut numbers, mut pictures) = (HashMap::new(), Vec::new());
    let sprite = |quad: &Quad| {
        let picture =
            *numbers.entry((quad.offset, bytemuck::cast::<Color, u32>(quad.tint))).or_insert_with(|| {
                let texels = scene.pictures[scene.picture_of(quad)].texels.iter();
                pictures.push(convert(
                    quad.size,
                    texels
                        .flat_map(|texel| bytemuck::cast::<Color, [u8; 4]>(texel.tinted(quad.tint)))
                        .collect(),
                ));
                pictures.len() - 1
            });
        let fixed: [i32; 6] = bytemuck::cast([quad.step_x, quad.step_y, quad.origin]);
        let to_texture = kurbo::Affine::new(fixed.map(|value| f64::from(value) / f64::from(Quad::ONE)));
        let first_pixel = (f64::from(quad.bounds.left) + 0.5, f64::from(quad.bounds.top) + 0.5);
        Sprite {
            picture,
            size: quad.size.map(f64::from),
            to_screen: to_texture.inverse().then_translate(first_pixel.into()),
            add: quad.style.blend() == Blend::Add,
            opaque: quad.style.coverage() == Coverage::Opaque,
        }
    };
    (scene.quads.iter().map(sprite).collect(), pictures)
}

pub struct TinySkia {
    screen: tiny_skia::Pixmap,
    pictures: Vec<tiny_skia::Pixmap>,
    sprites: Vec<Sprite>,
}

impl TinySkia {
    pub fn new(scene: &Scene) -> Self {
        let (sprites, pictures) = sprites(scene, |[width, height], bytes| {
            let size = tiny_skia::IntSize::from_wh(width.into(), height.into());
            size.and_then(|size| tiny_skia::Pixmap::from_vec(bytes, size)).expect("a picture")
        });
        let screen = tiny_skia::Pixmap::new(scene.screen.width.into(), scene.screen.height.into());
        Self { screen: screen.expect("a screen"), pictures, sprites }
    }
}

impl Renderer for TinySkia {
    fn draw(&mut self) {
        use tiny_skia::{BlendMode, PixmapPaint, Transform};
        let Color { r, g, b, a } = Scene::BACKGROUND;
        self.screen.fill(tiny_skia::Color::from_rgba8(r, g, b, a));
        for sprite in &self.sprites {
            let blend_mode = match (sprite.add, sprite.opaque) {
                (true, _) => BlendMode::Plus,
                (_, true) => BlendMode::Source,
                _ => BlendMode::SourceOver,
            };
            // Whole pixels go in as such, which keeps an upright sprite off the path filler.
            let (left, top, transform) = match sprite.to_screen.as_coeffs().map(|value| value as f32) {
                [1.0, 0.0, 0.0, 1.0, x, y] => (x as i32, y as i32, Transform::identity()),
                [a, b, c, d, x, y] => (0, 0, Transform::from_row(a, b, c, d, x, y)),
            };
            let paint = PixmapPaint { blend_mode, ..PixmapPaint::default() };
            self.screen.draw_pixmap(
                left,
                top,
                self.pictures[sprite.picture].as_ref(),
                &paint,
                transform,
                None,
            );
        }
    }

    fn bytes(&self) -> Vec<u8> {
        self.screen.data().to_vec()
    }
}

pub struct Vello {
    context: vello_cpu::RenderContext,
    resources: vello_cpu::Resources,
    screen: vello_cpu::Pixmap,
    pictures: Vec<vello_cpu::Image>,
    sprites: Vec<Sprite>,
}

impl Vello {
    /// With no `aliasing_threshold`, edges are smoothed.
    pub fn new(scene: &Scene, aliasing_threshold: Option<u8>) -> Self {
        let (sprites, pictures) = sprites(scene, |[width, height], bytes| {
            let mut pixmap = vello_cpu::Pixmap::new(width, height);
            pixmap.data_as_u8_slice_mut().copy_from_slice(&bytes);
            pixmap.recompute_may_have_transparency();
            vello_cpu::Image {
                image: vello_cpu::ImageSource::Pixmap(Arc::new(pixmap)),
                sampler: peniko::ImageSampler::new().with_quality(peniko::ImageQuality::Low),
            }
        });
        let (width, height) = (scene.screen.width, scene.screen.height);
        let mut context = vello_cpu::RenderContext::new(width, height);
        context.set_aliasing_threshold(aliasing_threshold);
        let screen = vello_cpu::Pixmap::new(width, height);
        Self { context, resources: vello_cpu::Resources::new(), screen, pictures, sprites }
    }
}

impl Renderer for Vello {
    fn draw(&mut self) {
        self.context.reset();
        let Color { r, g, b, .. } = Scene::BACKGROUND;
        self.context.set_paint(peniko::Color::from_rgb8(r, g, b));
        self.context.fill_rect(&kurbo::Rect::new(
            0.0,
            0.0,
            self.screen.width().into(),
            self.screen.height().into(),
        ));
        for sprite in &self.sprites {
            let compose = if sprite.add { peniko::Compose::Plus } else { peniko::Compose::SrcOver };
            self.context.set_blend_mode(compose.into());
            self.context.set_transform(sprite.to_screen);
            self.context.set_paint(self.pictures[sprite.picture].clone());
            self.context.fill_rect(&kurbo::Rect::new(0.0, 0.0, sprite.size[0], sprite.size[1]));
        }
        self.context.flush();
        self.context.render(&mut self.screen, &mut self.resources);
    }

    fn bytes(&self) -> Vec<u8> {
        self.screen.data_as_u8_slice().to_vec()
    }
}
