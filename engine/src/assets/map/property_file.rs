//! Reads custom properties. The members of a class or a list are flattened into names such as `patrol.speed`.

use super::file::{Reader, full, tiled_color};
use super::{Property, StoredProperty};
use crate::assets::{AssetKind, Path};
use crate::json::{Document, Failed, Shape, Value};
use crate::memory::Span;
use bytemuck::Zeroable;
use core::fmt::{self, Write};
use glam::Vec2;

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
