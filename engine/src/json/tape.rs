//! Plays a recorded value back to serde, for the fields that an override leaves alone.

use super::Token;
use super::error::Error;
use super::recorder::{ARRAY, END, F32, FIELD, OBJECT};
use serde::de::{self, Visitor};

/// Tokens still to be read.
#[derive(Clone, Copy)]
pub(super) struct Tape<'t>(pub &'t [u8]);

impl<'t> Tape<'t> {
    /// A tape with no value on it, which reads as `End`.
    pub const BLANK: Self = Self(&[]);

    #[inline]
    fn next_raw(&mut self) -> (u8, u64, &'t [u8]) {
        let tag = self.0.split_off_first().copied().unwrap_or(END);
        let number = if matches!(tag, 7..=11 | FIELD) { u64::from_le_bytes(self.take()) } else { 0 };
        let length = if tag >= 11 { u16::from_le_bytes(self.take()) } else { 0 };
        (tag, number, self.0.split_off(..usize::from(length)).unwrap_or_default())
    }

    /// Steps over a tag if it comes next.
    #[inline]
    fn skip(&mut self, tag: u8) -> bool {
        self.0.strip_prefix(&[tag]).map(|rest| self.0 = rest).is_some()
    }

    #[inline]
    fn take<const N: usize>(&mut self) -> [u8; N] {
        self.0.split_off(..N).and_then(|bytes| bytes.try_into().ok()).unwrap_or([0; N])
    }

    #[inline]
    pub fn next(&mut self) -> Token<'t> {
        let (tag, number, text) = self.next_raw();
        let text = || str::from_utf8(text).unwrap_or_default();
        match tag {
            0 => Token::Null,
            1 | 2 => Token::Bool(tag == 2),
            3 => Token::Some,
            ARRAY => Token::Array,
            OBJECT => Token::Object,
            7 => Token::Unsigned(number),
            8 => Token::Signed(number as i64),
            F32 => Token::F32(f32::from_bits(number as u32)),
            10 => Token::F64(f64::from_bits(number)),
            11 => Token::Id("", number),
            12 | FIELD => Token::Text(text()),
            13 => Token::Variant(text()),
            _ => Token::End,
        }
    }

    /// What follows `token` if that comes first, else a blank tape.
    #[inline]
    pub fn inside(mut self, token: Token<'_>) -> Self {
        if self.next() == token { self } else { Self::BLANK }
    }

    /// The members of an object if that comes first, else a blank tape.
    #[inline]
    pub fn members(mut self) -> Self {
        if self.skip(OBJECT) { self } else { Self::BLANK }
    }

    #[inline]
    pub fn at_end(&self) -> bool {
        matches!(self.0.first(), None | Some(&END))
    }

    /// In an object, the next key and a tape that starts with its value.
    #[inline(always)]
    pub fn next_member(&mut self) -> Option<(&'t [u8], Self)> {
        if !self.skip(FIELD) {
            return if self.at_end() { None } else { Some(self.next_entry()) };
        }
        let (field, distance, key_length) =
            (self.0, u64::from_le_bytes(self.take()), u16::from_le_bytes(self.take()));
        let (key, value) = self.0.split_at_checked(key_length.into())?;
        self.0 = field.get(distance as usize..)?;
        Some((key, Self(value)))
    }

    /// The same for a map, whose values have to be walked to find their ends.
    #[cold]
    fn next_entry(&mut self) -> (&'t [u8], Self) {
        let (key, value) = (self.next_raw().2, *self);
        let mut depth = 0;
        loop {
            match self.next_raw().0 {
                3 | 13 => continue,
                ARRAY | OBJECT => depth += 1,
                END => depth -= 1,
                _ => {}
            }
            if depth <= 0 {
                return (key, value);
            }
        }
    }

    #[inline]
    fn close<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        let value = read(self)?;
        self.skip(END);
        Ok(value)
    }
}

impl<'de> de::Deserializer<'de> for &mut Tape<'_> {
    type Error = Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.next() {
            Token::Null | Token::Handle | Token::End => visitor.visit_unit(),
            Token::Bool(value) => visitor.visit_bool(value),
            Token::Unsigned(value) | Token::Id(_, value) => visitor.visit_u64(value),
            Token::Signed(value) => visitor.visit_i64(value),
            Token::F32(value) => visitor.visit_f32(value),
            Token::F64(value) => visitor.visit_f64(value),
            Token::Text(text) | Token::Variant(text) => visitor.visit_str(text),
            Token::Some => visitor.visit_some(self),
            Token::Array => self.close(|items| visitor.visit_seq(items)),
            Token::Object => self.close(|members| visitor.visit_map(members)),
        }
    }

    // Most of a component is floats and vectors, which need none of the general path.
    #[inline]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.skip(F32) {
            true => visitor.visit_f32(f32::from_bits(u64::from_le_bytes(self.take()) as u32)),
            false => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.skip(ARRAY) {
            self.close(|items| visitor.visit_seq(items))
        } else {
            self.deserialize_any(visitor)
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        self.next();
        self.close(|_| visitor.visit_unit())
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        visitor.visit_enum(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f64 char str string bytes byte_buf option unit
        seq tuple map struct identifier ignored_any
    }
}

impl<'de> de::SeqAccess<'de> for Tape<'_> {
    type Error = Error;

    #[inline]
    fn next_element_seed<S: de::DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        if self.at_end() { Ok(None) } else { seed.deserialize(self).map(Some) }
    }
}

impl<'de> de::MapAccess<'de> for Tape<'_> {
    type Error = Error;

    fn next_key_seed<S: de::DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: de::DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }
}

impl<'de> de::EnumAccess<'de> for &mut Tape<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: de::DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(&mut *self)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Tape<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: de::DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_any(self, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_any(self, visitor)
    }
}
