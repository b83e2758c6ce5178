//! The strips around the scene: menus and transport, warnings, the timeline, and the status line.

use super::commands::Command;
use super::dialogs::Naming;
use super::{ACCENT, Editor};
use crate::workspace::{Keep, counted};
use brimful_engine::TICKS_PER_SECOND;
use brimful_engine::assets::AssetKind;
use egui::{Align, Button, Color32, ComboBox, DragValue, Frame, Label, Layout, Panel, RichText, Slider, Ui};

impl Editor<'_> {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui) {
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            ui.scope(|ui| {
                egui::containers::menu::menu_style(ui.style_mut());
                ui.spacing_mut().button_padding.x = 6.0;
                self.menus(ui);
            });
            ui.separator();
            self.scene_chooser(ui);
            ui.separator();
            self.transport(ui);
            ui.separator();
            ui.checkbox(&mut self.canvas.snap, "Snap")
                .on_hover_text("G switches it. So does Ctrl, during a drag");
            let grid = DragValue::new(&mut self.canvas.grid).range(1..=1024).speed(0.1).max_decimals(0);
            ui.add(grid.suffix(" px"));
        });
        ui.add_space(2.0);
    }

    pub(super) fn selection_menu(&mut self, ui: &mut Ui) {
        use Command::{Ask, Copy, Cut, Delete, Duplicate, Reorder};
        let count = self.workspace.chosen().len();
        for command in [Cut, Copy, Duplicate, Delete, Reorder { later: true }, Reorder { later: false }] {
            self.menu_item(ui, command, count > 0);
        }
        self.menu_item(ui, Ask(Naming::Archetype), count == 1);
    }

    fn menus(&mut self, ui: &mut Ui) {
        use Command::*;
        ui.menu_button("File", |ui| {
            [Ask(Naming::Scene), Save, Quit].map(|command| self.menu_item(ui, command, true))
        });
        ui.menu_button("Edit", |ui| {
            let [can_undo, can_redo] = self.workspace.document().next_steps().map(|step| step.is_some());
            self.menu_item(ui, Undo, can_undo);
            self.menu_item(ui, Redo, can_redo);
            ui.separator();
            self.selection_menu(ui);
            ui.separator();
            [SelectAll, AddEmpty, FindArchetype, FindEntity].map(|command| self.menu_item(ui, command, true))
        });
        ui.menu_button("View", |ui| {
            for command in [FrameSelection, FrameAll, Panels, Help] {
                self.menu_item(ui, command, true);
            }
            ui.separator();
            ui.checkbox(&mut self.canvas.shows_grid, "Grid");
            ui.checkbox(&mut self.canvas.shows_markers, "Markers and the game's screen");
        });
    }

    fn scene_chooser(&mut self, ui: &mut Ui) {
        let Self { workspace, queued, .. } = self;
        let label = |id: &str| {
            let unsaved = workspace.document().unsaved().any(|path| AssetKind::Scene.id_of(path) == Some(id));
            format!("{id}{}", if unsaved { " *" } else { "" })
        };
        ui.label("Scene");
        let chooser = ComboBox::from_id_salt("scene").width(150.0).height(480.0);
        chooser.selected_text(label(workspace.scene_id())).show_ui(ui, |ui| {
            for id in workspace.ids(AssetKind::Scene) {
                if ui.selectable_label(id == workspace.scene_id(), label(id)).clicked() {
                    queued.push(Command::Switch(id.into()));
                }
            }
            ui.separator();
            if ui.button("New scene…").clicked() {
                queued.push(Command::Ask(Naming::Scene));
            }
        });
    }

    fn transport(&mut self, ui: &mut Ui) {
        let (playing, paused) =
            (self.playback.is_some(), self.playback.as_ref().is_some_and(|playback| playback.paused));
        for (label, key, command, lit, enabled) in [
            (if playing { "■ Stop" } else { "▶ Play" }, "F5", Command::PlayOrStop, playing, true),
            ("Pause", "F6", Command::Pause, paused, playing),
            ("◀ Step", "F7", Command::Step(-1), false, playing),
            ("Step ▶", "F8", Command::Step(1), false, true),
        ] {
            let button = Button::new(label).selected(lit).min_size(egui::vec2(58.0, 0.0));
            if ui.add_enabled(enabled, button).on_hover_text(key).clicked() {
                self.queued.push(command);
            }
        }
    }

    pub(super) fn timeline(&mut self, ui: &mut Ui) {
        let Some(playback) = &mut self.playback else { return };
        let (mut tick, last) = playback.span();
        ui.horizontal(|ui| {
            ui.spacing_mut().slider_width = (ui.available_width() - 170.0).max(40.0);
            let slider = Slider::new(&mut tick, 0..=last.max(1)).show_value(false).smart_aim(false);
            let slider = ui.add(slider.trailing_fill(true));
            if slider.changed() || slider.is_pointer_button_down_on() {
                playback.seek(tick);
            }
            ui.monospace(format!("{:6.2} s, tick {tick}", tick as f64 / f64::from(TICKS_PER_SECOND)));
        });
    }

    /// What must not go unseen, above the scene.
    pub(super) fn banners(&mut self, ui: &mut Ui) {
        let Self { workspace, queued, .. } = self;
        let Some(path) = workspace.document().conflicts().next() else { return };
        let frame = Frame::side_top_panel(ui.style()).fill(Color32::from_rgb(84, 56, 14)).inner_margin(6.0);
        Panel::top("conflict").frame(frame).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.strong(format!("{path} has changed on disk, and is not what you have here."));
                for (label, hint, keep) in [
                    ("Keep mine", "The next save replaces the file on disk", Keep::Mine),
                    ("Load from disk", "Undo brings yours back", Keep::Theirs),
                ] {
                    if ui.button(label).on_hover_text(hint).clicked() {
                        queued.push(Command::Settle(path.into(), keep));
                    }
                }
            });
        });
    }

    pub(super) fn status_line(&mut self, ui: &mut Ui) {
        let (workspace, canvas, alarm) = (&self.workspace, &self.canvas, ui.visuals().error_fg_color);
        let from_the_right = |ui: &mut Ui| {
            let point = canvas
                .pointer
                .map_or(String::new(), |point| format!("{}, {}", point.x.floor(), point.y.floor()));
            ui.monospace(format!("{point:>12} {:>5.0}%", canvas.view.zoom() * 100.0));
            ui.separator();
            ui.label(format!("{}, {} selected", counted(workspace.listed()), workspace.selection.len()));
            ui.separator();
            let unsaved = Vec::from_iter(workspace.document().unsaved());
            if !unsaved.is_empty() {
                ui.colored_label(ACCENT, "Unsaved").on_hover_text(unsaved.join("\n"));
                ui.separator();
            }
            if !self.verdict.shortfalls.is_empty() {
                if ui
                    .button("Raise it")
                    .on_hover_text("Changes game.json. Problems has the numbers")
                    .clicked()
                {
                    self.queued.push(Command::RaiseBudget);
                }
                ui.colored_label(alarm, "Over the budget");
                ui.separator();
            }
            let text = match (&self.status, &canvas.placing) {
                (Err(error), _) => RichText::new(format!("Not done: {error}")).color(alarm),
                _ if self.playback.is_some() => {
                    "F5 stops, and goes back to the scene as it was edited".into()
                }
                (_, Some(archetype)) => format!("Click to place {archetype}. Esc stops").into(),
                (Ok(deed), _) if deed.is_empty() => "F1 lists the keys".into(),
                (Ok(deed), _) => deed.into(),
            };
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).truncate()));
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), from_the_right));
    }
}
