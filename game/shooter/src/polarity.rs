//! The two colours, and how an entity comes to look like its own.

use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// An entity's colour: `"ice"` or `"ember"`. An entity with none has its parent's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Polarity {
    /// Bright and round.
    #[default]
    Ice,
    /// Dark and pointed.
    Ember,
}

impl Polarity {
    /// The other colour.
    pub fn opposite(self) -> Self {
        self.pick(Self::Ember, Self::Ice)
    }

    /// Whichever of two things goes with this colour.
    pub fn pick<T>(self, ice: T, ember: T) -> T {
        match self {
            Self::Ice => ice,
            Self::Ember => ember,
        }
    }

    /// An entity's own colour, or else its nearest ancestor's.
    pub fn of(cx: &Context, entity: Entity) -> Self {
        let inherited = || cx.get::<Parent>(entity).map(|Parent(parent)| Self::of(cx, parent));
        cx.get(entity).or_else(inherited).unwrap_or_default()
    }

    /// Spawns an archetype in this colour, unless none is named.
    pub fn spawn(self, cx: &Context, archetype: ArchetypeRef, position: Vec2) {
        if !archetype.is_none() {
            _ = cx.spawn_with(archetype, (Transform::at(position), self));
        }
    }
}

/// Gives the entity's animator and emitter the clips of its colour, so that one archetype serves for both.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Skins {
    /// The animations for ice.
    ice: AnimationsRef,
    /// The animations for ember, with clips of the same names.
    ember: AnimationsRef,
}

pub fn wear_skins(cx: &mut Context) {
    for (entity, skins, animator, emitter) in
        &mut cx.query::<(Entity, &Skins, &mut Animator, Option<&mut Emitter>)>()
    {
        animator.animations = Polarity::of(cx, entity).pick(skins.ice, skins.ember);
        if let Some(emitter) = emitter.filter(|emitter| !emitter.animations.is_none()) {
            emitter.animations = animator.animations;
        }
    }
}
