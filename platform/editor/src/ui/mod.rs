//! The editor's interface. Menus and shortcuts only queue [`Command`]s, which are carried out on the
//! [`Workspace`] once everything has been laid out.

mod bars;
mod canvas;
mod commands;
mod controls;
mod dialogs;
mod fields;
mod inspector;
mod list;
mod marks;
mod palette;
mod problems;
mod style;
mod view;

use crate::Panels;
use crate::stage::{Playback, Trial, Verdict};
use crate::workspace::{Outcome, Workspace};
use brimful_desktop::Area;
use brimful_engine::app::{Engine, Status};
use brimful_engine::platform::{DrawList, Event, Platform, Texels};
use canvas::Canvas;
use commands::Command;
use dialogs::Dialog;
use egui::{CentralPanel, Panel, Ui};
use std::time::Duration;
use style::ACCENT;

/// The scene is tried against the game's own budget once edits have paused for this long.
const CHECK_DELAY: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Archetypes,
    Problems,
    Debug,
}

/// The whole editor, short of a window. Each frame: [`Editor::handle`] the game's events, [`Editor::show`],
/// [`Editor::advance`], and put what [`Editor::draw`] gives at [`Editor::picture_area`], beneath the interface.
pub struct Editor<'a> {
    /// What is being edited.
    pub workspace: Workspace<'a>,
    canvas: Canvas,
    list: list::List,
    palette: palette::Palette,
    inspector: inspector::Inspector,
    panels: Panels,
    tab: Tab,
    dialog: Option<Dialog>,
    queued: Vec<Command>,
    playback: Option<Playback>,
    /// The pixels of the window that the game filled in the last frame of play.
    pub(crate) picture: Area,
    verdict: Verdict,
    /// The engine that gave the verdict, whose memory is the game's own. The stage's is not.
    tried: Option<Engine>,
    /// The last revision that was seen, and when it is due to be checked.
    check: (u64, Option<f64>),
    /// The last deed or failure.
    status: Result<String, String>,
    /// Whether a text field had the focus when the last frame began.
    typing: bool,
    disk_changed: bool,
    /// Whether the window holds another engine's textures.
    switched_engine: bool,
    closed: bool,
}

impl<'a> Editor<'a> {
    /// An editor that shows the workspace's scene.
    pub fn new(workspace: Workspace<'a>) -> Self {
        Self {
            workspace,
            canvas: Canvas::new(),
            list: list::List::default(),
            palette: palette::Palette::default(),
            inspector: inspector::Inspector::default(),
            panels: Panels::default(),
            tab: Tab::Archetypes,
            dialog: None,
            queued: Vec::new(),
            playback: None,
            picture: Area { left: 0, top: 0, width: 0, height: 0 },
            verdict: Verdict::default(),
            tried: None,
            check: (0, None),
            status: Ok(String::new()),
            typing: false,
            disk_changed: false,
            switched_engine: true,
            closed: false,
        }
    }

    /// Takes an event that the interface did not want.
    pub fn handle(&mut self, event: Event) {
        match (event, &mut self.playback) {
            (Event::Quit, _) => self.queued.push(Command::Quit),
            (_, Some(playback)) => playback.handle(event),
            _ => {}
        }
    }

    /// Says that some of the game's files may have changed on disk.
    pub fn notice_disk(&mut self) {
        self.disk_changed = true;
    }

    /// Lays out the interface, and carries out what the user asks for.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        if context.cumulative_pass_nr() == 0 {
            style::set(&context);
        }
        self.take_shortcuts(&context);
        Panel::top("menus").show(ui, |ui| self.menu_bar(ui));
        Panel::bottom("status").show(ui, |ui| self.status_line(ui));
        Panel::right("inspector")
            .default_size(320.0)
            .size_range(260.0..=600.0)
            .show(ui, |ui| self.show_inspector(ui));
        Panel::left("list").default_size(190.0).size_range(120.0..=480.0).show(ui, |ui| self.show_list(ui));
        Panel::bottom("drawer")
            .resizable(true)
            .default_size(200.0)
            .min_size(110.0)
            .show(ui, |ui| self.drawer(ui));
        self.banners(ui);
        if self.playback.is_some() {
            Panel::bottom("timeline").show(ui, |ui| self.timeline(ui));
        }
        let painter = CentralPanel::no_frame().show(ui, |ui| self.show_canvas(ui)).inner;
        self.show_dialog(&context);

        // Both would change the numbers of the entities that a drag is holding.
        if !self.is_mid_gesture() {
            for command in std::mem::take(&mut self.queued) {
                let outcome = self.carry_out(command, &context);
                self.report(outcome);
                context.request_repaint();
            }
            if std::mem::take(&mut self.disk_changed) {
                self.workspace.notice_disk();
            }
        }
        self.report(Ok(()));
        self.check_when_due(&context);
        self.paint_marks(&painter);
    }

    /// Plays the ticks that are due, if the scene is being played. `host` gives the time and takes the sound.
    pub fn advance(&mut self, host: &mut dyn Platform) {
        let Some(playback) = &mut self.playback else { return };
        let status = playback.advance(host);
        brimful_host::shortfalls(&playback.engine).for_each(|short| self.verdict.add(short));
        if status == Status::Ended {
            self.stop();
            self.status = Ok("The game has ended".into());
        }
    }

    /// Lends the picture of the scene. Its size, and that of its stacks, can change from one frame to the next.
    pub fn draw<R>(&mut self, present: impl FnOnce(&DrawList<'_>) -> R) -> R {
        let (whole, background) = (std::mem::take(&mut self.switched_engine), self.inspector.background());
        let present = |list: &DrawList<'_>| {
            let [sprites, text] = [&list.sprites, &list.text].map(|Texels { bytes, changed }| Texels {
                bytes,
                changed: if whole { 0..bytes.len() } else { changed.clone() },
            });
            present(&DrawList {
                sprites,
                text,
                background: background.unwrap_or(list.background),
                ..list.clone()
            })
        };
        match &mut self.playback {
            Some(playback) => playback.draw(present),
            None => self.workspace.stage.draw(self.canvas.view.viewpoint(), present),
        }
    }

    /// The pixels of the window that the picture is centred in.
    pub fn picture_area(&self) -> Area {
        self.canvas.view.area()
    }

    /// Where a point of the world is in the window, in egui's points.
    pub fn in_window(&self, point: brimful_engine::Vec2) -> egui::Pos2 {
        self.canvas.view.in_window(point)
    }

    /// The engine that is playing the scene, if one is.
    pub fn game(&mut self) -> Option<&mut Engine> {
        self.playback.as_mut().map(|playback| &mut playback.engine)
    }

    /// Readies the next frame, and says whether one is needed even if the interface has no input.
    pub fn needs_another_frame(&mut self) -> bool {
        match &self.playback {
            Some(playback) => !playback.paused,
            None => !self.is_mid_gesture() && self.workspace.stage.make_room_to_draw(),
        }
    }

    /// For the title bar. It starts with `*` while there is unsaved work.
    pub fn title(&self) -> String {
        let unsaved = if self.workspace.document().unsaved().next().is_some() { "*" } else { "" };
        let game = &self.workspace.stage.engine.config().title;
        format!("{unsaved}{} - {game} - Brimful editor", self.workspace.scene_id())
    }

    /// Whether the user has quit.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    fn is_mid_gesture(&self) -> bool {
        self.canvas.is_moving() || self.inspector.is_previewing()
    }

    fn stop(&mut self) {
        (self.playback, self.switched_engine) = (None, true);
    }

    fn report(&mut self, outcome: Outcome) {
        let news = self.workspace.news.take();
        if let Some(status) = outcome.err().map(Err).or(news) {
            self.status = status;
        }
    }

    fn check_when_due(&mut self, context: &egui::Context) {
        let (now, pressing) = context.input(|input| (input.time, input.pointer.any_down()));
        if self.check.0 != self.workspace.revision {
            self.check = (self.workspace.revision, Some(now + CHECK_DELAY.as_secs_f64()));
            context.request_repaint();
        }
        if self.check.1.take_if(|due| now >= *due && !pressing && self.playback.is_none()).is_some() {
            let Trial { verdict, engine } = self.workspace.trial();
            (self.verdict, self.tried) = (verdict, engine);
            if self.workspace.scene().is_none() {
                self.tab = Tab::Problems;
            }
            context.request_repaint();
        } else if self.check.1.is_some() {
            context.request_repaint_after(CHECK_DELAY / 2);
        }
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        match self.playback.as_mut().map(|playback| &mut playback.engine).or(self.tried.as_mut()) {
            Some(engine) => self.panels.show(ui, engine),
            None => _ = ui.weak("The panels show once the scene loads."),
        }
        ui.take_available_space();
    }

    fn drawer(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.tab, Tab::Archetypes, "Archetypes");
            let problems = match self.verdict.faults.len() + self.verdict.shortfalls.len() {
                0 => egui::RichText::new("Problems"),
                count => {
                    egui::RichText::new(format!("Problems ({count})")).color(ui.visuals().error_fg_color)
                }
            };
            ui.selectable_value(&mut self.tab, Tab::Problems, problems);
            ui.selectable_value(&mut self.tab, Tab::Debug, "Debug");
            if self.tab == Tab::Archetypes {
                self.palette_filter(ui);
            }
        });
        match self.tab {
            Tab::Archetypes => self.show_palette(ui),
            Tab::Problems => self.show_problems(ui),
            Tab::Debug => self.show_panels(ui),
        }
        if self.tab != Tab::Debug {
            self.panels.rest();
        }
    }
}
