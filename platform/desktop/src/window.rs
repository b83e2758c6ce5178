//! Starts SDL's video, makes its window, and names what a renderer must do with one.

#![forbid(unsafe_code)]

use crate::scaling::{self, Size, Viewport};
use crate::{DesktopError, WindowOptions};
use brimful_engine::platform::{Color, DrawList, Screen};
use sdl2::render::WindowCanvas;
use sdl2::video::{Window, WindowBuilder};
use sdl2::{VideoSubsystem, hint};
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

    /// Puts the last frame in the window, with bars around it.
    fn show(&mut self, viewport: Viewport);

    /// As [`Renderer::show`], and has `paint` draw over it with [`Renderer::opengl`].
    fn show_under(&mut self, viewport: Viewport, paint: &mut dyn FnMut(Option<&mut WindowCanvas>));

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

/// Starts video alone, on a display that someone can see unless the user asked for another kind.
pub(crate) fn start_video(visible: bool) -> Result<VideoSubsystem, DesktopError> {
    // Windows otherwise stretches a low-resolution window over a high-DPI display.
    hint::set("SDL_WINDOWS_DPI_SCALING", "1");
    // Some desktops otherwise turn their compositor off for as long as the window is open.
    hint::set("SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR", "0");
    // SDL turns Ctrl+C into a quit event, which nobody takes from a hidden window.
    hint::set("SDL_NO_SIGNAL_HANDLERS", if visible { "0" } else { "1" });

    let video = sdl2::init().map_err(DesktopError::Window)?.video().map_err(DesktopError::NoDisplay)?;
    let driver = video.current_video_driver();
    let asked_for = hint::get("SDL_VIDEODRIVER").is_some_and(|names| !names.is_empty());
    if matches!(driver, "offscreen" | "dummy" | "evdev") && !asked_for {
        let cause = match cfg!(all(feature = "bundled", target_os = "linux")) {
            true => ". If there is a display, this program was built without the headers of X11 and Wayland",
            false => "",
        };
        return Err(DesktopError::NoDisplay(format!(
            "SDL could start only its \"{driver}\" video driver{cause}"
        )));
    }
    // It is on by default, allocates for each key, and can bring up an input method over the game.
    video.text_input().stop();
    Ok(video)
}

/// A window that stays hidden until its renderer is known to work.
pub(crate) fn builder(video: &VideoSubsystem, options: &WindowOptions<'_>) -> WindowBuilder {
    let screen = options.screen;
    let (width, height) = match video.display_usable_bounds(0) {
        Ok(room) if options.visible => scaling::opening_size(screen, room.size()),
        _ => (screen.width.into(), screen.height.into()),
    };
    let mut builder = video.window(&without_nul(options.title), width, height);
    builder.position_centered().resizable().allow_highdpi().hidden();
    builder
}

/// SDL takes C strings, while JSON can spell a NUL.
pub(crate) fn without_nul(title: &str) -> String {
    title.replace('\0', "")
}

/// The refresh rate of the display that `window` is on, if it reports one.
pub(crate) fn refresh_hertz(window: &Window) -> Option<u32> {
    let mode = window.subsystem().current_display_mode(window.display_index().ok()?).ok()?;
    u32::try_from(mode.refresh_rate).ok().filter(|&hertz| hertz > 0)
}
