//! Puts a new `memory` object into the text of `game.json`, keeping every other byte.

use super::fit::Change;
use anyhow::{Context, Result};
use brimful_engine::memory::Limit;
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// `file` has been read as a game's config, so it is a JSON object with at least one member.
pub fn with_memory(file: &[u8], changes: &[Change]) -> Result<Vec<u8>> {
    let text = str::from_utf8(file)?;
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    let span_of = |value: &RawValue| {
        let start = value.get().as_ptr().addr() - text.as_ptr().addr();
        start..start + value.get().len()
    };
    let old = members.get("memory");
    let memory = changed(old.map_or(Ok(json!({})), |old| serde_json::from_str(old.get()))?, changes);

    // The file's own line ending and indent, as they stand before its first key.
    let gap = text.split_once('{').and_then(|(_, rest)| rest.split('"').next()).unwrap_or_default();
    let indent = gap.rsplit_once('\n').map_or("  ", |(_, indent)| indent);
    let newline = format!("{}{indent}", if text.contains("\r\n") { "\r\n" } else { "\n" });
    let mut object = Vec::new();
    memory.serialize(&mut serde_json::Serializer::with_formatter(
        &mut object,
        PrettyFormatter::with_indent(indent.as_bytes()),
    ))?;
    let object = String::from_utf8(object)?.replace('\n', &newline);

    let mut text = text.to_owned();
    match old {
        Some(old) => text.replace_range(span_of(old), &object),
        None => {
            let end = members.values().map(|value| span_of(value).end).max().context("game.json is empty")?;
            text.insert_str(end, &format!(",{newline}\"memory\": {object}"));
        }
    }
    Ok(text.into())
}

/// Keys that are not measured stay as they are, and all keep their order.
fn changed(mut memory: Value, changes: &[Change]) -> Value {
    let entities = changes.iter().find(|change| change.limit == Limit::Entities).map(|change| change.after);
    for &Change { limit, after, .. } in changes {
        match limit {
            Limit::Component(name) if Some(after) == entities => {
                memory
                    .get_mut("components")
                    .and_then(Value::as_object_mut)
                    .map(|pools| pools.shift_remove(name));
            }
            _ => {
                let key = limit.to_string();
                let in_kib = matches!(limit, Limit::Region(_)) && after > 0 && after % 1024 == 0;
                *key.splitn(3, '.').skip(1).fold(&mut memory, |object, part| &mut object[part]) =
                    if in_kib { json!(format!("{} KiB", after / 1024)) } else { json!(after) };
            }
        }
    }
    memory
}
