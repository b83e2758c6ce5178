//! How each component is written, as a tree, learnt from the game's own types.

use super::Part;
use brimful_engine::assets::AssetKind;
use brimful_engine::world::{Form, FormFinder, World};
use serde_json::{Value, json};

/// The form of a value, and of each of its parts.
#[derive(Clone, Debug)]
pub struct Schema {
    /// How it is written.
    pub form: Form,
    /// Each with its key or its variant's name, if it has one.
    pub parts: Vec<(&'static str, Schema)>,
}

const OBJECT: Form = Form::Struct { fields: &[], has_defaults: true };

impl Schema {
    /// That of a `components` object. The transform is first, and the rest go by name.
    pub(crate) fn of_components(world: &World) -> Self {
        let mut parts =
            Vec::from_iter(world.component_forms().map(|(name, find)| (name, Self::found(find, &[]))));
        parts.sort_by_key(|&(name, _)| (name != "transform", name));
        Self { form: OBJECT, parts }
    }

    /// That of a scene's keys other than its entities, with what each is when it is left out.
    pub(crate) fn of_scene() -> (Self, Value) {
        let plain = |form| Self { form, parts: Vec::new() };
        let around = |form, inner| Self { form, parts: vec![("", plain(inner))] };
        let parts = vec![
            ("show_below", plain(Form::Bool)),
            ("background", plain(Form::Color)),
            ("grade", plain(Form::Id(AssetKind::Material))),
            ("y_sort", around(Form::List, Form::Whole(i16::MIN.into(), i16::MAX.into()))),
            ("preload", around(Form::List, Form::Text)),
        ];
        let defaults =
            json!({"show_below": false, "background": "#000000", "grade": "", "y_sort": [], "preload": []});
        (Self { form: OBJECT, parts }, defaults)
    }

    fn found(find: FormFinder, path: &[usize]) -> Self {
        let form = find(path);
        let names = match form {
            Form::Option | Form::List => vec![""],
            Form::Tuple(length) => vec![""; length],
            Form::Struct { fields: names, .. } | Form::Enum(names) => names.into(),
            _ => Vec::new(),
        };
        let part = |(number, name)| (name, Self::found(find, &[path, &[number]].concat()));
        Self { form, parts: names.into_iter().enumerate().map(part).collect() }
    }

    /// The schema of what an option holds, or else this one.
    pub fn unwrapped(&self) -> &Self {
        if self.form == Form::Option { self.parts[0].1.unwrapped() } else { self }
    }

    /// That of a field or a variant.
    pub fn part(&self, name: &str) -> Option<&Self> {
        self.unwrapped().parts.iter().find(|(other, _)| *other == name).map(|(_, part)| part)
    }

    /// That of the value at `path`.
    pub fn at(&self, path: &[Part]) -> Option<&Self> {
        path.iter().try_fold(self, |schema, part| match part {
            Part::Key(key) => schema.part(key),
            Part::Item(index) => schema.unwrapped().parts.iter().cycle().nth(*index).map(|(_, part)| part),
        })
    }

    /// A value to start from.
    pub fn blank(&self) -> Value {
        match self.form {
            Form::Bool => json!(false),
            Form::Whole(..) | Form::Number => json!(0),
            Form::Text | Form::Id(_) => json!(""),
            Form::Color => json!("#ffffff"),
            Form::Tuple(_) => self.parts.iter().map(|(_, part)| part.blank()).collect(),
            Form::List => json!([]),
            Form::Struct { has_defaults: true, .. } => json!({}),
            Form::Struct { .. } => self.parts.iter().map(|(key, part)| (*key, part.blank())).collect(),
            Form::Enum(_) => self.parts.first().map_or(Value::Null, |(name, part)| part.blank_variant(name)),
            Form::Option | Form::Handle | Form::Unit | Form::Unknown => Value::Null,
        }
    }

    /// The variant `name`, of which this is the schema, with a blank value.
    pub fn blank_variant(&self, name: &str) -> Value {
        if self.form == Form::Unit { json!(name) } else { json!({ name: self.blank() }) }
    }

    /// An entity's object with every key, in the order in which the editor writes them.
    pub(crate) fn entity_order(&self) -> Value {
        json!({"extends": 0, "archetype": 0, "name": 0, "parent": 0, "persistent": 0, "components": self.order()})
    }

    fn order(&self) -> Value {
        self.unwrapped().parts.iter().map(|(key, part)| (*key, part.order())).collect()
    }
}
