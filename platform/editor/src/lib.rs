//! The scene editor and the debug panels, in egui on the desktop window.

#![forbid(unsafe_code)]

mod overlay;

pub use egui;
pub use overlay::Overlay;
