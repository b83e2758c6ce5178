//! `docs/components.md` is made from the components' doc comments and defaults.

use crate::source::{Definition, definitions, parts};
use brimful_engine::assets::AssetKind;
use brimful_engine::json::Faults;
use brimful_engine::memory::Limit;
use brimful_engine::platform::Platform;
use brimful_testkit::Fixture;
use serde_json::{Value, json};
use std::collections::BTreeMap;

const OPENING: &str = "# Components

Every component that the engine has. A key that a file leaves out keeps its default. Positions and sizes are in
pixels with y down, angles in degrees clockwise, and times in seconds. A colour is `#rrggbb` or `#rrggbbaa`.
";

/// Each component that files can name, with the name of its type.
fn registered() -> BTreeMap<String, String> {
    let sources = crate::files("engine/src", ".rs");
    let code =
        sources.iter().flat_map(|(_, text)| text.lines()).filter(|line| !line.trim_start().starts_with("//"));
    let calls =
        code.flat_map(|line| line.split(".component::<").skip(1)).filter_map(|call| call.split_once(">(\""));
    calls.filter_map(|(type_name, rest)| Some((rest.split_once('"')?.0.into(), type_name.into()))).collect()
}

/// Each component's default, as a save writes it.
fn defaults<'a>(names: impl Iterator<Item = &'a String>) -> Value {
    let components = Value::from_iter(names.map(|name| (name, json!({}))));
    // A save spells out only the names that some file has written.
    let names = ["all", "default", "player", "tiles"].map(|name| json!({"name": name}));
    let mut console = Fixture::new(1, 1)
        .config("logic", json!(true))
        .entities([json!({"components": components})].into_iter().chain(names).collect())
        .boot();
    console.engine.save("all", console.target.storage(), &Faults::new(&|fault| panic!("{fault}"))).unwrap();
    let mut text = vec![0; console.target.storage().size("save-all.json").unwrap() as usize];
    console.target.storage().read("save-all.json", 0, &mut text).unwrap();
    serde_json::from_slice::<Value>(&text).unwrap()["entities"][0]["components"].take()
}

struct Page {
    definitions: BTreeMap<String, Definition>,
    /// The types that fields are made of, with the default of the first such field.
    wanted: Vec<(String, Value)>,
}

impl Page {
    fn describe(&mut self, of: &syn::Type, default: &Value) -> String {
        let (name, inner) = parts(of);
        let asset = AssetKind::ALL.iter().find(|kind| name.strip_suffix("Ref") == Some(&format!("{kind:?}")));
        match (name.as_str(), inner, asset) {
            ("Option", Some(inner), _) => format!("{} or null", self.describe(inner, default)),
            (_, Some(inner), _) => format!("array of {}", self.describe(inner, &Value::Null)),
            (.., Some(kind)) => format!("id in `{}/`", kind.folder_and_endings().0),
            ("f32" | "f64", ..) => "number".into(),
            ("u8" | "u16" | "u32" | "u64" | "i8" | "i16" | "i32", ..) => "whole number".into(),
            ("bool", ..) => "true or false".into(),
            ("Vec2", ..) => "`[x, y]`".into(),
            ("Color", ..) => "colour".into(),
            ("Name" | "FrameName" | "ClipName", ..) => "text".into(),
            ("Layers", ..) => "array of layer names".into(),
            ("Entity", ..) => "handle, set by code".into(),
            _ => {
                assert!(
                    self.definitions.contains_key(&name),
                    "this page does not know how a `{name}` is written"
                );
                if self.wanted.iter().all(|(other, _)| *other != name) {
                    self.wanted.push((name.clone(), default.clone()));
                }
                format!("[{name}](#{})", name.to_lowercase())
            }
        }
    }

    fn section(&mut self, heading: &str, type_name: &str, default: &Value) -> String {
        let Definition { doc, is_enum, members } = &self.definitions[type_name];
        let (mut text, is_enum) = (format!("\n{heading}\n\n{doc}\n"), *is_enum);
        let members = members.iter().filter(|member| !member.doc.starts_with("Kept by the engine"));
        let members = Vec::from_iter(
            members.map(|member| (member.key.clone(), member.doc.replace('|', "\\|"), member.types.clone())),
        );
        if is_enum && members.iter().all(|(_, doc, _)| doc.is_empty()) {
            return text
                + &format!(
                    "\n{}\n",
                    Vec::from_iter(members.iter().map(|(key, ..)| format!("`\"{key}\"`"))).join(", ")
                );
        }
        text += match (members.is_empty(), is_enum) {
            (true, _) => "",
            (_, true) => "\n| Value | Meaning |\n|---|---|\n",
            (_, false) => "\n| Key | Type | Default | Meaning |\n|---|---|---|---|\n",
        };
        for (key, doc, types) in members {
            let held = Vec::from_iter(types.iter().map(|of| self.describe(of, &default[&key]))).join(", ");
            text += &match default.get(&key) {
                _ if is_enum && held.is_empty() => format!("| `\"{key}\"` | {doc} |\n"),
                _ if is_enum => format!("| `{{\"{key}\": …}}` with {held} | {doc} |\n"),
                None | Some(Value::Object(_))
                    if held.contains("](#")
                        && default[&key].as_object().is_none_or(|keys| keys.len() > 1) =>
                {
                    format!("| `{key}` | {held} | | {doc} |\n")
                }
                None => format!("| `{key}` | {held} | | {doc} |\n"),
                Some(value) => format!(
                    "| `{key}` | {held} | `{}` | {doc} |\n",
                    value
                        .to_string()
                        .replace(',', ", ")
                        .replace(".0,", ",")
                        .replace(".0]", "]")
                        .trim_end_matches(".0")
                ),
            };
        }
        text
    }
}

#[test]
fn the_list_of_components_is_current() {
    let components = registered();
    let pools = Vec::from_iter(Fixture::new(1, 1).boot().engine.pools().map(|(usage, _)| usage.limit));
    let set_by_the_engine = ["name", "parent", "persistent", "map_object"];
    for limit in pools {
        assert!(
            !matches!(limit, Limit::Component(name) if !components.contains_key(name) && !set_by_the_engine.contains(&name)),
            "{limit}"
        );
    }

    let (defaults, mut page) =
        (defaults(components.keys()), Page { definitions: definitions(), wanted: Vec::new() });
    let mut text = OPENING.to_owned();
    text.extend(
        components
            .iter()
            .map(|(name, type_name)| page.section(&format!("## `{name}`"), type_name, &defaults[name])),
    );
    text += "\n## Parts of components\n";
    let mut next = 0;
    while let Some((type_name, default)) = page.wanted.get(next).cloned() {
        text += &page.section(&format!("### {type_name}"), &type_name, &default);
        next += 1;
    }

    if std::fs::read_to_string(crate::root().join("docs/components.md"))
        .unwrap_or_default()
        .replace("\r\n", "\n")
        != text
    {
        let current = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("components.md");
        std::fs::write(&current, text).unwrap();
        panic!("docs/components.md is stale: replace it with {}", current.display());
    }
}
