//! Fades and flashes of the whole screen, and the changes of scene that follow them.

use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// Fades the screen to or from a colour. Of several, the strongest shows.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Fade {
    /// The colour.
    color: Color,
    /// How much of it there is at the start, from 0 to 1.
    from: f32,
    /// How much of it there is at the end.
    to: f32,
    /// The `seconds`, `delay` and `ease` of the change.
    pace: Tween,
    /// The change of scene that follows, if any.
    then: Option<SceneAction>,
}

pub fn run(cx: &mut Context) {
    for fade in &mut cx.query::<&mut Fade>() {
        fade.pace.tick();
        if let Some(action) = fade.then.filter(|_| fade.pace.is_finished()) {
            cx.perform(action);
        }
    }
    show(cx);
}

pub fn show(cx: &mut Context) {
    let (color, amount) = cx
        .query_mut::<&Fade>()
        .map(|fade| (fade.color, fade.pace.between(fade.from, fade.to)))
        .max_by(|(_, a), (_, b)| a.total_cmp(b))
        .unwrap_or_default();
    cx.fade(color, amount);
}
