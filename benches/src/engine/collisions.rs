//! 10,000 moving circles and every pair that overlaps: a whole tick of the engine, with its enter and exit
//! events, against rapier2d's collision pipeline alone.

use crate::games::{Folder, assert_had_room};
use crate::{Contender, Race};
use brimful_engine::physics::Shape;
use brimful_engine::prelude::*;
use brimful_host::Console;
use rapier2d::prelude as rapier;
use serde_json::json;
use std::collections::BTreeSet;

const CIRCLES: usize = 10_000;
const RADIUS: f32 = 4.0;

/// A run goes this many ticks out and as many back, since rapier spreads the upkeep of its tree over several.
const TICKS_EACH_WAY: u32 = 8;

/// Positions and velocities, with 20 by 20 pixels of room for each, so that about two in five touch another.
pub fn circles(count: usize) -> impl Iterator<Item = (Vec2, Vec2)> {
    let (mut rng, side) = (fastrand::Rng::with_seed(4), (count as f32).sqrt() * 20.0);
    let mut point = move || vec2(rng.f32(), rng.f32());
    (0..count).map(move |_| (point() * side, (point() - 0.5) * 240.0))
}

trait Detector {
    fn tick(&mut self);

    fn turn_back(&mut self);

    /// The numbers of the circles that overlap, the lower first.
    fn pairs(&mut self) -> BTreeSet<[u32; 2]>;
}

impl Detector for Console {
    fn tick(&mut self) {
        self.run(1);
    }

    fn turn_back(&mut self) {
        self.context().query_mut::<&mut Body>().for_each(|body| body.velocity *= -1.0);
    }

    fn pairs(&mut self) -> BTreeSet<[u32; 2]> {
        assert_had_room(self);
        let cx = &*self.context();
        let pairs_of =
            |one: Entity| cx.touching(one).map(move |other| [one, other].map(|circle| circle.creation() - 1));
        cx.query::<Entity>().iter().flat_map(pairs_of).filter(|[one, other]| one < other).collect()
    }
}

fn ours() -> Console {
    let events = json!({"trigger_pairs": CIRCLES, "trigger_enter": CIRCLES, "trigger_exit": CIRCLES});
    let mut console =
        Folder::new([480, 270], json!({"entities": CIRCLES, "frame": "8 MiB", "events": events}))
            .boot(|_| {});
    let collider = Collider { trigger: true, ..Collider::new(Shape::Circle(RADIUS)) };
    for (position, velocity) in circles(CIRCLES) {
        console
            .context()
            .world
            .spawn((Transform::at(position), Body::kinematic(velocity), collider))
            .expect("room");
    }
    console
}

#[derive(Default)]
struct Rapier {
    pipeline: rapier::CollisionPipeline,
    islands: rapier::IslandManager,
    broad: rapier::BroadPhaseBvh,
    narrow: rapier::NarrowPhase,
    bodies: rapier::RigidBodySet,
    colliders: rapier::ColliderSet,
    /// How far each collider goes in a tick.
    steps: Vec<(rapier::ColliderHandle, rapier::Vector)>,
}

impl Rapier {
    /// Sensors with no bodies, which is the least that rapier can be asked for. The scale decides how far a
    /// collider can go before its leaf in the tree has to move.
    fn new(pixels_a_metre: f32) -> Self {
        let (mut rapier, metres) =
            (Self::default(), |pixels: Vec2| (pixels / pixels_a_metre).to_array().into());
        for (position, velocity) in circles(CIRCLES) {
            let ball = rapier::ColliderBuilder::ball(RADIUS / pixels_a_metre).translation(metres(position));
            let sensor = ball.sensor(true).active_collision_types(rapier::ActiveCollisionTypes::all());
            rapier.steps.push((rapier.colliders.insert(sensor), metres(velocity * TICK_SECONDS)));
        }
        rapier
    }
}

impl Detector for Rapier {
    fn tick(&mut self) {
        let Self { pipeline, islands, broad, narrow, bodies, colliders, steps } = self;
        for &(handle, step) in &*steps {
            let collider = &mut colliders[handle];
            collider.set_translation(collider.translation() + step);
        }
        pipeline.step(0.0, islands, broad, narrow, bodies, colliders, &(), &());
    }

    fn turn_back(&mut self) {
        self.steps.iter_mut().for_each(|(_, step)| *step *= -1.0);
    }

    fn pairs(&mut self) -> BTreeSet<[u32; 2]> {
        let overlapping = self.narrow.intersection_pairs().filter(|&(.., overlap)| overlap);
        let numbers = overlapping.map(|(one, other, _)| [one, other].map(|handle| handle.into_raw_parts().0));
        numbers.map(|[one, other]| [one.min(other), one.max(other)]).collect()
    }
}

fn there_and_back(detector: &mut impl Detector) {
    for _ in 0..2 {
        (0..TICKS_EACH_WAY).for_each(|_| detector.tick());
        detector.turn_back();
    }
}

fn contender(name: &'static str, mut detector: impl Detector + 'static) -> (Contender, BTreeSet<[u32; 2]>) {
    there_and_back(&mut detector);
    let pairs = detector.pairs();
    let mut whole = Contender::long(name, move || there_and_back(&mut detector));
    (Contender { name, run: Box::new(move || (whole.run)() / (2 * TICKS_EACH_WAY)) }, pairs)
}

pub fn race() -> Race {
    let (ours, our_pairs) = contender("Brimful", ours());
    let scales = [("rapier2d, 20 px/m", 20.0), ("rapier2d, 80 px/m", 80.0), ("rapier2d, 200 px/m", 200.0)];
    let peers = scales.map(|(name, scale)| {
        let (peer, pairs) = contender(name, Rapier::new(scale));
        // Brimful also finds circles that grazed each other between two ticks.
        let strays = pairs.symmetric_difference(&our_pairs).count();
        assert!(strays < pairs.len() / 50, "{name} differs on {strays} of {} pairs", pairs.len());
        peer
    });
    Race { ours, peers: peers.into() }
}
