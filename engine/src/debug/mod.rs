//! Help for the programmer that never touches state: shapes drawn over the game, and warnings.

#![forbid(unsafe_code)]

mod shapes;
mod warnings;

pub use shapes::DebugShapes;
pub(crate) use shapes::Outline;
pub(crate) use warnings::Warnings;
