//! Reads a map's objects and their templates.

use super::file::{Listed, Reader, Use, full, note_use, read_point};

use super::{Map, Object, ObjectShape, Property, StoredProperty, Tile};
use crate::assets::Name;
use crate::json::{Document, Failed, Value};
use crate::memory::Span;
use crate::platform::clipped;
use bytemuck::Pod;
use glam::Vec2;

/// The tile numbers left to each tileset when one that only a template lists is put after it.
const NUMBERS_PER_TILESET: u32 = 1 << 20;

impl<'s> Reader<'_, '_, 's> {
    pub(super) fn read_objects(&mut self, document: &Document<'s>) -> Result<Span<Object>, Failed> {
        let count = self.layers.iter().filter_map(|draft| draft.objects).map(|(_, count)| count).sum();
        let stored = self.loading.assets.table.stack.push_zeroed(count).map_err(full(document, 0))?;
        let (mut places, mut result) = (0..count, Ok(stored));
        for layer in 0..self.layers.len() {
            let Some((offset, _)) = self.layers[layer].objects.filter(|_| !document.stopped()) else {
                continue;
            };
            let read = document.read_at(offset, |list| {
                list.array(|value| {
                    let object = self.read_placed_object(value, layer)?;
                    self.loading.assets.table.stack.get_mut(stored)[places.next().ok_or(Failed)?] = object;
                    Ok(())
                })
            });
            result = read.and(result);
        }
        result
    }

    fn read_placed_object(&mut self, value: Value<'_, 's>, layer: usize) -> Result<Object, Failed> {
        let (document, offset) = (value.document(), value.offset());
        let written_at = document.position(offset);
        let object = match self.read_object(value, Object::blank())? {
            (object, None) => object,
            (_, Some(written)) => {
                let template = self.template(document, offset, written)?;
                document.read_at(offset, |value| self.read_object(value, template))?.0
            }
        };
        if !object.tile.is_empty() {
            note_use(&mut self.uses, Use { layer: layer as u32, tile: object.tile, offset })
                .map_err(full(document, offset))?;
        }
        Ok(Object {
            position: object.position + self.layers[layer].layer.offset,
            layer: layer as u16,
            written_at,
            ..object
        })
    }

    /// Lays an object's keys over `object`, and also gives the path of its template if it has one.
    pub(super) fn read_object<'d>(
        &mut self,
        value: Value<'_, 'd>,
        mut object: Object,
    ) -> Result<(Object, Option<&'d str>), Failed> {
        let (document, mut template, mut properties, mut visible) = (value.document(), None, None, None);
        let mut opacity = None;
        value.object(|key, value| {
            let mut shape =
                |shape: ObjectShape, is: bool| object.shape = if is { shape as u8 } else { object.shape };
            match key.text {
                "ellipse" => shape(ObjectShape::Ellipse, value.read()?),
                "capsule" => shape(ObjectShape::Capsule, value.read()?),
                "point" => shape(ObjectShape::Point, value.read()?),
                "text" => shape(ObjectShape::Text, true),
                "polygon" | "polyline" => {
                    shape(
                        if key.text == "polygon" { ObjectShape::Polygon } else { ObjectShape::Polyline },
                        true,
                    );
                    object.points = self.read_list(value, read_point)?.0;
                }
                "gid" => {
                    let tile =
                        Tile::from_gid(value.read_within(i32::MIN.into()..=i64::from(u32::MAX))? as u32);
                    shape(ObjectShape::Tile, !tile.is_empty());
                    object.tile = tile;
                }
                "id" => object.id = value.read()?,
                "name" => object.name = self.read_name(value)?,
                "type" | "class" => {
                    let class = self.read_name(value)?;
                    object.class = if class.is_none() { object.class } else { class };
                }
                "x" => object.position.x = value.read()?,
                "y" => object.position.y = value.read()?,
                "width" => object.size.x = value.read()?,
                "height" => object.size.y = value.read()?,
                "rotation" => object.rotation = value.read()?,
                "opacity" => opacity = Some((value.read::<f32>()? * 255.0 + 0.5) as u8),
                "visible" => visible = Some(value.read::<bool>()?),
                "properties" => properties = Some(value.offset()),
                "template" => template = Some(value.string()?),
                _ => {}
            }
            Ok(())
        })?;
        object.opacity = match visible {
            Some(false) => 0,
            Some(true) if object.opacity == 0 => opacity.unwrap_or(u8::MAX),
            _ => opacity.unwrap_or(object.opacity),
        };
        object.properties = self.read_properties(document, properties, object.properties)?;
        Ok((object, template))
    }

    /// Stores an array whose items `read` makes, and gives its offset too.
    pub(super) fn read_list<T: Pod>(
        &mut self,
        list: Value<'_, '_>,
        mut read: impl FnMut(Value<'_, '_>) -> Result<T, Failed>,
    ) -> Result<(Span<T>, usize), Failed> {
        let (document, offset, stack) =
            (list.document(), list.offset(), &mut self.loading.assets.table.stack);
        // `read` cannot reach the stack, so the items follow one another.
        let (start, mut len) = (stack.push_zeroed::<T>(0).map_err(full(document, offset))?.offset(), 0);
        list.array(|item| {
            stack.push_slice(&[read(item)?]).map(|_| len += 1).map_err(full(document, offset))
        })?;
        Ok((Span::new(start as usize, len), offset))
    }

    /// The object of a template, with its tile numbered as in the map.
    fn template(&mut self, map: &Document<'_>, offset: usize, written: &str) -> Result<Object, Failed> {
        let path = self.find_file(map, offset, written, "template", None)?;
        let key = Name::new(&path);
        if let Some(&(_, known)) = self.templates.iter().find(|(other, _)| *other == key) {
            return Ok(known);
        }
        let document = self.loading.document(self.asset, &path, self.scratch)?.foreign();
        let (mut object, mut tileset) = (Object::blank(), None);
        document.read(|top| {
            top.object(|key, value| match key.text {
                "object" => self.read_object(value, Object::blank()).map(|(read, _)| object = read),
                "tileset" => self.read_listing(value).map(|listed| tileset = Some(listed)),
                _ => Ok(()),
            })
        })?;
        if let Some(own) =
            tileset.filter(|own| own.path.is_some() && object.tile.number() >= own.first_number)
        {
            let first_number = match self.listed.iter().find(|listed| listed.path == own.path) {
                Some(listed) => listed.first_number,
                None => {
                    let first_number = self
                        .listed
                        .last()
                        .map_or(1, |last| last.first_number.saturating_add(NUMBERS_PER_TILESET));
                    self.listed.push(Listed { first_number, offset, ..own }).map_err(full(map, offset))?;
                    first_number
                }
            };
            object.tile =
                object.tile.with_number(first_number.saturating_add(object.tile.number() - own.first_number));
        }
        self.templates.push((key, object)).map(|()| object).map_err(full(map, offset))
    }

    /// Gives tile objects what their tilesets decide, and turns references to objects into names.
    pub(super) fn settle_objects(&mut self, map: &Map, document: &Document<'_>) -> Result<(), Failed> {
        let by_id = self.scratch.alloc_slice(map.objects.len(), (0, 0)).map_err(full(document, 0))?;
        let assets = &mut *self.loading.assets;
        for (index, entry) in by_id.iter_mut().enumerate() {
            let mut object = assets.items(map.objects)[index];
            if let Some(pose) = map.pose(assets, object.tile, None) {
                object.alignment = pose.tileset.alignment;
                object.size = Vec2::select(object.size.cmpeq(Vec2::ZERO), pose.kind.size, object.size);
            }
            *entry = (object.id, index as u32);
            assets.table.stack.get_mut(map.objects)[index] = object;
        }
        by_id.sort_unstable();
        self.name_references(map, document, map.properties, by_id)?;
        for index in 0..self.layers.len() {
            self.name_references(map, document, self.layers[index].layer.properties, by_id)?;
        }
        (0..map.objects.len()).try_for_each(|index| {
            self.name_references(
                map,
                document,
                self.loading.assets.items(map.objects)[index].properties,
                by_id,
            )
        })
    }

    /// An object that is referred to and has no name is given one, such as `#12`.
    fn name_references(
        &mut self,
        map: &Map,
        document: &Document<'_>,
        properties: Span<StoredProperty>,
        by_id: &[(u32, u32)],
    ) -> Result<(), Failed> {
        for place in 0..properties.len() {
            let property = self.loading.assets.items(properties)[place];
            if property.reference != 0
                && let Ok(found) = by_id.binary_search_by_key(&property.reference, |&(id, _)| id)
            {
                let (id, index) = (property.reference, by_id[found].1 as usize);
                let mut name = self.loading.assets.items(map.objects)[index].name;
                if name.is_none() {
                    name = self.name(document, &clipped::<16, u8>(format_args!("#{id}")), 0)?;
                }
                let stack = &mut self.loading.assets.table.stack;
                stack.get_mut(map.objects)[index].name = name;
                stack.get_mut(properties)[place] = property.with_value(Property::Text(name));
            }
        }
        Ok(())
    }
}
