//! Rows for any value, made from its [`Schema`] alone.

use super::ACCENT;
use super::controls::{self, Changed, done};
use crate::document::json;
use crate::workspace::{Inspection, Part, Schema, Workspace};
use brimful_engine::assets::AssetKind;
use brimful_engine::world::Form;
use egui::{Align, Button, ComboBox, Label, Layout, RichText, Sense, Ui, vec2};
use serde_json::Value;

const LABEL_WIDTH: f32 = 124.0;
const INDENT: f32 = 10.0;

/// What the user asks of the value at some path.
pub(super) enum Wish {
    Set(Changed),
    Reset,
    Apply,
    /// Takes a whole component away.
    Remove,
}

pub(super) struct Fields<'f, 'a> {
    pub workspace: &'f Workspace<'a>,
    /// That of the subject's values.
    pub schema: &'f Schema,
    pub subject: &'f Inspection,
    /// The one that overrides can be applied to.
    pub archetype: Option<&'f str>,
    /// Otherwise structs can still be opened, but nothing changed.
    pub editable: bool,
    /// What the name of one of a component's own fields must have in it.
    pub filter: &'f str,
    pub path: Vec<Part>,
    pub wishes: Vec<(Vec<Part>, Wish)>,
    /// A frame or a clip is of the asset that was named before it.
    pub last_asset: String,
}

/// The first column of a line.
pub(super) fn label_column(ui: &mut Ui, label: impl FnOnce(&mut Ui)) {
    let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_width(LABEL_WIDTH);
        ui.spacing_mut().item_spacing.x = 2.0;
        label(ui);
    });
}

impl Fields<'_, '_> {
    /// A row for each field of a struct, or else one row for the value.
    pub fn body(&mut self, ui: &mut Ui, schema: &Schema, value: &Value) {
        match schema.form {
            Form::Struct { .. } => self.children(ui, schema, value, 0, true),
            _ => self.row(ui, "value", schema, value, 0, false),
        }
    }

    /// The mark of an override, which is also its menu. Where there is none it only takes the room.
    pub fn override_mark(&mut self, ui: &mut Ui, overridden: bool) {
        let mark = Button::new(RichText::new("●").color(ACCENT)).frame(false).min_size(vec2(12.0, 0.0));
        let mark = ui
            .add_visible(overridden, mark)
            .on_hover_text("Set in this scene. Click to reset it, or to apply it");
        egui::Popup::menu(&mark).show(|ui| self.override_menu(ui));
    }

    /// A button to be rid of each key that the game does not know.
    pub fn strays(&mut self, ui: &mut Ui, schema: &Schema, overrides: &Value) {
        for (key, value) in overrides.as_object().into_iter().flatten() {
            self.path.push(key.as_str().into());
            match schema.part(key) {
                Some(part) if part.form != Form::Unknown => self.strays(ui, part, value),
                None if ui.button(format!("Remove {}", Part::keys(&self.path).join("."))).clicked() => {
                    self.wish(Wish::Reset)
                }
                _ => {}
            }
            self.path.pop();
        }
    }

    pub fn wish(&mut self, wish: Wish) {
        self.wishes.push((self.path.clone(), wish));
    }

    fn override_menu(&mut self, ui: &mut Ui) {
        let base =
            Part::find(&self.path, &self.subject.base).filter(|base| !base.is_object()).map(json::inline);
        if ui.button(base.map_or("Reset".into(), |base| format!("Reset to {base}"))).clicked() {
            self.wish(Wish::Reset);
        }
        if self.archetype.is_some_and(|id| ui.button(format!("Apply to the archetype {id}")).clicked()) {
            self.wish(Wish::Apply);
        }
    }

    /// `separate` is whether a file can override this value without the one around it.
    fn row(
        &mut self,
        ui: &mut Ui,
        label: &str,
        schema: &Schema,
        value: &Value,
        depth: usize,
        separate: bool,
    ) {
        let overridden = Part::find(&self.path, &self.subject.overrides).is_some();
        let id = egui::Id::unique(("field", &self.path));
        // The state that a component keeps for itself is usually a struct, and stays out of the way.
        let starts_open = overridden || !matches!(schema.unwrapped().form, Form::Struct { .. });
        let open = ui.data(|data| data.get_temp(id)).unwrap_or(starts_open);
        let arrow = if rows_of(schema, value).is_empty() {
            ""
        } else if open {
            "▾ "
        } else {
            "▸ "
        };
        let line = |ui: &mut Ui| {
            label_column(ui, |ui| {
                self.override_mark(ui, overridden && separate);
                ui.add_space(depth as f32 * INDENT);
                let text = RichText::new(format!("{arrow}{label}"));
                let name = ui.add(
                    Label::new(if overridden { text.color(ACCENT) } else { text })
                        .truncate()
                        .sense(Sense::CLICK),
                );
                if name.clicked() && !arrow.is_empty() {
                    ui.data_mut(|data| data.insert_temp(id, !open));
                }
                if overridden && separate {
                    name.context_menu(|ui| self.override_menu(ui));
                }
            });
            if !self.editable {
                ui.visuals_mut().disabled_alpha = 0.8;
                ui.disable();
            }
            self.remover(ui);
            self.control(ui, schema, value);
        };
        ui.push_id(id, |ui| ui.horizontal(line));
        if open {
            self.children(ui, schema, value, depth + 1, separate);
        }
    }

    fn children(&mut self, ui: &mut Ui, schema: &Schema, value: &Value, depth: usize, separate: bool) {
        let is_struct = matches!(schema.unwrapped().form, Form::Struct { .. });
        let separate =
            separate && is_struct && Part::find(&self.path, &self.subject.base).is_some_and(Value::is_object);
        for (part, schema, value) in rows_of(schema, value) {
            let label = match &part {
                Part::Key(key) if depth == 0 && !key.contains(self.filter) => continue,
                Part::Key(key) => key.clone(),
                Part::Item(index) => (index + 1).to_string(),
            };
            self.path.push(part);
            self.row(ui, &label, schema, value, depth, separate);
            self.path.pop();
        }
    }

    /// The button that takes an item out of its list.
    fn remover(&mut self, ui: &mut Ui) {
        let Some((&Part::Item(index), list)) = self.path.split_last() else { return };
        if self.schema.at(list).is_some_and(|schema| schema.unwrapped().form == Form::List)
            && ui.small_button("×").on_hover_text("Remove this item").clicked()
            && let Some(Value::Array(mut items)) = Part::find(list, &self.subject.values).cloned()
        {
            items.remove(index);
            self.wishes.push((list.into(), Wish::Set(done(items))));
        }
    }

    fn control(&mut self, ui: &mut Ui, schema: &Schema, value: &Value) {
        let base = Part::find(&self.path, &self.subject.base).unwrap_or(&Value::Null);
        let changed = match (schema.form, value) {
            (Form::Bool, &Value::Bool(mut on)) => ui.checkbox(&mut on, "").changed().then(|| done(on)),
            (Form::Whole(..) | Form::Number, Value::Number(_)) => {
                number(ui, schema, value, ui.available_width().min(80.0))
            }
            (Form::Text, Value::String(text)) => controls::text(ui, text, ui.available_width()).map(done),
            (Form::Color, Value::String(text)) => controls::color(ui, text),
            (Form::Id(kind), Value::String(id)) => {
                let chosen = controls::choice(ui, id, || self.workspace.choices(kind, &self.last_asset));
                if matches!(kind, AssetKind::Sheet | AssetKind::Animations) {
                    self.last_asset.clone_from(id);
                }
                chosen.map(done)
            }
            (Form::Option, _) => {
                let (mut given, inner) = (!value.is_null(), &schema.parts[0].1);
                let switched = ui.checkbox(&mut given, "").on_hover_text("Whether it is given").changed();
                if !value.is_null() {
                    self.control(ui, inner, value);
                }
                let start = || if base.is_null() { inner.blank() } else { base.clone() };
                switched.then(|| done(given.then(start)))
            }
            (Form::Enum(_), _) => {
                let (current, mut chosen) = (variant_of(value), None);
                ComboBox::from_id_salt("variant").height(400.0).selected_text(current).show_ui(ui, |ui| {
                    for (name, part) in &schema.parts {
                        if ui.selectable_label(*name == current, *name).clicked() && *name != current {
                            chosen = Some(if variant_of(base) == *name {
                                base.clone()
                            } else {
                                part.blank_variant(name)
                            });
                        }
                    }
                });
                chosen.map(done)
            }
            (Form::Tuple(length), Value::Array(items)) if is_vector(schema) => {
                let gap = ui.spacing().item_spacing.x;
                let width = ((ui.available_width() + gap) / length as f32 - gap).min(80.0);
                for (index, ((_, part), item)) in schema.parts.iter().zip(items).enumerate() {
                    let path = [&self.path[..], &[Part::Item(index)]].concat();
                    self.wishes
                        .extend(number(ui, part, item, width).map(|changed| (path, Wish::Set(changed))));
                }
                None
            }
            (Form::List, Value::Array(items)) => {
                let added = ui.small_button("+").on_hover_text("Add an item").clicked();
                let item = || items.last().cloned().unwrap_or(schema.parts[0].1.blank());
                added.then(|| done([&items[..], &[item()]].concat()))
            }
            (Form::Struct { .. } | Form::Tuple(_), _) => None,
            (Form::Unknown, _) => {
                let typed = controls::text(ui, &json::inline(value), ui.available_width());
                typed.map(|typed| done(serde_json::from_str(&typed).unwrap_or(Value::String(typed))))
            }
            (form, _) => {
                let by_code = matches!(form, Form::Handle | Form::Id(_));
                ui.weak(if by_code { "set by code".into() } else { json::inline(value) });
                None
            }
        };
        changed.into_iter().for_each(|changed| self.wish(Wish::Set(changed)));
    }
}

fn number(ui: &mut Ui, schema: &Schema, value: &Value, width: f32) -> Option<Changed> {
    let range = if let Form::Whole(least, most) = schema.form { Some(least..=most) } else { None };
    controls::number(ui, value.as_f64().unwrap_or_default(), range, width)
}

/// A few numbers, which go side by side.
fn is_vector(schema: &Schema) -> bool {
    schema.parts.len() <= 4
        && schema.parts.iter().all(|(_, part)| matches!(part.form, Form::Whole(..) | Form::Number))
}

fn variant_of(value: &Value) -> &str {
    value.as_str().or_else(|| Some(value.as_object()?.keys().next()?)).unwrap_or_default()
}

/// The parts of a value that get rows of their own.
fn rows_of<'v>(schema: &'v Schema, value: &'v Value) -> Vec<(Part, &'v Schema, &'v Value)> {
    let schema = schema.unwrapped();
    match (schema.form, value) {
        (Form::Struct { .. } | Form::Enum(_), Value::Object(members)) => members
            .iter()
            .filter_map(|(key, value)| Some((key.as_str().into(), schema.part(key)?, value)))
            .collect(),
        (Form::Tuple(_), _) if is_vector(schema) => Vec::new(),
        (Form::Tuple(_) | Form::List, Value::Array(items)) => {
            let parts = items.iter().zip(schema.parts.iter().cycle()).enumerate();
            parts.map(|(index, (item, (_, part)))| (Part::Item(index), part, item)).collect()
        }
        _ => Vec::new(),
    }
}
