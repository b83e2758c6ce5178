//! What stands in a level and answers the hero's touch: springs, signs, checkpoints and exits.

use crate::curtain::{self, Curtain};
use crate::progress::SLOT;
use crate::{HERO, Health, Notice, Prize, entered, pickups, place_of, runner};
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// Throws the hero up, and plays the clip `spring`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Spring {
    /// In pixels a second.
    speed: f32,
    /// Played as it does.
    sound: SoundRef,
}

/// Shows a line while the hero is near.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Sign {
    /// The line.
    says: Name,
}

/// Heals the hero and saves the game. The one at which the hero will wake plays the clip `lit`, and the rest `dark`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    /// Spawned at its foot.
    effect: ArchetypeRef,
}

/// Leads to another scene, once the level has no part left in it. It then plays the clip `opening`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Exit {
    /// The scene.
    to: SceneRef,
    /// Played as the hero leaves.
    sound: SoundRef,
    /// Kept by the game.
    open: bool,
}

pub fn springs(cx: &mut Context) {
    let Some(hero) = cx.find(HERO).filter(|_| !curtain::is_closing(cx)) else { return };
    for (entity, spring) in entered::<Spring>(cx) {
        let across = cx.get::<Body>(hero).map_or(0.0, |body| body.velocity.x);
        runner::throw(cx, hero, vec2(across, -spring.speed), 0);
        cx.animate(entity, "spring");
        cx.play_sound(spring.sound);
        cx.rumble(0, 0.3, 0.3, 0.12);
    }
}

pub fn signs(cx: &mut Context) {
    for (entity, sign) in &mut cx.query::<(Entity, &Sign)>() {
        if cx.touching(entity).next().is_some() {
            Notice::Words(sign.says).show(cx);
        }
    }
}

pub fn checkpoints(cx: &mut Context) {
    for (reached, checkpoint) in entered::<Checkpoint>(cx).filter(|_| !curtain::is_closing(cx)) {
        for (entity, ()) in &mut cx.query::<(Entity, With<Checkpoint>)>() {
            cx.animate(entity, if entity == reached { "lit" } else { "dark" });
        }
        for health in &mut cx.query::<&mut Health>() {
            (health.lost, health.checkpoint) = (0, place_of(cx, reached));
        }
        _ = cx.spawn_at(checkpoint.effect, place_of(cx, reached));
        cx.save(SLOT);
    }
}

pub fn exits(cx: &mut Context) {
    let Some(hero) = cx.find(HERO).filter(|_| !curtain::is_closing(cx)) else { return };
    let missing = pickups::count(cx, |prize| matches!(prize, Prize::Part(_)));
    for (entity, exit) in &mut cx.query::<(Entity, &mut Exit)>() {
        if missing == 0 && !exit.open {
            exit.open = true;
            cx.animate(entity, "opening");
        }
        if cx.touching(entity).next().is_none() {
            continue;
        }
        if exit.open {
            runner::throw(cx, hero, Vec2::ZERO, u16::MAX);
            cx.animate(hero, "cheer");
            cx.play_sound(exit.sound);
            curtain::close(cx, Curtain::Scene(exit.to));
        } else {
            Notice::PartsMissing(missing).show(cx);
        }
    }
}
