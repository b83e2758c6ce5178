//! The mixer's debug drawing: the level of each side, and a row for each voice that is playing.

use super::Outputs;
use crate::app::Context;
use crate::assets::Assets;
use crate::audio::Owner;
use crate::graphics::text::TextStyle;
use crate::graphics::{Canvas, Space};
use crate::platform::Color;
use glam::{Vec2, vec2};

const CORNER: Vec2 = vec2(4.0, 4.0);
const WIDTH: f32 = 150.0;
const BAR_WIDTH: f32 = 48.0;
const ROW_HEIGHT: f32 = 10.0;

/// How far below full scale a bar is empty.
const RANGE_DECIBELS: f32 = 48.0;

const EFFECT: Color = Color::hex(0x5fd068);
const MUSIC: Color = Color::hex(0x5fa8ff);
const IDLE: Color = Color::hex(0x8a8f98);
const LIMITED: Color = Color::hex(0xff5a4f);

impl Context {
    /// Draws the mixer's voices and levels over the game, or stops doing so. The switch is not game state.
    pub fn show_mixer(&self, shown: bool) {
        self.outputs.overlay_shown.set(shown);
    }
}

impl Outputs {
    pub(in crate::app) fn paint(&self, canvas: &mut Canvas<'_>, assets: &Assets) {
        if !self.overlay_shown.get() {
            return;
        }
        let (mixer, style) = (self.mixer.borrow(), TextStyle::default());
        let (playing, all) = (mixer.playing(), mixer.voices().len());
        let label = vec2(BAR_WIDTH + 4.0, 0.0);
        canvas.space(Space::Screen).layer(i16::MAX);
        canvas.rect(
            CORNER - 2.0,
            vec2(WIDTH, (playing + 1) as f32 * ROW_HEIGHT + 2.0),
            Color::rgba(0, 0, 0, 200),
        );
        for (top, peak) in [0.0, 4.0].into_iter().zip(mixer.peaks) {
            let color = if mixer.is_limiting() { LIMITED } else { Color::WHITE };
            bar(canvas, CORNER + vec2(0.0, top), 3.0, loudness(peak), color);
        }
        canvas.text(format_args!("{playing}/{all} voices"), CORNER + label, &style);
        for (row, voice) in mixer.voices().iter().flatten().enumerate() {
            let corner = CORNER + vec2(0.0, (row + 1) as f32 * ROW_HEIGHT);
            let color = match voice.owner {
                _ if voice.stopping || voice.paused => IDLE,
                Owner::Music => MUSIC,
                _ => EFFECT,
            };
            bar(canvas, corner, 5.0, loudness(voice.peak), color);
            bar(canvas, corner + vec2(0.0, 6.0), 1.0, voice.progress(), Color::WHITE);
            let name = assets.text(voice.sound).unwrap_or(voice.sound.kind.name());
            canvas.text(format_args!("{name:.15}"), corner + label, &TextStyle { color, ..style });
        }
    }
}

fn loudness(peak: i32) -> f32 {
    (1.0 + 20.0 * libm::log10f(peak as f32 / f32::from(i16::MAX)) / RANGE_DECIBELS).clamp(0.0, 1.0)
}

fn bar(canvas: &mut Canvas<'_>, corner: Vec2, height: f32, filled: f32, color: Color) {
    canvas.rect(corner, vec2(BAR_WIDTH, height), Color::hex(0x30343c));
    canvas.rect(corner, vec2(BAR_WIDTH * filled, height), color);
}
