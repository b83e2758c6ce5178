//! Builds an entity out of several archetypes: a hull with its guns, or the ship with its shield.

use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// A list of up to 8 archetypes, which are spawned as the entity's children.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Parts(List<ArchetypeRef, 8>);

pub fn assemble(cx: &mut Context) {
    // Parts can have parts, which a query would not meet until the next tick.
    while let Some((entity, Parts(parts))) = cx.first() {
        cx.remove::<Parts>(entity);
        for &part in parts.iter() {
            _ = cx.spawn_with(part, (Parent(entity),));
        }
    }
}
