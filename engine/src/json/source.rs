//! serde-json-core behind two object-safe traits.
//!
//! The crate lends its parser only through generic callbacks. Erasing the type lets loaders be plain
//! closures, and lets one function pointer a component read from the middle of a file in a single pass.

use core::fmt;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer};

/// The crate found bad syntax, or the wrapper asked it to stop. The wrapper's cursor knows the cause.
pub(super) struct Stopped;

/// A value that the crate is about to read. Exactly one method is called, chosen by the value's first byte.
pub(super) trait Pending<'de> {
    fn null(&mut self) -> Result<(), Stopped>;
    fn bool(&mut self) -> Result<bool, Stopped>;
    fn unsigned(&mut self) -> Result<u64, Stopped>;
    fn signed(&mut self) -> Result<i64, Stopped>;
    fn float(&mut self) -> Result<f64, Stopped>;
    /// The text between the quotes, with its escapes as they are.
    fn string(&mut self) -> Result<&'de str, Stopped>;
    /// Enters an object or an array. `inside` must read it to the end.
    fn enter(&mut self, inside: Inside<'_, 'de>) -> Result<(), Stopped>;
}

/// The contents of an object or an array.
pub(super) trait Contents<'de> {
    /// An object's next key, with its escapes as they are.
    fn key(&mut self) -> Result<&'de str, Stopped>;
    /// The value of that key, or an array's next item. `read` must read it.
    fn value(&mut self, read: Read<'_, 'de>) -> Result<(), Stopped>;
}

pub(super) type Inside<'f, 'de> = &'f mut dyn FnMut(&mut dyn Contents<'de>) -> Result<(), Stopped>;
pub(super) type Read<'f, 'de> = &'f mut dyn FnMut(&mut dyn Pending<'de>) -> Result<(), Stopped>;

/// Starts the crate on the value at the front of `text`.
pub(super) fn start<'de>(text: &'de str, read: Read<'_, 'de>) -> Result<(), Stopped> {
    read(&mut Once(Some(&mut serde_json_core::de::Deserializer::new(text.as_bytes(), None))))
}

struct Once<D>(Option<D>);

impl<'de, D: Deserializer<'de>> Once<D> {
    fn read<T: Deserialize<'de>>(&mut self) -> Result<T, Stopped> {
        T::deserialize(self.0.take().ok_or(Stopped)?).map_err(|_| Stopped)
    }
}

impl<'de, D: Deserializer<'de>> Pending<'de> for Once<D> {
    fn null(&mut self) -> Result<(), Stopped> {
        self.read()
    }

    fn bool(&mut self) -> Result<bool, Stopped> {
        self.read()
    }

    fn unsigned(&mut self) -> Result<u64, Stopped> {
        self.read()
    }

    fn signed(&mut self) -> Result<i64, Stopped> {
        self.read()
    }

    fn float(&mut self) -> Result<f64, Stopped> {
        self.read()
    }

    fn string(&mut self) -> Result<&'de str, Stopped> {
        self.read()
    }

    fn enter(&mut self, inside: Inside<'_, 'de>) -> Result<(), Stopped> {
        // The one entry point at which the crate takes either bracket.
        self.0.take().ok_or(Stopped)?.deserialize_ignored_any(Enter(inside)).map_err(|_| Stopped)
    }
}

struct Enter<'f, 'de>(Inside<'f, 'de>);

impl<'de> de::Visitor<'de> for Enter<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, members: A) -> Result<(), A::Error> {
        self.0(&mut Members(members)).map_err(stop)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<(), A::Error> {
        self.0(&mut Items(items)).map_err(stop)
    }
}

struct Members<A>(A);

impl<'de, A: de::MapAccess<'de>> Contents<'de> for Members<A> {
    fn key(&mut self) -> Result<&'de str, Stopped> {
        self.0.next_key().ok().flatten().ok_or(Stopped)
    }

    fn value(&mut self, read: Read<'_, 'de>) -> Result<(), Stopped> {
        self.0.next_value_seed(Seed(read)).map_err(|_| Stopped)
    }
}

struct Items<A>(A);

impl<'de, A: de::SeqAccess<'de>> Contents<'de> for Items<A> {
    fn key(&mut self) -> Result<&'de str, Stopped> {
        Err(Stopped)
    }

    fn value(&mut self, read: Read<'_, 'de>) -> Result<(), Stopped> {
        self.0.next_element_seed(Seed(read)).ok().flatten().ok_or(Stopped)
    }
}

struct Seed<'f, 'de>(Read<'f, 'de>);

impl<'de> DeserializeSeed<'de> for Seed<'_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.0(&mut Once(Some(deserializer))).map_err(stop)
    }
}

fn stop<E: de::Error>(_: Stopped) -> E {
    E::custom("stopped")
}
