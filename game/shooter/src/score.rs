//! What a run has earned: its score, its chain and its charge, and the best score of all runs.

use crate::polarity::Polarity;
use crate::ship::Ship;
use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// How many cells the special's gauge has.
const CELLS: u16 = 12;

/// The charge that fills one cell.
const CELL: u16 = 100;

/// A streak of kills of one colour is a link, and links in a row are a chain.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct ChainRules {
    /// How many kills make a link.
    pub kills: u8,
    /// The score for the first link. Each one after it doubles that.
    bonus: u32,
    /// How many times the bonus can double.
    pub doublings: u16,
    /// The archetype that appears at each link.
    pub popup: ArchetypeRef,
}

/// One attempt at the game. It carries over from scene to scene.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Run {
    /// The points so far.
    pub score: u32,
    /// Whether that has beaten the high score.
    pub is_record: bool,
    /// How many ships have been lost.
    pub ships_lost: u8,
    /// For the special, in hundredths of a cell.
    pub charge: u16,
    /// The kills towards the next link.
    pub streak: u8,
    /// The colour of those kills.
    pub streak_polarity: Polarity,
    /// How many links have been made in a row.
    pub chain: u16,
    /// The most that `chain` has been.
    pub best_chain: u16,
    /// The score for the latest link.
    pub bonus: u32,
    /// The scene that was last played, where another try would start.
    pub stage: SceneRef,
}

impl Run {
    pub(crate) fn add_points(&mut self, points: u32) {
        self.score = self.score.saturating_add(points);
    }

    /// Says whether the kill made a link. One of the wrong colour breaks the chain, and starts a new streak.
    pub(crate) fn add_kill(&mut self, polarity: Polarity, rules: &ChainRules) -> bool {
        if self.streak > 0 && polarity != self.streak_polarity {
            (self.streak, self.chain) = (0, 0);
        }
        (self.streak, self.streak_polarity) = (self.streak + 1, polarity);
        if self.streak < rules.kills {
            return false;
        }
        self.bonus = rules.bonus.saturating_mul(2u32.saturating_pow(self.chain.min(rules.doublings).into()));
        self.add_points(self.bonus);
        (self.streak, self.chain) = (0, self.chain.saturating_add(1));
        self.best_chain = self.best_chain.max(self.chain);
        true
    }

    /// Says whether this filled the gauge.
    pub(crate) fn add_charge(&mut self, charge: u16) -> bool {
        let before = self.cells();
        self.charge = self.charge.saturating_add(charge).min(CELLS * CELL);
        before < CELLS && self.cells() == CELLS
    }

    /// How many cells of the gauge are full.
    pub fn cells(&self) -> u16 {
        self.charge / CELL
    }

    /// Empties the full cells, and says how many there were.
    pub(crate) fn spend_cells(&mut self) -> u16 {
        let cells = self.cells();
        self.charge %= CELL;
        cells
    }

    pub(crate) fn lose_ship(&mut self) {
        self.ships_lost += 1;
        (self.streak, self.chain) = (0, 0);
    }
}

/// The best score of any run. It lasts from one start of the game to the next.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct HighScore {
    /// Its points.
    pub score: u32,
}

/// Writes a new high score whenever no ship is in flight, so that the disk never holds up a dodge.
pub fn keep_high_score(cx: &mut Context) {
    if cx.first::<Ship>().is_none() {
        write_high_score(cx);
    }
}

pub fn write_high_score(cx: &mut Context) {
    let (mut run, mut best) = (cx.state_mut::<Run>(), cx.state_mut::<HighScore>());
    if run.score > best.score {
        (best.score, run.is_record) = (run.score, true);
        cx.keep::<HighScore>();
    }
}
