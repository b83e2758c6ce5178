//! The line in a panel at the top of the screen: a sign, a find, a shut gate or the outcome of a save.

use crate::hud::{LABEL, SHEET};
use brimful_engine::prelude::*;
use core::fmt;
use serde::{Deserialize, Serialize};

const SECONDS: f32 = 2.0;
const TOP: f32 = 34.0;
const PADDING: Vec2 = vec2(10.0, 6.0);
const STYLE: TextStyle = TextStyle { align: Align::Center, wrap: 330.0, ..LABEL };

/// Something to tell the player. A scene shows one at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    /// The game has been saved.
    #[default]
    Saved,
    /// Saving or loading failed.
    Failed(SaveError),
    /// The exit is shut for want of so many parts.
    PartsMissing(u32),
    /// A line from the game's files.
    Words(Name),
}

impl Notice {
    pub(crate) fn show(self, cx: &Context) {
        for (older, ()) in &mut cx.query::<(Entity, With<Notice>)>() {
            cx.despawn(older);
        }
        _ = cx.world.spawn((self, Timer { despawn: true, ..Timer::once(SECONDS) }));
    }
}

pub fn report_saves(cx: &mut Context) {
    for event in cx.events::<SaveEvent>() {
        if let Some(error) = event.error {
            Notice::Failed(error).show(cx);
        } else if event.action == SaveAction::Save {
            Notice::Saved.show(cx);
        }
    }
}

pub fn draw(view: &View<'_>, canvas: &mut Canvas<'_>) {
    for notice in &mut view.query::<&Notice>() {
        let line = fmt::from_fn(|f| match *notice {
            Notice::Saved => f.write_str("Saved"),
            Notice::Failed(error) => write!(f, "{error}"),
            Notice::PartsMissing(1) => f.write_str("It will not open: a part is still missing."),
            Notice::PartsMissing(count) => write!(f, "It will not open: {count} parts are still missing."),
            Notice::Words(words) => f.write_str(view.assets().text(words).unwrap_or_default()),
        });
        let (middle, size) = (canvas.size().x / 2.0, canvas.measure_text(&line, &STYLE).size);
        let corner = vec2(middle - size.x / 2.0, TOP).floor();
        canvas.nine_slice(SHEET, "panel.png", corner - PADDING, size + 2.0 * PADDING);
        canvas.text(&line, vec2(middle, TOP), &STYLE);
    }
}
