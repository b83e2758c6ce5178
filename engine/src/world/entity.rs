//! The handle of an entity.

#![forbid(unsafe_code)]

use crate::json::Token;
use serde::{Deserialize, Serialize, Serializer};

/// Names one entity for ever: after a despawn it finds nothing, even when its slot is used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "Option<[u32; 2]>")]
pub struct Entity {
    pub(super) slot: u32,
    pub(super) creation: u32,
}

impl Entity {
    /// No entity. Written `null`.
    pub const NONE: Self = Self { slot: u32::MAX, creation: 0 };

    /// Creation numbers run from 1 to this, and then start again.
    pub(super) const LAST_CREATION: u32 = u32::MAX >> 1;

    /// Stands for any entity that has been despawned. No world has its slot.
    pub(crate) const DESPAWNED: Self = Self { slot: u32::MAX - 1, creation: 1 };

    pub(crate) fn new(slot: usize, creation: u32) -> Self {
        Self { slot: slot as u32, creation }
    }

    /// The creation number that follows another.
    pub(crate) fn creation_after(creation: u32) -> u32 {
        creation % Self::LAST_CREATION + 1
    }

    /// Whether this is [`Entity::NONE`].
    pub fn is_none(self) -> bool {
        self == Self::NONE
    }

    /// Higher for an entity that was spawned later.
    #[inline]
    pub fn creation(self) -> u32 {
        self.creation
    }

    #[inline]
    pub(crate) fn slot(self) -> usize {
        self.slot as usize
    }
}

impl Default for Entity {
    fn default() -> Self {
        Self::NONE
    }
}

impl Serialize for Entity {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(Token::HANDLE_NAME, &Option::<[u32; 2]>::from(*self))
    }
}

impl From<Option<[u32; 2]>> for Entity {
    fn from(numbers: Option<[u32; 2]>) -> Self {
        match numbers {
            Some([slot, creation @ 1..=Self::LAST_CREATION]) => Self { slot, creation },
            _ => Self::NONE,
        }
    }
}

impl From<Entity> for Option<[u32; 2]> {
    fn from(entity: Entity) -> Self {
        (!entity.is_none()).then_some([entity.slot, entity.creation])
    }
}
