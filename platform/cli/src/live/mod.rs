//! What `play` adds to a window while a game is being made: hot reload, the debug panels, and a notice when
//! something is wrong. Nothing of egui is made until there is something to show.

mod refit;
mod reloader;
mod watcher;

pub use reloader::{Reloader, start};
pub use watcher::Watcher;

use crate::run::Attendant;
use crate::script::Script;
use anyhow::Result;
use brimful_desktop::{Area, Desktop};
use brimful_editor::egui::{self, Align2, Color32, RichText, Ui};
use brimful_editor::{Overlay, Panels};
use brimful_engine::app::Engine;
use brimful_engine::platform::{DrawList, Event, Key, Platform};
use brimful_engine::profile;

/// F3 and F6.
const PANELS_KEY: Key = Key(0x3c);
const REFIT_KEY: Key = Key(0x3f);

/// A notice shows no more faults than this. The log has them all.
const MAX_LINES: usize = 6;

/// Something that the designer should know.
#[derive(Clone, PartialEq)]
struct Notice {
    heading: &'static str,
    lines: Vec<String>,
    /// Whether a larger budget would mend it.
    is_short: bool,
}

/// Drop it before its window.
#[derive(Default)]
pub struct Live<'a> {
    reloader: Option<Reloader<'a>>,
    overlay: Option<Overlay>,
    cannot_paint: bool,
    /// Whether this frame has anything of the overlay's in it.
    is_painting: bool,
    panels: Panels,
    panels_open: bool,
    wants_refit: bool,
}

impl<'a> Live<'a> {
    pub fn new(reloader: Option<Reloader<'a>>) -> Self {
        Self { reloader, ..Self::default() }
    }

    fn paint(&mut self, engine: &mut Engine, desktop: &mut Desktop, blend: f32) {
        profile!("panels");
        if self.overlay.is_none() && !self.cannot_paint {
            let made =
                Overlay::new(desktop).inspect_err(|error| log::warn!("cannot show the panels: {error}"));
            (self.cannot_paint, self.overlay) = (made.is_err(), made.ok());
        }
        let Self { overlay: Some(overlay), reloader, panels, panels_open, wants_refit, .. } = self else {
            return;
        };
        let Area { left, top, width, height } = desktop.picture();
        overlay.run(desktop, |ui| {
            let [corner, size] = [[left, top], [width, height]]
                .map(|pair| pair.map(|side| side as f32 / ui.pixels_per_point()));
            let picture = egui::Rect::from_min_size(corner.into(), size.into());
            panels.outlines(ui.painter(), engine, picture, engine.projection(blend));
            egui::Window::new("Debug (F3)")
                .open(panels_open)
                .pivot(Align2::RIGHT_TOP)
                .default_pos(ui.max_rect().right_top() + egui::vec2(-8.0, 8.0))
                .default_size([440.0, 340.0])
                .fade_in(false)
                .fade_out(false)
                .show(ui.ctx(), |ui| panels.show(ui, engine));
            if let Some(reloader) = reloader
                && let Some(notice) = reloader.notice()
            {
                let (refit, hide) = show_notice(ui, notice);
                *wants_refit |= refit;
                hide.then(|| reloader.hide_notice());
            }
            // The keys are the game's, and must not press whichever button Tab has reached.
            ui.memory_mut(|memory| memory.stop_text_input());
        });
    }
}

impl Attendant<Desktop> for Live<'_> {
    fn before_frame(
        &mut self,
        engine: &mut Engine,
        desktop: &mut Desktop,
        script: &mut Script<'_>,
        blend: f32,
    ) {
        let refit = std::mem::take(&mut self.wants_refit);
        if self.reloader.as_mut().is_some_and(|reloader| reloader.attend(engine, desktop, refit)) {
            script.give_up_recording();
        }
        let has_notice = self.reloader.as_ref().is_some_and(|reloader| reloader.notice().is_some());
        self.is_painting = has_notice || self.panels_open || self.panels.has_outlines();
        if self.is_painting {
            self.paint(engine, desktop, blend);
        }
        if !self.panels_open {
            self.panels.rest();
        }
    }

    fn present(&mut self, desktop: &mut Desktop, list: &DrawList<'_>, _: u64) -> Result<()> {
        match self.overlay.as_mut().filter(|_| self.is_painting) {
            Some(overlay) => overlay.present(desktop, list),
            None => desktop.present(list),
        }
        self.reloader.iter_mut().for_each(Reloader::watch);
        Ok(())
    }

    /// The game gets these keys too, in case it has a use for them.
    fn poll_event(&mut self, desktop: &mut Desktop) -> Option<Event> {
        let event = match self.overlay.as_mut().filter(|_| self.is_painting) {
            Some(overlay) => overlay.poll_event(desktop),
            None => desktop.poll_event(),
        };
        self.panels_open ^= event == Some(Event::Key { key: PANELS_KEY, down: true });
        self.wants_refit |= event == Some(Event::Key { key: REFIT_KEY, down: true });
        event
    }

    fn may_end_tick(&mut self, engine: &mut Engine, desktop: &mut Desktop) -> bool {
        self.reloader.as_mut().is_none_or(|reloader| reloader.try_scene_change(engine, desktop))
    }
}

/// Says whether its buttons to refit and to hide were clicked.
fn show_notice(ui: &Ui, notice: &Notice) -> (bool, bool) {
    let width = (ui.max_rect().width() - 16.0).max(0.0);
    let frame = egui::Frame::new().fill(Color32::from_rgb(110, 16, 24)).inner_margin(8.0);
    let area = egui::Area::new(egui::Id::unique("notice"))
        .anchor(Align2::LEFT_BOTTOM, [0.0; 2])
        .order(egui::Order::Foreground);
    let contents = |ui: &mut Ui| {
        ui.set_width(width);
        ui.visuals_mut().override_text_color = Some(Color32::WHITE);
        let buttons = ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new(notice.heading).size(15.0));
            (notice.is_short && ui.button("Refit the budget (F6)").clicked(), ui.button("Hide").clicked())
        });
        notice.lines.iter().take(MAX_LINES).for_each(|line| _ = ui.monospace(line));
        if notice.lines.len() > MAX_LINES {
            ui.label(format!("and {} more in the log", notice.lines.len() - MAX_LINES));
        }
        buttons.inner
    };
    area.fade_in(false).show(ui.ctx(), |ui| frame.show(ui, contents).inner).inner
}
