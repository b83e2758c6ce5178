//! One tick's working copy of the colliders and dynamic bodies: read from the world, and written back.

use super::body::{Contacts, limited};
use super::figure::{Area, Figure, SLOP};
use super::layers::{LayerBits, Sieve};
use super::tree::Boxes;
use super::{Body, BodyKind, Collider, Placed};
use crate::TICK_SECONDS;
use crate::memory::{Arena, Shortfall};
use crate::world::{Entity, Parent, Transform, With, Without, World};
use glam::Vec2;

/// Stands for no part or mover. It is past the end of every list.
pub(super) const NONE: u32 = u32::MAX;

/// A solid whose transform is changed by no more than this in a tick, in pixels along each axis, carries and
/// pushes as a kinematic body does. A longer move is a jump.
const MAX_NUDGE: f32 = 16.0;

/// How far a body can stray from its straight path in one tick, in pixels, besides following the ground.
pub(super) const LEEWAY: f32 = 1.0;

/// A collider.
#[derive(Clone, Copy, Default)]
pub(super) struct Part {
    /// Where it is now. A part that no mover owns is at the end of its motion from the start.
    pub figure: Figure,
    /// How far it has come in this tick.
    pub motion: Vec2,
    pub entity: Entity,
    /// The entity with its body, or its own.
    pub owner: Entity,
    pub sieve: Sieve,
    pub mover: u32,
    /// The next part of the same mover.
    pub sibling: u32,
    pub trigger: bool,
    pub one_way: bool,
    /// Whether it is new, resized or was put where it is by something other than physics.
    pub jumped: bool,
}

impl Part {
    /// Whether their layers meet, and they belong to different bodies.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.sieve.meets(other.sieve) && self.owner != other.owner
    }
}

/// A dynamic body.
#[derive(Clone, Copy, Default)]
pub(super) struct Mover {
    pub body: Body,
    pub entity: Entity,
    /// How far it has come in this tick.
    pub shift: Vec2,
    /// The shifts within which the broad phase has looked for what it could meet.
    pub room: Area,
    /// The way out from among other dynamic bodies that it overlaps.
    pub crowding: Vec2,
    /// How much of the tick it has yet to move for.
    pub seconds_left: f32,
    pub first_part: u32,
    pub was_on_ground: bool,
    /// Whether a moving solid has shifted it, or had it trapped already.
    pub pressed: bool,
    /// Whether it may be inside a solid.
    pub suspect: bool,
}

impl Mover {
    /// Sets the room for its own motion, from where it is now.
    #[inline]
    pub fn plan(&mut self, steepest: &mut Steepest) {
        let path = self.body.velocity * TICK_SECONDS;
        let climb = if self.body.walks() { path.x.abs() * steepest.gradient(&self.body) } else { 0.0 };
        self.room =
            Area { min: self.shift, max: self.shift }.swept(path).grown(Vec2::new(0.0, climb) + LEEWAY);
    }
}

/// Remembers the trigonometry of the last `max_slope`, which most bodies share.
#[derive(Default)]
pub(super) struct Steepest(Option<(f32, [f32; 2])>);

impl Steepest {
    #[inline]
    fn of(&mut self, body: &Body) -> [f32; 2] {
        match self.0 {
            Some((degrees, known)) if degrees == body.max_slope => known,
            _ => {
                let up = libm::cosf(80f32.min(body.max_slope).max(0.0).to_radians()) - 1e-4;
                self.0.insert((body.max_slope, [up, libm::sqrtf(1.0 - up * up) / up])).1
            }
        }
    }

    /// Whether a surface is level enough to be the body's ground.
    #[inline]
    pub fn is_ground(&mut self, body: &Body, normal: Vec2) -> bool {
        -normal.y >= self.of(body)[0]
    }

    /// The most that its ground can rise for each pixel across.
    #[inline]
    pub fn gradient(&mut self, body: &Body) -> f32 {
        self.of(body)[1]
    }
}

/// Both lists are in the order of the entities' slots.
pub(super) struct Roster<'a> {
    pub parts: &'a mut [Part],
    pub movers: &'a mut [Mover],
}

impl<'a> Roster<'a> {
    pub fn read(world: &World, arena: &'a Arena, layers: &mut LayerBits) -> Result<Self, Shortfall> {
        let movers = read_movers(world, arena)?;
        let mut colliders =
            world.query::<(Entity, &Collider, Option<&Transform>, Option<&Body>, Option<&Parent>)>();
        let (mut len, mut cursor) = (0, 0);
        let parts = colliders.runs().filter_map(
            #[inline(always)]
            |(entity, collider, transform, body, parent)| {
                let (figure, owner, velocity) = match parent {
                    None => {
                        let figure =
                            collider.figure_at(transform.unwrap_or(&const { Transform::at(Vec2::ZERO) }))?;
                        (figure, entity, body.map_or(Vec2::ZERO, drift))
                    }
                    Some(_) => read_child(world, entity, collider)?,
                };
                while movers.get(cursor).is_some_and(|mover| mover.entity.slot() < entity.slot()) {
                    cursor += 1;
                }
                let index = if owner == entity {
                    cursor
                } else {
                    movers.partition_point(|mover| mover.entity.slot() < owner.slot())
                };
                let mover = movers.get_mut(index).filter(|mover| mover.entity == owner);

                let Collider { trigger, one_way, .. } = *collider;
                let sieve = layers.sieve(collider.layer, &collider.mask, trigger || mover.is_some());
                let mut part = Part {
                    figure,
                    entity,
                    owner,
                    sieve,
                    trigger,
                    one_way,
                    mover: NONE,
                    sibling: NONE,
                    ..Part::default()
                };
                if let Some(mover) = mover {
                    (part.mover, part.jumped) =
                        (index as u32, nudge(collider, &figure, SLOP / 4.0).is_none());
                    part.sibling = core::mem::replace(&mut mover.first_part, len);
                    mover.suspect |= part.jumped && !trigger;
                    mover.pressed &= !part.jumped || trigger;
                } else {
                    let path = velocity * TICK_SECONDS;
                    let nudge = if trigger { None } else { nudge(collider, &figure, MAX_NUDGE) };
                    (part.figure, part.motion) = (figure.shifted(path), path + nudge.unwrap_or_default());
                    part.jumped = nudge.is_none();
                }
                len += 1;
                Some(part)
            },
        );
        Ok(Self { parts: arena.collect(world.count_with::<Collider>(), parts)?, movers })
    }

    /// The indices of a mover's parts that can be stopped.
    #[inline]
    pub fn solid_parts(&self, mover: usize) -> impl Iterator<Item = usize> {
        let mut next = self.movers[mover].first_part as usize;
        let all = core::iter::from_fn(move || {
            let part = self.parts.get(next)?;
            Some((core::mem::replace(&mut next, part.sibling as usize), part.trigger))
        });
        all.filter_map(|(index, trigger)| (!trigger).then_some(index))
    }

    /// The part of an entity's collider.
    pub fn part_of(&self, entity: Entity) -> Option<&Part> {
        let index = self.parts.partition_point(|part| part.entity.slot() < entity.slot());
        self.parts.get(index).filter(|part| part.entity == entity)
    }

    /// Moves a mover and its parts.
    #[inline]
    pub fn shift(&mut self, mover: usize, by: Vec2) {
        let mover = &mut self.movers[mover];
        mover.shift += by;
        let mut next = mover.first_part;
        while let Some(part) = self.parts.get_mut(next as usize) {
            (part.figure.center, part.motion, next) = (part.figure.center + by, mover.shift, part.sibling);
        }
    }

    pub fn write(&self, world: &mut World) {
        let mut next = 0;
        world.query_mut::<(Entity, &mut Collider)>().for_each(|(entity, collider)| {
            let part = self.parts.get(next).filter(|part| part.entity == entity);
            next += usize::from(part.is_some());
            collider.placed = part.map_or(Placed::default(), |part| Placed::new(part.figure));
        });

        let settle = |body: &mut Body, mover: Option<&Mover>| match mover {
            Some(mover) => {
                (body.velocity, body.contacts) = (limited(mover.body.velocity), mover.body.contacts);
                body.drop_through = false;
                mover.shift
            }
            None => {
                (body.velocity, body.contacts) = (limited(body.velocity), Contacts::default());
                drift(body) * TICK_SECONDS
            }
        };
        let mut movers = self.movers.iter();
        let roots = world.query_mut::<(Entity, &mut Body, &mut Transform, Without<Parent>)>();
        roots.for_each(|(entity, body, transform, ())| {
            let mover = (body.kind == BodyKind::Dynamic).then(|| movers.find(|mover| mover.entity == entity));
            transform.position += settle(body, mover.flatten());
        });
        let mut movers = self.movers.iter();
        for (entity, body, parent, ()) in &mut world.query::<(Entity, &mut Body, &Parent, With<Transform>)>()
        {
            let mover = (body.kind == BodyKind::Dynamic).then(|| movers.find(|mover| mover.entity == entity));
            let shift = world.placement(parent.0).matrix2.inverse() * settle(body, mover.flatten());
            if let Some(mut transform) = world.get_mut::<Transform>(entity).filter(|_| shift.is_finite()) {
                transform.position += shift;
            }
        }
    }
}

/// The velocity of a body that nothing can stop.
#[inline]
fn drift(body: &Body) -> Vec2 {
    if body.kind == BodyKind::Kinematic { limited(body.velocity) } else { Vec2::ZERO }
}

/// The figure of a collider that has a parent, the entity that owns it, and how fast its ancestors drift.
#[inline(never)]
fn read_child(world: &World, entity: Entity, collider: &Collider) -> Option<(Figure, Entity, Vec2)> {
    let bodies = world.lineage(entity).filter_map(|one| Some((one, world.get::<Body>(one)?)));
    let (owner, velocity) = bodies.fold((None, Vec2::ZERO), |(owner, velocity), (one, body)| {
        (owner.or(Some(one)), velocity + drift(&body))
    });
    Some((collider.figure(&world.placement(entity))?, owner.unwrap_or(entity), velocity))
}

/// How far a collider is from where the last tick left it, if that is within `limit` and its size is the same.
#[inline]
fn nudge(collider: &Collider, figure: &Figure, limit: f32) -> Option<Vec2> {
    let before = collider.placed.figure()?;
    let growth = (before.half - figure.half).abs().element_sum() + (before.radius - figure.radius).abs();
    let nudge = figure.center - before.center;
    (growth < SLOP / 4.0 && nudge.abs().max_element() <= limit).then_some(nudge)
}

fn read_movers<'a>(world: &World, arena: &'a Arena) -> Result<&'a mut [Mover], Shortfall> {
    let is_dynamic = |body: &Body| body.kind == BodyKind::Dynamic;
    let count =
        world.query::<(&Body, With<Transform>)>().runs().filter(|(body, ())| is_dynamic(body)).count();
    if count == 0 {
        return Ok(&mut []);
    }
    let (mut bodies, mut steepest) = (world.query::<(Entity, &Body, With<Transform>)>(), Steepest::default());
    let movers = bodies.runs().filter(|(_, body, ())| is_dynamic(body)).map(|(entity, &body, ())| {
        let Contacts { crushed, sunk, .. } = body.contacts;
        let mut mover =
            Mover { body, entity, seconds_left: TICK_SECONDS, first_part: NONE, ..Mover::default() };
        (mover.was_on_ground, mover.pressed, mover.suspect) = (body.on_ground(), crushed, crushed || sunk);
        mover.body.accelerate();
        mover.plan(&mut steepest);
        mover
    });
    arena.collect(count, movers)
}

impl Boxes for Roster<'_> {
    fn count(&self) -> usize {
        self.parts.len()
    }

    /// Everywhere that a part has been or may go in this tick.
    #[inline]
    fn area(&self, index: usize) -> Area {
        let part = &self.parts[index];
        let start = part.figure.shifted(-part.motion).area();
        match self.movers.get(part.mover as usize) {
            Some(Mover { room, .. }) => {
                Area { min: start.min + room.min.min(Vec2::ZERO), max: start.max + room.max.max(Vec2::ZERO) }
            }
            None => start.swept(part.motion),
        }
    }

    #[inline]
    fn sieve(&self, index: usize) -> Sieve {
        self.parts[index].sieve
    }
}
