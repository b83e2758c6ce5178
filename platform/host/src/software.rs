//! The software rasteriser with a screen buffer of its own.

use brimful_engine::platform::{Color, DrawList, Screen};
use brimful_framebuffer::{Level, Rasteriser};

/// Draws lists into a buffer that it reserves once.
pub struct SoftwareRenderer {
    rasteriser: Rasteriser,
    pixels: Vec<Color>,
}

impl SoftwareRenderer {
    /// Reserves a buffer for `screen`.
    pub fn new(screen: Screen) -> Self {
        Self::single_threaded(screen, Level::new())
    }

    /// Draws on the caller's thread alone, with the instructions of `level`.
    pub fn single_threaded(screen: Screen, level: Level) -> Self {
        Self {
            rasteriser: Rasteriser::new(level, screen.width, screen.height),
            pixels: vec![Color::BLACK; usize::from(screen.width) * usize::from(screen.height)],
        }
    }

    /// Draws one frame in full.
    pub fn draw(&mut self, list: &DrawList<'_>) {
        self.rasteriser.draw(list, &mut self.pixels);
    }

    /// The last frame, in rows from the top.
    pub fn pixels(&self) -> &[Color] {
        &self.pixels
    }
}
