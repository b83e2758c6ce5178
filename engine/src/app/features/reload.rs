//! How a tool has a running game carry on with changed files. All of this uses the heap.

use super::saves::logging_faults;
use crate::app::{Config, Context, Engine};
use crate::assets::{Assets, Name, Named};
use crate::json::{Failed, Fault, Faults, Position};
use crate::memory::{Mark, OutOfMemory};
use crate::platform::{Files, Platform, Storage};
use crate::reload::{Baseline, Contents, load_as_in_play, merge};
use crate::scene::{Change, Destination, Loader};
use crate::world::Random;
use alloc::string::ToString;
use core::cell::Cell;

impl Engine {
    /// Has the engine note from now on which file each entity comes from, which [`Engine::take_over`] would
    /// otherwise have to guess. It takes 32 bytes for each of `memory.entities`, outside the budget.
    pub fn track_births(&mut self) -> Result<(), OutOfMemory> {
        self.cx.world.track_births()
    }

    /// Has a newly reserved engine load the scenes of `running` from the files that `running` has been playing.
    pub fn read_baseline(
        &mut self,
        running: &mut Self,
        files: &mut dyn Files,
        faults: &Faults<'_>,
    ) -> Result<Baseline, Failed> {
        self.load_scenes_of(&Contents::of(&mut running.cx.world), running, files, faults)
    }

    /// Makes a newly reserved engine go on from where `running` is, with these files and its own `game.json`. What
    /// they change from `earlier` changes, and all other state stays. It has the same code as `running`, which is
    /// left as it is.
    pub fn take_over(
        &mut self,
        running: &mut Self,
        earlier: &Baseline,
        files: &mut dyn Files,
        storage: &mut dyn Storage,
        faults: &Faults<'_>,
    ) -> Result<(), Failed> {
        let mut contents = Contents::of(&mut running.cx.world);
        let later = self.load_scenes_of(&contents, running, files, faults)?;
        merge(&mut contents, earlier, &later, &self.cx.world);
        self.open_storage(storage);

        let top = self.scene_count().saturating_sub(1);
        let Context { world, assets, .. } = &mut self.cx;
        let put =
            contents.label(assets, |id| later.text(id, &running.cx.assets)).and(contents.put(world, top));
        put.map_err(|short| {
            faults.report_last(Config::FILE, Position::START, short.during("carrying the game over"))
        })?;
        if self.cx.config.seed != running.cx.config.seed {
            *self.cx.random() = Random::new(self.cx.config.seed);
        }
        // Before loading too, so that no sprite still names a frame that its clip has lost.
        self.prepare_every_scene();
        self.load_what_state_names(files, faults)?;
        self.prepare_every_scene();

        let (cx, earlier) = (&mut self.cx, &running.cx);
        cx.outputs.take_over(&earlier.outputs, &cx.assets);
        cx.saves.take_over(&earlier.saves);
        cx.change.clone_from(&earlier.change);
        cx.quitting.clone_from(&earlier.quitting);
        cx.debug.show_physics(earlier.debug.shows_physics());
        cx.debug.show_brains(earlier.debug.shows_brains());
        cx.debug.show_effects(earlier.debug.shows_effects());
        (self.scene_changes, self.failed_loads) = (running.scene_changes + 1, running.failed_loads);
        self.jumped = true;
        Ok(())
    }

    /// Between the halves of a tick, tries the change of scene that the tick has asked for. After a failure the game
    /// is as it was, and still asking. A failed push ends nothing, so it is a failure here only for want of room.
    pub fn try_scene_change(
        &mut self,
        platform: &mut dyn Platform,
        faults: &Faults<'_>,
    ) -> Result<(), Failed> {
        let Some(change) = self.cx.change.get_mut().clone().filter(|change| !matches!(change, Change::Pop))
        else {
            return Ok(());
        };
        if let Change::Push(_) = change {
            let pushed = self.change_scene(platform.files(), faults);
            *self.cx.change.get_mut() = pushed.is_err().then_some(change);
            return if faults.given_up() { pushed } else { Ok(()) };
        }
        let Ok(before) = self.new_snapshot() else { return Ok(()) };
        let births = self.cx.world.births.clone();
        self.change_scene(platform.files(), faults).inspect_err(|Failed| {
            if logging_faults(|faults| self.restore(&before, platform, faults)).is_ok() {
                (self.cx.world.births, *self.cx.change.get_mut()) = (births, Some(change));
            }
        })
    }

    fn load_scenes_of(
        &mut self,
        contents: &Contents,
        running: &Self,
        files: &mut dyn Files,
        faults: &Faults<'_>,
    ) -> Result<Baseline, Failed> {
        self.track_births().map_err(|error| faults.report(Config::FILE, Position::START, error))?;
        self.preload(files, faults)?;
        let Self { game, cx: Context { world, assets, scratch, scenes, warnings, .. }, .. } = self;
        let make_textures = game.texture_maker(warnings);
        let mut loader = Loader::new(world, assets, scratch, files, faults);
        let (places, earlier, mut baseline) =
            (running.cx.scenes.places(), &running.cx.assets, Baseline::default());
        let destination = |level: usize, _: &Assets| {
            Destination::new(earlier, Named::from(places[level].scene), Name::NONE.into())
        };
        let floor = |level: usize| running.cx.scenes.scenes().get(level).map(|scene| scene.below.scene);
        for (level, place) in places.iter().enumerate() {
            scenes.reload(&places[..=level], &destination, &[], &mut loader, &make_textures)?;
            baseline.add_scene(level, place.scene, &mut loader);
            let heights = floor(level).unwrap_or_default()..floor(level + 1).unwrap_or(Mark::at(usize::MAX));
            load_as_in_play(earlier, heights, &mut loader)?;
        }
        baseline.add_spawnable(contents, &mut loader);
        Ok(baseline)
    }

    /// The new files have loaded by themselves. So all that can be missing is what only play had named, and that
    /// is no reason to refuse them, as running out of room is.
    fn load_what_state_names(&mut self, files: &mut dyn Files, faults: &Faults<'_>) -> Result<(), Failed> {
        let last = Cell::new(None);
        let remember = |fault: Fault<'_>| {
            last.set(Some((fault.file.to_string(), fault.position, fault.message.to_string())))
        };
        let (Context { world, assets, scratch, .. }, lenient) = (&mut self.cx, Faults::new(&remember));
        let mut loader = Loader::new(world, assets, scratch, files, &lenient);
        loader.request_everything();
        match loader.load_requested().err().and_then(|Failed| last.take()) {
            Some((file, position, message)) if lenient.given_up() => {
                Err(faults.report_last(&file, position, message))
            }
            _ => Ok(()),
        }
    }

    /// Those below the top one do not tick, and would otherwise show a change only when they next did.
    fn prepare_every_scene(&mut self) {
        for level in 0..self.scene_count() {
            self.cx.world.view(level);
            self.game.scene_preparers.iter().for_each(|prepare| prepare(&mut self.cx));
        }
    }
}
