//! Drawing on an `embedded-graphics` display.

use brimful_engine::platform::Color;
use brimful_framebuffer::{Bands, Level, Rasteriser, ScalarRasteriser};
use brimful_host::Console;
use brimful_testkit::{Fixture, heap_calls_in};
use embedded_graphics_core::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics_core::prelude::*;
use embedded_graphics_core::primitives::Rectangle;
use serde_json::json;

const SIZE: Size = Size::new(37, 23);

/// It fails once it has been sent `patience` pixels, and panics at one that is outside it or sent twice.
struct Display<C> {
    area: Rectangle,
    pixels: Vec<Option<C>>,
    patience: usize,
}

impl<C: PixelColor> Display<C> {
    fn new(area: Rectangle) -> Self {
        Self { area, pixels: vec![None; area.points().count()], patience: usize::MAX }
    }
}

impl<C> Dimensions for Display<C> {
    fn bounding_box(&self) -> Rectangle {
        self.area
    }
}

impl<C: PixelColor> DrawTarget for Display<C> {
    type Color = C;
    type Error = &'static str;

    fn draw_iter<I: IntoIterator<Item = Pixel<C>>>(&mut self, pixels: I) -> Result<(), Self::Error> {
        for Pixel(point, color) in pixels {
            assert!(self.area.contains(point), "{point:?}");
            self.patience = self.patience.checked_sub(1).ok_or("the bus failed")?;
            let Point { x, y } = point - self.area.top_left;
            assert!(self.pixels[(y * self.area.size.width as i32 + x) as usize].replace(color).is_none());
        }
        Ok(())
    }
}

fn game() -> Console {
    let sprite = json!({"transform": {"position": [18, 11], "rotation": 20}, "sprite": {"image": "noise"}});
    Fixture::new(SIZE.width as u16, SIZE.height as u16)
        .painted("sprites/noise.png", [40, 40], |x, y| {
            Color::rgba(x as u8 * 6, y as u8 * 6, 99, 255 - x as u8)
        })
        .entities(json!([{"components": sprite}]))
        .boot()
}

/// `corner` is where the frame's top left pixel must be.
fn shows_the_frame<C: PixelColor + From<Rgb888>>(area: Rectangle, corner: Point, rows: u16) {
    let (mut game, mut display) = (game(), Display::<C>::new(area));
    let mut bands =
        Bands::new(Rasteriser::new(Level::baseline(), SIZE.width as u16, rows), SIZE.width as u16, rows);
    assert_eq!(heap_calls_in(|| game.engine.draw(1.0, |list| bands.draw(list, &mut display)).unwrap()), 0);
    let frame = game.draw();
    let expected = area.points().map(|point| {
        let Point { x, y } = Some(point - corner).filter(|_| Rectangle::new(corner, SIZE).contains(point))?;
        let Color { r, g, b, .. } = frame[(y * SIZE.width as i32 + x) as usize];
        Some(C::from(Rgb888::new(r, g, b)))
    });
    assert!(expected.eq(display.pixels), "{area:?} in bands of {rows}");
}

#[test]
fn bands_of_any_height_make_the_frame_in_either_depth() {
    for rows in [0, 1, 5, 23, 100] {
        shows_the_frame::<Rgb888>(Rectangle::new(Point::zero(), SIZE), Point::zero(), rows);
        shows_the_frame::<Rgb565>(Rectangle::new(Point::zero(), SIZE), Point::zero(), rows);
    }
}

#[test]
fn the_frame_is_centred_on_a_display_of_another_size() {
    for (origin, size, corner) in [
        ((0, 0), (47, 30), (5, 3)),
        ((0, 0), (17, 9), (-10, -7)),
        ((-4, 100), (17, 43), (-14, 110)),
        ((0, 0), (0, 0), (0, 0)),
    ] {
        shows_the_frame::<Rgb888>(Rectangle::new(origin.into(), size.into()), corner.into(), 4);
    }
}

#[test]
fn the_displays_error_ends_the_frame() {
    let mut display =
        Display { patience: 200, ..Display::<Rgb565>::new(Rectangle::new(Point::zero(), SIZE)) };
    let mut bands = Bands::new(ScalarRasteriser, SIZE.width as u16, 4);
    assert_eq!(game().engine.draw(1.0, |list| bands.draw(list, &mut display)), Err("the bus failed"));
}
