//! Strings, numbers and literals: serde-json-core reads them, and this mends what it leaves undone.

use super::source::{Pending, Stopped};
use super::{Document, Failed, Shape};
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

impl<'de> Document<'de> {
    #[inline]
    pub(super) fn scalar(&self, shape: Shape, pending: &mut dyn Pending<'de>) -> Result<Scalar<'de>, Failed> {
        let (scalar, length) = match shape {
            Shape::Number => return self.number(pending),
            Shape::String => return self.string(|| pending.string()).map(Scalar::Text),
            Shape::Bool => pending.bool().map(|value| (Scalar::Bool(value), 5 - usize::from(value))),
            _ => pending.null().map(|()| (Scalar::Null, 4)),
        }
        .map_err(|Stopped| self.unexpected("a value (text needs double quotes)"))?;
        self.advance(length);
        Ok(scalar)
    }

    #[inline]
    fn number(&self, pending: &mut dyn Pending<'de>) -> Result<Scalar<'de>, Failed> {
        let start = self.cursor.get();
        let rest = &self.text.as_bytes()[start..];
        let negative = rest[0] == b'-';
        let unsigned = &rest[usize::from(negative)..];
        let digits = unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let tail = &unsigned[digits..];
        let tail = &tail[..tail
            .iter()
            .take_while(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'))
            .count()];
        let spelling = &self.text[start..start + usize::from(negative) + digits + tail.len()];
        self.advance(spelling.len());

        // The crate takes Rust's spellings of a float, which JSON does not: `01`, `1.` and `-.5`.
        let lax = digits == 0
            || (digits > 1 && unsigned[0] == b'0')
            || matches!(tail, [b'.'] | [b'.', b'e' | b'E', ..]);
        let fits = |most: &str| {
            digits < most.len() || (digits == most.len() && unsigned[..digits] <= *most.as_bytes())
        };
        let number = match (negative, tail.is_empty()) {
            _ if lax => Err(Stopped),
            (false, true) if fits("18446744073709551615") => pending.unsigned().map(Scalar::Unsigned),
            (true, true) if spelling != "-0" && fits("9223372036854775808") => {
                pending.signed().map(Scalar::Negative)
            }
            _ => pending.float().map(|value| match value as i64 {
                whole if whole as f64 != value || whole.unsigned_abs() > 1 << 53 => Scalar::Float(value),
                whole if whole < 0 => Scalar::Negative(whole),
                0 if negative => Scalar::Float(value),
                whole => Scalar::Unsigned(whole as u64),
            }),
        };
        match number {
            Ok(Scalar::Float(value)) if value.is_infinite() => {
                Err(self.break_at(start, "this number is too large"))
            }
            Ok(number) => Ok(number),
            Err(Stopped) => Err(self.break_at(start, format_args!("{spelling:.40} is not a JSON number"))),
        }
    }

    /// The string at the cursor, which `read` has the crate take.
    #[inline]
    pub(super) fn string(
        &self,
        read: impl FnOnce() -> Result<&'de str, Stopped>,
    ) -> Result<&'de str, Failed> {
        let start = self.cursor.get();
        let raw = read().map_err(|Stopped| self.break_at(start, "this string has no closing quote"))?;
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
