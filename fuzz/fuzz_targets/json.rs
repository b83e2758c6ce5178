//! The JSON reader against `serde_json`: both accept the same documents, with the same values.

#![no_main]

use brimful_engine::json::{Document, MAX_DEPTH};
use brimful_engine::memory::{Arena, Region};
use brimful_fuzz::quietly;
use libfuzzer_sys::fuzz_target;
use serde_json::Value;

/// The engine does not tell 12.0 from 12.
fn same(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| same(a, b))
        }
        _ => ours == theirs,
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fuzz_target!(|input: &[u8]| {
    let scratch = Arena::new(Region::Scratch, input.len()).unwrap();
    let ours: Option<Value> =
        quietly(|faults| Document::new("f", input, &scratch, faults)?.read(|top| top.read())).ok();
    let theirs = serde_json::from_slice(input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input));
    match (ours, theirs.ok().filter(|value| depth(value) <= MAX_DEPTH as usize)) {
        (Some(ours), Some(theirs)) => assert!(same(&ours, &theirs), "{ours} is not {theirs}"),
        (ours, theirs) => assert_eq!(ours, theirs),
    }
});
