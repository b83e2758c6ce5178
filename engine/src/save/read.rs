//! Reads a save. The same walk first checks the whole file, touching nothing, and then puts it in the world.

use super::claims::Claims;
use super::restore::{Parts, Source};
use super::walk::Walk;
use super::{FormerIds, Pieces, Rules, SaveError};
use crate::assets::{Assets, Name, Named, Origin};
use crate::json::{Failed, Faults, Position};
use crate::platform::Storage;
use crate::scene::{Destination, Places};
use crate::world::MAX_SCENES;

/// A file in the player's storage, and how to understand it.
#[derive(Clone, Copy)]
pub(crate) struct SaveFile<'a> {
    pub name: &'a str,
    /// The one state that it holds, unless it holds the whole game.
    pub only: Option<&'a str>,
    pub rules: &'a Rules,
    pub former_ids: &'a FormerIds,
}

/// What a sound file holds.
#[derive(Default)]
pub(crate) struct Summary {
    pub(super) places: Places,
    /// For messages: where each scene is named, and its id if that is short.
    pub(super) scene_ids: heapless::Vec<(Position, heapless::String<48, u8>), MAX_SCENES>,
    pub unclaimed: u32,
}

impl SaveFile<'_> {
    /// Finds whether the file can be read and fits the budget, and logs what nothing claims.
    pub fn check(
        self,
        parts: &mut Parts<'_>,
        storage: &mut dyn Storage,
        faults: &Faults<'_>,
    ) -> Result<Summary, SaveError> {
        self.read(false, parts, storage, faults)
    }

    /// Adds what a checked file holds to the world.
    pub fn put(
        self,
        parts: &mut Parts<'_>,
        storage: &mut dyn Storage,
        faults: &Faults<'_>,
    ) -> Result<(), SaveError> {
        self.read(true, parts, storage, faults).map(drop)
    }

    fn read(
        self,
        puts: bool,
        parts: &mut Parts<'_>,
        storage: &mut dyn Storage,
        faults: &Faults<'_>,
    ) -> Result<Summary, SaveError> {
        let mut pieces = Pieces::open(storage, self.name, faults)?;
        let claims = Claims::new(self, faults, !puts);
        let mut walk = Walk::new(&claims, puts, parts.world, parts.assets);
        let read = walk.file(&mut pieces, parts.scratch);
        parts.scratch.reset();
        match read {
            Ok(()) => Ok(Summary { unclaimed: claims.count.get(), ..walk.summary }),
            Err(Failed) if walk.newer => Err(SaveError::Newer),
            Err(Failed) if pieces.unreadable => Err(SaveError::Storage),
            Err(Failed) if faults.given_up() => Err(SaveError::NoRoom),
            Err(Failed) => Err(SaveError::Damaged),
        }
    }
}

impl Source for (SaveFile<'_>, &Summary) {
    fn places(&self) -> Places {
        self.1.places.clone()
    }

    fn destination(&self, level: usize, assets: &Assets) -> Destination {
        let (position, id) = &self.1.scene_ids[level];
        let scene =
            Named { id: self.1.places[level].scene, text: Some(id.as_str()).filter(|id| !id.is_empty()) };
        Destination::new(assets, scene, Name::NONE.into())
            .named_at(Origin { file: self.0.name, position: *position })
    }

    fn put_back(
        &self,
        parts: &mut Parts<'_>,
        storage: &mut dyn Storage,
        faults: &Faults<'_>,
    ) -> Result<(), Failed> {
        parts.world.clear(&self.0.rules.kept);
        parts.world.set_top(self.1.places.len() - 1);
        self.0.put(parts, storage, faults).map_err(|_| Failed)
    }
}
