//! Where a run's input comes from, how long it lasts, and its recording.

use crate::command::GameArgument;
use crate::content::Content;
use crate::output::cannot_write;
use anyhow::{Context, Result, bail};
use brimful_engine::app::Config;
use brimful_engine::input::{Bot, Controls, InputFrame, Replay, ReplayWriter};
use brimful_engine::json::MAX_FILE_BYTES;
use brimful_host::{AtomicFile, gather_faults};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Default)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    pub game: GameArgument,
    /// Start in this scene
    #[arg(long, value_name = "NAME")]
    pub scene: Option<String>,
    /// End after this many ticks; 0 shows the scene as loaded
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Take input from a replay, and end with it unless --ticks is given
    #[arg(long, value_name = "FILE", conflicts_with = "bot")]
    pub replay: Option<PathBuf>,
    /// Press things at random
    #[arg(long, value_name = "SEED")]
    pub bot: Option<u64>,
    /// Save the input as a replay
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

impl Arguments {
    /// Whether the run ends by itself.
    pub fn is_bounded(&self) -> bool {
        self.ticks.is_some() || self.replay.is_some()
    }

    /// The replay file's bytes. A path that does not exist is looked for inside the game.
    pub fn read_replay(&self, content: &Content<'_>) -> Result<Vec<u8>> {
        let Some(path) = &self.replay else { return Ok(Vec::new()) };
        if let Some(bytes) =
            path.to_str().filter(|_| !path.exists()).and_then(|path| content.files.contents(path).ok())
        {
            return Ok(bytes);
        }
        let mut bytes = Vec::new();
        let read =
            std::fs::File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
        if read.with_context(|| format!("cannot read {}", path.display()))? as u64 > MAX_FILE_BYTES {
            bail!("{} is over the limit of {} MiB", path.display(), MAX_FILE_BYTES >> 20);
        }
        Ok(bytes)
    }
}

enum Player<'a> {
    Person,
    Bot(Bot),
    Replay(Box<Replay<'a>>),
}

/// Supplies each tick's input.
pub struct Script<'a> {
    /// How many ticks the run lasts, if it ends by itself.
    pub ticks: Option<u64>,
    player: Player<'a>,
    recording: Option<Recording>,
}

impl<'a> Script<'a> {
    /// Also sets the scene and the seed that `config` starts with.
    pub fn new(arguments: &Arguments, replay: &'a [u8], config: &mut Config) -> Result<Self> {
        let (mut ticks, mut player) =
            (arguments.ticks, arguments.bot.map_or(Player::Person, |seed| Player::Bot(Bot::new(seed))));
        if let Some(path) = &arguments.replay {
            let replay = gather_faults(|faults| {
                Replay::read(&path.to_string_lossy(), replay, &config.bindings, faults)
            })?;
            config.seed = replay.seed.unwrap_or(config.seed);
            config.start = replay.scene.unwrap_or(&config.start).into();
            (ticks, player) = (ticks.or(Some(replay.ticks)), Player::Replay(Box::new(replay)));
        }
        if let Some(scene) = &arguments.scene {
            config.start.clone_from(scene);
        }
        let recording = arguments
            .record
            .as_deref()
            .map(|path| Recording::begin(path, config).with_context(|| cannot_write(path)));
        Ok(Self { ticks, player, recording: recording.transpose()? })
    }

    /// Whether a person is playing for as long as they like. Only such a run touches their saves and bindings.
    #[cfg(feature = "desktop")]
    pub fn is_a_persons(&self) -> bool {
        self.ticks.is_none() && matches!(self.player, Player::Person)
    }

    pub fn next_frame(&mut self, controls: &mut Controls, config: &Config) -> InputFrame {
        let frame = match &mut self.player {
            Player::Person => controls.next_frame(),
            Player::Bot(bot) => bot.next_frame(&config.bindings, config.screen),
            Player::Replay(replay) => replay.next_frame(&config.bindings),
        };
        if let Some(Recording { writer, text, .. }) = &mut self.recording {
            // The text keeps its first error for the end.
            let _ = writer.tick(text, frame, &config.bindings);
        }
        frame
    }

    /// Saves the recording.
    pub fn finish(self) -> Result<()> {
        let Some(Recording { path, writer, mut text }) = self.recording else { return Ok(()) };
        let _ = writer.finish(&mut text);
        text.written.and_then(|()| text.file.commit()).with_context(|| cannot_write(&path))
    }
}

/// A replay on its way to disk. It streams, so that recording makes no heap call.
struct Recording {
    path: PathBuf,
    writer: ReplayWriter,
    text: TextFile,
}

impl Recording {
    fn begin(path: &Path, config: &Config) -> Result<Self> {
        let mut text = TextFile { file: AtomicFile::create(path)?, written: Ok(()) };
        Ok(Self {
            path: path.into(),
            writer: ReplayWriter::begin(&mut text, config.seed, &config.start)?,
            text,
        })
    }
}

struct TextFile {
    file: AtomicFile,
    written: io::Result<()>,
}

impl std::fmt::Write for TextFile {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        if self.written.is_ok() {
            self.written = self.file.write_all(text.as_bytes());
        }
        Ok(())
    }
}
