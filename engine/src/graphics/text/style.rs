//! How text looks.

use crate::assets::FontRef;
use crate::platform::Color;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// How text looks.
///
/// A constant style starts from [`TextStyle::DEFAULT`]:
///
/// ```
/// # use brimful_engine::{assets::FontRef, prelude::*};
/// const TITLE: TextStyle = TextStyle { font: FontRef::new("title"), size: 32.0, outline: 2, ..TextStyle::DEFAULT };
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TextStyle {
    /// A font, or a list of fonts to try in turn, from `fonts/`. Unless it is given, the built-in one.
    pub font: FontRef,
    /// The font's size in pixels. 0 is its own: 12 for the built-in font, which goes up in steps of 12, the
    /// exported size for a BMFont, and 16 for any other.
    pub size: f32,
    /// Multiplies the letters. Its opacity also fades their outline and shadow.
    pub color: Color,
    /// Which part of each line is at the text's position.
    pub align: Align,
    /// Which part of the whole block of lines is at the text's position.
    pub vertical_align: VerticalAlign,
    /// The width in pixels at which lines wrap. 0 never wraps.
    pub wrap: f32,
    /// Multiplies the font's distance from one line to the next.
    pub line_spacing: f32,
    /// Pixels added between letters.
    pub letter_spacing: i8,
    /// The width in pixels of a border around the letters. 0 is none.
    pub outline: u8,
    /// The colour of that border.
    pub outline_color: Color,
    /// How many pixels right and down a shadow falls. `[0, 0]` is none.
    pub shadow: [i8; 2],
    /// The colour of that shadow.
    pub shadow_color: Color,
}

impl TextStyle {
    /// White letters in the built-in font, from the top left.
    pub const DEFAULT: Self = Self {
        font: FontRef::NONE,
        size: 0.0,
        color: Color::WHITE,
        align: Align::Left,
        vertical_align: VerticalAlign::Top,
        wrap: 0.0,
        line_spacing: 1.0,
        letter_spacing: 0,
        outline: 0,
        outline_color: Color::BLACK,
        shadow: [0; 2],
        shadow_color: Color::BLACK,
    };

    /// The point of a block of text that is at its position, from 0 to 1 across it.
    pub(crate) fn anchor(&self) -> Vec2 {
        Vec2::new(f32::from(self.align as u8), f32::from(self.vertical_align as u8)) * 0.5
    }
}

impl Default for TextStyle {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Which part of a line is at the text's position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Align {
    /// Its start.
    #[default]
    Left,
    /// Its middle.
    Center,
    /// Its end.
    Right,
}

/// Which part of a block of lines is at the text's position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VerticalAlign {
    /// The top of the first line.
    #[default]
    Top,
    /// Halfway down.
    Middle,
    /// The bottom of the last line.
    Bottom,
}
