//! Displays for a board that has none. Like a real panel, they take pixels in a stream and keep no frame in RAM.

use brimful_engine::platform::{Color, Screen};
use core::convert::Infallible;
use embedded_graphics_core::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics_core::prelude::*;
use embedded_graphics_core::primitives::Rectangle;
use xxhash_rust::xxh3::Xxh3Default;

/// What a [`Panel`] sends its pixels to, in the order in which they come.
pub trait Sink: Default {
    /// What it takes.
    type Color: PixelColor;

    /// Takes the next pixel.
    fn push(&mut self, color: Self::Color);
}

/// A display the size of a game's screen.
pub struct Panel<S> {
    /// Where its pixels have gone.
    pub sink: S,
    size: Size,
}

impl<S: Sink> Panel<S> {
    /// A panel that has had no pixel.
    pub fn new(screen: Screen) -> Self {
        Self { sink: S::default(), size: Size::new(screen.width.into(), screen.height.into()) }
    }
}

impl<S> OriginDimensions for Panel<S> {
    fn size(&self) -> Size {
        self.size
    }
}

impl<S: Sink> DrawTarget for Panel<S> {
    type Color = S::Color;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<S::Color>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        self.fill_contiguous(&Rectangle::zero(), pixels.into_iter().map(|Pixel(_, color)| color))
    }

    fn fill_contiguous<I: IntoIterator<Item = S::Color>>(
        &mut self,
        _: &Rectangle,
        colors: I,
    ) -> Result<(), Infallible> {
        colors.into_iter().for_each(|color| self.sink.push(color));
        Ok(())
    }
}

/// Stands for a 16-bit bus. Summing a pixel costs about what writing it to a panel's register would.
#[derive(Default)]
pub struct Bus565(u32);

impl Bus565 {
    /// The checksum of the pixels since it was last taken.
    pub fn take(&mut self) -> u32 {
        core::mem::take(&mut self.0)
    }
}

impl Sink for Bus565 {
    type Color = Rgb565;

    #[inline]
    fn push(&mut self, color: Rgb565) {
        self.0 = self.0.wrapping_mul(65_599).wrapping_add(color.into_storage().into());
    }
}

/// Makes the `frame_hash` of a report.
#[derive(Default)]
pub struct FrameHash {
    hasher: Xxh3Default,
    waiting: heapless::Vec<Color, 64>,
}

impl FrameHash {
    /// The hash of the pixels so far.
    pub fn finish(&mut self) -> u64 {
        self.flush();
        self.hasher.digest()
    }

    fn flush(&mut self) {
        self.hasher.update(bytemuck::cast_slice(&self.waiting));
        self.waiting.clear();
    }
}

impl Sink for FrameHash {
    type Color = Rgb888;

    #[inline]
    fn push(&mut self, color: Rgb888) {
        if self.waiting.is_full() {
            self.flush();
        }
        self.waiting.extend([Color::rgba(color.r(), color.g(), color.b(), 255)]);
    }
}
