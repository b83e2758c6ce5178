//! Where a run's input comes from, how long it lasts, and its recording.

mod playback;
mod recording;
#[cfg(test)]
mod tests;

use crate::command::GameArgument;
use crate::content::Content;
use anyhow::{Context, Result, bail};
use brimful_engine::app::{Config, Engine};
use brimful_engine::input::{Bot, Controls, InputFrame, Replay};
use brimful_engine::json::MAX_FILE_BYTES;
use brimful_engine::platform::{Files, Platform};
use brimful_host::{content_hash, gather_faults};
use playback::Playback;
use recording::Recording;
use std::io::Read;
use std::path::PathBuf;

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

    /// Sets the scene and the seed that `config` starts with, and gives the replay if there is one.
    pub fn configure<'a>(&self, replay: &'a [u8], config: &mut Config) -> Result<Option<Replay<'a>>> {
        let read = |path: &PathBuf| {
            gather_faults(|faults| Replay::read(&path.to_string_lossy(), replay, &config.bindings, faults))
        };
        let replay = self.replay.as_ref().map(read).transpose()?;
        if let Some(replay) = &replay {
            config.seed = replay.seed.unwrap_or(config.seed);
            config.start = replay.scene.unwrap_or(&config.start).into();
        }
        if let Some(scene) = &self.scene {
            config.start.clone_from(scene);
        }
        Ok(replay)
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
    Replay(Box<Playback<'a>>),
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
        let replay = arguments.configure(replay, config)?;
        let ticks = arguments.ticks.or(replay.as_ref().map(|replay| replay.ticks));
        let player = match (replay, arguments.bot) {
            (Some(replay), _) => Player::Replay(Box::new(Playback::new(replay))),
            (None, Some(seed)) => Player::Bot(Bot::new(seed)),
            (None, None) => Player::Person,
        };
        let recording = match &arguments.record {
            Some(path) => Some(Recording::to(path, config)?),
            // A machine with nowhere to write can still play.
            None => Recording::spare(&std::env::temp_dir(), config).ok(),
        };
        Ok(Self { ticks, player, recording })
    }

    /// Whether a person is playing for as long as they like. Only such a run touches their saves and bindings.
    #[cfg(feature = "desktop")]
    pub fn is_a_persons(&self) -> bool {
        self.ticks.is_none() && matches!(self.player, Player::Person)
    }

    /// Comes before the first frame.
    pub fn begin(&mut self, engine: &Engine, platform: &mut dyn Platform) -> Result<()> {
        if let Player::Replay(playback) = &self.player {
            playback.begin(engine, platform)?;
        }
        if let Some(recording) = &mut self.recording {
            if recording.is_asked_for() {
                recording.stamp(engine.build_hash(), content_hash(platform.files()));
            }
            recording.player_files(platform.storage());
        }
        Ok(())
    }

    pub fn next_frame(&mut self, controls: &mut Controls, config: &Config) -> InputFrame {
        let frame = match &mut self.player {
            Player::Person => controls.next_frame(),
            Player::Bot(bot) => bot.next_frame(&config.bindings, config.screen),
            Player::Replay(playback) => playback.next_frame(config),
        };
        self.recording.iter_mut().for_each(|recording| recording.input(frame, config));
        frame
    }

    /// Compares and records the state that a tick has left.
    pub fn after_tick(&mut self, engine: &mut Engine) {
        if let Player::Replay(playback) = &mut self.player {
            playback.compare(engine);
        }
        self.recording.iter_mut().for_each(|recording| recording.state(engine, false));
    }

    /// Comes after the last tick. Gives the first tick whose state was not as the replay had it.
    pub fn end(&mut self, engine: &mut Engine) -> Option<u64> {
        self.recording.iter_mut().for_each(|recording| recording.state(engine, true));
        if let Player::Replay(playback) = &self.player { playback.differs_at } else { None }
    }

    /// Drops the replay that a panic would have left, once the game has changed in a way that no replay can hold.
    #[cfg(feature = "editor")]
    pub fn give_up_recording(&mut self) {
        self.recording.take_if(|recording| !recording.is_asked_for());
    }

    /// Saves the run so far, after a panic, and says where.
    pub fn rescue(&mut self, engine: &Engine, files: &mut dyn Files) {
        let Some(mut recording) = self.recording.take() else { return };
        if !recording.is_asked_for() {
            recording.stamp(engine.build_hash(), content_hash(files));
        }
        match recording.save() {
            Ok(path) => {
                log::error!("the run up to this panic is saved: play it with --replay {}", path.display())
            }
            Err(error) => log::error!("the run up to this panic could not be saved: {error:#}"),
        }
    }

    /// Saves the recording, if one was asked for.
    pub fn finish(self) -> Result<()> {
        self.recording.filter(Recording::is_asked_for).map_or(Ok(()), |recording| recording.save().map(drop))
    }
}
