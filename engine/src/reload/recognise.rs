//! Finds the running entity that each entity of the old baseline has become.
//!
//! The world's record of births says so exactly. A save has no such record, so an entity that came from one is
//! taken for whatever it is most like.

use super::baseline::{Home, place_of};
use super::thing::Thing;
use super::tree::Tree;
use super::{Baseline, Contents};
use crate::assets::ArchetypeRef;
use crate::json::Token;
use crate::tiles::FromMap;
use crate::world::{Birth, Entity, Transform};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use xxhash_rust::xxh64::Xxh64;

/// For each entity of a list, the running one, unless that has been despawned.
pub(super) type Living = Vec<Option<Entity>>;

pub(super) struct Recogniser<'a> {
    running: &'a Contents,
    archetypes: Vec<(ArchetypeRef, Traits)>,
    /// The slots that some list has claimed.
    pub claimed: BTreeSet<usize>,
}

impl<'a> Recogniser<'a> {
    pub fn new(running: &'a Contents, old: &Baseline) -> Self {
        let is_needed = running.things.values().any(|thing| thing.birth == Birth::Unknown);
        let archetypes = old.archetypes.iter().filter(|_| is_needed);
        let archetypes = archetypes.map(|(&id, thing)| (id, Traits::of(thing))).collect();
        Self { running, archetypes, claimed: BTreeSet::new() }
    }

    /// Nothing, for a map that a scene has turned out to list.
    pub fn find(&mut self, home: Home, cast: &[Thing]) -> Option<Living> {
        let mut living = alloc::vec![None; cast.len()];
        match home {
            Home::Map(slot) if self.claimed.contains(&slot) => return None,
            Home::Map(slot) => *living.first_mut()? = Some(self.running.things.get(&slot)?.entity),
            Home::Scene(level, _) => {
                self.find_by(cast, &mut living, |_| true, Thing::identity);
                let listing = |thing: &Thing| match thing.birth {
                    Birth::Listed(_, scene, place) if thing.identity().is_none() => Some((scene, place)),
                    _ => None,
                };
                self.find_by(cast, &mut living, |thing| thing.level == level, listing);
                self.guess_listed(level, cast, &mut living);
            }
        }
        let object = |thing: &Thing| thing.get().map(|FromMap { map, object }| (map, object));
        let key = |(map, object): (Entity, u32)| (map.slot(), map.creation(), object);
        let objects = BTreeMap::from_iter(
            self.unclaimed().filter_map(|thing| Some((key(object(thing)?), thing.entity))),
        );
        // A map comes before its objects.
        for (place, (map, object)) in
            cast.iter().enumerate().filter_map(|(place, thing)| Some((place, object(thing)?)))
        {
            let map = place_of(cast, map).and_then(|map| living[map]);
            let found = map.and_then(|map| objects.get(&key((map, object)))).copied();
            self.claim(&mut living[place], found);
        }
        Some(living)
    }

    /// The archetype that an entity of unknown birth is most like, if it is much like any.
    pub fn guess_archetype(&self, thing: &Thing) -> Option<ArchetypeRef> {
        self.likest_archetype(&Traits::of(thing)).map(|(_, archetype)| archetype)
    }

    fn likest_archetype(&self, traits: &Traits) -> Option<(isize, ArchetypeRef)> {
        self.archetypes.iter().filter_map(|(id, model)| Some((model.score(traits)?, *id))).max()
    }

    fn unclaimed(&self) -> impl Iterator<Item = &'a Thing> {
        self.running.things.values().filter(|thing| !self.claimed.contains(&thing.entity.slot()))
    }

    fn claim(&mut self, place: &mut Option<Entity>, found: Option<Entity>) {
        if place.is_none() {
            *place = found.filter(|entity| self.claimed.insert(entity.slot()));
        }
    }

    fn find_by<K: Ord>(
        &mut self,
        cast: &[Thing],
        living: &mut Living,
        is_eligible: impl Fn(&Thing) -> bool,
        key: impl Fn(&Thing) -> Option<K>,
    ) {
        let eligible = self.unclaimed().filter(|thing| is_eligible(thing));
        let by_key = BTreeMap::from_iter(eligible.filter_map(|thing| Some((key(thing)?, thing.entity))));
        for (thing, place) in cast.iter().zip(living) {
            self.claim(place, key(thing).and_then(|key| by_key.get(&key)).copied());
        }
    }

    /// Those that stand where the scene put them go first, which leaves few to try against all the rest.
    fn guess_listed(&mut self, level: usize, cast: &[Thing], living: &mut Living) {
        let is_unknown = |thing: &&Thing| {
            thing.birth == Birth::Unknown && thing.level == level && thing.get::<FromMap>().is_none()
        };
        let mut unknown =
            Vec::from_iter(self.unclaimed().filter(is_unknown).map(|thing| (thing, Traits::of(thing))));
        if unknown.is_empty() {
            return;
        }
        unknown.sort_by_key(|(thing, _)| thing.entity.creation());
        let spot = |thing: &Thing| thing.position().to_array().map(f32::to_bits);
        let mut listed = BTreeMap::<_, Vec<(usize, Traits)>>::new();
        for (place, thing) in
            cast.iter().enumerate().filter(|(_, thing)| matches!(thing.birth, Birth::Listed(..)))
        {
            listed.entry(spot(thing)).or_default().push((place, Traits::of(thing)));
        }
        for has_moved in [false, true] {
            unknown.retain(|(thing, traits)| {
                let spots = if has_moved { [0; 2]..=[u32::MAX; 2] } else { spot(thing)..=spot(thing) };
                let free = listed
                    .range(spots)
                    .flat_map(|(_, all)| all)
                    .filter(|(place, _)| living[*place].is_none());
                let ranked = free.filter_map(|(place, model)| {
                    let distance = cast[*place].position().distance(thing.position());
                    Some((-model.score(traits)?, distance.to_bits(), *place))
                });
                let rival =
                    || self.likest_archetype(traits).filter(|_| has_moved).map_or(0, |(score, _)| score);
                let best = ranked.min().filter(|&(score, ..)| -score >= rival());
                best.inspect(|&(.., place)| self.claim(&mut living[place], Some(thing.entity))).is_none()
            });
        }
    }
}

/// What sets an entity apart wherever it is: its types of component, and each field that is not the default.
/// Each has a weight, which is less for those that play often changes.
struct Traits(BTreeMap<u64, isize>);

impl Traits {
    fn of(thing: &Thing) -> Self {
        let mut traits = Self(BTreeMap::new());
        for value in &thing.components {
            traits.0.insert(value.index as u64, 3);
            if !value.is::<Transform>() {
                let [own, default] =
                    [value, &value.defaulted()].map(|value| Tree::of(value, &|_| Entity::NONE));
                traits.add(value.index as u64, &own, &default);
            }
        }
        traits
    }

    fn add(&mut self, path: u64, own: &Tree, default: &Tree) {
        match (own, default) {
            _ if own == default => {}
            (Tree::Object(own), Tree::Object(default)) if own.len() == default.len() => {
                let fields = (1..).zip(own.iter().zip(default));
                fields.for_each(|(place, (own, default))| {
                    self.add(path.wrapping_mul(1021).wrapping_add(place), own, default)
                });
            }
            _ => {
                let mut hasher = Xxh64::new(path);
                own.tokens(&mut |token| token.write(|bytes| hasher.update(bytes)));
                self.0.insert(hasher.digest(), if matches!(own, Tree::Plain(Token::Id(..))) { 3 } else { 1 });
            }
        }
    }

    /// How well this serves as what `grown` started out as, if it does at all. Play adds traits, and loses few.
    fn score(&self, grown: &Self) -> Option<isize> {
        let scores = self.0.iter().map(|(key, weight)| if grown.0.contains_key(key) { 1 } else { -weight });
        Some(scores.sum()).filter(|&score| score >= 0)
    }
}
