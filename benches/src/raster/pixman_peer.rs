//! pixman, on its fast paths: its native pixel formats (red and blue trade names, which changes nothing), a
//! plain copy for opaque pictures, and a tint as a solid colour seen through the picture.

use super::{Picture, Renderer, Scene, is_upright, screen_box};
use brimful_engine::platform::{Blend, Color, Coverage, Format, Quad};
use pixman::{Box32, Filter, FormatCode, Image, Operation, Solid, Transform};

struct Sprite {
    picture: usize,
    operation: Operation,
    tint: Option<usize>,
    transform: Option<Transform>,
    source: (i32, i32),
    screen_box: [i32; 4],
}

pub struct Pixman {
    screen: Image<'static, 'static>,
    pictures: Vec<Image<'static, 'static>>,
    tints: Vec<Solid<'static>>,
    sprites: Vec<Sprite>,
}

fn pixman_color(color: Color) -> [u16; 4] {
    [color.b, color.g, color.r, color.a].map(|level| u16::from(level) * 257)
}

fn image(picture: &Picture) -> Image<'static, 'static> {
    let (format, bytes) = match picture.style.format() {
        Format::Rgba | Format::Indexed => {
            (FormatCode::A8R8G8B8, bytemuck::cast_slice(&picture.texels).to_vec())
        }
        Format::Alpha => (FormatCode::A8, picture.texels.iter().map(|texel| texel.a).collect()),
    };
    let [width, height] = picture.size.map(usize::from);
    // The image borrows its words, and they are few.
    let words = bytemuck::pod_collect_to_vec(&bytes).leak();
    let mut image = Image::from_slice_mut(format, width, height, words, bytes.len() / height, false)
        .expect("rows are whole words");
    image.set_filter(Filter::Nearest, &[]).expect("nearest takes no parameters");
    image
}

/// From a pixel's place in the box to its texel.
fn transform(quad: &Quad) -> Transform {
    let [u, v] = [0, 1].map(|axis| {
        let [across, down, origin] =
            [quad.step_x, quad.step_y, quad.origin].map(|pair| f64::from(pair[axis]) / f64::from(Quad::ONE));
        [across, down, origin - (across + down) / 2.0]
    });
    Transform::new([u, v, [0.0, 0.0, 1.0]])
}

impl Pixman {
    pub fn new(scene: &Scene) -> Self {
        let mut pictures: Vec<_> = scene.pictures.iter().map(image).collect();
        let mut colors = Vec::new();
        let mut sprites = Vec::new();
        for quad in &scene.quads {
            let picture = scene.picture_of(quad);
            let tint = (quad.tint != Color::WHITE).then(|| {
                pictures[picture].set_component_alpha(quad.style.format() == Format::Rgba);
                colors.iter().position(|&color| color == quad.tint).unwrap_or_else(|| {
                    colors.push(quad.tint);
                    colors.len() - 1
                })
            });
            let operation = match (quad.style.blend(), quad.style.coverage()) {
                (Blend::Add, _) => Operation::Add,
                (_, Coverage::Opaque) => Operation::Src,
                _ => Operation::Over,
            };
            let (transform, source) = match is_upright(quad) {
                true => (None, (quad.origin[0] >> 16, quad.origin[1] >> 16)),
                false => (Some(transform(quad)), (0, 0)),
            };
            sprites.push(Sprite {
                picture,
                operation,
                tint,
                transform,
                source,
                screen_box: screen_box(quad),
            });
        }
        let tints =
            colors.into_iter().map(|color| Solid::new(pixman_color(color)).expect("a solid")).collect();
        let screen =
            Image::new(FormatCode::A8R8G8B8, scene.screen.width.into(), scene.screen.height.into(), true);
        Self { screen: screen.expect("a screen"), pictures, tints, sprites }
    }
}

impl Renderer for Pixman {
    fn draw(&mut self) {
        let all = Box32 { x1: 0, y1: 0, x2: self.screen.width() as i32, y2: self.screen.height() as i32 };
        self.screen.fill_boxes(Operation::Src, pixman_color(Scene::BACKGROUND), &[all]).expect("a fill");
        for sprite in &self.sprites {
            let picture = &mut self.pictures[sprite.picture];
            if let Some(transform) = sprite.transform {
                picture.set_transform(transform).expect("a transform");
            }
            let (source, mask) = match sprite.tint {
                Some(tint) => (&*self.tints[tint], Some(&**picture)),
                None => (&**picture, None),
            };
            let [left, top, width, height] = sprite.screen_box;
            self.screen.composite32(
                sprite.operation,
                source,
                mask,
                sprite.source,
                sprite.source,
                (left, top),
                (width, height),
            );
        }
    }

    fn bytes(&self) -> Vec<u8> {
        let (width, height) = (self.screen.width(), self.screen.height());
        let mut words = vec![0; width * height];
        Image::from_slice_mut(FormatCode::A8R8G8B8, width, height, &mut words, width * 4, false)
            .expect("a copy")
            .composite32(
                Operation::Src,
                &self.screen,
                None,
                (0, 0),
                (0, 0),
                (0, 0),
                (width as i32, height as i32),
            );
        bytemuck::cast_slice(&words).to_vec()
    }
}
