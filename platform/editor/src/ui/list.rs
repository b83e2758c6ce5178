//! The scene's entities as a tree. Only the rows in view are laid out.

use super::Editor;
use super::canvas::toggle;
use super::commands::Command;
use crate::document::{Heading, Scene, json};
use crate::workspace::Workspace;
use brimful_engine::Color;
use egui::{Button, RichText, ScrollArea, TextEdit, Ui, vec2};
use serde_json::Value;

const ROW_HEIGHT: f32 = 18.0;

#[derive(Default)]
pub(super) struct List {
    pub wants_focus: bool,
    filter: String,
    /// Each entity's number and depth.
    rows: Vec<(usize, usize)>,
    /// The revision that the rows were made for.
    made_for: Option<u64>,
    /// The first selected entity, which is scrolled to when it changes elsewhere.
    followed: Option<usize>,
    in_view: std::ops::Range<usize>,
}

impl Editor<'_> {
    pub(super) fn show_list(&mut self, ui: &mut Ui) {
        let Self { list, workspace, .. } = self;
        ui.add_space(4.0);
        let filter = ui.add(
            TextEdit::singleline(&mut list.filter).hint_text("Find an entity").desired_width(f32::INFINITY),
        );
        if std::mem::take(&mut list.wants_focus) {
            filter.request_focus();
        }
        let ended_by = |key| filter.lost_focus() && ui.input(|input| input.key_pressed(key));
        if ended_by(egui::Key::Enter) {
            workspace.selection = list.rows.iter().map(|&(index, _)| index).collect();
            self.queued.push(Command::FrameSelection);
        }
        if ended_by(egui::Key::Enter) || ended_by(egui::Key::Escape) {
            (list.filter, list.made_for) = (String::new(), None);
        }
        if list.made_for.replace(workspace.revision) != Some(workspace.revision) || filter.changed() {
            list.rows = workspace.scene().map(tree).unwrap_or_default();
            list.rows.extend((workspace.listed()..workspace.things().len()).map(|index| (index, 0)));
            let wanted = list.filter.to_lowercase();
            list.rows.retain(|&(index, _)| {
                wanted.is_empty() || description(workspace, index).to_lowercase().contains(&wanted)
            });
        }

        ui.spacing_mut().item_spacing.y = 0.0;
        let (mut scroll, first) =
            (ScrollArea::vertical().auto_shrink(false), workspace.selection.first().copied());
        if std::mem::replace(&mut list.followed, first) != first
            && let Some(row) = list.rows.iter().position(|&(index, _)| Some(index) == first)
            && !list.in_view.contains(&row)
        {
            scroll = scroll
                .vertical_scroll_offset((row as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
        }
        scroll.show_rows(ui, ROW_HEIGHT, list.rows.len(), |ui, rows| {
            self.list.in_view = rows.clone();
            rows.for_each(|row| self.show_row(ui, row));
        });
    }

    fn show_row(&mut self, ui: &mut Ui, row: usize) {
        let Self { list, workspace, .. } = self;
        let (index, depth) = list.rows[row];
        let text = RichText::new(format!("{}{}", "    ".repeat(depth), description(workspace, index)));
        let text = if index < workspace.listed() { text } else { text.weak().italics() };
        let button = Button::selectable(workspace.selection.contains(&index), text).right_text("").truncate();
        let response = ui.add(button.min_size(vec2(ui.available_width(), ROW_HEIGHT)));
        let (modifiers, selection) = (ui.input(|input| input.modifiers), &mut workspace.selection);
        if response.clicked() && modifiers.command {
            toggle(selection, index);
        } else if response.clicked() && modifiers.shift {
            let from = list.rows.iter().position(|(other, _)| selection.contains(other)).unwrap_or(row);
            selection.extend(list.rows[from.min(row)..=from.max(row)].iter().map(|&(index, _)| index));
        } else if response.clicked() || (response.secondary_clicked() && !selection.contains(&index)) {
            *selection = [index].into();
        }
        if response.double_clicked() {
            self.queued.push(Command::FrameSelection);
        }
        response.context_menu(|ui| self.selection_menu(ui));
    }
}

/// Each child follows its parent, and otherwise they are in the order of the file.
fn tree(scene: &Scene) -> Vec<(usize, usize)> {
    let lineage = |index: usize| {
        let mut lineage = Vec::from_iter(scene.ancestors(index));
        lineage.reverse();
        lineage.push(index);
        lineage
    };
    let mut lineages = Vec::from_iter((0..scene.headings().len()).map(lineage));
    lineages.sort_unstable();
    lineages.iter().map(|lineage| (lineage[lineage.len() - 1], lineage.len() - 1)).collect()
}

/// An entity's name, or else its archetype, or else what it is made of.
pub(super) fn label(workspace: &mut Workspace<'_>, index: usize) -> String {
    if let Some(scene) = workspace.scene().filter(|_| index < workspace.listed()) {
        let Heading { name, archetype, .. } = &scene.headings()[index];
        return name.as_ref().or(archetype.as_ref()).cloned().unwrap_or_else(|| {
            let components = json::get(scene.entity(index), &["components"]).unwrap_or_default();
            let names = components.as_object().into_iter().flat_map(|components| components.keys());
            let names = Vec::from_iter(names.map(String::as_str).filter(|&name| name != "transform"));
            if names.is_empty() { "(empty)".into() } else { format!("({})", names.join(" + ")) }
        });
    }
    let entity = workspace.things().get(index).map(|thing| thing.entity).unwrap_or_default();
    let cx = workspace.stage.engine.context();
    let names = cx.map_object(entity).map(|object| [object.name(), object.properties().class()]);
    names.into_iter().flatten().find_map(|name| cx.assets().text(name)).unwrap_or("(object)").into()
}

/// The label, with what tells an entity from its like: its archetype if it has a name, or else the first words that
/// it sets, such as its picture or its text.
fn description(workspace: &mut Workspace<'_>, index: usize) -> String {
    let label = label(workspace, index);
    let Some(scene) = workspace.scene().filter(|_| index < workspace.listed()) else { return label };
    let Heading { name, archetype, .. } = &scene.headings()[index];
    let overrides = json::get(scene.entity(index), &["components"]).unwrap_or_default();
    match archetype.as_deref().filter(|_| name.is_some()).or_else(|| first_words(&overrides)) {
        Some(detail) if detail != label => format!("{label}: {detail}"),
        _ => label,
    }
}

fn first_words(value: &Value) -> Option<&str> {
    match value {
        Value::String(text) if Color::parse(text).is_none() => text.lines().next(),
        _ => value.as_object()?.values().find_map(first_words),
    }
}
