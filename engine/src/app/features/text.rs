//! How a game reaches text.

use crate::app::{Context, Game, Phase};
use crate::graphics::text::{self, Text, TextMetrics, TextStyle};
use core::fmt::Display;

pub(super) fn register(game: &mut Game) {
    game.component::<Text>("text").paint_entities(text::paint_texts);
    game.system_in(Phase::Present, "text", |cx| text::reveal_texts(cx));
}

impl Context {
    /// The room that text takes when it is drawn in `style`. It is the same on every target.
    pub fn measure_text(&self, text: impl Display, style: &TextStyle) -> TextMetrics {
        text::measure(&text, style, &self.assets, &self.frame, &self.warnings)
    }

    /// Empties the text stack. The next frame draws its glyphs afresh, and looks no different.
    pub fn clear_text_stack(&mut self) {
        self.glyphs.clear();
    }
}
