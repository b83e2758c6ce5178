//! Brimful's desktop target: an SDL2 window with keyboard, mouse, pads and sound, drawn through OpenGL.
//!
//! [`Desktop`] is the [`Platform`](brimful_engine::platform::Platform). Its renderer shares no code with the
//! software rasteriser, so comparing the two with [`parity`] proves something. Without usable OpenGL the
//! window shows the software rasteriser's picture.

mod desktop;
mod error;
mod input;
mod opengl;
mod options;
mod pacing;
mod pads;
pub mod parity;
mod renderer;
mod scaling;
mod software;
mod speaker;
mod window;

pub use desktop::Desktop;
pub use error::DesktopError;
pub use options::{RendererChoice, WindowOptions};
pub use scaling::Area;
