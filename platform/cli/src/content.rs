//! A game that has been found but not booted, and the ways to boot it.

use brimful_engine::Game;
use brimful_engine::app::{Config, Engine};
use brimful_engine::assets::AssetKind;
use brimful_host::{FaultList, GameFiles, gather_faults};

#[derive(Clone)]
pub struct Content<'a> {
    pub files: GameFiles,
    pub config: Config,
    pub register: &'a dyn Fn(&mut Game),
}

impl Content<'_> {
    /// An engine with its memory reserved and nothing loaded.
    pub fn reserve(&self) -> Result<Engine, FaultList> {
        brimful_host::reserve(&self.config, self.register)
    }

    /// An engine in its first scene.
    pub fn start(&self) -> Result<Engine, FaultList> {
        self.start_in(self.reserve()?)
    }

    /// As [`Content::start`], in a newly reserved `engine`.
    pub fn start_in(&self, mut engine: Engine) -> Result<Engine, FaultList> {
        gather_faults(|faults| engine.start(&mut self.files.clone(), faults))?;
        Ok(engine)
    }

    /// As [`brimful_host::with_enough_memory`]. The budget stays raised.
    pub fn with_enough_memory<T>(
        &mut self,
        mut job: impl FnMut(&mut Engine, &mut GameFiles) -> T,
    ) -> Result<T, FaultList> {
        brimful_host::with_enough_memory(&mut self.config, self.register, |engine| {
            job(engine, &mut self.files)
        })
    }

    /// The id of every scene.
    pub fn scenes(&self) -> Vec<String> {
        let paths = self.files.paths(AssetKind::Scene.folder_and_endings().0);
        paths.iter().filter_map(|path| AssetKind::Scene.id_of(path)).map(String::from).collect()
    }

    /// The path of every replay.
    pub fn replays(&self) -> Vec<String> {
        brimful_host::replay_paths(&self.files)
    }

    /// Loads each scene by itself into a newly reserved `engine`, draws it once, and shows it to `visit`. Gives
    /// the faults that were met.
    pub fn visit_scenes(
        &self,
        engine: &mut Engine,
        mut visit: impl FnMut(&str, &mut Engine),
    ) -> Result<(), FaultList> {
        let (mut files, mut found) = (self.files.clone(), Vec::new());
        found.extend(gather_faults(|faults| engine.preload(&mut files, faults)).err());
        let mut change =
            |engine: &mut Engine| gather_faults(|faults| engine.change_scene(&mut files, faults));
        for scene in self.scenes() {
            engine.reset_peaks();
            engine.context().restart(scene.as_str());
            if let Err(faults) = change(engine) {
                found.push(faults);
                continue;
            }
            found.extend(gather_faults(|faults| engine.check_frame(faults)).err());
            visit(&scene, engine);
            while engine.scene_count() > 0 {
                engine.context().pop_scene();
                found.extend(change(engine).err());
            }
        }
        FaultList::merge(found).into_result()
    }
}
