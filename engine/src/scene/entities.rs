//! The `entities` list of a scene file.

use super::archetype::Archetypes;
use super::sheetless;
use super::stencils::Stencils;
use crate::assets::{ArchetypeRef, AssetId, AssetKind, Loading, Name, mix};
use crate::json::{Document, Failed, Value, suggest};
use crate::memory::{Arena, Buffer, Shortfall};
use crate::world::{Birth, Entity, MAX_ANCESTORS, Parent, Persistent, World};

/// A name that a file gives, and the entity that it is about.
#[derive(Clone, Copy)]
struct Link {
    name: Name,
    /// Of the name in the file, or 0 for an entity that was alive before.
    offset: usize,
    entity: Entity,
}

/// Spawns entities as they are read, and ties children to parents at the end.
pub(super) struct Spawner<'a> {
    world: &'a World,
    scene: AssetId,
    archetypes: Archetypes<'a>,
    names: Buffer<'a, Link>,
    parents: Buffer<'a, Link>,
    /// The identities of the persistent entities that are alive already, sorted.
    survivors: Buffer<'a, u64>,
    stencils: Stencils,
    listed: u64,
}

/// What an entity's object says, other than its components.
#[derive(Default)]
struct Entry<'de> {
    archetype: Option<&'de str>,
    name: Option<(Name, usize)>,
    parent: Option<(Name, usize)>,
    persistent: Option<bool>,
    /// Where `components` is, if it must be read after the rest.
    postponed: Option<usize>,
}

impl<'a> Spawner<'a> {
    pub fn new(world: &'a World, scene: AssetId, scratch: &'a Arena) -> Result<Self, Shortfall> {
        let (mut names, mut survivors) = (Buffer::new(scratch), Buffer::new(scratch));
        for entity in world.all_entities() {
            if let Some(Persistent { identity }) = world.get(entity) {
                survivors.push(identity)?;
                world.get(entity).map_or(Ok(()), |name| names.push(Link { name, offset: 0, entity }))?;
            }
        }
        survivors.sort_unstable();
        Ok(Self {
            world,
            scene,
            archetypes: Archetypes::new(world, scratch)?,
            names,
            parents: Buffer::new(scratch),
            survivors,
            stencils: Stencils::default(),
            listed: 0,
        })
    }

    /// Reads one entity and spawns it.
    #[inline]
    pub fn spawn(&mut self, loading: &mut Loading<'_>, value: Value<'_, '_>) -> Result<(), Failed> {
        self.listed += 1;
        match self.stencils.spawn_repeat(self.world, &value) {
            Some(entity) => {
                self.note_birth(entity, || self.world.birth(entity).archetype());
                Ok(())
            }
            None => self.spawn_new(loading, value),
        }
    }

    #[inline]
    fn note_birth(&self, entity: Entity, archetype: impl FnOnce() -> ArchetypeRef) {
        let birth = || Birth::Listed(archetype(), bytemuck::cast(self.scene.hash), self.listed as u32);
        self.world.note_birth(entity, birth);
    }

    #[inline(never)]
    fn spawn_new(&mut self, loading: &mut Loading<'_>, value: Value<'_, '_>) -> Result<(), Failed> {
        let (document, offset) = (value.document(), value.offset());
        // An entity with faults is still spawned, so that what it names is checked too.
        let (entry, result) = self.read(loading, value);
        let draft = &mut self.archetypes.draft;
        let result = result.and_then(|()| sheetless::check(loading, draft));
        draft.set(entry.name.map(|(name, _)| name));
        draft.set(entry.parent.map(|_| Parent::default()));
        let identity = entry.name.map_or(mix(self.scene.hash, self.listed), |(name, _)| name.hash());
        let persistent = entry.persistent.unwrap_or(draft.get::<Persistent>().is_some());
        if persistent && self.survivors.binary_search(&identity).is_ok() {
            return result;
        }
        draft.set(persistent.then_some(Persistent { identity }));

        let spawned = draft.spawn().and_then(|entity| {
            self.note_birth(entity, || ArchetypeRef::new(entry.archetype.unwrap_or_default()));
            let can_repeat = result.is_ok() && !persistent && entry.name.is_none() && entry.parent.is_none();
            if let Some(transform) = self.archetypes.transform_offset.filter(|_| can_repeat) {
                self.stencils.add(document, entity, offset, transform);
            }
            let link = |(name, offset)| Link { name, offset, entity };
            entry.name.map_or(Ok(()), |name| self.names.push(link(name)))?;
            entry.parent.map_or(Ok(()), |parent| self.parents.push(link(parent)))
        });
        let blame = |short| match entry.archetype {
            Some(id) => document.shortfall(offset, short, format_args!("spawning {id:?}")),
            None => document.shortfall(offset, short, "spawning this entity"),
        };
        spawned.map_err(blame).and(result)
    }

    fn read<'de>(
        &mut self,
        loading: &mut Loading<'_>,
        value: Value<'_, 'de>,
    ) -> (Entry<'de>, Result<(), Failed>) {
        let (document, mut entry) = (value.document(), Entry::default());
        self.archetypes.draft.clear();
        self.archetypes.transform_offset = None;
        let result = value.object(|key, value| {
            let offset = value.offset();
            let mut name = |value| {
                loading.read_id(AssetKind::Name, value).map(|id| Some((bytemuck::cast(id.hash), offset)))
            };
            match key.text {
                "archetype" if entry.archetype.is_some() => {
                    return Err(document.fault(key.offset, "the key \"archetype\" is given twice"));
                }
                "archetype" => {
                    let id = entry.archetype.insert(value.string()?);
                    let archetype = loading.note_id(document, AssetKind::Archetype, id, offset)?;
                    self.archetypes.start_from(loading, archetype);
                }
                "components" if entry.archetype.is_some() => {
                    self.archetypes.merge_components(loading, value)?
                }
                // An archetype may still follow, and it is what the components are laid over.
                "components" => entry.postponed = Some(offset),
                "name" => entry.name = name(value)?,
                "parent" => entry.parent = name(value)?,
                "persistent" => entry.persistent = Some(value.read()?),
                _ => {
                    return Err(
                        value.unknown_key(key, ["archetype", "components", "name", "parent", "persistent"])
                    );
                }
            }
            Ok(())
        });
        let postponed = entry.postponed.filter(|_| !document.stopped());
        let merged = postponed.map_or(Ok(()), |offset| {
            document.read_at(offset, |value| self.archetypes.merge_components(loading, value))
        });
        (entry, result.and(merged))
    }

    /// Checks that names are unique, and gives each child its parent.
    pub fn link(mut self, loading: &Loading<'_>, document: &Document<'_>) -> Result<(), Failed> {
        let text = |name: Name| loading.assets.text(name).unwrap_or_default();
        self.names.sort_unstable_by_key(|link| (link.name, link.offset));
        for pair in self.names.windows(2).filter(|pair| pair[0].name == pair[1].name && pair[0].offset > 0) {
            let line = document.position(pair[0].offset).line;
            document.fault(
                pair[1].offset,
                format_args!("the entity on line {line} is already named {:?}", text(pair[1].name)),
            );
        }
        for child in self.parents.iter().take_while(|_| !document.stopped()) {
            match (
                self.names.binary_search_by_key(&child.name, |link| link.name),
                self.world.get_mut::<Parent>(child.entity),
            ) {
                (Ok(found), Some(mut parent)) => parent.0 = self.names[found].entity,
                _ => {
                    let nearest = suggest(text(child.name), self.names.iter().map(|link| text(link.name)));
                    document.fault(
                        child.offset,
                        format_args!("no entity in this scene is named {:?}{nearest}", text(child.name)),
                    );
                }
            }
        }
        if let Some(child) =
            self.parents.iter().find(|child| self.world.lineage(child.entity).count() > MAX_ANCESTORS + 1)
        {
            document.fault(
                child.offset,
                format_args!(
                    "this chain of parents goes in a cycle, or is over the limit of {MAX_ANCESTORS}"
                ),
            );
        }
        loading.faults.result()
    }
}
