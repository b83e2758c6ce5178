//! How a game reaches physics.

use crate::app::{Context, Game};
use crate::physics::{
    self, Body, Collider, Collision, Filter, RayHit, Shape, Tiles, TriggerEnter, TriggerExit,
};
use crate::tiles::Terrain;
use crate::world::Entity;
use glam::Vec2;

pub(super) fn register(game: &mut Game) {
    game.component::<Collider>("collider").component::<Body>("body");
    game.event::<TriggerEnter>("trigger_enter").event::<TriggerExit>("trigger_exit");
    game.event::<Collision>("collision");
}

/// These work inside any query that does not write [`Collider`]. Inside one that writes transforms, they see
/// colliders where physics last left them.
impl Context {
    /// The first tile or collider on the line from `from` to `to`. The ray leaves any collider that it starts in,
    /// and meets one-way platforms only from above.
    pub fn raycast(&self, from: Vec2, to: Vec2, filter: impl Into<Filter>) -> Option<RayHit> {
        self.with_tiles(|tiles| physics::raycast(self, tiles, from, to, filter.into()))
    }

    /// Each entity whose collider overlaps `shape` at `center`, after [`Entity::NONE`] if any tile does.
    pub fn overlaps(
        &self,
        center: Vec2,
        shape: Shape,
        filter: impl Into<Filter>,
    ) -> impl Iterator<Item = Entity> {
        self.with_tiles(|tiles| physics::overlaps(self, tiles, center, shape, filter.into()))
    }

    fn with_tiles<R>(&self, work: impl FnOnce(Tiles<'_>) -> R) -> R {
        let terrain = Terrain::new(self, &self.assets);
        work(Tiles(Some(&|min, max, each| terrain.obstacles(min, max, each))))
    }
}
