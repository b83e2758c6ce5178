//! What one version of a game's files makes of the scenes that are being played, before any tick.

use super::Contents;
use super::thing::Thing;
use crate::assets::{ArchetypeRef, AssetId, Assets, Loading, Request, SceneRef};
use crate::json::Faults;
use crate::scene::{Loader, populate_maps};
use crate::tiles::{MapProgress, Tilemap};
use crate::world::{Birth, Entity, Prototype, Transform};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;

/// The entities and archetypes of a running game's scenes, as one version of its files gives them.
#[derive(Default)]
pub struct Baseline {
    pub(super) casts: BTreeMap<Home, Vec<Thing>>,
    pub(super) archetypes: BTreeMap<ArchetypeRef, Thing>,
    /// The text of ids that were loaded only to be looked at.
    labels: BTreeMap<u64, String>,
}

/// What spawned a list of entities. Scenes come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Home {
    /// With its level on the stack.
    Scene(usize, SceneRef),
    /// A map that code placed, by the slot of its entity. That entity heads the list.
    Map(usize),
}

impl Baseline {
    /// Takes a scene that has just been loaded into an empty world.
    pub(crate) fn add_scene(&mut self, level: usize, scene: SceneRef, loader: &mut Loader<'_>) {
        self.casts.insert(Home::Scene(level, scene), Thing::all_in(loader.world));
    }

    /// Takes the loaded archetypes, and whatever else `running` was spawned from. What no longer loads is left out.
    pub(crate) fn add_spawnable(&mut self, running: &Contents, loader: &mut Loader<'_>) {
        let assets = &*loader.loading.assets;
        let loaded = assets.table.iter::<Prototype>().map(|(key, _)| bytemuck::cast::<_, ArchetypeRef>(key));
        let mut wanted = BTreeSet::from_iter(loaded.filter(|&archetype| assets.text(archetype).is_some()));
        wanted
            .extend(running.things.values().map(|thing| thing.birth.archetype()).filter(|id| !id.is_none()));
        for archetype in wanted {
            let read = self.glance(loader, |loader| {
                if loader.loading.assets.table.get::<Prototype>(archetype.hash()).is_none() {
                    loader.loading.request(Request::whole(archetype)).ok()?;
                    loader.load_requested().ok()?;
                }
                let table = &loader.loading.assets.table;
                let components = loader.world.copy_prototype(*table.get(archetype.hash())?, &table.stack);
                let birth = Birth::Spawned(archetype, 0);
                Some(alloc::vec![Thing { entity: Entity::NONE, level: 0, birth, components }])
            });
            self.archetypes.extend(read.into_iter().flatten().map(|thing| (archetype, thing)));
        }

        for (&slot, thing) in
            running.things.iter().filter(|(_, thing)| !matches!(thing.birth, Birth::Listed(..)))
        {
            let Some(tilemap) = thing.get::<Tilemap>().filter(|tilemap| tilemap.progress.populated) else {
                continue;
            };
            let read = self.glance(loader, |loader| {
                loader.world.clear(&[]);
                let unplayed = Tilemap { progress: MapProgress::default(), ..tilemap };
                loader.world.spawn((thing.get::<Transform>().unwrap_or_default(), unplayed)).ok()?;
                loader.request_reachable();
                loader.load_requested().ok()?;
                populate_maps(loader.world, loader.loading.assets, |_, _| {});
                Some(Thing::all_in(loader.world))
            });
            self.casts.extend(read.map(|things| (Home::Map(slot), things)));
        }
    }

    /// Lets `read` load what it likes, unheard, and releases that again.
    fn glance(
        &mut self,
        loader: &mut Loader<'_>,
        read: impl FnOnce(&mut Loader<'_>) -> Option<Vec<Thing>>,
    ) -> Option<Vec<Thing>> {
        let (Loader { world, scratch, loading }, unheard) = (loader, Faults::new(&|_| {}));
        let marks = loading.assets.marks();
        let things = read(&mut Loader {
            world,
            scratch,
            loading: Loading::new(loading.assets, loading.files, &unheard),
        });
        if loading.assets.marks() != marks {
            for value in things.iter().flatten().flat_map(|thing| &thing.components) {
                let label = |id: AssetId| Some((id.hash, loading.assets.text(id)?.into()));
                value.erased().ids(&mut |id| self.labels.extend(label(id)));
            }
            loading.assets.rewind(marks);
        }
        things
    }

    /// The text of an id, from here or else from `assets`.
    pub(crate) fn text<'a>(&'a self, id: AssetId, assets: &'a Assets) -> Option<&'a str> {
        self.labels.get(&id.hash).map(String::as_str).or_else(|| assets.text(id))
    }
}

/// The place in a list, which is in slot order, of the thing that a handle in that list names.
pub(super) fn place_of(cast: &[Thing], entity: Entity) -> Option<usize> {
    cast.binary_search_by_key(&entity.slot(), |thing| thing.entity.slot()).ok()
}
