//! One walk through a save's keys. It either checks each value against the budget, or puts it in the world.

use super::claims::Claims;
use super::read::Summary;
use super::{Pieces, VERSION, VERSION_KEY};
use crate::assets::{AssetId, AssetKind, Assets, Origin};
use crate::json::{Document, Failed, Key, Mention, Merger, Saved, Value};
use crate::memory::{Arena, Shortfall};
use crate::scene::Place;
use crate::world::{Entity, MAX_COMPONENTS, MAX_SCENES, Role, Staged, World};

/// The keys that a whole game's save must have. A kept state's file has only the first two.
const KEYS: [&str; 6] = [VERSION_KEY, "state", "scenes", "next_creation", "events", "entities"];

pub(super) struct Walk<'a> {
    claims: &'a Claims<'a>,
    /// Whether this walk changes the world.
    puts: bool,
    world: &'a mut World,
    assets: &'a mut Assets,
    pub summary: Summary,
    pub newer: bool,
    last_entity: Option<Entity>,
    /// How many scenes the entities are spread over.
    levels: usize,
    /// How many there have been of each component.
    components: [u32; MAX_COMPONENTS],
    /// The type of the last event, and how many of it there have been in a row.
    events: (usize, usize),
}

impl<'a> Walk<'a> {
    pub fn new(claims: &'a Claims<'a>, puts: bool, world: &'a mut World, assets: &'a mut Assets) -> Self {
        Self {
            claims,
            puts,
            world,
            assets,
            summary: Summary::default(),
            newer: false,
            last_entity: None,
            levels: 0,
            components: [0; _],
            events: (0, 0),
        }
    }

    pub fn file(&mut self, pieces: &mut Pieces<'_>, scratch: &mut Arena) -> Result<(), Failed> {
        let (claims, mut seen) = (self.claims, [false; KEYS.len()]);
        let keys = if claims.file.only.is_some() { &KEYS[..2] } else { &KEYS };
        pieces.items(*b"{}", |pieces| {
            let known = claims.key(pieces, scratch, |key, position| {
                let known = keys.iter().position(|&known| known == key);
                known.is_none().then(|| claims.nothing_claims(position, "key", key));
                known
            })?;
            match known {
                None => claims.piece(pieces, scratch, |_| Ok(())),
                Some(key) if core::mem::replace(&mut seen[key], true) => {
                    Err(pieces.fault(format_args!("the key {:?} is given twice", KEYS[key])))
                }
                Some(key) => self.member(KEYS[key], pieces, scratch),
            }
        })?;
        match (pieces.peek()?, keys.iter().zip(seen).find(|(_, seen)| !seen)) {
            (Some(_), _) => Err(pieces.fault("expected the end of the file")),
            (_, Some((key, _))) => Err(pieces.fault(format_args!("the key {key:?} is missing"))),
            _ if claims.file.only.is_none() && self.summary.places.len() < self.levels.max(1) => {
                Err(pieces.fault(format_args!("\"scenes\" needs at least {} of them", self.levels.max(1))))
            }
            _ => Ok(()),
        }
    }

    fn member(&mut self, key: &str, pieces: &mut Pieces<'_>, scratch: &mut Arena) -> Result<(), Failed> {
        let claims = self.claims;
        match key {
            VERSION_KEY => claims.piece(pieces, scratch, |value| self.version(value)),
            "next_creation" => claims.piece(pieces, scratch, |value| {
                let creation = value.read()?;
                self.puts.then(|| self.world.set_next_creation(creation));
                Ok(())
            }),
            "state" => pieces.items(*b"{}", |pieces| {
                let claim = |name: &str, position| claims.claim(self.world, Role::State, name, || position);
                let index = claims.key(pieces, scratch, claim)?;
                claims.piece(pieces, scratch, |value| {
                    let Some(index) = index else { return Ok(()) };
                    let state = self.stage((Role::State, index), value, scratch)?;
                    self.puts.then(|| self.world.put_state(&state));
                    Ok(())
                })
            }),
            _ => pieces.items(*b"[]", |pieces| {
                scratch.reset();
                claims.piece(pieces, scratch, |value| match key {
                    "scenes" => self.scene(value, scratch),
                    "events" => self.event(value, scratch),
                    _ => self.entity(value, scratch),
                })
            }),
        }
    }

    fn version(&mut self, value: Value<'_, '_>) -> Result<(), Failed> {
        let (document, offset) = (value.document(), value.offset());
        let version = value.read_within(1..=u32::MAX)?;
        self.newer = version > VERSION;
        match self.newer {
            true => Err(document.fault(
                offset,
                format_args!(
                    "this is a version {version} save, and this build reads up to version {VERSION}"
                ),
            )),
            false => Ok(()),
        }
    }

    fn scene(&mut self, value: Value<'_, '_>, scratch: &Arena) -> Result<(), Failed> {
        let (document, offset, mut id) = (value.document(), value.offset(), heapless::String::new());
        let place = Merger::new(scratch).merge(&Place::default(), value, &mut |mention| {
            if mention.kind == AssetKind::Scene.name() {
                id = mention.id.try_into().unwrap_or_default();
            }
            Ok(())
        })?;
        let Summary { places, scene_ids, .. } = &mut self.summary;
        let pushed =
            places.push(place).ok().and_then(|()| scene_ids.push((document.position(offset), id)).ok());
        pushed.ok_or_else(|| {
            document.fault(offset, format_args!("this is over the limit of {MAX_SCENES} scenes"))
        })
    }

    fn event(&mut self, value: Value<'_, '_>, scratch: &Arena) -> Result<(), Failed> {
        let (document, offset, mut age, mut event) = (value.document(), value.offset(), 0, None);
        value.object(|key, value| match key.text {
            "age" => value.read().map(|read| age = read),
            "event" => value.object(|name, value| {
                self.stage_named(Role::Event, name, value, scratch).map(|staged| event = staged)
            }),
            _ => self.skip(document, key),
        })?;
        let Some(event) = event else { return Ok(()) };
        self.events = (event.index, if self.events.0 == event.index { self.events.1 + 1 } else { 1 });
        match self.puts {
            true => self.world.put_event(age, &event),
            false => self.world.admit_values(&event, self.events.1),
        }
        .map_err(blame(document, offset))
    }

    fn entity(&mut self, value: Value<'_, '_>, scratch: &Arena) -> Result<(), Failed> {
        let (document, offset) = (value.document(), value.offset());
        let (mut entity, mut level, mut components) = (Entity::NONE, 0, None);
        value.object(|key, value| match key.text {
            "id" => value.read().map(|id| entity = id),
            "level" => value.read_within(0..=MAX_SCENES - 1).map(|read| level = read),
            "components" => {
                components = Some(value.offset());
                Ok(())
            }
            _ => self.skip(document, key),
        })?;
        if entity.is_none()
            || self.last_entity.replace(entity).is_some_and(|last| last.slot() >= entity.slot())
        {
            return Err(
                document.fault(offset, "each entity needs an \"id\" with a higher slot than the last")
            );
        }
        self.levels = self.levels.max(level + 1);
        let admitted =
            if self.puts { self.world.revive(entity, level) } else { self.world.admit_entity(entity) };
        admitted.map_err(blame(document, offset))?;

        let read_component = |name: Key<'_>, value: Value<'_, '_>| {
            let Some(component) = self.stage_named(Role::Component, name, value, scratch)? else {
                return Ok(());
            };
            self.components[component.index] += 1;
            match self.puts {
                true => self.world.put_component(entity, &component),
                false => self.world.admit_values(&component, self.components[component.index] as usize),
            }
            .map_err(blame(document, name.offset))
        };
        components.map_or(Ok(()), |at| document.read_at(at, |all| all.object(read_component)))
    }

    fn skip(&self, document: &Document<'_>, key: Key<'_>) -> Result<(), Failed> {
        self.claims.unclaimed(document, key);
        Ok(())
    }

    fn stage_named<'s>(
        &mut self,
        role: Role,
        name: Key<'_>,
        value: Value<'_, '_>,
        scratch: &'s Arena,
    ) -> Result<Option<Staged<'s>>, Failed> {
        let index = self.claims.claim(self.world, role, name.text, || value.document().position(name.offset));
        index.map(|index| self.stage((role, index), value, scratch)).transpose()
    }

    fn stage<'s>(
        &mut self,
        kind: (Role, usize),
        value: Value<'_, '_>,
        scratch: &'s Arena,
    ) -> Result<Staged<'s>, Failed> {
        let document = value.document();
        self.world.stage(kind, value, scratch, &mut |Mention { kind, id, offset }| {
            let Some(kind) = AssetKind::from_name(kind).filter(|_| self.puts) else { return Ok(()) };
            let origin = Origin { file: document.path(), position: document.position(offset) };
            self.assets.label_stray(AssetId::new(kind, id), id, origin).map_err(blame(document, offset))
        })
    }
}

fn blame(document: &Document<'_>, offset: usize) -> impl FnOnce(Shortfall) -> Failed {
    move |shortfall| document.shortfall(offset, shortfall, "loading this save")
}
