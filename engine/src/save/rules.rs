//! What things are called in the player's storage, and what they used to be called.

use crate::assets::{AssetId, AssetKind, Name};
use crate::json::{Failed, Value};
use crate::platform::{Storage, clipped};
use alloc::string::String;
use alloc::vec::Vec;

/// The longest name of a slot or of a kept state.
pub const MAX_SLOT_BYTES: usize = 32;

/// How many slots a player can have.
pub const MAX_SLOTS: usize = 64;

pub(crate) type FileName = heapless::String<{ MAX_SLOT_BYTES + 16 }, u8>;

/// A name that is safe as part of a file's name on any system.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Slot(heapless::String<MAX_SLOT_BYTES, u8>);

impl Slot {
    pub const RULE: &str = "takes 1 to 32 lower-case letters, digits, '_' and '-'";

    pub fn new(name: &str) -> Option<Self> {
        let allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
        name.try_into().ok().filter(|_| !name.is_empty() && name.bytes().all(allowed)).map(Self)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn save_file(&self) -> FileName {
        clipped(format_args!("save-{}.json", self.0))
    }

    pub fn state_file(&self) -> FileName {
        clipped(format_args!("state-{}.json", self.0))
    }
}

/// The slots that have a file.
#[derive(Debug, Default)]
pub(crate) struct Slots(heapless::Vec<Name, MAX_SLOTS>);

impl Slots {
    pub fn list(storage: &mut dyn Storage) -> Self {
        let mut slots = Self::default();
        storage.list(&mut |file| {
            let slot = file.strip_prefix("save-").and_then(|rest| Slot::new(rest.strip_suffix(".json")?));
            if slot.is_some_and(|slot| slots.0.push(Name::new(slot.as_str())).is_err()) {
                log::warn!("{file} is over the limit of {MAX_SLOTS} saves");
            }
        });
        slots
    }

    pub fn contains(&self, slot: &str) -> bool {
        self.0.contains(&Name::new(slot))
    }

    pub fn has_room_for(&self, slot: &str) -> bool {
        !self.0.is_full() || self.contains(slot)
    }

    pub fn set(&mut self, slot: &str, exists: bool) {
        self.0.retain(|&other| other != Name::new(slot));
        self.0.extend(exists.then(|| Name::new(slot)).filter(|_| !self.0.is_full()));
    }
}

/// What a game's code says about saving its types.
#[derive(Debug, Default)]
pub(crate) struct Rules {
    /// States that have files of their own, and that loading and rewinding leave alone.
    pub kept: Vec<&'static str>,
    /// A type's name, and one that it had before.
    pub former_names: Vec<(&'static str, &'static str)>,
}

/// The `former_names` object of `game.json`: an asset's path, and an id that it had before.
#[derive(Clone, Debug, Default)]
pub(crate) struct FormerIds(Vec<(String, String)>);

impl FormerIds {
    pub fn read(value: Value<'_, '_>) -> Result<Self, Failed> {
        let mut ids = Self::default();
        value.object(|path, former| {
            if AssetKind::of_path(path.text).is_none() {
                let message = "expected an asset's path, such as \"archetypes/coin.json\"";
                return Err(former.document().fault(path.offset, message));
            }
            former.array(|id| id.string().map(|id| ids.0.push((path.text.into(), id.into()))))
        })?;
        Ok(ids)
    }

    /// Today's id for a former one, given its text or its hash.
    pub fn current(&self, kind: AssetKind, former: Result<&str, u64>) -> Option<&str> {
        let matches =
            |id: &str| former.map_or_else(|hash| AssetId::new(kind, id).hash == hash, |text| text == id);
        self.0.iter().filter(|(_, id)| matches(id)).find_map(|(path, _)| kind.id_of(path))
    }
}
