//! Runs the porter's suite on the board, with a display of 24 bits and one of 16.
//!
//! It ends with a heap call, to show that the sealed allocator stops the firmware there.

#![no_std]
#![no_main]

extern crate alloc;

use brimful_conformance::{CARTRIDGE, Precision, Rig, SCREEN};
use brimful_cortex_m::{Board, fail, heap};
use brimful_engine::platform::Color;
use brimful_engine::platform::cartridge::Cartridge;
use core::convert::Infallible;
use embedded_graphics_core::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics_core::prelude::*;
use semihosting::println;

const WIDTH: usize = SCREEN.width as usize;

/// A display that can be read back.
struct Glass<C>([C; WIDTH * SCREEN.height as usize]);

impl<C> OriginDimensions for Glass<C> {
    fn size(&self) -> Size {
        Size::new(SCREEN.width.into(), SCREEN.height.into())
    }
}

impl<C: PixelColor> DrawTarget for Glass<C> {
    type Color = C;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<C>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        pixels.into_iter().for_each(|Pixel(at, color)| self.0[at.y as usize * WIDTH + at.x as usize] = color);
        Ok(())
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    brimful_cortex_m::start();
    let cartridge = Cartridge::open(CARTRIDGE).unwrap_or_else(|error| fail(error));
    let mut board = Board::new(cartridge, SCREEN, Glass([Rgb565::BLACK; _]));
    heap::seal();
    let passed = conforms(&mut board, Precision::Rgb565);
    let mut board = board.with_display(Glass([Rgb888::BLACK; _]));
    let passed = passed & conforms(&mut board, Precision::Exact);
    println!("{}", if passed { "it conforms" } else { "it does not conform" });
    core::hint::black_box(alloc::boxed::Box::new(0u32));
    fail("the allocator is not sealed")
}

fn conforms<C: RgbColor + From<Rgb888> + Into<Rgb888>>(
    target: &mut Board<Glass<C>>,
    precision: Precision,
) -> bool {
    let mut rig = Rig {
        target,
        read_pixels: |board, pixels| {
            for (pixel, shown) in pixels.iter_mut().zip(board.display.0.iter().map(|&color| color.into())) {
                *pixel = Color::rgba(shown.r(), shown.g(), shown.b(), 255);
            }
        },
        precision,
        read_sound: Some(|board| &board.sound),
    };
    rig.run(|verdict| println!("{precision:?}\t{verdict}"))
}
