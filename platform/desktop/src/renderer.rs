//! What a renderer must do with a window, and which one is chosen.

#![forbid(unsafe_code)]

use crate::opengl::{Api, GlWindow};
use crate::scaling::{Size, Viewport};
use crate::software::SoftwareWindow;
use crate::{DesktopError, RendererChoice, WindowOptions};
use brimful_engine::platform::{Color, DrawList, Screen};
use sdl2::VideoSubsystem;
use sdl2::render::WindowCanvas;
use sdl2::video::Window;
use std::sync::Arc;

/// A window and the means to draw in it.
pub(crate) trait Renderer {
    /// What draws the frames, for people to read.
    fn name(&self) -> &str;

    fn window(&self) -> &Window;

    fn window_mut(&mut self) -> &mut Window;

    /// The window's size in pixels.
    fn drawable_size(&self) -> Size;

    /// Draws a frame at the game's resolution.
    fn draw(&mut self, list: &DrawList<'_>);

    /// Puts the last frame in the window, with bars around it, and has `paint` draw over it.
    fn show(&mut self, viewport: Viewport, paint: &mut dyn FnMut(Option<&mut WindowCanvas>));

    /// The context, if OpenGL draws the window.
    fn opengl(&self) -> Option<Arc<glow::Context>> {
        None
    }

    /// Makes room for frames of another size, or other stacks.
    fn refit(&mut self, screen: Screen, stack_bytes: [usize; 2]) -> Result<(), String>;

    /// Copies the last frame, in rows from the top.
    fn read(&mut self, stage: Stage, pixels: &mut [Color]);
}

/// A frame before or after its grade. Without a grade the two are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Ungraded,
    Finished,
}

/// The first that works of those that `options` allows.
pub(crate) fn open(
    video: &VideoSubsystem,
    options: &WindowOptions<'_>,
) -> Result<Box<dyn Renderer>, DesktopError> {
    let apis: &[Api] = match options.renderer {
        RendererChoice::Auto | RendererChoice::OpenGl => &[Api::Core, Api::Embedded],
        RendererChoice::OpenGlEs => &[Api::Embedded],
        RendererChoice::Software => &[],
    };
    let mut causes = Vec::new();
    for &api in apis {
        match GlWindow::open(video, options, api) {
            Ok(window) => return Ok(Box::new(window)),
            Err(cause) => causes.push(format!("{}: {cause}", api.name())),
        }
    }
    let no_opengl = DesktopError::NoOpenGl(causes.join("; "));
    match options.renderer {
        RendererChoice::OpenGl | RendererChoice::OpenGlEs => return Err(no_opengl),
        RendererChoice::Auto => log::warn!("drawing with the software rasteriser, because {no_opengl}"),
        RendererChoice::Software => {}
    }
    Ok(Box::new(SoftwareWindow::open(video, options).map_err(DesktopError::Window)?))
}
