//! Opens a replay, and reports every fault in it before its first tick.

use super::words::{Checksums, apply, uncommented, words};
use super::{Replay, SIGNATURE, VERSION};
use crate::input::{Bindings, InputFrame};
use crate::json::{Document, Failed, Faults, Position};
use core::fmt;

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
