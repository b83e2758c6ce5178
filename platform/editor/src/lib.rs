//! The scene editor and the debug panels, in egui on the desktop window.
