//! egui on the desktop window: it takes the input that it wants, and paints over the game.

mod canvas;
mod input;
mod output;

use brimful_desktop::{Desktop, DesktopError};
use brimful_engine::platform::{DrawList, Event};
use canvas::CanvasPainter;
use egui::{ClippedPrimitive, Context, RawInput, Rect, TexturesDelta, Ui, ViewportId, vec2};
use input::Input;
use output::Output;
use std::time::{Duration, Instant};

/// Each frame: poll events until there are none, [`Overlay::run`] the interface, and [`Overlay::present`].
///
/// Drop it before its window.
pub struct Overlay {
    context: Context,
    painter: Painter,
    input: Input,
    output: Output,
    opened: Instant,
    shapes: Vec<ClippedPrimitive>,
    textures: TexturesDelta,
    pixels_per_point: f32,
    repaint_delay: Duration,
}

enum Painter {
    OpenGl(Box<egui_glow::Painter>),
    Canvas(CanvasPainter),
}

impl Overlay {
    /// It fails if the window's OpenGL cannot run egui's shaders.
    pub fn new(desktop: &mut Desktop) -> Result<Self, DesktopError> {
        let painter = match desktop.gl().map(|gl| egui_glow::Painter::new(gl, "", None, false)) {
            Some(made) => {
                Painter::OpenGl(made.map_err(|error| DesktopError::NoOpenGl(error.to_string()))?.into())
            }
            None => Painter::Canvas(CanvasPainter::default()),
        };
        let (context, video) = (Context::default(), desktop.window().subsystem().clone());
        context.set_theme(egui::Theme::Dark);
        // SDL's software renderer puts every vertex on a whole pixel, where a soft edge only makes a mess.
        context
            .tessellation_options_mut(|options| options.feathering = matches!(painter, Painter::OpenGl(_)));
        Ok(Self {
            context,
            painter,
            input: Input::new(video.clone()),
            output: Output::new(video),
            opened: Instant::now(),
            shapes: Vec::new(),
            textures: TexturesDelta::default(),
            pixels_per_point: 1.0,
            repaint_delay: Duration::ZERO,
        })
    }

    /// egui's own state.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The next event for the game. egui sees them all, and keeps the presses that are meant for it: keys while
    /// text is being typed, and buttons over its panels.
    pub fn poll_event(&mut self, desktop: &mut Desktop) -> Option<Event> {
        desktop.poll_unclaimed(|event| self.input.take(event, &self.context))
    }

    /// Runs the interface on the input so far. egui may call `interface` twice, to settle a layout.
    pub fn run(&mut self, desktop: &mut Desktop, interface: impl FnMut(&mut Ui)) {
        let window = desktop.window();
        let (width, height) = window.size();
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(
                egui::Pos2::ZERO,
                vec2(width as f32, height as f32) / self.context.zoom_factor(),
            )),
            max_texture_side: Some(match &self.painter {
                Painter::OpenGl(painter) => painter.max_texture_side(),
                Painter::Canvas(_) => CanvasPainter::MAX_TEXTURE_SIDE,
            }),
            time: Some(self.opened.elapsed().as_secs_f64()),
            events: self.input.next_batch(),
            focused: self.input.focused,
            ..RawInput::default()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point =
            Some(window.drawable_size().0.max(1) as f32 / width.max(1) as f32);

        let output = self.context.run_ui(input, interface);
        self.repaint_delay =
            output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::ZERO, |root| root.repaint_delay);
        self.output.carry_out(output.platform_output, self.context.zoom_factor());
        self.textures.append(output.textures_delta);
        self.pixels_per_point = output.pixels_per_point;
        self.shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
    }

    /// How long the interface can go without running again, if there is no input.
    pub fn repaint_delay(&self) -> Duration {
        if self.input.is_behind() { Duration::ZERO } else { self.repaint_delay }
    }

    /// Draws a frame of the game, and shows it beneath the interface.
    pub fn present(&mut self, desktop: &mut Desktop, list: &DrawList<'_>) {
        desktop.draw(list);
        self.show(desktop);
    }

    /// Shows the interface as it last ran, over the last frame that the window drew.
    pub fn show(&mut self, desktop: &mut Desktop) {
        let size = desktop.window().drawable_size();
        let Self { painter, shapes, textures, pixels_per_point, .. } = self;
        desktop.show_painted(|canvas| match (&mut *painter, canvas) {
            (Painter::OpenGl(painter), _) => {
                painter.paint_and_update_textures(size.into(), *pixels_per_point, shapes, textures)
            }
            (Painter::Canvas(painter), Some(canvas)) => {
                painter.paint(canvas, *pixels_per_point, shapes, textures)
            }
            (Painter::Canvas(_), None) => {}
        });
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        self.textures.clear();
        if let Painter::OpenGl(painter) = &mut self.painter {
            painter.destroy();
        }
    }
}
