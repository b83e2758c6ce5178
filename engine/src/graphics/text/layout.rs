//! Lays text out: picks a font for each character, kerns, and breaks lines by Unicode's rules.
//!
//! Nothing is stored. Measuring and painting walk the same lines with the same [`Pen`], so they agree.

use super::TextStyle;
use super::face::Face;
use crate::assets::font::{Letter, MAX_LISTED_FONTS};
use crate::assets::{Assets, Named};
use crate::debug::Warnings;
use glam::Vec2;
use unicode_linebreak::{BreakClass, break_property, linebreaks};

const SOFT_HYPHEN: char = '\u{ad}';
const SPACES_IN_TAB: f32 = 4.0;

/// Lets text wrapped at its own measured width stay on one line.
const WRAP_TOLERANCE: f32 = 1.0 / 64.0;

/// What measuring text finds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextMetrics {
    /// The width of the widest line and the height of them all, in pixels, without outline or shadow.
    pub size: Vec2,
    /// How many lines there are after wrapping.
    pub lines: u32,
    /// How many letters a reveal takes to show it all.
    pub letters: u32,
}

/// A style's fonts, at its size.
pub(super) struct Layout<'a> {
    /// In the order in which they are tried. The last is the built-in font, which has the mark for a missing
    /// glyph, and is only tried if it is alone.
    pub faces: heapless::Vec<Face<'a>, { MAX_LISTED_FONTS + 1 }>,
    /// The first font's, in whole pixels.
    pub ascent: f32,
    line_height: f32,
    /// From one baseline to the next.
    pub line_step: f32,
    letter_spacing: f32,
    wrap: f32,
}

/// A character that takes room in a line.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    /// An index into [`Layout::faces`].
    pub face: usize,
    pub letter: Letter,
    /// Whether the letter stands for one that no font has.
    pub is_missing: bool,
    pub x: f32,
}

/// Moves along one line.
#[derive(Default)]
pub(super) struct Pen {
    /// Where the last letter ends.
    pub x: f32,
    /// The room to leave before the next.
    gap: f32,
    previous: Option<(usize, Letter)>,
}

/// One line, after wrapping.
#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    pub text: &'t str,
    /// Of its first byte in the whole text.
    pub offset: usize,
    /// Whether it was broken at a soft hyphen, which then shows.
    pub hyphenated: bool,
}

impl<'a> Layout<'a> {
    /// A font that is not loaded is logged, and the built-in one stands in for it. `None` if the size is
    /// negative or not finite.
    #[inline]
    pub fn new(assets: &'a Assets, style: &TextStyle, warnings: &Warnings) -> Option<Self> {
        if !(0.0..f32::INFINITY).contains(&style.size) {
            return None;
        }
        let (mut faces, mut size) = (heapless::Vec::<Face<'a>, _>::new(), style.size);
        for &font in assets.listed_fonts(&style.font).iter().filter(|font| !font.is_none()) {
            match Face::new(assets, font, size) {
                Some(face) => {
                    size = if size == 0.0 { face.size() } else { size };
                    faces.push(face).ok()?;
                }
                None => warnings.missing(Named::from(font), assets),
            }
        }
        faces.push(Face::built_in(size)).ok()?;
        let Face { metrics, scale, .. } = faces[0];
        let line_height = libm::roundf(metrics.line_height * scale);
        Some(Self {
            faces,
            ascent: libm::roundf(metrics.ascent * scale),
            line_height,
            line_step: libm::roundf(line_height * style.line_spacing).max(0.0),
            letter_spacing: style.letter_spacing.into(),
            wrap: style.wrap,
        })
    }

    /// No glyph draws further than this from its pen, in pixels.
    pub fn reach(&self) -> f32 {
        self.faces.iter().map(|face| face.metrics.reach * face.scale).fold(0.0, f32::max)
    }

    /// A size that text of so many bytes cannot exceed.
    pub fn largest_size(&self, bytes: usize) -> Vec2 {
        let per_byte = self.reach() * SPACES_IN_TAB + self.letter_spacing.abs();
        let width = per_byte * bytes as f32;
        Vec2::new(
            if self.wrap > 0.0 { width.min(self.wrap + per_byte) } else { width },
            self.height(bytes as u32),
        )
    }

    pub fn measure(&self, text: &str) -> TextMetrics {
        let (lines, width) = self
            .lines(text)
            .fold((0, 0.0f32), |(lines, width), line| (lines + 1, width.max(self.width(line))));
        TextMetrics {
            size: Vec2::new(width, self.height(lines)),
            lines,
            letters: letter_offsets(text).count() as u32,
        }
    }

    pub fn height(&self, lines: u32) -> f32 {
        lines.checked_sub(1).map_or(0.0, |later| self.line_height + later as f32 * self.line_step)
    }

    pub fn width(&self, line: Line<'_>) -> f32 {
        let mut pen = Pen::default();
        line.text
            .chars()
            .chain(line.hyphenated.then_some('-'))
            .for_each(|code| _ = self.place(&mut pen, code));
        pen.x
    }

    pub fn lines<'t>(&self, text: &'t str) -> impl Iterator<Item = Line<'t>> {
        let (mut offset, mut paragraph_end, mut next_paragraph) = (0, 0, 0);
        core::iter::from_fn(move || {
            if offset >= paragraph_end {
                offset = next_paragraph;
                let (length, ending) = first_paragraph(text.get(offset..).filter(|rest| !rest.is_empty())?);
                (paragraph_end, next_paragraph) = (offset + length, offset + length + ending);
            }
            let rest = &text[offset..paragraph_end];
            let taken = if self.wrap > 0.0 { &rest[..self.first_line_bytes(rest)] } else { rest };
            let hyphenated = taken.len() < rest.len() && taken.ends_with(SOFT_HYPHEN);
            let line = Line {
                text: if self.wrap > 0.0 { taken.trim_end_matches(hangs) } else { taken },
                offset,
                hyphenated,
            };
            offset += taken.len();
            Some(line)
        })
    }

    /// Moves the pen over a character, and says what to draw for it.
    #[inline]
    pub fn place(&self, pen: &mut Pen, code: char) -> Option<Placed> {
        let found = if (' '..='~').contains(&code) { self.faces[0].letter(code) } else { None };
        match found {
            Some(letter) => Some(self.advance(pen, 0, letter)).filter(|_| code != ' '),
            None => self.place_uncommon(pen, code),
        }
    }

    #[inline]
    fn advance(&self, pen: &mut Pen, index: usize, letter: Letter) -> Placed {
        let face = &self.faces[index];
        let kerning = match pen.previous.replace((index, letter)) {
            Some((previous, left)) if previous == index => face.kerning(left, letter),
            _ => 0.0,
        };
        let x = pen.x + pen.gap + kerning;
        (pen.x, pen.gap) = (x + letter.advance * face.scale, face.gap() + self.letter_spacing);
        Placed { face: index, letter, is_missing: false, x }
    }

    fn place_uncommon(&self, pen: &mut Pen, code: char) -> Option<Placed> {
        if is_invisible(code) {
            return None;
        }
        let tried = &self.faces[..self.faces.len().max(2) - 1];
        let find =
            |code| tried.iter().enumerate().find_map(|(index, face)| Some((index, face.letter(code)?)));
        let alike = || matches!(code, '\u{2010}' | '\u{2011}').then(|| find('-')).flatten();
        match Some(code).filter(|&code| code != '\t').and_then(find).or_else(alike) {
            // An accent sits on the letter before it, whatever the spacing.
            Some((face, letter)) if letter.advance == 0.0 => {
                Some(Placed { face, letter, is_missing: false, x: pen.x })
            }
            Some((face, letter)) => Some(self.advance(pen, face, letter)).filter(|_| !code.is_whitespace()),
            None if code.is_whitespace() => {
                let (first, gap) = (&self.faces[0], self.faces[0].gap() + self.letter_spacing);
                let space = first.letter(' ').map_or(first.size() / 4.0, |space| space.advance * first.scale);
                let count = if code == '\t' { SPACES_IN_TAB } else { 1.0 };
                *pen = Pen { x: pen.x + pen.gap + (space + gap) * count - gap, gap, previous: None };
                None
            }
            None => Some(Placed {
                is_missing: true,
                ..self.advance(pen, self.faces.len() - 1, Face::missing_mark())
            }),
        }
    }

    /// How much of a paragraph goes on its first line: always some.
    fn first_line_bytes(&self, text: &str) -> usize {
        let mut pen = Pen::default();
        let overflow = text.char_indices().find(|&(at, code)| {
            self.place(&mut pen, code);
            pen.x > self.wrap + WRAP_TOLERANCE && at > 0 && !hangs(code) && is_letter(code)
        });
        let Some((overflow, code)) = overflow else { return text.len() };
        let mut searched = &text[..overflow + code.len_utf8()];
        while let Some(at) = linebreaks(searched).map(|(at, _)| at).filter(|&at| at < searched.len()).last() {
            searched = &text[..at];
            let hyphenated = Line { text: searched, offset: 0, hyphenated: true };
            if !searched.ends_with(SOFT_HYPHEN) || self.width(hyphenated) <= self.wrap + WRAP_TOLERANCE {
                return at;
            }
        }
        overflow
    }
}

/// The lengths of the first paragraph and of the line ending after it.
fn first_paragraph(text: &str) -> (usize, usize) {
    let ends = |&(_, code): &(usize, char)| matches!(code, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    match text.char_indices().find(ends) {
        Some((at, _)) if text[at..].starts_with("\r\n") => (at, 2),
        Some((at, code)) => (at, code.len_utf8()),
        None => (text.len(), 0),
    }
}

/// Whether a character may hang unseen past the end of a wrapped line.
fn hangs(code: char) -> bool {
    code.is_whitespace() && break_property(code.into()) != BreakClass::NonBreakingGlue
}

/// Whether a character only steers layout, as joiners, direction marks and variation selectors do.
fn is_invisible(code: char) -> bool {
    (code.is_control() && code != '\t')
        || matches!(code, SOFT_HYPHEN | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
        || matches!(code, '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
}

/// Whether a character stands by itself. An accent is part of the letter before it.
fn is_letter(code: char) -> bool {
    code == '\t' || !(is_invisible(code) || break_property(code.into()) == BreakClass::CombiningMark)
}

/// Where each letter of a reveal starts.
pub(super) fn letter_offsets(text: &str) -> impl Iterator<Item = usize> {
    text.char_indices().filter(|&(_, code)| is_letter(code)).map(|(at, _)| at)
}
