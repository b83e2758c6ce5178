//! `game.json`. It is read at boot, before there is a budget, so this alone uses the heap.

use crate::assets::AssetKind;
use crate::input::Bindings;
use crate::json::{Document, Failed, Faults, Key, Position, Value, suggest};
use crate::memory::{Arena, Budget, Bytes, Limit, MAX_ENTITIES, Region};
use crate::platform::{Files, Screen};
use crate::save::FormerIds;
use crate::scene::read_preload;
use crate::world::Registry;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

const MAX_BYTES: Bytes = Bytes(1 << 20);

/// A game's `game.json`.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The window's title.
    pub title: String,
    /// The size that the game draws at.
    pub screen: Screen,
    /// The id of the first scene.
    pub start: String,
    /// Seeds the random numbers.
    pub seed: u64,
    /// Whether frames of up to 256 colours are stored at a byte a pixel.
    pub indexed: bool,
    /// Whether the game has the components of [`crate::logic`].
    pub logic: bool,
    /// Which of a program's games this folder is for, if the program has several.
    pub code: Option<(String, Position)>,
    /// The `memory` object.
    pub budget: Budget,
    /// The `input` object.
    pub bindings: Bindings,
    /// Assets that sit below every scene.
    pub(super) preload: Vec<(AssetKind, String, Position)>,
    pub(super) former_ids: FormerIds,
    pub(super) start_position: Option<Position>,
    pub(super) total_position: Option<Position>,
    /// Where each name in `memory.components` and `memory.events` is, to check once the game is registered.
    pool_names: Vec<(Pools, String, Position)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pools {
    Components,
    Events,
}

impl Config {
    /// The file's name.
    pub const FILE: &str = "game.json";

    /// Reads and checks a game's `game.json`.
    pub fn read(files: &mut dyn Files, faults: &Faults<'_>) -> Result<Self, Failed> {
        let unreadable = |error| faults.unreadable(Self::FILE, error);
        let length = files.size(Self::FILE).map_err(unreadable)?;
        if length > MAX_BYTES.0 as u64 {
            return Err(faults.unreadable(Self::FILE, format_args!("it is over the limit of {MAX_BYTES}")));
        }
        let mut bytes = alloc::vec![0; length as usize];
        files.read(Self::FILE, 0, &mut bytes).map_err(unreadable)?;
        let scratch = Arena::new(Region::Scratch, 2 * bytes.len())
            .map_err(|error| faults.unreadable(Self::FILE, error))?;
        let document = Document::new(Self::FILE, &bytes, &scratch, faults)?;

        let mut config = Self { title: "Brimful".into(), ..Self::default() };
        document.read(|top| top.object(|key, value| config.read_member(key, value)))?;
        match config.start_position {
            Some(_) => Ok(config),
            None => Err(document.fault(0, "the key \"start\" is missing: it names the first scene")),
        }
    }

    fn read_member(&mut self, key: Key<'_>, value: Value<'_, '_>) -> Result<(), Failed> {
        let document = value.document();
        let position = document.position(value.offset());
        match key.text {
            "title" => self.title = value.string()?.into(),
            "start" => (self.start_position, self.start) = (Some(position), value.string()?.into()),
            "code" => self.code = Some((value.string()?.into(), position)),
            "seed" => self.seed = value.read()?,
            "indexed" => self.indexed = value.read()?,
            "logic" => self.logic = value.read()?,
            "screen" => value.object(|key, value| match key.text {
                "width" => value.read_within(1..=Screen::MAX_SIDE).map(|width| self.screen.width = width),
                "height" => value.read_within(1..=Screen::MAX_SIDE).map(|height| self.screen.height = height),
                "scale" => value.read().map(|scale| self.screen.scale = scale),
                _ => Err(value.unknown_key(key, ["width", "height", "scale"])),
            })?,
            "memory" => self.read_budget(value)?,
            "input" => self.bindings = Bindings::read(value)?,
            "former_names" => self.former_ids = FormerIds::read(value)?,
            "preload" => read_preload(value, |kind, id, offset| {
                self.preload.push((kind, id.into(), document.position(offset)));
                Ok(())
            })?,
            _ => {
                return Err(value.unknown_key(
                    key,
                    [
                        "title",
                        "screen",
                        "start",
                        "seed",
                        "indexed",
                        "logic",
                        "code",
                        "memory",
                        "input",
                        "preload",
                        "former_names",
                    ],
                ));
            }
        }
        Ok(())
    }

    fn read_budget(&mut self, memory: Value<'_, '_>) -> Result<(), Failed> {
        let (document, budget, mut sizes) = (memory.document(), &mut self.budget, Vec::new());
        let regions = Region::ALL.into_iter().filter(|&region| region != Region::World);
        let mut read_counts = |pools, counts: &mut Vec<_>, value: Value<'_, '_>| {
            value.object(|name, count| {
                self.pool_names.push((pools, name.text.to_string(), document.position(name.offset)));
                count.read_within(0..=MAX_ENTITIES).map(|count| counts.push((name.text.to_string(), count)))
            })
        };
        memory.object(|key, value| {
            match (key.text, regions.clone().find(|region| region.name() == key.text)) {
                (_, Some(region)) => value.read().map(|Bytes(bytes)| sizes.push((region, bytes))),
                ("entities", _) => value.read_within(0..=MAX_ENTITIES).map(|count| budget.entities = count),
                ("debug_shapes", _) => {
                    value.read_within(0..=MAX_ENTITIES).map(|count| budget.debug_shapes = count)
                }
                ("total", _) => {
                    self.total_position = Some(document.position(value.offset()));
                    value.read().map(|Bytes(bytes)| budget.total = Some(bytes))
                }
                ("voices", _) => value.read_within(0..=Budget::MAX_VOICES).map(|count| budget.voices = count),
                ("tile_patches", _) => {
                    value.read_within(0..=MAX_ENTITIES).map(|count| budget.tile_patches = count)
                }
                ("components", _) => read_counts(Pools::Components, &mut budget.components, value),
                ("events", _) => read_counts(Pools::Events, &mut budget.events, value),
                _ => Err(value.unknown_key(
                    key,
                    regions.clone().map(Region::name).chain([
                        "entities",
                        "components",
                        "events",
                        "debug_shapes",
                        "tile_patches",
                        "voices",
                        "total",
                    ]),
                )),
            }
        })?;
        let defaults = Budget::for_entities(budget.entities);
        regions
            .map(|region| (region, defaults.size(region)))
            .chain(sizes)
            .for_each(|(region, bytes)| budget.set(Limit::Region(region), bytes));
        Ok(())
    }

    /// Checks that the budget names only types that the game has.
    pub(super) fn check_names(&self, registry: &Registry, faults: &Faults<'_>) -> Result<(), Failed> {
        for (pools, name, position) in &self.pool_names {
            let (kind, known): (_, Vec<_>) = match pools {
                Pools::Components => ("component", registry.component_names().collect()),
                Pools::Events => ("event", registry.event_names().collect()),
            };
            if !known.contains(&name.as_str()) {
                faults.report(
                    Self::FILE,
                    *position,
                    format_args!("unknown {kind} {name:?}{}", suggest(name, known)),
                );
            }
        }
        faults.result()
    }
}
