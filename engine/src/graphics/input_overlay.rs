//! The debug drawing of input: a lamp for each action and a bar for each axis, player by player.

use super::Canvas;
use super::text::TextStyle;
use crate::input::Input;
use crate::platform::Color;
use glam::{Vec2, vec2};

const COLUMN_WIDTH: f32 = 104.0;
const ROW_HEIGHT: f32 = 10.0;
const GAUGE: Vec2 = vec2(20.0, 6.0);

const PANEL: Color = Color::rgba(0, 0, 0, 200);
const EMPTY: Color = Color::hex(0x30343c);
const IDLE: Color = Color::hex(0x8a8f98);
const ACTIVE: Color = Color::hex(0x5fd068);

impl Input<'_> {
    /// Paints every player's actions and axes at the bottom left of the screen, and a cross at the pointer.
    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        let height = (1 + self.gauges(0).count()) as f32 * ROW_HEIGHT + 4.0;
        for index in 0..self.player_count() {
            let corner =
                vec2(2.0 + index as f32 * (COLUMN_WIDTH + 2.0), (canvas.size().y - height - 2.0).max(0.0));
            canvas.rect(corner, vec2(COLUMN_WIDTH, height), PANEL);
            canvas.text(format_args!("player {}", index + 1), corner + 2.0, &TextStyle::default());

            for (row, (name, from, to)) in self.gauges(index).enumerate() {
                let left = corner + vec2(2.0, 2.0 + (row + 1) as f32 * ROW_HEIGHT);
                let style =
                    TextStyle { color: if from == to { IDLE } else { ACTIVE }, ..TextStyle::default() };
                canvas.rect(left + vec2(0.0, 3.0), GAUGE, EMPTY);
                canvas.rect(
                    left + vec2(GAUGE.x * to.min(from), 3.0),
                    GAUGE * vec2((to - from).abs(), 1.0),
                    ACTIVE,
                );
                canvas.text(format_args!("{name:.13}"), left + vec2(GAUGE.x + 4.0, 0.0), &style);
            }
        }
        canvas.rect(self.pointer() - vec2(3.0, 0.0), vec2(7.0, 1.0), ACTIVE);
        canvas.rect(self.pointer() - vec2(0.0, 3.0), vec2(1.0, 7.0), ACTIVE);
    }
}
