//! Strings, numbers and literals: serde-json-core reads them, and this mends what it leaves undone.

use super::{Document, Failed, Shape};
use serde::Deserialize;
use serde_json_core::de::Deserializer;
use serde_json_core::str::{EscapedStr, EscapedStringFragment};

/// A whole number is never a `Float`, however it was written, unless it is too large to be exact.
#[derive(Clone, Copy)]
pub(super) enum Scalar<'de> {
    Null,
    Bool(bool),
    Unsigned(u64),
    Negative(i64),
    Float(f64),
    Text(&'de str),
}

impl Scalar<'_> {
    /// Of a number that is not too large.
    #[inline]
    pub fn to_f32(self) -> Option<f32> {
        match self {
            Self::Unsigned(value) => Some(value as f32),
            Self::Negative(value) => Some(value as f32),
            Self::Float(value) => Some(value as f32).filter(|value| value.is_finite()),
            _ => None,
        }
    }
}

impl<'de> Document<'de> {
    #[inline]
    pub(super) fn scalar(&self, shape: Shape) -> Result<Scalar<'de>, Failed> {
        let (scalar, length) = match shape {
            Shape::Number => return self.number(),
            Shape::String => return self.string().map(Scalar::Text),
            Shape::Bool => parse(self.rest()).map(|value| (Scalar::Bool(value), 5 - usize::from(value))),
            _ => parse(self.rest()).map(|()| (Scalar::Null, 4)),
        }
        .ok_or_else(|| self.unexpected("a value (text needs double quotes)"))?;
        self.advance(length);
        Ok(scalar)
    }

    #[inline]
    fn rest(&self) -> &'de [u8] {
        &self.text.as_bytes()[self.cursor.get()..]
    }

    #[inline]
    fn number(&self) -> Result<Scalar<'de>, Failed> {
        let (start, rest) = (self.cursor.get(), self.rest());
        let (number, length) = leading_number(rest);
        self.advance(length);
        match number {
            Some(Scalar::Float(value)) if value.is_infinite() => {
                Err(self.break_at(start, "this number is too large"))
            }
            Some(number) => Ok(number),
            None => {
                let spelling = &self.text[start..start + length];
                Err(self.break_at(start, format_args!("{spelling:.40} is not a JSON number")))
            }
        }
    }

    /// The string at the cursor.
    #[inline]
    pub(super) fn string(&self) -> Result<&'de str, Failed> {
        let start = self.cursor.get();
        let raw: &str =
            parse(self.rest()).ok_or_else(|| self.break_at(start, "this string has no closing quote"))?;
        self.advance(raw.len() + 2);
        // Most strings are short, and one test of a fixed width clears them and their neighbours together.
        let is_special = |found, &byte: &u8| found | (byte == b'\\') | (byte < b' ');
        let window = self.text.as_bytes()[start + 1..].first_chunk::<16>().filter(|_| raw.len() <= 16);
        let plain = window.is_some_and(|window| !window.iter().fold(false, is_special))
            || !raw.as_bytes().iter().fold(false, is_special);
        if plain { Ok(raw) } else { self.unescape(raw, start) }
    }

    #[cold]
    fn unescape(&self, raw: &str, start: usize) -> Result<&'de str, Failed> {
        if raw.bytes().any(|byte| byte < b' ') {
            return Err(self.break_at(
                start,
                "this string has no closing quote, or holds a line break or tab that needs \\n or \\t",
            ));
        }
        let decoded = self
            .scratch
            .alloc_slice(raw.len(), 0)
            .map_err(|short| self.shortfall(start, short, "decoding a string"))?;
        let (mut rest, mut length) = (raw, 0);
        while !rest.is_empty() {
            let mut letter = [0; 4];
            let Some((piece, after)) = next_piece(rest, &mut letter) else {
                let at = start + 1 + raw.len() - rest.len();
                return Err(self.break_at(at, "this is not a JSON escape: write a backslash as \\\\"));
            };
            decoded[length..][..piece.len()].copy_from_slice(piece.as_bytes());
            (rest, length) = (after, length + piece.len());
        }
        str::from_utf8(&decoded[..length]).map_err(|error| self.break_at(start, error))
    }
}

/// The number at the front of `text` if it is well spelt, and how long its spelling is.
#[inline]
fn leading_number<'de>(text: &[u8]) -> (Option<Scalar<'de>>, usize) {
    let negative = text.starts_with(b"-");
    let unsigned = &text[usize::from(negative)..];
    let digits = unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let tail = &unsigned[digits..];
    let tail = &tail[..tail
        .iter()
        .take_while(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'))
        .count()];
    let length = usize::from(negative) + digits + tail.len();

    // The crate takes Rust's spellings of a float, which JSON does not: `01`, `1.` and `-.5`.
    let lax = digits == 0
        || (digits > 1 && unsigned[0] == b'0')
        || matches!(tail, [b'.'] | [b'.', b'e' | b'E', ..]);
    let fits =
        |most: &str| digits < most.len() || (digits == most.len() && unsigned[..digits] <= *most.as_bytes());
    let number = match (negative, tail.is_empty()) {
        _ if lax => None,
        (false, true) if fits("18446744073709551615") => parse(text).map(Scalar::Unsigned),
        (true, true) if unsigned[0] != b'0' && fits("9223372036854775808") => {
            parse(text).map(Scalar::Negative)
        }
        _ => parse(text).map(|value: f64| match value as i64 {
            whole if whole as f64 != value || whole.unsigned_abs() > 1 << 53 => Scalar::Float(value),
            whole if whole < 0 => Scalar::Negative(whole),
            0 if negative => Scalar::Float(value),
            whole => Scalar::Unsigned(whole as u64),
        }),
    };
    (number, length)
}

/// The number that is all of `text`, if reading it as an `f32` would find no fault.
#[inline]
pub(crate) fn parse_f32(text: &[u8]) -> Option<f32> {
    let (number, length) = leading_number(text);
    number.filter(|_| length == text.len())?.to_f32()
}

/// The value at the front of `text`. A string comes with its escapes as they are.
#[inline]
fn parse<'de, T: Deserialize<'de>>(text: &'de [u8]) -> Option<T> {
    T::deserialize(&mut Deserializer::new(text, None)).ok()
}

/// The plain text or the one escape at the front of `text`, and what follows it.
fn next_piece<'t: 'p, 'p>(text: &'t str, letter: &'p mut [u8; 4]) -> Option<(&'p str, &'t str)> {
    if text.starts_with("\\u") {
        // The crate refuses surrogate pairs.
        let unit = |at: usize| {
            let digits =
                text.get(at..at + 6)?.strip_prefix("\\u").filter(|digits| !digits.starts_with('+'))?;
            u16::from_str_radix(digits, 16).ok()
        };
        let decoded = char::decode_utf16([0, 6].into_iter().map_while(unit)).next()?.ok()?;
        return Some((decoded.encode_utf8(letter), &text[6 * decoded.len_utf16()..]));
    }
    Some(match EscapedStr(text).fragments().next()?.ok()? {
        EscapedStringFragment::NotEscaped(plain) => (plain, &text[plain.len()..]),
        EscapedStringFragment::Escaped(decoded) => (decoded.encode_utf8(letter), &text[2..]),
    })
}
