//! The replay of a run. Every run makes one: for `--record`, or in case it panics.

use crate::output::cannot_write;
use anyhow::{Context, Result};
use brimful_engine::app::{Config, Engine};
use brimful_engine::input::{InputFrame, ReplayWriter};
use brimful_engine::platform::Storage;
use brimful_host::{AtomicFile, TextStream};
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

/// The state is hashed after one tick in every so many entities, which bounds what recording costs a tick.
const ENTITIES_A_TICK: usize = 500;

/// Where the lines go as they are made.
enum Sink {
    Asked(AtomicFile),
    /// A file with no name, which goes with the process however that ends.
    Spare(BufWriter<File>),
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Asked(file) => file.write(bytes),
            Self::Spare(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Asked(file) => file.flush(),
            Self::Spare(file) => file.flush(),
        }
    }
}

/// It streams, so that recording makes no heap call. The text keeps its first error for the end, which is why
/// the writer's results are dropped.
pub struct Recording {
    /// The file that was asked for, or else the folder for a panic's.
    path: PathBuf,
    asked: bool,
    writer: ReplayWriter,
    text: TextStream<Sink>,
    unhashed_ticks: usize,
}

impl Recording {
    /// A replay with hashes, to be saved at `path`.
    pub fn to(path: &Path, config: &Config) -> Result<Self> {
        let file = AtomicFile::create(path).with_context(|| cannot_write(path))?;
        Self::begin(path, Sink::Asked(file), config)
    }

    /// A replay that is saved in `folder` only if the run panics.
    pub fn spare(folder: &Path, config: &Config) -> Result<Self> {
        Self::begin(folder, Sink::Spare(BufWriter::new(tempfile::tempfile_in(folder)?)), config)
    }

    fn begin(path: &Path, sink: Sink, config: &Config) -> Result<Self> {
        let (asked, mut text) = (matches!(sink, Sink::Asked(_)), TextStream::new(sink));
        let writer = ReplayWriter::begin(&mut text, config.seed, &config.start)?;
        Ok(Self { path: path.into(), asked, writer, text, unhashed_ticks: 0 })
    }

    pub fn is_asked_for(&self) -> bool {
        self.asked
    }

    pub fn stamp(&mut self, build: u64, content: u64) {
        let _ = self.writer.stamp(&mut self.text, build, content);
    }

    /// Copies in the player's files. One that is not text goes in empty, which reads as damaged too.
    pub fn player_files(&mut self, storage: &mut dyn Storage) {
        let mut names = Vec::new();
        storage.list(&mut |name| names.push(name.to_owned()));
        for name in names.iter().filter(|name| name.ends_with(".json")) {
            let length =
                storage.size(name).ok().filter(|&length| length <= brimful_engine::json::MAX_FILE_BYTES);
            let mut bytes = vec![0; length.unwrap_or(0) as usize];
            let text = storage.read(name, 0, &mut bytes).ok().and_then(|()| str::from_utf8(&bytes).ok());
            let _ = self.writer.file(&mut self.text, name, text.unwrap_or_default());
        }
    }

    pub fn input(&mut self, frame: InputFrame, config: &Config) {
        let _ = self.writer.tick(&mut self.text, frame, &config.bindings);
        self.unhashed_ticks += 1;
    }

    /// Adds the state's hash if one is due, as it always is after the `last` tick.
    pub fn state(&mut self, engine: &mut Engine, last: bool) {
        let due = last || self.unhashed_ticks * ENTITIES_A_TICK >= engine.context().entity_count();
        if self.asked && due && std::mem::take(&mut self.unhashed_ticks) > 0 {
            let _ = self.writer.hash(&mut self.text, engine.state_hash());
        }
    }

    /// Saves the replay, and says where.
    pub fn save(self) -> Result<PathBuf> {
        let Self { path, writer, mut text, .. } = self;
        let _ = writer.finish(&mut text);
        let saved = text.finish().and_then(|sink| match sink {
            Sink::Asked(file) => file.commit().map(|()| path.clone()),
            Sink::Spare(file) => {
                let mut lines = file.into_inner()?;
                let mut named =
                    tempfile::Builder::new().prefix("brimful-panic-").suffix(".replay").tempfile_in(&path)?;
                lines.rewind().and_then(|()| io::copy(&mut lines, &mut named))?;
                Ok(named.keep()?.1)
            }
        });
        saved.with_context(|| cannot_write(&path))
    }
}
