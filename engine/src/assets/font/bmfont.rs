//! The syntax of a BMFont text file: each line is a word and then `key=value` fields.
//!
//! Exporters do not escape quotes and may write a font's name in any code page, so lines are read as bytes.

use crate::json::{Failed, Faults, Position};
use core::fmt::Display;

/// Why `bytes` cannot be a BMFont text file, if its start shows that.
pub(super) fn other_kind(bytes: &[u8]) -> Option<&'static str> {
    match without_mark(bytes).trim_ascii_start() {
        [b'B', b'M', b'F', ..] => {
            Some("this is a binary BMFont file: export it again with the font descriptor set to Text")
        }
        [b'<', ..] => {
            Some("this is an XML BMFont file: export it again with the font descriptor set to Text")
        }
        [b'{', ..] => {
            Some("this is a JSON BMFont file: export it again with the font descriptor set to Text")
        }
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'i', 0, ..] | [0, b'i', ..] => {
            Some("this file is UTF-16: save it as UTF-8")
        }
        _ => None,
    }
}

fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// A file's lines.
pub(super) fn lines<'a>(
    path: &'a str,
    bytes: &'a [u8],
    faults: &'a Faults<'a>,
) -> impl Iterator<Item = Line<'a>> + Clone {
    let lines = without_mark(bytes).split(|&byte| byte == b'\n').zip(1..);
    lines.map(move |(text, number)| Line { text: text.trim_ascii_end(), number, path, faults })
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    text: &'a [u8],
    number: u32,
    path: &'a str,
    faults: &'a Faults<'a>,
}

struct Field<'a> {
    key: &'a [u8],
    value: &'a [u8],
    /// Where the value starts in the line, with its opening quote.
    offset: usize,
}

impl<'a> Line<'a> {
    /// The word that says what the line describes.
    pub fn tag(&self) -> &'a [u8] {
        self.text.trim_ascii_start().split(u8::is_ascii_whitespace).next().unwrap_or_default()
    }

    /// The numbers that `keys` have, without any fraction. One that is absent or empty is 0.
    pub fn numbers<T: TryFrom<i64> + Default + Copy, const N: usize>(
        &self,
        keys: [&str; N],
    ) -> Result<[T; N], Failed> {
        let mut numbers = [T::default(); N];
        for Field { key, value, offset } in self.fields().filter(|field| !field.value.is_empty()) {
            let Some(index) = keys.iter().position(|wanted| wanted.as_bytes() == key) else { continue };
            let whole = value.split(|&byte| byte == b'.').next().and_then(|whole| str::from_utf8(whole).ok());
            let fault = |cause| self.fault_at(offset, format_args!("`{}` is {cause}", keys[index]));
            let number: i64 =
                whole.and_then(|whole| whole.parse().ok()).ok_or_else(|| fault("not a number"))?;
            numbers[index] = number.try_into().map_err(|_| fault("out of range"))?;
        }
        Ok(numbers)
    }

    pub fn has(&self, key: &str) -> bool {
        self.fields().any(|field| field.key == key.as_bytes() && !field.value.is_empty())
    }

    /// A page's file. Without quotes it runs on to any later field, since a name may hold spaces.
    pub fn file(&self) -> &'a str {
        let mut fields = self.fields().skip_while(|field| field.key != b"file");
        let name = match fields.next() {
            Some(field) if self.text.get(field.offset) == Some(&b'"') => field.value,
            Some(field) => {
                let end = fields.next().map_or(self.text.len(), |next| next.offset - next.key.len() - 1);
                self.text[field.offset..end].trim_ascii()
            }
            None => b"",
        };
        str::from_utf8(name).unwrap_or_default()
    }

    pub fn fault(&self, message: impl Display) -> Failed {
        self.fault_at(0, message)
    }

    fn fault_at(&self, offset: usize, message: impl Display) -> Failed {
        self.faults.report(
            self.path,
            Position { line: self.number, column: 1 }.after(&self.text[..offset]),
            message,
        )
    }

    fn fields(&self) -> impl Iterator<Item = Field<'a>> {
        let (line, mut rest) = (self.text, self.text);
        core::iter::from_fn(move || {
            let equals = rest.iter().position(|&byte| byte == b'=')?;
            let key = rest[..equals].rsplit(u8::is_ascii_whitespace).next()?;
            let offset = line.len() - rest.len() + equals + 1;
            let value;
            (value, rest) = match &line[offset..] {
                // Only a quote that ends a word closes the value.
                [b'"', quoted @ ..] => {
                    let closes = |&at: &usize| {
                        quoted[at] == b'"' && quoted.get(at + 1).is_none_or(u8::is_ascii_whitespace)
                    };
                    quoted.split_at((0..quoted.len()).find(closes).unwrap_or(quoted.len()))
                }
                bare => bare.split_at(bare.iter().position(u8::is_ascii_whitespace).unwrap_or(bare.len())),
            };
            Some(Field { key, value, offset })
        })
    }
}
