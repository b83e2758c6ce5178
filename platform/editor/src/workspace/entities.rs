//! Adds entities to the scene, takes them away, and names them.

use super::{Outcome, Workspace, counted};
use crate::document::{Heading, json};
use brimful_engine::Vec2;
use brimful_host::spans;
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashMap, HashSet};

impl Workspace<'_> {
    /// Adds an entity of an archetype, or one with only a transform, at a point of the world, and selects it.
    pub fn place(&mut self, archetype: Option<&str>, point: Vec2) -> Outcome {
        let (components, _) = self.stage.resolve(archetype, &json!({}));
        let drawn = ["sprite", "text"].into_iter().find_map(|name| components.get(name));
        let on_screen = drawn.is_some_and(|drawn| drawn["space"] == "screen");
        let position =
            if on_screen { self.stage.engine.context().projection().to_screen(point) } else { point };
        let mut text = json::inline(&Value::from_iter(archetype.map(|id| ("archetype", id))));
        self.position_writer().write(&mut text, |_| position);
        self.append(format!("Place {}", archetype.unwrap_or("an entity")), vec![text])
    }

    /// Removes the selected entities and their descendants.
    pub fn delete(&mut self) -> Outcome {
        let doomed = self.editable()?.families(&self.some_chosen()?);
        self.splice(
            format!("Delete {}", counted(doomed.len())),
            self.editable()?.removing(&doomed),
            BTreeSet::new(),
        );
        Ok(())
    }

    /// The selected entities and their descendants, as a JSON array.
    pub fn copy(&self) -> Result<String, String> {
        let scene = self.editable()?;
        let entities =
            Vec::from_iter(scene.families(&self.some_chosen()?).into_iter().map(|index| scene.entity(index)));
        Ok(format!("[{}]", entities.join(",\n")))
    }

    /// Adds the entities of a JSON array, `offset` from where it has them, and selects them. Names that are taken
    /// get a number.
    pub fn paste(&mut self, array: &str, offset: impl FnOnce(Vec2) -> Vec2) -> Outcome {
        let items = spans::items(array, spans::whole(array)).unwrap_or_default();
        if items.is_empty() || items.iter().any(|item| spans::members(array, item.clone()).is_none()) {
            return Err("the clipboard holds no entities".into());
        }
        let mut texts = Vec::from_iter(items.into_iter().map(|item| array[item].to_owned()));
        let headings = Vec::from_iter(texts.iter().map(|text| Heading::of(text)));
        let renamed = self.unique_names(headings.iter().filter_map(|heading| heading.name.as_deref()))?;
        let scene = self.editable()?;
        let strays = Vec::from_iter(
            headings
                .iter()
                .map(|heading| heading.parent.as_ref().is_some_and(|parent| scene.find(parent).is_none())),
        );
        let (mut writer, mut offset, mut step) = (self.position_writer(), Some(offset), Vec2::ZERO);
        for ((text, heading), stray) in texts.iter_mut().zip(&headings).zip(strays) {
            if let Some(name) = &heading.name {
                json::set(text, &["name"], &json!(renamed[name]), &Value::Null);
            }
            match heading.parent.as_ref().and_then(|parent| renamed.get(parent)) {
                Some(parent) => json::set(text, &["parent"], &json!(parent), &Value::Null),
                None => {
                    if stray {
                        json::remove(text, &["parent"]);
                    }
                    writer.write(text, |position| {
                        step = offset.take().map_or(step, |offset| offset(position));
                        position + step
                    });
                }
            }
        }
        self.append(format!("Add {}", counted(texts.len())), texts)
    }

    /// Adds a copy of the selected entities and their descendants, `offset` from them, and selects it.
    pub fn duplicate(&mut self, offset: Vec2) -> Outcome {
        self.paste(&self.copy()?, |_| offset)
    }

    /// Names the selected entity, or with `""` takes its name away. Its children keep it as their parent.
    pub fn rename(&mut self, name: &str) -> Outcome {
        let ((index, mut text), scene) = (self.only_chosen()?, self.editable()?);
        let is_child = |&other: &usize| other != index && scene.ancestors(other).next() == Some(index);
        let children = Vec::from_iter((0..self.listed()).filter(is_child));
        match name {
            "" if !children.is_empty() => return Err("its children need it to have a name".into()),
            "" => json::remove(&mut text, &["name"]),
            _ if scene.find(name).is_some_and(|other| other != index) => {
                return Err(format!("another entity is named {name:?}"));
            }
            _ => json::set(&mut text, &["name"], &json!(name), &self.schema.entity_order()),
        }
        let mut splices = vec![scene.replacing(index, text)];
        for child in children {
            let mut text = scene.entity(child).to_owned();
            json::set(&mut text, &["parent"], &json!(name), &Value::Null);
            splices.push(scene.replacing(child, text));
        }
        splices.sort_by_key(|splice| splice.0.start);
        self.splice("Rename".into(), splices, self.selection.clone());
        Ok(())
    }

    /// The one selected entity, and its text.
    pub(super) fn only_chosen(&self) -> Result<(usize, String), String> {
        match Vec::from_iter(self.some_chosen()?)[..] {
            [index] => Ok((index, self.editable()?.entity(index).into())),
            _ => Err("select just one entity".into()),
        }
    }

    pub(super) fn some_chosen(&self) -> Result<BTreeSet<usize>, String> {
        match self.chosen() {
            chosen if !chosen.is_empty() => Ok(chosen),
            _ if self.selection.is_empty() => Err("nothing is selected".into()),
            _ => Err("a map's objects are edited in Tiled".into()),
        }
    }

    fn append(&mut self, label: String, texts: Vec<String>) -> Outcome {
        let first = self.listed();
        self.splice(label, vec![self.editable()?.appending(&texts)], (first..first + texts.len()).collect());
        Ok(())
    }

    /// A name for each of these that no entity has: itself if it is free, or else such as `door_2`.
    fn unique_names<'n>(
        &self,
        names: impl Iterator<Item = &'n str>,
    ) -> Result<HashMap<String, String>, String> {
        let (scene, mut given, mut numbers) = (self.editable()?, HashSet::new(), HashMap::new());
        let unique = |name: &'n str| {
            let numbered = name.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok());
            let (stem, mut new) = (numbered.map_or(name, |(stem, _)| stem), name.to_owned());
            while scene.find(&new).is_some() || !given.insert(new.clone()) {
                new = format!(
                    "{stem}_{}",
                    numbers.entry(stem).and_modify(|number| *number += 1).or_insert(2_u32)
                );
            }
            (name.to_owned(), new)
        };
        Ok(names.map(unique).collect())
    }
}
