//! Tells which entity of a scene's new version is which of its old one. A scene's entities have no ids, so the
//! surest likenesses are taken first, and equals are paired in order.

use super::thing::{Thing, hash};
use crate::assets::{ArchetypeRef, Name};
use crate::world::{Birth, Transform};
use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

type Likeness = fn(&Thing) -> Option<(ArchetypeRef, u64)>;

const LIKENESSES: [Likeness; 5] = [
    |thing| Some((ArchetypeRef::NONE, thing.get::<Name>()?.hash())),
    |thing| Some((thing.birth.archetype(), thing.content())),
    |thing| Some((thing.birth.archetype(), tiled_id(thing)?.into())),
    |thing| tiled_id(thing).is_none().then(|| placing(thing)),
    |thing| {
        let archetype = thing.birth.archetype();
        let pools = thing.components.iter().filter(|_| archetype.is_none());
        tiled_id(thing).is_none().then(|| (archetype, pools.map(|value| 1 << value.index).sum()))
    },
];

/// For each of `new`, its place in `old` if it was there.
pub(super) fn pair(old: &[Thing], new: &[Thing]) -> Vec<Option<usize>> {
    let outline = |thing: &Thing| (thing.birth, thing.get::<Name>(), thing.get::<Transform>());
    if old.iter().map(outline).eq(new.iter().map(outline)) {
        return (0..new.len()).map(Some).collect();
    }
    let (mut pairs, mut taken) = (alloc::vec![None; new.len()], alloc::vec![false; old.len()]);
    for likeness in LIKENESSES {
        let mut waiting = BTreeMap::<_, VecDeque<usize>>::new();
        for (place, thing) in old.iter().enumerate().filter(|&(place, _)| !taken[place]) {
            likeness(thing).into_iter().for_each(|key| waiting.entry(key).or_default().push_back(place));
        }
        for (pair, thing) in pairs.iter_mut().zip(new).filter(|(pair, _)| pair.is_none()) {
            *pair = likeness(thing).and_then(|key| waiting.get_mut(&key)?.pop_front());
            pair.iter().for_each(|&place| taken[place] = true);
        }
    }
    pairs
}

fn tiled_id(thing: &Thing) -> Option<u32> {
    if let Birth::Object(_, id @ 1..) = thing.birth { Some(id) } else { None }
}

fn placing(thing: &Thing) -> (ArchetypeRef, u64) {
    (thing.birth.archetype(), hash(thing.components.iter().filter(|value| value.is::<Transform>())))
}
