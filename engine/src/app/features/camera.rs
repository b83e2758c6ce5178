//! How a game reaches the camera.

use crate::app::{Context, Game, Phase};
use crate::graphics::{self, Camera, Projection, Shake, Shaking, Stage};
use crate::world::{Entity, Transform};
use glam::Vec2;

pub(super) fn register(game: &mut Game) {
    game.component::<Camera>("camera");
    game.system_in(Phase::Present, "camera", |cx| {
        graphics::move_cameras(cx, &cx.assets, cx.screen_size(), false)
    });
    game.prepare_scenes(|cx| graphics::move_cameras(cx, &cx.assets, cx.screen_size(), true));
    game.component::<Shake>("shake").state::<Shaking>("shaking");
    game.system_in(Phase::Present, "shake", |cx| graphics::run_shakes(cx));
    game.on_scene_start(|cx| *cx.state_mut() = Shaking::default());
}

impl Context {
    /// Moves an entity with no sweep across the screen, and cuts any camera that follows it.
    pub fn teleport(&self, entity: Entity, position: Vec2) {
        if let Some(mut transform) = self.get_mut::<Transform>(entity) {
            transform.position = position;
        }
        self.history.forget(entity);
        self.query::<&mut Camera>()
            .iter()
            .filter(|camera| camera.target() == Some(entity))
            .for_each(Camera::cut);
    }

    /// Shakes the view by `pixels`, dying away over `seconds`, unless it is already shaking harder.
    pub fn shake(&self, pixels: f32, seconds: f32) {
        self.state_mut::<Shaking>().start(Shake { pixels, seconds });
    }

    /// The point of the world at the middle of the pixel under the pointer.
    pub fn pointer_in_world(&self) -> Vec2 {
        self.projection().to_world(self.input().pointer() + 0.5)
    }

    /// The camera's view as the last tick left it, without any shake.
    pub fn projection(&self) -> Projection {
        graphics::steady_projection(Stage { world: &self.world, history: &self.history, blend: 1.0 })
    }
}
