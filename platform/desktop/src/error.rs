//! Why a window could not be opened.

#![forbid(unsafe_code)]

use brimful_engine::platform::Screen;
use std::fmt;

/// Why [`Desktop::open`](crate::Desktop::open) failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DesktopError {
    /// There is nowhere to show a window, for this reason.
    NoDisplay(String),
    /// OpenGL was required, and is unusable for this reason.
    NoOpenGl(String),
    /// A side of this screen is 0, or longer than [`Screen::MAX_SIDE`].
    ScreenSize(Screen),
    /// There is a display, but SDL gave this error.
    Window(String),
}

impl fmt::Display for DesktopError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDisplay(cause) => write!(f, "there is no display to open a window on: {cause}"),
            Self::NoOpenGl(cause) => write!(f, "there is no usable OpenGL: {cause}"),
            Self::ScreenSize(Screen { width, height, .. }) => write!(
                f,
                "a screen cannot be {width}x{height}: each side must be from 1 to {} pixels",
                Screen::MAX_SIDE
            ),
            Self::Window(cause) => write!(f, "cannot open a window: {cause}"),
        }
    }
}

impl std::error::Error for DesktopError {}
