use brimful_engine::json::{Document, Fault, Faults, MAX_DEPTH};
use brimful_engine::memory::{Arena, Region};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::cell::RefCell;

fn read(bytes: &[u8]) -> Result<Value, String> {
    let (scratch, said) = (Arena::new(Region::Scratch, bytes.len()).unwrap(), RefCell::new(Vec::new()));
    let listener = |fault: Fault<'_>| said.borrow_mut().push(fault.to_string());
    let faults = Faults::new(&listener);
    let result =
        Document::new("f", bytes, &scratch, &faults).and_then(|document| document.read(|top| top.read()));
    assert_eq!(result.is_ok(), said.borrow().is_empty(), "a failure and a report go together");
    result.map_err(|_| said.take().join("\n"))
}

/// The loader does not tell 12.0 from 12.
fn with_floats(value: Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64()),
        Value::Array(items) => items.into_iter().map(with_floats).collect(),
        Value::Object(members) => members.into_iter().map(|(key, value)| (key, with_floats(value))).collect(),
        other => other,
    }
}

fn documents() -> impl Strategy<Value = Value> {
    let leaves = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        (-20i8..20).prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        prop::collection::vec(any::<char>(), 0..5).prop_map(|letters| String::from_iter(letters).into()),
    ];
    leaves.prop_recursive(4, 24, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec(("[a-c\"\\\\é]{0,3}", inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded(5000))]

    #[test]
    fn damaged_documents_read_as_serde_json_reads_them(
        document in documents(),
        pretty: bool,
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0u8..3, prop::sample::select(&b" ,:[]{}\"\\-+.0e1ud8\n"[..])), 0..3),
    ) {
        let mut bytes = if pretty { format!("{document:#}") } else { document.to_string() }.into_bytes();
        for (place, edit, byte) in edits {
            let place = place.index(bytes.len() + 1);
            match edit {
                0 if place < bytes.len() => bytes[place] = byte,
                1 if place < bytes.len() => _ = bytes.remove(place),
                _ => bytes.insert(place, byte),
            }
        }
        let expected = serde_json::from_slice(&bytes).ok().map(with_floats);
        prop_assert_eq!(read(&bytes).ok().map(with_floats), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn files_as_editors_save_them_read_the_same() {
    let text =
        "\u{feff}{\r\n\t\"a\\/\\u00e9\\ud83e\\udd8a\": [12.0, 1e2, -3.0, 18446744073709551615]\r\n}\r\n";
    assert_eq!(read(text.as_bytes()), Ok(json!({"a/é🦊": [12, 100, -3, u64::MAX]})));
}

#[test]
fn bad_syntax_is_named_and_placed() {
    let utf16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (text, expected) in [
        (&b"{\"a\": 1,\n}"[..], "f:1:8: JSON allows no trailing comma"),
        (b"[1,\n  // two\n 2]", "f:2:3: JSON has no comments"),
        (b"{\n<<<<<<< HEAD\n", "f:2:1: this is a merge-conflict marker"),
        (b"<?xml version=\"1.0\"?>", "f:1:1: this is XML"),
        (b"{\"unknown\":1 \"x\":5}", "f:1:14: expected ',' or '}', found '\"'"),
        (b"[,1 2]", "f:1:2: expected a value, found ','"),
        ("{\"é🦊\": tru}".as_bytes(), "f:1:8: expected a value"),
        ("{\u{201c}a\u{201d}: 1}".as_bytes(), "f:1:2: JSON strings take straight double quotes"),
        (b"[\"C:\\art\"]", "f:1:5: this is not a JSON escape"),
        (b"[\"open]\n", "f:1:2: this string has no closing quote"),
        (b"[01]", "f:1:2: 01 is not a JSON number"),
        (b"[1e999]", "f:1:2: this number is too large"),
        (b"{} {}", "f:1:4: expected the end of the file"),
        (b"", "f:1:1: expected a value, but the file ends here"),
        (b"[\n\"caf\xe9\"]", "f:2:5: this file is not UTF-8"),
        (&utf16, "f:1:1: this file is not UTF-8: save it as UTF-8, not as UTF-16"),
    ] {
        let message = read(text).unwrap_err();
        assert!(
            message.starts_with(expected) && !message.contains('\n'),
            "{message}\nshould start with\n{expected}"
        );
    }
}

#[test]
fn nesting_stops_at_its_limit() {
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    assert!(read(nested(MAX_DEPTH as usize).as_bytes()).is_ok());
    assert!(
        read(nested(1_000_000).as_bytes())
            .unwrap_err()
            .ends_with("nested deeper than the limit of 96 levels")
    );
}

#[test]
fn positions_are_right_in_any_order() {
    let text = "[\"é\",\r\n  \"🦊🦊\", 3,\n\n4]";
    let (scratch, faults) = (Arena::new(Region::Scratch, 0).unwrap(), Faults::new(&|_| {}));
    let document = || Document::new("f", text.as_bytes(), &scratch, &faults).unwrap();
    let (shared, offsets) = (document(), text.char_indices().map(|(offset, _)| offset));
    for offset in offsets.clone().flat_map(|first| offsets.clone().flat_map(move |second| [first, second])) {
        assert_eq!(shared.position(offset), document().position(offset));
    }
}
