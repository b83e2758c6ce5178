//! The JSON of saves, which holds any value exactly and outlasts the types that wrote it.
//!
//! It adds three forms to that of content: `"NaN"`, `"Infinity"` and `"-Infinity"` for floats, a bare number for
//! an id whose text is unknown, and `{"$some": null}` for an option that holds something written as `null`.

use super::{Document, Key, MAX_DEPTH, Token};
use core::fmt::{self, Write};

/// Wraps the value of an option that would otherwise read as having none.
pub(super) const SOME: &str = "\"$some\"";

/// What the reader of a save is asked as it goes.
pub(crate) trait Saved {
    /// Hears of a key that the type does not have.
    fn unclaimed(&self, document: &Document<'_>, key: Key<'_>);

    /// Today's id for one that has been renamed, given its text or its hash.
    fn renamed(&self, kind: &str, former: Result<&str, u64>) -> Option<&str>;
}

pub(super) fn non_finite(text: &str) -> Option<f64> {
    match text {
        "NaN" => Some(f64::NAN),
        "Infinity" => Some(f64::INFINITY),
        "-Infinity" => Some(f64::NEG_INFINITY),
        _ => None,
    }
}

/// `text` as a JSON string.
pub(crate) fn quoted(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for piece in text.split_inclusive(|letter| matches!(letter, '"' | '\\' | ..' ')) {
            match piece.as_bytes() {
                [plain @ .., last @ (b'"' | b'\\')] => {
                    write!(f, "{}\\{}", &piece[..plain.len()], *last as char)
                }
                [plain @ .., last @ ..b' '] => write!(f, "{}\\u{last:04x}", &piece[..plain.len()]),
                _ => f.write_str(piece),
            }?;
        }
        f.write_char('"')
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    /// With whether it has had an item.
    Array(bool),
    /// With whether it has had a member, and a key comes next.
    Object(bool),
    /// An object whose value comes next.
    Member,
    /// `{"variant": `, which closes after one value.
    Variant,
}

/// Writes the tokens of one value as JSON on one line.
pub(crate) struct Printer<'a> {
    out: &'a mut dyn Write,
    open: heapless::Vec<Open, { MAX_DEPTH as usize - 4 }>,
    /// How many options the next value is inside.
    options: usize,
}

impl<'a> Printer<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, open: heapless::Vec::new(), options: 0 }
    }

    /// An id whose text is known should come as that text.
    pub fn put(&mut self, token: Token<'_>) -> fmt::Result {
        match token {
            Token::Handle => return Ok(()),
            Token::Some => {
                self.options += 1;
                return Ok(());
            }
            Token::End => {
                let bracket = if matches!(self.open.pop(), Some(Open::Array(_))) { ']' } else { '}' };
                return self.out.write_char(bracket).and_then(|()| self.end_value());
            }
            _ => {}
        }
        if let Some(Open::Array(true) | Open::Object(true)) = self.open.last() {
            self.out.write_str(", ")?;
        }
        let options = core::mem::take(&mut self.options);
        match token {
            Token::Text(key) if matches!(self.open.last(), Some(Open::Object(_))) => {
                self.open.pop();
                return self.begin(Open::Member, format_args!("{}: ", quoted(key)));
            }
            // JSON has no other kind of key.
            _ if matches!(self.open.last(), Some(Open::Object(_))) => return Err(fmt::Error),
            Token::Variant(name) => return self.begin(Open::Variant, format_args!("{{{}: ", quoted(name))),
            Token::Array => return self.begin(Open::Array(false), "["),
            Token::Object => return self.begin(Open::Object(false), "{"),
            Token::Null | Token::Handle | Token::Some | Token::End => {
                (0..options).try_for_each(|_| self.begin(Open::Variant, format_args!("{{{SOME}: ")))?;
                self.out.write_str("null")
            }
            Token::Bool(value) => write!(self.out, "{value}"),
            Token::Id(_, 0) => self.out.write_str("\"\""),
            Token::Unsigned(value) | Token::Id(_, value) => write!(self.out, "{value}"),
            Token::Signed(value) => write!(self.out, "{value}"),
            Token::F32(value) => {
                // The reader goes by way of an `f64`, and rounding twice spoils a very few shortest forms.
                let shortest = heapless::format!(24; "{value:?}")?;
                match shortest.parse::<f64>() {
                    Ok(read) if value.is_finite() && read as f32 == value => self.out.write_str(&shortest),
                    _ => self.float(value.into()),
                }
            }
            Token::F64(value) => self.float(value),
            Token::Text(text) => write!(self.out, "{}", quoted(text)),
        }?;
        self.end_value()
    }

    fn float(&mut self, value: f64) -> fmt::Result {
        match value {
            f64::INFINITY => self.out.write_str("\"Infinity\""),
            f64::NEG_INFINITY => self.out.write_str("\"-Infinity\""),
            _ if value.is_nan() => self.out.write_str("\"NaN\""),
            _ => write!(self.out, "{value:?}"),
        }
    }

    fn begin(&mut self, open: Open, text: impl fmt::Display) -> fmt::Result {
        self.open.push(open).map_err(|_| fmt::Error)?;
        write!(self.out, "{text}")
    }

    fn end_value(&mut self) -> fmt::Result {
        while self.open.last() == Some(&Open::Variant) {
            self.open.pop();
            self.out.write_char('}')?;
        }
        if let Some(open) = self.open.last_mut() {
            *open = if *open == Open::Member { Open::Object(true) } else { Open::Array(true) };
        }
        Ok(())
    }
}
