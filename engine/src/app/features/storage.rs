//! How the engine reads and writes the player's saves and kept states, between ticks.

use super::saves::{Request, logging_faults};
use crate::app::{Context, Engine};
use crate::json::{Faults, Position};
use crate::platform::{FileError, Platform, Storage};
use crate::save::{self, MAX_SLOTS, Parts, SaveAction, SaveError, SaveFile, Slot, Slots};

impl Engine {
    /// Lists the player's saves and reads their bindings and kept states, unless that has been done. The first tick does it,
    /// and a host may do it sooner, for the sake of the first frame.
    pub fn open_storage(&mut self, storage: &mut dyn Storage) {
        if core::mem::replace(&mut self.cx.saves.opened, true) {
            return;
        }
        self.cx.saves.slots = Slots::list(storage);
        self.recall_bindings(storage);
        for index in 0..self.game.save_rules.kept.len() {
            let name = self.game.save_rules.kept[index];
            match logging_faults(|faults| self.recall(name, storage, faults)) {
                Ok(()) | Err(SaveError::Missing) => {}
                Err(error) => self.cx.answer(SaveAction::Recall, name, Err(error)),
            }
        }
    }

    /// Runs the systems of [`Game::on_close`](crate::Game::on_close), and writes what they ask. A host calls it
    /// for [`Event::Quit`](crate::platform::Event::Quit), and ticks no more.
    pub fn close(&mut self, platform: &mut dyn Platform) {
        self.open_storage(platform.storage());
        self.game.closers.iter().for_each(|closer| closer(&mut self.cx));
        self.serve_saves(true, platform);
    }

    /// How many times the game has used the player's storage since that was opened.
    pub fn storage_uses(&self) -> u64 {
        self.cx.saves.uses
    }

    /// Does at once what [`Context::save`] asks for, and sends no event.
    pub fn save(
        &mut self,
        slot: &str,
        storage: &mut dyn Storage,
        faults: &Faults<'_>,
    ) -> Result<(), SaveError> {
        let name = checked(slot, faults)?.save_file();
        if !self.cx.saves.slots.has_room_for(slot) {
            faults.report(
                &name,
                Position::START,
                format_args!("this is over the limit of {MAX_SLOTS} saves"),
            );
            return Err(SaveError::Refused);
        }
        if self.cx.scenes.scenes().is_empty() {
            faults.report(&name, Position::START, "there is no scene left to save");
            return Err(SaveError::Refused);
        }
        self.write(&name, None, storage, faults).inspect(|()| self.cx.saves.slots.set(slot, true))
    }

    /// Does at once what [`Context::load`] asks for, and sends no event. Gives the count of unclaimed pieces.
    pub fn load(
        &mut self,
        slot: &str,
        platform: &mut dyn Platform,
        faults: &Faults<'_>,
    ) -> Result<u32, SaveError> {
        let name = checked(slot, faults)?.save_file();
        let (mut parts, former_ids) = self.cx.parts();
        let file = SaveFile { name: &name, only: None, rules: &self.game.save_rules, former_ids };
        let summary = file.check(&mut parts, platform.storage(), faults).inspect_err(|&error| {
            (error == SaveError::Missing)
                .then(|| faults.report(&name, Position::START, "there is no such save"));
        })?;
        let loaded = self.go_back(true, platform, faults, |game, config, _, restore| {
            restore(&(
                SaveFile { name: &name, only: None, rules: &game.save_rules, former_ids: &config.former_ids },
                &summary,
            ))
        });
        match loaded {
            Ok(()) => Ok(summary.unclaimed),
            Err(_) if faults.given_up() => Err(SaveError::NoRoom),
            Err(_) => Err(SaveError::Content),
        }
    }

    /// Carries out the requests made before the tick asked for another scene, or all that are left.
    pub(in crate::app) fn serve_saves(&mut self, after_change: bool, platform: &mut dyn Platform) {
        if !after_change {
            self.serve_rebinding(platform.storage());
        }
        let due = |request: &mut Request| after_change || !request.after_change;
        while self.cx.saves.requests.get_mut().front_mut().is_some_and(due)
            && let Some(Request { action, slot, .. }) = self.cx.saves.requests.get_mut().pop_front()
        {
            self.cx.saves.uses += 1;
            let name = slot.as_str();
            let result = logging_faults(|faults| match action {
                SaveAction::Save => self.save(name, platform.storage(), faults).map(|()| 0),
                SaveAction::Load => self.holding_input(|engine| engine.load(name, platform, faults)),
                SaveAction::Erase => self.erase(&slot, platform.storage(), faults).map(|()| 0),
                _ => self.keep(&slot, platform.storage(), faults).map(|()| 0),
            });
            self.cx.answer(action, name, result);
        }
    }

    fn erase(
        &mut self,
        slot: &Slot,
        storage: &mut dyn Storage,
        faults: &Faults<'_>,
    ) -> Result<(), SaveError> {
        let name = slot.save_file();
        match storage.remove(&name) {
            Ok(()) | Err(FileError::NotFound) => self.cx.saves.slots.set(slot.as_str(), false),
            Err(error) => {
                faults.report(&name, Position::START, format_args!("cannot delete this file: {error}"));
                return Err(SaveError::Storage);
            }
        }
        Ok(())
    }

    fn keep(
        &mut self,
        state: &Slot,
        storage: &mut dyn Storage,
        faults: &Faults<'_>,
    ) -> Result<(), SaveError> {
        let name = state.state_file();
        if !self.game.save_rules.kept.contains(&state.as_str()) {
            faults.report(&name, Position::START, "this state cannot be kept: register it with `kept_state`");
            return Err(SaveError::Refused);
        }
        self.write(&name, Some(state.as_str()), storage, faults)
    }

    /// Reads a kept state from its file, or else from that of a former name.
    fn recall(
        &mut self,
        state: &str,
        storage: &mut dyn Storage,
        faults: &Faults<'_>,
    ) -> Result<(), SaveError> {
        let rules = &self.game.save_rules;
        let former = rules.former_names.iter().filter(|&&(name, _)| name == state).map(|&(_, former)| former);
        let mut names = [state].into_iter().chain(former).filter_map(Slot::new).map(|slot| slot.state_file());
        let name =
            names.find(|name| storage.size(name) != Err(FileError::NotFound)).ok_or(SaveError::Missing)?;
        let (mut parts, former_ids) = self.cx.parts();
        let file = SaveFile { name: &name, only: Some(state), rules, former_ids };
        file.check(&mut parts, storage, faults).and_then(|_| file.put(&mut parts, storage, faults))
    }

    fn write(
        &mut self,
        name: &str,
        only: Option<&str>,
        storage: &mut dyn Storage,
        faults: &Faults<'_>,
    ) -> Result<(), SaveError> {
        let (places, rules) = (self.cx.scenes.places(), &self.game.save_rules);
        let (mut parts, former_ids) = self.cx.parts();
        let file = SaveFile { name, only, rules, former_ids };
        if let Some(error) =
            file.check(&mut parts, storage, faults).err().filter(|&error| error != SaveError::Missing)
        {
            faults.resume();
            faults.report(
                name,
                Position::START,
                "this file was not overwritten: mend, move or delete it to save here",
            );
            return Err(error);
        }
        let written = storage.write(name, &mut |out| match only {
            Some(state) => save::write_state(out, parts.world, parts.assets, state),
            None => save::write_game(out, parts.world, &places, parts.assets, &rules.kept),
        });
        if let Err(error) = written {
            faults.report(name, Position::START, format_args!("cannot write this file: {error}"));
            return Err(SaveError::Storage);
        }
        // A type or a budget that cannot read its own save is found out now, not when the player comes back.
        file.check(&mut parts, storage, faults).map(drop)
    }
}

fn checked(slot: &str, faults: &Faults<'_>) -> Result<Slot, SaveError> {
    Slot::new(slot).ok_or_else(|| {
        faults.report(slot, Position::START, format_args!("the name of a slot {}", Slot::RULE));
        SaveError::Refused
    })
}

impl Context {
    fn parts(&mut self) -> (Parts<'_>, &save::FormerIds) {
        let Self { world, assets, scratch, config, .. } = self;
        (Parts { world, assets, scratch }, &config.former_ids)
    }
}
