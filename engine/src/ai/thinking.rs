//! One tick of every brain: look, change state, and hand the state's aim to the legs or the wings.

use super::brain::{Plan, Progress};
use super::figure::Figure;
use super::flying::Planner;
use super::{Brain, Mind, Pathing, Signal, StateChanged};
use crate::TICK_SECONDS;
use crate::assets::machine::{Behavior, Machine, State, Transition};
use crate::assets::{Assets, ClipName, Name, Named};
use crate::debug::Warnings;
use crate::graphics::Sprite;
use crate::graphics::animation::Animator;
use crate::json::suggest;
use crate::memory::Arena;
use crate::physics::{Body, BodyKind, Filter, RayHit};
use crate::tiles::Terrain;
use crate::world::{Entity, World, ticks_in};
use glam::Vec2;

/// What brains use of the rest of the engine.
pub(crate) struct Surroundings<'a> {
    pub world: &'a World,
    pub assets: &'a Assets,
    pub warnings: &'a Warnings,
    pub frame: &'a Arena,
    pub raycast: &'a dyn Fn(Vec2, Vec2, Filter) -> Option<RayHit>,
    pub animate: &'a dyn Fn(Entity, ClipName),
}

/// Where a behaviour wants to go in this tick.
#[derive(Clone, Copy)]
pub(super) enum Aim {
    Stay,
    /// The way that it faces.
    Onward,
    /// A place, and how near is near enough.
    Toward(Vec2, f32),
    /// A threat, and how far is far enough.
    Away(Vec2, f32),
}

/// One brain during its turn.
pub(super) struct Actor<'a> {
    pub around: &'a Surroundings<'a>,
    pub brain: &'a mut Brain,
    pub figure: Figure,
}

pub(crate) fn think(around: &Surroundings<'_>) {
    let world = around.world;
    let (mut brains, mut pathing) = (world.query::<(Entity, &mut Brain)>(), world.state_mut::<Pathing>());
    if brains.iter().next().is_none() {
        return;
    }
    let terrain = Terrain::new(world, around.assets);
    let (mut planner, mut named) = (Planner::new(&terrain, around.frame, *pathing), (Name::NONE, None));
    // Brains take turns from the first that the last tick had no searching left for.
    for is_first_part in [true, false] {
        let in_part = |(entity, _): &(Entity, _)| (entity.slot() >= pathing.turn as usize) == is_first_part;
        for (entity, brain) in brains.iter().filter(in_part) {
            if named.0 != brain.target {
                named = (brain.target, world.find(brain.target).filter(|_| !brain.target.is_none()));
            }
            let target = Some(brain.target_entity).filter(|&target| world.contains(target)).or(named.1);
            Actor { around, brain, figure: Figure::of(world, entity) }.take_turn(target, &mut planner);
        }
    }
    *pathing = planner.finish();
}

impl Actor<'_> {
    fn take_turn(&mut self, target: Option<Entity>, planner: &mut Planner<'_>) {
        let Surroundings { world, assets, warnings, .. } = *self.around;
        let home = *self.brain.mind.home.get_or_insert(self.figure.center);
        let (state, target) = match assets.machine(self.brain.machine) {
            Some(machine) => {
                let target = target.map(|target| Figure::of(world, target));
                (self.decide(machine, target), target)
            }
            None if self.brain.machine.is_none() => (&State::PATROL, None),
            None => return warnings.missing(Named::from(self.brain.machine), assets),
        };
        self.brain.mind.ticks_in_state = self.brain.mind.ticks_in_state.saturating_add(1);

        let aim = match (state.behavior(), target) {
            (Behavior::Own, _) => return,
            (Behavior::Patrol, _) => self.patrol(home),
            (Behavior::Chase, Some(target)) => {
                Aim::Toward(target.center, state.distance.get().unwrap_or(0.0))
            }
            (Behavior::Flee, Some(target)) => {
                Aim::Away(target.center, state.distance.get().unwrap_or(f32::MAX))
            }
            (Behavior::Idle | Behavior::Chase | Behavior::Flee, _) => Aim::Stay,
        };
        let stride = state.speed.get().unwrap_or(self.brain.speed).max(0.0) * TICK_SECONDS;
        let body = world.get::<Body>(self.figure.entity).filter(|body| body.kind == BodyKind::Dynamic);
        self.brain.mind.progress = match body {
            Some(body) if body.gravity != Vec2::ZERO => self.walk(aim, stride, state, body),
            _ => self.fly(aim, stride, body, Some(planner).filter(|_| state.paths.is_on())),
        };
        self.brain.mind.must_turn |=
            state.behavior() == Behavior::Patrol && self.brain.mind.progress != Progress::Going;
        if let Some(mut sprite) = world.get_mut::<Sprite>(self.figure.entity)
            && self.brain.flip
            && self.brain.facing.x.abs() > 0.01
        {
            sprite.flip_x = self.brain.facing.x < 0.0;
        }
    }

    /// Where a patrol goes next. It pauses where it arrives or is stopped, and then turns.
    fn patrol(&mut self, home: Vec2) -> Aim {
        let brain = &mut *self.brain;
        if brain.mind.must_turn {
            brain.mind.ticks_paused = brain.mind.ticks_paused.saturating_add(1);
            if brain.mind.ticks_paused as f32 <= ticks_in(brain.pause) {
                return Aim::Stay;
            }
            brain.mind = Mind { must_turn: false, ticks_paused: 0, plan: Plan::default(), ..brain.mind };
            if brain.waypoints.is_empty() {
                brain.facing = -brain.facing;
            } else {
                brain.take_next_waypoint();
            }
        }
        if brain.waypoints.is_empty() { Aim::Onward } else { Aim::Toward(home + brain.waypoint(), 0.0) }
    }

    /// Takes at most one transition, and gives the state that it is then in.
    fn decide<'m>(&mut self, machine: Machine<'m>, target: Option<Figure>) -> &'m State {
        let sees = target.is_some_and(|target| self.sees(target));
        let mind = &mut self.brain.mind;
        (mind.sees, mind.ticks_unseen) = (sees, if sees { 0 } else { mind.ticks_unseen.saturating_add(1) });

        let mut state = self.asked_for(machine);
        if state.name != self.brain.mind.entered {
            self.enter(state);
        }
        let distance = target.map_or(f32::INFINITY, |target| target.center.distance(self.figure.center));
        if let Some((_, next)) =
            machine.ways_out(state).find(|(transition, _)| self.allows(transition, distance))
        {
            state = next;
            self.enter(state);
        }
        state
    }

    /// The state that the brain's own field names. An unknown one is logged, and changes nothing.
    fn asked_for<'m>(&mut self, machine: Machine<'m>) -> &'m State {
        let (asked, assets) = (self.brain.state, self.around.assets);
        let state = machine.state(asked).unwrap_or_else(|| {
            if !asked.is_none() {
                self.around.warnings.once((self.brain.machine.hash(), asked.hash()), |f| {
                    let (owner, text) =
                        (Named::from(self.brain.machine).describe(assets), assets.text(asked));
                    let known = machine.states.iter().filter_map(|state| assets.text(state.name));
                    match text {
                        Some(text) => write!(f, "the {owner} has no state {text:?}{}", suggest(text, known)),
                        None => write!(f, "code has set a state that the {owner} does not have"),
                    }
                });
            }
            machine.state(self.brain.mind.entered).unwrap_or(machine.start)
        });
        self.brain.state = state.name;
        state
    }

    fn enter(&mut self, state: &State) {
        let (entity, Mind { entered, home, leg, must_turn, sees, .. }) =
            (self.figure.entity, self.brain.mind);
        self.brain.state = state.name;
        self.brain.mind = Mind { entered: state.name, home, leg, must_turn, sees, ..Mind::default() };
        if !state.clip.is_none() {
            (self.around.animate)(entity, state.clip);
        }
        if !entered.is_none() {
            // A full queue is in the ledger.
            _ = self.around.world.send(StateChanged { entity, from: entered, to: state.name });
        }
    }

    fn allows(&self, transition: &Transition, distance: f32) -> bool {
        let (world, entity, mind) = (self.around.world, self.figure.entity, &self.brain.mind);
        let has_lasted = |ticks: u32, seconds: f32| ticks as f32 >= ticks_in(seconds);
        let signal = Signal { entity, name: transition.signal };
        transition.sees.allows(|| mind.sees)
            && transition
                .lost
                .get()
                .is_none_or(|seconds| !mind.sees && has_lasted(mind.ticks_unseen, seconds))
            && transition.near.get().is_none_or(|near| distance <= near)
            && transition.far.get().is_none_or(|far| distance > far)
            && transition.after.get().is_none_or(|seconds| has_lasted(mind.ticks_in_state, seconds))
            && transition.blocked.allows(|| mind.progress == Progress::Blocked)
            && transition.arrived.allows(|| mind.progress == Progress::Arrived)
            && transition
                .finished
                .allows(|| world.get::<Animator>(entity).is_some_and(|animator| animator.is_finished()))
            && (signal.name.is_none() || world.events::<Signal>().any(|sent| sent == signal))
    }

    fn sees(&self, target: Figure) -> bool {
        let Brain { sight, field_of_view, facing, opaque, .. } = *self.brain;
        let gap = target.center - self.figure.center;
        let is_in_view = || {
            field_of_view >= 360.0
                || gap == Vec2::ZERO
                || facing.angle_to(gap).abs() <= (field_of_view * 0.5).to_radians()
        };
        let is_hidden = || {
            let hit = (self.around.raycast)(
                self.figure.center,
                target.center,
                Filter::from(opaque).ignoring(self.figure.entity),
            );
            hit.is_some_and(|hit| self.around.world.lineage(hit.entity).all(|owner| owner != target.entity))
        };
        gap.length() <= sight && is_in_view() && !is_hidden()
    }
}
