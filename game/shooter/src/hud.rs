//! Shows the run: the gauges over a stage, and numbers wherever a scene wants them.

use crate::boss::Boss;
use crate::foe::Foe;
use crate::polarity::Polarity;
use crate::score::{HighScore, Run};
use crate::ship::Ship;
use crate::stage::Stage;
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

const SHEET: &str = "foes";
const SHADE: Color = Color::rgba(11, 9, 26, 200);
const DIM: Color = Color::hex(0x8f92b8);
const LEFT: TextStyle = TextStyle { outline: 1, ..TextStyle::DEFAULT };
const RIGHT: TextStyle = TextStyle { align: Align::Right, ..LEFT };

/// The height of the strips at the top and the foot of the screen.
const STRIP: f32 = 18.0;

/// Writes one of the run's numbers at the entity's position.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Readout {
    /// `score`, `high_score`, `best_chain`, `bonus`, or `record` for a notice of a new high score.
    shows: Number,
    /// How it looks.
    style: TextStyle,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Number {
    #[default]
    Score,
    HighScore,
    BestChain,
    Bonus,
    Record,
}

pub fn paint_readouts(view: &View<'_>, canvas: &mut Canvas<'_>) {
    let run = view.state::<Run>();
    for (entity, Readout { shows, style }) in &mut view.query::<(Entity, &Readout)>() {
        let position = view.position(entity);
        match shows {
            Number::Score => canvas.text(format_args!("{:07}", run.score), position, style),
            Number::HighScore => canvas.text(format_args!("{:07}", high_score(view)), position, style),
            Number::BestChain => canvas.text(run.best_chain, position, style),
            Number::Bonus => canvas.text(format_args!("+{}", run.bonus), position, style),
            Number::Record if run.is_record => canvas.text("NEW HIGH SCORE", position, style),
            Number::Record => {}
        }
    }
}

pub fn paint(view: &View<'_>, canvas: &mut Canvas<'_>) {
    let Some((_, stage)) = view.first::<Stage>() else { return };
    let (run, screen) = (view.state::<Run>(), canvas.size());
    let polarity: Polarity = view.first::<Ship>().and_then(|(ship, _)| view.get(ship)).unwrap_or_default();

    canvas.rect(Vec2::ZERO, vec2(screen.x, STRIP), SHADE);
    canvas.text(format_args!("{:07}", run.score), vec2(6.0, 3.0), &LEFT);
    let best = TextStyle { color: DIM, ..RIGHT };
    canvas.text(format_args!("HI {:07}", high_score(view)), vec2(screen.x - 6.0, 3.0), &best);
    paint_chain(canvas, &run, stage.chain.kills);
    paint_boss(view, canvas);

    let foot = screen.y - STRIP;
    canvas.rect(vec2(0.0, foot), vec2(screen.x, STRIP), SHADE);
    for life in 0..stage.lives.saturating_sub(run.ships_lost) {
        let corner = vec2(6.0 + 16.0 * f32::from(life), foot + 4.0);
        canvas.frame(SHEET, polarity.pick("life_ice.png", "life_ember.png"), corner);
    }
    let gauge = vec2(screen.x - 85.0, foot + 3.0);
    let label = TextStyle { color: if run.cells() > 0 { Color::WHITE } else { DIM }, ..RIGHT };
    canvas.text("SPECIAL", gauge - vec2(4.0, 0.0), &label);
    canvas.frame(SHEET, "charge_bar.png", gauge);
    for cell in 0..run.cells() {
        let corner = gauge + vec2(4.0 + 6.0 * f32::from(cell), 3.0);
        canvas.frame(SHEET, polarity.pick("charge_ice.png", "charge_ember.png"), corner);
    }
}

fn high_score(view: &View<'_>) -> u32 {
    view.state::<HighScore>().score.max(view.state::<Run>().score)
}

/// The chain's length, and a lamp for each kill that the next link needs.
fn paint_chain(canvas: &mut Canvas<'_>, run: &Run, kills: u8) {
    let middle = canvas.size().x / 2.0;
    let style = TextStyle { color: if run.chain > 0 { Color::WHITE } else { DIM }, ..RIGHT };
    canvas.text(format_args!("CHAIN {}", run.chain), vec2(middle + 4.0, 3.0), &style);
    for kill in 0..kills {
        let corner = vec2(middle + 10.0 + 9.0 * f32::from(kill), 5.0);
        canvas.rect_outline(corner, vec2(7.0, 8.0), DIM);
        if kill < run.streak {
            canvas.frame(SHEET, run.streak_polarity.pick("charge_ice.png", "charge_ember.png"), corner + 1.0);
        }
    }
}

/// The health of the boss's phase, and a mark for each phase to come.
fn paint_boss(view: &View<'_>, canvas: &mut Canvas<'_>) {
    for boss in &mut view.query::<&Boss>() {
        let (corner, size) = (vec2(6.0, STRIP + 2.0), vec2(canvas.size().x - 12.0, 8.0));
        let health = view.get::<Foe>(boss.phase).map_or(0.0, |foe| foe.health_left());
        canvas.nine_slice(SHEET, "boss_bar.png", corner, size);
        canvas.nine_slice(SHEET, "boss_bar_fill.png", corner + 2.0, (size - 4.0) * vec2(health, 1.0));
        for phase in 0..boss.phases.len() {
            let mark = corner + vec2(2.0 + 10.0 * phase as f32, 10.0);
            canvas.nine_slice(SHEET, "boss_bar_fill.png", mark, vec2(8.0, 4.0));
        }
    }
}
