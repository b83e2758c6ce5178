//! Moves overrides out of the scene, into an archetype that exists or a new one.

use super::fields::{POSITION, in_entity};
use super::{Inspection, Outcome, Schema, Workspace, path_of};
use crate::document::{Edit, Heading, json};
use brimful_engine::assets::AssetKind;
use brimful_engine::world::Form;
use brimful_host::spans;
use serde_json::{Value, json};

impl Workspace<'_> {
    /// Makes the selected entity's override of a field, or all those of a component, its archetype's own.
    pub fn apply_to_archetype(&mut self, keys: &[&str]) -> Outcome {
        let (index, mut text) = self.only_chosen()?;
        let id = Heading::of(&text).archetype.ok_or("this entity has no archetype")?;
        let path = path_of(AssetKind::Archetype, &id);
        let mut file = self
            .document
            .object_text(&path)
            .ok_or(format!("{path} is missing or is not well-formed JSON"))?;
        let mut entity = self.inspect_text(&text);
        if let Some(fault) = entity.faults.pop() {
            return Err(fault);
        }
        let schema = keys.iter().try_fold(&self.schema, |schema, key| schema.part(key));
        let schema = schema.filter(|_| !keys.is_empty() && json::at(&entity.overrides, keys).is_some());
        lay_over(
            &mut file,
            keys,
            schema.ok_or("this is not overridden")?,
            &entity,
            &self.schema.entity_order(),
        );
        entity.inherited[keys[0]] = json!({});
        entity.drop_override(&mut text, keys);

        let edits = vec![self.document.rewriting(&path, Some(file.as_bytes())), self.replacing(index, text)?];
        self.commit(format!("Apply {} to {id}", keys.join(".")), edits, self.bookmark());
        Ok(())
    }

    /// Makes an archetype of the selected entity, which extends the one that it had. Its position stays its own.
    pub fn save_as_archetype(&mut self, id: &str) -> Outcome {
        let (path, (index, mut text)) = (self.new_path(AssetKind::Archetype, id)?, self.only_chosen()?);
        let Inspection { mut overrides, inherited, mut faults, .. } = self.inspect_text(&text);
        if let Some(fault) = faults.pop() {
            return Err(fault);
        }
        let transform = overrides.get_mut(POSITION[0]).and_then(Value::as_object_mut);
        let position = transform.and_then(|transform| transform.shift_remove(POSITION[1]));
        let says_more =
            |&(name, value): &(&String, &Value)| *value != json!({}) || inherited.get(name).is_none();
        let components = overrides.as_object().into_iter().flatten().filter(says_more);
        let lines = Vec::from_iter(
            components.map(|(name, value)| format!("\n    {}: {}", json!(name), json::inline(value))),
        );

        let mut file = String::from("{\n");
        for (from, to) in [("archetype", "extends"), ("persistent", "persistent")] {
            file.extend(json::get(&text, &[from]).map(|value| format!("  \"{to}\": {value},\n")));
        }
        file += &format!(
            "  \"components\": {{{}{}}}\n}}\n",
            lines.join(","),
            if lines.is_empty() { "" } else { "\n  " }
        );
        let file = file.replace('\n', spans::layout(self.editable()?.text()).0);

        let order = self.schema.entity_order();
        json::set(&mut text, &["archetype"], &json!(id), &order);
        ["persistent", "components"].iter().for_each(|key| json::remove(&mut text, &[key]));
        position.iter().for_each(|position| json::set(&mut text, &in_entity(&POSITION), position, &order));
        let edits = vec![self.document.rewriting(&path, Some(file.as_bytes())), self.replacing(index, text)?];
        self.commit(format!("Make the archetype {id}"), edits, self.bookmark());
        Ok(())
    }

    fn replacing(&self, index: usize, text: String) -> Result<Edit, String> {
        Ok(Edit::new(self.scene_path(), vec![self.editable()?.replacing(index, text)]))
    }
}

/// Writes the override at `keys` into an archetype's file, a field at a time, so that its other fields stay.
fn lay_over(file: &mut String, keys: &[&str], schema: &Schema, entity: &Inspection, order: &Value) {
    let is_struct = matches!(schema.unwrapped().form, Form::Struct { .. });
    match json::at(&entity.overrides, keys) {
        Some(Value::Object(fields)) if is_struct => {
            let own = json::get(file, &in_entity(keys));
            if !own.as_ref().is_some_and(Value::is_object) {
                // Where the file took it away, what it inherits would show through fewer fields than all.
                let start = own.and(json::at(&entity.values, keys).cloned()).unwrap_or(json!({}));
                json::set(file, &in_entity(keys), &start, order);
            }
            for (key, part) in fields.keys().filter_map(|key| Some((key, schema.part(key)?))) {
                lay_over(file, &[keys, &[key]].concat(), part, entity, order);
            }
        }
        _ => json::set(file, &in_entity(keys), json::at(&entity.values, keys).unwrap_or(&Value::Null), order),
    }
}
