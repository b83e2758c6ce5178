//! Changing scenes: what a system asks for, and how the engine carries it out between ticks.

use super::{Context, Engine};
use crate::assets::{Name, Named, SceneRef};
use crate::graphics::Camera;
use crate::json::{Failed, Faults};
use crate::platform::Files;
use crate::scene::{Change, Destination, Loader};

/// Each change happens when the tick ends, and only a tick's first request counts.
///
/// ```
/// # use brimful_engine::prelude::*;
/// # use brimful_testkit::Fixture;
/// # let mut console = Fixture::new(1, 1).file("scenes/pause.json", "{}").file("scenes/cave.json", "{}").boot();
/// console.context().replace_scene("cave");
/// console.run(1);
/// console.context().push_scene("pause");
/// console.context().restart("main"); // Too late for this tick.
/// console.run(1);
/// assert_eq!(console.context().scene(), SceneRef::new("pause"));
///
/// console.context().pop_scene();
/// console.run(1);
/// assert_eq!(console.context().scene(), SceneRef::new("cave"));
/// ```
impl Context {
    /// The top scene.
    pub fn scene(&self) -> SceneRef {
        self.scenes.scenes().last().map_or(SceneRef::NONE, |scene| scene.id)
    }

    /// The entry point at which the top scene was entered, if any.
    pub fn entry(&self) -> Name {
        self.scenes.scenes().last().map_or(Name::NONE, |scene| scene.entry)
    }

    /// Ends the top scene and loads another. Persistent entities and game state carry over.
    pub fn replace_scene<'n>(&self, scene: impl Into<Named<'n, SceneRef>>) {
        self.replace_scene_at(scene, Name::NONE);
    }

    /// As [`Context::replace_scene`], and moves every [`Traveler`](crate::Traveler) to the entity named `entry`.
    pub fn replace_scene_at<'n>(
        &self,
        scene: impl Into<Named<'n, SceneRef>>,
        entry: impl Into<Named<'n, Name>>,
    ) {
        self.request(Change::Replace(Destination::new(&self.assets, scene.into(), entry.into())));
    }

    /// Loads a scene on top of this one, which stands still until that is popped.
    pub fn push_scene<'n>(&self, scene: impl Into<Named<'n, SceneRef>>) {
        self.request(Change::Push(Destination::new(&self.assets, scene.into(), Name::NONE.into())));
    }

    /// Ends the top scene. Popping the last one ends the game.
    pub fn pop_scene(&self) {
        self.request(Change::Pop);
    }

    /// Ends every scene and every persistent entity, and loads a scene. Game state carries over.
    pub fn restart<'n>(&self, scene: impl Into<Named<'n, SceneRef>>) {
        self.request(Change::Restart(Destination::new(&self.assets, scene.into(), Name::NONE.into())));
    }

    fn request(&self, change: Change) {
        self.change.borrow_mut().get_or_insert(change);
    }
}

impl Engine {
    /// Carries out the change that the game has asked for, if any.
    pub fn change_scene(&mut self, files: &mut dyn Files, faults: &Faults<'_>) -> Result<(), Failed> {
        let Self { game, cx, .. } = self;
        let Some(change) = cx.change.take() else { return Ok(()) };
        crate::profile!("change scene");
        self.scene_changes += 1;

        cx.frame.reset();
        cx.scratch.reset();
        let mut loader = Loader::new(&mut cx.world, &mut cx.assets, &mut cx.scratch, files, faults);
        let result = cx.scenes.apply(&change, &mut loader, &mut cx.frame, &game.texture_maker(&cx.warnings));

        if result.is_ok() && !matches!(change, Change::Pop) {
            cx.query_mut::<&mut Camera>().for_each(Camera::cut);
            for starter in &game.scene_starters {
                starter(cx);
                cx.despawn_orphans();
            }
        }
        let result = result.and_then(|()| cx.grant_wishes(files, faults));
        game.scene_preparers.iter().for_each(|prepare| prepare(cx));
        cx.history.record(&mut cx.world);
        cx.debug.clear();
        result
    }
}
