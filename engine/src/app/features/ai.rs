//! How a game reaches state machines and path finding.

use crate::ai::{self, Brain, PathFinder, Pathing, Signal, StateChanged, Surroundings};
use crate::app::{Context, Game, Phase};
use crate::assets::Name;
use crate::memory::Shortfall;
use crate::physics::Filter;
use crate::tiles::Terrain;
use crate::world::Entity;
use glam::Vec2;

pub(super) fn register(game: &mut Game) {
    game.component::<Brain>("brain").state::<Pathing>("pathing");
    game.event::<Signal>("signal").event::<StateChanged>("state_changed");
    game.system_in(Phase::Simulate, "brains", think);
    game.system_in(Phase::Present, "brain outlines", outline);
}

fn outline(cx: &mut Context) {
    if cx.debug.shows_brains() {
        let view = [Vec2::ZERO, cx.screen_size()].map(|corner| cx.projection().to_world(corner));
        ai::outline_brains(cx, view, &cx.debug);
    }
}

fn think(cx: &mut Context) {
    // No system can keep anything in the arena past its own end.
    cx.frame.reset();
    ai::think(&Surroundings {
        world: cx,
        assets: &cx.assets,
        warnings: &cx.warnings,
        frame: &cx.frame,
        raycast: &|from, to, filter| cx.raycast(from, to, filter),
        animate: &|entity, clip| _ = cx.animate(entity, clip),
    });
}

impl Context {
    /// Tells an entity's brain something, for a transition's `signal`. It is heard once, when brains next run.
    pub fn signal(&self, entity: Entity, name: impl Into<Name>) {
        // A full queue is in the ledger.
        _ = self.send(Signal { entity, name: name.into() });
    }

    /// Whether no solid tile lies between two points. [`Context::raycast`] can take in colliders too.
    pub fn line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.raycast(from, to, Filter::TILES).is_none()
    }

    /// Makes a finder whose searches each reach at most `cells` cells, up to 32,768. Every cell takes 32 bytes of
    /// `memory.frame`, so make one finder for all of a system's searches.
    ///
    /// # Panics
    /// Inside a query that writes transforms. One that was made before the query works there.
    pub fn path_finder(&self, cells: u32) -> Result<PathFinder<'_>, Shortfall> {
        PathFinder::new(Terrain::new(self, &self.assets), &self.frame, cells)
            .inspect_err(|&shortfall| self.warnings.shortfall(shortfall, "finding a path"))
    }
}
