//! What a game's code registers: its types, its systems and its draw functions.

use super::{Context, Textures, View, features};
use crate::assets::{Assets, SceneRef};
use crate::debug::Warnings;
use crate::graphics::{Canvas, Stage};
use crate::save::Rules;
use crate::world::{Component, Registry};
use alloc::boxed::Box;
use alloc::vec::Vec;

/// When in a tick a system runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    /// The game decides what should happen.
    Decide,
    /// The engine moves things.
    Simulate,
    /// The game reacts to where they ended up.
    React,
    /// The engine brings what is seen and heard up to date.
    Present,
}

pub(super) struct System {
    pub phase: Phase,
    pub name: &'static str,
    pub run: Run,
}

type Run = Box<dyn Fn(&mut Context)>;
type EntityPainter = fn(&mut Canvas<'_>, Stage<'_>);
type Painter = Box<dyn Fn(&View<'_>, &mut Canvas<'_>)>;
type TextureMaker = Box<dyn Fn(&mut Textures<'_>)>;

/// A game's code. One registration makes a type loadable, hashed with the rest of the state and visible in
/// the budget. Functions keep no state of their own: anything that a tick changes belongs in the world.
///
/// ```
/// use brimful_engine::prelude::*;
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Clone, Copy, Default, Serialize, Deserialize)]
/// struct Turret { fires: ArchetypeRef, period: f32, cooldown: f32 }
///
/// fn turrets(cx: &mut Context) {
///     for (transform, turret) in &mut cx.query::<(&Transform, &mut Turret)>() {
///         turret.cooldown -= TICK_SECONDS;
///         if turret.cooldown <= 0.0 && cx.spawn_at(turret.fires, transform.position).is_ok() {
///             turret.cooldown = turret.period;
///         }
///     }
/// }
///
/// fn register(game: &mut Game) {
///     game.component::<Turret>("turret").system(turrets);
/// }
///
/// // The scene has one entity: {"components": {"transform": {}, "turret": {"fires": "bullet", "period": 0.4}}}
/// # let turret = serde_json::json!({"transform": {}, "turret": {"fires": "bullet", "period": 0.4}});
/// # let fixture = brimful_testkit::Fixture::new(1, 1).file("archetypes/bullet.json", "{}");
/// # let mut console = fixture.entities(serde_json::json!([{"components": turret}])).boot_with(register);
/// console.run(60);
/// assert_eq!(console.context().entity_count(), 1 + 3);
/// ```
pub struct Game {
    pub(super) registry: Registry,
    pub(super) systems: Vec<System>,
    pub(super) scene_starters: Vec<Run>,
    pub(super) closers: Vec<Run>,
    pub(super) scene_preparers: Vec<fn(&mut Context)>,
    pub(super) entity_painters: Vec<EntityPainter>,
    pub(super) last_painters: Vec<EntityPainter>,
    pub(super) painters: Vec<Painter>,
    pub(super) texture_makers: Vec<TextureMaker>,
    pub(super) save_rules: Rules,
}

impl Game {
    /// A game with only the engine's own components and systems.
    pub fn new() -> Self {
        let mut game = Self {
            registry: Registry::new(),
            systems: Vec::new(),
            scene_starters: Vec::new(),
            closers: Vec::new(),
            scene_preparers: Vec::new(),
            entity_painters: Vec::new(),
            last_painters: Vec::new(),
            painters: Vec::new(),
            texture_makers: Vec::new(),
            save_rules: Rules::default(),
        };
        features::register(&mut game);
        game
    }

    /// Lets entities have a `T`, which files call `name`.
    ///
    /// # Panics
    /// If the name or the type is taken. So do [`Game::state`] and [`Game::event`].
    pub fn component<T: Component>(&mut self, name: &'static str) -> &mut Self {
        self.registry.component::<T>(name);
        self
    }

    /// Gives the game one `T`, which starts as its default and outlives every scene.
    pub fn state<T: Component>(&mut self, name: &'static str) -> &mut Self {
        self.registry.state::<T>(name);
        self
    }

    /// Lets systems send each other a `T`.
    pub fn event<T: Component>(&mut self, name: &'static str) -> &mut Self {
        self.registry.event::<T>(name);
        self
    }

    /// Runs `system` every tick, after those added before it and before the engine moves anything.
    pub fn system(&mut self, system: impl Fn(&mut Context) + 'static) -> &mut Self {
        self.system_in(Phase::Decide, core::any::type_name_of_val(&system), system)
    }

    /// Runs `system` every tick, after the engine has moved things and before the camera follows them.
    pub fn late_system(&mut self, system: impl Fn(&mut Context) + 'static) -> &mut Self {
        self.system_in(Phase::React, core::any::type_name_of_val(&system), system)
    }

    /// Runs `system` once whenever a scene is entered, before it is first drawn.
    pub fn on_scene_start(&mut self, system: impl Fn(&mut Context) + 'static) -> &mut Self {
        self.scene_starters.push(Box::new(system));
        self
    }

    /// Runs `system` after the last tick, if the player closes the window. What it saves or keeps is still written.
    pub fn on_close(&mut self, system: impl Fn(&mut Context) + 'static) -> &mut Self {
        self.closers.push(Box::new(system));
        self
    }

    /// Calls `painter` for each scene that is shown in a frame.
    pub fn draw(&mut self, painter: impl Fn(&View<'_>, &mut Canvas<'_>) + 'static) -> &mut Self {
        self.painters.push(Box::new(painter));
        self
    }

    /// Calls `maker` whenever a scene is loaded. The scene's files can name the textures that it makes.
    pub fn textures(&mut self, maker: impl Fn(&mut Textures<'_>) + 'static) -> &mut Self {
        self.texture_makers.push(Box::new(maker));
        self
    }

    /// Runs all that [`Game::textures`] was given, for a scene that is being loaded.
    pub(super) fn texture_maker(&self, warnings: &Warnings) -> impl Fn(SceneRef, &mut Assets) {
        move |scene, assets| {
            let mut textures = Textures { scene, assets, warnings };
            self.texture_makers.iter().for_each(|maker| maker(&mut textures));
        }
    }

    /// Runs `prepare` whenever a scene comes to the top, after the game's starters, to make it ready to draw.
    pub(super) fn prepare_scenes(&mut self, prepare: fn(&mut Context)) -> &mut Self {
        self.scene_preparers.push(prepare);
        self
    }

    /// Has `painter` draw one kind of entity in each scene that is shown.
    pub(super) fn paint_entities(&mut self, painter: EntityPainter) -> &mut Self {
        self.entity_painters.push(painter);
        self
    }

    /// As [`Game::paint_entities`], after all else in the frame: a full draw list drops this first.
    pub(super) fn paint_last(&mut self, painter: EntityPainter) -> &mut Self {
        self.last_painters.push(painter);
        self
    }

    /// Each system's phase and name, in the order in which they run.
    pub(super) fn schedule(&self) -> impl Iterator<Item = (Phase, &'static str)> {
        self.systems.iter().map(|system| (system.phase, system.name))
    }

    /// Runs `system` every tick, last so far in `phase`.
    pub(super) fn system_in(
        &mut self,
        phase: Phase,
        name: &'static str,
        system: impl Fn(&mut Context) + 'static,
    ) -> &mut Self {
        let place = self.systems.partition_point(|earlier| earlier.phase <= phase);
        self.systems.insert(place, System { phase, name, run: Box::new(system) });
        self
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new()
    }
}
