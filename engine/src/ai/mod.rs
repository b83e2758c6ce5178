//! State machines, the ways of moving that their states choose, sight and path finding.

#![forbid(unsafe_code)]

mod brain;
mod figure;
mod flying;
mod frontier;
mod outlines;
mod paths;
mod search;
mod thinking;
mod walking;

pub use brain::{Brain, Mind, Route, Signal, StateChanged};
pub(crate) use outlines::outline_brains;
pub use paths::{Path, PathFinder, Pathing};
pub use search::{MAX_SEARCH_CELLS, Outcome};
pub(crate) use thinking::{Surroundings, think};
