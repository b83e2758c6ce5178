//! Changes one value in a JSON text, in the style that the text already has, and keeps every other byte.

use brimful_host::spans::{self, Member};
use serde_json::{Value, json};
use std::ops::Range;

/// The value at `path`, which is a key for each object on the way.
pub fn get(text: &str, path: &[&str]) -> Option<Value> {
    serde_json::from_str(&text[find(text, path)?]).ok()
}

/// Puts `value` at `path`, making objects on the way if need be. A new key goes where `order`, a value of the same
/// shape as the text, has it.
pub fn set(text: &mut String, path: &[&str], value: &Value, mut order: &Value) {
    let mut span = spans::whole(text);
    for (depth, &key) in path.iter().enumerate() {
        let Some(members) = spans::members(text, span.clone()) else {
            return text.replace_range(span, &inline(&nested(&path[depth..], value.clone())));
        };
        let Some(member) = members.iter().rfind(|member| member.key == key) else {
            return insert(text, span, &members, (key, &nested(&path[depth + 1..], value.clone())), order);
        };
        (span, order) = (member.value.clone(), &order[key]);
    }
    replace(text, span, value);
}

/// Takes away the key at the end of `path`, if it is there.
pub fn remove(text: &mut String, path: &[&str]) {
    let Some((key, parents)) = path.split_last() else { return };
    // A key may be given twice.
    while let Some(object) = find(text, parents)
        && let Some(members) = spans::members(text, object.clone())
        && let Some(place) = members.iter().rposition(|member| member.key == *key)
    {
        let extents = Vec::from_iter(members.iter().map(|member| member.key_span.start..member.value.end));
        text.replace_range(with_separator(&object, &extents, place..place + 1), "");
    }
}

/// What to cut from an array or an object, whose contents are at `extents`, to be rid of a `run` of them.
pub fn with_separator(container: &Range<usize>, extents: &[Range<usize>], run: Range<usize>) -> Range<usize> {
    match (run.start.checked_sub(1), extents.get(run.end)) {
        (_, Some(next)) => extents[run.start].start..next.start,
        (Some(previous), None) => extents[previous].end..extents[run.end - 1].end,
        (None, None) => container.start + 1..container.end - 1,
    }
}

/// `value` inside an object for each key of `path`.
pub fn nested(path: &[&str], value: Value) -> Value {
    path.iter().rfold(value, |inner, &key| json!({ key: inner }))
}

/// The part of `value` at `path`.
pub fn at<'a>(value: &'a Value, path: &[&str]) -> Option<&'a Value> {
    path.iter().try_fold(value, |value, key| value.get(key))
}

/// A value on one line, as a person would write it.
pub fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(inline)).join(", ")),
        Value::Object(members) => {
            let members = members.iter().map(|(key, value)| format!("{}: {}", json!(key), inline(value)));
            format!("{{{}}}", Vec::from_iter(members).join(", "))
        }
        Value::Number(number) => match number.as_f64().filter(|_| number.is_f64()) {
            // Adding zero drops the sign of a negative one.
            Some(float) if float.abs() < 1e15 => (float + 0.0).to_string(),
            _ => number.to_string(),
        },
        _ => value.to_string(),
    }
}

/// Whether the loader reads the two alike, as it does `12` and `12.0`.
pub fn same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) if one.is_f64() || other.is_f64() => {
            one.as_f64() == other.as_f64()
        }
        (Value::Array(ones), Value::Array(others)) => {
            ones.len() == others.len() && ones.iter().zip(others).all(|(one, other)| same(one, other))
        }
        (Value::Object(ones), Value::Object(others)) => {
            let matched = |(key, one)| others.get(key).is_some_and(|other| same(one, other));
            ones.len() == others.len() && ones.iter().all(matched)
        }
        _ => one == other,
    }
}

fn find(text: &str, path: &[&str]) -> Option<Range<usize>> {
    path.iter().try_fold(spans::whole(text), |span, key| {
        spans::members(text, span)?.into_iter().rfind(|member| member.key == *key).map(|member| member.value)
    })
}

/// What stays the same keeps its spelling, and an array that keeps its length keeps its layout.
fn replace(text: &mut String, span: Range<usize>, value: &Value) {
    if serde_json::from_str(&text[span.clone()]).is_ok_and(|old| same(&old, value)) {
        return;
    }
    match (value.as_array(), spans::items(text, span.clone())) {
        (Some(new), Some(old)) if new.len() == old.len() => {
            old.into_iter().zip(new).rev().for_each(|(span, item)| replace(text, span, item));
        }
        _ => text.replace_range(span, &inline(value)),
    }
}

fn insert(
    text: &mut String,
    object: Range<usize>,
    members: &[Member],
    (key, value): (&str, &Value),
    order: &Value,
) {
    let Some(last) = members.last() else {
        return text.replace_range(object, &inline(&json!({ key: value })));
    };
    let lead = &text[object.start + 1..last.key_span.start];
    let separator = match members {
        [.., previous, _] => text[previous.value.end..last.key_span.start].to_owned(),
        _ if lead.contains('\n') => format!(",{lead}"),
        _ => ", ".to_owned(),
    };
    let member = format!("{}{}{}", json!(key), &text[last.key_span.end..last.value.start], inline(value));
    let rank = |key: &str| order.as_object().and_then(|order| order.keys().position(|other| other == key));
    match members.iter().find(|member| rank(key).is_some() && rank(&member.key) > rank(key)) {
        Some(later) => text.insert_str(later.key_span.start, &(member + &separator)),
        None => text.insert_str(last.value.end, &(separator + &member)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(text: &str, path: &[&str], value: Value) -> String {
        let mut text = text.to_owned();
        set(&mut text, path, &value, &json!({"a": 0, "b": 0, "c": 0}));
        text
    }

    #[test]
    fn only_what_differs_is_written() {
        assert_eq!(with("{ \"a\" : [ 1.50,\t2e1 ] }", &["a"], json!([1.5, 3.0])), "{ \"a\" : [ 1.50,\t3 ] }");
        assert_eq!(with(r#"{"\u0061": 1, "a": 2}"#, &["a"], json!("x\"")), r#"{"\u0061": 1, "a": "x\""}"#);
    }

    #[test]
    fn a_new_key_takes_its_place_and_the_style_around_it_and_leaves_no_trace() {
        for (before, after) in [
            ("{}", r#"{"b": {"x": 1}}"#),
            (r#"{"a":0,"c":0}"#, r#"{"a":0,"b":{"x": 1},"c":0}"#),
            ("\u{feff}{\r\n\t\"a\": 0\r\n}\r\n", "\u{feff}{\r\n\t\"a\": 0,\r\n\t\"b\": {\"x\": 1}\r\n}\r\n"),
        ] {
            let mut text = with(before, &["b", "x"], json!(1));
            assert_eq!(text, after);
            remove(&mut text, &["b"]);
            assert_eq!(text, before);
        }
    }
}
