//! Plays a replay, and says where the game parts from the one that was recorded.

use anyhow::{Result, anyhow};
use brimful_engine::app::{Config, Engine};
use brimful_engine::input::{InputFrame, Replay};
use brimful_engine::platform::Platform;
use brimful_host::content_hash;

pub struct Playback<'a> {
    replay: Replay<'a>,
    ticks: u64,
    /// Every tick before this one is known to have matched.
    matched: u64,
    /// The first tick whose hash was not the recorded one.
    pub differs_at: Option<u64>,
}

impl<'a> Playback<'a> {
    pub fn new(replay: Replay<'a>) -> Self {
        Self { replay, ticks: 0, matched: 0, differs_at: None }
    }

    /// Gives the game the files that the player had, and says what has changed since.
    pub fn begin(&self, engine: &Engine, platform: &mut dyn Platform) -> Result<()> {
        if self.replay.build.is_some_and(|build| build != engine.build_hash()) {
            log::warn!("this replay was recorded by another build, and may play differently");
        }
        if self.replay.content.is_some_and(|content| content != content_hash(platform.files())) {
            log::warn!(
                "the game's files have changed since this replay was recorded, and it may play differently"
            );
        }
        self.replay.files().try_for_each(|(name, lines)| {
            let written = platform
                .storage()
                .write(name, &mut |out| lines.clone().try_for_each(|line| writeln!(out, "{line}")));
            written.map_err(|error| anyhow!("cannot use the replay's file {name:?}: {error}"))
        })
    }

    pub fn next_frame(&mut self, config: &Config) -> InputFrame {
        self.ticks += 1;
        self.replay.next_frame(&config.bindings)
    }

    /// Compares the state after a tick, until one differs.
    pub fn compare(&mut self, engine: &mut Engine) {
        if self.differs_at.is_some() {
            return;
        }
        let (first, tick) = (self.matched, self.ticks - 1);
        match self.replay.matches(|| engine.state_hash()) {
            None => return,
            Some(true) => return self.matched = self.ticks,
            Some(false) if first == tick => {
                log::warn!("the game first differs from the replay at tick {tick}")
            }
            Some(false) => {
                log::warn!("the game first differs from the replay at a tick from {first} to {tick}")
            }
        }
        self.differs_at = Some(tick);
    }
}
