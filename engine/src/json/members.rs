//! Feeds the insides of objects, arrays and enums to serde during a typed read.

use super::error::Error;
use super::read::Reading;
use super::tape::Tape;
use super::typed::Typed;
use super::value::Inside;
use core::hash::{Hash, Hasher};
use serde::de::value::{BorrowedStrDeserializer, BytesDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

#[inline]
fn give<'de, S: DeserializeSeed<'de>>(
    inside: &mut Inside<'_, 'de>,
    base: Tape<'_>,
    reading: &mut Reading<'_>,
    seed: S,
) -> Result<S::Value, Error> {
    Ok(inside.value(|value| Typed { value, base, reading }.give(seed))?)
}

pub(super) struct Items<'a, 'v, 'r, 'de> {
    pub inside: &'a mut Inside<'v, 'de>,
    pub reading: &'a mut Reading<'r>,
    pub count: usize,
    pub ran_out: bool,
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_, '_, 'de> {
    type Error = Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.ran_out = !self.inside.has_next()?;
        if self.ran_out {
            return Ok(None);
        }
        self.count += 1;
        give(self.inside, Tape::BLANK, self.reading, seed).map(Some)
    }
}

/// An object's members, followed for a struct by those of the base that the object did not give.
pub(super) struct Fields<'a, 'v, 'r, 'de> {
    inside: &'a mut Inside<'v, 'de>,
    /// A struct's keys, former names included. A map has none.
    known: Option<&'static [&'static str]>,
    reading: &'a mut Reading<'r>,
    /// The base's members. Once the object has ended, those not yet passed.
    base: Tape<'a>,
    passed: u32,
    /// One bit for each member of the base that the object replaced.
    given: u128,
    object_ended: bool,
    /// The base's value for the current key.
    current: Tape<'a>,
}

impl<'a, 'v, 'r, 'de> Fields<'a, 'v, 'r, 'de> {
    #[inline]
    pub fn new(
        inside: &'a mut Inside<'v, 'de>,
        known: Option<&'static [&'static str]>,
        base: Tape<'a>,
        reading: &'a mut Reading<'r>,
    ) -> Self {
        let base = if known.is_some() { base } else { Tape::BLANK };
        Self { inside, known, reading, base, passed: 0, given: 0, object_ended: false, current: Tape::BLANK }
    }

    /// The object's next key that is to be read.
    #[inline]
    fn next_given(&mut self) -> Result<Option<&'de str>, Error> {
        let document = self.inside.document;
        while let Some(key) = self.inside.next_key()? {
            match self.known {
                _ if key.offset <= self.reading.resume_after => {}
                Some(known) if !known.contains(&key.text) => {
                    if let Some(saved) = document.saved {
                        saved.unclaimed(document, key);
                    } else if !document.skips_unknown_keys {
                        self.reading.last_fault = key.offset;
                        return Err(document.unknown_key(key, known.iter().copied()).into());
                    }
                }
                _ => return Ok(Some(key.text)),
            }
        }
        Ok(None)
    }

    /// Finds the base's value for a key: by name, or for a former name by the field's place in the struct.
    fn replace(&mut self, key: &str, place: usize) {
        let members = |mut base: Tape<'a>| core::iter::from_fn(move || base.next_member()).enumerate();
        let has_former_names = |base| self.known.is_some_and(|known| members(base).count() < known.len());
        let named = members(self.base).find(|(_, (name, _))| *name == key.as_bytes());
        let found = named.or_else(|| members(self.base).nth(place).filter(|_| has_former_names(self.base)));
        self.current = found.map_or(Tape::BLANK, |(_, (_, value))| value);
        self.given |= found.and_then(|(index, _)| 1u128.checked_shl(index as u32)).unwrap_or(0);
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_, '_, '_, 'de> {
    type Error = Error;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        if !self.object_ended {
            if let Some(key) = self.next_given()? {
                let field = seed.deserialize(BorrowedStrDeserializer::<Error>::new(key))?;
                self.replace(key, place_of(&field));
                return Ok(Some(field));
            }
            self.object_ended = true;
        }
        while let Some((key, value)) = self.base.next_member() {
            self.passed += 1;
            if self.given.checked_shr(self.passed - 1).unwrap_or(0) & 1 == 0 {
                self.current = value;
                return seed.deserialize(BytesDeserializer::new(key)).map(Some);
            }
        }
        Ok(None)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        match self.object_ended {
            true => seed.deserialize(&mut self.current),
            false => give(self.inside, self.current, self.reading, seed),
        }
    }
}

/// Which field a derived key stands for: serde makes the keys an enum, in the order of the fields.
#[inline]
fn place_of<K>(key: &K) -> usize {
    struct Place(usize);
    impl Hasher for Place {
        fn write(&mut self, _: &[u8]) {}
        fn write_isize(&mut self, place: isize) {
            self.0 = place as usize;
        }
        fn finish(&self) -> u64 {
            self.0 as u64
        }
    }
    let mut place = Place(usize::MAX);
    core::mem::discriminant(key).hash(&mut place);
    place.0
}

/// The one member of `{"variant": value}`.
pub(super) struct Variant<'a, 'v, 'r, 'de> {
    pub name: &'de str,
    pub inside: &'a mut Inside<'v, 'de>,
    pub base: Tape<'a>,
    pub reading: &'a mut Reading<'r>,
}

impl<'de> de::EnumAccess<'de> for Variant<'_, '_, '_, 'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(BorrowedStrDeserializer::<Error>::new(self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, '_, '_, 'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Err(de::Error::custom(format_args!("expected just the string {:?}", self.name)))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        give(self.inside, self.base, self.reading, seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        self.newtype_variant_seed(Payload::Tuple(length, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.newtype_variant_seed(Payload::Struct(known, visitor))
    }
}

enum Payload<V> {
    Tuple(usize, V),
    Struct(&'static [&'static str], V),
}

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Payload<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        match self {
            Self::Tuple(length, visitor) => deserializer.deserialize_tuple(length, visitor),
            Self::Struct(known, visitor) => deserializer.deserialize_struct("", known, visitor),
        }
    }
}
