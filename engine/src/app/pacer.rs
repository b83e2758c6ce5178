//! Decides how many fixed ticks a frame needs, on a display of any rate.

use crate::TICKS_PER_SECOND;
use core::time::Duration;

/// One tick, in nanoseconds times the tick rate, which keeps the sums exact.
const TICK: u64 = 1_000_000_000;

/// After a stall the game slows down instead of running more ticks than this, which would stall it again.
const MAX_TICKS_A_FRAME: u64 = 5;

/// Turns clock readings into ticks.
#[derive(Clone, Debug)]
pub struct Pacer {
    last: Duration,
    /// Time that no tick has covered yet.
    owed: u64,
}

impl Pacer {
    /// Starts from a reading of the clock.
    pub fn new(now: Duration) -> Self {
        // Half a tick in hand keeps a 60 Hz display's jitter from ever meaning no tick and then two.
        Self { last: now, owed: TICK / 2 }
    }

    /// How many ticks to run before the next frame.
    pub fn advance(&mut self, now: Duration) -> u32 {
        let elapsed = now.saturating_sub(core::mem::replace(&mut self.last, now)).min(Duration::from_secs(1));
        self.owed += elapsed.as_nanos() as u64 * u64::from(TICKS_PER_SECOND);
        let ticks = (self.owed / TICK).min(MAX_TICKS_A_FRAME);
        self.owed %= TICK;
        ticks as u32
    }

    /// How far between the last two ticks that frame should be drawn, from 0 to 1.
    pub fn blend(&self) -> f32 {
        self.owed as f32 / TICK as f32
    }
}
