//! Keeps a game in a window up to date with its folder, and knows what is holding that up.

use super::watcher::Watcher;
use super::{Notice, refit};
use crate::content::Content;
use crate::{Program, script, window};
use anyhow::Result;
use brimful_desktop::Desktop;
use brimful_engine::app::{Config, Engine};
use brimful_engine::profile;
use brimful_host::{GameFiles, Reload, gather_faults, shortfalls};
use std::time::Instant;

const REFUSED: &str = "Not reloaded. The game goes on with the last files that worked.";
const WAITING: &str = "The next scene does not load. The game waits until it does.";
const SHORT: &str = "The game has outgrown its budget.";
const RECORDING: &str = "Not reloaded, because this run is being recorded.";

pub struct Reloader<'a> {
    program: &'a Program,
    /// What the game is playing. Its files are kept as they were.
    content: Content<'a>,
    /// From `--scene`.
    first_scene: Option<String>,
    /// A replay can hold no change of files.
    is_recording: bool,
    /// Made after the first frame, or else known not to work.
    watcher: Option<Option<Watcher>>,
    /// Why the files on disk are not those being played.
    refused: Option<Notice>,
    /// Why the scene that the game has asked for does not load.
    waiting: Option<Notice>,
    /// What play has fallen short of, and how many limits that is.
    short: Option<(usize, Notice)>,
    hidden: Option<Notice>,
}

impl<'a> Reloader<'a> {
    /// It takes over the files of `content`, which must not have been started yet, if they are in a folder.
    pub fn new(
        program: &'a Program,
        content: &mut Content<'a>,
        arguments: &script::Arguments,
    ) -> Option<Self> {
        let (first_scene, is_recording) = (arguments.scene.clone(), arguments.record.is_some());
        content.files.root()?;
        let warn = |error: &_| {
            log::warn!("changed files will not be reloaded: cannot make a temporary file: {error}")
        };
        content.files = content.files.kept().inspect_err(warn).ok()?;
        // It has been read, but not kept.
        let _ = content.files.contents(Config::FILE);
        let (content, [refused, waiting, hidden]) = (content.clone(), [const { None }; 3]);
        Some(Self {
            program,
            content,
            first_scene,
            is_recording,
            watcher: None,
            refused,
            waiting,
            short: None,
            hidden,
        })
    }

    /// Starts to watch the folder, unless that has been done.
    pub(super) fn watch(&mut self) {
        let warn = |error: &_| log::warn!("changed files will not be reloaded: {error}");
        self.watcher.get_or_insert_with(|| Watcher::start(&self.content.files).inspect_err(warn).ok());
    }

    /// Reloads if a save has just ended, or refits if that is asked for and needed. It says whether `engine` has
    /// been replaced.
    pub(super) fn attend(&mut self, engine: &mut Engine, desktop: &mut Desktop, refit: bool) -> bool {
        let refits = refit && self.trouble().is_some_and(|notice| notice.is_short);
        let is_due = self.watcher.iter_mut().flatten().any(Watcher::is_due);
        let reloaded = (is_due || refits) && self.look(engine, desktop, refits);

        let count = shortfalls(engine).count();
        if !self.is_recording && count != self.short.as_ref().map_or(0, |(count, _)| *count) {
            let lines = shortfalls(engine).map(|short| short.during("in play").to_string()).collect();
            self.short = (count > 0).then_some((count, Notice { heading: SHORT, lines, is_short: true }));
        }
        reloaded
    }

    /// Says whether the tick can end: whether it asked for no other scene, or that has loaded.
    pub(super) fn try_scene_change(&mut self, engine: &mut Engine, desktop: &mut Desktop) -> bool {
        if self.waiting.is_none() && !self.is_recording {
            let (changes, earlier) = (engine.scene_changes(), shortfalls(engine).count());
            if let Err(faults) = gather_faults(|faults| engine.try_scene_change(desktop, faults)) {
                log::error!("{faults}");
                let is_short = shortfalls(engine).count() > earlier || self.short.is_some();
                self.waiting = Some(Notice { heading: WAITING, lines: faults.0, is_short });
            }
            if engine.scene_changes() != changes {
                self.cover();
            }
        }
        self.waiting.is_none()
    }

    pub(super) fn notice(&self) -> Option<&Notice> {
        self.trouble().filter(|&notice| self.hidden.as_ref() != Some(notice))
    }

    pub(super) fn hide_notice(&mut self) {
        self.hidden = self.trouble().cloned();
    }

    fn trouble(&self) -> Option<&Notice> {
        self.refused.as_ref().or(self.waiting.as_ref()).or(self.short.as_ref().map(|(_, notice)| notice))
    }

    fn cover(&mut self) {
        self.watcher.iter_mut().flatten().for_each(|watcher| watcher.cover(&self.content.files));
    }

    fn look(&mut self, engine: &mut Engine, desktop: &mut Desktop, refits: bool) -> bool {
        profile!("reload");
        let began = Instant::now();
        self.cover();
        let refitted = if refits { self.refit(engine, desktop) } else { Ok(()) };
        let outcome = refitted.map_err(refusal).and_then(|()| match self.content.files.newer() {
            None => Ok(None),
            Some((_, lines)) if self.is_recording => {
                Err(Notice { heading: RECORDING, lines, is_short: false })
            }
            Some((files, changed)) => self.adopt(files, &changed, engine, desktop).map(|()| Some(changed)),
        });
        match outcome {
            Ok(changed) => {
                (self.refused, self.hidden) = (None, self.hidden.take().filter(|_| changed.is_none()));
                let named = changed.map(|changed| match &changed[..] {
                    [first, _, _, _, ..] => format!("{first} and {} other files", changed.len() - 1),
                    few => few.join(", "),
                });
                named
                    .inspect(|named| log::info!("reloaded {named} in {} ms", began.elapsed().as_millis()))
                    .is_some()
            }
            Err(notice) => {
                if self.refused.as_ref() != Some(&notice) {
                    match self.is_recording {
                        true => log::warn!("changed files are not reloaded while a run is being recorded"),
                        false => log::error!("{}", notice.lines.join("\n")),
                    }
                }
                self.refused = Some(notice);
                false
            }
        }
    }

    fn open(&self, files: GameFiles) -> Result<Content<'a>> {
        let mut content = self.program.open_files(files)?;
        self.first_scene.iter().for_each(|scene| content.config.start.clone_from(scene));
        Ok(content)
    }

    /// Changes nothing unless all of it works.
    fn adopt(
        &mut self,
        files: GameFiles,
        changed: &[String],
        engine: &mut Engine,
        desktop: &mut Desktop,
    ) -> Result<(), Notice> {
        let content = self.open(files).map_err(refusal)?;
        let fresh = self.carry_over(&content, changed, engine, desktop)?;
        if let Err(error) = fit_window(desktop, &content.config) {
            // The window has lost its copy of the stacks, and only a new engine gives them again.
            if fit_window(desktop, &self.content.config).is_ok() {
                *engine = self.carry_over(&self.content, &[], engine, desktop)?;
            }
            return Err(refusal(error));
        }
        desktop.set_title(&content.config.title);
        desktop.set_files(Box::new(content.files.clone()));
        (*engine, self.content, self.waiting, self.short) = (fresh, content, None, None);
        self.cover();
        Ok(())
    }

    fn carry_over(
        &self,
        content: &Content<'_>,
        changed: &[String],
        engine: &mut Engine,
        desktop: &mut Desktop,
    ) -> Result<Engine, Notice> {
        if !has_same_code(&self.content.config, &content.config) {
            return start(content).map_err(refusal);
        }
        let mut fresh = content.reserve().map_err(refusal)?;
        let mut reload = Reload::of(engine, &self.content.files, self.content.register).map_err(refusal)?;
        let handed = reload.hand_over(&mut fresh, &content.files, &mut desktop.player_data);
        handed.map_err(|faults| Notice { is_short: shortfalls(&fresh).count() > 0, ..refusal(faults) })?;
        reload.check(&content.files, &content.config, changed).map_err(refusal)?;
        Ok(fresh)
    }

    /// Rewrites `game.json`, which the look that follows then finds.
    fn refit(&mut self, engine: &mut Engine, desktop: &mut Desktop) -> Result<()> {
        let on_disk =
            self.content.files.newer().map_or_else(|| self.content.files.clone(), |(files, _)| files);
        let content = self.open(on_disk)?;
        if !has_same_code(&self.content.config, &content.config) {
            return Ok(());
        }
        refit::raise_budget(self.program, engine, &self.content, &content, &mut desktop.player_data)
    }
}

/// As [`Content::start`], for a game that may be reloaded.
pub fn start(content: &Content<'_>) -> Result<Engine> {
    let mut engine = content.reserve()?;
    engine.track_births()?;
    Ok(content.start_in(engine)?)
}

fn fit_window(desktop: &mut Desktop, config: &Config) -> Result<()> {
    Ok(desktop.refit(config.screen, window::stack_bytes(config))?)
}

/// Other code has other types, so no state can be carried over to it.
fn has_same_code(earlier: &Config, later: &Config) -> bool {
    let [earlier, later] =
        [earlier, later].map(|config| (config.code.as_ref().map(|(code, _)| code), config.logic));
    earlier == later
}

fn refusal(error: impl Into<anyhow::Error>) -> Notice {
    let lines = format!("{:#}", error.into()).lines().map(String::from).collect();
    Notice { heading: REFUSED, lines, is_short: false }
}
