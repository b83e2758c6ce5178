//! One hot reload: the changed files are tried in a second engine, which then takes the game over.

use crate::{FaultList, GameFiles, gather_faults, read_config, reserve, with_enough_memory};
use brimful_engine::Game;
use brimful_engine::app::{Config, Engine};
use brimful_engine::assets::AssetKind;
use brimful_engine::memory::{Budget, Limit, Region};
use brimful_engine::platform::{FileError, Files, Storage};
use brimful_engine::reload::Baseline;

/// A running game, about to be given other files.
pub struct Reload<'a> {
    running: &'a mut Engine,
    files: &'a GameFiles,
    register: &'a dyn Fn(&mut Game),
    baseline: Baseline,
}

impl<'a> Reload<'a> {
    /// `running` has been playing `files`, with the code that `register` adds.
    pub fn of(
        running: &'a mut Engine,
        files: &'a GameFiles,
        register: &'a dyn Fn(&mut Game),
    ) -> Result<Self, FaultList> {
        // A scene by itself can need more than it did in play, where a persistent entity was alive already.
        let mut config = Config::clone(running.config());
        config.budget.total = None;
        let baseline = with_enough_memory(&mut config, register, |engine| {
            gather_faults(|faults| engine.read_baseline(running, &mut files.clone(), faults))
        })??;
        Ok(Self { running, files, register, baseline })
    }

    /// Has a newly reserved `engine` go on with `files` from where the running game is, which is left as it was.
    pub fn hand_over(
        &mut self,
        engine: &mut Engine,
        files: &GameFiles,
        storage: &mut dyn Storage,
    ) -> Result<(), FaultList> {
        gather_faults(|faults| {
            engine.take_over(self.running, &self.baseline, &mut files.clone(), storage, faults)
        })
    }

    /// Finds faults in the `changed` ones of `files`, whether or not the game is using them now, and in any scene
    /// that has lost a file. Whether they fit the budget is left for when they are needed.
    pub fn check(&self, files: &GameFiles, config: &Config, changed: &[String]) -> Result<(), FaultList> {
        let (removed, present): (Vec<_>, Vec<_>) =
            changed.iter().cloned().partition(|path| files.clone().size(path) == Err(FileError::NotFound));
        let mut faults = self.faults_in(files, config, &present)?;
        if !removed.is_empty() {
            let scenes = |files: &GameFiles| files.paths(AssetKind::Scene.folder_and_endings().0);
            let now = self.faults_in(files, config, &scenes(files))?;
            if !now.is_empty() {
                // A scene that was unfinished already holds nothing up.
                let known = self.faults_in(self.files, self.running.config(), &scenes(self.files))?;
                faults.extend(now.into_iter().filter(|fault| !known.contains(fault)));
            }
        }
        FaultList::merge([FaultList(faults)]).into_result()
    }

    fn faults_in(
        &self,
        files: &GameFiles,
        config: &Config,
        paths: &[String],
    ) -> Result<Vec<String>, FaultList> {
        if paths.iter().all(|path| path == Config::FILE) {
            return Ok(Vec::new());
        }
        let (mut roomy, mut files) = (config.clone(), files.clone());
        roomy.budget = Budget::for_entities(config.budget.entities);
        for region in [Region::Scratch, Region::Scene, Region::Sound, Region::Sprites] {
            roomy.budget.set(Limit::Region(region), 2 * config.budget.size(region));
        }
        with_enough_memory(&mut roomy, self.register, |engine| {
            let faults = paths.iter().filter_map(|path| check_file(engine, &mut files, path).err());
            faults.flat_map(|list| list.0).collect()
        })
    }
}

fn check_file(engine: &mut Engine, files: &mut GameFiles, path: &str) -> Result<(), FaultList> {
    match AssetKind::of_path(path) {
        Some((AssetKind::Scene, id)) => {
            engine.context().restart(id);
            let loaded = gather_faults(|faults| engine.change_scene(files, faults));
            if engine.scene_count() > 0 {
                engine.context().pop_scene();
                gather_faults(|faults| engine.change_scene(files, faults))?;
            }
            loaded
        }
        Some(_) => gather_faults(|faults| engine.check_asset(path, files, faults)),
        // A tileset's picture or a font's page.
        None if path.ends_with(".png") => files
            .read_picture(path, &mut |_| {})
            .map_err(|error| FaultList(vec![format!("{path}:1:1: cannot read this file: {error}")])),
        None => Ok(()),
    }
}

impl crate::Console {
    /// Goes on with other files, as `play` does when they change on disk. After a fault the game is as it was.
    pub fn reload(&mut self, mut files: GameFiles, register: impl Fn(&mut Game)) -> Result<(), FaultList> {
        let mut engine = reserve(&read_config(&mut files)?, &register)?;
        let mut reload = Reload::of(&mut self.engine, &self.target.files, &register)?;
        reload.hand_over(&mut engine, &files, &mut self.target.player_data)?;
        self.target.refit(files, engine.config().screen);
        self.engine = engine;
        Ok(())
    }
}
