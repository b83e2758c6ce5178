//! The selected entity's keys and components, or with none selected the scene's own keys.

use super::commands::Command;
use super::controls;
use super::dialogs::Naming;
use super::fields::{Fields, Wish, label_column};
use super::{Editor, list};
use crate::document::json;
use crate::workspace::{Inspection, Outcome, Part, Schema, counted};
use brimful_engine::Color;
use brimful_engine::assets::AssetKind;
use egui::collapsing_header::CollapsingState;
use egui::{Align, Label, Layout, RichText, ScrollArea, Sides, TextEdit, Ui};
use serde_json::{Value, json};

/// The menu of components has columns of this many.
const MENU_ROWS: usize = 16;

#[derive(Default)]
pub(super) struct Inspector {
    /// Only the components and fields whose names have this in them are shown.
    filter: String,
    subject: Inspection,
    /// The revision and the entity that it is of.
    made_for: Option<(u64, Option<usize>)>,
    /// A value that the pointer is still changing. It shows at once, and becomes one edit when it is let go.
    pending: Option<(Vec<Part>, Value)>,
}

impl Inspector {
    pub fn is_previewing(&self) -> bool {
        self.pending.is_some()
    }

    /// The scene's background, while it is being picked.
    pub fn background(&self) -> Option<Color> {
        let (_, picked) = self.pending.as_ref().filter(|(path, _)| *path == ["background".into()])?;
        Some(Color::parse(picked.as_str()?)?.premultiplied().with_alpha(255))
    }
}

impl Editor<'_> {
    pub(super) fn show_inspector(&mut self, ui: &mut Ui) {
        let first = self.workspace.selection.first().copied();
        let is_listed = first.is_none_or(|index| index < self.workspace.listed());
        let editable = self.playback.is_none() && self.workspace.scene().is_some() && is_listed;
        self.look_at(first, editable);
        let title = match (first, self.workspace.selection.len()) {
            (None, _) => format!("Scene {}", self.workspace.scene_id()),
            (Some(index), 1) => list::label(&mut self.workspace, index),
            (_, count) => counted(count),
        };
        ui.add_space(4.0);
        let filter =
            TextEdit::singleline(&mut self.inspector.filter).hint_text("Find a field").desired_width(100.0);
        let title = Label::new(RichText::new(title).heading()).truncate();
        Sides::new().shrink_left().show(ui, |ui| ui.add(title), |ui| first.map(|_| ui.add(filter)));
        match first {
            Some(_) if self.playback.is_some() => _ = ui.weak("As it is now, in play."),
            Some(_) if !editable => _ = ui.weak("An object of a map. Tiled edits it."),
            _ => {}
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let mut outcome = first.filter(|_| editable).map_or(Ok(()), |index| self.entity_keys(ui, index));
            for (path, wish) in self.show_values(ui, first.is_some(), editable) {
                outcome = outcome.and(self.grant(path, wish));
            }
            if let Some((path, value)) =
                self.inspector.pending.take_if(|_| !ui.input(|input| input.pointer.any_down()))
            {
                outcome = outcome.and(self.workspace.set_field(&path, &value));
            }
            self.report(outcome);
        });
    }

    fn look_at(&mut self, index: Option<usize>, editable: bool) {
        let Self { inspector, workspace, .. } = self;
        let key = (workspace.revision, index);
        if let Some(index) = index.filter(|_| !editable) {
            let (entity, engine) = match &mut self.playback {
                Some(playback) => (playback.cast.get(index).copied(), &mut playback.engine),
                None => {
                    (workspace.things().get(index).map(|thing| thing.entity), &mut workspace.stage.engine)
                }
            };
            let values =
                serde_json::from_str(&engine.describe(entity.unwrap_or_default())).unwrap_or_default();
            (inspector.subject, inspector.made_for) = (Inspection { values, ..Inspection::default() }, None);
        } else if inspector.made_for.replace(key) != Some(key) {
            inspector.subject = workspace.inspect(index);
        }
    }

    fn entity_keys(&mut self, ui: &mut Ui, index: usize) -> Outcome {
        let workspace = &mut self.workspace;
        let Some(scene) = workspace.scene() else { return Ok(()) };
        let (heading, alone) = (scene.headings()[index].clone(), workspace.selection.len() == 1);
        let [name, archetype, parent] =
            [heading.name, heading.archetype, heading.parent].map(Option::unwrap_or_default);
        let name = line(ui, "name", |ui| {
            ui.add_enabled_ui(alone, |ui| controls::text(ui, &name, ui.available_width())).inner
        });
        let archetypes = || workspace.choices(AssetKind::Archetype, "");
        let archetype = line(ui, "archetype", |ui| controls::choice(ui, &archetype, archetypes));
        let names = || scene.headings().iter().filter_map(|heading| heading.name.clone()).collect();
        let parent = line(ui, "parent", |ui| controls::choice(ui, &parent, names));
        let persistent = json::get(scene.entity(index), &["persistent"]).and_then(|given| given.as_bool());
        let (mut chosen, mut added) = (persistent, None);
        line(ui, "persistent", |ui| {
            for (value, text) in [(None, "inherit"), (Some(true), "yes"), (Some(false), "no")] {
                ui.selectable_value(&mut chosen, value, text);
            }
        });
        ui.horizontal(|ui| {
            ui.menu_button("Add a component ▾", |ui| {
                let names = workspace.schema.parts.iter().map(|&(name, _)| name);
                let lacking =
                    names.filter(|name| !alone || self.inspector.subject.values.get(name).is_none());
                let lacking = Vec::from_iter(lacking);
                ui.horizontal_top(|ui| {
                    for column in lacking.chunks(MENU_ROWS) {
                        ui.vertical(|ui| {
                            added = column
                                .iter()
                                .copied()
                                .filter(|name| ui.button(*name).clicked())
                                .last()
                                .or(added)
                        });
                    }
                });
            });
            if ui.add_enabled(alone, egui::Button::new("Save as archetype…")).clicked() {
                self.queued.push(Command::Ask(Naming::Archetype));
            }
        });
        match (name, archetype, parent, added) {
            (Some(name), ..) => workspace.rename(name.trim()),
            (_, Some(id), ..) => {
                workspace.set_key("archetype", Some(&json!(id.trim())).filter(|id| **id != ""))
            }
            (.., Some(parent), _) => workspace.set_parent(parent.trim()),
            (.., Some(component)) => workspace.add_component(component),
            _ if chosen != persistent => workspace.set_key("persistent", chosen.map(Value::Bool).as_ref()),
            _ => Ok(()),
        }
    }

    fn show_values(&mut self, ui: &mut Ui, is_entity: bool, editable: bool) -> Vec<(Vec<Part>, Wish)> {
        let (workspace, subject, of_scene) = (&self.workspace, &self.inspector.subject, Schema::of_scene().0);
        let alone = workspace.selection.first().filter(|_| workspace.selection.len() == 1);
        let heading = alone.and_then(|&index| workspace.scene()?.headings().get(index));
        let filter = self.inspector.filter.trim().to_lowercase();
        let mut fields = Fields {
            filter: "",
            workspace,
            schema: if is_entity { &workspace.schema } else { &of_scene },
            subject,
            archetype: heading.and_then(|heading| heading.archetype.as_deref()),
            editable,
            path: Vec::new(),
            wishes: Vec::new(),
            last_asset: String::new(),
        };
        if !is_entity {
            fields.body(ui, &of_scene, &subject.values);
            return fields.wishes;
        }
        subject.faults.iter().for_each(|fault| _ = ui.colored_label(ui.visuals().error_fg_color, fault));
        fields.strays(ui, &workspace.schema, &subject.overrides);
        for (name, schema) in &workspace.schema.parts {
            let (value, overridden) = (subject.values.get(name), subject.overrides.get(name).is_some());
            fields.filter = if name.contains(&filter) { "" } else { &filter };
            let has_match =
                fields.filter.is_empty() || schema.parts.iter().any(|(key, _)| key.contains(&filter));
            if (value.is_none() && !overridden) || !has_match {
                continue;
            }
            ui.separator();
            fields.path = vec![(*name).into()];
            let state = CollapsingState::load_with_default_open(
                ui.ctx(),
                egui::Id::unique(("component", name)),
                true,
            );
            let header = state.show_header(ui, |ui| {
                ui.label(if value.is_some() {
                    RichText::new(*name).strong()
                } else {
                    RichText::new(*name).strikethrough()
                });
                fields.override_mark(ui, overridden);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if editable
                        && value.is_some()
                        && ui.small_button("×").on_hover_text("Remove this component").clicked()
                    {
                        fields.wish(Wish::Remove);
                    }
                });
            });
            header.body_unindented(|ui| value.into_iter().for_each(|value| fields.body(ui, schema, value)));
        }
        fields.wishes
    }

    fn grant(&mut self, path: Vec<Part>, wish: Wish) -> Outcome {
        let Self { inspector, workspace, .. } = self;
        match wish {
            Wish::Set(changed) if changed.ongoing => {
                let thing =
                    workspace.selection.first().and_then(|&index| workspace.things().get(index)).copied();
                if let (Some((keys, whole)), Some(thing)) =
                    (inspector.subject.put(&path, &changed.value), thing)
                {
                    workspace.stage.preview(thing.entity, &json::nested(&keys, whole));
                }
                inspector.pending = Some((path, changed.value));
                Ok(())
            }
            Wish::Set(changed) => {
                inspector.pending = None;
                workspace.set_field(&path, &changed.value)
            }
            Wish::Reset => workspace.reset_field(&Part::keys(&path)),
            Wish::Apply => workspace.apply_to_archetype(&Part::keys(&path)),
            Wish::Remove => workspace.remove_component(Part::keys(&path)[0]),
        }
    }
}

fn line<R>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    let line = ui.horizontal(|ui| {
        label_column(ui, |ui| {
            ui.add_space(14.0);
            ui.label(label);
        });
        control(ui)
    });
    line.inner
}
