//! What a system is given: the world, and the engine's services around it.

use super::features::{Clock, Outputs, Saves};
use super::{Config, Textures};
use crate::assets::{ArchetypeRef, Assets, Named};
use crate::debug::{DebugShapes, Warnings};
use crate::graphics::text::GlyphCache;
use crate::input::{Input, InputState};
use crate::memory::{Arena, OutOfMemory, Region};
use crate::physics::{Finder, TouchIndex};
use crate::scene::{Change, SceneStack};
use crate::world::{
    Archive, Birth, Bundle, Component, Entity, History, Prototype, Random, RefMut, Registry, SpawnError,
    Transform, World,
};
use core::cell::{Cell, RefCell};
use core::ops::{Deref, DerefMut};
use glam::Vec2;

/// Everything that a system can reach. It dereferences to the [`World`], for queries, components, state and
/// events. Nearly all of it works through a shared reference, and so inside a query.
///
/// ```
/// # use brimful_engine::prelude::*;
/// # use brimful_testkit::Fixture;
/// # use serde_json::json;
/// fn sweep(cx: &mut Context) {
///     for (entity, transform) in &mut cx.query::<(Entity, &Transform)>() {
///         if transform.position.y > cx.screen_size().y {
///             cx.despawn(entity);
///             _ = cx.spawn_at("coin", vec2(transform.position.x, 0.0));
///         }
///     }
/// }
/// # let fixture = Fixture::new(8, 8).file("archetypes/coin.json", "{}");
/// # let fixture = fixture.config("preload", json!(["archetypes/coin.json"]));
/// # let mut console = fixture.boot_with(|game| _ = game.system(sweep));
///
/// let fallen = console.context().spawn_at("coin", vec2(3.0, 100.0)).unwrap();
/// console.run(1);
/// let cx = console.context();
/// assert!(!cx.contains(fallen));
/// assert_eq!(cx.first::<Transform>().unwrap().1.position, vec2(3.0, 0.0));
/// ```
pub struct Context {
    /// Entities, components, state and events.
    pub world: World,
    /// Outlines drawn over the game until the next tick.
    pub debug: DebugShapes,
    pub(super) config: Config,
    pub(super) assets: Assets,
    pub(super) frame: Arena,
    pub(super) scratch: Arena,
    pub(super) glyphs: GlyphCache,
    pub(super) history: History,
    pub(super) finder: Finder,
    pub(super) touches: TouchIndex,
    pub(super) outputs: Outputs,
    pub(super) warnings: Warnings,
    pub(super) scenes: SceneStack,
    pub(super) change: RefCell<Option<Change>>,
    pub(super) quitting: Cell<bool>,
    pub(super) saves: Saves,
    pub(super) ring: Archive,
    pub(super) rewinding: Cell<Option<u32>>,
}

impl Context {
    pub(super) fn new(config: Config, registry: &Registry) -> Result<Self, OutOfMemory> {
        let budget = &config.budget;
        let arena = |region| Arena::new(region, budget.size(region));
        let world = World::new(registry, budget)?;
        Ok(Self {
            ring: Archive::new(&world, budget.size(Region::Rewind))?,
            world,
            debug: DebugShapes::new(budget.debug_shapes)?,
            assets: Assets::new(budget, config.indexed)?,
            frame: arena(Region::Frame)?,
            scratch: arena(Region::Scratch)?,
            glyphs: GlyphCache::new(budget.size(Region::Text))?,
            history: History::new(budget.entities)?,
            finder: Finder::new(budget.entities)?,
            touches: TouchIndex::default(),
            outputs: Outputs::new(budget)?,
            warnings: Warnings::default(),
            scenes: SceneStack::default(),
            change: RefCell::new(None),
            quitting: Cell::new(false),
            saves: Saves::default(),
            rewinding: Cell::new(None),
            config,
        })
    }

    /// Spawns an archetype in the top scene. A failure changes nothing, and is also logged, once.
    pub fn spawn<'n>(&self, archetype: impl Into<Named<'n, ArchetypeRef>>) -> Result<Entity, SpawnError> {
        self.spawn_with(archetype, ())
    }

    /// As [`Context::spawn`], at `position`. The archetype's own rotation and scale stay.
    pub fn spawn_at<'n>(
        &self,
        archetype: impl Into<Named<'n, ArchetypeRef>>,
        position: Vec2,
    ) -> Result<Entity, SpawnError> {
        let archetype = archetype.into();
        self.spawn_with(
            archetype,
            (Transform { position, ..self.archetype_component(archetype.id).unwrap_or_default() },),
        )
    }

    /// As [`Context::spawn`], with a tuple of components added or put in place of the archetype's own.
    pub fn spawn_with<'n, B: Bundle>(
        &self,
        archetype: impl Into<Named<'n, ArchetypeRef>>,
        components: B,
    ) -> Result<Entity, SpawnError> {
        let archetype = archetype.into();
        let Some(prototype) = self.assets.table.get::<Prototype>(archetype.id.hash()) else {
            self.warnings.not_loaded(archetype.id.hash(), archetype.describe(&self.assets));
            return Err(SpawnError::NotLoaded);
        };
        let spawned = prototype.spawn(&self.world, &self.assets.table.stack, components);
        let birth = || Birth::Spawned(archetype.id, B::pools(&self.world));
        spawned.inspect(|&entity| self.note_birth(entity, birth)).map_err(|shortfall| {
            self.warnings.shortfall(shortfall, format_args!("spawning {}", archetype.describe(&self.assets)));
            shortfall.into()
        })
    }

    /// A loaded archetype's `T`, to read or to change and pass to [`Context::spawn_with`].
    pub fn archetype_component<T: Component>(&self, archetype: impl Into<ArchetypeRef>) -> Option<T> {
        self.assets
            .table
            .get::<Prototype>(archetype.into().hash())?
            .get(&self.world, &self.assets.table.stack)
    }

    /// The first player's input. [`Input::player`] gives the others'.
    pub fn input(&self) -> Input<'_> {
        Input::new(*self.state::<InputState>(), &self.config.bindings, &self.warnings)
    }

    /// The screen's size in pixels.
    pub fn screen_size(&self) -> Vec2 {
        Vec2::new(self.config.screen.width.into(), self.config.screen.height.into())
    }

    /// How many ticks ran before this one.
    pub fn ticks(&self) -> u64 {
        self.state::<Clock>().ticks
    }

    /// The game's random numbers. Use the result at once, as in `cx.random().below(6)`.
    #[track_caller]
    pub fn random(&self) -> RefMut<'_, Random> {
        self.state_mut()
    }

    /// What the scenes on the stack have loaded.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// Memory that lasts until the end of this tick.
    pub fn frame_arena(&self) -> &Arena {
        &self.frame
    }

    /// Makes or rewrites textures in play.
    pub fn textures(&mut self) -> Textures<'_> {
        Textures { scene: self.scene(), assets: &mut self.assets, warnings: &self.warnings }
    }

    /// Ends the game after this tick.
    pub fn quit(&self) {
        self.quitting.set(true);
    }
}

impl Deref for Context {
    type Target = World;

    #[inline]
    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Context {
    #[inline]
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}
