//! What the game would say if it started this scene now.

use super::Editor;
use super::commands::Command;
use egui::{Label, ScrollArea, Sense, Ui};

impl Editor<'_> {
    pub(super) fn show_problems(&mut self, ui: &mut Ui) {
        let Self { verdict, workspace, queued, .. } = self;
        ScrollArea::vertical().id_salt("problems").auto_shrink(false).show(ui, |ui| {
            if verdict.faults.is_empty() && verdict.shortfalls.is_empty() {
                ui.weak("The scene loads, and fits the budget.");
            }
            for shortfall in &verdict.shortfalls {
                ui.label(shortfall.during("in this scene").to_string());
            }
            if !verdict.shortfalls.is_empty() && ui.button("Raise the budget in game.json").clicked() {
                queued.push(Command::RaiseBudget);
            }
            for fault in
                verdict.faults.iter().filter(|fault| ui.add(Label::new(*fault).sense(Sense::CLICK)).clicked())
            {
                let place = fault.strip_prefix(&workspace.scene_path()).unwrap_or_default();
                let mut numbers = place.split(':').skip(1).map_while(|number| number.parse().ok());
                if let (Some(line), Some(column), Some(scene)) =
                    (numbers.next(), numbers.next(), workspace.scene())
                {
                    workspace.selection = scene.entity_at(line, column).into_iter().collect();
                    queued.push(Command::FrameSelection);
                }
            }
        });
    }
}
