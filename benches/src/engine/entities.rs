//! Pools against hecs, among 100,000 entities of two components.

use crate::{Contender, Race};
use brimful_engine::memory::Budget;
use brimful_engine::prelude::*;
use brimful_engine::world::{Registry, World};
use serde::{Deserialize, Serialize};

const ENTITIES: usize = 100_000;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Position(Vec2);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Velocity(Vec2);

fn components(number: usize) -> (Position, Velocity) {
    (Position(Vec2::splat(number as f32)), Velocity(Vec2::ONE))
}

fn ours() -> (World, Vec<Entity>) {
    let mut registry = Registry::new();
    registry.component::<Position>("position").component::<Velocity>("velocity");
    let world = World::new(&registry, &Budget::for_entities(ENTITIES)).unwrap();
    let entities = (0..ENTITIES).map(|number| world.spawn(components(number)).unwrap()).collect();
    (world, entities)
}

fn theirs() -> (hecs::World, Vec<hecs::Entity>) {
    let mut world = hecs::World::new();
    let entities = (0..ENTITIES).map(|number| world.spawn(components(number))).collect();
    (world, entities)
}

fn picks() -> Vec<usize> {
    let mut rng = fastrand::Rng::with_seed(2);
    (0..10_000).map(|_| rng.usize(..ENTITIES)).collect()
}

pub fn churn() -> Race {
    let ((world, mut entities), picked) = (ours(), picks());
    let ours = Contender::new("Brimful", move || {
        for &pick in &picked {
            assert!(world.despawn(entities[pick]));
            entities[pick] = world.spawn(components(pick)).unwrap();
        }
    });
    let ((mut world, mut entities), picked) = (theirs(), picks());
    let peer = Contender::new("hecs", move || {
        for &pick in &picked {
            world.despawn(entities[pick]).unwrap();
            entities[pick] = world.spawn(components(pick));
        }
    });
    Race { ours, peers: vec![peer] }
}

pub fn by_handle() -> Race {
    let (world, entities) = ours();
    let handles = Vec::from_iter(picks().into_iter().map(|pick| entities[pick]));
    let ours = move || {
        handles
            .iter()
            .map(|&entity| u64::from(world.get::<Position>(entity).unwrap().0.x.to_bits()))
            .sum::<u64>()
    };
    let (world, entities) = theirs();
    let handles = Vec::from_iter(picks().into_iter().map(|pick| entities[pick]));
    let peer = move || {
        handles
            .iter()
            .map(|&entity| u64::from(world.get::<&Position>(entity).unwrap().0.x.to_bits()))
            .sum::<u64>()
    };
    assert_eq!(ours(), peer());
    Race { ours: Contender::new("Brimful", ours), peers: vec![Contender::new("hecs", peer)] }
}

fn advance((position, velocity): (&mut Position, &Velocity)) {
    position.0 += velocity.0;
}

/// hecs may use whichever kind of loop is faster.
fn query(advance_all: fn(&mut World)) -> Race {
    let (mut world, entities) = ours();
    advance_all(&mut world);
    let advanced = Vec::from_iter(entities.iter().map(|&entity| world.get::<Position>(entity).unwrap().0));
    let peer = |name, advance_all: fn(&mut hecs::World)| {
        let (mut world, _) = theirs();
        advance_all(&mut world);
        assert!(world.query_mut::<&Position>().into_iter().map(|position| &position.0).eq(&advanced));
        Contender::new(name, move || advance_all(&mut world))
    };
    let peers = vec![
        peer("hecs, for_each", |world| {
            world.query_mut::<(&mut Position, &Velocity)>().into_iter().for_each(advance)
        }),
        peer("hecs, for loop", |world| {
            for item in world.query_mut::<(&mut Position, &Velocity)>() {
                advance(item);
            }
        }),
    ];
    Race { ours: Contender::new("Brimful", move || advance_all(&mut world)), peers }
}

pub fn folded_query() -> Race {
    query(|world| world.query_mut::<(&mut Position, &Velocity)>().for_each(advance))
}

pub fn looped_query() -> Race {
    query(|world| {
        for item in world.query_mut::<(&mut Position, &Velocity)>() {
            advance(item);
        }
    })
}
