//! What Brimful needs from an operating system, short of a window: game folders, decoders, the headless
//! target and the heap guard.

mod software;

pub use software::SoftwareRenderer;
