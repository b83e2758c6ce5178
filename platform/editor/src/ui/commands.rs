//! Everything that a menu, a button or a key can ask for.

use super::dialogs::{Dialog, Naming};
use super::view::around;
use super::{Editor, Tab};
use crate::stage::{Playback, Trial};
use crate::workspace::{Keep, Outcome, counted};
use brimful_engine::Vec2;
use egui::{Context, Event, Key, KeyboardShortcut, Modifiers, Ui};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Command {
    Save,
    Quit,
    Ask(Naming),
    Switch(String),
    Settle(String, Keep),
    RaiseBudget,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste(String),
    Duplicate,
    Delete,
    SelectAll,
    Cancel,
    Nudge(Vec2),
    Reorder { later: bool },
    AddEmpty,
    FindArchetype,
    FindEntity,
    FrameSelection,
    FrameAll,
    Zoom(i32),
    ToggleSnap,
    PlayOrStop,
    Pause,
    Step(isize),
    Panels,
    Help,
}

const PLAIN: Modifiers = Modifiers::NONE;
const CONTROL: Modifiers = Modifiers::COMMAND;
const CONTROL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// A shortcut with Shift comes before the same one without, which egui would also match.
pub(super) static SHORTCUTS: [(Command, &str, Modifiers, Key); 28] = [
    (Command::Ask(Naming::Archetype), "Save as archetype…", CONTROL_SHIFT, Key::A),
    (Command::Redo, "Redo", CONTROL_SHIFT, Key::Z),
    (Command::Redo, "Redo", CONTROL, Key::Y),
    (Command::Undo, "Undo", CONTROL, Key::Z),
    (Command::Save, "Save", CONTROL, Key::S),
    (Command::Ask(Naming::Scene), "New scene…", CONTROL, Key::N),
    (Command::Quit, "Quit", CONTROL, Key::Q),
    (Command::Cut, "Cut", CONTROL, Key::X),
    (Command::Copy, "Copy", CONTROL, Key::C),
    (Command::Duplicate, "Duplicate", CONTROL, Key::D),
    (Command::Delete, "Delete", PLAIN, Key::Delete),
    (Command::Delete, "Delete", PLAIN, Key::Backspace),
    (Command::SelectAll, "Select all", CONTROL, Key::A),
    (Command::Cancel, "Cancel, or select nothing", PLAIN, Key::Escape),
    (Command::Reorder { later: true }, "Bring forward", PLAIN, Key::PageUp),
    (Command::Reorder { later: false }, "Send back", PLAIN, Key::PageDown),
    (Command::AddEmpty, "Add an empty entity", CONTROL, Key::E),
    (Command::FindArchetype, "Find an archetype to place", CONTROL, Key::P),
    (Command::FindEntity, "Find an entity", CONTROL, Key::F),
    (Command::FrameSelection, "Show the selection", PLAIN, Key::F),
    (Command::FrameAll, "Show everything", PLAIN, Key::Home),
    (Command::ToggleSnap, "Snap to the grid", PLAIN, Key::G),
    (Command::PlayOrStop, "Play or stop", PLAIN, Key::F5),
    (Command::Pause, "Pause or go on", PLAIN, Key::F6),
    (Command::Step(-1), "Step back", PLAIN, Key::F7),
    (Command::Step(1), "Step forward", PLAIN, Key::F8),
    (Command::Panels, "Debug panels", PLAIN, Key::F3),
    (Command::Help, "Keys and mouse", PLAIN, Key::F1),
];

const ARROWS: [(Key, Vec2); 4] = [
    (Key::ArrowLeft, Vec2::NEG_X),
    (Key::ArrowRight, Vec2::X),
    (Key::ArrowUp, Vec2::NEG_Y),
    (Key::ArrowDown, Vec2::Y),
];

impl Command {
    /// Any other key belongs to the text field or to the game.
    fn works_anywhere(&self) -> bool {
        matches!(
            self,
            Self::Save | Self::Quit | Self::PlayOrStop | Self::Pause | Self::Step(_) | Self::Panels
        )
    }
}

impl Editor<'_> {
    pub(super) fn take_shortcuts(&mut self, context: &Context) {
        // Escape has ended the typing before a frame begins.
        let was_typing = std::mem::replace(&mut self.typing, context.text_edit_focused());
        if self.dialog.is_some() {
            return;
        }
        let escaped = was_typing && context.input(|input| input.key_pressed(Key::Escape));
        let busy = self.typing || escaped || self.playback.is_some() || egui::Popup::is_any_open(context);
        let (grid, earlier) = (self.canvas.grid, self.queued.len());
        context.input_mut(|input| {
            for (command, _, modifiers, key) in
                SHORTCUTS.iter().filter(|(command, ..)| !busy || command.works_anywhere())
            {
                self.queued.extend(std::iter::repeat_n(
                    command.clone(),
                    input.count_and_consume_key(*modifiers, *key),
                ));
            }
            if busy {
                return;
            }
            for (modifiers, pixels) in [(Modifiers::SHIFT, grid), (PLAIN, 1.0)] {
                let step: Vec2 = ARROWS
                    .iter()
                    .map(|&(key, way)| way * input.count_and_consume_key(modifiers, key) as f32)
                    .sum();
                self.queued.extend((step != Vec2::ZERO).then_some(Command::Nudge(step * pixels)));
            }
            for (key, steps) in [(Key::Plus, 1), (Key::Equals, 1), (Key::Minus, -1)] {
                self.queued.extend(std::iter::repeat_n(
                    Command::Zoom(steps),
                    input.count_and_consume_key(PLAIN, key),
                ));
            }
            let pasted = |event: &Event| {
                if let Event::Paste(text) = event { Some(Command::Paste(text.clone())) } else { None }
            };
            self.queued.extend(input.events.iter().filter_map(pasted));
        });
        // A field then gives up what has been typed in it, before the command is carried out.
        if self.queued.len() > earlier || self.queued.contains(&Command::Quit) || self.playback.is_some() {
            context
                .memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
        }
        if self.queued.contains(&Command::Cancel) && self.canvas.cancel(&mut self.workspace) {
            self.queued.retain(|command| *command != Command::Cancel);
        }
    }

    /// A line of a menu, for a command that has a shortcut.
    pub(super) fn menu_item(&mut self, ui: &mut Ui, command: Command, enabled: bool) {
        let Some(&(_, label, modifiers, key)) = SHORTCUTS.iter().find(|(other, ..)| *other == command) else {
            return;
        };
        let step = [Command::Undo, Command::Redo].iter().position(|other| *other == command);
        let step = step.and_then(|which| self.workspace.document().next_steps()[which]);
        let button = egui::Button::new(step.map_or(label.into(), |step| format!("{label}: {step}")))
            .shortcut_text(ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key)));
        if ui.add_enabled(enabled && (self.playback.is_none() || command.works_anywhere()), button).clicked()
        {
            self.queued.push(command);
        }
    }

    pub(super) fn carry_out(&mut self, command: Command, context: &Context) -> Outcome {
        let Self { workspace, canvas, .. } = self;
        match command {
            Command::Save if workspace.document().root().is_none() => {
                self.dialog = Some(Dialog::naming(Naming::Folder))
            }
            Command::Save => return workspace.save(),
            // Whoever asks twice, as a system that is shutting down does, leaves the work in the journal.
            Command::Quit if matches!(self.dialog, Some(Dialog::Quit)) && workspace.is_journalled() => {
                self.closed = true
            }
            Command::Quit if workspace.document().unsaved().next().is_some() => {
                self.dialog = Some(Dialog::Quit)
            }
            Command::Quit => self.closed = true,
            Command::Ask(naming) => self.dialog = Some(Dialog::naming(naming)),
            Command::Switch(scene) => {
                self.stop();
                self.workspace.switch_scene(&scene);
            }
            Command::Settle(path, keep) => return workspace.settle(&path, keep),
            Command::RaiseBudget => {
                return workspace.raise_budget(&std::mem::take(&mut self.verdict.shortfalls));
            }
            Command::Undo => return workspace.undo().then_some(()).ok_or("there is nothing to undo".into()),
            Command::Redo => return workspace.redo().then_some(()).ok_or("there is nothing to redo".into()),
            Command::Copy | Command::Cut => {
                context.copy_text(workspace.copy()?);
                workspace.news = Some(Ok(format!("Copied {}", counted(workspace.chosen().len()))));
                return if command == Command::Cut { workspace.delete() } else { Ok(()) };
            }
            Command::Paste(text) => {
                let target = canvas.pointer.map(|point| canvas.snapped(point));
                return workspace.paste(&text, |first| target.map_or(Vec2::ZERO, |target| target - first));
            }
            Command::Duplicate => {
                // Beside the original, so that doing it again lays a row.
                let bounds =
                    around(workspace.chosen().iter().filter_map(|&index| workspace.things().get(index)));
                let cells =
                    bounds.map_or(0.0, |bounds| (bounds.max.x - bounds.min.x) / canvas.grid).ceil().max(1.0);
                return workspace.duplicate(Vec2::X * canvas.grid * cells);
            }
            Command::Delete => return workspace.delete(),
            Command::SelectAll => workspace.selection = (0..workspace.listed()).collect(),
            Command::Cancel => workspace.selection.clear(),
            Command::Nudge(step) => return workspace.move_by(step),
            Command::Reorder { later } => return workspace.reorder(later),
            Command::AddEmpty => {
                return workspace.place(None, canvas.snapped(canvas.pointer.unwrap_or(canvas.view.center)));
            }
            Command::FindArchetype => (self.tab, self.palette.wants_focus) = (Tab::Archetypes, true),
            Command::FindEntity => self.list.wants_focus = true,
            Command::FrameSelection if !workspace.selection.is_empty() => {
                canvas
                    .view
                    .frame(workspace.selection.iter().filter_map(|&index| workspace.things().get(index)));
            }
            Command::FrameSelection | Command::FrameAll => canvas.view.frame(workspace.things()),
            Command::Zoom(steps) => {
                canvas.view.zoom_about(canvas.pointer.unwrap_or(canvas.view.center), steps)
            }
            Command::ToggleSnap => canvas.snap = !canvas.snap,
            Command::PlayOrStop if self.playback.is_some() => self.stop(),
            Command::PlayOrStop => _ = self.playing()?,
            Command::Pause => self.playing()?.paused ^= true,
            Command::Step(by) => self.playing()?.step(by),
            Command::Panels => self.tab = if self.tab == Tab::Debug { Tab::Archetypes } else { Tab::Debug },
            Command::Help => self.dialog = Some(Dialog::Help),
        }
        Ok(())
    }

    /// Starts to play, unless the scene is being played already.
    fn playing(&mut self) -> Result<&mut Playback, String> {
        if self.playback.is_none() {
            let Trial { verdict, engine } = self.workspace.trial();
            (self.verdict, self.check) = (verdict, (self.workspace.revision, None));
            self.playback = engine.map(|engine| Playback::new(engine, self.workspace.document().files()));
            (self.switched_engine, self.status) = (true, Ok(String::new()));
            self.canvas.cancel(&mut self.workspace);
        }
        self.playback.as_mut().ok_or_else(|| {
            self.tab = Tab::Problems;
            "the scene cannot be played until its faults are mended".into()
        })
    }
}
