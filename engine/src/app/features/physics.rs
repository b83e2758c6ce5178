//! How a game reaches physics.

use crate::app::{Context, Game, Phase};
use crate::assets::Assets;
use crate::graphics::{self, Canvas, Space, Stage};
use crate::physics::{
    self, Body, Collider, Collision, Filter, LayerBits, MAX_LAYERS, RayHit, Shape, Tiles, Touch,
    TriggerEnter, TriggerExit,
};
use crate::tiles::Terrain;
use crate::world::{Entity, World};
use glam::Vec2;

pub(super) fn register(game: &mut Game) {
    game.component::<Collider>("collider").component::<Body>("body");
    game.event::<TriggerEnter>("trigger_enter").event::<TriggerExit>("trigger_exit");
    game.event::<Collision>("collision").event::<Touch>("trigger_pairs");
    game.system_in(Phase::Simulate, "physics", step);
}

fn step(cx: &mut Context) {
    let Context { world, assets, frame, warnings, .. } = cx;
    // No system can keep anything in the arena past its own end, so physics may have all of it.
    frame.reset();
    let mut layers = LayerBits::new();
    match with_tiles(world, assets, |tiles| physics::simulate(world, tiles, frame, &mut layers)) {
        Ok(outcome) => outcome.apply(world),
        Err(shortfall) => warnings.shortfall(shortfall, "moving bodies"),
    }
    frame.reset();
    if let Some(layer) = layers.surplus {
        warnings.once("layers", |f| {
            let name = assets.text(layer).unwrap_or_default();
            write!(
                f,
                "the layer {name:?} meets nothing: a scene can use {MAX_LAYERS} layers, \"tiles\" included"
            )
        });
    }
}

/// Draws the top scene's colliders, after everything else.
pub(in crate::app) fn paint_outlines(canvas: &mut Canvas<'_>, stage: Stage<'_>, assets: &Assets) {
    let camera = graphics::projection(stage);
    let view = [Vec2::ZERO, canvas.size()].map(|corner| camera.to_world(corner));
    canvas.space(Space::World).layer(i16::MAX);
    with_tiles(stage.world, assets, |tiles| {
        physics::outline(stage.world, tiles, view, |outline, color| canvas.spare_outline(outline, color));
    });
}

pub(super) fn with_tiles<R>(world: &World, assets: &Assets, work: impl FnOnce(Tiles<'_>) -> R) -> R {
    let terrain = Terrain::new(world, assets);
    let obstacles = |min, max, each: &mut dyn FnMut(_)| terrain.obstacles(min, max, each);
    work(Tiles((!terrain.maps().is_empty()).then_some(&obstacles)))
}

/// These work inside any query that does not write [`Collider`]. Inside one that writes transforms, they see
/// colliders where physics last left them.
impl Context {
    /// The first tile or collider on the line from `from` to `to`. The ray leaves any collider that it starts in,
    /// and meets one-way platforms only from above.
    pub fn raycast(&self, from: Vec2, to: Vec2, filter: impl Into<Filter>) -> Option<RayHit> {
        with_tiles(self, &self.assets, |tiles| {
            physics::raycast(self, &self.finder, tiles, from, to, filter.into())
        })
    }

    /// Each entity whose collider overlaps `shape` at `center`, after [`Entity::NONE`] if any tile does.
    pub fn overlaps(
        &self,
        center: Vec2,
        shape: Shape,
        filter: impl Into<Filter>,
    ) -> impl Iterator<Item = Entity> {
        with_tiles(self, &self.assets, |tiles| {
            physics::overlaps(self, &self.finder, tiles, center, shape, filter.into())
        })
    }

    /// Each entity that has entered `trigger` and not yet left it.
    pub fn touching(&self, trigger: Entity) -> impl Iterator<Item = Entity> {
        self.touches.touching(self, trigger)
    }
}
