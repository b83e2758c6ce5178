//! Each renderer's frames against the plain reference.

use crate::lists::{self, AREA, Frame, SCREEN, solid};
use brimful_desktop::parity::{Check, Comparer};
use brimful_desktop::{Desktop, RendererChoice, WindowOptions};
use brimful_engine::platform::{Color, ColorMatrix, Coverage, Format, Platform, Quad, Source, Style};

fn open(renderer: RendererChoice) -> Desktop {
    let desktop = lists::open(lists::options(renderer));
    let wanted = match renderer {
        RendererChoice::Auto | RendererChoice::OpenGl => "OpenGL 3.3 on ",
        RendererChoice::OpenGlEs => "OpenGL ES 3.0 on ",
        RendererChoice::Software => "software",
    };
    assert!(desktop.renderer_name().starts_with(wanted), "{}", desktop.renderer_name());
    desktop
}

/// Presents a frame and reads it back.
pub fn drawn(desktop: &mut Desktop, frame: &Frame) -> Vec<Color> {
    let mut pixels = vec![Color::CLEAR; AREA];
    desktop.present(&frame.list());
    desktop.read_pixels(&mut pixels);
    pixels
}

pub fn frames_with_nothing_translucent_are_exact(renderer: RendererChoice) {
    let mut desktop = open(renderer);
    for seed in 0..60 {
        let frame = Frame::random(seed, false);
        assert!(drawn(&mut desktop, &frame) == frame.reference(), "seed {seed}");
    }
}

pub fn frames_of_every_style_keep_parity(renderer: RendererChoice) {
    let (mut desktop, mut comparer) = (open(renderer), Comparer::new(SCREEN));
    for seed in 0..120 {
        let frame = Frame::random(seed, true);
        desktop.present(&frame.list());
        assert_eq!(comparer.compare(&frame.list(), &frame.reference(), &mut desktop), None, "seed {seed}");
    }
}

pub fn a_planted_pixel_breaks_parity(renderer: RendererChoice) {
    let (mut desktop, mut comparer) = (open(renderer), Comparer::new(SCREEN));
    let swap = ColorMatrix([[0, 256, 0, 0], [0, 0, 256, 0], [256, 0, 0, 0]]);
    let mut frame = Frame::random(1, false);
    for (grade, check) in [(None, Check::Drawing), (Some(swap), Check::SoftwareGrade)] {
        frame.grade = grade;
        desktop.present(&frame.list());
        let mut software = frame.reference();
        software[7 * usize::from(SCREEN.width) + 5].g ^= 1;
        let mismatch = comparer.compare(&frame.list(), &software, &mut desktop).expect("a mismatch");
        assert_eq!((mismatch.check, mismatch.x, mismatch.y, mismatch.bad_pixels), (check, 5, 7, 1));
        assert!(comparer.desktop_pixels() == frame.reference());
    }

    // The window still holds the frame with the other grade.
    frame.grade = Some(ColorMatrix::IDENTITY);
    let mismatch = comparer.compare(&frame.list(), &frame.reference(), &mut desktop);
    assert_eq!(mismatch.map(|mismatch| mismatch.check), Some(Check::DesktopGrade));
}

pub fn the_picture_is_black_and_then_the_background(renderer: RendererChoice) {
    let mut desktop = open(renderer);
    let mut pixels = vec![Color::CLEAR; AREA];
    desktop.read_pixels(&mut pixels);
    assert!(pixels == [Color::BLACK; AREA]);
    let mut frame = Frame::new(Vec::new());
    for level in 0..=255 {
        frame.background = Color::rgba(level, !level, level / 2, 255);
        assert!(drawn(&mut desktop, &frame) == [frame.background; AREA], "level {level}");
    }
}

/// Shows each byte of the text stack as a pixel, and rewrites the stack while admitting to only a part.
pub fn only_changed_texels_are_uploaded(renderer: RendererChoice) {
    let mut desktop = open(renderer);
    let mut frame = Frame::new(Vec::new());
    let length = frame.text.bytes_mut().len();
    let rows = length as u16 / SCREEN.width;
    let all_but_the_last = Quad {
        step_x: [Quad::ONE, 0],
        step_y: [0, Quad::ONE],
        size: [SCREEN.width, rows],
        style: Style::new(Source::Text, Format::Alpha, Coverage::Soft),
        ..solid([0, 0, SCREEN.width, rows], Color::WHITE)
    };
    let offset = length as u32 - u32::from(SCREEN.width);
    let the_last = Quad {
        offset,
        bounds: solid([0, rows, SCREEN.width, rows + 1], Color::WHITE).bounds,
        ..all_but_the_last
    };
    frame.quads = vec![all_but_the_last, Quad { size: [SCREEN.width, 1], ..the_last }];
    frame.background = Color::BLACK;
    let mut copy = Frame { background: Color::BLACK, ..Frame::new(frame.quads.clone()) };
    desktop.present(&frame.list());

    let mut rng = fastrand::Rng::with_seed(3);
    let edges = [0..1, 6..6, 255..257, 256..512, 250..1030, length - 1..length, 0..length];
    let random: Vec<_> =
        (0..40).map(|_| rng.usize(..length)).map(|start| start..length.min(start + start % 900)).collect();
    for changed in edges.into_iter().chain(random) {
        rng.fill(frame.text.bytes_mut());
        if !changed.is_empty() {
            // The GPU's copy is made of groups of four bytes.
            let taken = changed.start / 4 * 4..changed.end.next_multiple_of(4).min(length);
            copy.text.bytes_mut()[taken.clone()].copy_from_slice(&frame.text.bytes_mut()[taken]);
        }
        frame.text.changed = changed.clone();
        assert!(drawn(&mut desktop, &frame) == copy.reference(), "after {changed:?}");
    }
}

/// A least time, which no load on the machine can break.
pub fn a_paced_window_waits_even_with_no_vsync(renderer: RendererChoice) {
    let mut desktop = lists::open(WindowOptions { paced: true, ..lists::options(renderer) });
    let hertz = sdl2::init().unwrap().video().unwrap().current_display_mode(0).unwrap().refresh_rate;
    let frame = Frame::new(Vec::new());
    let start = desktop.now();
    (0..30).for_each(|_| desktop.present(&frame.list()));
    let periods = (desktop.now() - start).as_secs_f64() * f64::from(if hertz > 0 { hertz } else { 60 });
    assert!(periods > 20.0, "30 frames took {periods} periods of the display");
}
