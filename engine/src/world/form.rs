//! Finds out how a type is written in JSON by watching what its `Deserialize` asks for, so that a tool can offer
//! the right control for a component that it has never heard of.

#![forbid(unsafe_code)]

use super::Entity;
use crate::assets::AssetKind;
use crate::json::ID_PREFIX;
use crate::platform::Color;
use core::any::type_name;
use core::cell::Cell;
use core::marker::PhantomData;
use serde::de::value::Error;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};

/// How one value is written. Those that hold others have *parts*, which are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// True or false.
    Bool,
    /// A whole number, with the least and the most that it can be.
    Whole(i64, i64),
    /// Any number.
    Number,
    /// A string.
    Text,
    /// A [`Color`].
    Color,
    /// An [`Entity`], which only code can set.
    Handle,
    /// The id of an asset, or a name.
    Id(AssetKind),
    /// `null`, or its one part.
    Option,
    /// An array of so many parts.
    Tuple(usize),
    /// An array of any number of its one part.
    List,
    /// An object, with a part for each field.
    Struct {
        /// Their keys.
        fields: &'static [&'static str],
        /// Whether `{}` can be read with nothing to lay it over.
        has_defaults: bool,
    },
    /// One of these variants, each a part.
    Enum(&'static [&'static str]),
    /// A variant with no value.
    Unit,
    /// The type does not say.
    Unknown,
}

/// Gives the form of the part of a type that is reached by taking each of some [parts](Form) in turn.
pub type FormFinder = fn(&[usize]) -> Form;

/// The form of the part of a `T` that is reached by taking each of `parts` in turn.
pub(super) fn form_of<T: DeserializeOwned>(parts: &[usize]) -> Form {
    let found = Cell::new(Form::Unknown);
    let _ = Probe { parts: Some(parts), found: &found }.give(PhantomData::<T>);
    found.get()
}

/// Leads serde to one part of a value, and notes what it asks for there.
#[derive(Clone, Copy)]
struct Probe<'a> {
    /// With none, it only makes up a value, to get past one that comes first in an array.
    parts: Option<&'a [usize]>,
    found: &'a Cell<Form>,
}

impl<'a> Probe<'a> {
    fn give<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        let value = seed.deserialize(self);
        for (name, form) in [(type_name::<Color>(), Form::Color), (type_name::<Entity>(), Form::Handle)] {
            if type_name::<S::Value>() == name {
                self.note(form);
            }
        }
        value
    }

    fn note(self, form: Form) {
        if matches!(self.parts, Some([])) {
            self.found.set(form);
        }
    }

    /// Notes `form`, and gives the part to go on to.
    fn enter(self, form: Form) -> Option<(usize, Self)> {
        self.note(form);
        let (&part, rest) = self.parts?.split_first()?;
        Some((part, Self { parts: Some(rest), ..self }))
    }

    fn filler(self) -> Self {
        Self { parts: None, ..self }
    }

    fn members(self, keys: &'static [&'static str]) -> Members<'a> {
        Members { probe: self, keys }
    }
}

macro_rules! scalars {
    ($($method:ident => $form:expr, $visit:ident($value:expr);)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            self.note($form);
            visitor.$visit($value)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Probe<'_> {
    type Error = Error;

    scalars! {
        deserialize_bool => Form::Bool, visit_bool(false);
        deserialize_i8 => Form::Whole(i8::MIN.into(), i8::MAX.into()), visit_i8(1);
        deserialize_i16 => Form::Whole(i16::MIN.into(), i16::MAX.into()), visit_i16(1);
        deserialize_i32 => Form::Whole(i32::MIN.into(), i32::MAX.into()), visit_i32(1);
        deserialize_i64 => Form::Whole(i64::MIN, i64::MAX), visit_i64(1);
        deserialize_u8 => Form::Whole(0, u8::MAX.into()), visit_u8(1);
        deserialize_u16 => Form::Whole(0, u16::MAX.into()), visit_u16(1);
        deserialize_u32 => Form::Whole(0, u32::MAX.into()), visit_u32(1);
        deserialize_u64 => Form::Whole(0, i64::MAX), visit_u64(1);
        deserialize_f32 => Form::Number, visit_f32(1.0);
        deserialize_f64 => Form::Number, visit_f64(1.0);
        deserialize_char => Form::Text, visit_char(' ');
        deserialize_str => Form::Text, visit_str("#ffffff");
        deserialize_string => Form::Text, visit_str("");
        deserialize_any => Form::Unknown, visit_u64(1);
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.enter(Form::Option) {
            Some((_, inner)) => {
                let value = visitor.visit_some(inner);
                if type_name::<V::Value>() == type_name::<Option<Color>>() {
                    inner.note(Form::Color);
                } else if type_name::<V::Value>() == type_name::<Option<Entity>>() {
                    inner.note(Form::Handle);
                }
                value
            }
            None => visitor.visit_none(),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        self.note(Form::Struct { fields: &[], has_defaults: true });
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value, Error> {
        let Some(kind) = name.strip_prefix(ID_PREFIX).and_then(AssetKind::from_name) else {
            return visitor.visit_newtype_struct(self);
        };
        self.note(Form::Id(kind));
        visitor.visit_str("")
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let (left, probe) = self.enter(Form::List).map_or((0, self), |(_, inner)| (1, inner));
        visitor.visit_seq(Items { probe, left })
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        let (last, probe) =
            self.enter(Form::Tuple(length)).unwrap_or((length.saturating_sub(1), self.filler()));
        visitor.visit_seq(Items { probe, left: last + 1 })
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.enter(Form::Unknown) {
            Some((field, inner)) => {
                visitor.visit_map(inner.members(fields.get(field..=field).unwrap_or_default()))
            }
            None if self.parts.is_none() => visitor.visit_map(self.members(fields)),
            None => {
                let value = visitor.visit_map(self.members(&[]));
                self.note(Form::Struct { fields, has_defaults: value.is_ok() });
                value
            }
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let (variant, inner) = self.enter(Form::Enum(variants)).unwrap_or((0, self.filler()));
        visitor.visit_enum(inner.members(variants.get(variant..=variant).unwrap_or_default()))
    }

    serde::forward_to_deserialize_any! { bytes byte_buf unit map identifier ignored_any }
}

/// An array whose last item is the probe's.
struct Items<'a> {
    probe: Probe<'a>,
    left: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        if left == 0 { self.probe } else { self.probe.filler() }.give(seed).map(Some)
    }
}

/// An object in which each of `keys` has the probe as its value.
struct Members<'a> {
    probe: Probe<'a>,
    keys: &'static [&'static str],
}

impl<'de> de::MapAccess<'de> for Members<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.keys.split_off_first().map(|&key| seed.deserialize(key.into_deserializer())).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.probe.give(seed)
    }
}

impl<'a, 'de> de::EnumAccess<'de> for Members<'a> {
    type Error = Error;
    type Variant = Probe<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Probe<'a>), Error> {
        let name = self.keys.first().copied().unwrap_or_default();
        seed.deserialize(name.into_deserializer()).map(|variant| (variant, self.probe))
    }
}

impl<'de> de::VariantAccess<'de> for Probe<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.note(Form::Unit);
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        self.give(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_tuple(self, length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_struct(self, "", fields, visitor)
    }
}
