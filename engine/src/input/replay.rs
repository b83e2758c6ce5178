//! Replays: a text file with one line for each tick at which the input changes.
//!
//! ```text
//! brimful replay 1
//! seed 7
//! scene meadow
//! 30 move_x=1
//! 48 +jump pointer=120,64   # a comment
//! 60 -jump p2.move_x=-0.5
//! 200 end
//! ```

use super::source::split_player;
use super::{Bindings, FULL_AXIS, InputFrame};
use crate::json::{Document, Failed, Faults, Position, suggest};
use alloc::string::String;
use core::fmt::{self, Write};
use core::iter::Peekable;

const SIGNATURE: &str = "brimful replay";
const VERSION: u32 = 1;

/// A checked replay, read as it plays.
#[derive(Clone)]
pub struct Replay<'a> {
    /// The seed of the game's random numbers, if the replay gives one.
    pub seed: Option<u64>,
    /// The scene to start in, if the replay gives one.
    pub scene: Option<&'a str>,
    /// How many ticks it lasts.
    pub ticks: u64,
    lines: Peekable<core::str::Lines<'a>>,
    tick: u64,
    frame: InputFrame,
}

impl<'a> Replay<'a> {
    /// Checks every line of a replay file against the game's bindings.
    pub fn read(
        path: &str,
        bytes: &'a [u8],
        bindings: &Bindings,
        faults: &Faults<'_>,
    ) -> Result<Self, Failed> {
        let text = Document::decode(path, bytes, faults)?;
        let mut replay = Self {
            seed: None,
            scene: None,
            ticks: 0,
            lines: text.lines().peekable(),
            tick: 0,
            frame: InputFrame::default(),
        };
        let mut lines = (1..).zip(text.lines()).filter(|(_, line)| words(line).next().is_some());
        let signature = lines.next().and_then(|(_, line)| line.trim_start().strip_prefix(SIGNATURE));
        match signature.and_then(|rest| words(rest).next()?.parse::<u32>().ok()) {
            Some(VERSION) => {}
            Some(other) => {
                return Err(faults.report(
                    path,
                    Position::START,
                    format_args!("this is a version {other} replay, and this build reads version {VERSION}"),
                ));
            }
            None => {
                return Err(faults.report(
                    path,
                    Position::START,
                    format_args!("a replay starts with the line \"{SIGNATURE} {VERSION}\""),
                ));
            }
        }
        let (mut result, mut latest, mut end) = (Ok(()), 0, None);
        for (number, line) in lines.take_while(|_| !faults.given_up()) {
            let mut fault = |word: &str, message: &dyn fmt::Display| {
                let before = &line.as_bytes()[..word.as_ptr().addr() - line.as_ptr().addr()];
                result =
                    Err(faults.report(path, Position { line: number, column: 1 }.after(before), message));
            };
            let mut rest = words(line);
            let first = rest.next().unwrap_or(line);
            match (first, first.parse::<u64>()) {
                _ if end.is_some() => fault(first, &"nothing can follow the replay's `end`"),
                ("seed", _) => match rest.next().map(str::parse) {
                    Some(Ok(seed)) => replay.seed = Some(seed),
                    _ => fault(first, &"`seed` takes a whole number"),
                },
                ("scene", _) => replay.scene = Some(uncommented(line).trim()[first.len()..].trim_start()),
                (_, Ok(tick)) if tick < latest => {
                    fault(first, &format_args!("tick {tick} comes after tick {latest}: lines go in order"))
                }
                (_, Ok(tick)) => {
                    latest = tick;
                    for word in rest {
                        match apply(word, bindings, &mut InputFrame::default()) {
                            Ok(()) if word == "end" => end = Some(tick),
                            Ok(()) => replay.ticks = tick.saturating_add(1),
                            Err(problem) => fault(word, &problem),
                        }
                    }
                }
                _ => {
                    fault(first, &format_args!("expected a tick number, `seed` or `scene`, found {first:?}"))
                }
            }
        }
        replay.ticks = end.unwrap_or(replay.ticks);
        result.map(|()| replay)
    }

    /// The input for the next tick. After the end, nothing is pressed.
    pub fn next_frame(&mut self, bindings: &Bindings) -> InputFrame {
        self.frame.interrupted = false;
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

fn uncommented(line: &str) -> &str {
    let comment =
        line.match_indices('#').find(|&(at, _)| at == 0 || line[..at].ends_with(char::is_whitespace));
    comment.map_or(line, |(at, _)| &line[..at])
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    uncommented(line).split_whitespace()
}

enum Problem<'a> {
    Unknown { kind: &'static str, name: &'a str, known: &'a [String] },
    Malformed(&'static str),
}

impl fmt::Display for Problem<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown { kind, name, known } => write!(
                f,
                "the game has no {kind} {name:?}{}",
                suggest(name, known.iter().map(String::as_str))
            ),
            Self::Malformed(expected) => write!(f, "expected {expected}"),
        }
    }
}

fn apply<'a>(word: &'a str, bindings: &'a Bindings, frame: &mut InputFrame) -> Result<(), Problem<'a>> {
    let find = |kind, known: &'a [String], name| {
        let (player, name) = split_player(name);
        let place =
            known.iter().position(|other| other == name).ok_or(Problem::Unknown { kind, name, known })?;
        Ok((player.unwrap_or(0), place))
    };
    match (word, word.strip_prefix(['+', '-']), word.split_once('=')) {
        ("end", ..) => {}
        ("interrupt", ..) => frame.interrupted = true,
        (_, Some(name), _) => {
            let (player, action) = find("action", &bindings.actions, name)?;
            let held = &mut frame.players[player].held;
            *held = *held & !(1 << action) | u64::from(word.starts_with('+')) << action;
        }
        (.., Some(("pointer", place))) => {
            let pixel = place.split_once(',').and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
            frame.pointer = pixel.ok_or(Problem::Malformed("two whole numbers, as in `pointer=120,64`"))?;
        }
        (.., Some((name, value))) => {
            let (player, axis) = find("axis", &bindings.axes, name)?;
            let value = value.parse::<f32>().ok().filter(|value| value.abs() <= 1.0);
            let value = value.ok_or(Problem::Malformed("a number from -1 to 1, as in `move_x=-0.5`"))?;
            frame.players[player].axes[axis] = libm::roundf(value * f32::from(FULL_AXIS)) as i8;
        }
        _ => {
            return Err(Problem::Malformed(
                "`+action`, `-action`, `axis=value`, `pointer=x,y`, `interrupt` or `end`",
            ));
        }
    }
    Ok(())
}

/// Writes a replay as the game is played.
#[derive(Debug)]
pub struct ReplayWriter {
    tick: u64,
    last: InputFrame,
}

impl ReplayWriter {
    /// Writes the opening lines.
    pub fn begin(out: &mut dyn Write, seed: u64, scene: &str) -> Result<Self, fmt::Error> {
        writeln!(out, "{SIGNATURE} {VERSION}\nseed {seed}\nscene {scene}")?;
        Ok(Self { tick: 0, last: InputFrame::default() })
    }

    /// Records one tick.
    pub fn tick(&mut self, out: &mut dyn Write, frame: InputFrame, bindings: &Bindings) -> fmt::Result {
        let last = core::mem::replace(&mut self.last, InputFrame { interrupted: false, ..frame });
        self.tick += 1;
        if frame == last {
            return Ok(());
        }
        write!(out, "{}", self.tick - 1)?;
        for ((now, before), prefix) in frame.players.iter().zip(&last.players).zip(["", "p2.", "p3.", "p4."])
        {
            for (action, name) in bindings
                .actions
                .iter()
                .enumerate()
                .filter(|(action, _)| (now.held ^ before.held) >> action & 1 == 1)
            {
                write!(out, " {}{prefix}{name}", if now.held >> action & 1 == 1 { '+' } else { '-' })?;
            }
            for (axis, name) in
                bindings.axes.iter().enumerate().filter(|&(axis, _)| now.axes[axis] != before.axes[axis])
            {
                // Three places tell all 255 values apart.
                write!(
                    out,
                    " {prefix}{name}={}",
                    libm::roundf(f32::from(now.axes[axis]) / f32::from(FULL_AXIS) * 1000.0) / 1000.0
                )?;
            }
        }
        if frame.pointer != last.pointer {
            write!(out, " pointer={},{}", frame.pointer[0], frame.pointer[1])?;
        }
        writeln!(out, "{}", if frame.interrupted { " interrupt" } else { "" })
    }

    /// Writes the closing line.
    pub fn finish(self, out: &mut dyn Write) -> fmt::Result {
        writeln!(out, "{} end", self.tick)
    }
}
