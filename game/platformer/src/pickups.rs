//! Things to collect: gems, hearts and the parts of the ship.

use crate::{Health, Notice, Progress, entered, place_of};
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// Is collected when the hero enters its trigger.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Pickup {
    /// What the hero gets.
    pub prize: Prize,
    /// Spawned in its place.
    pub effect: ArchetypeRef,
    /// A line to show, if any.
    pub says: Name,
}

/// What a pickup gives: `"gem"`, `"heart"` or `{"part": 0}`.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prize {
    /// One more for the count.
    #[default]
    Gem,
    /// A lost heart back.
    Heart,
    /// A part of the ship, by its place in the HUD.
    Part(u8),
}

pub fn collect(cx: &mut Context) {
    for (entity, pickup) in entered::<Pickup>(cx) {
        match pickup.prize {
            Prize::Gem => cx.state_mut::<Progress>().gems += 1,
            Prize::Heart => {
                for health in &mut cx.query::<&mut Health>() {
                    health.lost = health.lost.saturating_sub(1);
                }
            }
            Prize::Part(place) => {
                if let Some(found) = cx.state_mut::<Progress>().parts.get_mut(usize::from(place)) {
                    *found = true;
                }
                cx.rumble(0, 0.2, 0.8, 0.3);
            }
        }
        if !pickup.says.is_none() {
            Notice::Words(pickup.says).show(cx);
        }
        _ = cx.spawn_at(pickup.effect, place_of(cx, entity));
        cx.despawn(entity);
    }
}

/// How many prizes of some kind are still in the level.
pub fn count(cx: &Context, is_wanted: impl Fn(Prize) -> bool) -> u32 {
    cx.query::<&Pickup>().iter().filter(|pickup| is_wanted(pickup.prize)).count() as u32
}
