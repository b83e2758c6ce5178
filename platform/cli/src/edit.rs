//! `brimful edit`.

use crate::Program;
use crate::command::{GameArgument, WrongUsage};
use crate::live::Watcher;
use anyhow::Result;
use brimful_editor::{Editor, Workspace};
use brimful_engine::app::Config;
use brimful_engine::platform::Files;
use brimful_host::{GameFiles, PlayerData};
use std::path::Path;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    game: GameArgument,
    /// Open this scene, not the game's first
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
}

pub fn run(program: &Program, arguments: &Arguments) -> Result<()> {
    let content = program.open(arguments.game.game.as_deref())?;
    // Only a cartridge is read in place.
    if content.files.clone().in_place(Config::FILE).is_some() {
        return Err(
            WrongUsage("a cartridge cannot be edited: name the folder that it was packed from").into()
        );
    }
    if let Some(scene) = arguments.scene.as_ref().filter(|scene| !content.scenes().contains(scene)) {
        anyhow::bail!("this game has no scene {scene:?}; it has: {}", content.scenes().join(", "));
    }
    let mut workspace = Workspace::open(content.files.clone(), content.register, arguments.scene.as_deref())?;
    let mut desktop = crate::window::open(&content, |_| {})?;
    let kept = match PlayerData::of_user(&content.config).folder() {
        Some(beside) => workspace.keep_journal(&beside.with_file_name("unsaved")),
        None => Err("this user has no data folder, so unsaved work will not outlast a crash".into()),
    };
    kept.unwrap_or_else(|error| log::warn!("{error}"));
    // A built-in game has no folder until it is saved.
    let mut watch = None;
    let disk_changed = |root: &Path| {
        let start = || {
            Watch::start(root).inspect_err(|error| log::warn!("changes on disk will not be seen: {error}"))
        };
        watch.get_or_insert_with(start).as_mut().is_ok_and(Watch::has_news)
    };
    Ok(Editor::new(workspace).run(&mut desktop, disk_changed)?)
}

struct Watch {
    watcher: Watcher,
    /// As they were at the last look.
    files: GameFiles,
    has_looked: bool,
}

impl Watch {
    fn start(root: &Path) -> Result<Self> {
        let files = GameFiles::folder(root)?.kept()?;
        Ok(Self { watcher: Watcher::start(&files)?, files, has_looked: false })
    }

    fn has_news(&mut self) -> bool {
        if !self.watcher.is_due() {
            return false;
        }
        self.watcher.cover(&self.files);
        let changed = self.files.newer().map(|(files, _)| self.files = files).is_some();
        // The editor read its files before the watch began.
        !std::mem::replace(&mut self.has_looked, true) || changed
    }
}
