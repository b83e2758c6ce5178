//! A scene in play, with a snapshot of each tick to go back to.

use brimful_engine::Entity;
use brimful_engine::app::{Engine, Pacer, Status};
use brimful_engine::input::Controls;
use brimful_engine::json::{Fault, Faults};
use brimful_engine::platform::{DrawList, Event, Feedback, Files, Platform, Storage};
use brimful_engine::save::Snapshot;
use brimful_host::{GameFiles, PlayerData};
use std::time::Duration;

/// Past this, every other snapshot of the older half is dropped. So the start is always in reach, and the last
/// moments tick by tick.
const HISTORY_BYTES: usize = 256 << 20;

struct Moment {
    tick: u64,
    snapshot: Snapshot,
    bytes: usize,
}

pub(crate) struct Playback {
    pub engine: Engine,
    /// The entities of the file, and then those of its maps.
    pub cast: Vec<Entity>,
    files: GameFiles,
    /// In memory, so that trying a scene leaves the designer's own saves alone.
    saves: PlayerData,
    controls: Controls,
    /// Absent until the first frame after a pause.
    pacer: Option<Pacer>,
    moments: Vec<Moment>,
    history_bytes: usize,
    most_history_bytes: usize,
    /// The moment that the engine is at.
    at: usize,
    /// A moment that has been asked for. One past the last is the next tick.
    wanted: Option<usize>,
    pub paused: bool,
}

impl Playback {
    pub fn new(mut engine: Engine, files: GameFiles) -> Self {
        let mut saves = PlayerData::default();
        engine.open_storage(&mut saves);
        // A new engine's creation numbers count from 1, and the game may have despawned some at the start.
        let mut cast = Vec::new();
        for entity in &mut engine.context().query::<Entity>() {
            cast.resize(cast.len().max(entity.creation() as usize), Entity::NONE);
            cast[entity.creation() as usize - 1] = entity;
        }
        let (controls, moments) = (Controls::default(), Vec::new());
        let mut playback = Self {
            engine,
            cast,
            files,
            saves,
            controls,
            pacer: None,
            moments,
            history_bytes: 0,
            most_history_bytes: HISTORY_BYTES,
            at: 0,
            wanted: None,
            paused: false,
        };
        playback.remember();
        playback
    }

    pub fn handle(&mut self, event: Event) {
        self.controls.handle(event, &self.engine.config().bindings);
    }

    /// How many ticks from the start the present moment is, and the last.
    pub fn span(&self) -> (u64, u64) {
        let tick = |moment: Option<&Moment>| moment.map_or(0, |moment| moment.tick);
        (
            tick(self.moments.get(self.wanted.unwrap_or(self.at)).or(self.moments.last())),
            tick(self.moments.last()),
        )
    }

    /// Pauses at the last moment that is no later than `tick`.
    pub fn seek(&mut self, tick: u64) {
        self.paused = true;
        self.wanted = Some(self.moments.partition_point(|moment| moment.tick <= tick).saturating_sub(1));
    }

    /// Pauses one moment earlier or later.
    pub fn step(&mut self, by: isize) {
        self.paused = true;
        self.wanted = Some(self.wanted.unwrap_or(self.at).saturating_add_signed(by));
    }

    /// Does what is due. `host` gives the time and takes the sound.
    pub fn advance(&mut self, host: &mut dyn Platform) -> Status {
        let mut due = 0;
        if let Some(wanted) = self.wanted.take() {
            let kept = wanted.min(self.moments.len().saturating_sub(1));
            self.go_to(kept, host);
            due = (wanted - kept) as u32;
        }
        if self.paused {
            self.pacer = None;
        } else {
            let now = host.now();
            due += self.pacer.get_or_insert_with(|| Pacer::new(now)).advance(now);
        }
        for _ in 0..due {
            let mut platform = Lent { files: &mut self.files, saves: &mut self.saves, host };
            if self.engine.tick(self.controls.next_frame(), &mut platform) == Status::Ended {
                return Status::Ended;
            }
            self.remember();
        }
        Status::Running
    }

    pub fn draw<R>(&mut self, present: impl FnOnce(&DrawList<'_>) -> R) -> R {
        self.engine.draw(self.blend(), present)
    }

    /// How far the frame is through its tick.
    pub fn blend(&self) -> f32 {
        self.pacer.as_ref().map_or(1.0, Pacer::blend)
    }

    fn go_to(&mut self, place: usize, host: &mut dyn Platform) {
        let mut platform = Lent { files: &mut self.files, saves: &mut self.saves, host };
        let log = |fault: Fault<'_>| log::error!("{fault}");
        if let Some(moment) = self.moments.get(place).filter(|_| place != self.at)
            && self.engine.restore(&moment.snapshot, &mut platform, &Faults::new(&log)).is_ok()
        {
            self.at = place;
        }
    }

    /// Playing on from the past replaces what came after it.
    fn remember(&mut self) {
        let forgotten = self.moments.drain((self.at + 1).min(self.moments.len())..);
        self.history_bytes -= forgotten.map(|moment| moment.bytes).sum::<usize>();
        let Ok((snapshot, bytes)) = self.engine.keepsake() else { return };
        self.moments.push(Moment {
            tick: self.moments.last().map_or(0, |last| last.tick + 1),
            snapshot,
            bytes,
        });
        self.history_bytes += bytes;
        if self.history_bytes > self.most_history_bytes {
            let mut kept = (0..self.moments.len() / 2 + 1).map(|place| place % 2 == 0);
            let newest = self.moments.pop();
            self.moments.retain(|_| kept.next().unwrap_or(true));
            self.moments.extend(newest);
            self.history_bytes = self.moments.iter().map(|moment| moment.bytes).sum();
        }
        self.at = self.moments.len() - 1;
    }
}

/// The host, with the unsaved files and with saves of its own.
struct Lent<'a> {
    files: &'a mut GameFiles,
    saves: &'a mut PlayerData,
    host: &'a mut dyn Platform,
}

impl Platform for Lent<'_> {
    fn files(&mut self) -> &mut dyn Files {
        self.files
    }

    fn storage(&mut self) -> &mut dyn Storage {
        self.saves
    }

    fn poll_event(&mut self) -> Option<Event> {
        self.host.poll_event()
    }

    fn now(&mut self) -> Duration {
        self.host.now()
    }

    fn present(&mut self, list: &DrawList<'_>) {
        self.host.present(list);
    }

    fn sound_wanted(&mut self, load_follows: bool) -> usize {
        self.host.sound_wanted(load_follows)
    }

    fn play(&mut self, feedback: Feedback<'_>) {
        self.host.play(feedback);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use brimful_host::Console;

    #[test]
    fn a_long_history_keeps_to_its_limit_with_the_start_and_each_recent_tick() {
        let files = GameFiles::in_memory([
            ("game.json".into(), br#"{"start": "yard"}"#.as_slice()),
            ("scenes/yard.json".into(), b"{}".as_slice()),
        ]);
        let Console { engine, mut target, .. } = Console::boot(files.clone(), |_| {}).unwrap();
        let mut playback = Playback::new(engine, files);
        playback.most_history_bytes = 40 * playback.history_bytes;
        playback.step(500);
        playback.advance(&mut target);
        assert!(playback.moments.len() <= 40);
        for tick in (490..=500).chain([0]) {
            playback.seek(tick);
            playback.advance(&mut target);
            assert_eq!((playback.engine.context().ticks(), playback.span()), (tick, (tick, 500)));
        }
    }
}
