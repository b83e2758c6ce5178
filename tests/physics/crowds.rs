//! Questions about many colliders, which the engine answers from indices.

use super::*;
use brimful_engine::physics::{Collider, Filter, RayHit, Shape, TriggerEnter, TriggerExit};
use brimful_engine::world::Random;
use brimful_host::gather_faults;
use brimful_testkit::heap_calls_in;

const SIDE: f32 = 300.0;

fn roomy() -> Console {
    let events = json!({"trigger_pairs": 9000, "trigger_enter": 9000, "trigger_exit": 9000});
    fixture([]).config("memory", json!({"entities": 600, "frame": "2 MiB", "events": events})).boot()
}

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len() as u32) as usize]
}

/// Mostly in one square, and on a lattice so that there are dead heats.
fn place(random: &mut Random) -> Vec2 {
    let spread = pick(random, &[SIDE, SIDE, SIDE, SIDE, SIDE, 20.0, 70_000.0, 5e8]);
    (vec2(random.between(-spread..spread), random.between(-spread..spread)) / 4.0).round() * 4.0
}

fn shape(random: &mut Random) -> Shape {
    let size = pick(random, &[4.0, 8.0, 8.0, 16.0, 16.0, 70.0, 900.0]);
    pick(random, &[Shape::Circle(size / 4.0), Shape::Box(vec2(size, 8.0)), Shape::Box(vec2(4.0, size))])
}

/// A game whose colliders are changed and asked about at random.
struct Crowd {
    game: Console,
    random: Random,
    entities: Vec<Entity>,
}

impl Crowd {
    fn new(seed: u64) -> Self {
        let mut crowd = Self { game: roomy(), random: Random::new(seed), entities: Vec::new() };
        (0..200).for_each(|_| crowd.spawn());
        crowd
    }

    fn spawn(&mut self) {
        let (cx, random) = (self.game.context(), &mut self.random);
        let collider = Collider { layer: pick(random, &["a", "b"]).into(), ..Collider::new(shape(random)) };
        let entity = cx.world.spawn((Transform::at(place(random)), collider)).unwrap();
        if random.chance(0.1) && !self.entities.is_empty() {
            cx.insert(entity, Parent(pick(random, &self.entities))).unwrap();
        }
        self.entities.push(entity);
    }

    fn change(&mut self) {
        let (cx, random) = (self.game.context(), &mut self.random);
        let entity = pick(random, &self.entities);
        match random.below(60) {
            0..4 => self.spawn(),
            4..6 => _ = cx.despawn(entity),
            6..16 => _ = cx.get_mut::<Transform>(entity).map(|mut one| one.position = place(random)),
            16..19 => _ = cx.get_mut::<Collider>(entity).map(|mut one| one.shape = shape(random)),
            19..21 => _ = cx.insert(entity, Transform::at(place(random))),
            21 => _ = cx.remove::<Transform>(entity),
            22 => _ = cx.remove::<Parent>(entity),
            23 => cx.query_mut::<&mut Transform>().for_each(|one| one.position.x += 40.0),
            24 => _ = self.game.run(1),
            _ => {}
        }
    }

    /// With `afresh`, any index is thrown away before each question, so that every collider is looked at.
    fn ask(&mut self, afresh: bool) -> (Option<RayHit>, Vec<Entity>) {
        let (cx, random) = (&*self.game.context(), &mut self.random);
        let forget = || drop(afresh.then(|| cx.query::<&mut Collider>()));
        let filter = [Filter::SOLIDS, "a".into(), Filter::SOLIDS.ignoring(pick(random, &self.entities))];
        let (filter, from, aim) = (pick(random, &filter), place(random), place(random));
        let to = pick(random, &[aim, aim.with_x(from.x), aim.with_y(from.y), from + aim / 8.0]);
        let writing =
            random.chance(0.1).then(|| cx.get_mut::<Transform>(pick(random, &self.entities))).flatten();
        forget();
        let hit = cx.raycast(from, to, filter);
        forget();
        let mut found = Vec::new();
        for entity in cx.overlaps(from, shape(random), filter) {
            found.push(entity);
            // What is moved into the shape is found too, if its turn is yet to come.
            if writing.is_none() && random.chance(0.02) {
                let moved = cx.get_mut::<Transform>(pick(random, &self.entities));
                moved.into_iter().for_each(|mut one| one.position = from);
            }
        }
        forget();
        found.extend(cx.overlaps(from, Shape::Circle(pick(random, &[9.0, 40.0, 170.0, 1e6])), filter));
        (hit, found)
    }
}

#[test]
fn rays_and_overlaps_follow_every_change_as_if_they_looked_at_every_collider() {
    let (mut hits, mut found) = (0, 0);
    for seed in 0..3 {
        let (mut indexed, mut plain) = (Crowd::new(seed), Crowd::new(seed));
        for step in 0..400 {
            indexed.change();
            plain.change();
            let answer = indexed.ask(false);
            assert_eq!(answer, plain.ask(true), "seed {seed}, step {step}");
            (hits, found) = (hits + usize::from(answer.0.is_some()), found + answer.1.len());
        }
    }
    assert!(hits > 300 && found > 10_000, "{hits} hits and {found} overlaps");
}

#[test]
fn overlaps_follow_a_restored_snapshot_and_make_no_heap_call() {
    let mut game = Crowd::new(1).game;
    let counts = |game: &mut Console| -> [usize; 12] {
        let area = |step: usize| vec2(step as f32 * 40.0 - 240.0, 0.0);
        std::array::from_fn(|step| {
            game.context().overlaps(area(step), Shape::Circle(50.0), Filter::SOLIDS).count()
        })
    };
    let (snapshot, before) = (game.engine.new_snapshot().unwrap(), counts(&mut game));
    game.context().query_mut::<&mut Transform>().for_each(|one| one.position.y += 2000.0);
    assert_eq!(heap_calls_in(|| assert_ne!(counts(&mut game), before)), 0);
    gather_faults(|faults| game.engine.restore(&snapshot, &mut game.target, faults)).unwrap();
    assert_eq!(counts(&mut game), before);
}

#[test]
fn what_triggers_touch_is_what_their_events_say_and_those_come_oldest_first() {
    let (mut game, mut random) = (roomy(), Random::new(2));
    let (mut entities, mut inside) = (Vec::new(), Vec::new());
    let ages = |&(trigger, other): &(Entity, Entity)| (trigger.creation(), other.creation());
    for tick in 0..25 {
        let cx = game.context();
        // Slots are reused, so the order of age is not that of the slots.
        entities.retain(|&entity| !(random.chance(0.1) && cx.despawn(entity)));
        while entities.len() < 150 {
            // In the later ticks, some triggers are large enough to hold dozens.
            let radius = if tick > 12 && random.chance(0.1) { 90.0 } else { 7.0 };
            let collider = Collider { trigger: random.chance(0.7), ..Collider::new(Shape::Circle(radius)) };
            let [position, velocity] =
                [(); 2].map(|()| vec2(random.between(0.0..SIDE), random.between(0.0..SIDE)));
            entities.push(
                cx.world
                    .spawn((Transform::at(position), Body::kinematic(velocity - SIDE / 2.0), collider))
                    .unwrap(),
            );
        }
        game.run(1);
        let cx = game.context();
        let exits = Vec::from_iter(cx.events().map(|TriggerExit { trigger, other }| (trigger, other)));
        let entries = Vec::from_iter(cx.events().map(|TriggerEnter { trigger, other }| (trigger, other)));
        assert!(!entries.is_empty() && entries.is_sorted_by_key(ages) && exits.is_sorted_by_key(ages));
        inside.retain(|pair| !exits.contains(pair));
        inside.sort_by_key(ages);
        inside.extend(entries);
        for &trigger in &entities {
            let expected = inside.iter().filter(|pair| pair.0 == trigger).map(|pair| pair.1);
            assert_eq!(Vec::from_iter(cx.touching(trigger)), Vec::from_iter(expected), "tick {tick}");
        }
    }
}
