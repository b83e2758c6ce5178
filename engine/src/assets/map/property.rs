//! Tiled's custom properties. The members of a class or a list are flattened into names such as `patrol.speed`.

use super::file::{Reader, full, tiled_color};
use crate::assets::{AssetKind, Name, Path};
use crate::json::{Document, Failed, Position, Shape, Value};
use crate::memory::Span;
use crate::platform::Color;
use bytemuck::{Pod, Zeroable, cast};
use core::fmt::{self, Write};
use glam::Vec2;

/// The value of a custom property.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Property {
    /// A colour or a reference that was left empty, or a reference to an object that is gone.
    Unset,
    /// A `bool`.
    Bool(bool),
    /// An `int` or a `float`.
    Number(f64),
    /// A `string`, the id of the asset that a `file` names, or the name of an `object`.
    /// [`Assets::text`](crate::assets::Assets::text) spells it out.
    Text(Name),
    /// A `color`.
    Color(Color),
    /// A class whose only members are `x` and `y`.
    Point(Vec2),
    /// A class with every member at its default.
    Defaults,
}

impl Property {
    /// The value, if it is a number.
    pub fn number(self) -> Option<f32> {
        if let Self::Number(number) = self { Some(number as f32) } else { None }
    }

    /// The value, if it is text.
    pub fn name(self) -> Option<Name> {
        if let Self::Text(name) = self { Some(name) } else { None }
    }

    /// Whether it is anything but unset, false, 0 or empty text.
    pub fn is_set(self) -> bool {
        match self {
            Self::Unset => false,
            Self::Bool(value) => value,
            Self::Number(number) => number != 0.0,
            // The oldest files have only strings.
            Self::Text(text) => !text.is_none() && text != const { Name::new("false") },
            Self::Color(_) | Self::Point(_) | Self::Defaults => true,
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct StoredProperty {
    pub name: Name,
    bits: u64,
    /// Where it is written, for faults that show only when it is laid over an archetype.
    pub file: Span<u8>,
    pub position: Position,
    kind: u32,
    /// The id of an object whose name is not known yet, or 0.
    pub reference: u32,
}

impl StoredProperty {
    pub fn value(&self) -> Property {
        match self.kind {
            1 => Property::Bool(self.bits != 0),
            2 => Property::Number(f64::from_bits(self.bits)),
            3 => Property::Text(cast(self.bits)),
            4 => Property::Color(cast(self.bits as u32)),
            5 => Property::Point(cast(self.bits)),
            6 => Property::Defaults,
            _ => Property::Unset,
        }
    }

    pub(super) fn with_value(self, value: Property) -> Self {
        let (kind, bits) = match value {
            Property::Unset => (0, 0),
            Property::Bool(value) => (1, value.into()),
            Property::Number(number) => (2, number.to_bits()),
            Property::Text(name) => (3, name.hash()),
            Property::Color(color) => (4, cast::<_, u32>(color).into()),
            Property::Point(point) => (5, cast(point)),
            Property::Defaults => (6, 0),
        };
        Self { kind, bits, reference: 0, ..self }
    }
}

/// The class and custom properties of a map, a layer, a tile or an object.
#[derive(Clone, Copy)]
pub struct Properties<'a> {
    class: Name,
    /// Those inherited, and then its own.
    lists: [&'a [StoredProperty]; 2],
}

impl<'a> Properties<'a> {
    pub(crate) fn new(class: Name, own: &'a [StoredProperty]) -> Self {
        Self { class, lists: [&[], own] }
    }

    /// An object's properties over those of its tile.
    pub(super) fn over(self, tile: Self) -> Self {
        Self {
            class: if self.class.is_none() { tile.class } else { self.class },
            lists: [tile.lists[1], self.lists[1]],
        }
    }

    /// Later ones win.
    pub(crate) fn stored(self) -> impl DoubleEndedIterator<Item = &'a StoredProperty> {
        self.lists.into_iter().flatten()
    }

    /// What Tiled calls its class, or in older versions its type.
    pub fn class(self) -> Name {
        self.class
    }

    /// The property with this name.
    pub fn get(self, name: impl Into<Name>) -> Option<Property> {
        let name = name.into();
        self.stored().rfind(|property| property.name == name).map(StoredProperty::value)
    }

    /// Whether the property [is set](Property::is_set), or if there is none, whether `name` is the class.
    pub fn is_set(self, name: impl Into<Name>) -> bool {
        let name = name.into();
        self.get(name).map_or(self.class == name && !name.is_none(), Property::is_set)
    }
}

impl Reader<'_, '_, '_> {
    /// Stores `inherited` followed by the list at `offset`, which in old files is an object.
    pub(super) fn read_properties(
        &mut self,
        document: &Document<'_>,
        offset: Option<usize>,
        inherited: Span<StoredProperty>,
    ) -> Result<Span<StoredProperty>, Failed> {
        let Some(offset) = offset else { return Ok(inherited) };
        self.properties.clear();
        self.properties.extend(self.loading.assets.items(inherited)).map_err(full(document, offset))?;
        let name = &mut Path::new();
        document.read_at(offset, |list| match list.shape() {
            Shape::Object => list.object(|key, value| self.read_member(name, key.text, "", value)),
            _ => list.array(|entry| self.read_entry(name, None, entry)),
        })?;
        self.loading.assets.table.stack.push_slice(&self.properties).map_err(full(document, offset))
    }

    /// Reads `{"name", "type", "value"}`. An item of a list has an `index` in place of a name.
    fn read_entry(
        &mut self,
        name: &mut Path,
        index: Option<usize>,
        entry: Value<'_, '_>,
    ) -> Result<(), Failed> {
        let (document, start) = (entry.document(), entry.offset());
        let (mut own_name, mut kind, mut offset) =
            ("", "", (entry.shape() != Shape::Object).then_some(start));
        if offset.is_none() || index.is_none() {
            entry.object(|key, value| {
                match key.text {
                    "name" => own_name = value.string()?,
                    "type" => kind = value.string()?,
                    "value" => offset = Some(value.offset()),
                    _ => {}
                }
                Ok(())
            })?;
        }
        offset.map_or(Ok(()), |offset| {
            document.read_at(offset, |value| match index {
                Some(index) => self.read_member(name, index, kind, value),
                None => self.read_member(name, own_name, kind, value),
            })
        })
    }

    fn read_member(
        &mut self,
        name: &mut Path,
        member: impl fmt::Display,
        kind: &str,
        value: Value<'_, '_>,
    ) -> Result<(), Failed> {
        let outer = name.len();
        // Each level makes the name longer, so this also limits how deep they go.
        let result = match write!(name, "{}{member}", if outer == 0 { "" } else { "." }) {
            Ok(()) => self.read_value(name, kind, value),
            Err(_) => Err(value
                .fault(format_args!("this property's name is over the limit of {} bytes", name.capacity()))),
        };
        name.truncate(outer);
        result
    }

    /// `kind` is empty for the member of a class, whose type Tiled does not write.
    fn read_value(&mut self, name: &mut Path, kind: &str, value: Value<'_, '_>) -> Result<(), Failed> {
        let (document, offset, mut reference) = (value.document(), value.offset(), 0);
        let value = match value.shape() {
            Shape::Null => Property::Unset,
            Shape::Bool => Property::Bool(value.read()?),
            Shape::Number if kind == "object" => {
                reference = value.read()?;
                Property::Unset
            }
            Shape::Number => Property::Number(value.read()?),
            Shape::String => self.read_text(kind, value)?,
            Shape::Array => {
                let mut indices = 0..;
                return value.array(|item| self.read_entry(name, indices.next(), item));
            }
            Shape::Object => match small_class(value)? {
                Some(value) => value,
                None => {
                    return document.read_at(offset, |class| {
                        class.object(|key, value| self.read_member(name, key.text, "", value))
                    });
                }
            },
        };
        let name = self.name(document, name, offset)?;
        let file = self.loading.assets.store_path(document.path()).map_err(full(document, offset))?;
        let stored = StoredProperty { name, file, position: document.position(offset), ..Zeroable::zeroed() };
        self.properties
            .push(StoredProperty { reference, ..stored.with_value(value) })
            .map_err(full(document, offset))
    }

    fn read_text(&mut self, kind: &str, value: Value<'_, '_>) -> Result<Property, Failed> {
        let (document, offset) = (value.document(), value.offset());
        let text = value.string()?;
        if kind == "color" || (kind.is_empty() && text.starts_with('#') && text.len() == "#aarrggbb".len()) {
            match tiled_color(text) {
                Some(color) => return Ok(Property::Color(color)),
                None if text.is_empty() => return Ok(Property::Unset),
                None => {}
            }
        }
        let path = (kind == "file").then(|| self.loading.resolve_path(document.path(), text, None)).flatten();
        let id = path.as_deref().and_then(AssetKind::of_path).map_or(text, |(_, id)| id);
        self.name(document, id, offset).map(Property::Text)
    }
}

/// The value of a class that is kept whole.
fn small_class(class: Value<'_, '_>) -> Result<Option<Property>, Failed> {
    let (mut point, mut has_others) = (None::<Vec2>, false);
    class.object(|key, value| {
        match ["x", "y"].iter().position(|&axis| axis == key.text).filter(|_| value.shape() == Shape::Number)
        {
            Some(axis) => point.get_or_insert_default()[axis] = value.read()?,
            None => has_others = true,
        }
        Ok(())
    })?;
    Ok((!has_others).then_some(point.map_or(Property::Defaults, Property::Point)))
}
