//! The file that `--trace` writes, in the JSON trace event format that Perfetto and Chrome open. It is streamed
//! between frames, with no heap call.

use crate::command::WrongUsage;
use crate::output::cannot_write;
use anyhow::{Context, Result};
use brimful_engine::app::Engine;
use brimful_engine::debug::Listener;
use brimful_engine::memory::Region;
use brimful_host::{AtomicFile, Profiler, Span};
use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The trace ends here, at about 400 MB, which a browser can still open.
const MAX_EVENTS: u64 = 4_000_000;

pub struct Trace {
    path: PathBuf,
    /// A failure waits for the end of the run.
    file: io::Result<AtomicFile>,
    profiler: Profiler,
    /// What each region's counter last said.
    used: [Option<usize>; Region::ALL.len()],
    events: u64,
    lost: u64,
}

impl Trace {
    pub fn start(path: &Path, title: &str) -> Result<Self> {
        if !Listener::CAN_HEAR {
            return Err(
                WrongUsage("this build cannot trace: it was made without the `profiling` feature").into()
            );
        }
        let name = serde_json::json!({"ph": "M", "name": "process_name", "pid": 1, "args": {"name": title}});
        let begin = |mut file: AtomicFile| write!(file, "{{\"traceEvents\":[\n{name}").map(|()| file);
        let file = Ok(AtomicFile::create(path).and_then(begin).with_context(|| cannot_write(path))?);
        Ok(Self { path: path.into(), file, profiler: Profiler::start(), used: [None; _], events: 0, lost: 0 })
    }

    /// Adds the scopes that have ended since the last call, and each region's use if that has changed.
    pub fn catch_up(&mut self, engine: &Engine) {
        let (Ok(file), ..MAX_EVENTS) = (&mut self.file, self.events) else { return };
        let mut written = Ok(());
        self.lost += self.profiler.take(|span| {
            self.events += 1;
            written = std::mem::replace(&mut written, Ok(())).and_then(|()| write_span(file, span));
        });
        let now = micros(self.profiler.now_nanos());
        for ((region, usage), last) in Region::ALL.iter().zip(engine.regions()).zip(&mut self.used) {
            if last.replace(usage.used) != Some(usage.used) {
                self.events += 1;
                let (name, bytes) = (region.name(), usage.used);
                written = written.and_then(|()| {
                    write!(file, ",\n{{\"ph\":\"C\",\"pid\":1,\"ts\":{now},\"name\":\"memory.{name}\",\"args\":{{\"bytes\":{bytes}}}}}")
                });
            }
        }
        if let Err(error) = written {
            self.file = Err(error);
        }
        if self.events >= MAX_EVENTS {
            log::warn!("the trace ends here, at its limit of {MAX_EVENTS} events");
        }
    }

    pub fn finish(mut self, engine: &Engine) -> Result<()> {
        self.catch_up(engine);
        if self.lost > 0 {
            log::warn!(
                "the trace lacks {} scopes: a frame has a limit of {}",
                self.lost,
                Profiler::MAX_SPANS
            );
        }
        let ended = self.file.and_then(|mut file| file.write_all(b"\n]}\n").and_then(|()| file.commit()));
        ended.with_context(|| cannot_write(&self.path))
    }
}

fn write_span(file: &mut AtomicFile, Span { name, start_nanos, nanos, .. }: Span) -> io::Result<()> {
    let (start, length) = (micros(start_nanos), micros(nanos));
    write!(file, ",\n{{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":{start},\"dur\":{length},\"name\":")?;
    serde_json::to_writer(&mut *file, name)?;
    file.write_all(b"}")
}

fn micros(nanos: u64) -> impl fmt::Display {
    fmt::from_fn(move |f| write!(f, "{}.{:03}", nanos / 1000, nanos % 1000))
}
