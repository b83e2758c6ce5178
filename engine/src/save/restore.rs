//! The one path by which a save, a snapshot or a tick of the rewind ring becomes the running game.

use super::{Moment, Notes};
use crate::assets::{Assets, Marks, Name, SceneRef};
use crate::json::{Failed, Faults};
use crate::memory::Arena;
use crate::platform::{Files, Platform, Storage};
use crate::scene::{Destination, Loader, Places, SceneStack};
use crate::world::{Image, World};

/// What putting state back can change.
pub(crate) struct Parts<'a> {
    pub world: &'a mut World,
    pub assets: &'a mut Assets,
    pub scratch: &'a mut Arena,
}

/// A game as it once was.
pub(crate) trait Source {
    /// Its stack of scenes, from the bottom.
    fn places(&self) -> Places;

    /// How to enter the scene at one level of that stack.
    fn destination(&self, level: usize, assets: &Assets) -> Destination {
        Destination::new(assets, self.places()[level].scene.into(), Name::NONE.into())
    }

    /// Replaces the world's state, and names any text that its scenes do not.
    fn put_back(
        &self,
        parts: &mut Parts<'_>,
        storage: &mut dyn Storage,
        faults: &Faults<'_>,
    ) -> Result<(), Failed>;
}

/// What became of the running game when a source failed to load.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NotRestored {
    AsItWas,
    /// There was no room to hold a copy, or its own scenes no longer load.
    Lost,
}

pub(crate) struct Restorer<'a> {
    pub parts: Parts<'a>,
    pub scenes: &'a mut SceneStack,
    pub make_textures: &'a dyn Fn(SceneRef, &mut Assets),
    /// States that stay as they are.
    pub spared: &'a [&'static str],
    /// Set if any file was asked for.
    pub read_files: bool,
}

impl Restorer<'_> {
    /// Makes `source` the running game. Meanwhile the present one waits in `frame`, which is idle between ticks.
    pub fn restore(
        &mut self,
        source: &dyn Source,
        frame: &Arena,
        platform: &mut dyn Platform,
        faults: &Faults<'_>,
    ) -> Result<(), NotRestored> {
        let notes = Notes { scene_changes: 0, scenes: self.scenes, assets: self.parts.assets };
        let present = Image::in_arena(self.parts.world, frame, notes.bytes(), |room| notes.write(room));
        match self.attempt(source, platform, faults) {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(marks)) => self.parts.assets.rewind(marks),
            Err(Failed) => {}
        }
        // Whatever is wrong with the present game was reported when it first loaded.
        let unheard = Faults::new(&|_| {});
        match present.map(|image| self.attempt(&Moment { image, spared: &[] }, platform, &unheard)) {
            Some(Ok(_)) => Err(NotRestored::AsItWas),
            _ => Err(NotRestored::Lost),
        }
    }

    /// An inner error means that the state is back but an asset that it names did not load, and gives the marks
    /// of the scenes alone.
    fn attempt(
        &mut self,
        source: &dyn Source,
        platform: &mut dyn Platform,
        faults: &Faults<'_>,
    ) -> Result<Result<(), Marks>, Failed> {
        let (parts, places) = (&mut self.parts, source.places());
        let same_scene =
            |level: usize| self.scenes.scenes().get(level).map(|scene| scene.id) == Some(places[level].scene);
        self.read_files |= !(0..places.len()).all(same_scene);
        parts.scratch.reset();
        self.scenes.reload(
            &places,
            &|level, assets| source.destination(level, assets),
            self.spared,
            &mut parts.loader(platform.files(), faults),
            self.make_textures,
        )?;

        let scenes_alone = parts.assets.marks();
        source
            .put_back(parts, platform.storage(), faults)
            .inspect_err(|_| parts.assets.rewind(scenes_alone))?;
        let named = parts.assets.marks();
        let mut loader = parts.loader(platform.files(), faults);
        loader.request_everything();
        let loaded = loader.load_requested();
        self.read_files |= parts.assets.marks() != named;
        Ok(loaded.map_err(|Failed| scenes_alone))
    }
}

impl Parts<'_> {
    fn loader<'a>(&'a mut self, files: &'a mut dyn Files, faults: &'a Faults<'a>) -> Loader<'a> {
        Loader::new(self.world, self.assets, self.scratch, files, faults)
    }
}
