//! Raises the numbers in `game.json` that a running game and its newest files have outgrown. It lowers none, since
//! only `budget --fit` has seen the whole game.

use crate::budget::fit::{self, Basis, Change};
use crate::budget::rewrite;
use crate::content::Content;
use crate::{Program, output};
use anyhow::{Context, Result};
use brimful_engine::app::{Config, Engine};
use brimful_engine::memory::{Limit, Region, Usage};
use brimful_engine::platform::Storage;
use brimful_host::{Reload, gather_faults};
use std::collections::BTreeMap;

/// Play that falls short learns only that it needed one more, so it gets more room than `budget --fit` would give.
const PLAY_HEADROOM_PERCENT: u16 = 50;

const OVER_TOTAL: &str = "cannot refit: make the content smaller, or raise `memory.total` by hand";

/// `running` has been playing `earlier`, and `later` is what is on disk.
pub fn raise_budget(
    program: &Program,
    running: &mut Engine,
    earlier: &Content<'_>,
    later: &Content<'_>,
    storage: &mut dyn Storage,
) -> Result<()> {
    let played = Vec::from_iter(running.ledger());
    let mut needs = BTreeMap::new();
    let mut note = |usage: Usage| {
        let need = needs.entry(usage.limit).or_insert(0);
        *need = usage.peak.max(usage.refused).max(*need);
    };
    played
        .iter()
        .copied()
        .filter(|usage| !fit::is_exact(usage.limit) || usage.refused > 0)
        .for_each(&mut note);

    let (mut reload, mut roomy) = (Reload::of(running, &earlier.files, earlier.register)?, later.clone());
    roomy.config.budget.total = None;
    let declared = Vec::from_iter(roomy.reserve()?.ledger());
    roomy.with_enough_memory(|engine, files| {
        let loaded = reload.hand_over(engine, files, storage).and_then(|()| {
            // The scene that the game may be waiting for.
            gather_faults(|faults| {
                engine.change_scene(files, faults).and_then(|()| engine.check_frame(faults))
            })
        });
        engine.ledger().for_each(&mut note);
        loaded
    })??;

    // A spawn takes from several pools, and stops at the first that is full.
    let is_pool = |limit| matches!(limit, Limit::Entities | Limit::Component(_));
    let spawns_failed = played.iter().any(|usage| usage.refused > 0 && is_pool(usage.limit));
    let raise = |&Usage { limit, capacity, .. }: &Usage| {
        let need = needs.get(&limit).copied().filter(|&need| need > 0)?;
        let (percent, basis) = match fit::is_exact(limit) {
            true => (fit::CONTENT_HEADROOM_PERCENT, Basis::Content),
            false => (PLAY_HEADROOM_PERCENT, Basis::Play),
        };
        let is_due = need > capacity || (spawns_failed && is_pool(limit) && need * 5 > capacity * 4);
        let follows_entities = matches!(limit, Limit::Component(name)
            if later.config.budget.components.iter().all(|(declared, _)| declared != name));
        let makes_do =
            matches!(limit, Limit::Voices) || (limit == Limit::Region(Region::Rewind) && capacity == 0);
        let after = fit::padded(limit, need, percent);
        (is_due && !follows_entities && !makes_do).then_some(Change {
            limit,
            before: capacity,
            need,
            after,
            basis,
        })
    };
    let changes = Vec::from_iter(declared.iter().filter_map(raise));

    let (text, raised) = rewrite::draft(program, later, &changes)?;
    // The device's own size is not for a key to change.
    raised.reserve().context(OVER_TOTAL)?;
    output::save(&later.files.root().context("the game is not in a folder")?.join(Config::FILE), &text)?;
    for Change { limit, before, after, .. } in changes {
        let [before, after] = [before, after].map(|amount| crate::budget::amount(limit, amount));
        log::info!("raised `{limit}` from {before} to {after}");
    }
    Ok(())
}
