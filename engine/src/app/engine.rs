//! A booted game: its code and all of its memory.

use super::features::Clock;
use super::{Config, Context, Game};
use crate::assets::{AssetId, AssetKind, Origin, Request};
use crate::input::{InputFrame, InputState};
use crate::json::{Failed, Fault, Faults, Position};
use crate::platform::{Files, Platform};
use crate::profile;
use crate::scene::Loader;
use crate::world::Random;
use xxhash_rust::xxh64::xxh64;

/// Whether a game can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It can.
    Running,
    /// It has quit, or has no scene left.
    Ended,
}

/// Runs a game. It makes no heap call after [`Engine::new`].
pub struct Engine {
    pub(super) game: Game,
    pub(super) cx: Context,
    pub(super) scene_changes: u64,
    pub(super) failed_loads: u32,
    /// Whether the state was put back since the last tick, which leaves nothing to draw it between.
    pub(super) jumped: bool,
}

impl Engine {
    /// Reserves the game's budget.
    pub fn new(config: Config, mut game: Game, faults: &Faults<'_>) -> Result<Self, Failed> {
        if config.logic {
            super::features::logic::register(&mut game, faults)?;
        }
        config.check_names(&game.registry, faults)?;
        let cx = Context::new(config, &game.registry)
            .map_err(|error| faults.report(Config::FILE, Position::START, error))?;
        *cx.random() = Random::new(cx.config.seed);
        let engine = Self { game, cx, scene_changes: 0, failed_loads: 0, jumped: false };
        engine.check_total(faults).map(|()| engine)
    }

    /// Loads the assets that sit below every scene, and then the first scene.
    pub fn start(&mut self, files: &mut dyn Files, faults: &Faults<'_>) -> Result<(), Failed> {
        self.preload(files, faults)?;
        self.cx.push_scene(self.cx.config.start.as_str());
        self.change_scene(files, faults)
    }

    /// The first half of [`Engine::start`], for a tool that goes on to load scenes or assets of its choosing.
    pub fn preload(&mut self, files: &mut dyn Files, faults: &Faults<'_>) -> Result<(), Failed> {
        let Context { config, world, scratch, assets, .. } = &mut self.cx;
        let start =
            (AssetKind::Scene, config.start.as_str(), config.start_position.unwrap_or(Position::START));
        let listed = config.preload.iter().map(|(kind, id, position)| (*kind, id.as_str(), *position));
        let listed = listed.chain(Some(start).filter(|(_, id, _)| !id.is_empty()));
        let mut loader = Loader::new(world, assets, scratch, files, faults);
        load_listed(
            &mut loader,
            listed.map(|(kind, id, position)| (kind, id, Origin { file: Config::FILE, position })),
        )
    }

    /// Loads the whole of the asset at `path`, and releases it again, to find its faults.
    pub fn check_asset(
        &mut self,
        path: &str,
        files: &mut dyn Files,
        faults: &Faults<'_>,
    ) -> Result<(), Failed> {
        let Context { world, scratch, assets, .. } = &mut self.cx;
        let marks = assets.marks();
        let mut loader = Loader::new(world, assets, scratch, files, faults);
        let origin = Origin { file: path, position: Position::START };
        let result = load_listed(&mut loader, AssetKind::of_path(path).map(|(kind, id)| (kind, id, origin)));
        assets.rewind(marks);
        result
    }

    /// Runs every system once, gives the platform its sound, and then changes scene if a system asked. A scene
    /// that fails to load is logged, and the game goes on with the scenes that are left.
    pub fn tick(&mut self, input: InputFrame, platform: &mut dyn Platform) -> Status {
        self.begin_tick(input, platform);
        self.end_tick(platform)
    }

    /// The first half of [`Engine::tick`], for a tool that steps in before the scene changes.
    pub fn begin_tick(&mut self, input: InputFrame, platform: &mut dyn Platform) {
        profile!("tick");
        self.open_storage(platform.storage());
        self.record_tick();
        self.jumped = false;
        let Self { game, cx, .. } = self;
        cx.frame.reset();
        cx.debug.clear();
        cx.history.record(&mut cx.world);
        cx.state_mut::<InputState>().advance(input);
        cx.begin_feedback();
        for system in &game.systems {
            profile!(system.name);
            cx.begin_run(game.systems.len() as u32);
            (system.run)(cx);
            cx.despawn_orphans();
        }
        cx.state_mut::<Clock>().ticks += 1;
        cx.send_feedback(platform);

        let log = |fault: Fault<'_>| log::error!("{fault}");
        let granted = cx.grant_wishes(platform.files(), &Faults::new(&log));
        self.serve_saves(false, platform);
        self.serve_rewind(platform);
        self.count_load(granted);
    }

    /// The second half of [`Engine::tick`].
    pub fn end_tick(&mut self, platform: &mut dyn Platform) -> Status {
        let log = |fault: Fault<'_>| log::error!("{fault}");
        let changed = self.change_scene(platform.files(), &Faults::new(&log));
        self.count_load(changed);
        self.serve_saves(true, platform);
        self.log_shortfalls();
        if self.cx.quitting.get() || self.cx.scenes.scenes().is_empty() {
            Status::Ended
        } else {
            Status::Running
        }
    }

    fn count_load(&mut self, result: Result<(), Failed>) {
        if result.is_err() {
            self.failed_loads += 1;
            // The load has said what it was short of.
            self.ledger()
                .filter_map(|usage| usage.shortfall())
                .for_each(|shortfall| _ = self.cx.warnings.silence(shortfall.limit));
        }
    }

    /// The game's world and services, as a system gets them.
    pub fn context(&mut self) -> &mut Context {
        &mut self.cx
    }

    /// The game's `game.json`.
    pub fn config(&self) -> &Config {
        &self.cx.config
    }

    /// The id of the top scene, or nothing once the game has ended.
    pub fn scene_id(&self) -> &str {
        self.cx.assets.text(self.cx.scene()).unwrap_or_default()
    }

    /// How many scenes are on the stack.
    pub fn scene_count(&self) -> usize {
        self.cx.scenes.scenes().len()
    }

    /// Whether the top scene has those below it drawn.
    pub fn shows_below(&self) -> bool {
        self.cx.scenes.scenes().last().is_some_and(|scene| scene.look.show_below)
    }

    /// How many scene changes have been tried, the first scene's load included.
    pub fn scene_changes(&self) -> u64 {
        self.scene_changes
    }

    /// How many loads failed in play, of scenes or of sprites.
    pub fn failed_loads(&self) -> u32 {
        self.failed_loads
    }

    /// A hash of all that a tick can change. It is the same on every target.
    pub fn state_hash(&mut self) -> u64 {
        let scenes = self.cx.scenes.scenes().iter().flat_map(|scene| [scene.id.hash(), scene.entry.hash()]);
        scenes.fold(self.cx.world.hash(), |hash, id| xxh64(&id.to_le_bytes(), hash))
    }
}

fn load_listed<'a>(
    loader: &mut Loader<'_>,
    listed: impl IntoIterator<Item = (AssetKind, &'a str, Origin<'a>)>,
) -> Result<(), Failed> {
    for (kind, id, origin) in listed {
        let (asset, loading) = (AssetId::new(kind, id), &mut loader.loading);
        loading.assets.label(asset, id, origin).map_err(|short| loading.shortfall(asset, short))?;
        loading.request(Request::whole(asset))?;
    }
    loader.load_requested()
}
