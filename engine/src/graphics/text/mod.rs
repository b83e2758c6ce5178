//! Text: the `text` component, and laying out lines on a canvas.

mod cache;
mod pixel_font;

pub(crate) use cache::GlyphCache;

use super::{Canvas, Space, Stage};
use crate::assets::Name;
use crate::platform::{Color, Coverage, Format, Source, Style};
use crate::world::Entity;
use core::fmt::Display;
use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};

/// The distance between lines of the built-in font at its own size.
const LINE_HEIGHT: f32 = 12.0;

/// Draws fixed text from the entity's position. Text that changes belongs in a draw function.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    /// What it says.
    pub value: Name,
    /// How it looks.
    pub style: TextStyle,
    /// As for a sprite.
    pub layer: i16,
    /// Whether the position is on the screen or in the world.
    pub space: Space,
}

impl Default for Text {
    fn default() -> Self {
        Self { value: Name::NONE, style: TextStyle::default(), layer: 0, space: Space::Screen }
    }
}

/// How text looks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextStyle {
    /// The height of a line in pixels. The built-in font goes up in steps of 12.
    pub size: f32,
    /// The colour of the letters.
    pub color: Color,
    /// Which part of each line is at the text's position.
    pub align: Align,
}

impl Default for TextStyle {
    fn default() -> Self {
        Self { size: LINE_HEIGHT, color: Color::WHITE, align: Align::Left }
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

impl Canvas<'_> {
    /// Paints text with the top of its first line at `position`. Pass `format_args!` for text that changes.
    pub fn text(&mut self, text: impl Display, position: Vec2, style: &TextStyle) {
        match self.supplies.scratch.format(text) {
            Ok(text) => self.lines(text, position, style),
            Err(shortfall) => self.supplies.warnings.shortfall(shortfall, "formatting text"),
        }
    }

    fn lines(&mut self, text: &str, position: Vec2, style: &TextStyle) {
        let scale = libm::roundf(style.size / LINE_HEIGHT).max(1.0) * self.projection.zoom;
        let mut start = self.projection.to_screen(position);
        for line in text.lines() {
            let width = line.chars().map(|letter| f32::from(cache::shape(letter).0) + 1.0).sum::<f32>() - 1.0;
            let mut pen = start - Vec2::X * libm::floorf(width * style.align as u8 as f32 * 0.5) * scale;
            for letter in line.chars() {
                if let Some((offset, size)) = self.supplies.glyphs.get(letter) {
                    let to_screen = Affine2::from_cols(Vec2::X * scale, Vec2::Y * scale, pen);
                    self.texture(
                        offset,
                        size,
                        Style::new(Source::Text, Format::Alpha, Coverage::Cutout),
                        style.color,
                        to_screen,
                    );
                }
                pen.x += (f32::from(cache::shape(letter).0) + 1.0) * scale;
            }
            start.y += LINE_HEIGHT * scale;
        }
    }
}

pub(crate) fn paint_texts(canvas: &mut Canvas<'_>, stage: Stage<'_>) {
    let assets = canvas.supplies.assets;
    for (entity, text) in &mut stage.world.query::<(Entity, &Text)>() {
        let position = stage.placement(entity).translation;
        canvas.begin_entity(entity, text.space, text.layer, position.y);
        canvas.lines(assets.text(text.value).unwrap_or_default(), position, &text.style);
    }
}
