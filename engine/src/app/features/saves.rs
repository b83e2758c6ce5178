//! How a game reaches saves: what it asks for during a tick. `storage` answers.

use super::input::Rebinding;
use crate::app::{Context, Game, View};
use crate::assets::Name;
use crate::json::{Fault, Faults};
use crate::save::{SaveAction, SaveError, SaveEvent, Slot, Slots};
use crate::world::Component;
use core::cell::RefCell;

/// How many requests one tick can make.
const MAX_REQUESTS: usize = 8;

pub(super) fn register(game: &mut Game) {
    game.event::<SaveEvent>("save");
}

#[derive(Clone)]
pub(super) struct Request {
    pub action: SaveAction,
    pub slot: Slot,
    /// Whether the tick had already asked for another scene.
    pub after_change: bool,
}

/// What the engine knows of the player's storage. It is not state, so no load or rewind changes it.
#[derive(Default)]
pub(in crate::app) struct Saves {
    pub slots: Slots,
    pub(super) opened: bool,
    pub(super) uses: u64,
    pub(super) rebinding: Rebinding,
    pub(super) requests: RefCell<heapless::Deque<Request, MAX_REQUESTS>>,
}

impl Game {
    /// As [`Game::state`], for a `T` that lasts from one run to the next, such as a high score or options. It is
    /// read before the first tick and written by [`Context::keep`]. Loading and rewinding leave it alone.
    ///
    /// # Panics
    /// If `name` would not do for a slot.
    pub fn kept_state<T: Component>(&mut self, name: &'static str) -> &mut Self {
        assert!(Slot::new(name).is_some(), "the name of a kept state {}: {name:?} does not", Slot::RULE);
        self.save_rules.kept.push(name);
        self.state::<T>(name)
    }

    /// Lets saves call the component, state or event `name` by the names that it had in earlier builds.
    pub fn former_names(&mut self, name: &'static str, former: &[&'static str]) -> &mut Self {
        self.save_rules.former_names.extend(former.iter().map(|&former| (name, former)));
        self
    }
}

/// Requests are carried out when the tick ends, in the order in which they and any scene change were made. Each
/// is answered by a [`SaveEvent`]. A slot's name has 1 to 32 lower-case letters, digits, `_` and `-`.
///
/// ```
/// # use brimful_engine::prelude::*;
/// # use brimful_testkit::Fixture;
/// #[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
/// struct Purse { gems: u32 }
/// # let mut console = Fixture::new(1, 1).boot_with(|game| _ = game.state::<Purse>("purse"));
///
/// console.context().state_mut::<Purse>().gems = 7;
/// console.context().save("auto");
/// console.run(1);
/// assert!(console.context().has_save("auto"));
///
/// console.context().state_mut::<Purse>().gems = 0;
/// console.context().load("auto");
/// console.run(1);
/// assert_eq!(console.context().state::<Purse>().gems, 7);
/// ```
impl Context {
    /// Writes the whole game to a slot. A damaged or newer save in it is not overwritten.
    pub fn save(&self, slot: &str) {
        self.ask(SaveAction::Save, slot);
    }

    /// Puts the whole game back from a slot. If that fails, the game goes on as it is.
    pub fn load(&self, slot: &str) {
        self.ask(SaveAction::Load, slot);
    }

    /// Deletes the save in a slot, even a damaged one.
    pub fn erase_save(&self, slot: &str) {
        self.ask(SaveAction::Erase, slot);
    }

    /// Whether a slot has a save in it. It is known from the first tick on, not as the first scene starts.
    pub fn has_save(&self, slot: &str) -> bool {
        self.saves.slots.contains(slot)
    }

    /// Writes a state that was registered with [`Game::kept_state`].
    #[track_caller]
    pub fn keep<T: Component>(&self) {
        self.ask(SaveAction::Keep, self.world.state_name::<T>());
    }

    fn ask(&self, action: SaveAction, name: &str) {
        let after_change = self.change.borrow().is_some();
        let mut requests = self.saves.requests.borrow_mut();
        let refusal = match Slot::new(name).map(|slot| Request { action, slot, after_change }) {
            None => Slot::RULE,
            Some(new) if requests.back().is_some_and(|last| last.repeats(&new)) => return,
            Some(new) => match requests.push_back(new) {
                Ok(()) => return,
                Err(_) => "must wait: this tick has made too many requests",
            },
        };
        self.warnings.once(("slot", name), |f| write!(f, "the slot {name:?} {refusal}"));
        self.answer(action, name, Err(SaveError::Refused));
    }

    pub(super) fn answer(&self, action: SaveAction, slot: &str, result: Result<u32, SaveError>) {
        let (error, unclaimed) = (result.err(), result.unwrap_or(0));
        // A full queue is in the ledger, and is logged when the tick ends.
        let _ = self.send(SaveEvent { action, slot: Name::new(slot), error, unclaimed });
    }
}

impl Saves {
    /// Goes on from another engine's, with any requests that are waiting for a change of scene.
    pub(super) fn take_over(&mut self, earlier: &Self) {
        self.uses = earlier.uses;
        self.requests.clone_from(&earlier.requests);
    }

    /// Whether the tick has asked for anything, which will hold up the next.
    pub fn is_busy(&mut self) -> bool {
        !self.requests.get_mut().is_empty()
    }
}

impl Request {
    fn repeats(&self, other: &Self) -> bool {
        (self.action, &self.slot, self.after_change) == (other.action, &other.slot, other.after_change)
    }
}

impl View<'_> {
    /// As [`Context::has_save`].
    pub fn has_save(&self, slot: &str) -> bool {
        self.slots.contains(slot)
    }
}

pub(super) fn logging_faults<T>(work: impl FnOnce(&Faults<'_>) -> T) -> T {
    work(&Faults::new(&|fault: Fault<'_>| log::error!("{fault}")))
}
