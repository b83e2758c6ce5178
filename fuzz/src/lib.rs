//! What the fuzz targets share. Each puts its input in place of one file of the game in `tests/proof/game`,
//! and plays it. A panic, a hang or a quad that a renderer could not draw is a find.

mod bench;
mod mutate;

pub use bench::Bench;
pub use mutate::mutate;

use brimful_engine::Game;
use brimful_engine::app::{Config, Engine};
use brimful_engine::input::InputFrame;
use brimful_engine::json::{Fault, Faults};
use brimful_engine::memory::Region;
use brimful_engine::platform::Platform;

/// Runs `work` with faults that are formatted and dropped.
pub fn quietly<T>(work: impl FnOnce(&Faults<'_>) -> T) -> T {
    work(&Faults::new(&|fault: Fault<'_>| assert!(!fault.to_string().is_empty())))
}

/// Boots the game in `scene`, unless it has a fault or asks for more memory than is quick to fuzz.
pub fn boot(bench: &mut Bench, scene: &str, game: Game) -> Option<Engine> {
    let mut config = quietly(|faults| Config::read(bench, faults)).ok()?;
    let budget = &config.budget;
    let pools = budget.components.iter().chain(&budget.events).map(|pool| pool.1);
    let most = pools.chain([budget.entities, budget.tile_patches, budget.debug_shapes]).max()?;
    if most > 4096 || Region::ALL.iter().any(|&region| budget.size(region) > 8 << 20) {
        return None;
    }
    config.start = scene.into();
    let mut engine = quietly(|faults| Engine::new(config, game, faults)).ok()?;
    quietly(|faults| engine.start(bench, faults)).ok().map(|()| engine)
}

/// Runs a few ticks, and draws after each.
pub fn play(engine: &mut Engine, bench: &mut Bench) {
    for _ in 0..3 {
        engine.tick(InputFrame::default(), bench);
        engine.draw(0.5, |list| bench.present(list));
    }
}
