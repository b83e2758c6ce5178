//! The software rasteriser with a screen buffer of its own.

use brimful_engine::platform::{Color, DrawList, Screen};

/// Draws lists into a buffer that it reserves once.
pub struct SoftwareRenderer {
    pixels: Vec<Color>,
}

impl SoftwareRenderer {
    /// Reserves a buffer for `screen`.
    pub fn new(screen: Screen) -> Self {
        Self { pixels: vec![Color::BLACK; usize::from(screen.width) * usize::from(screen.height)] }
    }

    /// Draws one frame in full.
    pub fn draw(&mut self, list: &DrawList<'_>) {
        brimful_framebuffer::reference::draw(list, &mut self.pixels);
    }

    /// The last frame, in rows from the top.
    pub fn pixels(&self) -> &[Color] {
        &self.pixels
    }
}
