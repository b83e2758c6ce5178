//! Lays the difference between two baselines over a running game.

use super::baseline::{Home, place_of};
use super::order::Order;
use super::pairing::pair;
use super::recognise::{Living, Recogniser};
use super::thing::{Thing, hash};
use super::tree::{Forge, Tree, Winner, names_entities};
use super::{Baseline, Contents};
use crate::ai::{Brain, Mind};
use crate::audio::Sound;
use crate::effects::Tween;
use crate::graphics::animation::Animator;
use crate::graphics::{Camera, Sprite};
use crate::world::{Birth, Entity, Held, Transform, World};
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

/// `world` has the game's types, and is not changed.
pub(crate) fn merge(running: &mut Contents, old: &Baseline, new: &Baseline, world: &World) {
    let mut recogniser = Recogniser::new(running, old);
    let found = old.casts.iter().filter_map(|(&home, cast)| Some((home, cast, recogniser.find(home, cast)?)));
    let found = Vec::from_iter(found);
    // One that has outlived its scene or its map, or came from a save, may have had any field overridden.
    let unlisted = running.things.values().filter(|thing| !recogniser.claimed.contains(&thing.entity.slot()));
    let spawned = Vec::from_iter(unlisted.filter_map(|thing| match thing.birth {
        Birth::Made => None,
        Birth::Spawned(archetype, given) => Some((thing.entity, archetype, given)),
        Birth::Unknown => Some((thing.entity, recogniser.guess_archetype(thing)?, u64::MAX)),
        birth => Some((thing.entity, birth.archetype(), u64::MAX)),
    }));

    let mut forge = Forge::new(world);
    for (entity, archetype, given) in spawned {
        let Some(thing) = running.get_mut(entity) else { continue };
        thing.birth = Birth::Spawned(archetype, given);
        if let Some((old, new)) = old.archetypes.get(&archetype).zip(new.archetypes.get(&archetype)) {
            let [old, new] = [old, new].map(|thing| Version { thing, translate: &|entity| entity });
            update(thing, old, new, given, &mut forge);
        }
    }
    let mut order = Order::default();
    for (home, old, living) in found {
        if let Some(new) = new.casts.get(&home) {
            let living = merge_cast(running, home, [old, new], &living, &mut forge);
            order.add(running, &living);
        }
    }
    order.apply(running, &mut forge);
}

/// Gives the running entity for each of the new list.
fn merge_cast(
    running: &mut Contents,
    home: Home,
    [old, new]: [&[Thing]; 2],
    was_living: &Living,
    forge: &mut Forge<'_>,
) -> Living {
    let pairs = pair(old, new);
    let mut living = Living::from_iter(pairs.iter().map(|pair| was_living[(*pair)?]));
    let staying = BTreeSet::from_iter(living.iter().flatten().map(|entity| entity.slot()));
    for gone in was_living.iter().flatten().filter(|entity| !staying.contains(&entity.slot())) {
        running.things.remove(&gone.slot());
    }

    let (level, skipped) = match home {
        Home::Scene(level, _) => (level, 0),
        Home::Map(slot) => (running.things.get(&slot).map_or(0, |map| map.level), 1),
    };
    let added = additions(running, [old, new], &pairs, &living);
    let mut free_slots = (0..).filter(|slot| !running.things.contains_key(slot));
    for (&place, slot) in added.iter().zip(&mut free_slots) {
        living[place] = Some(Entity::new(slot, running.next_creation));
        running.next_creation = Entity::creation_after(running.next_creation);
    }

    let [from_old, from_new] = [(old, was_living), (new, &living)].map(|(cast, living)| {
        move |entity| place_of(cast, entity).and_then(|place| living[place]).unwrap_or(Entity::DESPAWNED)
    });
    for (place, thing) in new.iter().enumerate().skip(skipped) {
        let Some(entity) = living[place] else { continue };
        if let Some((live, pair)) = running.get_mut(entity).zip(pairs[place]) {
            live.birth = thing.birth;
            let old = Version { thing: &old[pair], translate: &from_old };
            update(live, old, Version { thing, translate: &from_new }, 0, forge);
        } else {
            let components =
                thing.components.iter().map(|value| forge.translated(value, &from_new)).collect();
            running.things.insert(entity.slot(), Thing { entity, level, birth: thing.birth, components });
        }
    }
    living
}

/// The places in `new` of what must be spawned: what was added, and what play has despawned but the file has since
/// moved, with all that belongs to that.
fn additions(
    running: &Contents,
    [old, new]: [&[Thing]; 2],
    pairs: &[Option<usize>],
    living: &Living,
) -> BTreeSet<usize> {
    let survivors = BTreeSet::from_iter(running.things.values().filter_map(Thing::identity));
    let is_absent = |&place: &usize| {
        living[place].is_none() && new[place].identity().is_none_or(|identity| !survivors.contains(&identity))
    };
    let is_fresh =
        |place: usize| pairs[place].is_none_or(|pair| old[pair].position() != new[place].position());
    let (mut absent, mut added) = (Vec::from_iter((0..new.len()).filter(is_absent)), BTreeSet::new());
    loop {
        let count = added.len();
        absent.retain(|&place| {
            let comes = match new[place].owner().and_then(|owner| place_of(new, owner)) {
                Some(owner) if living[owner].is_none() => added.contains(&owner),
                _ => is_fresh(place),
            };
            !(comes && added.insert(place))
        });
        if added.len() == count {
            return added;
        }
    }
}

/// An entity as one version of the files has it, and what the handles in it stand for in the running game.
#[derive(Clone, Copy)]
struct Version<'a> {
    thing: &'a Thing,
    translate: &'a dyn Fn(Entity) -> Entity,
}

/// In the pools of `given`, a field that is not as the old file had it is an override, and stays.
fn update(live: &mut Thing, old: Version<'_>, new: Version<'_>, given: u64, forge: &mut Forge<'_>) {
    let differs = |was: &Held, is: &Held| match names_entities(was) || names_entities(is) {
        true => Tree::of(was, old.translate) != Tree::of(is, new.translate),
        false => hash([was]) != hash([is]),
    };
    let changed =
        new.thing.components.iter().filter(|is| old.thing.like(is).is_none_or(|was| differs(was, is)));
    let changed = Vec::from_iter(changed);
    let removed = Vec::from_iter(old.thing.components.iter().filter(|was| new.thing.like(was).is_none()));
    let is_given = |value: &Held| given >> value.index & 1 == 1;

    let touched = || changed.iter().chain(&removed);
    if touched().any(|value| value.is::<Transform>() || value.is::<Tween>())
        && let Some((mut tween, mut transform)) = live.get::<Tween>().zip(live.get::<Transform>())
    {
        tween.let_go(&mut transform);
        live.get_mut().into_iter().for_each(|own| *own = tween);
        live.get_mut().into_iter().for_each(|own| *own = transform);
    }
    let position = live.position();
    // Where every pool is in doubt, it is not known that code gave any.
    let stays = |value: &Held| is_given(value) && given != u64::MAX;
    live.components.retain(|own| stays(own) || removed.iter().all(|was| was.index != own.index));
    for &is in &changed {
        let merged = match (old.thing.like(is), live.like(is)) {
            (Some(was), Some(own)) => {
                let (mut tree, winner) =
                    (Tree::of(own, &|entity| entity), if is_given(is) { Winner::Game } else { Winner::File });
                tree.merge(&Tree::of(was, old.translate), &Tree::of(is, new.translate), winner);
                forge.value(&tree, is)
            }
            // Play has taken it away, or code has given its own.
            (Some(_), None) => continue,
            (None, Some(_)) if is_given(is) => continue,
            (None, _) => None,
        };
        live.set(merged.unwrap_or_else(|| forge.translated(is, new.translate)));
    }

    // What the engine has worked out from the old values.
    if live.position() != position {
        live.get_mut::<Brain>().into_iter().for_each(|brain| brain.mind = Mind::default());
    }
    if touched().any(|value| value.is::<Camera>()) {
        live.get_mut().into_iter().for_each(Camera::cut);
    }
    if touched().any(|value| value.is::<Sound>()) {
        live.get_mut::<Sound>().into_iter().for_each(|sound| sound.started = false);
    }
    if removed.iter().any(|value| value.is::<Animator>())
        && let Some((sprite, written)) = live.get_mut::<Sprite>().zip(new.thing.get::<Sprite>())
    {
        (sprite.sheet, sprite.frame) = (written.sheet, written.frame);
    }
}
