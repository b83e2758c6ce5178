//! SDL2's surface blits, in its native pixel formats (red and blue trade names, which changes nothing), with
//! each way that it has of storing a sprite.

use super::{Picture, Renderer, Scene, is_upright, screen_box};
use brimful_engine::platform::{Blend, Color, Coverage};
use sdl2::{pixels::PixelFormatEnum, rect::Rect, render::BlendMode, surface::Surface};

/// How sprites are stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Plain,
    AlphaRuns,
    KeyedRuns,
}

impl Encoding {
    pub const ALL: [Self; 3] = [Self::Plain, Self::AlphaRuns, Self::KeyedRuns];

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "SDL2",
            Self::AlphaRuns => "SDL2 RLE",
            Self::KeyedRuns => "SDL2 RLE, colour key",
        }
    }

    /// A blit cannot turn a sprite, runs cannot be tinted, and a colour key has no soft edge.
    pub fn can_draw(self, scene: &Scene) -> bool {
        scene.quads.iter().all(|quad| {
            is_upright(quad)
                && (self == Self::Plain || quad.tint == Color::WHITE)
                && (self != Self::KeyedRuns || quad.style.coverage() != Coverage::Soft)
        })
    }
}

struct Sprite {
    picture: usize,
    tint: Option<sdl2::pixels::Color>,
    from: Rect,
    to: Rect,
}

pub struct Sdl {
    screen: Surface<'static>,
    pictures: Vec<Surface<'static>>,
    sprites: Vec<Sprite>,
}

fn sdl_color(color: Color) -> sdl2::pixels::Color {
    sdl2::pixels::Color::RGB(color.b, color.g, color.r)
}

fn surface(picture: &Picture, blend: Blend, encoding: Encoding) -> Surface<'static> {
    let opaque = picture.style.coverage() == Coverage::Opaque;
    let has_alpha = !opaque && encoding != Encoding::KeyedRuns;
    let format = if has_alpha { PixelFormatEnum::ARGB8888 } else { PixelFormatEnum::RGB888 };
    let mut surface =
        Surface::new(picture.size[0].into(), picture.size[1].into(), format).expect("a surface");
    surface.with_lock_mut(|bytes| {
        for (straight, texel) in bytes.chunks_exact_mut(4).zip(&picture.texels) {
            let alpha = u32::from(texel.a);
            let divide = |level: u8| ((u32::from(level) * 255 + alpha / 2) / alpha.max(1)) as u8;
            straight.copy_from_slice(&[divide(texel.r), divide(texel.g), divide(texel.b), texel.a]);
        }
    });
    let mode = match blend {
        Blend::Add => BlendMode::Add,
        _ if has_alpha => BlendMode::Blend,
        _ => BlendMode::None,
    };
    surface.set_blend_mode(mode).expect("a blend mode");
    if !opaque && !has_alpha {
        surface.set_color_key(true, sdl_color(Color::BLACK)).expect("a colour key");
    }
    if !opaque && encoding != Encoding::Plain {
        surface.enable_RLE();
    }
    surface
}

impl Sdl {
    /// The scene's quads must all have the same blend.
    pub fn new(scene: &Scene, encoding: Encoding) -> Self {
        let blend = scene.quads[0].style.blend();
        let sprites = scene.quads.iter().map(|quad| {
            let [left, top, width, height] = screen_box(quad);
            Sprite {
                picture: scene.picture_of(quad),
                tint: (quad.tint != Color::WHITE).then(|| sdl_color(quad.tint)),
                from: Rect::new(quad.origin[0] >> 16, quad.origin[1] >> 16, width as u32, height as u32),
                to: Rect::new(left, top, width as u32, height as u32),
            }
        });
        let screen =
            Surface::new(scene.screen.width.into(), scene.screen.height.into(), PixelFormatEnum::RGB888);
        Self {
            screen: screen.expect("a screen"),
            pictures: scene.pictures.iter().map(|picture| surface(picture, blend, encoding)).collect(),
            sprites: sprites.collect(),
        }
    }
}

impl Renderer for Sdl {
    fn draw(&mut self) {
        self.screen.fill_rect(None, sdl_color(Scene::BACKGROUND)).expect("a fill");
        for sprite in &self.sprites {
            let picture = &mut self.pictures[sprite.picture];
            if let Some(tint) = sprite.tint {
                picture.set_color_mod(tint);
            }
            picture.blit(sprite.from, &mut self.screen, sprite.to).expect("a blit");
        }
    }

    fn bytes(&self) -> Vec<u8> {
        self.screen.with_lock(<[u8]>::to_vec)
    }
}
