//! The editor in a window.

use crate::{Editor, Overlay};
use brimful_desktop::{Desktop, DesktopError};
use brimful_engine::platform::Screen;
use std::path::Path;
use std::time::{Duration, Instant};

/// How often an idle editor asks whether files have changed.
const DISK_INTERVAL: Duration = Duration::from_millis(100);

/// The size of a new window, in points, on a display that has room to spare.
const OPENING_SIZE: (u32, u32) = (1600, 960);

impl Editor<'_> {
    /// Runs until the user quits. It draws only when something has happened. `disk_changed` says whether any of the
    /// game's files may have changed since it was last asked.
    pub fn run(
        &mut self,
        desktop: &mut Desktop,
        mut disk_changed: impl FnMut(&Path) -> bool,
    ) -> Result<(), DesktopError> {
        enlarge(desktop);
        let (mut overlay, mut title) = (Overlay::new(desktop)?, String::new());
        while !self.is_closed() {
            while let Some(event) = overlay.poll_event(desktop) {
                self.handle(event);
            }
            overlay.run(desktop, |ui| self.show(ui));
            self.advance(desktop);
            desktop.place_game(Some(self.picture_area()));
            let scale = self.workspace.stage.engine.config().screen.scale;
            self.draw(|list| {
                let screen = Screen { width: list.width, height: list.height, scale };
                desktop
                    .refit(screen, [list.sprites.bytes.len(), list.text.bytes.len()])
                    .map(|()| desktop.draw(list))
            })?;
            overlay.show(desktop);
            self.picture = desktop.picture();
            if std::mem::replace(&mut title, self.title()) != title {
                desktop.set_title(&title);
            }

            let (since, idle) = (Instant::now(), !self.needs_another_frame() && !self.is_closed());
            loop {
                let left = overlay.repaint_delay().saturating_sub(since.elapsed());
                if self.workspace.document().root().is_some_and(&mut disk_changed) {
                    break self.notice_disk();
                } else if !idle || left.is_zero() || desktop.wait_for_event(left.min(DISK_INTERVAL)) {
                    break;
                }
            }
        }
        Ok(())
    }
}

fn enlarge(desktop: &mut Desktop) {
    let window = desktop.window();
    let Ok(room) = window.subsystem().display_usable_bounds(window.display_index().unwrap_or(0)) else {
        return;
    };
    let (width, height) =
        ((room.width() * 19 / 20).min(OPENING_SIZE.0), (room.height() * 9 / 10).min(OPENING_SIZE.1));
    if window.set_size(width, height).is_ok() {
        window.set_position(sdl2::video::WindowPos::Centered, sdl2::video::WindowPos::Centered);
    }
}
