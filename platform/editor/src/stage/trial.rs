//! Starts a scene as the game would, to find its faults and whether it fits the budget.

use super::Register;
use brimful_engine::app::Engine;
use brimful_engine::memory::{Budget, Limit, Shortfall, Usage};
use brimful_host::{FaultList, GameFiles, gather_faults, read_config, reserve, roomier_budget};

/// What `brimful play` would say of a scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    /// Each as `file:line:column: message`.
    pub faults: Vec<String>,
    /// The numbers in the budget that are too low.
    pub shortfalls: Vec<Shortfall>,
}

impl Verdict {
    /// Notes a shortfall, unless a larger one of the same limit is known.
    pub(crate) fn add(&mut self, shortfall: Shortfall) {
        match self.shortfalls.iter_mut().find(|known| known.limit == shortfall.limit) {
            Some(known) => known.needed = known.needed.max(shortfall.needed),
            None => self.shortfalls.push(shortfall),
        }
    }
}

pub(crate) struct Trial {
    pub verdict: Verdict,
    /// In the scene, unless that has faults. Its budget is the game's own, raised where that fell short.
    pub engine: Option<Engine>,
}

impl Trial {
    pub fn run(register: Register<'_>, files: GameFiles, scene: &str) -> Self {
        let mut verdict = Verdict::default();
        let started = start(register, files, scene, &mut verdict);
        let engine = started.map_err(|FaultList(faults)| verdict.faults.extend(faults)).ok();
        Self { verdict, engine }
    }
}

fn start(
    register: Register<'_>,
    mut files: GameFiles,
    scene: &str,
    verdict: &mut Verdict,
) -> Result<Engine, FaultList> {
    let mut config = read_config(&mut files)?;
    let declared = config.budget.clone();
    // A game that is too large for its device can still be tried on this one.
    let total = config.budget.total.take();
    let mut engine = reserve(&config, register)?;
    if total.is_some_and(|total| engine.regions().map(|region| region.capacity).sum::<usize>() > total) {
        let mut as_declared = config.clone();
        as_declared.budget.total = total;
        verdict.faults = reserve(&as_declared, register).err().unwrap_or_default().0;
    }
    let capacities = Vec::from_iter(engine.ledger());
    loop {
        let loaded = gather_faults(|faults| {
            engine.preload(&mut files, faults)?;
            engine.context().restart(scene);
            engine.change_scene(&mut files, faults)?;
            engine.check_frame(faults)
        });
        let Some(roomier) = roomier_budget(&engine) else {
            verdict
                .shortfalls
                .extend(engine.ledger().zip(capacities).filter_map(|pair| outgrown(&declared, pair)));
            return loaded.map(|()| engine);
        };
        config.budget = roomier;
        engine = reserve(&config, register)?;
    }
}

fn outgrown(declared: &Budget, (Usage { limit, peak, .. }, first): (Usage, Usage)) -> Option<Shortfall> {
    let capacity = match limit {
        // A pool that is not listed grows with `entities`.
        Limit::Component(name) => declared.components.iter().rfind(|(listed, _)| listed == name)?.1,
        _ => first.capacity,
    };
    (peak > capacity).then_some(Shortfall { limit, needed: peak, capacity })
}
