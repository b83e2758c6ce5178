//! The counters along the top of a level, and the tally at the end.

use crate::{Health, Progress};
use brimful_engine::prelude::*;
use core::fmt::Display;

/// `game.json` preloads all of this sheet, so code can pick any frame.
pub const SHEET: &str = "things";
pub const GOLD: Color = Color::hex(0xffc857);
pub const LABEL: TextStyle = TextStyle {
    color: Color::hex(0xfff6e8),
    shadow: [1, 1],
    shadow_color: Color::hex(0x14102b),
    ..TextStyle::DEFAULT
};

const PARTS: [&str; 5] =
    ["part_engine.png", "part_fin.png", "part_cell.png", "part_dish.png", "part_gyro.png"];

pub fn draw(view: &View<'_>, canvas: &mut Canvas<'_>) {
    let progress = *view.state::<Progress>();
    for health in &mut view.query::<&Health>() {
        let mut corner = vec2(8.0, 8.0);
        for heart in (0..health.hearts).rev() {
            canvas.frame(
                SHEET,
                if heart < health.lost { "hud_heart_empty.png" } else { "hud_heart.png" },
                corner,
            );
            corner.x += 13.0;
        }
        counter(canvas, "hud_gem.png", progress.gems, corner + vec2(12.0, 5.0));

        let mut middle = vec2(canvas.size().x - 14.0, 13.0);
        for (frame, found) in PARTS.into_iter().zip(progress.parts).rev() {
            let material = if found { MaterialRef::NONE } else { MaterialRef::new("missing") };
            canvas.sprite(&Sprite { material, ..Sprite::from_sheet(SHEET, frame) }, Transform::at(middle));
            middle.x -= 18.0;
        }
    }
}

/// Writes the tally wherever a scene has an entity named `results`.
pub fn draw_results(view: &View<'_>, canvas: &mut Canvas<'_>) {
    let Some(results) = view.find("results") else { return };
    let Progress { parts, gems, gems_offered, knockouts, ticks } = *view.state();
    let (found, seconds) = (parts.iter().filter(|&&found| found).count(), ticks / TICKS_PER_SECOND);
    let rows: [(&str, &dyn Display); 4] = [
        ("hud_part.png", &format_args!("{found} of {} parts", parts.len())),
        ("hud_gem.png", &format_args!("{gems} of {gems_offered} gems")),
        ("hud_hero.png", &format_args!("Knockouts: {knockouts}")),
        ("hud_clock.png", &format_args!("Time: {}:{:02}", seconds / 60, seconds % 60)),
    ];
    for (row, (icon, text)) in rows.into_iter().enumerate() {
        counter(canvas, icon, text, view.position(results) + vec2(0.0, 16.0 * row as f32));
    }
}

fn counter(canvas: &mut Canvas<'_>, icon: &str, text: impl Display, middle: Vec2) {
    canvas.sprite(&Sprite::from_sheet(SHEET, icon), Transform::at(middle));
    canvas.text(text, middle + vec2(11.0, -6.0), &LABEL);
}
