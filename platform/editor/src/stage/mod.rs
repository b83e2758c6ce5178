//! The engines behind the editor. The engine's own loader reads whatever the document holds; nothing here
//! interprets a file.
//!
//! A [`Stage`] shows a scene while it is edited, faults and all, with as much memory as that takes. A [`Trial`]
//! starts it as the game would, to list its faults and what it needs, and a [`Playback`] plays that on.

mod playback;
mod things;
mod thumbnails;
mod trial;

pub(crate) use playback::Playback;
pub use things::{Look, Thing};
pub(crate) use thumbnails::Thumbnails;
pub(crate) use trial::Trial;
pub use trial::Verdict;

use brimful_engine::app::{Config, Engine, Viewpoint};
use brimful_engine::json::{Fault, Faults};
use brimful_engine::memory::{Budget, Region};
use brimful_engine::platform::DrawList;
use brimful_engine::{Entity, Game};
use brimful_host::{FaultList, GameFiles, read_config, reserve, roomier_budget, roomy_budget};
use serde_json::Value;
use std::cell::RefCell;

/// Adds a game's code.
pub type Register<'a> = &'a dyn Fn(&mut Game);

/// Drawing gets no more than this of any region, however far out the view is.
const MOST_DRAWING_BYTES: usize = 64 << 20;

pub(crate) struct Stage<'a> {
    pub register: Register<'a>,
    pub engine: Engine,
    /// One for each entity of the file, and then for each of its maps'.
    pub things: Vec<Thing>,
    files: GameFiles,
    scene: String,
}

impl<'a> Stage<'a> {
    /// A stage with no scene on it.
    pub fn new(register: Register<'a>, mut files: GameFiles) -> Result<Self, FaultList> {
        let mut config = read_config(&mut files)?;
        config.budget = roomy_budget(Budget::default().entities, &config.budget);
        Ok(Self {
            register,
            engine: reserve(&config, register)?,
            things: Vec::new(),
            files,
            scene: String::new(),
        })
    }

    /// Forgets every asset, because a file other than the scene has changed. A `game.json` with faults is passed over.
    pub fn reset(&mut self, mut files: GameFiles) {
        let mut config = read_config(&mut files).unwrap_or(self.engine.config().clone());
        config.budget = self.engine.config().budget.clone();
        (self.files, self.things) = (files, Vec::new());
        self.reboot(config);
    }

    /// Shows a scene of about so many entities.
    pub fn show(&mut self, files: GameFiles, scene: &str, entities: usize) {
        (self.files, self.scene) = (files, scene.into());
        let budget = &self.engine.config().budget;
        if entities > budget.entities {
            self.rebudget(roomy_budget(entities * 2, budget));
        }
        self.load();
    }

    /// Catches up with the things that have been moved or changed in the world.
    pub fn survey(&mut self, changed: impl IntoIterator<Item = usize>) {
        let survey = things::surveyor(self.engine.context());
        for index in changed {
            self.things.get_mut(index).into_iter().for_each(|thing| *thing = survey(thing.entity));
        }
    }

    /// Every field of every component of an entity with this archetype and these overrides, and what is wrong
    /// with them.
    pub fn resolve(&mut self, archetype: Option<&str>, components: &Value) -> (Value, Vec<String>) {
        let messages = RefCell::new(Vec::new());
        let listener = |fault: Fault<'_>| messages.borrow_mut().push(fault.message.to_string());
        let (archetype, faults) = (archetype.unwrap_or_default(), Faults::new(&listener));
        let text = self.engine.resolve(archetype, &components.to_string(), &mut self.files, &faults);
        (serde_json::from_str(&text).unwrap_or_default(), messages.into_inner())
    }

    /// Changes fields of an entity until the next load, which is much quicker than one.
    pub fn preview(&mut self, entity: Entity, components: &Value) {
        // The edit itself will say what is wrong.
        let _ = self.engine.adjust(entity, &components.to_string(), &Faults::new(&|_| {}));
        self.survey(0..self.things.len());
    }

    pub fn draw<R>(&mut self, viewpoint: Viewpoint, present: impl FnOnce(&DrawList<'_>) -> R) -> R {
        self.engine.draw_from(viewpoint, present)
    }

    /// Makes room for what the last frame had to leave out, and says whether it did.
    pub fn make_room_to_draw(&mut self) -> bool {
        let within = |budget: &Budget| {
            [Region::Frame, Region::Text].iter().all(|&region| budget.size(region) <= MOST_DRAWING_BYTES)
        };
        let grown = roomier_budget(&self.engine).filter(within).is_some_and(|budget| self.rebudget(budget));
        if grown {
            self.load();
        }
        grown
    }

    fn load(&mut self) {
        let entities = loop {
            // A trial reports the faults.
            let faults = Faults::new(&|_| {});
            let entities = self.engine.sketch_scene(&self.scene, &mut self.files, &faults);
            if faults.result().is_ok()
                || !roomier_budget(&self.engine).is_some_and(|budget| self.rebudget(budget))
            {
                break entities;
            }
        };
        self.things = entities.into_iter().map(things::surveyor(self.engine.context())).collect();
    }

    fn rebudget(&mut self, budget: Budget) -> bool {
        let mut config = self.engine.config().clone();
        config.budget = budget;
        self.reboot(config)
    }

    fn reboot(&mut self, config: Config) -> bool {
        let Ok(mut engine) = reserve(&config, self.register) else { return false };
        let _ = engine.preload(&mut self.files, &Faults::new(&|_| {}));
        self.engine = engine;
        true
    }
}
