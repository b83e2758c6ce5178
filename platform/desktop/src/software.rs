//! Shows the software rasteriser's picture. SDL scales it to the window by whatever means the machine has.

#![expect(unsafe_code, reason = "the sdl2 crate's texture cannot be stored beside the canvas that owns it")]

use crate::WindowOptions;
use crate::renderer::{Renderer, Stage};
use crate::scaling::{Size, Viewport};
use crate::window;
use brimful_engine::platform::{Color, DrawList, Screen};
use brimful_host::SoftwareRenderer;
use sdl2::VideoSubsystem;
use sdl2::pixels::{self, PixelFormatEnum};
use sdl2::rect::Rect;
use sdl2::render::WindowCanvas;
use sdl2::sys::{self, SDL_ScaleMode};
use sdl2::video::Window;
use std::{mem, ptr};

/// A window that the CPU draws.
pub(crate) struct SoftwareWindow {
    canvas: WindowCanvas,
    /// As large as the game's screen. SDL frees it with the canvas.
    texture: *mut sys::SDL_Texture,
    row_bytes: i32,
    /// Holds the frame before its grade, which parity needs to see.
    rasteriser: SoftwareRenderer,
    /// Empty if the frame has no grade.
    graded: Vec<Color>,
}

impl SoftwareWindow {
    pub fn open(video: &VideoSubsystem, options: &WindowOptions<'_>) -> Result<Self, String> {
        let screen = options.screen;
        // An attempt at OpenGL leaves its attributes behind, and SDL's renderer would start from them.
        // SAFETY: video is started, and the call only sets SDL's own fields.
        unsafe { sys::SDL_GL_ResetAttributes() };
        // SDL would load an OpenGL driver only to show the picture, which X11 can do without one.
        let without_gpu = video.current_video_driver() == "x11";
        if without_gpu {
            sdl2::hint::set("SDL_FRAMEBUFFER_ACCELERATION", "0");
        }
        let window = window::builder(video, options).build().map_err(|error| error.to_string())?;
        let canvas = if options.paced { window.into_canvas().present_vsync() } else { window.into_canvas() };
        let canvas = if without_gpu { canvas.software() } else { canvas };
        let canvas = canvas.build().map_err(|error| error.to_string())?;

        let texture = make_texture(&canvas, screen)?;
        let rasteriser = SoftwareRenderer::new(screen);
        let graded = Vec::with_capacity(rasteriser.pixels().len());
        Ok(Self { canvas, texture, row_bytes: i32::from(screen.width) * 4, rasteriser, graded })
    }

    fn picture(&self, stage: Stage) -> &[Color] {
        if stage == Stage::Ungraded || self.graded.is_empty() {
            self.rasteriser.pixels()
        } else {
            &self.graded
        }
    }
}

fn make_texture(canvas: &WindowCanvas, screen: Screen) -> Result<*mut sys::SDL_Texture, String> {
    let creator = canvas.texture_creator();
    let mut owned = creator
        .create_texture_streaming(PixelFormatEnum::RGBA32, screen.width.into(), screen.height.into())
        .map_err(|error| error.to_string())?;
    owned.set_blend_mode(sdl2::render::BlendMode::None);
    Ok(mem::ManuallyDrop::new(owned).raw())
}

impl Renderer for SoftwareWindow {
    fn name(&self) -> &str {
        "software"
    }

    fn window(&self) -> &Window {
        self.canvas.window()
    }

    fn window_mut(&mut self) -> &mut Window {
        self.canvas.window_mut()
    }

    fn drawable_size(&self) -> Size {
        self.canvas.output_size().unwrap_or_else(|_| self.window().size())
    }

    fn draw(&mut self, list: &DrawList<'_>) {
        self.rasteriser.draw(&DrawList { grade: None, ..list.clone() });
        self.graded.clear();
        if let Some(grade) = &list.grade {
            self.graded.extend(self.rasteriser.pixels().iter().map(|&pixel| grade.apply(pixel)));
        }
    }

    fn show(&mut self, viewport: Viewport, paint: &mut dyn FnMut(Option<&mut WindowCanvas>)) {
        let place = Rect::new(viewport.left as i32, viewport.top as i32, viewport.width, viewport.height);
        let filter = match viewport.filtered {
            true => SDL_ScaleMode::SDL_ScaleModeLinear,
            false => SDL_ScaleMode::SDL_ScaleModeNearest,
        };
        self.canvas.set_draw_color(pixels::Color::BLACK);
        self.canvas.clear();
        let finished = self.picture(Stage::Finished);
        // These fail only while the device is lost, as on a locked screen, and the next frame tries again.
        // SAFETY: the texture lives as long as its canvas, and `finished` has its size and format.
        unsafe {
            sys::SDL_SetTextureScaleMode(self.texture, filter);
            sys::SDL_UpdateTexture(self.texture, ptr::null(), finished.as_ptr().cast(), self.row_bytes);
            sys::SDL_RenderCopy(self.canvas.raw(), self.texture, ptr::null(), place.raw());
        }
        paint(Some(&mut self.canvas));
        self.canvas.present();
    }

    fn refit(&mut self, screen: Screen, _: [usize; 2]) -> Result<(), String> {
        let old = mem::replace(&mut self.texture, make_texture(&self.canvas, screen)?);
        // SAFETY: the texture is this canvas's, and nothing refers to it any more.
        unsafe { sys::SDL_DestroyTexture(old) };
        (self.row_bytes, self.rasteriser) = (i32::from(screen.width) * 4, SoftwareRenderer::new(screen));
        self.graded = Vec::with_capacity(self.rasteriser.pixels().len());
        Ok(())
    }

    fn read(&mut self, stage: Stage, pixels: &mut [Color]) {
        pixels.copy_from_slice(self.picture(stage));
    }
}
