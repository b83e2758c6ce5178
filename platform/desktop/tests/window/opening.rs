//! Opening a window where something is missing: OpenGL, video memory or the display.

use crate::drawing::drawn;
use crate::lists::{self, Frame, SCREEN};
use brimful_desktop::{DesktopError, RendererChoice, WindowOptions};
use brimful_engine::platform::Screen;
use std::process::Command;

/// In the environment of a process that should run [`probe`] instead of the tests.
pub const PROBE: &str = "BRIMFUL_DESKTOP_PROBE";

/// Draws a few frames in a window, and prints the warnings and then the renderer or the error.
pub fn probe() {
    struct Printer;
    impl log::Log for Printer {
        fn enabled(&self, _: &log::Metadata<'_>) -> bool {
            true
        }
        fn log(&self, record: &log::Record<'_>) {
            println!("{}", record.args());
        }
        fn flush(&self) {}
    }
    log::set_logger(&Printer).unwrap();
    log::set_max_level(log::LevelFilter::Warn);

    match lists::try_open(WindowOptions { visible: true, ..lists::options(RendererChoice::Auto) }) {
        Ok(mut desktop) => {
            for frame in (0..3).map(|seed| Frame::random(seed, false)) {
                assert!(drawn(&mut desktop, &frame) == frame.reference());
            }
            println!("{}", desktop.renderer_name());
        }
        Err(error) => println!("{error:?}"),
    }
}

/// What [`probe`] prints in a process of its own, since SDL and drivers read their environment once.
fn probe_with(change: impl FnOnce(&mut Command) -> &mut Command) -> Vec<String> {
    let output = change(Command::new(std::env::current_exe().unwrap()).env(PROBE, "1")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).lines().map(String::from).collect()
}

pub fn without_opengl_the_software_picture_is_shown_and_logged_once() {
    let lines = probe_with(|command| command.env("SDL_VIDEODRIVER", "dummy"));
    assert_eq!(lines.len(), 2, "{lines:?}");
    assert!(lines[0].starts_with("drawing with the software rasteriser, because there is no usable OpenGL"));
    assert_eq!(lines[1], "software");
}

pub fn no_display_is_told_apart() {
    let nowhere = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let lines = probe_with(|command| {
        // Wayland has a default socket in the runtime folder.
        command.env("XDG_RUNTIME_DIR", nowhere);
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("SDL_VIDEODRIVER");
        // Other systems always have a display, so there SDL is sent to look for one that they lack.
        if cfg!(target_os = "linux") { command } else { command.env("SDL_VIDEODRIVER", "x11") }
    });
    assert!(lines.concat().starts_with("NoDisplay("), "{lines:?}");
}

pub fn a_stack_too_large_for_the_gpu_needs_the_software_renderer() {
    let huge = |renderer| WindowOptions { sprite_bytes: usize::MAX, ..lists::options(renderer) };
    assert_eq!(lists::open(huge(RendererChoice::Auto)).renderer_name(), "software");
    match lists::try_open(huge(RendererChoice::OpenGl)).err() {
        Some(DesktopError::NoOpenGl(cause)) => {
            assert!(cause.contains("cannot hold the sprite stack"), "{cause}")
        }
        other => panic!("{other:?}"),
    }
}

pub fn impossible_screens_are_refused() {
    for screen in [Screen { width: 0, ..SCREEN }, Screen { height: Screen::MAX_SIDE + 1, ..SCREEN }] {
        let options = WindowOptions { screen, ..lists::options(RendererChoice::Auto) };
        assert_eq!(lists::try_open(options).err(), Some(DesktopError::ScreenSize(screen)));
    }
}

pub fn a_second_window_is_refused_and_leaves_the_first_working() {
    let options = WindowOptions { title: "a NUL \0 in the title", ..lists::options(RendererChoice::Auto) };
    let mut desktop = lists::open(options);
    desktop.set_title("and \0 another");
    assert!(matches!(lists::try_open(options).err(), Some(DesktopError::Window(_))));
    let frame = Frame::random(0, false);
    assert!(drawn(&mut desktop, &frame) == frame.reference());
}
