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

mod write;

pub use write::ReplayWriter;

use super::source::{Source, split_player};
use super::{Bindings, FULL_AXIS, InputFrame};
use crate::json::{Document, Failed, Faults, Position, suggest};
use alloc::string::String;
use core::fmt;
use core::iter::Peekable;
use core::str::{Lines, SplitWhitespace};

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
    /// Checks every line of a replay file against the game's bindings.
    pub fn read(
        path: &str,
        bytes: &'a [u8],
        bindings: &Bindings,
        faults: &Faults<'_>,
    ) -> Result<Self, Failed> {
        let text = Document::decode(path, bytes, faults)?;
        if let Some((at, _)) =
            text.trim_end().match_indices('\r').find(|&(at, _)| !text[at + 1..].starts_with(['\r', '\n']))
        {
            let position = Position::START.after(&text.as_bytes()[..at]);
            return Err(faults.report(
                path,
                position,
                "this line ends in a bare CR: save the file with LF or CRLF",
            ));
        }
        let mut hash_lines = text.lines();
        let mut replay = Self {
            build: None,
            content: None,
            text,
            checksums: hash_lines.find_map(Checksums::of),
            hash_lines,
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
        let mut progress = Progress::default();
        let mut result = Ok(());
        for (number, line) in lines.take_while(|_| !faults.given_up()) {
            replay.check_line(line, bindings, &mut progress, &mut |word, message| {
                let before = &line.as_bytes()[..word.as_ptr().addr() - line.as_ptr().addr()];
                result =
                    Err(faults.report(path, Position { line: number, column: 1 }.after(before), message));
            });
        }
        replay.ticks = progress.end.unwrap_or(replay.ticks);
        result.map(|()| replay)
    }

    /// Takes in what one line says of the whole replay. `fault` gets each bad word.
    fn check_line(
        &mut self,
        line: &'a str,
        bindings: &Bindings,
        progress: &mut Progress,
        fault: &mut dyn FnMut(&str, &dyn fmt::Display),
    ) {
        let mut rest = words(line);
        let first = rest.next().unwrap_or(line);
        let only_word = || words(line).nth(1).filter(|_| words(line).count() == 2);
        let in_file = core::mem::replace(&mut progress.in_file, first == "file" || first == "|");
        match (first, first.parse::<u64>()) {
            _ if progress.end.is_some() => fault(first, &"nothing can follow the replay's `end`"),
            ("seed", _) => match only_word().map(str::parse) {
                Some(Ok(seed)) => self.seed = Some(seed),
                _ => fault(first, &"`seed` takes a whole number"),
            },
            ("build" | "content", _) => match only_word().map(|hash| u64::from_str_radix(hash, 16)) {
                Some(Ok(hash)) => {
                    *if first == "build" { &mut self.build } else { &mut self.content } = Some(hash)
                }
                _ => fault(first, &format_args!("`{first}` takes a hash of up to 16 hexadecimal digits")),
            },
            ("scene", _) if rest.next().is_none() => fault(first, &"`scene` takes a scene's id"),
            ("scene", _) => self.scene = Some(uncommented(line).trim()[first.len()..].trim_start()),
            ("file", _) if only_word().is_none() => fault(first, &"`file` takes a file's name"),
            ("|", _) if !in_file => fault(first, &"a line of a file must follow `file`"),
            ("file" | "|", _) => {}
            ("hashes", _) => match Checksums::of(line) {
                Some(checksums) if checksums.tick >= progress.hashed => {
                    for word in checksums.words {
                        progress.hashed = checksums.tick.saturating_add(1);
                        if word.len() != 4 || u16::from_str_radix(word, 16).is_err() {
                            fault(word, &"expected four hexadecimal digits");
                        }
                    }
                }
                Some(_) => fault(first, &"lines of `hashes` go in order"),
                None => fault(first, &"expected a tick and a step, as in `hashes 120 every 4 03fa 91c2`"),
            },
            (_, Ok(tick)) if tick < progress.latest => fault(
                first,
                &format_args!("tick {tick} comes after tick {}: lines go in order", progress.latest),
            ),
            (_, Ok(tick)) => {
                progress.latest = tick;
                for word in rest {
                    match apply(word, bindings, &mut InputFrame::default()) {
                        Ok(()) if word == "end" => progress.end = Some(tick),
                        Ok(()) => self.ticks = tick.saturating_add(1),
                        Err(problem) => fault(word, &problem),
                    }
                }
            }
            _ => fault(first, &format_args!("expected a tick number, `seed` or `scene`, found {first:?}")),
        }
    }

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

/// How far checking has got.
#[derive(Default)]
struct Progress {
    latest: u64,
    /// The earliest tick at which a line of hashes may start.
    hashed: u64,
    end: Option<u64>,
    in_file: bool,
}

/// What is left of a line of `hashes`.
#[derive(Clone)]
struct Checksums<'a> {
    tick: u64,
    step: u64,
    words: SplitWhitespace<'a>,
}

impl<'a> Checksums<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let mut words = words(line);
        let ["hashes", tick, "every", step] = [(); 4].map(|()| words.next().unwrap_or_default()) else {
            return None;
        };
        Some(Self { tick: tick.parse().ok()?, step: step.parse().ok().filter(|&step| step > 0)?, words })
    }
}

/// A replay keeps only this much of each hash: a difference that it misses is all but sure to show in the next.
fn checksum(state_hash: u64) -> u16 {
    state_hash as u16
}

fn uncommented(line: &str) -> &str {
    let comment =
        line.match_indices('#').find(|&(at, _)| at == 0 || line[..at].ends_with(char::is_whitespace));
    comment.map_or(line, |(at, _)| &line[..at])
}

fn words(line: &str) -> SplitWhitespace<'_> {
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
        match player.unwrap_or(0) {
            player if player < bindings.players => Ok((player, place)),
            _ => Err(Problem::Malformed("a player whom the game has: raise `input.players`")),
        }
    };
    match (word, word.strip_prefix(['+', '-']), word.split_once('=')) {
        ("end", ..) => {}
        ("interrupt", ..) => frame.interrupted = true,
        _ if let Some(name) = word.strip_prefix('@') => {
            let number = Source::named(name).and_then(Source::number);
            frame.pushed = Some(number.ok_or(Problem::Malformed("a key or a button, as in `@space`"))?);
        }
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
                "`+action`, `-action`, `axis=value`, `pointer=x,y`, `@key`, `interrupt` or `end`",
            ));
        }
    }
    Ok(())
}
