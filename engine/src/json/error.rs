//! serde's complaints in a designer's words, on their way to being given a position.

use super::Failed;
use crate::platform::clipped;
use core::fmt;
use serde::de::{self, Expected, Unexpected};

#[derive(Debug)]
pub(super) enum Error {
    /// Already given to the listener.
    Reported,
    Message(heapless::String<120, u8>),
}

impl From<Failed> for Error {
    fn from(_: Failed) -> Self {
        Self::Reported
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reported => Ok(()),
            Self::Message(message) => f.write_str(message),
        }
    }
}

impl core::error::Error for Error {}

impl de::Error for Error {
    #[cold]
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Message(clipped(message))
    }

    #[cold]
    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let expected: heapless::String<80> = clipped(expected);
        let expected = match expected.as_str() {
            "f32" | "f64" => "a number",
            "u8" => "a whole number from 0 to 255",
            "i8" => "a whole number from -128 to 127",
            "u16" => "a whole number from 0 to 65535",
            "i16" => "a whole number from -32768 to 32767",
            "u32" => "a whole number from 0 to 4294967295",
            "i32" => "a whole number from -2147483648 to 2147483647",
            "u64" | "usize" => "a whole number from 0 up",
            "i64" | "isize" => "a whole number",
            "a boolean" => "true or false",
            "a borrowed string" => "a string",
            other => other,
        };
        let found = fmt::from_fn(|f| match found {
            Unexpected::Unit => f.write_str("null"),
            Unexpected::Bool(value) => write!(f, "{value}"),
            Unexpected::Unsigned(value) => write!(f, "{value}"),
            Unexpected::Signed(value) => write!(f, "{value}"),
            Unexpected::Float(value) => write!(f, "{value:?}"),
            Unexpected::Str(text) => write!(f, "the string {:?}", &text[..text.floor_char_boundary(32)]),
            Unexpected::Seq => f.write_str("an array"),
            Unexpected::Map => f.write_str("an object"),
            other => write!(f, "{other}"),
        });
        Self::custom(format_args!("expected {expected}, found {found}"))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::custom(format_args!("the key {key:?} is missing"))
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::custom(format_args!("the key {key:?} is given twice"))
    }
}
