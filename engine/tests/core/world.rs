use brimful_engine::memory::{Budget, Limit};
use brimful_engine::prelude::*;
use brimful_engine::world::{Random, Registry, SpawnError, World};
use proptest::prelude::*;
use serde::{Deserialize, Serialize};

/// Large enough that a small pool of it uses a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Wide([u64; 4]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Narrow(u8);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Marker;

fn world(entities: usize, wide: usize) -> World {
    let mut budget = Budget::for_entities(entities);
    budget.set(Limit::Component("wide"), wide);
    World::new(
        Registry::new().component::<Wide>("wide").component::<Narrow>("narrow").component::<Marker>("marker"),
        &budget,
    )
    .unwrap()
}

type Row = (Entity, Option<Wide>, Option<Narrow>);

fn step(world: &World, model: &mut Vec<Row>, dead: &mut Vec<Entity>, (action, pick, value): (u8, usize, u8)) {
    let (wide, narrow) = (Wide([value.into(); 4]), Narrow(value));
    let chosen = (!model.is_empty()).then(|| pick % model.len());
    match (action, chosen) {
        (0..3, _) => model.extend(world.spawn((narrow,)).map(|entity| (entity, None, Some(narrow)))),
        (3, _) => model.extend(world.spawn((wide, narrow)).map(|entity| (entity, Some(wide), Some(narrow)))),
        (4, Some(row)) => {
            assert!(world.despawn(model[row].0));
            dead.push(model.remove(row).0);
        }
        (5, Some(row)) if world.insert(model[row].0, wide).is_ok() => model[row].1 = Some(wide),
        (6, Some(row)) => assert_eq!(world.remove::<Wide>(model[row].0), model[row].1.take().is_some()),
        (7, Some(row)) => assert_eq!(world.remove::<Narrow>(model[row].0), model[row].2.take().is_some()),
        _ => {}
    }
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn a_world_agrees_with_a_list(
        (entities, wide) in prop::sample::select(&[(3, 2), (70, 3), (200, 200), (200, 70)][..]),
        batches in prop::collection::vec((any::<bool>(), prop::collection::vec((0u8..8, any::<usize>(), any::<u8>()), 0..60)), 0..14),
    ) {
        let (mut world, mut model, mut dead) = (world(entities, wide), Vec::<Row>::new(), Vec::new());
        for (during_query, steps) in batches {
            let query = during_query.then(|| world.query::<&Marker>());
            for action in steps {
                step(&world, &mut model, &mut dead, action);
                prop_assert!(model.iter().all(|&row| (row.0, world.get(row.0), world.get(row.0)) == row));
            }
            drop(query);
            prop_assert!(dead.iter().all(|&entity| !world.contains(entity) && !world.despawn(entity) && world.get::<Narrow>(entity).is_none()));
            prop_assert_eq!(world.entity_count(), model.len());
            prop_assert!(model.len() <= entities && model.iter().filter(|row| row.1.is_some()).count() <= wide);

            let mut all: Vec<Row> = (world.query::<(Entity, Option<&Wide>, Option<&Narrow>)>().iter())
                .map(|(entity, wide, narrow)| (entity, wide.copied(), narrow.copied()))
                .collect();
            let narrow_only = Vec::from_iter(all.iter().filter(|row| row.1.is_none()).filter_map(|row| row.2));
            let (mut stepped, mut folded) = (Vec::new(), Vec::new());
            for (narrow, ()) in world.query_mut::<(&mut Narrow, Without<Wide>)>() {
                stepped.push(*narrow);
            }
            world.query_mut::<(&Narrow, Without<Wide>)>().for_each(|(narrow, ())| folded.push(*narrow));
            prop_assert_eq!((&stepped, &folded), (&narrow_only, &narrow_only));
            let with_wide = world.query_mut::<(Entity, &Wide, Option<&Narrow>)>();
            let with_wide = Vec::from_iter(with_wide.map(|(entity, &wide, narrow)| (entity, Some(wide), narrow.copied())));
            prop_assert_eq!(with_wide, Vec::from_iter(all.iter().copied().filter(|row| row.1.is_some())));
            all.sort_by_key(|row| row.0.creation());
            prop_assert_eq!(&all, &model);
        }
    }

    #[test]
    fn the_hash_follows_the_state_and_not_the_budget(steps in prop::collection::vec((0u8..8, any::<usize>(), any::<u8>()), 1..60)) {
        let [mut tight, mut roomy] = [world(300, 60), world(5000, 5000)];
        for world in [&tight, &roomy] {
            let (mut model, mut dead) = (Vec::new(), Vec::new());
            steps.iter().for_each(|&action| step(world, &mut model, &mut dead, action));
        }
        let entity = [&tight, &roomy].map(|world| world.spawn((Narrow(0),)).unwrap())[0];
        prop_assert_eq!(tight.hash(), roomy.hash());
        tight.get_mut::<Narrow>(entity).unwrap().0 += 1;
        prop_assert_ne!(tight.hash(), roomy.hash());
    }
}

#[test]
fn a_query_skips_what_it_despawns_and_never_meets_what_it_spawns() {
    let mut world = world(1000, 1000);
    let entities = Vec::from_iter((0..200).map(|number| world.spawn((Narrow(number),)).unwrap()));
    let mut visited = Vec::new();
    for narrow in &mut world.query::<&mut Narrow>() {
        visited.push(narrow.0);
        world.despawn(entities[usize::from(narrow.0)]);
        world.despawn(entities[usize::from(narrow.0) + 1]);
        world.spawn((Narrow(255),)).unwrap();
        assert_eq!(Some(&narrow.0), visited.last(), "the place was reused under a live reference");
    }
    assert_eq!(visited, Vec::from_iter((0..200).step_by(2)));
    assert_eq!(Vec::from_iter(world.query_mut::<&Narrow>().map(|narrow| narrow.0)), [255; 100]);
}

#[test]
fn a_spawn_takes_the_lowest_free_slot() {
    let (mut world, mut random) = (world(9000, 1), Random::new(1));
    let mut slots = Vec::from_iter((0..8990).map(|_| world.spawn(()).ok()));
    slots.resize(9000, None);
    for _ in 0..1000 {
        for _ in 0..random.below(4) {
            let entity = slots[random.below(9000) as usize].take();
            assert!(entity.is_none_or(|entity| world.despawn(entity)));
        }
        for free in slots.iter_mut().filter(|slot| slot.is_none()).take(random.below(4) as usize) {
            *free = world.spawn(()).ok();
        }
    }
    assert!(world.query_mut::<Entity>().eq(slots.into_iter().flatten()));
}

#[test]
fn a_failed_spawn_leaves_nothing_and_names_the_pool() {
    let mut world = world(3, 1);
    let first = world.spawn((Wide::default(),)).unwrap();
    let before = world.hash();
    let shortfall = world.spawn((Narrow(1), Wide::default())).unwrap_err();
    assert_eq!(
        shortfall.during("spawning").to_string(),
        "`memory.components.wide` is 1 short spawning (needs 2 of 1)"
    );
    assert_eq!(world.hash(), before);
    world.despawn(first);
    assert_eq!(world.insert(first, Marker), Err(SpawnError::NoSuchEntity));
    assert_eq!(
        [(); 4].map(|()| world.spawn(()).err().map(|short| short.limit)),
        [None, None, None, Some(Limit::Entities)]
    );
}

#[test]
#[should_panic(expected = "\"narrow\" is being written and read at once")]
fn reading_what_a_query_writes_is_refused() {
    let world = world(3, 1);
    let entity = world.spawn((Narrow(1),)).unwrap();
    let _query = world.query::<&mut Narrow>();
    world.get::<Narrow>(entity);
}

#[test]
#[should_panic(expected = "is being written and read at once")]
fn a_query_cannot_alias_itself() {
    world(3, 1).query_mut::<(&mut Narrow, &Narrow)>().for_each(drop);
}

#[test]
#[should_panic(expected = "`u32` is not registered: call `game.component::<u32>(\"name\")`")]
fn an_unregistered_type_says_how_to_register_it() {
    world(3, 1).query::<&u32>();
}

#[test]
fn children_are_placed_through_their_parents() {
    let world = world(3, 1);
    let parent = world
        .spawn((Transform { position: vec2(10.0, 20.0), rotation: 90.0, scale: vec2(2.0, 2.0) },))
        .unwrap();
    let child = world.spawn((Transform::at(vec2(3.0, 0.0)), Parent(parent))).unwrap();
    assert_eq!(world.position(child), Some(vec2(10.0, 26.0)));
}

#[test]
fn random_numbers_are_even_and_follow_the_seed() {
    let (mut random, mut counts) = (Random::new(7), [0; 6]);
    (0..6000).for_each(|_| counts[random.below(6) as usize] += 1);
    assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    assert!((0..1000).all(|_| (2.0..3.0).contains(&random.between(2.0..3.0))));
    assert_eq!(Random::new(7).bits(), Random::new(7).bits());
    assert_ne!(Random::new(7).bits(), Random::new(8).bits());
}
