//! How a game lets its players rebind their controls. Bindings are not state: no load or rewind changes them.

use super::saves::logging_faults;
use crate::app::{Context, Engine};
use crate::input::{InputState, Listening};
use crate::json::{Document, Failed, Faults, Position};
use crate::platform::{FileError, Storage};
use crate::save::{SaveAction, SaveError};
use core::cell::Cell;
use xxhash_rust::xxh64::xxh64;

const FILE: &str = "bindings.json";

/// What a [`SaveEvent`](crate::save::SaveEvent) calls the bindings.
const SLOT: &str = "bindings";

/// What a tick has asked for.
#[derive(Default)]
pub(super) struct Rebinding {
    listening: Cell<Option<Option<Listening>>>,
    reset: Cell<bool>,
}

/// Each takes effect when the tick ends. A change is saved at once, and answered by a `SaveEvent`.
impl Context {
    /// Waits up to five seconds for the next key or button of a player, counting from 0, and binds it to a
    /// [`Control`](crate::input::Control). A key or a mouse button replaces the control's keys and mouse
    /// buttons, and anything on a pad its pad bindings. During the wait no press reaches the game.
    pub fn rebind(&self, player: usize, control: &str) {
        match self.config.bindings.listening_for(player, control) {
            None => self.warnings.once(("rebind", player, control), |f| {
                write!(f, "`input` in game.json has no control {control:?} for player {player}")
            }),
            listening => self.saves.rebinding.listening.set(Some(listening)),
        }
    }

    /// Ends the wait that [`Context::rebind`] began.
    pub fn cancel_rebinding(&self) {
        self.saves.rebinding.listening.set(Some(None));
    }

    /// Gives every player the bindings of `game.json` again.
    pub fn reset_bindings(&self) {
        self.saves.rebinding.reset.set(true);
    }
}

impl Engine {
    /// Tells apart builds that differ in the engine's version or in the game's types and systems.
    pub fn build_hash(&self) -> u64 {
        let types = self.game.registry.component_names().chain(self.game.registry.event_names());
        let names =
            types.chain(self.game.schedule().map(|(_, name)| name)).chain([env!("CARGO_PKG_VERSION")]);
        names.fold(0, |hash, name| xxh64(name.as_bytes(), hash))
    }

    pub(super) fn recall_bindings(&mut self, storage: &mut dyn Storage) {
        if let Err(error) = logging_faults(|faults| self.read_bindings(true, storage, faults)) {
            self.cx.answer(SaveAction::Recall, SLOT, Err(error));
        }
    }

    pub(super) fn serve_rebinding(&mut self, storage: &mut dyn Storage) {
        let frame = self.cx.state::<InputState>().now();
        let Context { config, saves, .. } = &mut self.cx;
        let (chose, reset) = (config.bindings.hear(frame), saves.rebinding.reset.take());
        if let Some(listening) = saves.rebinding.listening.take() {
            config.bindings.set_listening(listening);
        }
        if reset {
            config.bindings.reset();
        }
        if chose || reset {
            saves.uses += 1;
            let written = logging_faults(|faults| self.write_bindings(reset, storage, faults));
            self.cx.answer(SaveAction::Bind, SLOT, written.map(|()| 0));
        }
    }

    /// Only a reset replaces a file that cannot be read.
    fn write_bindings(
        &mut self,
        reset: bool,
        storage: &mut dyn Storage,
        faults: &Faults<'_>,
    ) -> Result<(), SaveError> {
        if !reset {
            self.read_bindings(false, storage, faults)?;
        }
        storage.write(FILE, &mut |out| self.cx.config.bindings.write_choices(out)).map_err(|error| {
            faults.report(FILE, Position::START, format_args!("cannot write this file: {error}"));
            SaveError::Storage
        })
    }

    fn read_bindings(
        &mut self,
        adopt: bool,
        storage: &mut dyn Storage,
        faults: &Faults<'_>,
    ) -> Result<(), SaveError> {
        let Context { config, scratch, .. } = &mut self.cx;
        let unreadable = |error| {
            faults.unreadable(FILE, error);
            SaveError::Storage
        };
        let length = match storage.size(FILE) {
            Err(FileError::NotFound) => return Ok(()),
            length => usize::try_from(length.map_err(unreadable)?).unwrap_or(usize::MAX),
        };
        scratch.reset();
        let bytes = scratch.alloc_slice(length, 0).map_err(|short| {
            faults.report(FILE, Position::START, short.during("reading this file"));
            SaveError::NoRoom
        })?;
        storage.read(FILE, 0, bytes).map_err(unreadable)?;
        let read = Document::new(FILE, bytes, scratch, faults).and_then(|document| {
            config.bindings.read_choices(&document, false)?;
            if adopt { config.bindings.read_choices(&document, true) } else { Ok(()) }
        });
        read.map_err(|Failed| SaveError::Damaged)
    }
}
