//! Where the parts of a JSON text are, so that a tool can change one and keep every other byte.

use serde::de::{Deserializer as _, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::ops::Range;

/// One key of an object, and its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// With its escapes decoded.
    pub key: String,
    /// Where the key is, quotes included.
    pub key_span: Range<usize>,
    /// Where the value is.
    pub value: Range<usize>,
}

/// Where a file's one value is: all of it but a byte order mark and the space at either end.
pub fn whole(text: &str) -> Range<usize> {
    span_of(text, text.trim_start_matches('\u{feff}').trim_ascii())
}

/// The members of the object at `span`, in order, unless something else is there.
pub fn members(text: &str, span: Range<usize>) -> Option<Vec<Member>> {
    struct Members<'a>(&'a str);
    impl<'a> Visitor<'a> for Members<'a> {
        type Value = Vec<Member>;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self::Value, A::Error> {
            let mut members = Vec::new();
            while let Some((key, value)) = object.next_entry::<&RawValue, &RawValue>()? {
                members.push(Member {
                    key: serde_json::from_str(key.get()).map_err(serde::de::Error::custom)?,
                    key_span: span_of(self.0, key.get()),
                    value: span_of(self.0, value.get()),
                });
            }
            Ok(members)
        }
    }
    let mut reader = serde_json::Deserializer::from_str(&text[span]);
    reader.deserialize_map(Members(text)).ok().filter(|_| reader.end().is_ok())
}

/// Where each item of the array at `span` is, unless something else is there.
pub fn items(text: &str, span: Range<usize>) -> Option<Vec<Range<usize>>> {
    let items: Vec<&RawValue> = serde_json::from_str(&text[span]).ok()?;
    Some(items.iter().map(|item| span_of(text, item.get())).collect())
}

/// A file's own line ending, and its indent as it stands before its first key.
pub fn layout(text: &str) -> (&'static str, &str) {
    let gap = text.split_once('{').and_then(|(_, rest)| rest.split(['"', '}']).next()).unwrap_or_default();
    let indent = gap.rsplit_once('\n').map_or("  ", |(_, indent)| indent);
    (if text.contains("\r\n") { "\r\n" } else { "\n" }, indent)
}

fn span_of(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}
