//! JSON with no heap and no tree: serde-json-core, wrapped so that every fault has a line and a column.
//!
//! A [`Document`] hands out one [`Value`] at a time. A value is walked by hand, read as a serde type, or
//! merged over an existing value. Faults go to a [`Faults`] as they are found, and reading carries on past
//! all but the fatal ones, so that one run lists them all.

#![forbid(unsafe_code)]

mod document;
mod encode;
mod error;
mod fault;
mod members;
mod nearest;
mod read;
mod recorder;
mod saved;
mod scalar;
mod tape;
mod typed;
mod value;

pub use document::{Document, MAX_DEPTH, MAX_FILE_BYTES};
pub(crate) use encode::{ID_PREFIX, Token, encode};
pub use fault::{Failed, Fault, Faults, Position};
pub(crate) use nearest::{Nearest, suggest};
pub(crate) use read::{Mention, Merger};
pub(crate) use saved::{Printer, Saved, quoted};
pub(crate) use scalar::parse_f32;
pub use value::{Key, Shape, Value};
