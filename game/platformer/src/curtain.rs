//! Fades to dark, does something unseen, and fades back.

use crate::health;
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

const NIGHT: Color = Color::hex(0x14102b);
const CLOSING_SECONDS: f32 = 0.7;
const OPENING_SECONDS: f32 = 0.4;

/// A fade that is under way, and where it leads. It is an entity so that it waits while the game is paused.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Curtain {
    /// Back to the last checkpoint.
    #[default]
    Checkpoint,
    /// On to another scene.
    Scene(SceneRef),
}

/// How dark the screen is, from 0 to 1. It is state, so a new scene starts as dark as the last one ended.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Darkness(f32);

pub fn close(cx: &Context, curtain: Curtain) {
    if !is_closing(cx) {
        _ = cx.world.spawn((curtain,));
    }
}

pub fn is_closing(cx: &Context) -> bool {
    cx.first::<Curtain>().is_some()
}

pub fn fade(cx: &mut Context) {
    let step = TICK_SECONDS / if is_closing(cx) { CLOSING_SECONDS } else { -OPENING_SECONDS };
    let darkness = (cx.state::<Darkness>().0 + step).clamp(0.0, 1.0);
    *cx.state_mut() = Darkness(darkness);
    cx.fade(NIGHT, darkness * darkness);

    for (entity, &curtain) in cx.query::<(Entity, &Curtain)>().iter().filter(|_| darkness == 1.0) {
        match curtain {
            // The curtain goes with its scene. If a pause gets in first, it asks again afterwards.
            Curtain::Scene(scene) => cx.replace_scene(scene),
            Curtain::Checkpoint => {
                health::wake(cx);
                cx.despawn(entity);
            }
        }
    }
}
