//! Layers by name, as files give them, and as the bits that one tick works with.

use crate::assets::Name;
use crate::world::List;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// How many different layer names a scene's colliders can use.
pub const MAX_LAYERS: usize = 32;

const ALL: Name = Name::new("all");
const TILES: Name = Name::new("tiles");

/// A list of layer names. `"tiles"` is the layer of every map, and `"all"` stands for every layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers([Name; Layers::CAPACITY]);

impl Layers {
    /// How many names a list can hold.
    pub const CAPACITY: usize = 6;
    /// Every layer, and the tiles.
    pub const ALL: Self = Self::new(["all"]);
    /// Only the tiles.
    pub const TILES: Self = Self::new(["tiles"]);
    /// No layer.
    pub const NONE: Self = Self::new([]);

    /// The layers with these names.
    pub const fn new<const N: usize>(names: [&str; N]) -> Self {
        const { assert!(N <= Self::CAPACITY, "too many layers for one list") };
        let (mut layers, mut index) = ([Name::NONE; Self::CAPACITY], 0);
        while index < N {
            layers[index] = Name::new(names[index]);
            index += 1;
        }
        Self(layers)
    }

    /// Whether the list takes in `layer`, by its name or as one of all.
    pub fn contains(&self, layer: impl Into<Name>) -> bool {
        self.lists(ALL) || self.lists(layer.into())
    }

    /// Whether `layer` is in the list by its own name.
    pub(super) fn lists(&self, layer: Name) -> bool {
        self.names().any(|name| name == layer)
    }

    pub(super) fn contains_tiles(&self) -> bool {
        self.contains(TILES)
    }

    fn names(&self) -> impl Iterator<Item = Name> {
        self.0.iter().copied().filter(|name| !name.is_none())
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self::ALL
    }
}

impl Serialize for Layers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.names())
    }
}

impl<'de> Deserialize<'de> for Layers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let names = List::<Name, { Self::CAPACITY }>::deserialize(deserializer)?;
        Ok(Self(core::array::from_fn(|index| names.get(index).copied().unwrap_or_default())))
    }
}

/// Layers as bits, and whether a collider with them can start a contact.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sieve {
    pub layers: u32,
    pub mask: u32,
    /// Whether it is a trigger or part of a dynamic body. Two colliders that are neither have nothing to do.
    pub active: bool,
}

impl Sieve {
    /// Whether the colliders meet. For a union, whether any of them might.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        (self.mask & other.layers != 0) & (other.mask & self.layers != 0) & (self.active | other.active)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            layers: self.layers | other.layers,
            mask: self.mask | other.mask,
            active: self.active | other.active,
        }
    }

    pub fn meets_tiles(self) -> bool {
        self.mask & 1 != 0
    }

    /// Whether its mask has the tiles by name, and not as one of all.
    pub fn lists_tiles(self) -> bool {
        self.meets_tiles() && self.mask != u32::MAX
    }
}

/// Gives each name a bit when a tick first meets it. The tiles have the lowest.
pub(crate) struct LayerBits {
    names: heapless::Vec<Name, MAX_LAYERS>,
    /// Colliders of a kind tend to come in runs.
    latest: Option<(Name, Layers, Sieve)>,
    /// A name that found no bit.
    pub surplus: Option<Name>,
}

impl LayerBits {
    pub fn new() -> Self {
        Self { names: heapless::Vec::from_array([TILES]), latest: None, surplus: None }
    }

    #[inline]
    pub(super) fn sieve(&mut self, layer: Name, mask: &Layers, active: bool) -> Sieve {
        let sieve = match &self.latest {
            Some((same_layer, same_mask, sieve))
                if *same_layer == layer && same_mask.0.iter().eq(&mask.0) =>
            {
                *sieve
            }
            _ => self.look_up(layer, mask),
        };
        Sieve { active, ..sieve }
    }

    #[inline(never)]
    fn look_up(&mut self, layer: Name, mask: &Layers) -> Sieve {
        let layers = self.bit(layer);
        let bits =
            mask.names().fold(0, |bits, name| bits | if name == ALL { u32::MAX } else { self.bit(name) });
        self.latest.insert((layer, *mask, Sieve { layers, mask: bits, active: false })).2
    }

    fn bit(&mut self, name: Name) -> u32 {
        let index = self.names.iter().position(|&known| known == name).unwrap_or(self.names.len());
        if index == self.names.len() && self.names.push(name).is_err() {
            self.surplus = Some(name);
            return 0;
        }
        1 << index
    }
}
