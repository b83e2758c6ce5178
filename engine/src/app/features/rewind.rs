//! How a game or a tool goes back in time: snapshots, and the ring that holds one for each recent tick.

use super::saves::logging_faults;
use crate::app::{Config, Context, Engine, Game};
use crate::input::InputState;
use crate::json::{Failed, Faults, Position};
use crate::memory::OutOfMemory;
use crate::platform::Platform;
use crate::save::{Moment, NotRestored, Notes, Parts, Restorer, Snapshot, Source};
use crate::world::{Archive, Image};

impl Context {
    /// When this tick ends, puts the game back to the start of the tick `ticks` before it, or as far as
    /// `memory.rewind` reaches. Asking for 1 in every tick plays the game backwards.
    pub fn rewind(&self, ticks: u32) {
        if self.ring.meter.capacity() == 0 {
            self.warnings.once("rewind", |f| f.write_str("cannot rewind: give `memory.rewind` a size"));
        }
        self.rewinding.set(Some(ticks));
    }

    /// The most ticks that [`Context::rewind`] can undo during this tick.
    pub fn rewindable_ticks(&self) -> u32 {
        self.ring.count().saturating_sub(1)
    }
}

impl Engine {
    /// Reserves room for the game at its fullest, and takes a snapshot. This is the only part that uses the heap.
    pub fn new_snapshot(&mut self) -> Result<Snapshot, OutOfMemory> {
        let mut snapshot = Snapshot::new(&self.cx.world, &self.cx.assets)?;
        self.snapshot(&mut snapshot);
        Ok(snapshot)
    }

    /// Copies the game over what `snapshot` held.
    ///
    /// # Panics
    /// If the snapshot was made by an engine with other types or another budget.
    pub fn snapshot(&mut self, Snapshot(archive): &mut Snapshot) {
        let Context { world, scenes, assets, .. } = &mut self.cx;
        let notes = Notes { scene_changes: self.scene_changes, scenes, assets };
        archive.drop_newest(1);
        let recorded = archive.record(world, notes.bytes(), |room| notes.write(room));
        assert!(
            recorded.is_ok() && archive.count() == 1,
            "this snapshot is for other types or another budget"
        );
    }

    /// Makes the game what it was, loading scenes and assets if need be. A failure leaves it as it is.
    pub fn restore(
        &mut self,
        snapshot: &Snapshot,
        platform: &mut dyn Platform,
        faults: &Faults<'_>,
    ) -> Result<(), Failed> {
        let Some(image) = snapshot.0.image(0).filter(|image| image.fits(&self.cx.world)) else {
            let message = "the snapshot is of a game with other types or another budget";
            return Err(faults.report(Config::FILE, Position::START, message));
        };
        self.go_back_to(Some(image), 0, false, platform, faults)
    }

    /// Undoes the last `ticks` ticks exactly, or as many as the ring holds, and says how many that was.
    pub fn rewind(
        &mut self,
        ticks: u32,
        platform: &mut dyn Platform,
        faults: &Faults<'_>,
    ) -> Result<u32, Failed> {
        self.undo(ticks, false, platform, faults)
    }

    /// Puts the game as it is before a tick in the ring, if there is one.
    pub(in crate::app) fn record_tick(&mut self) {
        let Context { world, scenes, assets, ring, .. } = &mut self.cx;
        if ring.meter.capacity() > 0 {
            let notes = Notes { scene_changes: self.scene_changes, scenes, assets };
            // A game that has swapped its world for one of another layout has nothing to go back to.
            let _ = ring.record(world, notes.bytes(), |room| notes.write(room));
        }
    }

    /// Carries out the rewind that the tick asked for. What else it asked for never happened.
    pub(in crate::app) fn serve_rewind(&mut self, platform: &mut dyn Platform) {
        if let Some(ticks) = self.cx.rewinding.take() {
            let undo = |engine: &mut Self| {
                logging_faults(|faults| engine.undo(ticks.saturating_add(1), true, platform, faults))
            };
            self.failed_loads += u32::from(self.holding_input(undo).is_err());
        }
    }

    /// Keeps a button that is held while `go_back` runs from being pressed a second time after it.
    pub(super) fn holding_input<T>(&mut self, go_back: impl FnOnce(&mut Self) -> T) -> T {
        let live = *self.cx.state::<InputState>();
        let result = go_back(self);
        self.cx.state_mut::<InputState>().hold_too(&live);
        result
    }

    fn undo(
        &mut self,
        ticks: u32,
        spare_kept: bool,
        platform: &mut dyn Platform,
        faults: &Faults<'_>,
    ) -> Result<u32, Failed> {
        let ticks = ticks.min(self.cx.ring.count());
        if ticks > 0 {
            self.go_back_to(None, ticks - 1, spare_kept, platform, faults)?;
            self.cx.ring.drop_newest(ticks);
        }
        Ok(ticks)
    }

    /// Goes to `image`, or without one to that of the ring which has `later` others after it.
    fn go_back_to(
        &mut self,
        image: Option<Image<'_>>,
        later: u32,
        spare_kept: bool,
        platform: &mut dyn Platform,
        faults: &Faults<'_>,
    ) -> Result<(), Failed> {
        let Context { world, scenes, assets, ring, .. } = &mut self.cx;
        let (target, notes) = (
            image.or(ring.image(later)).ok_or(Failed)?,
            Notes { scene_changes: self.scene_changes, scenes, assets },
        );
        if notes.still_hold_for(target) && target.restore(world, spared(&self.game, spare_kept)).is_ok() {
            self.arrive();
            return Ok(());
        }
        self.go_back(spare_kept, platform, faults, |game, _, ring, restore| {
            let image = image.or(ring.image(later)).ok_or(NotRestored::AsItWas)?;
            restore(&Moment { image, spared: spared(game, spare_kept) })
        })
    }

    /// Restores the source that `lend` makes of the parts of the engine that restoring leaves alone.
    pub(super) fn go_back(
        &mut self,
        spare_kept: bool,
        platform: &mut dyn Platform,
        faults: &Faults<'_>,
        lend: impl FnOnce(&Game, &Config, &Archive, Restore<'_>) -> Result<(), NotRestored>,
    ) -> Result<(), Failed> {
        let Self {
            game,
            cx: Context { world, assets, scratch, frame, scenes, warnings, config, ring, .. },
            ..
        } = self;
        let make_textures = game.texture_maker(warnings);
        let (parts, spared) = (Parts { world, assets, scratch }, spared(game, spare_kept));
        let mut restorer =
            Restorer { parts, scenes, make_textures: &make_textures, spared, read_files: false };
        frame.reset();
        let result =
            lend(game, config, ring, &mut |source| restorer.restore(source, frame, platform, faults));
        self.scene_changes += u64::from(restorer.read_files);
        drop(make_textures);
        match result {
            Ok(()) => self.arrive(),
            Err(NotRestored::AsItWas) => {}
            Err(NotRestored::Lost) => {
                log::error!("the game could not be put back as it was, and starts again");
                self.cx.change.take();
                self.cx.restart(self.cx.config.start.as_str());
                self.failed_loads += 1;
                // A game with no scene left ends.
                let _ = logging_faults(|faults| self.change_scene(platform.files(), faults));
            }
        }
        result.map_err(|_| Failed)
    }

    /// Forgets what belonged to the moment that was left.
    fn arrive(&mut self) {
        self.cx.change.take();
        self.cx.debug.clear();
        self.cx.world.doubt_births();
        self.jumped = true;
    }
}

type Restore<'a> = &'a mut dyn FnMut(&dyn Source) -> Result<(), NotRestored>;

fn spared(game: &Game, spare_kept: bool) -> &[&'static str] {
    if spare_kept { &game.save_rules.kept } else { &[] }
}
