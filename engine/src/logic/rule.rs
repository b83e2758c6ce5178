//! The `logic` component: its rules, and when each is due.

use crate::assets::{ArchetypeRef, Name, SoundRef};
use crate::effects::SceneAction;
use crate::physics::{Body, Collider, Collision, Touch, TriggerEnter};
use crate::world::{Entity, List, World, ticks_in};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Makes things happen, by rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Logic {
    /// Up to 4, tried in order in every tick.
    pub rules: List<Rule, 4>,
    /// Kept by the engine: the ticks since its entity appeared.
    pub age_ticks: u32,
}

/// What happens, and when.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rule {
    /// The conditions.
    pub when: When,
    /// What it does.
    pub then: Then,
    /// At 0, it acts once each time that the conditions come true. Otherwise it acts for as long as they hold,
    /// with this many seconds between.
    pub every: f32,
    /// Kept by the engine: what it has seen.
    pub progress: RuleProgress,
}

/// A rule's conditions. All that are given must hold, so a rule with none acts in its entity's first tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct When {
    /// The entity's collider meets one on this layer, or `"tiles"`. One of the two must be a trigger, or a body
    /// with `report_collisions`.
    pub touch: Name,
    /// The first player presses this action. With `every`, holds it.
    pub press: Name,
    /// The entity is at least this many seconds old.
    pub after: f32,
    /// The scene has no collider on this layer.
    pub none_left: Name,
    /// The name of the entity whose counter the next two test. Unless it is given, this one.
    pub counter: Name,
    /// The counter is this or more.
    pub at_least: Option<i32>,
    /// The counter is this or less.
    pub at_most: Option<i32>,
}

/// What a rule does: all that is given, in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Then {
    /// The name of the entity whose counter `add` changes. Unless it is given, this one.
    pub counter: Name,
    /// Added to the counter. It may be negative.
    pub add: i32,
    /// An effect to play.
    pub sound: SoundRef,
    /// An archetype to spawn at the entity's position.
    pub spawn: ArchetypeRef,
    /// The size of a box around that position, in pixels, in which the spawn is put at random.
    pub scatter: Vec2,
    /// A signal for the entity's `brain`.
    pub signal: Name,
    /// The name of an entity, or of an object in a map, to whose position the entity jumps.
    pub move_to: Name,
    /// A change of scene.
    pub scene: Option<SceneAction>,
    /// Whether to despawn the entity.
    pub despawn: bool,
}

/// What a rule remembers from one tick to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RuleProgress {
    /// Whether the conditions held in the last tick.
    held: bool,
    /// Until it may act again.
    wait_ticks: f32,
    /// Whether `touch` holds in this tick, and how many touches began in it.
    touching: bool,
    new_touches: u16,
}

impl Rule {
    /// Moves on by a tick, and says how many times to act. `rest_holds` is asked about the conditions that
    /// take the rest of the game to answer.
    pub(crate) fn tick(&mut self, age_ticks: u32, rest_holds: impl FnOnce(&Self) -> bool) -> u16 {
        let RuleProgress { held, wait_ticks, touching, new_touches } = self.progress;
        let holds = (touching || self.when.touch.is_none())
            && age_ticks as f32 >= ticks_in(self.when.after)
            && rest_holds(self);
        let waiting = wait_ticks - 1.0;
        let (times, wait_ticks) = match self.repeats() {
            // Parts of a tick carry over, so that it does not drift.
            true if holds && waiting <= 0.0 => {
                (1, ticks_in(self.every).max(1.0) + if wait_ticks > 0.0 { waiting } else { 0.0 })
            }
            true => (0, waiting.max(0.0)),
            false if holds => (new_touches.max((!held).into()), 0.0),
            false => (0, 0.0),
        };
        self.progress = RuleProgress { held: holds, wait_ticks, ..RuleProgress::default() };
        times
    }

    pub(crate) fn repeats(&self) -> bool {
        self.every > 0.0
    }
}

/// Tells each rule what its entity touches, before any acts: the other may be despawned by a rule of its own.
pub(crate) fn note_touches(world: &World) {
    let note = |entity: Entity, other: Entity, is_new: bool| {
        let Some(mut logic) = world.get_mut::<Logic>(entity) else { return };
        let tiles = other.is_none().then_some(Name::new("tiles"));
        let layer = tiles.or_else(|| world.get::<Collider>(other).map(|collider| collider.layer));
        for Rule { progress, .. } in logic.rules.iter_mut().filter(|rule| Some(rule.when.touch) == layer) {
            progress.touching = true;
            progress.new_touches = progress.new_touches.saturating_add(is_new.into());
        }
    };
    let is_trigger = |entity| world.get::<Collider>(entity).is_some_and(|collider| collider.trigger);
    let reports = |entity| world.get::<Body>(entity).is_some_and(|body| body.report_collisions);
    // Of two triggers, or two bodies that report, each has an event of its own.
    let both = |entity, other, is_new, has_own_event: bool| {
        if world.contains(entity) && world.is_in_top_scene(entity) {
            note(entity, other, is_new);
            if !has_own_event {
                note(other, entity, is_new);
            }
        }
    };
    world.events().for_each(|Touch { trigger, other }| both(trigger, other, false, is_trigger(other)));
    world.events().for_each(|TriggerEnter { trigger, other }| both(trigger, other, true, is_trigger(other)));
    // A body that keeps walking into something hits it in every tick, which is one touch.
    world.events().for_each(|Collision { entity, other, .. }| both(entity, other, false, reports(other)));
}
