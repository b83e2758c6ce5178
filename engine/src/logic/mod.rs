//! Gameplay that needs no code: a controller, counters and their readouts, and rules. A game has these
//! components if its `game.json` says `"logic": true`.

#![forbid(unsafe_code)]

mod controller;
mod counter;
mod rule;

pub use controller::{Controller, Footing};
pub use counter::{Counter, Readout};
pub(crate) use counter::{find_counter, paint_readouts};
pub(crate) use rule::note_touches;
pub use rule::{Logic, Rule, RuleProgress, Then, When};
