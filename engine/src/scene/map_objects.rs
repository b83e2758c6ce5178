//! Spawns the objects of a map. Loading a map works out once what each object spawns, so that placing the map,
//! in a scene's file or in play, only copies components.

use super::Loader;
use super::archetype::Archetypes;
use super::loader::request_named;
use super::overrides::Overrides;
use super::sheetless;
use crate::assets::map::Map;
use crate::assets::{ArchetypeRef, AssetId, AssetKind, Assets, Loading, Name, Origin, Path, Request, mix};
use crate::graphics::Sprite;
use crate::json::Failed;
use crate::memory::{Arena, Buffer, Shortfall};
use crate::platform::clipped;
use crate::tiles::{FromMap, MAX_MAPS, MapObject, PlacedMap, Tilemap};
use crate::world::{Birth, Entity, Persistent, Prototype, Transform, With, World};
use core::fmt;
use xxhash_rust::xxh64::Xxh64;

impl Loader<'_> {
    pub(super) fn load_map(&mut self, asset: AssetId) -> Result<(), Failed> {
        let map = self.loading.read_map(asset, self.scratch)?;
        self.scratch.reset();
        let casting = Casting::new(self.world, &mut self.loading, self.scratch, asset, map);
        let mut casting = casting.map_err(|short| self.loading.shortfall(asset, short))?;
        for index in 0..map.objects.len() {
            if self.loading.faults.given_up() {
                return Err(Failed);
            }
            // A fault has been reported, and the other objects are still worth checking.
            let prototype = casting.cast(&mut self.loading, index).unwrap_or(0);
            self.loading.assets.table.stack.get_mut(map.objects)[index].prototype = prototype;
        }
        self.scratch.reset();
        self.loading.finish_map(asset, map, self.scratch)
    }

    /// Spawns the objects of a new scene's maps, and of any maps among those.
    pub(super) fn populate_maps(&mut self, scene: AssetId) -> Result<(), Failed> {
        let (world, loading) = (&*self.world, &self.loading);
        let report = |origin: Origin<'_>, message: &dyn fmt::Display| {
            loading.faults.report_last(origin.file, origin.position, message);
        };
        while populate_maps(world, loading.assets, report) && !loading.faults.given_up() {}
        if world.query::<&Tilemap>().iter().filter(|tilemap| tilemap.collides).count() > MAX_MAPS {
            loading
                .fault(scene, format_args!("this scene is over the limit of {MAX_MAPS} maps that collide"));
        }
        loading.faults.result()
    }
}

/// Decides what each of a map's objects spawns.
struct Casting<'a> {
    asset: AssetId,
    map: Map,
    file: Path,
    archetypes: Archetypes<'a>,
    overrides: Overrides<'a>,
    /// The hashes of the game's archetypes' ids in lower case, sorted.
    known: Buffer<'a, u64>,
}

impl<'a> Casting<'a> {
    fn new(
        world: &'a World,
        loading: &mut Loading<'_>,
        scratch: &'a Arena,
        asset: AssetId,
        map: Map,
    ) -> Result<Self, Shortfall> {
        let (mut known, mut room) = (Buffer::new(scratch), Ok(()));
        if !map.objects.is_empty() {
            loading.files.list(AssetKind::Archetype.folder_and_endings().0, &mut |path| {
                room = room
                    .and(AssetKind::Archetype.id_of(path).map_or(Ok(()), |id| known.push(caseless_hash(id))));
            });
        }
        known.sort_unstable();
        let (file, overrides) = (clipped(loading.assets.str(map.file)), Overrides::new(world, scratch));
        room.and(Archetypes::new(world, scratch)).map(|archetypes| Self {
            asset,
            map,
            file,
            archetypes,
            overrides,
            known,
        })
    }

    /// The key of the prototype that an object spawns, or 0.
    fn cast(&mut self, loading: &mut Loading<'_>, index: usize) -> Result<u64, Failed> {
        let object = loading.assets.items(self.map.objects)[index];
        let properties = object.properties(&self.map, loading.assets);
        let class: Path = clipped(loading.assets.text(properties.class()).unwrap_or_default());
        // A class can mean anything to Tiled. But one in the wrong case, or with overrides, was meant as an archetype.
        let is_meant = self.known.binary_search(&caseless_hash(&class)).is_ok()
            || properties.stored().any(|property| self.overrides.names_a_field(loading.assets, property));
        // A map that is viewed by itself has no archetypes around it.
        if class.is_empty() || !is_meant || self.known.is_empty() {
            return Ok(0);
        }
        let (archetype, count) = (AssetId::from(ArchetypeRef::new(&class)), properties.stored().count());
        let origin = Origin { file: &self.file, position: object.written_at };
        let full = |short: Shortfall| {
            loading.faults.report_last(
                origin.file,
                origin.position,
                short.during(format_args!("loading {class:?}")),
            )
        };
        loading.assets.label(archetype, &class, origin).map_err(full)?;

        self.archetypes.start_from(loading, archetype);
        let draft = &mut self.archetypes.draft;
        let mut changed = Ok(false);
        for place in 0..count {
            let property = *object.properties(&self.map, loading.assets).stored().nth(place).ok_or(Failed)?;
            let applied = self.overrides.apply(loading, draft, property);
            changed = changed.and_then(|earlier| Ok(applied? | earlier));
        }
        if !changed? {
            return loading.request(Request::whole(archetype)).map(|()| archetype.hash);
        }
        draft.components().for_each(|value| request_named(loading, value));
        for frame in sheetless::frames(draft) {
            let texts = object
                .properties(&self.map, loading.assets)
                .stored()
                .filter_map(|stored| stored.value().name());
            if texts.filter_map(|text| loading.assets.text(text)).any(|text| frame == text.into()) {
                loading.note_sheetless(frame, origin);
            }
        }
        sheetless::check(loading, draft)?;
        let (key, table) = (mix(self.asset.hash, index as u64 + 1), &mut loading.assets.table);
        draft
            .store(&mut table.stack)
            .and_then(|prototype| table.insert(key, prototype))
            .map(|_| key)
            .map_err(full)
    }
}

fn caseless_hash(text: &str) -> u64 {
    let mut hasher = Xxh64::new(0);
    text.chars()
        .flat_map(char::to_lowercase)
        .for_each(|letter| hasher.update(&u32::from(letter).to_le_bytes()));
    hasher.digest()
}

/// Spawns the objects of each loaded map that has not spawned its own yet, and says whether there was one.
/// `report` hears of each object that did not fit.
pub(crate) fn populate_maps(
    world: &World,
    assets: &Assets,
    report: impl Fn(Origin<'_>, &dyn fmt::Display),
) -> bool {
    let mut found = false;
    // While this query lasts, what is spawned stays out of it.
    for (entity, ()) in &mut world.query::<(Entity, With<Tilemap>)>() {
        let Some(tilemap) = world.get::<Tilemap>(entity).filter(|tilemap| !tilemap.progress.populated) else {
            continue;
        };
        let Some(placed) = PlacedMap::of(world, assets, entity) else { continue };
        found = true;
        world
            .get_mut::<Tilemap>(entity)
            .into_iter()
            .for_each(|mut tilemap| tilemap.progress.populated = true);
        for (index, object) in placed.objects().enumerate().filter(|_| !tilemap.tiles_only) {
            let identity = if object.name().is_none() {
                mix(tilemap.map.hash(), index as u64 + 1)
            } else {
                object.name().hash()
            };
            if let Err(short) = spawn(world, &placed, object, index, identity) {
                let class = assets.text(object.properties().class()).unwrap_or_default();
                let position = object.object.written_at;
                report(
                    Origin { file: assets.str(placed.map.file), position },
                    &short.during(format_args!("spawning {class:?}")),
                );
            }
        }
    }
    found
}

fn spawn(
    world: &World,
    placed: &PlacedMap<'_>,
    object: MapObject<'_>,
    index: usize,
    identity: u64,
) -> Result<(), Shortfall> {
    let stack = &placed.assets.table.stack;
    let Some(&prototype) = placed.assets.table.get::<Prototype>(object.object.prototype) else {
        return Ok(());
    };
    let persistent = prototype.get::<Persistent>(world, stack).is_some();
    let is_same = |entity| world.get::<Persistent>(entity).is_some_and(|other| other.identity == identity);
    if persistent && world.all_entities().any(is_same) {
        return Ok(());
    }
    let own: Transform = prototype.get(world, stack).unwrap_or_default();
    let transform = Transform {
        position: object.position(),
        rotation: own.rotation + object.rotation(),
        scale: own.scale * placed.scale,
    };
    let from = FromMap { map: placed.entity(), object: index as u32 };
    let entity = match object.name() {
        Name::NONE => prototype.spawn(world, stack, (transform, from)),
        name => prototype.spawn(world, stack, (transform, from, name)),
    }?;
    world.note_birth(entity, || {
        let class = placed.assets.text(object.properties().class()).unwrap_or_default();
        Birth::Object(ArchetypeRef::new(class), object.object.id)
    });
    world.get_mut::<Persistent>(entity).into_iter().for_each(|mut persistent| persistent.identity = identity);
    if let Some(mut sprite) = world.get_mut::<Sprite>(entity) {
        let flips = object.tile().flips();
        sprite.flip_x ^= flips.x;
        sprite.flip_y ^= flips.y;
    }
    Ok(())
}
