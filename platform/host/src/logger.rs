//! Sends the `log` crate's records to standard error, and keeps the latest. The usual loggers allocate for each record.

use log::{Level, LevelFilter, Log, Metadata, Record};
use std::io::Write;
use std::sync::{Mutex, PoisonError};

const KEPT_LINES: usize = 200;
const LINE_BYTES: usize = 500;

/// A level as a number, which is 0 for no line, a length, and the text. All zeros take no room in the program.
type Line = (u8, u16, [u8; LINE_BYTES]);

/// How many lines there have been, and a ring of the latest.
static RECENT: Mutex<(usize, [Line; KEPT_LINES])> = Mutex::new((0, [(0, 0, [0; _]); _]));

struct Stderr;

impl Log for Stderr {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        // The sound decoders remark on harmless things, and name no file.
        !metadata.target().starts_with("symphonia") || log::max_level() >= LevelFilter::Debug
    }

    fn log(&self, record: &Record<'_>) {
        if !self.enabled(record.metadata()) {
            return;
        }
        // Errors are faults in files, and editors look for `file:line:column` at the start of a line.
        let prefix = if record.level() == Level::Warn { "warning: " } else { "" };
        // A closed stream is no reason to stop a game.
        let _ = writeln!(std::io::stderr(), "{prefix}{}", record.args());

        let mut text = [0; LINE_BYTES];
        let mut room = &mut text[..];
        // A longer line is cut short.
        let _ = write!(room, "{}", record.args());
        let length = LINE_BYTES - room.len();
        let (count, lines) = &mut *RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        lines[*count % KEPT_LINES] = (record.level() as u8, length as u16, text);
        *count += 1;
    }

    fn flush(&self) {}
}

/// Logs to standard error, unless the program already has a logger. `BRIMFUL_LOG` sets the level: `off`,
/// `error`, `warn`, `info` (the default), `debug` or `trace`.
pub fn log_to_stderr() {
    if log::set_logger(&Stderr).is_ok() {
        log::set_max_level(
            std::env::var("BRIMFUL_LOG")
                .ok()
                .and_then(|level| level.parse().ok())
                .unwrap_or(LevelFilter::Info),
        );
    }
}

/// The latest lines that [`log_to_stderr`] has logged, oldest first.
pub fn recent_log() -> Vec<(Level, String)> {
    let (count, lines) = &*RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    let line = |number: usize| {
        let (level, length, text) = &lines[number % KEPT_LINES];
        let level = Level::iter().find(|&other| other as u8 == *level)?;
        Some((level, String::from_utf8_lossy(&text[..usize::from(*length)]).into_owned()))
    };
    (count.saturating_sub(KEPT_LINES)..*count).filter_map(line).collect()
}
