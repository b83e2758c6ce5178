//! The accounts: what each region may hold, the most it has held, and by how much it fell short.

use super::Bytes;
use core::cell::Cell;
use core::fmt;

/// A part of a game's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Region {
    /// What lasts for one tick or one draw.
    Frame,
    /// File bytes while loading, and formatted text while drawing.
    Scratch,
    /// Everything that a scene loads, other than pixels and samples.
    Scene,
    /// Sound effects.
    Sound,
    /// Sprite pixels.
    Sprites,
    /// Glyph pixels.
    Text,
    /// Snapshots of the last ticks.
    Rewind,
    /// Entities, components, events and game state.
    World,
}

impl Region {
    /// Every region.
    pub const ALL: [Self; 8] = [
        Self::Frame,
        Self::Scratch,
        Self::Scene,
        Self::Sound,
        Self::Sprites,
        Self::Text,
        Self::Rewind,
        Self::World,
    ];

    /// The region's name in `game.json` and in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Frame => "frame",
            Self::Scratch => "scratch",
            Self::Scene => "scene",
            Self::Sound => "sound",
            Self::Sprites => "sprites",
            Self::Text => "text",
            Self::Rewind => "rewind",
            Self::World => "world",
        }
    }
}

/// A number in the budget that a game can run into. It displays as its key in `game.json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Limit {
    /// The size of a region, in bytes.
    Region(Region),
    /// How many entities can be alive.
    Entities,
    /// How many entities can have the named component.
    Component(&'static str),
    /// How many events of the named kind can wait.
    Events(&'static str),
    /// How many debug shapes a tick can draw.
    DebugShapes,
    /// In how many patches of 4 by 4 cells code can have changed tiles.
    TilePatches,
    /// How many sounds can play at once, music included.
    Voices,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Region(region) => write!(f, "memory.{}", region.name()),
            Self::Entities => f.write_str("memory.entities"),
            Self::Component(name) => write!(f, "memory.components.{name}"),
            Self::Events(name) => write!(f, "memory.events.{name}"),
            Self::TilePatches => f.write_str("memory.tile_patches"),
            Self::DebugShapes => f.write_str("memory.debug_shapes"),
            Self::Voices => f.write_str("memory.voices"),
        }
    }
}

/// A request that did not fit. Nothing was changed by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortfall {
    /// The number to raise.
    pub limit: Limit,
    /// The value with which the request would have fitted.
    pub needed: usize,
    /// Its value now.
    pub capacity: usize,
}

impl Shortfall {
    /// The whole message, given what was being done, such as `loading "boss"`.
    pub fn during(self, activity: impl fmt::Display) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let Self { limit, needed, capacity } = self;
            let [short, needed, capacity] =
                [needed.saturating_sub(capacity), needed, capacity].map(|amount| {
                    fmt::from_fn(move |f| match limit {
                        Limit::Region(_) => write!(f, "{}", Bytes(amount)),
                        _ => write!(f, "{amount}"),
                    })
                });
            write!(f, "`{limit}` is {short} short {activity} (needs {needed} of {capacity})")
        })
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.during("of room").fmt(f)
    }
}

impl core::error::Error for Shortfall {}

/// One line of the ledger. Regions count bytes, and other limits count items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    /// What is counted.
    pub limit: Limit,
    /// The most allowed.
    pub capacity: usize,
    /// In use now.
    pub used: usize,
    /// The most in use at once.
    pub peak: usize,
    /// The largest total that was refused, or 0.
    pub refused: usize,
}

impl Usage {
    /// The worst request that did not fit, if there was one.
    pub fn shortfall(&self) -> Option<Shortfall> {
        (self.refused > 0).then_some(Shortfall {
            limit: self.limit,
            needed: self.refused,
            capacity: self.capacity,
        })
    }
}

/// Keeps one line of the ledger. Every reservation in the engine goes through one.
#[derive(Debug)]
pub(crate) struct Meter {
    limit: Limit,
    capacity: usize,
    used: Cell<usize>,
    /// Only brought up to date when use falls, which keeps it off the allocation path.
    earlier_peak: Cell<usize>,
    refused: Cell<usize>,
}

impl Meter {
    pub fn new(limit: Limit, capacity: usize) -> Self {
        Self { limit, capacity, used: Cell::new(0), earlier_peak: Cell::new(0), refused: Cell::new(0) }
    }

    #[inline]
    pub fn used(&self) -> usize {
        self.used.get()
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Whether a total of `needed` is allowed. A refusal goes in the ledger.
    #[inline]
    pub fn admit(&self, needed: usize) -> Result<(), Shortfall> {
        if needed <= self.capacity { Ok(()) } else { Err(self.refuse(needed)) }
    }

    #[inline]
    pub fn raise_to(&self, needed: usize) -> Result<(), Shortfall> {
        self.admit(needed)?;
        self.used.set(needed);
        Ok(())
    }

    #[inline]
    pub fn lower_to(&self, used: usize) {
        self.earlier_peak.set(self.earlier_peak.get().max(self.used.replace(used)));
    }

    /// Adds what [`Meter::admit`] has already allowed.
    #[inline]
    pub fn add_admitted(&self, amount: usize) {
        self.used.set(self.used.get() + amount);
    }

    #[cold]
    pub fn refuse(&self, needed: usize) -> Shortfall {
        self.refused.set(self.refused.get().max(needed));
        Shortfall { limit: self.limit, needed, capacity: self.capacity }
    }

    /// Starts a new measurement from the present use. Refusals stay on record.
    pub fn reset_peak(&self) {
        self.earlier_peak.set(0);
    }

    pub fn usage(&self) -> Usage {
        let (limit, capacity, used) = (self.limit, self.capacity, self.used.get());
        Usage { limit, capacity, used, peak: used.max(self.earlier_peak.get()), refused: self.refused.get() }
    }
}
