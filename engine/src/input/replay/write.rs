//! Writes a replay as the game is played.

use super::{SIGNATURE, VERSION, checksum};
use crate::input::source::Source;
use crate::input::{Bindings, FULL_AXIS, InputFrame};
use core::fmt::{self, Write};

const CHECKSUMS_A_LINE: usize = 16;

/// Streams a replay's lines to whatever it is given, with no heap call.
#[derive(Debug, Default)]
pub struct ReplayWriter {
    tick: u64,
    last: InputFrame,
    /// Those that wait for their line: the first one's tick, and the ticks between them.
    checksums: heapless::Vec<u16, CHECKSUMS_A_LINE>,
    first: u64,
    step: u64,
}

impl ReplayWriter {
    /// Writes the opening lines.
    pub fn begin(out: &mut dyn Write, seed: u64, scene: &str) -> Result<Self, fmt::Error> {
        writeln!(out, "{SIGNATURE} {VERSION}\nseed {seed}\nscene {scene}").map(|()| Self::default())
    }

    /// Says what the replay was recorded with.
    pub fn stamp(&self, out: &mut dyn Write, build: u64, content: u64) -> fmt::Result {
        writeln!(out, "build {build:016x}\ncontent {content:016x}")
    }

    /// Records one of the player's files, as it was before the first tick.
    pub fn file(&self, out: &mut dyn Write, name: &str, text: &str) -> fmt::Result {
        writeln!(out, "file {name}")?;
        text.lines().try_for_each(|line| writeln!(out, "| {line}"))
    }

    /// Records the input of one tick.
    pub fn tick(&mut self, out: &mut dyn Write, frame: InputFrame, bindings: &Bindings) -> fmt::Result {
        let last = core::mem::replace(&mut self.last, frame.continued());
        self.tick += 1;
        if frame == last {
            return Ok(());
        }
        write!(out, "{}", self.tick - 1)?;
        for ((now, before), prefix) in frame.players.iter().zip(&last.players).zip(["", "p2.", "p3.", "p4."])
        {
            for (action, name) in bindings.actions.iter().enumerate() {
                if (now.held ^ before.held) >> action & 1 == 1 {
                    write!(out, " {}{prefix}{name}", if now.held >> action & 1 == 1 { '+' } else { '-' })?;
                }
            }
            for (axis, name) in
                bindings.axes.iter().enumerate().filter(|&(axis, _)| now.axes[axis] != before.axes[axis])
            {
                // Three places tell all 255 values apart.
                let value = libm::roundf(f32::from(now.axes[axis]) / f32::from(FULL_AXIS) * 1000.0) / 1000.0;
                write!(out, " {prefix}{name}={value}")?;
            }
        }
        if frame.pointer != last.pointer {
            write!(out, " pointer={},{}", frame.pointer[0], frame.pointer[1])?;
        }
        if let Some(source) = frame.pushed.and_then(Source::numbered) {
            write!(out, " @{}", source.name())?;
        }
        writeln!(out, "{}", if frame.interrupted { " interrupt" } else { "" })
    }

    /// Records the state's hash after the last tick. Any tick can go without, and none can have two.
    pub fn hash(&mut self, out: &mut dyn Write, state_hash: u64) -> fmt::Result {
        let (tick, waiting) = (self.tick.saturating_sub(1), self.checksums.len() as u64);
        if waiting == 1 {
            self.step = tick - self.first;
        }
        if waiting == 0 || self.checksums.is_full() || tick != self.first + waiting * self.step {
            self.flush(out)?;
            (self.first, self.step) = (tick, 1);
        }
        self.checksums.extend([checksum(state_hash)]);
        Ok(())
    }

    /// Writes the closing lines.
    pub fn finish(mut self, out: &mut dyn Write) -> fmt::Result {
        self.flush(out)?;
        writeln!(out, "{} end", self.tick)
    }

    fn flush(&mut self, out: &mut dyn Write) -> fmt::Result {
        if !self.checksums.is_empty() {
            write!(out, "hashes {} every {}", self.first, self.step)?;
            self.checksums.drain(..).try_for_each(|checksum| write!(out, " {checksum:04x}"))?;
            writeln!(out)?;
        }
        Ok(())
    }
}
