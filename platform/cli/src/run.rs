//! The loop that every command shares: take events, tick, draw.

use crate::script::Script;
use anyhow::{Result, bail};
use brimful_engine::app::{Engine, Pacer, Status};
use brimful_engine::input::Controls;
use brimful_engine::platform::{DrawList, Event, Platform};
use brimful_host::heap_calls;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// How ticks are spread over frames.
#[derive(Clone, Copy)]
pub enum Pace {
    /// As the platform's clock says.
    #[cfg_attr(not(feature = "desktop"), allow(dead_code, reason = "only a window has a real clock"))]
    RealTime,
    /// So many ticks a frame, as fast as it goes.
    Every(u32),
}

/// How a run went.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub ticks: u64,
    /// Made by the engine and the game in ticks that changed no scene and used no save, and in building draw lists.
    pub heap_calls: u64,
    /// The first tick whose state was not as the replay had it.
    pub differs_at: Option<u64>,
}

/// Plays until the script, the game or the player ends it. `present` gets every frame, the scene as loaded
/// included, with the number of ticks run so far. A panic leaves a replay on its way out.
pub fn play<P: Platform>(
    engine: &mut Engine,
    platform: &mut P,
    script: &mut Script<'_>,
    pace: Pace,
    present: impl FnMut(&mut P, &DrawList<'_>, u64) -> Result<()>,
) -> Result<Outcome> {
    script.begin(engine, platform)?;
    match catch_unwind(AssertUnwindSafe(|| frames(engine, platform, script, pace, present))) {
        Ok(outcome) => outcome.map(|outcome| Outcome { differs_at: script.end(engine), ..outcome }),
        Err(panic) => {
            script.rescue(engine, platform.files());
            resume_unwind(panic)
        }
    }
}

fn frames<P: Platform>(
    engine: &mut Engine,
    platform: &mut P,
    script: &mut Script<'_>,
    pace: Pace,
    mut present: impl FnMut(&mut P, &DrawList<'_>, u64) -> Result<()>,
) -> Result<Outcome> {
    let (mut controls, mut outcome, mut running) = (Controls::default(), Outcome::default(), true);
    let (mut pacer, last_tick) = (Pacer::new(platform.now()), script.ticks.unwrap_or(u64::MAX));
    engine.open_storage(platform.storage());
    loop {
        let blend = if script.ticks.is_none() && running { pacer.blend() } else { 1.0 };
        let before = heap_calls();
        engine.draw(blend, |list| {
            outcome.heap_calls += heap_calls() - before;
            present(platform, list, outcome.ticks)
        })?;
        if !running || outcome.ticks == last_tick {
            return Ok(outcome);
        }
        while let Some(event) = platform.poll_event() {
            running &= event != Event::Quit;
            controls.handle(event, &engine.config().bindings);
        }
        let due = match pace {
            Pace::RealTime => pacer.advance(platform.now()),
            Pace::Every(ticks) => ticks,
        };
        for _ in 0..due {
            if running && outcome.ticks < last_tick {
                let (before, uses) = (heap_calls(), host_uses(engine));
                running = engine.tick(script.next_frame(&mut controls, engine.config()), platform)
                    == Status::Running;
                script.after_tick(engine);
                outcome.ticks += 1;
                outcome.heap_calls += if host_uses(engine) == uses { heap_calls() - before } else { 0 };
            }
        }
    }
}

/// Rises whenever a tick has the host open files, for which it may use the heap.
fn host_uses(engine: &Engine) -> u64 {
    engine.scene_changes() + engine.storage_uses()
}

/// Fails if a scene did not load, or if a run that ends by itself fell short of memory.
pub fn verdict(engine: &Engine, bounded: bool) -> Result<()> {
    let short: Vec<_> = engine
        .ledger()
        .filter_map(|usage| usage.shortfall())
        .map(|short| short.during("at worst").to_string())
        .collect();
    match engine.failed_loads() {
        0 if bounded && !short.is_empty() => {
            bail!("the game fell short of memory:\n  {}", short.join("\n  "))
        }
        0 => Ok(()),
        1 => bail!("a scene failed to load"),
        count => bail!("{count} scenes failed to load"),
    }
}
