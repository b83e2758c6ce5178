//! The fields of components, and of the scene. A file gets only what differs from the archetype.

use super::{Outcome, Schema, Workspace};
use crate::document::{Heading, json};
use brimful_engine::Color;
use serde_json::{Value, json};

/// A step on the way from a `components` object to one of its values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// A component, a field or a variant.
    Key(String),
    /// An item of an array.
    Item(usize),
}

impl From<&str> for Part {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

impl Part {
    /// The keys up to the first array, which an override replaces whole.
    pub(crate) fn keys(path: &[Self]) -> Vec<&str> {
        path.iter()
            .map_while(|part| if let Self::Key(key) = part { Some(key.as_str()) } else { None })
            .collect()
    }

    pub(crate) fn find<'v>(path: &[Self], value: &'v Value) -> Option<&'v Value> {
        path.iter().try_fold(value, |value, part| match part {
            Self::Key(key) => value.get(key),
            Self::Item(index) => value.get(index),
        })
    }

    pub(crate) fn find_mut<'v>(path: &[Self], value: &'v mut Value) -> Option<&'v mut Value> {
        path.iter().try_fold(value, |value, part| match part {
            Self::Key(key) => value.get_mut(key),
            Self::Item(index) => value.get_mut(index),
        })
    }
}

/// An entity's components, or the scene's own keys. Each is an object.
#[derive(Clone, Debug, Default)]
pub struct Inspection {
    /// Every field, as the loader reads it.
    pub values: Value,
    /// What the scene's file says.
    pub overrides: Value,
    /// What the archetype has.
    pub inherited: Value,
    /// That, and the defaults of the components that the entity adds.
    pub base: Value,
    /// What the loader has against the overrides.
    pub faults: Vec<String>,
}

impl Inspection {
    /// The keys and the value that a file needs for `value` to be at `path`, if there is such a place.
    pub(crate) fn put<'p>(&mut self, path: &'p [Part], value: &Value) -> Option<(Vec<&'p str>, Value)> {
        *Part::find_mut(path, &mut self.values)? = value.clone();
        let keys = Part::keys(path);
        json::at(&self.values, &keys).cloned().map(|whole| (keys, whole))
    }

    /// Takes an override out of an entity's text, with the objects around it that then say nothing.
    pub(super) fn drop_override(&self, text: &mut String, keys: &[&str]) {
        json::remove(text, &in_entity(keys));
        for outer in (0..keys.len()).rev().map(|length| &keys[..length]) {
            // An empty component is what gives an entity one that its archetype lacks.
            let beneath = json::at(if outer.len() == 1 { &self.inherited } else { &self.base }, outer);
            if beneath.is_some_and(Value::is_object) && json::get(text, &in_entity(outer)) == Some(json!({}))
            {
                json::remove(text, &in_entity(outer));
            }
        }
    }
}

pub(super) const POSITION: [&str; 2] = ["transform", "position"];

pub(super) fn in_entity<'k>(keys: &[&'k str]) -> Vec<&'k str> {
    [&["components"], keys].concat()
}

/// Each edit applies to all the selected entities, or with none selected to the scene itself.
impl Workspace<'_> {
    /// The entity with this number in the file, or with none the scene.
    pub fn inspect(&mut self, entity: Option<usize>) -> Inspection {
        let Some(scene) = self.scene() else { return Inspection::default() };
        if let Some(index) = entity {
            let text = scene.entity(index).to_owned();
            return self.inspect_text(&text);
        }
        let (schema, mut base) = Schema::of_scene();
        if json::get(scene.text(), &["show_below"]) == Some(json!(true)) {
            base["background"] = json!(Color::CLEAR);
        }
        let given = schema.parts.iter().filter_map(|&(key, _)| Some((key, json::get(scene.text(), &[key])?)));
        let (overrides, mut values) = (Value::from_iter(given), base.clone());
        overrides.as_object().into_iter().flatten().for_each(|(key, value)| values[key] = value.clone());
        Inspection { values, overrides, inherited: base.clone(), base, faults: Vec::new() }
    }

    /// Gives a field a value. One that equals the archetype's is not written, and one that the loader would
    /// refuse is refused.
    pub fn set_field(&mut self, path: &[Part], value: &Value) -> Outcome {
        let label = format!("Set {}", Part::keys(path).join("."));
        if self.selection.is_empty() {
            let mut scene = self.inspect(None);
            // The loader checks the rest, and the trial lists what it finds.
            if path == [Part::from("background")] {
                serde_json::from_value::<Color>(value.clone()).map_err(|error| error.to_string())?;
            }
            let (keys, whole) = scene.put(path, value).ok_or("a scene has no such key")?;
            return self.set_scene_key(
                label,
                keys[0],
                Some(&whole).filter(|whole| **whole != scene.base[keys[0]]),
            );
        }
        self.edit_chosen(label, |mut entity, text, order| match entity.put(path, value) {
            Some((keys, whole))
                if keys.len() > 1
                    && json::at(&entity.base, &keys).is_some_and(|base| json::same(base, &whole)) =>
            {
                entity.drop_override(text, &keys);
            }
            Some((keys, whole)) => json::set(text, &in_entity(&keys), &whole, order),
            None => {}
        })
    }

    /// Takes away the override of a field, or all those of a component.
    pub fn reset_field(&mut self, keys: &[&str]) -> Outcome {
        let label = format!("Reset {}", keys.join("."));
        match keys {
            [key] if self.selection.is_empty() => self.set_scene_key(label, key, None),
            _ => self.edit_chosen(label, |entity, text, _| entity.drop_override(text, keys)),
        }
    }

    /// Gives a component, as its default or its archetype's, to those that lack it.
    pub fn add_component(&mut self, name: &str) -> Outcome {
        let (mut default, refusals) = self.stage.resolve(None, &json!({ name: {} }));
        let start = if refusals.is_empty() { json!({}) } else { default[name].take() };
        self.edit_chosen(format!("Add {name}"), |entity, text, order| match entity.inherited.get(name) {
            _ if entity.values.get(name).is_some() => {}
            Some(_) => entity.drop_override(text, &[name]),
            None => json::set(text, &in_entity(&[name]), &start, order),
        })
    }

    /// Takes a component away, even if the archetype has it.
    pub fn remove_component(&mut self, name: &str) -> Outcome {
        self.edit_chosen(format!("Remove {name}"), |entity, text, order| match entity.inherited.get(name) {
            Some(_) => json::set(text, &in_entity(&[name]), &Value::Null, order),
            None => entity.drop_override(text, &[name]),
        })
    }

    /// Sets or takes away one of an entity's own keys, such as `archetype` or `persistent`.
    pub fn set_key(&mut self, key: &str, value: Option<&Value>) -> Outcome {
        self.edit_chosen(format!("Set {key}"), |_, text, order| match value {
            Some(value) => json::set(text, &[key], value, order),
            None => json::remove(text, &[key]),
        })
    }

    pub(super) fn inspect_text(&mut self, text: &str) -> Inspection {
        let (archetype, overrides) =
            (Heading::of(text).archetype, json::get(text, &["components"]).unwrap_or(json!({})));
        let (values, faults) = self.stage.resolve(archetype.as_deref(), &overrides);
        let (inherited, _) = self.stage.resolve(archetype.as_deref(), &json!({}));
        let names = values.as_object().into_iter().flat_map(|values| values.keys());
        let base = names
            .map(|name| (name, inherited.get(name).cloned().unwrap_or_else(|| self.default_of(name))))
            .collect();
        Inspection { values, overrides, inherited, base, faults }
    }

    fn default_of(&mut self, name: &str) -> Value {
        // A component that is no object refuses this, and is left as its default all the same.
        self.stage.resolve(None, &json!({ name: {} })).0[name].take()
    }

    /// Has `change` rewrite each chosen entity's text, and refuses the lot if that gives one a new fault.
    fn edit_chosen(&mut self, label: String, change: impl Fn(Inspection, &mut String, &Value)) -> Outcome {
        let (order, mut splices) = (self.schema.entity_order(), Vec::new());
        for index in self.chosen() {
            let mut text = self.editable()?.entity(index).to_owned();
            let entity = self.inspect_text(&text);
            let known = entity.faults.clone();
            change(entity, &mut text, &order);
            let overrides = json::get(&text, &["components"]).unwrap_or(json!({}));
            let (_, faults) = self.stage.resolve(Heading::of(&text).archetype.as_deref(), &overrides);
            if let Some(fault) = faults.into_iter().find(|fault| !known.contains(fault)) {
                self.reload();
                return Err(fault);
            }
            splices.push(self.editable()?.replacing(index, text));
        }
        self.splice(label, splices, self.selection.clone());
        Ok(())
    }

    fn set_scene_key(&mut self, label: String, key: &str, value: Option<&Value>) -> Outcome {
        let (mut text, mut order) = (self.editable()?.text().to_owned(), Schema::of_scene().1);
        order["entities"] = Value::Null;
        match value {
            Some(value) => json::set(&mut text, &[key], value, &order),
            None => json::remove(&mut text, &[key]),
        }
        let edit = self.document.rewriting(&self.scene_path(), Some(text.as_bytes()));
        self.commit(label, vec![edit], self.bookmark());
        Ok(())
    }
}
