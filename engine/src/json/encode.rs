//! Turns any `Serialize` value into a flat run of tokens. Hashing state, finding the assets that it names
//! and recording a value to merge over are each just a [`Sink`].

use core::fmt;
use serde::ser::{self, Serialize};

/// Starts the serde name of a newtype that holds an asset's hash. The rest of the name is its kind.
pub(crate) const ID_PREFIX: &str = "$brimful:";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    Null,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    F32(f32),
    F64(f64),
    Text(&'a str),
    /// An asset's kind and hash.
    Id(&'a str, u64),
    /// Before a value that is an entity's handle. It is only a mark, which nothing writes.
    Handle,
    /// Before the value of an `Option` that has one.
    Some,
    /// Before an enum variant's value. A variant with no value is `Text`.
    Variant(&'a str),
    /// Before values, up to the matching `End`.
    Array,
    /// Before keys and values in turn, up to the matching `End`. A struct's keys are `Text`.
    Object,
    End,
}

impl Token<'_> {
    /// The serde name of the newtype that [`Token::Handle`] marks.
    pub const HANDLE_NAME: &'static str = "$handle";
}

pub(crate) trait Sink {
    fn put(&mut self, token: Token<'_>);

    /// Takes a struct's key, and gives a mark for [`Sink::end_field`].
    #[inline]
    fn begin_field(&mut self, key: &str) -> usize {
        self.put(Token::Text(key));
        0
    }

    /// Follows the field's value.
    #[inline]
    fn end_field(&mut self, _mark: usize) {}
}

impl<F: FnMut(Token<'_>)> Sink for F {
    #[inline]
    fn put(&mut self, token: Token<'_>) {
        self(token);
    }
}

/// Sends the tokens of `value` to `sink`.
///
/// # Panics
/// If the type's own `Serialize` fails, which is a fault in the game's code.
#[inline]
pub(crate) fn encode<T: Serialize>(value: &T, sink: &mut impl Sink) {
    let encoded = value.serialize(&mut Encoder { sink, id_kind: None });
    assert!(encoded.is_ok(), "`{}` could not be serialised", core::any::type_name::<T>());
}

struct Encoder<'s, S> {
    sink: &'s mut S,
    /// Set inside an id's newtype, until its hash arrives.
    id_kind: Option<&'static str>,
}

impl<S: Sink> Encoder<'_, S> {
    #[inline(always)]
    fn put(&mut self, token: Token<'_>) -> fmt::Result {
        self.sink.put(token);
        Ok(())
    }

    #[inline(always)]
    fn open(&mut self, variant: Option<&str>, bracket: Token<'_>) -> Result<&mut Self, fmt::Error> {
        if let Some(variant) = variant {
            self.sink.put(Token::Variant(variant));
        }
        self.sink.put(bracket);
        Ok(self)
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty) => $token:ident,)*) => {$(
        #[inline]
        fn $method(self, value: $type) -> fmt::Result {
            self.put(Token::$token(value.into()))
        }
    )*};
}

impl<S: Sink> ser::Serializer for &mut Encoder<'_, S> {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    scalars! {
        serialize_bool(bool) => Bool,
        serialize_i8(i8) => Signed,
        serialize_i16(i16) => Signed,
        serialize_i32(i32) => Signed,
        serialize_i64(i64) => Signed,
        serialize_u8(u8) => Unsigned,
        serialize_u16(u16) => Unsigned,
        serialize_u32(u32) => Unsigned,
        serialize_f32(f32) => F32,
        serialize_f64(f64) => F64,
        serialize_str(&str) => Text,
    }

    #[inline]
    fn serialize_u64(self, value: u64) -> fmt::Result {
        let token = self.id_kind.take().map_or(Token::Unsigned(value), |kind| Token::Id(kind, value));
        self.put(token)
    }

    fn serialize_char(self, letter: char) -> fmt::Result {
        self.serialize_str(letter.encode_utf8(&mut [0; 4]))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> fmt::Result {
        self.collect_seq(bytes)
    }

    fn collect_str<T: fmt::Display + ?Sized>(self, value: &T) -> fmt::Result {
        self.serialize_str(&heapless::format!(256; "{value}")?)
    }

    #[inline]
    fn serialize_none(self) -> fmt::Result {
        self.put(Token::Null)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        value.serialize(self.open(None, Token::Some)?)
    }

    fn serialize_unit(self) -> fmt::Result {
        self.put(Token::Null)
    }

    #[inline]
    fn serialize_unit_struct(self, _: &'static str) -> fmt::Result {
        self.open(None, Token::Object)?.put(Token::End)
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> fmt::Result {
        self.put(Token::Text(variant))
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> fmt::Result {
        self.id_kind = name.strip_prefix(ID_PREFIX);
        if name == Token::HANDLE_NAME {
            self.sink.put(Token::Handle);
        }
        value.serialize(self)
    }

    fn serialize_newtype_variant<T>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> fmt::Result
    where
        T: Serialize + ?Sized,
    {
        value.serialize(self.open(None, Token::Variant(variant))?)
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Self, fmt::Error> {
        self.open(None, Token::Array)
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self, fmt::Error> {
        self.open(None, Token::Array)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Self, fmt::Error> {
        self.open(None, Token::Array)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        self.open(Some(name), Token::Array)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, fmt::Error> {
        self.open(None, Token::Object)
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self, fmt::Error> {
        self.open(None, Token::Object)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        self.open(Some(name), Token::Object)
    }
}

macro_rules! compounds {
    ($($trait:ident { $($method:ident($($key:ident)?)),* })*) => {$(
        impl<S: Sink> ser::$trait for &mut Encoder<'_, S> {
            type Ok = ();
            type Error = fmt::Error;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> fmt::Result {
                $(let $key = self.sink.begin_field($key);)?
                value.serialize(&mut **self)?;
                $(self.sink.end_field($key);)?
                Ok(())
            })*

            #[inline]
            fn end(self) -> fmt::Result {
                self.put(Token::End)
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key(), serialize_value() }
    SerializeStruct { serialize_field(key) }
    SerializeStructVariant { serialize_field(key) }
}
