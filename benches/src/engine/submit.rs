//! The calling thread's processor time to hand OpenGL 10,000 sprites of 8 textures: from entities through the
//! desktop target, and from a ready list through `SDL_RenderCopy`. Waiting for the picture is not counted.

#![allow(
    unsafe_code,
    reason = "two OpenGL contexts take turns on one thread, which the sdl2 crate cannot express"
)]

use super::frames::{expected, game_of, sprites, straight};
use crate::clock::processor_time;
use crate::raster::{Scene, workloads};
use crate::{Contender, Race};
use brimful_desktop::{Desktop, RendererChoice, WindowOptions};
use brimful_engine::platform::{Color, Platform};
use brimful_host::GameFiles;
use sdl2::pixels::PixelFormatEnum;
use sdl2::{rect::Rect, render::BlendMode, sys};
use std::time::Duration;

const RGBA32: PixelFormatEnum = PixelFormatEnum::RGBA32;

/// How far a channel may be from the reference's, after rounding at each of a pixel's layers.
const TOLERANCE: u8 = 8;

/// `frame` draws, reads the picture back, and gives the time that counts.
fn checked(
    name: &'static str,
    expected: &[Color],
    mut frame: impl FnMut(&mut [Color]) -> Duration + 'static,
) -> Contender {
    let mut pixels = vec![Color::BLACK; expected.len()];
    frame(&mut pixels);
    let error = |(a, b): (&Color, &Color)| a.r.abs_diff(b.r).max(a.g.abs_diff(b.g)).max(a.b.abs_diff(b.b));
    assert!(pixels.iter().zip(expected).map(error).max() <= Some(TOLERANCE), "{name} draws another picture");
    Contender { name, run: Box::new(move || frame(&mut pixels)) }
}

fn ours(scene: &Scene, expected: &[Color]) -> Contender {
    let mut console = game_of(scene);
    let mut desktop = console.engine.draw(1.0, |list| {
        let options =
            WindowOptions::new("Brimful", scene.screen, list.sprites.bytes.len(), list.text.bytes.len());
        let options =
            WindowOptions { visible: false, paced: false, renderer: RendererChoice::OpenGl, ..options };
        let files = Box::new(GameFiles::in_memory::<Vec<u8>>([]));
        let mut desktop = Desktop::open(files, options).expect("a window with OpenGL");
        let mut whole = list.clone();
        whole.sprites.changed = 0..whole.sprites.bytes.len();
        desktop.present(&whole);
        desktop
    });
    // SAFETY: these only read SDL's record of this thread.
    let (window, context) = unsafe { (sys::SDL_GL_GetCurrentWindow(), sys::SDL_GL_GetCurrentContext()) };
    checked("Brimful", expected, move |pixels| {
        // SAFETY: both live as long as `desktop`.
        unsafe { sys::SDL_GL_MakeCurrent(window, context) };
        let time = processor_time(|| console.engine.draw(1.0, |list| desktop.present(list)));
        desktop.read_pixels(pixels);
        time
    })
}

fn sdl(name: &'static str, driver: &str, scene: &Scene, expected: &[Color]) -> Contender {
    sdl2::hint::set("SDL_RENDER_BATCHING", "1");
    let video = sdl2::init().and_then(|sdl| sdl.video()).expect("a display");
    let [width, height] = workloads::SCREEN.map(u32::from);
    let window = video.window("SDL2", width, height).hidden().build().expect("a window");
    let index = sdl2::render::drivers().position(|info| info.name == driver).expect("the driver");
    let mut canvas = window.into_canvas().index(index as u32).build().expect("a renderer");
    // Textures borrow their creator.
    let creator = Box::leak(Box::new(canvas.texture_creator()));
    let mut target = creator.create_texture_target(RGBA32, width, height).expect("a target");
    let textures = Vec::from_iter(scene.pictures.iter().map(|picture| {
        let [width, height] = picture.size.map(u32::from);
        let mut texture = creator.create_texture_static(RGBA32, width, height).expect("a texture");
        texture
            .update(None, bytemuck::cast_slice(&straight(picture)), width as usize * 4)
            .expect("an upload");
        texture.set_blend_mode(BlendMode::Blend);
        texture
    }));
    let sprites = Vec::from_iter(sprites(scene).map(|(picture, [left, top])| {
        let [width, height] = scene.pictures[picture].size.map(u32::from);
        (picture, Rect::new(left, top, width, height))
    }));
    canvas.set_draw_color((Scene::BACKGROUND.r, Scene::BACKGROUND.g, Scene::BACKGROUND.b));
    checked(name, expected, move |pixels| {
        let mut time = Duration::ZERO;
        let drawn = canvas.with_texture_canvas(&mut target, |canvas| {
            time = processor_time(|| {
                canvas.clear();
                for &(picture, place) in &sprites {
                    canvas.copy(&textures[picture], None, place).expect("a copy");
                }
                // SAFETY: the renderer is alive.
                unsafe { canvas.render_flush() };
            });
            pixels.copy_from_slice(bytemuck::cast_slice(
                &canvas.read_pixels(None, RGBA32).expect("the picture"),
            ));
        });
        drawn.map(|()| time).expect("a frame")
    })
}

pub fn race() -> Race {
    let scene = workloads::soft();
    let expected = expected(&scene);
    let drivers = [("SDL_RenderCopy, OpenGL", "opengl"), ("SDL_RenderCopy, OpenGL ES", "opengles2")];
    let peers = drivers.map(|(name, driver)| sdl(name, driver, &scene, &expected)).into();
    Race { ours: ours(&scene, &expected), peers }
}
