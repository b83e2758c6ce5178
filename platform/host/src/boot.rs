//! Boots a game for a tool, with the budget that it declares or with as much as a job takes.

use crate::{FaultList, gather_faults};
use brimful_engine::Game;
use brimful_engine::app::{Config, Engine};
use brimful_engine::memory::{Budget, Limit, Region, Shortfall};
use brimful_engine::platform::Files;

/// A game's `game.json`.
pub fn read_config(files: &mut dyn Files) -> Result<Config, FaultList> {
    gather_faults(|faults| Config::read(files, faults))
}

/// An engine with the code that `register` adds, its memory reserved and nothing loaded.
pub fn reserve(config: &Config, register: impl FnOnce(&mut Game)) -> Result<Engine, FaultList> {
    let mut game = Game::new();
    register(&mut game);
    gather_faults(|faults| Engine::new(config.clone(), game, faults))
}

/// Gives `job` a newly reserved engine, again and again with the budget in `config` raised, until nothing falls
/// short or nothing can be raised.
pub fn with_enough_memory<T>(
    config: &mut Config,
    register: &dyn Fn(&mut Game),
    mut job: impl FnMut(&mut Engine) -> T,
) -> Result<T, FaultList> {
    loop {
        let mut engine = reserve(config, register)?;
        let result = job(&mut engine);
        match roomier_budget(&engine) {
            Some(budget) => config.budget = budget,
            None => return Ok(result),
        }
    }
}

/// An engine's budget with all that has fallen short well raised, unless nothing has or nothing can be.
pub fn roomier_budget(engine: &Engine) -> Option<Budget> {
    let mut budget = engine.config().budget.clone();
    for shortfall in shortfalls(engine) {
        budget.set(shortfall.limit, shortfall.needed.max(shortfall.capacity * 4).max(64));
    }
    (budget != engine.config().budget).then_some(budget)
}

/// The default budget for so many entities, but with no region smaller than in `least`. Rewinding is left off.
pub fn roomy_budget(entities: usize, least: &Budget) -> Budget {
    let mut budget = Budget::for_entities(entities);
    for region in Region::ALL.into_iter().filter(|&region| region != Region::Rewind) {
        budget.set(Limit::Region(region), budget.size(region).max(least.size(region)));
    }
    budget
}

/// Each number in an engine's budget that has proved too low.
pub fn shortfalls(engine: &Engine) -> impl Iterator<Item = Shortfall> {
    engine.ledger().filter_map(|usage| usage.shortfall())
}
