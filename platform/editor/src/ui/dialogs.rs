//! The questions that must be answered before anything else.

use super::Editor;
use super::commands::{Command, SHORTCUTS};
use crate::workspace::Outcome;
use egui::{Context, Grid, Id, Key, KeyboardShortcut, Modal, TextEdit, Ui};
use std::path::Path;

const MOUSE: [(&str, &str); 10] = [
    ("Click", "Select. Again: what is behind"),
    ("Shift+click", "Add to the selection, or take away"),
    ("Drag", "Move, or select by a box"),
    ("Shift+drag", "Select by a box, even over a picture"),
    ("Shift, during a move", "Keep to one axis"),
    ("Ctrl, during a move", "Switch snapping"),
    ("Middle, right or Space+drag", "Pan"),
    ("Wheel, + and -", "Zoom"),
    ("Arrows", "Move by a pixel. With Shift: by the grid"),
    ("Ctrl+V", "Paste at the pointer"),
];

/// What a name is wanted for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Naming {
    Scene,
    Archetype,
    /// Where to save a built-in game.
    Folder,
}

pub(super) struct Question {
    naming: Naming,
    name: String,
    copy: bool,
    refusal: Option<String>,
}

pub(super) enum Dialog {
    Name(Question),
    Quit,
    Help,
}

impl Dialog {
    pub fn naming(naming: Naming) -> Self {
        Self::Name(Question { naming, name: String::new(), copy: false, refusal: None })
    }
}

impl Editor<'_> {
    pub(super) fn show_dialog(&mut self, context: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let modal = Modal::new(Id::unique("dialog")).show(context, |ui| {
            ui.spacing_mut().item_spacing.y = 8.0;
            match &mut dialog {
                Dialog::Name(question) => match self.ask_name(ui, question) {
                    Some(Ok(())) => ui.close(),
                    Some(Err(refusal)) => question.refusal = Some(refusal),
                    None => {}
                },
                Dialog::Quit => self.ask_to_quit(ui),
                Dialog::Help => help(ui),
            }
        });
        if !modal.should_close() {
            self.dialog.get_or_insert(dialog);
        }
    }

    fn ask_name(
        &mut self,
        ui: &mut Ui,
        Question { naming, name, copy, refusal }: &mut Question,
    ) -> Option<Outcome> {
        let (title, advice) = match naming {
            Naming::Scene => ("New scene", "Its id, such as forest or world_2/cave."),
            Naming::Archetype => {
                ("Save as archetype", "Its id. It gets all that this entity overrides, but its position.")
            }
            Naming::Folder => {
                ("Save a copy of the game", "This game is built into the program. Name a new folder for it.")
            }
        };
        ui.set_width(380.0);
        ui.heading(title);
        ui.label(advice);
        let field = ui.add(TextEdit::singleline(name).desired_width(f32::INFINITY));
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        if *naming == Naming::Scene {
            ui.checkbox(copy, format!("Start from a copy of {}", self.workspace.scene_id()));
        }
        refusal.iter().for_each(|refusal| _ = ui.colored_label(ui.visuals().error_fg_color, refusal));
        let [create, cancel] =
            ui.horizontal(|ui| ["Create", "Cancel"].map(|label| ui.button(label).clicked())).inner;
        if cancel {
            ui.close();
        }
        ((entered || create) && !name.trim().is_empty()).then(|| {
            self.stop();
            match naming {
                Naming::Scene => self.workspace.new_scene(name.trim(), *copy),
                Naming::Archetype => self.workspace.save_as_archetype(name.trim()),
                Naming::Folder => self.workspace.save_in(Path::new(name.trim())),
            }
        })
    }

    fn ask_to_quit(&mut self, ui: &mut Ui) {
        ui.set_width(380.0);
        ui.heading("Save before quitting?");
        ui.label(Vec::from_iter(self.workspace.document().unsaved()).join("\n"));
        let labels = ["Save and quit", "Discard and quit", "Cancel"];
        let [save, discard, cancel] =
            ui.horizontal(|ui| labels.map(|label| ui.button(label).clicked())).inner;
        let save = save || (!discard && !cancel && ui.input(|input| input.key_pressed(Key::Enter)));
        if save {
            let saved = self.carry_out(Command::Save, ui.ctx());
            self.closed = self.workspace.document().unsaved().next().is_none();
            self.report(saved);
        } else if discard {
            self.workspace.discard();
            self.closed = true;
        }
        if save || cancel {
            ui.close();
        }
    }
}

fn help(ui: &mut Ui) {
    ui.heading("Keys and mouse");
    let spelt = |modifiers, key| ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key));
    let keys = SHORTCUTS.iter().map(|&(_, deed, modifiers, key)| (spelt(modifiers, key), deed));
    let lines = Vec::from_iter(MOUSE.map(|(input, deed)| (input.to_owned(), deed)).into_iter().chain(keys));
    let (left, right) = lines.split_at(lines.len().div_ceil(2));
    ui.set_max_width(780.0);
    Grid::new("keys").striped(true).spacing([16.0, 3.0]).show(ui, |ui| {
        for (row, first) in left.iter().enumerate() {
            for (input, deed) in [first].into_iter().chain(right.get(row)) {
                ui.strong(input);
                ui.label(*deed);
            }
            ui.end_row();
        }
    });
}
