//! Replays: a text file with one line for each tick at which the input changes.
//!
//! ```text
//! brimful replay 1
//! seed 7
//! scene meadow
//! 30 move_x=1
//! 48 +jump pointer=120,64   # a comment
//! 60 -jump p2.move_x=-0.5
//! hashes 0 every 1 03fa 91c2
//! 200 end
//! ```

mod check;
mod words;
mod write;

pub use write::ReplayWriter;

use super::{Bindings, InputFrame};
use core::iter::Peekable;
use core::str::Lines;
use words::{Checksums, apply, words};

const SIGNATURE: &str = "brimful replay";
const VERSION: u32 = 1;

/// A checked replay, read as it plays.
#[derive(Clone)]
pub struct Replay<'a> {
    /// The seed of the game's random numbers, if the replay gives one.
    pub seed: Option<u64>,
    /// The scene to start in, if the replay gives one.
    pub scene: Option<&'a str>,
    /// The hash of the build that recorded it, if it gives one.
    pub build: Option<u64>,
    /// The hash of the game's files then, if it gives one.
    pub content: Option<u64>,
    /// How many ticks it lasts.
    pub ticks: u64,
    text: &'a str,
    lines: Peekable<Lines<'a>>,
    /// The line of hashes that is being compared, and the lines after it.
    checksums: Option<Checksums<'a>>,
    hash_lines: Lines<'a>,
    tick: u64,
    frame: InputFrame,
}

impl<'a> Replay<'a> {
    /// The name and the lines of each file that the player had when the recording began.
    pub fn files(
        &self,
    ) -> impl Iterator<Item = (&'a str, impl Iterator<Item = &'a str> + Clone + use<'a>)> + use<'a> {
        let mut lines = self.text.lines();
        core::iter::from_fn(move || {
            let name =
                lines.find_map(|line| words(line).nth(1).filter(|_| words(line).next() == Some("file")))?;
            let body = lines.clone().filter(|line| words(line).next().is_some());
            let body = body.map_while(|line| line.trim_start().strip_prefix('|'));
            Some((name, body.map(|line| line.strip_prefix(' ').unwrap_or(line))))
        })
    }

    /// Whether the state after the tick just played is as recorded, if the replay has a hash for that tick.
    pub fn matches(&mut self, state_hash: impl FnOnce() -> u64) -> Option<bool> {
        loop {
            let checksums = self.checksums.as_mut()?;
            if checksums.tick >= self.tick && checksums.words.clone().next().is_some() {
                return None;
            }
            let Some(word) = checksums.words.next() else {
                self.checksums = self.hash_lines.find_map(Checksums::of);
                continue;
            };
            let tick = checksums.tick;
            checksums.tick = tick.saturating_add(checksums.step);
            if tick + 1 == self.tick {
                return Some(u16::from_str_radix(word, 16) == Ok(checksum(state_hash())));
            }
        }
    }

    /// The input for the next tick. After the end, nothing is pressed.
    pub fn next_frame(&mut self, bindings: &Bindings) -> InputFrame {
        self.frame = self.frame.continued();
        let tick_of = |line| words(line).next().and_then(|word| word.parse::<u64>().ok());
        while let Some(line) = self.lines.next_if(|line| tick_of(line).is_none_or(|tick| tick <= self.tick)) {
            for word in words(line).skip(1).filter(|_| tick_of(line).is_some()) {
                // Every word passed in `read`.
                let _ = apply(word, bindings, &mut self.frame);
            }
        }
        self.tick += 1;
        if self.tick > self.ticks {
            InputFrame { pointer: self.frame.pointer, ..InputFrame::default() }
        } else {
            self.frame
        }
    }
}

/// A replay keeps only this much of each hash: a difference that it misses is all but sure to show in the next.
fn checksum(state_hash: u64) -> u16 {
    state_hash as u16
}
