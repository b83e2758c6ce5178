//! What a draw function is given: the world, to read and not to change.

use crate::assets::{Assets, Name, SceneRef};
use crate::graphics::Stage;
use crate::input::Input;
use crate::save::Slots;
use crate::world::{Component, Entity, QueryBorrow, ReadOnly, Ref};
use glam::Vec2;

/// One scene as it is being drawn. Queries see that scene's entities.
pub struct View<'a> {
    pub(super) stage: Stage<'a>,
    pub(super) assets: &'a Assets,
    pub(super) scene: SceneRef,
    pub(super) slots: &'a Slots,
    pub(super) input: Input<'a>,
}

impl View<'_> {
    /// The scene that is being drawn, which may be below the top one.
    pub fn scene(&self) -> SceneRef {
        self.scene
    }

    /// As [`World::query`](crate::world::World::query).
    #[track_caller]
    pub fn query<Q: ReadOnly>(&self) -> QueryBorrow<'_, Q> {
        self.stage.world.query()
    }

    /// A copy of an entity's component.
    #[track_caller]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<T> {
        self.stage.world.get(entity)
    }

    /// The entity of this scene with the given name.
    pub fn find(&self, name: impl Into<Name>) -> Option<Entity> {
        self.stage.world.find(name)
    }

    /// As [`World::first`](crate::world::World::first).
    #[track_caller]
    pub fn first<T: Component>(&self) -> Option<(Entity, T)> {
        self.stage.world.first()
    }

    /// The game's one `T`.
    #[track_caller]
    pub fn state<T: Component>(&self) -> Ref<'_, T> {
        self.stage.world.state()
    }

    /// Where an entity's sprite is drawn in this frame, which may be between two ticks.
    pub fn position(&self, entity: Entity) -> Vec2 {
        self.stage.placement(entity).translation
    }

    /// The first player's input during the last tick, and their bindings.
    pub fn input(&self) -> Input<'_> {
        self.input
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.state::<super::features::Clock>().ticks
    }

    /// How far this frame is from the state before the last tick (0) to the state after it (1).
    pub fn blend(&self) -> f32 {
        self.stage.blend
    }

    /// What the scenes on the stack have loaded.
    pub fn assets(&self) -> &Assets {
        self.assets
    }
}
