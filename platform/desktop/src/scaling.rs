//! Where the game's picture lies in a window, and which of its pixels a pointer is over.
//!
//! A window has two sizes. Its *points* are the units of the pointer and of the desktop, and its *pixels*
//! are what is drawn: on a high-DPI display there are more pixels than points.

#![forbid(unsafe_code)]

use brimful_engine::platform::{Scaling, Screen};

/// A width and a height.
pub(crate) type Size = (u32, u32);

/// A box of a window's pixels, from its top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the type's own line defines the four")]
pub struct Area {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    pub height: u32,
}

/// The window's pixels that show the game. Bars fill the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Viewport {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    pub height: u32,
    /// Whether neighbouring pixels of the game are mixed.
    pub filtered: bool,
}

impl Viewport {
    /// Centres `screen` in a window with this many pixels.
    pub fn new(screen: Screen, pixels: Size) -> Self {
        let pixels = (pixels.0.max(1), pixels.1.max(1));
        let multiple = largest_multiple(screen, pixels);
        let filtered = screen.scale == Scaling::Fit || multiple == 0;
        let (width, height) = if filtered { fitted(screen, pixels) } else { enlarged(screen, multiple) };
        Self { left: (pixels.0 - width) / 2, top: (pixels.1 - height) / 2, width, height, filtered }
    }

    /// Centres `screen` in a part of a window.
    pub fn within(screen: Screen, area: Area) -> Self {
        let centred = Self::new(screen, (area.width, area.height));
        Self { left: area.left + centred.left, top: area.top + centred.top, ..centred }
    }
}

/// The game's pixel under the middle of a window's `point`. Over the bars it is outside the screen.
pub(crate) fn game_pixel(
    screen: Screen,
    viewport: Viewport,
    points: Size,
    pixels: Size,
    point: (i32, i32),
) -> (i16, i16) {
    let along = |point: i32, points: u32, pixels: u32, start: u32, shown: u32, side: u16| {
        let pixel = (f64::from(point) + 0.5) * f64::from(pixels) / f64::from(points.max(1));
        ((pixel - f64::from(start)) * f64::from(side) / f64::from(shown)).floor() as i16
    };
    (
        along(point.0, points.0, pixels.0, viewport.left, viewport.width, screen.width),
        along(point.1, points.1, pixels.1, viewport.top, viewport.height, screen.height),
    )
}

/// The size of a new window on a desktop with this much room: the largest whole multiple of the game's size
/// that leaves a margin for the window's frame, or a reduced size if the game is larger than the desktop.
pub(crate) fn opening_size(screen: Screen, room: Size) -> Size {
    let within_margin = ((room.0 * 9 / 10).max(1), (room.1 * 9 / 10).max(1));
    match largest_multiple(screen, room) {
        0 => fitted(screen, within_margin),
        _ => enlarged(screen, largest_multiple(screen, within_margin).max(1)),
    }
}

fn largest_multiple(screen: Screen, room: Size) -> u32 {
    (room.0 / u32::from(screen.width)).min(room.1 / u32::from(screen.height))
}

fn enlarged(screen: Screen, multiple: u32) -> Size {
    (u32::from(screen.width) * multiple, u32::from(screen.height) * multiple)
}

fn fitted(screen: Screen, room: Size) -> Size {
    let (width, height) = (f64::from(screen.width), f64::from(screen.height));
    let scale = (f64::from(room.0) / width).min(f64::from(room.1) / height);
    let scaled = |side: f64| ((side * scale).round() as u32).max(1);
    (scaled(width), scaled(height))
}

#[cfg(test)]
mod tests {
    use super::*;

    const INTEGER: Screen = Screen { width: 480, height: 270, scale: Scaling::Integer };
    const FIT: Screen = Screen { scale: Scaling::Fit, ..INTEGER };

    fn placed(screen: Screen, pixels: Size) -> ([u32; 4], bool) {
        let Viewport { left, top, width, height, filtered } = Viewport::new(screen, pixels);
        ([left, top, width, height], filtered)
    }

    #[test]
    fn integer_scaling_centres_the_largest_multiple() {
        assert_eq!(placed(INTEGER, (1920, 1080)), ([0, 0, 1920, 1080], false));
        assert_eq!(placed(INTEGER, (1920, 1079)), ([240, 134, 1440, 810], false));
        assert_eq!(placed(INTEGER, (480, 1000)), ([0, 365, 480, 270], false));
    }

    #[test]
    fn fit_scaling_fills_one_direction() {
        assert_eq!(placed(FIT, (1280, 1024)), ([0, 152, 1280, 720], true));
        assert_eq!(placed(FIT, (2000, 720)), ([360, 0, 1280, 720], true));
    }

    #[test]
    fn a_window_smaller_than_the_game_always_fits() {
        assert_eq!(placed(INTEGER, (320, 600)), ([0, 210, 320, 180], true));
        assert_eq!(placed(INTEGER, (0, 0)), ([0, 0, 1, 1], true));
        let strip = Screen { width: 8192, height: 1, ..INTEGER };
        assert_eq!(placed(strip, (100, 101)), ([0, 50, 100, 1], true));
    }

    #[test]
    fn the_pointer_is_outside_the_screen_over_the_bars() {
        let over =
            |x, y| game_pixel(INTEGER, Viewport::new(INTEGER, (1000, 600)), (1000, 600), (1000, 600), (x, y));
        assert_eq!(
            [over(19, 29), over(20, 30), over(21, 31), over(22, 32)],
            [(-1, -1), (0, 0), (0, 0), (1, 1)]
        );
        assert_eq!([over(979, 569), over(980, 570)], [(479, 269), (480, 270)]);
        assert_eq!(over(i32::MIN, i32::MAX), (i16::MIN, i16::MAX));
    }

    #[test]
    fn the_pointer_follows_the_pixels_of_a_high_dpi_window() {
        // Three times the game's size in pixels, though not even twice in points.
        let over =
            |x, y| game_pixel(INTEGER, Viewport::new(INTEGER, (1440, 810)), (720, 405), (1440, 810), (x, y));
        assert_eq!([over(0, 0), over(360, 203), over(719, 404)], [(0, 0), (240, 135), (479, 269)]);
    }

    #[test]
    fn a_new_window_leaves_a_margin_on_the_desktop() {
        assert_eq!(opening_size(INTEGER, (1920, 1080)), (1440, 810));
        assert_eq!(opening_size(INTEGER, (1366, 728)), (960, 540));
        assert_eq!(opening_size(INTEGER, (500, 280)), (480, 270));
        assert_eq!(opening_size(Screen { width: 3840, height: 2160, ..FIT }, (1920, 1080)), (1728, 972));
    }
}
