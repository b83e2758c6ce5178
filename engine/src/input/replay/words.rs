//! What the words of a replay's lines mean.

use crate::input::source::{Source, split_player};
use crate::input::{Bindings, FULL_AXIS, InputFrame};
use crate::json::suggest;
use alloc::string::String;
use core::fmt;
use core::str::SplitWhitespace;

/// What is left of a line of `hashes`.
#[derive(Clone)]
pub(super) struct Checksums<'a> {
    pub tick: u64,
    pub step: u64,
    pub words: SplitWhitespace<'a>,
}

impl<'a> Checksums<'a> {
    pub fn of(line: &'a str) -> Option<Self> {
        let mut words = words(line);
        let ["hashes", tick, "every", step] = [(); 4].map(|()| words.next().unwrap_or_default()) else {
            return None;
        };
        Some(Self { tick: tick.parse().ok()?, step: step.parse().ok().filter(|&step| step > 0)?, words })
    }
}

pub(super) fn uncommented(line: &str) -> &str {
    let comment =
        line.match_indices('#').find(|&(at, _)| at == 0 || line[..at].ends_with(char::is_whitespace));
    comment.map_or(line, |(at, _)| &line[..at])
}

pub(super) fn words(line: &str) -> SplitWhitespace<'_> {
    uncommented(line).split_whitespace()
}

pub(super) enum Problem<'a> {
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

pub(super) fn apply<'a>(
    word: &'a str,
    bindings: &'a Bindings,
    frame: &mut InputFrame,
) -> Result<(), Problem<'a>> {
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
