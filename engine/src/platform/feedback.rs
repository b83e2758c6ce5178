//! What a player hears and feels.

use crate::TICKS_PER_SECOND;
use core::time::Duration;

/// How many frames of sound the mixer makes for each second. A frame is a left and a right sample.
pub const SAMPLE_RATE: u32 = 48_000;

/// How many frames of sound last as long as one tick.
pub const FRAMES_PER_TICK: usize = (SAMPLE_RATE / TICKS_PER_SECOND) as usize;

/// The next piece of a game's output, other than pictures.
#[derive(Clone, Copy, Debug)]
pub struct Feedback<'a> {
    /// Frames that follow those given before, at [`SAMPLE_RATE`].
    pub sound: &'a [[i16; 2]],
    /// Pads to shake from now.
    pub rumbles: &'a [Rumble],
}

/// A shake of one pad, which takes the place of any earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rumble {
    /// The pad's number, or none for whichever pad a lone player is using.
    pub pad: Option<u8>,
    /// The strength of the slow, heavy motor.
    pub low: u16,
    /// The strength of the fast, light motor.
    pub high: u16,
    /// How long both run.
    pub duration: Duration,
}
