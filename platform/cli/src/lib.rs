//! Brimful's commands, as a library that any game's `main` calls.
//!
//! ```no_run
//! # use brimful_engine::prelude::*;
//! # fn turrets(_: &mut Context) {}
//! fn main() -> std::process::ExitCode {
//!     brimful_cli::run(|game| {
//!         game.system(turrets);
//!     })
//! }
//! ```

#![forbid(unsafe_code)]

mod budget;
mod check;
mod command;
mod content;
#[cfg(feature = "editor")]
mod edit;
#[cfg(feature = "editor")]
mod live;
#[cfg(feature = "new")]
mod new;
mod output;
mod pack;
#[cfg(feature = "desktop")]
mod parity;
mod play;
mod program;
mod replay;
mod report;
mod run;
mod script;
mod trace;
mod view;
#[cfg(feature = "desktop")]
mod window;

pub use brimful_host::{Console, HeapGuard};
pub use program::Program;
pub use replay::replay;

use brimful_engine::Game;
use std::process::ExitCode;

/// Runs the command line for one game, whose code `register` adds.
pub fn run(register: impl Fn(&mut Game) + 'static) -> ExitCode {
    Program::new(register).run()
}
