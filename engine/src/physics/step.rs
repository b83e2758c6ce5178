//! One tick of physics, and the sweep that each stage of it uses.
//!
//! Solids that move by themselves go first, and carry or push the bodies in their way. Then each dynamic body
//! sweeps along its own path, against the others where they now stand. Nothing ever moves without a sweep, so
//! nothing tunnels. Last, triggers compare what they touch with what they touched before.

use super::figure::{Figure, Impact, SLOP, Solid};
use super::layers::LayerBits;
use super::links::{Links, Meeting};
use super::roster::{LEEWAY, NONE, Part, Roster, Steepest};
use super::touches::{self, Finding, Touch};
use super::tree::Tree;
use super::{Collision, Tiles, triggers};
use crate::memory::{Arena, Buffer, Shortfall};
use crate::world::World;
use glam::Vec2;

/// What a sweep met.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub impact: Impact,
    /// The index of the part, or [`NONE`] for a tile.
    pub part: u32,
}

/// Where a sweep looks for colliders.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    /// Those near the mover's own path.
    Neighbors,
    /// The same, less the dynamic bodies that it already overlaps.
    Uncrowded,
    /// All of them, for a body that a moving solid takes off its path.
    Everything,
}

pub(super) struct Step<'a, 'w> {
    pub world: &'w World,
    pub tiles: Tiles<'w>,
    pub arena: &'a Arena,
    pub roster: Roster<'a>,
    pub tree: Tree<'a>,
    /// How far any part may be outside its box in the tree.
    pub slack: f32,
    /// The part whose turn it is to push. Moving solids from there on have not arrived, and stop nothing.
    pub pushing: usize,
    pub steepest: Steepest,
    pub collisions: Buffer<'a, Collision>,
    pub links: Links<'a>,
}

/// What a tick worked out, to be put in the world.
pub(crate) struct Outcome<'a> {
    roster: Roster<'a>,
    collisions: Buffer<'a, Collision>,
    touches: &'a mut [Finding],
    touched: &'a [Touch],
}

impl Outcome<'_> {
    pub fn apply(self, world: &mut World) {
        self.roster.write(world);
        triggers::announce(world, self.touched, self.touches);
        // A refusal is in the ledger, and is logged when the tick ends.
        let _ = self.collisions.iter().try_for_each(|&collision| world.send(collision));
    }
}

/// Works out a tick without changing the world, so that a shortfall leaves all as it was.
pub(crate) fn simulate<'a>(
    world: &World,
    tiles: Tiles<'_>,
    arena: &'a Arena,
    layers: &mut LayerBits,
) -> Result<Outcome<'a>, Shortfall> {
    let roster = Roster::read(world, arena, layers)?;
    let mut step = Step {
        world,
        tiles,
        arena,
        tree: Tree::new(arena, &roster)?,
        roster,
        slack: 0.0,
        pushing: 0,
        steepest: Steepest::default(),
        collisions: Buffer::new(arena),
        links: Links::default(),
    };
    step.follow_solids()?;
    step.free_sunk_bodies();
    if step.slack > 0.0 {
        step.roster.movers.iter_mut().for_each(|mover| mover.plan(&mut step.steepest));
        step.tree.refit(&step.roster);
    }
    let mut trigger_pairs = step.find_pairs()?;
    step.move_bodies()?;
    let touched = triggers::touched(world, arena)?;
    let touches = touches::find(step.roster.parts, &mut trigger_pairs, tiles, arena)?;
    Ok(Outcome { roster: step.roster, collisions: step.collisions, touches, touched })
}

impl<'a> Step<'a, '_> {
    /// Links each mover to the solids near its path, and gives the pairs that have a trigger.
    fn find_pairs(&mut self) -> Result<Buffer<'a, [u32; 2]>, Shortfall> {
        let Roster { parts, movers } = &mut self.roster;
        let (mut trigger_pairs, mut meetings) = (Buffer::new(self.arena), Buffer::new(self.arena));
        self.tree.pairs(|batch| {
            for &[a, b] in batch {
                let (first, second) = (&parts[a as usize], &parts[b as usize]);
                if !first.meets(second) {
                    continue;
                }
                if first.trigger || second.trigger {
                    trigger_pairs.push([a, b])?;
                    continue;
                }
                meetings.push(Meeting { parts: [a, b], movers: [first.mover, second.mover] })?;
                if first.mover != NONE && second.mover != NONE && !first.one_way && !second.one_way {
                    let gap = second.figure.gap(&first.figure, Vec2::ZERO);
                    if gap.distance < -SLOP {
                        let apart = gap.normal * (-0.5 * gap.distance).min(LEEWAY);
                        movers[first.mover as usize].crowding += apart;
                        movers[second.mover as usize].crowding -= apart;
                    }
                }
            }
            Ok(())
        })?;
        self.links = Links::new(self.arena, movers.len(), &meetings)?;
        Ok(trigger_pairs)
    }

    /// Gives each solid that `own` meets and that may touch `figure` on its way along `path`.
    pub fn solids_near(&self, own: &Part, figure: &Figure, path: Vec2, mut each: impl FnMut(usize, &Part)) {
        let area = figure.area().swept(path).grown(Vec2::splat(self.slack + SLOP));
        self.tree.near(area, own.sieve, |index| {
            let other = &self.roster.parts[index];
            if !other.trigger && own.meets(other) {
                each(index, other);
            }
        });
    }

    /// The first thing that a mover would meet along `path`.
    #[inline]
    pub fn sweep(&self, mover: usize, path: Vec2, among: Among) -> Option<Hit> {
        let (Roster { parts, movers }, mut first) = (&self.roster, None::<Hit>);
        let dropping = movers[mover].body.drop_through;
        let mut offer = |impact: Option<Impact>, part: usize| {
            if let Some(impact) = impact
                && first.is_none_or(|first| impact.order < first.impact.order)
            {
                first = Some(Hit { impact, part: part as u32 });
            }
        };
        let against = |own: &Part, other: &Part| {
            other.figure.cast(&own.figure, path, SLOP).filter(|impact| {
                let under = Impact { normal: -impact.normal, ..*impact };
                (!other.one_way || !dropping && impact.is_from_above())
                    && (!own.one_way || other.mover == NONE || under.is_from_above())
                    && !(among == Among::Uncrowded
                        && other.mover != NONE
                        && other.figure.overlaps(&own.figure))
            })
        };
        if self.tiles.0.is_some() || among == Among::Everything {
            for own in self.roster.solid_parts(mover).map(|own| &parts[own]) {
                if own.sieve.meets_tiles() {
                    offer(self.tiles.cast(&own.figure, path, SLOP, !dropping), NONE as usize);
                }
                if among == Among::Everything {
                    self.solids_near(own, &own.figure, path, |index, other| {
                        if index < self.pushing || other.mover != NONE || other.motion == Vec2::ZERO {
                            offer(against(own, other), index);
                        }
                    });
                }
            }
        }
        for link in self.links.of(mover..mover + 1) {
            offer(against(&parts[link.own as usize], &parts[link.other as usize]), link.other as usize);
        }
        first
    }
}
