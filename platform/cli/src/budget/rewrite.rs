//! Puts a new `memory` object into the text of `game.json`, keeping every other byte.

use super::fit::Change;
use crate::Program;
use crate::content::Content;
use anyhow::{Context, Result};
use brimful_engine::app::Config;
use brimful_engine::memory::Limit;
use brimful_host::spans;
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Value, json};

/// The new text, and the game as it would be with that, so that a budget can be tried before it is saved.
pub fn draft<'a>(
    program: &'a Program,
    content: &Content<'_>,
    changes: &[Change],
) -> Result<(Vec<u8>, Content<'a>)> {
    let text = with_memory(&content.files.contents(Config::FILE)?, changes)?;
    let drafted = program.open_files(content.files.with_overlay([(Config::FILE.into(), text.clone())]))?;
    Ok((text, drafted))
}

/// `file` has been read as a game's config, so it is a JSON object with at least one member.
fn with_memory(file: &[u8], changes: &[Change]) -> Result<Vec<u8>> {
    let text = str::from_utf8(file)?;
    let members = spans::members(text, spans::whole(text)).context("game.json is not an object")?;
    let old = members.iter().rfind(|member| member.key == "memory").map(|member| member.value.clone());
    let memory = changed(old.clone().map_or(Ok(json!({})), |old| serde_json::from_str(&text[old]))?, changes);

    let (ending, indent) = spans::layout(text);
    let newline = format!("{ending}{indent}");
    let mut object = Vec::new();
    memory.serialize(&mut serde_json::Serializer::with_formatter(
        &mut object,
        PrettyFormatter::with_indent(indent.as_bytes()),
    ))?;
    let object = String::from_utf8(object)?.replace('\n', &newline);

    let mut text = text.to_owned();
    match old {
        Some(old) => text.replace_range(old, &object),
        None => {
            let end = members.last().context("game.json is empty")?.value.end;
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
