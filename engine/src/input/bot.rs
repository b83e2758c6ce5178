//! A player who presses things at random, for soak tests and for measuring budgets.

use super::{Bindings, FULL_AXIS, InputFrame};
use crate::platform::Screen;

/// Makes the same input for the same seed.
#[derive(Clone, Debug)]
pub struct Bot {
    seed: u64,
    rolls: u64,
    frame: InputFrame,
}

impl Bot {
    /// The bot for a seed.
    pub fn new(seed: u64) -> Self {
        Self { seed, rolls: 0, frame: InputFrame::default() }
    }

    /// The input for the next tick. Buttons and directions are held for a while, as a person holds them.
    pub fn next_frame(&mut self, bindings: &Bindings, screen: Screen) -> InputFrame {
        let mut below = |count: u16| {
            self.rolls += 1;
            (xxhash_rust::xxh64::xxh64(&self.rolls.to_le_bytes(), self.seed) % u64::from(count)) as u16
        };
        for player in &mut self.frame.players[..bindings.players] {
            for action in 0..bindings.actions.len() {
                let mean_ticks = if player.held >> action & 1 == 1 { 12 } else { 30 };
                player.held ^= u64::from(below(mean_ticks) == 0) << action;
            }
            for axis in &mut player.axes[..bindings.axes.len()] {
                if below(40) == 0 {
                    *axis = [-FULL_AXIS, -FULL_AXIS / 2, 0, FULL_AXIS, FULL_AXIS][usize::from(below(5))];
                }
            }
        }
        if below(60) == 0 {
            self.frame.pointer = [screen.width, screen.height].map(|side| below(side) as i16);
        }
        self.frame
    }
}
