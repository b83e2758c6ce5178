//! Text: the `text` component, and painting and measuring text from code.
//!
//! `layout` places letters, `paint` turns them into quads, and `cache` keeps their pixels on the text stack.

mod cache;
mod face;
mod layout;
mod paint;
mod pixel_font;
mod raster;
mod style;

pub(crate) use cache::GlyphCache;
pub use layout::TextMetrics;
pub use style::{Align, TextStyle, VerticalAlign};

use super::{Canvas, Space, Stage};
use crate::TICKS_PER_SECOND;
use crate::assets::{Assets, Name};
use crate::debug::Warnings;
use crate::memory::Arena;
use crate::world::{Entity, Parent, Transform, World};
use core::fmt::{Display, Write};
use glam::{Affine2, Vec2};
use layout::{Layout, letter_offsets};
use serde::{Deserialize, Serialize};

/// Text up to this long is formatted on the call stack, and takes nothing from any region.
const SHORT_TEXT_BYTES: usize = 256;

/// Draws text from a JSON file at the entity's transform. Text that code makes up belongs in a draw function.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    /// What it says.
    pub value: Name,
    /// How it looks.
    pub style: TextStyle,
    /// How many letters appear each second. 0 shows them all at once.
    pub letters_per_second: f32,
    /// As for a sprite.
    pub layer: i16,
    /// Whether the position is on the screen or in the world.
    pub space: Space,
    /// Whether it is drawn at all. Letters only appear while it is.
    pub visible: bool,
    /// Kept by the engine: for how many ticks letters have been appearing.
    pub reveal_ticks: u32,
}

impl Text {
    /// Changes what it says, and starts its reveal again.
    pub fn say(&mut self, value: impl Into<Name>) {
        (self.value, self.reveal_ticks) = (value.into(), 0);
    }

    /// Shows every letter at once.
    pub fn skip_reveal(&mut self) {
        self.reveal_ticks = u32::MAX;
    }

    /// Whether every letter has appeared.
    pub fn is_revealed(&self, assets: &Assets) -> bool {
        let text = assets.text(self.value).unwrap_or_default();
        self.letters_shown().is_none_or(|letters| letter_offsets(text).nth(letters as usize).is_none())
    }

    fn letters_shown(&self) -> Option<u32> {
        (self.letters_per_second > 0.0 && self.reveal_ticks < u32::MAX)
            .then(|| (self.reveal_ticks as f32 * self.letters_per_second / TICKS_PER_SECOND as f32) as u32)
    }
}

impl Default for Text {
    fn default() -> Self {
        Self {
            value: Name::NONE,
            style: TextStyle::DEFAULT,
            letters_per_second: 0.0,
            layer: 0,
            space: Space::Screen,
            visible: true,
            reveal_ticks: 0,
        }
    }
}

impl Canvas<'_> {
    /// Paints text at `position`, which is its top left corner unless the style aligns it otherwise. Pass
    /// `format_args!` for text that changes.
    pub fn text(&mut self, text: impl Display, position: Vec2, style: &TextStyle) {
        self.formatted_text(&text, position, style, None);
    }

    /// As [`Canvas::text`], but only the first `letters` show, each where it is in the whole text.
    pub fn reveal_text(&mut self, text: impl Display, position: Vec2, style: &TextStyle, letters: u32) {
        self.formatted_text(&text, position, style, Some(letters));
    }

    /// The room that [`Canvas::text`] would take.
    pub fn measure_text(&self, text: impl Display, style: &TextStyle) -> TextMetrics {
        measure(&text, style, self.supplies.assets, self.supplies.scratch, self.supplies.warnings)
    }

    fn formatted_text(
        &mut self,
        text: &dyn Display,
        position: Vec2,
        style: &TextStyle,
        letters: Option<u32>,
    ) {
        formatted(text, self.supplies.scratch, self.supplies.warnings, |text| {
            self.paint_text(text, Affine2::from_translation(position), style, letters);
        });
    }
}

/// Measures text. Long text is formatted in `arena`.
pub(crate) fn measure(
    text: &dyn Display,
    style: &TextStyle,
    assets: &Assets,
    arena: &Arena,
    warnings: &Warnings,
) -> TextMetrics {
    let layout = Layout::new(assets, style, warnings);
    layout.map(|layout| formatted(text, arena, warnings, |text| layout.measure(text))).unwrap_or_default()
}

/// Lends `text` as a string, which is empty if there is no room for it.
fn formatted<R>(text: &dyn Display, arena: &Arena, warnings: &Warnings, take: impl FnOnce(&str) -> R) -> R {
    let mut short = heapless::String::<SHORT_TEXT_BYTES>::new();
    take(match write!(short, "{text}") {
        Ok(()) => &short,
        Err(_) => arena
            .format(text)
            .inspect_err(|&short| warnings.shortfall(short, "formatting text"))
            .unwrap_or_default(),
    })
}

pub(crate) fn reveal_texts(world: &World) {
    for text in world.query::<&mut Text>().iter().filter(|text| text.visible && text.letters_per_second > 0.0)
    {
        text.reveal_ticks = text.reveal_ticks.saturating_add(1);
    }
}

pub(crate) fn paint_texts(canvas: &mut Canvas<'_>, stage: Stage<'_>) {
    let assets = canvas.supplies.assets;
    for (entity, text, transform, parent) in
        &mut stage.world.query::<(Entity, &Text, Option<&Transform>, Option<&Parent>)>()
    {
        if let Some(value) = assets.text(text.value).filter(|_| text.visible) {
            let placement = stage.place(entity, transform, parent);
            canvas.begin_entity(entity, text.space, text.layer, placement.translation.y);
            canvas.paint_text(value, placement, &text.style, text.letters_shown());
        }
    }
}
