//! What a caller chooses when it opens a window.

#![forbid(unsafe_code)]

use brimful_engine::platform::Screen;

/// How to open a [`Desktop`](crate::Desktop). Start from [`WindowOptions::new`].
#[derive(Clone, Copy, Debug)]
pub struct WindowOptions<'a> {
    /// The text of the title bar.
    pub title: &'a str,
    /// The size of every draw list, and how the window enlarges it.
    pub screen: Screen,
    /// The length of the sprite stack's `Texels::bytes`. This much video memory is reserved at once.
    pub sprite_bytes: usize,
    /// The same for the text stack.
    pub text_bytes: usize,
    /// Whether the window starts out covering its display.
    pub fullscreen: bool,
    /// A hidden window draws frames to be read back, takes no input and makes no sound.
    pub visible: bool,
    /// Whether presenting a frame waits for the display. Otherwise it returns as soon as it can.
    pub paced: bool,
    /// What draws the frames.
    pub renderer: RendererChoice,
}

impl<'a> WindowOptions<'a> {
    /// A visible, paced window that is not fullscreen, with the best renderer that works.
    pub fn new(title: &'a str, screen: Screen, sprite_bytes: usize, text_bytes: usize) -> Self {
        Self {
            title,
            screen,
            sprite_bytes,
            text_bytes,
            fullscreen: false,
            visible: true,
            paced: true,
            renderer: RendererChoice::Auto,
        }
    }
}

/// Which renderers may draw the frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RendererChoice {
    /// OpenGL where it is usable, else the software rasteriser.
    #[default]
    Auto,
    /// OpenGL 3.3 or, failing that, OpenGL ES 3.0. It is an error if neither is usable.
    OpenGl,
    /// OpenGL ES 3.0 alone.
    OpenGlEs,
    /// The software rasteriser.
    Software,
}
