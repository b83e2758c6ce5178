//! Tiled's custom properties, as they are stored and as a game asks for them.

use crate::assets::Name;
use crate::json::Position;
use crate::memory::Span;
use crate::platform::Color;
use bytemuck::{Pod, Zeroable, cast};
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
    pub(super) bits: u64,
    /// Where it is written, for faults that show only when it is laid over an archetype.
    pub file: Span<u8>,
    pub position: Position,
    pub(super) kind: u32,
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
