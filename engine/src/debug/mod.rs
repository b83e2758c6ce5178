//! Help for the programmer that never touches state: shapes drawn over the game, warnings and profiling scopes.

#![forbid(unsafe_code)]

mod profile;
mod shapes;
mod warnings;

pub use profile::{Listener, Scope};
pub use shapes::{DebugShapes, Outline};
pub(crate) use warnings::Warnings;
