//! Runs a scene that is played: it supplies ships, pauses, and notices victory and defeat.

use crate::boss::Boss;
use crate::foe::Foe;
use crate::score::{ChainRules, Run};
use crate::ship::Ship;
use crate::wave::Wave;
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// Makes its scene one that is played, with a ship and a HUD.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Stage {
    /// The archetype of the player's ship.
    ship: ArchetypeRef,
    /// How many ships a run has.
    pub lives: u8,
    /// The wait for each ship.
    launch: Timer,
    /// How chains are scored.
    pub chain: ChainRules,
    /// The scene that pausing puts on top.
    pause: SceneRef,
    /// The archetype that is spawned when no wave, foe or boss is left. Its `fade` leads to the next scene.
    victory: ArchetypeRef,
    /// The archetype that is spawned when the last ship is lost.
    defeat: ArchetypeRef,
    /// Kept by the game: whether it has been won or lost.
    decided: bool,
}

pub fn direct(cx: &mut Context) {
    for stage in &mut cx.query::<&mut Stage>() {
        cx.state_mut::<Run>().stage = cx.scene();
        if cx.input().pressed("pause") || cx.input().interrupted() {
            cx.push_scene(stage.pause);
        }

        let lost = cx.state::<Run>().ships_lost >= stage.lives;
        if !lost && cx.first::<Ship>().is_none() && stage.launch.tick() {
            stage.launch.restart();
            _ = cx.spawn(stage.ship);
        }

        let won = cx.first::<Wave>().is_none() && cx.first::<Foe>().is_none() && cx.first::<Boss>().is_none();
        if !stage.decided && (lost || won) {
            stage.decided = cx.spawn(if lost { stage.defeat } else { stage.victory }).is_ok();
        }
    }
}
