//! What a tool needs of the window beyond a game: its OpenGL context, painting over the picture, and room for
//! content that changes size.

use super::{Desktop, check_size};
use crate::scaling::Viewport;
use crate::{Area, DesktopError};
use brimful_engine::platform::{Files, Screen};
use sdl2::render::WindowCanvas;
use sdl2::video::Window;
use std::sync::Arc;
use std::time::Duration;

impl Desktop {
    /// SDL's window.
    pub fn window(&mut self) -> &mut Window {
        self.renderer.window_mut()
    }

    /// The OpenGL context, unless the window is drawn in software. It is current while the window is open, and
    /// the game's renderer sets all the state that it relies on.
    pub fn gl(&self) -> Option<Arc<glow::Context>> {
        self.renderer.opengl()
    }

    /// Confines the game's picture, and its pointer, to a part of the window, or gives it the whole again.
    pub fn place_game(&mut self, area: Option<Area>) {
        self.area = area;
    }

    /// The part of the window that the game's picture fills.
    pub fn picture(&self) -> Area {
        let Viewport { left, top, width, height, .. } = self.viewport();
        Area { left, top, width, height }
    }

    /// Shows the last frame with what `paint` draws over it through [`Desktop::gl`], or without OpenGL on the
    /// canvas that it is given, and returns when it is time to make the next. `paint` is not called while nobody can
    /// see the window.
    pub fn show_painted(&mut self, mut paint: impl FnMut(Option<&mut WindowCanvas>)) {
        if self.visible && !self.renderer.window().is_minimized() {
            let viewport = self.viewport();
            self.renderer.show(viewport, &mut paint);
            self.shown_a_frame = true;
        }
        if let Some(pacer) = &mut self.pacer {
            std::thread::sleep(pacer.sleep_after_frame(self.opened.elapsed()));
        }
    }

    /// Makes the window take draw lists with another screen or other stacks. The next list must mark all that its
    /// stacks hold as changed, as a new engine's first does. After a failure, refit to sizes that worked.
    pub fn refit(&mut self, screen: Screen, stack_bytes: [usize; 2]) -> Result<(), DesktopError> {
        if (screen, stack_bytes) == (self.screen, self.stack_bytes) {
            return Ok(());
        }
        check_size(screen)?;
        (self.screen, self.stack_bytes) = (screen, stack_bytes);
        self.renderer.refit(screen, stack_bytes).map_err(DesktopError::NoOpenGl)
    }

    /// Lends the game these files from now on.
    pub fn set_files(&mut self, files: Box<dyn Files>) {
        self.files = files;
    }

    /// Sleeps until there is an event to poll, for `longest` at most, and says whether there is one.
    pub fn wait_for_event(&mut self, longest: Duration) -> bool {
        let milliseconds = longest.as_millis().min(i32::MAX as u128) as u32;
        self.waiting = self.waiting.take().or_else(|| self.events.wait_event_timeout(milliseconds));
        self.waiting.is_some()
    }
}
