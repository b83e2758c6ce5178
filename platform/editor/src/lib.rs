//! The scene editor and the debug panels, in egui on the desktop window.
//!
//! ```text
//! ui  --edits-->  workspace  --splices-->  document  --files-->  stage (the engine's own loader)
//! ```
//!
//! A [`Workspace`] can do all that the [`Editor`] offers, with no window.

#![forbid(unsafe_code)]

mod document;
mod overlay;
mod panels;
mod stage;
mod ui;
mod window;
mod workspace;

pub use document::{Document, Heading, Scene};
pub use egui;
pub use overlay::Overlay;
pub use panels::Panels;
pub use stage::{Look, Register, Thing, Verdict};
pub use ui::Editor;
pub use workspace::{Inspection, Keep, Outcome, Part, Schema, Workspace};
