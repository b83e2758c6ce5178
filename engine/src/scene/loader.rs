//! Loads everything that a set of entities can reach, one file at a time.

use super::archetype::Archetypes;
use super::sheetless;
use crate::assets::{AssetId, AssetKind, Assets, Loading, Request, Requests};
use crate::json::{Failed, Faults};
use crate::memory::Arena;
use crate::platform::Files;
use crate::world::{Entity, Erased, World};

/// A load, with the world that it fills.
pub(crate) struct Loader<'a> {
    pub world: &'a mut World,
    pub scratch: &'a mut Arena,
    pub loading: Loading<'a>,
}

impl<'a> Loader<'a> {
    pub fn new(
        world: &'a mut World,
        assets: &'a mut Assets,
        scratch: &'a mut Arena,
        files: &'a mut dyn Files,
        faults: &'a Faults<'a>,
    ) -> Self {
        Self { world, scratch, loading: Loading::new(assets, files, faults) }
    }

    /// Queues what every entity of the top scene and the game's state name.
    pub fn request_reachable(&mut self) {
        self.request_named_by(World::is_in_top_scene);
    }

    /// Queues what the entities of every scene and the game's state name.
    pub fn request_everything(&mut self) {
        self.request_named_by(|_, _| true);
    }

    fn request_named_by(&mut self, wanted: impl Fn(&World, Entity) -> bool) {
        let loading = &mut self.loading;
        self.world.for_each_component(wanted, |_, _, value| request_named(loading, value));
        self.world.for_each_state(|_, value| request_named(loading, value));
    }

    /// Forgets the queue of a load that was given up, so that another can follow it.
    pub(super) fn begin_again(&mut self) {
        self.loading.requests = Requests::new();
        self.loading.faults.resume();
    }

    /// Loads every queued asset, and whatever those name in turn.
    pub fn load_requested(&mut self) -> Result<(), Failed> {
        while let Some(request) =
            self.loading.requests.take(self.loading.assets).filter(|_| !self.loading.faults.given_up())
        {
            let before = self.loading.assets.marks();
            // A failure has been reported, and the other assets are still worth checking.
            let _ = self.load(request);
            self.loading.assets.charge(request, before);
            self.scratch.reset();
        }
        self.loading.assets.palettes.seal();
        self.loading.faults.result()
    }

    fn load(&mut self, request: Request) -> Result<(), Failed> {
        let Request { asset, .. } = request;
        // An id that no file wrote, and that has no file, is for something that code makes.
        if self.loading.assets.text(asset).is_none() && self.loading.find(asset)?.is_none() {
            return Ok(());
        }
        match asset.kind {
            AssetKind::Archetype => self.load_archetype(asset),
            AssetKind::Image => self.loading.load_image(asset),
            AssetKind::Machine => self.loading.load_machine(asset, self.scratch),
            AssetKind::Animations => self.loading.load_animations(request, self.scratch),
            AssetKind::Material => self.loading.load_material(asset, self.scratch),
            AssetKind::Font => self.loading.load_font(asset, self.scratch),
            AssetKind::Sheet => self.loading.load_sheet(request, self.scratch),
            AssetKind::Sound | AssetKind::Music => self.loading.load_sound(asset),
            AssetKind::Map => self.load_map(asset),
            AssetKind::Scene | AssetKind::Frame | AssetKind::Clip | AssetKind::Name => {
                self.loading.locate(asset).map(drop)
            }
        }
    }

    fn load_archetype(&mut self, asset: AssetId) -> Result<(), Failed> {
        let (world, loading) = (&*self.world, &mut self.loading);
        let mut archetypes =
            Archetypes::new(world, self.scratch).map_err(|short| loading.shortfall(asset, short))?;
        archetypes.start_from(loading, asset);
        archetypes.draft.components().for_each(|value| request_named(loading, value));
        // One that nothing else names is only being checked, and may be a base that others finish.
        let first_named_in = loading.assets.origin(asset).and_then(|origin| asset.kind.id_of(origin.file));
        if first_named_in == loading.assets.text(asset) {
            Ok(())
        } else {
            sheetless::check(loading, &archetypes.draft)
        }
    }
}

pub(super) fn request_named(loading: &mut Loading<'_>, value: Erased<'_>) {
    // A failure ends the load by itself.
    Request::for_each_in(|each| value.ids(each), |request| loading.request(request).unwrap_or(()));
}
