//! The `memory` object of `game.json`, and sizes as people write them.

use super::{Limit, Region};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use serde::{Deserialize, Deserializer, de};

/// The most entities that a game can declare.
pub const MAX_ENTITIES: usize = 1 << 22;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// What a game reserves at boot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Budget {
    /// The bytes of each region before [`Region::World`], whose size follows from the counts.
    sizes: [usize; Region::World as usize],
    /// How many entities can be alive at once.
    pub entities: usize,
    /// Pools that hold fewer than `entities`, by component name.
    pub components: Vec<(String, usize)>,
    /// Queues that hold other than [`Budget::DEFAULT_EVENTS`], by event name.
    pub events: Vec<(String, usize)>,
    /// How many debug shapes a tick can draw.
    pub debug_shapes: usize,
    /// In how many patches of 4 by 4 cells code can have changed tiles.
    pub tile_patches: usize,
    /// How many sounds can play at once, music included.
    pub voices: usize,
    /// The bytes that the device has for all the regions together, if that is stated.
    pub total: Option<usize>,
}

impl Budget {
    /// How many events of one kind can wait, unless `memory.events` says otherwise.
    pub const DEFAULT_EVENTS: usize = 256;

    /// The most voices that a game can declare.
    pub const MAX_VOICES: usize = 256;

    /// The default sizes for a game of so many entities: enough to load, move and draw them all.
    pub fn for_entities(entities: usize) -> Self {
        let mut budget = Self {
            sizes: [0; _],
            entities,
            components: Vec::new(),
            events: Vec::new(),
            debug_shapes: 256,
            tile_patches: 256,
            voices: 16,
            total: None,
        };
        for (region, least, per_entity) in [
            (Region::Frame, 256 * KIB, 384),
            (Region::Scratch, MIB, 256),
            (Region::Scene, 512 * KIB, 0),
            (Region::Sound, MIB, 0),
            (Region::Sprites, 2 * MIB, 0),
            (Region::Text, 64 * KIB, 0),
        ] {
            budget.set(Limit::Region(region), least.max(entities * per_entity));
        }
        budget
    }

    /// A region's declared size. The world has none.
    pub fn size(&self, region: Region) -> usize {
        self.sizes.get(region as usize).copied().unwrap_or(0)
    }

    /// Declares one number, or the most that it can be if that is less. The world's size cannot be declared.
    pub fn set(&mut self, limit: Limit, amount: usize) {
        let count = amount.min(MAX_ENTITIES);
        let (list, name) = match limit {
            Limit::Region(region) => {
                return self
                    .sizes
                    .get_mut(region as usize)
                    .into_iter()
                    .for_each(|size| *size = amount.min(Bytes::MAX.0));
            }
            Limit::Entities => return self.entities = count,
            Limit::TilePatches => return self.tile_patches = count,
            Limit::DebugShapes => return self.debug_shapes = count,
            Limit::Voices => return self.voices = count.min(Self::MAX_VOICES),
            Limit::Component(name) => (&mut self.components, name),
            Limit::Events(name) => (&mut self.events, name),
        };
        list.retain(|(other, _)| other != name);
        list.push((name.into(), count));
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::for_entities(2048)
    }
}

/// A size: a number of bytes, or a string in KiB or MiB. It displays rounded up, so a size copied from a
/// message is enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bytes(pub usize);

impl Bytes {
    /// The largest region. Offsets into one are 32 bits wide.
    pub const MAX: Self = Self(1024 * MIB);

    fn parse(text: &str) -> Option<f64> {
        let text = text.trim();
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let units = [("", 0), ("B", 0), ("bytes", 0), ("KiB", 10), ("MiB", 20), ("GiB", 30), ("TiB", 40)];
        let (_, shift) = units.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
        Some(libm::ceil(number.trim().parse::<f64>().ok()? * (1u64 << shift) as f64))
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, name) = match self.0 {
            ..KIB => (1, "B"),
            KIB..MIB => (KIB, "KiB"),
            _ => (MIB, "MiB"),
        };
        let hundredths = (self.0 as u128 * 100).div_ceil(unit as u128);
        match (hundredths / 100, hundredths % 100) {
            (whole, 0) => write!(f, "{whole} {name}"),
            (whole, part) if part % 10 == 0 => write!(f, "{whole}.{} {name}", part / 10),
            (whole, part) => write!(f, "{whole}.{part:02} {name}"),
        }
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Size;
        impl de::Visitor<'_> for Size {
            type Value = Bytes;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number of bytes, or a size in KiB or MiB such as \"64 KiB\"")
            }
            fn visit_u64<E: de::Error>(self, bytes: u64) -> Result<Bytes, E> {
                match usize::try_from(bytes) {
                    Ok(bytes) if bytes <= Bytes::MAX.0 => Ok(Bytes(bytes)),
                    _ => Err(E::custom(format_args!("this size is over the limit of {}", Bytes::MAX))),
                }
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Bytes, E> {
                match Bytes::parse(text) {
                    Some(bytes) if bytes >= 0.0 => self.visit_u64(bytes as u64),
                    _ => Err(E::invalid_value(de::Unexpected::Str(text), &self)),
                }
            }
        }
        deserializer.deserialize_any(Size)
    }
}
