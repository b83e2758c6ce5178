//! Starts SDL's video and makes its window.

#![forbid(unsafe_code)]

use crate::scaling;
use crate::{DesktopError, WindowOptions};
use sdl2::video::{Window, WindowBuilder};
use sdl2::{VideoSubsystem, hint};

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
