//! The loop that every command shares: take events, tick, draw.

use crate::script::Script;
use crate::trace::Trace;
use anyhow::{Result, bail};
use brimful_engine::app::{Engine, Pacer, Status};
use brimful_engine::debug::Scope;
use brimful_engine::input::Controls;
use brimful_engine::platform::{DrawList, Event, Platform};
use brimful_engine::profile;
use brimful_host::{heap_calls, shortfalls};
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
    /// Whether it ended while the game was waiting for a scene that would not load.
    pub was_waiting: bool,
    /// Whether the player ended it by closing the window.
    was_closed: bool,
}

/// Shows a run's frames, and may step in between them.
pub trait Attendant<P: Platform> {
    /// Gets every frame, the scene as loaded included, with the number of ticks run so far.
    fn present(&mut self, platform: &mut P, list: &DrawList<'_>, ticks: u64) -> Result<()>;

    /// It may put another engine in this one's place.
    fn before_frame(&mut self, _: &mut Engine, _: &mut P, _: &mut Script<'_>, _blend: f32) {}

    fn poll_event(&mut self, platform: &mut P) -> Option<Event> {
        platform.poll_event()
    }

    /// Comes between the halves of a tick. The game stands still until it says yes.
    fn may_end_tick(&mut self, _: &mut Engine, _: &mut P) -> bool {
        true
    }
}

/// An attendant that only shows frames.
pub fn presenting<P: Platform>(
    present: impl FnMut(&mut P, &DrawList<'_>, u64) -> Result<()>,
) -> impl Attendant<P> {
    struct Presenter<F>(F);
    impl<P: Platform, F: FnMut(&mut P, &DrawList<'_>, u64) -> Result<()>> Attendant<P> for Presenter<F> {
        fn present(&mut self, platform: &mut P, list: &DrawList<'_>, ticks: u64) -> Result<()> {
            self.0(platform, list, ticks)
        }
    }
    Presenter(present)
}

/// Plays until the script, the game or the player ends it. `present` is as [`Attendant::present`]. A panic leaves a
/// replay on its way out.
pub fn play<P: Platform>(
    engine: &mut Engine,
    platform: &mut P,
    script: &mut Script<'_>,
    pace: Pace,
    present: impl FnMut(&mut P, &DrawList<'_>, u64) -> Result<()>,
) -> Result<Outcome> {
    play_attended(engine, platform, script, pace, &mut presenting(present), None)
}

/// As [`play`], with an attendant, and a trace to keep up to date.
pub fn play_attended<P: Platform>(
    engine: &mut Engine,
    platform: &mut P,
    script: &mut Script<'_>,
    pace: Pace,
    attendant: &mut dyn Attendant<P>,
    trace: Option<&mut Trace>,
) -> Result<Outcome> {
    script.begin(engine, platform)?;
    match catch_unwind(AssertUnwindSafe(|| frames(engine, platform, script, pace, attendant, trace))) {
        Ok(outcome) => {
            let outcome = outcome.map(|outcome| Outcome { differs_at: script.end(engine), ..outcome })?;
            // After the recording's last hash, since a replay does not close.
            if outcome.was_closed {
                engine.close(platform);
            }
            Ok(outcome)
        }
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
    attendant: &mut dyn Attendant<P>,
    mut trace: Option<&mut Trace>,
) -> Result<Outcome> {
    let (mut controls, mut outcome, mut running) = (Controls::default(), Outcome::default(), true);
    let (mut pacer, last_tick) = (Pacer::new(platform.now()), script.ticks.unwrap_or(u64::MAX));
    let mut in_mid_tick = false;
    engine.open_storage(platform.storage());
    loop {
        let blend = if script.ticks.is_none() && running && !in_mid_tick { pacer.blend() } else { 1.0 };
        attendant.before_frame(engine, platform, script, blend);
        let before = heap_calls();
        trace.iter_mut().for_each(|trace| trace.catch_up(engine));
        let building = Scope::begin("build draw list");
        engine.draw(blend, |list| {
            building.end();
            outcome.heap_calls += heap_calls() - before;
            profile!("present");
            attendant.present(platform, list, outcome.ticks)
        })?;
        if !running || outcome.ticks == last_tick {
            if !in_mid_tick || !attendant.may_end_tick(engine, platform) {
                return Ok(Outcome { was_waiting: in_mid_tick, ..outcome });
            }
            // The scene was mended just as the player quit, so the tick can be finished.
            engine.end_tick(platform);
            script.after_tick(engine);
            (outcome.ticks, in_mid_tick) = (outcome.ticks + 1, false);
            continue;
        }
        while let Some(event) = attendant.poll_event(platform) {
            outcome.was_closed |= event == Event::Quit;
            running &= !outcome.was_closed;
            controls.handle(event, &engine.config().bindings);
        }
        let due = match pace {
            Pace::RealTime => pacer.advance(platform.now()),
            Pace::Every(ticks) => ticks,
        };
        for _ in 0..due {
            if !running || outcome.ticks == last_tick {
                break;
            }
            let (before, uses) = (heap_calls(), host_uses(engine));
            if !in_mid_tick {
                engine.begin_tick(script.next_frame(&mut controls, engine.config()), platform);
            }
            in_mid_tick = !attendant.may_end_tick(engine, platform);
            if in_mid_tick {
                break;
            }
            running = engine.end_tick(platform) == Status::Running;
            script.after_tick(engine);
            outcome.ticks += 1;
            outcome.heap_calls += if host_uses(engine) == uses { heap_calls() - before } else { 0 };
        }
    }
}

/// Rises whenever a tick has the host open files, for which it may use the heap.
fn host_uses(engine: &Engine) -> u64 {
    engine.scene_changes() + engine.storage_uses()
}

/// Fails if a scene did not load, or if a run that ends by itself fell short of memory.
pub fn verdict(engine: &Engine, bounded: bool) -> Result<()> {
    let short: Vec<_> = shortfalls(engine).map(|short| short.during("at worst").to_string()).collect();
    match engine.failed_loads() {
        0 if bounded && !short.is_empty() => {
            bail!("the game fell short of memory:\n  {}", short.join("\n  "))
        }
        0 => Ok(()),
        1 => bail!("a scene failed to load"),
        count => bail!("{count} scenes failed to load"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use brimful_host::{Console, GameFiles, Headless};

    /// Holds the first tick up until a frame, and quits as soon as it has begun to.
    struct Designer {
        frames: u32,
        mended_at: u32,
        wants_to_quit: bool,
    }

    impl Attendant<Headless> for Designer {
        fn present(&mut self, _: &mut Headless, _: &DrawList<'_>, _: u64) -> Result<()> {
            self.frames += 1;
            self.wants_to_quit = self.frames == 2;
            Ok(())
        }

        fn poll_event(&mut self, _: &mut Headless) -> Option<Event> {
            std::mem::take(&mut self.wants_to_quit).then_some(Event::Quit)
        }

        fn may_end_tick(&mut self, _: &mut Engine, _: &mut Headless) -> bool {
            self.frames >= self.mended_at
        }
    }

    #[test]
    fn quitting_is_a_failure_only_while_the_scene_is_still_broken() {
        for (mended_at, expected) in [(2, (false, 1)), (3, (false, 1)), (4, (true, 0))] {
            let files = GameFiles::in_memory([
                ("game.json".into(), br#"{"start": "yard"}"#.as_slice()),
                ("scenes/yard.json".into(), b"{}".as_slice()),
            ]);
            let Console { mut engine, mut target, .. } = Console::boot(files, |_| {}).unwrap();
            let arguments = crate::script::Arguments::default();
            let mut script = Script::new(&arguments, &[], &mut engine.config().clone()).unwrap();
            let mut designer = Designer { frames: 0, mended_at, wants_to_quit: false };
            let outcome =
                play_attended(&mut engine, &mut target, &mut script, Pace::Every(1), &mut designer, None)
                    .unwrap();
            assert_eq!((outcome.was_waiting, outcome.ticks), expected, "mended at {mended_at}");
        }
    }
}
