//! The OpenGL renderer: a window with a context, and the passes that make a frame.
//!
//! ```text
//! quads --instanced draw--> ungraded --integer grade--> graded --scale--> window
//! ```
//!
//! Both pictures have the game's resolution and its top row first, so they read back without a flip. Each
//! pass sets all the state that it relies on, so that other code may draw with the context between frames.
//!
//! Every GL object belongs to the one context, which is current from [`GlWindow::open`] until the window is
//! dropped and takes them all with it. That is what "the context is current" rests on in this module.

#![expect(unsafe_code, reason = "every OpenGL call is FFI")]

mod program;
mod quads;
mod texture;

use crate::WindowOptions;
use crate::renderer::{Renderer, Stage};
use crate::scaling::{Size, Viewport};
use crate::window;
use brimful_engine::platform::{Color, ColorMatrix, DrawList, Screen};
use glow::HasContext;
use program::Program;
use quads::QuadPass;
use sdl2::VideoSubsystem;
use sdl2::render::WindowCanvas;
use sdl2::video::{GLContext, GLProfile, SwapInterval, Window};
use std::sync::Arc;
use texture::Target;

/// A kind of OpenGL that the shaders are written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Api {
    Core,
    Embedded,
}

impl Api {
    pub fn name(self) -> &'static str {
        match self {
            Self::Core => "OpenGL 3.3",
            Self::Embedded => "OpenGL ES 3.0",
        }
    }

    /// Asks for this kind in the next window and context.
    fn request(self, video: &VideoSubsystem) {
        let attributes = video.gl_attr();
        attributes.set_red_size(8);
        attributes.set_green_size(8);
        attributes.set_blue_size(8);
        attributes.set_depth_size(0);
        // The flags are written whole, so this also clears those of an earlier attempt.
        let mut flags = attributes.set_context_flags();
        match self {
            Self::Core => {
                attributes.set_context_profile(GLProfile::Core);
                attributes.set_context_version(3, 3);
                // macOS has no other kind of core context.
                flags.forward_compatible();
            }
            Self::Embedded => {
                attributes.set_context_profile(GLProfile::GLES);
                attributes.set_context_version(3, 0);
            }
        }
        flags.set();
    }
}

/// A window that the GPU draws.
pub(crate) struct GlWindow {
    name: String,
    gl: Arc<glow::Context>,
    quads: QuadPass,
    grade: Program,
    grade_rows: Option<glow::UniformLocation>,
    scale: Program,
    /// A core context draws nothing without a vertex array, even when the shader reads no attribute.
    no_vertices: glow::VertexArray,
    ungraded: Target,
    graded: Target,
    last_frame_had_grade: bool,
    /// Before the window, so that it is dropped first.
    _context: GLContext,
    window: Window,
}

impl GlWindow {
    /// Each attempt makes its own window, because the kind of context decides a window's pixel format.
    pub fn open(video: &VideoSubsystem, options: &WindowOptions<'_>, api: Api) -> Result<Self, String> {
        api.request(video);
        let window = window::builder(video, options).opengl().build().map_err(|error| error.to_string())?;
        let context = window.gl_create_context()?;
        // SAFETY: SDL has just made the context current, and the addresses are for it.
        let gl =
            unsafe { glow::Context::from_loader_function(|name| video.gl_get_proc_address(name).cast()) };
        // A driver may give an older context than was asked for, which lacks functions that are called below.
        let version = gl.version();
        if (version.major, version.minor) < if version.is_embedded { (3, 0) } else { (3, 3) } {
            return Err(format!("the driver has only version {}.{}", version.major, version.minor));
        }
        let interval = if options.paced { SwapInterval::VSync } else { SwapInterval::Immediate };
        if let Err(error) = video.gl_set_swap_interval(interval) {
            log::debug!("cannot turn vsync on or off: {error}");
        }

        // SAFETY: the context is current, and these take no pointers.
        let (device, no_vertices) = unsafe {
            gl.disable(glow::DITHER);
            if api == Api::Core {
                gl.disable(glow::FRAMEBUFFER_SRGB);
            }
            (gl.get_parameter_string(glow::RENDERER), gl.create_vertex_array()?)
        };
        let cover = include_str!("shaders/cover.vert");
        let grade = Program::new(&gl, api, cover, include_str!("shaders/grade.frag"), &["picture"])?;
        Ok(Self {
            name: format!("{} on {device}", api.name()),
            quads: QuadPass::new(&gl, api, options)?,
            grade_rows: grade.uniform(&gl, "rows"),
            grade,
            scale: Program::new(&gl, api, cover, include_str!("shaders/scale.frag"), &["picture"])?,
            no_vertices,
            ungraded: Target::new(&gl, options.screen)?,
            graded: Target::new(&gl, options.screen)?,
            last_frame_had_grade: false,
            gl: Arc::new(gl),
            _context: context,
            window,
        })
    }

    fn picture(&self, stage: Stage) -> &Target {
        if stage == Stage::Finished && self.last_frame_had_grade { &self.graded } else { &self.ungraded }
    }

    fn apply_grade(&self, grade: &ColorMatrix) {
        let weights = grade.0.map(|row| row.map(i32::from));
        self.graded.draw_into(&self.gl);
        self.ungraded.sample(&self.gl, false);
        self.grade.select(&self.gl);
        // SAFETY: the context is current, and glow passes the slice's own length.
        unsafe { self.gl.uniform_4_i32_slice(self.grade_rows.as_ref(), weights.as_flattened()) };
        self.cover_viewport();
    }

    /// Replaces each pixel of the viewport with the selected program's.
    fn cover_viewport(&self) {
        // SAFETY: the context is current, and the vertex array has no attributes to read.
        unsafe {
            self.gl.disable(glow::BLEND);
            self.gl.bind_vertex_array(Some(self.no_vertices));
            self.gl.draw_arrays(glow::TRIANGLES, 0, 3);
        }
    }
}

impl Renderer for GlWindow {
    fn name(&self) -> &str {
        &self.name
    }

    fn window(&self) -> &Window {
        &self.window
    }

    fn window_mut(&mut self) -> &mut Window {
        &mut self.window
    }

    fn drawable_size(&self) -> Size {
        self.window.drawable_size()
    }

    fn draw(&mut self, list: &DrawList<'_>) {
        self.ungraded.draw_into(&self.gl);
        texture::clear(&self.gl, list.background);
        self.quads.draw(&self.gl, list);
        self.last_frame_had_grade = list.grade.is_some();
        if let Some(grade) = &list.grade {
            self.apply_grade(grade);
        }
        // A hidden or minimised window never swaps, and the driver would let its frames pile up.
        // SAFETY: the context is current.
        unsafe { self.gl.flush() };
    }

    fn show(&mut self, viewport: Viewport, paint: &mut dyn FnMut(Option<&mut WindowCanvas>)) {
        let Viewport { left, top, width, height, filtered } = viewport;
        let below = self.drawable_size().1 as i32 - (top + height) as i32;
        // SAFETY: the context is current, and these take no pointers.
        unsafe {
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, None);
            self.gl.viewport(left as i32, below, width as i32, height as i32);
        }
        texture::clear(&self.gl, Color::BLACK);
        self.picture(Stage::Finished).sample(&self.gl, filtered);
        self.scale.select(&self.gl);
        self.cover_viewport();
        paint(None);
        self.window.gl_swap_window();
    }

    fn opengl(&self) -> Option<Arc<glow::Context>> {
        Some(self.gl.clone())
    }

    fn refit(&mut self, screen: Screen, stack_bytes: [usize; 2]) -> Result<(), String> {
        let grown = self.quads.grow(&self.gl, stack_bytes);
        let resized =
            self.ungraded.resize(&self.gl, screen).and_then(|()| self.graded.resize(&self.gl, screen));
        self.quads.set_sizes(&self.gl, screen);
        grown.and(resized)
    }

    fn read(&mut self, stage: Stage, pixels: &mut [Color]) {
        self.picture(stage).read(&self.gl, pixels);
    }
}
