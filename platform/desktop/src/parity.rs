//! The rule by which a GPU's frame equals the software rasteriser's.
//!
//! A pixel with nothing translucent on it must be identical. Elsewhere the GPU rounds in its own way, and a
//! channel may differ by 2, or by 1 for each translucent layer if that is more. A grade could magnify such a
//! difference, so graded frames are compared before the grade, and each grade is then checked exactly.

#![forbid(unsafe_code)]

use crate::Desktop;
use brimful_engine::platform::{Color, ColorMatrix, DrawList, Quad, Screen, ScreenBox};
use brimful_framebuffer::reference;
use brimful_host::SoftwareRenderer;
use std::fmt;
use std::ops::Range;

/// Counting layers is slow, so it is done only for pieces of a row, this long, that hold a difference.
const PIECE_PIXELS: usize = 8;

/// The first pixel, in reading order, that breaks the rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// Which two pictures were compared.
    pub check: Check,
    /// The pixel's column.
    pub x: u16,
    /// The pixel's row.
    pub y: u16,
    /// The colour that it should have.
    pub expected: Color,
    /// The colour that it has.
    pub found: Color,
    /// By how much a channel may differ there.
    pub allowed: u8,
    /// How many pixels of the frame break the rule.
    pub bad_pixels: usize,
}

/// One of the comparisons that a frame must pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// The desktop's picture against the software rasteriser's, before any grade.
    Drawing,
    /// The desktop's graded picture against the grade of its own ungraded one.
    DesktopGrade,
    /// The same for the software rasteriser.
    SoftwareGrade,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { check, x, y, expected, found, allowed, bad_pixels } = *self;
        let (actual, standard) = match check {
            Check::Drawing => ("on the desktop", "in the framebuffer"),
            Check::DesktopGrade => ("after the desktop's grade", "by the grade's matrix"),
            Check::SoftwareGrade => ("after the framebuffer's grade", "by the grade's matrix"),
        };
        let [expected, found] = [expected, found].map(|color| u32::from_be_bytes(bytemuck::cast(color)));
        write!(
            f,
            "pixel ({x}, {y}) is #{found:08x} {actual} but #{expected:08x} {standard}, \
             where a channel may differ by {allowed}; {bad_pixels} {} out in all",
            if bad_pixels == 1 { "pixel is" } else { "pixels are" }
        )
    }
}

/// Compares frame after frame, in buffers that it reserves once.
pub struct Comparer {
    desktop: Vec<Color>,
    desktop_ungraded: Vec<Color>,
    software_ungraded: SoftwareRenderer,
}

impl Comparer {
    /// Reserves buffers for `screen`.
    pub fn new(screen: Screen) -> Self {
        let software_ungraded = SoftwareRenderer::new(screen);
        let blank = software_ungraded.pixels().to_vec();
        Self { desktop: blank.clone(), desktop_ungraded: blank, software_ungraded }
    }

    /// Checks the frame that `desktop` has just presented from `list` against `software`, which is the
    /// software rasteriser's finished picture of the same list.
    pub fn compare(
        &mut self,
        list: &DrawList<'_>,
        software: &[Color],
        desktop: &mut Desktop,
    ) -> Option<Mismatch> {
        desktop.read_pixels(&mut self.desktop);
        let Some(grade) = &list.grade else { return compare_pixels(list, software, &self.desktop) };
        desktop.read_ungraded_pixels(&mut self.desktop_ungraded);
        self.software_ungraded.draw(&DrawList { grade: None, ..list.clone() });
        let software_ungraded = self.software_ungraded.pixels();
        compare_pixels(list, software_ungraded, &self.desktop_ungraded)
            .or_else(|| {
                compare_grade(Check::DesktopGrade, list.width, grade, &self.desktop_ungraded, &self.desktop)
            })
            .or_else(|| compare_grade(Check::SoftwareGrade, list.width, grade, software_ungraded, software))
    }

    /// The desktop's finished picture at the last comparison.
    pub fn desktop_pixels(&self) -> &[Color] {
        &self.desktop
    }
}

/// Applies the rule to two ungraded pictures of `list`.
///
/// # Panics
/// If either is not as large as the list's screen.
pub fn compare_pixels(list: &DrawList<'_>, expected: &[Color], found: &[Color]) -> Option<Mismatch> {
    let width = usize::from(list.width);
    let area = width * usize::from(list.height);
    assert_eq!([expected.len(), found.len()], [area; 2], "both pictures must be as large as the screen");
    let differ = |range: Range<usize>| {
        bytemuck::cast_slice::<_, u8>(&expected[range.clone()])
            != bytemuck::cast_slice::<_, u8>(&found[range])
    };

    let mut tally = Tally { check: Check::Drawing, width, first: None };
    let (mut row_quads, mut piece_quads) = (Vec::new(), Vec::new());
    for y in 0..list.height {
        let row = usize::from(y) * width;
        if !differ(row..row + width) {
            continue;
        }
        crop(list.quads, ScreenBox { left: 0, top: y, right: list.width, bottom: y + 1 }, &mut row_quads);
        for left in (0..width).step_by(PIECE_PIXELS) {
            let right = width.min(left + PIECE_PIXELS);
            if !differ(row + left..row + right) {
                continue;
            }
            crop(
                &row_quads,
                ScreenBox { left: left as u16, top: 0, right: right as u16, bottom: 1 },
                &mut piece_quads,
            );
            let piece =
                DrawList { width: PIECE_PIXELS as u16, height: 1, quads: &piece_quads, ..list.clone() };
            let mut layers = [0; PIECE_PIXELS];
            reference::count_translucent_layers(&piece, &mut layers);
            for (index, layers) in (row + left..row + right).zip(layers) {
                tally.check(
                    index,
                    expected[index],
                    found[index],
                    if layers == 0 { 0 } else { layers.max(2) },
                );
            }
        }
    }
    tally.first
}

fn compare_grade(
    check: Check,
    width: u16,
    grade: &ColorMatrix,
    before: &[Color],
    after: &[Color],
) -> Option<Mismatch> {
    assert_eq!(before.len(), after.len(), "both pictures must be as large as the screen");
    let mut tally = Tally { check, width: width.into(), first: None };
    for (index, (&before, &after)) in before.iter().zip(after).enumerate() {
        tally.check(index, grade.apply(before), after, 0);
    }
    tally.first
}

/// Fills `cropped` with the parts of `quads` inside `area`, whose top left becomes the origin.
fn crop(quads: &[Quad], area: ScreenBox, cropped: &mut Vec<Quad>) {
    cropped.clear();
    for quad in quads {
        let (left, right) = (quad.bounds.left.max(area.left), quad.bounds.right.min(area.right));
        let (top, bottom) = (quad.bounds.top.max(area.top), quad.bounds.bottom.min(area.bottom));
        if left < right && top < bottom {
            let bounds = ScreenBox {
                left: left - area.left,
                top: top - area.top,
                right: right - area.left,
                bottom: bottom - area.top,
            };
            cropped.push(Quad { bounds, origin: quad.texel_at(left, top), ..*quad });
        }
    }
}

/// Keeps the first bad pixel, and counts them all.
struct Tally {
    check: Check,
    width: usize,
    first: Option<Mismatch>,
}

impl Tally {
    fn check(&mut self, index: usize, expected: Color, found: Color, allowed: u8) {
        let difference =
            expected.r.abs_diff(found.r).max(expected.g.abs_diff(found.g)).max(expected.b.abs_diff(found.b));
        if difference > allowed || expected.a != found.a {
            let (x, y) = ((index % self.width) as u16, (index / self.width) as u16);
            let first = Mismatch { check: self.check, x, y, expected, found, allowed, bad_pixels: 0 };
            self.first.get_or_insert(first).bad_pixels += 1;
        }
    }
}
