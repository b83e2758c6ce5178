//! Reads a save. The same walk first checks the whole file, touching nothing, and then puts it in the world.

use super::restore::{Parts, Source};
use super::{FormerIds, Pieces, Rules, SaveError, VERSION, VERSION_KEY};
use crate::assets::{AssetId, AssetKind, Assets, Name, Named, Origin};
use crate::debug::Warnings;
use crate::json::{Document, Failed, Faults, Key, Mention, Merger, Position, Saved, Value};
use crate::memory::{Arena, Shortfall};
use crate::platform::Storage;
use crate::scene::{Destination, Place, Places};
use crate::world::{Entity, MAX_COMPONENTS, MAX_SCENES, Role, Staged, World};
use core::cell::Cell;

/// The keys that a whole game's save must have. A kept state's file has only the first two.
const KEYS: [&str; 6] = [VERSION_KEY, "state", "scenes", "next_creation", "events", "entities"];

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
    places: Places,
    /// For messages: where each scene is named, and its id if that is short.
    scene_ids: heapless::Vec<(Position, heapless::String<48, u8>), MAX_SCENES>,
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
        let claims =
            Claims { file: self, faults, logs: !puts, logged: Warnings::default(), count: Cell::new(0) };
        let mut reader = Reader {
            claims: &claims,
            puts,
            world: parts.world,
            assets: parts.assets,
            summary: Summary::default(),
            newer: false,
            last_entity: None,
            levels: 0,
            components: [0; _],
            events: (0, 0),
        };
        let read = reader.file(&mut pieces, parts.scratch);
        parts.scratch.reset();
        match read {
            Ok(()) => Ok(Summary { unclaimed: claims.count.get(), ..reader.summary }),
            Err(Failed) if reader.newer => Err(SaveError::Newer),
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

/// Matches saved names to today's, and accounts for those that have no match.
struct Claims<'a> {
    file: SaveFile<'a>,
    faults: &'a Faults<'a>,
    logs: bool,
    logged: Warnings,
    count: Cell<u32>,
}

impl Claims<'_> {
    fn nothing_claims(&self, position: Position, what: &str, name: &str) {
        self.count.update(|count| count.saturating_add(1));
        if self.logs {
            let (file, Position { line, column }) = (self.file.name, position);
            self.logged.once((what, name), |f| {
                write!(f, "{file}:{line}:{column}: nothing claims the {what} {name:?}: if it was renamed, list its former name")
            });
        }
    }

    /// Which type a saved name stands for.
    fn claim(
        &self,
        world: &World,
        role: Role,
        name: &str,
        position: impl FnOnce() -> Position,
    ) -> Option<usize> {
        let SaveFile { rules, only, .. } = self.file;
        let renamed = rules.former_names.iter().filter(|&&(_, former)| former == name).map(|&(now, _)| now);
        let belongs = |name: &&str| {
            role != Role::State || only.map_or(!rules.kept.contains(name), |only| only == *name)
        };
        let index =
            [name].into_iter().chain(renamed).filter(belongs).find_map(|name| world.index_of(role, name));
        if index.is_none() {
            let what = match role {
                Role::Component => "component",
                Role::State => "state",
                Role::Event => "event",
            };
            self.nothing_claims(position(), what, name);
        }
        index
    }

    /// Reads the next value of the file.
    fn piece<T>(
        &self,
        pieces: &mut Pieces<'_>,
        scratch: &Arena,
        read: impl FnOnce(Value<'_, '_>) -> Result<T, Failed>,
    ) -> Result<T, Failed> {
        let (start, text) = pieces.value(scratch)?;
        if let Err(error) = str::from_utf8(&text) {
            let position = start.after(&text[..error.valid_up_to()]);
            return Err(self.faults.report(self.file.name, position, "this is not UTF-8"));
        }
        Document::new(self.file.name, &text, scratch, self.faults)?.saved(self, start).read(read)
    }

    /// Reads the next key of the file, and its colon.
    fn key<T>(
        &self,
        pieces: &mut Pieces<'_>,
        scratch: &mut Arena,
        read: impl FnOnce(&str, Position) -> T,
    ) -> Result<T, Failed> {
        scratch.reset();
        let key = self.piece(pieces, scratch, |key| {
            let position = key.document().position(key.offset());
            key.string().map(|text| read(text, position))
        })?;
        pieces.expect(b':').map(|()| key)
    }
}

impl Saved for Claims<'_> {
    fn unclaimed(&self, document: &Document<'_>, key: Key<'_>) {
        self.nothing_claims(document.position(key.offset), "field", key.text);
    }

    fn renamed(&self, kind: &str, former: Result<&str, u64>) -> Option<&str> {
        self.file.former_ids.current(AssetKind::from_name(kind)?, former)
    }
}

struct Reader<'a> {
    claims: &'a Claims<'a>,
    /// Whether this walk changes the world.
    puts: bool,
    world: &'a mut World,
    assets: &'a mut Assets,
    summary: Summary,
    newer: bool,
    last_entity: Option<Entity>,
    /// How many scenes the entities are spread over.
    levels: usize,
    /// How many there have been of each component.
    components: [u32; MAX_COMPONENTS],
    /// The type of the last event, and how many of it there have been in a row.
    events: (usize, usize),
}

impl Reader<'_> {
    fn file(&mut self, pieces: &mut Pieces<'_>, scratch: &mut Arena) -> Result<(), Failed> {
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
