//! A JSON value as serde's `Deserializer`, with complaints put at the place that caused them.

use super::error::Error;
use super::members::{Fields, Items, Variant};
use super::read::{Mention, Reading};
use super::saved::{SOME, non_finite};
use super::scalar::Scalar;
use super::tape::Tape;
use super::{Failed, ID_PREFIX, Shape, Token, Value, suggest};
use serde::de::{self, IntoDeserializer, Visitor};

/// A value on its way into serde, with the part of the base that it replaces.
pub(super) struct Typed<'v, 'r, 'de> {
    pub value: Value<'v, 'de>,
    pub base: Tape<'v>,
    pub reading: &'v mut Reading<'r>,
}

impl<'de> Typed<'_, '_, 'de> {
    /// Deserialises, and reports any complaint at the start of this value.
    #[inline]
    pub fn give<S: de::DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Failed> {
        let Self { value, base, reading } = self;
        let (document, offset) = (value.document, value.offset());
        seed.deserialize(Typed { value, base, reading }).map_err(|error| {
            reading.last_fault = reading.last_fault.max(offset);
            match error {
                Error::Reported => Failed,
                // A later attempt sees only part of what encloses the last fault, and cannot judge it.
                _ if offset <= reading.resume_after && reading.resume_after > 0 => Failed,
                error => document.fault(offset, error),
            }
        })
    }

    /// Whether this is a value of a save, with this shape.
    #[inline]
    fn is_saved(&self, shape: Shape) -> bool {
        self.value.shape() == shape && self.value.document.saved.is_some()
    }

    #[inline]
    fn container<T>(
        self,
        shape: Shape,
        read: impl FnOnce(&mut super::value::Inside<'_, 'de>, Tape<'_>, &mut Reading<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut complaint = Error::Reported;
        let result = self.value.enter(shape, |inside| {
            read(inside, self.base, self.reading).map_err(|error| {
                complaint = error;
                Failed
            })
        });
        result.map_err(|Failed| complaint)
    }

    #[inline]
    fn array<V: Visitor<'de>>(self, length: Option<usize>, visitor: V) -> Result<V::Value, Error> {
        self.container(Shape::Array, |inside, _, reading| {
            let mut items = Items { inside, reading, count: 0, ran_out: false };
            let result = visitor.visit_seq(&mut items);
            match length {
                Some(length) if result.is_err() && items.ran_out => Err(de::Error::custom(format_args!(
                    "expected {length} items in this array, found {}",
                    items.count
                ))),
                _ if result.is_ok() && items.inside.has_next()? => Err(de::Error::custom(format_args!(
                    "expected {} items in this array, found more",
                    items.count
                ))),
                _ => result,
            }
        })
    }

    #[inline]
    fn object<V: Visitor<'de>>(
        self,
        known: Option<&'static [&'static str]>,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.container(Shape::Object, |inside, base, reading| {
            visitor.visit_map(Fields::new(inside, known, base.members(), reading))
        })
    }
}

impl<'de> de::Deserializer<'de> for Typed<'_, '_, 'de> {
    type Error = Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value.shape() {
            Shape::Array => self.array(None, visitor),
            Shape::Object => self.object(None, visitor),
            _ => match self.value.scalar()? {
                Scalar::Null => visitor.visit_unit(),
                Scalar::Bool(value) => visitor.visit_bool(value),
                Scalar::Unsigned(value) => visitor.visit_u64(value),
                Scalar::Negative(value) => visitor.visit_i64(value),
                Scalar::Float(value) => visitor.visit_f64(value),
                Scalar::Text(text) => visitor.visit_borrowed_str(text),
            },
        }
    }

    #[inline]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.is_saved(Shape::String) {
            return self.deserialize_f64(visitor);
        }
        self.value.expect(Shape::Number)?;
        match self.value.scalar()?.to_f32() {
            Some(number) => visitor.visit_f32(number),
            None => Err(de::Error::custom("this number is too large")),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if !self.is_saved(Shape::String) {
            return self.deserialize_any(visitor);
        }
        let text = self.value.string()?;
        non_finite(text)
            .ok_or_else(|| de::Error::invalid_type(de::Unexpected::Str(text), &"a number"))
            .and_then(|number| visitor.visit_f64(number))
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value.shape() {
            Shape::Null => visitor.visit_none(),
            _ if self.is_saved(Shape::Object)
                && self.value.document.text[self.value.offset() + 1..].trim_start().starts_with(SOME) =>
            {
                self.container(Shape::Object, |inside, base, reading| {
                    inside.next_key()?;
                    inside.value(|value| Ok(visitor.visit_some(Typed { value, base, reading })))?
                })
            }
            _ => visitor.visit_some(Typed { base: self.base.inside(Token::Some), ..self }),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        self.value.object(|key, value| Err(value.unknown_key(key, [])))?;
        visitor.visit_unit()
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match (name.strip_prefix(ID_PREFIX), self.value.shape()) {
            (Some(kind), Shape::String) => {
                let offset = self.value.offset();
                let (saved, id) = (self.value.document.saved, self.value.string()?);
                let id = saved.and_then(|saved| saved.renamed(kind, Ok(id))).unwrap_or(id);
                (self.reading.note)(Mention { kind, id, offset })?;
                visitor.visit_str(id)
            }
            (Some(kind), Shape::Number) if let Some(saved) = self.value.document.saved => {
                let hash = self.value.read()?;
                match saved.renamed(kind, Err(hash)) {
                    Some(id) => visitor.visit_str(id),
                    None => visitor.visit_u64(hash),
                }
            }
            (Some(_), Shape::Number) => {
                Err(de::Error::custom("expected a name in double quotes, found a number"))
            }
            _ => visitor.visit_newtype_struct(self),
        }
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.array(None, visitor)
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        if self.value.shape() != Shape::Array {
            return Err(de::Error::custom(format_args!(
                "expected an array of {length} items, found {}",
                self.value.shape()
            )));
        }
        self.array(Some(length), visitor)
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.object(Some(known), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let check = |name: &str| match known.contains(&name) {
            true => Ok(()),
            false => Err(de::Error::custom(format_args!(
                "unknown value {name:?}{}",
                suggest(name, known.iter().copied())
            ))),
        };
        if self.value.shape() != Shape::Object {
            let name = self.value.string()?;
            return check(name).and_then(|()| visitor.visit_enum(name.into_deserializer()));
        }
        self.container(Shape::Object, |inside, base, reading| {
            let one_key = || de::Error::custom("expected an object with exactly one key");
            let name = inside.next_key()?.ok_or_else(one_key)?.text;
            check(name)?;
            let value = visitor.visit_enum(Variant {
                name,
                inside,
                base: base.inside(Token::Variant(name)),
                reading,
            })?;
            if inside.next_key()?.is_some() { Err(one_key()) } else { Ok(value) }
        })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 char str string bytes byte_buf unit map identifier
    }
}
