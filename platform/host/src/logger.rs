//! Sends the `log` crate's records to standard error. The usual loggers allocate for each record.

use log::{Level, LevelFilter, Log, Metadata, Record};
use std::io::Write;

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
