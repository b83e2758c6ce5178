//! One JSON value, and the ways to walk into it.
//!
//! serde-json-core lets some bad punctuation through and says nothing of where it stopped. So the cursor
//! steps over brackets, commas and colons, and the crate reads everything between them.

use super::scalar::Scalar;
use super::{Document, Failed, MAX_DEPTH, suggest};
use core::fmt;

/// What kind of value comes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "JSON's own names")]
pub enum Shape {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Null => "null",
            Self::Bool => "true or false",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Array => "an array",
            Self::Object => "an object",
        })
    }
}

/// The key of an object's member.
#[derive(Clone, Copy, Debug)]
pub struct Key<'de> {
    /// With its escapes decoded.
    pub text: &'de str,
    /// Where its opening quote is.
    pub offset: usize,
}

/// A value that has not been read yet. One that is dropped unread is checked and skipped.
pub struct Value<'v, 'de> {
    pub(super) document: &'v Document<'de>,
    offset: usize,
    shape: Shape,
}

impl<'v, 'de> Value<'v, 'de> {
    /// Passes the value at the cursor to `read`.
    #[inline]
    pub(super) fn lend<T>(
        document: &Document<'de>,
        read: impl FnOnce(Value<'_, 'de>) -> Result<T, Failed>,
    ) -> Result<T, Failed> {
        let shape = match document.peek() {
            Some(b'n') => Shape::Null,
            Some(b't' | b'f') => Shape::Bool,
            Some(b'-' | b'0'..=b'9') => Shape::Number,
            Some(b'"') => Shape::String,
            Some(b'[') => Shape::Array,
            Some(b'{') => Shape::Object,
            _ => return Err(document.unexpected("a value")),
        };
        let offset = document.cursor.get();
        let result = read(Value { document, offset, shape });
        if document.cursor.get() == offset && !document.stopped() {
            // A failure here stops the document.
            let _ = Value { document, offset, shape }.skip();
        }
        if document.stopped() { Err(Failed) } else { result }
    }

    /// The file that the value is in.
    pub fn document(&self) -> &'v Document<'de> {
        self.document
    }

    /// Where the value starts, in bytes.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// What kind of value it is.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Reports a fault at this value.
    pub fn fault(&self, message: impl fmt::Display) -> Failed {
        self.document.fault(self.offset, message)
    }

    /// Reports that this value's `key` is none of those `known`, and names the nearest.
    pub(crate) fn unknown_key<'k>(&self, key: Key<'_>, known: impl IntoIterator<Item = &'k str>) -> Failed {
        self.document.unknown_key(key, known)
    }

    /// Calls `each` for every member of an object, and fails at the end if any call did.
    #[inline]
    pub fn object(
        self,
        mut each: impl FnMut(Key<'de>, Value<'_, 'de>) -> Result<(), Failed>,
    ) -> Result<(), Failed> {
        self.enter(Shape::Object, |inside| {
            let mut result = Ok(());
            while let Some(key) = inside.next_key()? {
                result = inside.value(|value| each(key, value)).and(result);
            }
            result
        })
    }

    /// Calls `each` for every item of an array, and fails at the end if any call did.
    pub fn array(self, mut each: impl FnMut(Value<'_, 'de>) -> Result<(), Failed>) -> Result<(), Failed> {
        self.enter(Shape::Array, |inside| {
            let mut result = Ok(());
            while inside.has_next()? {
                result = inside.value(&mut each).and(result);
            }
            result
        })
    }

    /// The text of a string.
    #[inline]
    pub fn string(self) -> Result<&'de str, Failed> {
        self.expect(Shape::String)?;
        self.document.string()
    }

    /// The text of a string, and its offset.
    pub(crate) fn located(self) -> Result<(&'de str, usize), Failed> {
        let offset = self.offset;
        Ok((self.string()?, offset))
    }

    /// Counts the value as read, for a caller that knows its `length` in bytes and that it has no fault.
    #[inline]
    pub(crate) fn step_over(&self, length: usize) {
        self.document.cursor.set(self.offset + length);
    }

    /// Reads anything but an object or an array.
    #[inline]
    pub(super) fn scalar(self) -> Result<Scalar<'de>, Failed> {
        self.document.scalar(self.shape)
    }

    #[inline]
    pub(super) fn expect(&self, shape: Shape) -> Result<(), Failed> {
        if self.shape == shape {
            Ok(())
        } else {
            Err(self.fault(format_args!("expected {shape}, found {}", self.shape)))
        }
    }

    #[inline(never)]
    fn skip(self) -> Result<(), Failed> {
        match self.shape {
            shape @ (Shape::Array | Shape::Object) => self.enter(shape, |_| Ok(())),
            _ => self.scalar().map(drop),
        }
    }

    /// Opens an object or an array. Whatever `read` leaves unread is skipped.
    #[inline]
    pub(super) fn enter<T>(
        self,
        shape: Shape,
        read: impl FnOnce(&mut Inside<'_, 'de>) -> Result<T, Failed>,
    ) -> Result<T, Failed> {
        self.expect(shape)?;
        let Self { document, offset, .. } = self;
        if document.depth.get() == MAX_DEPTH {
            return Err(document.break_at(
                offset,
                format_args!("this is nested deeper than the limit of {MAX_DEPTH} levels"),
            ));
        }
        document.depth.update(|depth| depth + 1);
        document.advance(1);
        let close = if shape == Shape::Array { b']' } else { b'}' };
        let mut inside = Inside { document, close, progress: Progress::Opened };
        let result = read(&mut inside);
        let closed = match inside.progress {
            Progress::Closed if !document.stopped() => Ok(()),
            _ => inside.skip_rest(),
        };
        document.depth.update(|depth| depth - 1);
        closed.and(result)
    }
}

impl Document<'_> {
    pub(super) fn unknown_key<'k>(&self, key: Key<'_>, known: impl IntoIterator<Item = &'k str>) -> Failed {
        self.fault(key.offset, format_args!("unknown key {:?}{}", key.text, suggest(key.text, known)))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Opened,
    BeforeValue,
    AfterValue,
    Closed,
}

/// An object or an array that is being read.
pub(super) struct Inside<'v, 'de> {
    pub document: &'v Document<'de>,
    close: u8,
    progress: Progress,
}

impl<'de> Inside<'_, 'de> {
    /// Steps over the comma before another item, or over the closing bracket.
    #[inline]
    pub fn has_next(&mut self) -> Result<bool, Failed> {
        let document = self.document;
        if self.progress == Progress::BeforeValue {
            self.skip_value()?;
        }
        if document.stopped() {
            return Err(Failed);
        }
        if self.progress == Progress::Closed {
            return Ok(false);
        }
        match document.peek() {
            Some(byte) if byte == self.close => {
                document.advance(1);
                self.progress = Progress::Closed;
                return Ok(false);
            }
            _ if self.progress == Progress::Opened => {}
            Some(b',') => {
                let comma = document.cursor.get();
                document.advance(1);
                if document.peek() == Some(self.close) {
                    return Err(document.break_at(comma, "JSON allows no trailing comma: remove this one"));
                }
            }
            _ => {
                return Err(document.unexpected(if self.close == b']' {
                    "',' or ']'"
                } else {
                    "',' or '}'"
                }));
            }
        }
        self.progress = Progress::BeforeValue;
        Ok(true)
    }

    #[inline]
    pub fn next_key(&mut self) -> Result<Option<Key<'de>>, Failed> {
        let document = self.document;
        if !self.has_next()? {
            return Ok(None);
        }
        if document.peek() != Some(b'"') {
            return Err(document.unexpected("a key in double quotes"));
        }
        let offset = document.cursor.get();
        let text = document.string()?;
        if document.peek() != Some(b':') {
            return Err(document.unexpected("':'"));
        }
        document.advance(1);
        Ok(Some(Key { text, offset }))
    }

    #[inline]
    pub fn value<T>(&mut self, read: impl FnOnce(Value<'_, 'de>) -> Result<T, Failed>) -> Result<T, Failed> {
        self.progress = Progress::AfterValue;
        Value::lend(self.document, read)
    }

    #[inline(never)]
    fn skip_value(&mut self) -> Result<(), Failed> {
        self.value(|_| Ok(()))
    }

    #[inline(never)]
    fn skip_rest(&mut self) -> Result<(), Failed> {
        while if self.close == b']' { self.has_next()? } else { self.next_key()?.is_some() } {}
        Ok(())
    }
}
