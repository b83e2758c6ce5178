//! Reads a map's layers: what each inherits from its groups, and the picture that it shows.

use super::chunks::Chunk;
use super::decode::Compression;
use super::file::{Reader, full, read_color};
use super::tile_pictures::cut_out;
use super::{Layer, MAX_LAYERS, Property, Solidity};
use crate::assets::{Frame, Name};
use crate::json::{Document, Failed, Value};
use crate::memory::Span;
use crate::platform::Color;
use bytemuck::{Zeroable, cast};
use glam::{UVec2, Vec2};
use xxhash_rust::xxh64::xxh64;

/// A layer, and where in the file its contents are.
#[derive(Clone, Copy)]
pub(super) struct LayerDraft<'s> {
    pub layer: Layer,
    /// Where its objects are, and how many.
    pub objects: Option<(usize, usize)>,
    pub whole: Chunk<'s>,
    pub chunks: Option<usize>,
    pub compression: Compression,
    image: (usize, &'s str),
    transparent: Option<Color>,
    opacity: f32,
    /// What its properties say, or else those of the nearest group that does.
    draw_layer: Option<i16>,
    y_sort: Option<bool>,
}

impl LayerDraft<'_> {
    /// An empty layer of tiles.
    pub fn blank() -> Self {
        Self {
            layer: Layer { parallax: Vec2::ONE, tint: Color::WHITE, flags: Layer::TILES, ..Layer::zeroed() },
            objects: None,
            whole: Chunk::default(),
            chunks: None,
            compression: Compression::None,
            image: (0, ""),
            transparent: None,
            opacity: 1.0,
            draw_layer: None,
            y_sort: None,
        }
    }

    fn inherit(&mut self, group: &Self) {
        self.layer.offset += group.layer.offset;
        self.layer.parallax *= group.layer.parallax;
        self.layer.tint = self.layer.tint.tinted(group.layer.tint);
        self.layer.solidity = self.layer.solidity.or(group.layer.solidity);
        self.opacity *= group.opacity;
        self.draw_layer = self.draw_layer.or(group.draw_layer);
        self.y_sort = self.y_sort.or(group.y_sort);
    }

    /// Once every group has been heard from.
    pub fn finish(&mut self, key: u64) {
        let Self { layer, .. } = self;
        (layer.key, layer.draw_layer) = (key, self.draw_layer.unwrap_or(0));
        layer.tint.a = (f32::from(layer.tint.a) * self.opacity + 0.5) as u8;
        layer.set(Layer::Y_SORT, self.y_sort == Some(true));
    }
}

impl<'s> Reader<'_, '_, 's> {
    /// Adds a layer to the list, or for a group, the layers in it.
    pub(super) fn list_layer(&mut self, value: Value<'_, 's>) -> Result<(), Failed> {
        let (document, offset, first_child) = (value.document(), value.offset(), self.layers.len());
        let (mut draft, mut kind, mut properties) = (LayerDraft::blank(), "", None);
        let (mut old_position, mut has_offset) = (Vec2::ZERO, false);
        value.object(|key, value| {
            has_offset |= key.text.starts_with("offset");
            match key.text {
                "type" => kind = value.string()?,
                "layers" => value.array(|child| self.list_layer(child))?,
                "properties" => properties = Some(value.offset()),
                "x" => old_position.x = value.read()?,
                "y" => old_position.y = value.read()?,
                other => self.read_layer_member(&mut draft, other, value)?,
            }
            Ok(())
        })?;
        self.read_layer_properties(&mut draft, document, properties)?;
        draft.layer.set(Layer::TILES, kind == "tilelayer");
        match kind {
            "group" => {
                self.layers[first_child..].iter_mut().for_each(|child| child.inherit(&draft));
                return Ok(());
            }
            // Before there were offsets, a picture was placed by x and y.
            "imagelayer" if !has_offset => draft.layer.offset = old_position,
            "tilelayer" | "objectgroup" | "imagelayer" => {}
            _ => {
                let known = "\"tilelayer\", \"objectgroup\", \"imagelayer\" or \"group\"";
                return Err(
                    document.fault(offset, format_args!("a layer's \"type\" is {known}, not {kind:?}"))
                );
            }
        }
        if self.layers.len() == MAX_LAYERS {
            let message = format_args!("this layer is over the limit of {MAX_LAYERS} in a map");
            return Err(self.loading.faults.report_last(document.path(), document.position(offset), message));
        }
        self.layers.push(draft).map_err(full(document, offset))
    }

    fn read_layer_member(
        &mut self,
        draft: &mut LayerDraft<'s>,
        key: &str,
        value: Value<'_, 's>,
    ) -> Result<(), Failed> {
        let (layer, document, offset) = (&mut draft.layer, value.document(), value.offset());
        match key {
            "name" => layer.name = self.read_name(value)?,
            "class" => layer.class = self.read_name(value)?,
            "offsetx" => layer.offset.x = value.read()?,
            "offsety" => layer.offset.y = value.read()?,
            "parallaxx" => layer.parallax.x = value.read()?,
            "parallaxy" => layer.parallax.y = value.read()?,
            "opacity" => draft.opacity *= value.read::<f32>()?.clamp(0.0, 1.0),
            "visible" => draft.opacity *= f32::from(value.read::<bool>()?),
            "tintcolor" => layer.tint = read_color(value)?.unwrap_or(Color::WHITE),
            "repeatx" => layer.set(Layer::REPEAT[0], value.read()?),
            "repeaty" => layer.set(Layer::REPEAT[1], value.read()?),
            "draworder" => layer.set(Layer::INDEX_ORDER, value.string()? == "index"),
            "mode" => {
                let mode = value.string()?;
                layer.set(Layer::ADD, mode == "add");
                layer.set(Layer::MULTIPLY, mode == "multiply");
            }
            "image" => draft.image = (offset, value.string()?),
            "transparentcolor" => draft.transparent = read_color(value)?,
            "chunks" => draft.chunks = Some(offset),
            "objects" => {
                let (_, count) = draft.objects.insert((offset, 0));
                value.array(|_| {
                    *count += 1;
                    Ok(())
                })?;
            }
            "compression" => {
                draft.compression = match value.string()? {
                    "" => Compression::None,
                    "zlib" | "gzip" => Compression::Deflate,
                    "zstd" => Compression::Zstandard,
                    other => {
                        let advice = "set the map's Tile Layer Format to CSV or Base64 (zlib compressed)";
                        return Err(
                            document.fault(offset, format_args!("unknown compression {other:?}: {advice}"))
                        );
                    }
                }
            }
            _ => draft.whole.read_member(key, value)?,
        }
        Ok(())
    }

    fn read_layer_properties(
        &mut self,
        draft: &mut LayerDraft<'s>,
        document: &Document<'_>,
        offset: Option<usize>,
    ) -> Result<(), Failed> {
        draft.layer.properties = self.read_properties(document, offset, Span::EMPTY)?;
        let (assets, name) = (&*self.loading.assets, Name::new("layer"));
        let properties = draft.layer.properties(assets);
        draft.layer.solidity = Solidity::of(properties);
        draft.y_sort = properties.get("y_sort").map(Property::is_set);
        let Some(stored) = properties.stored().rfind(|stored| stored.name == name) else { return Ok(()) };
        draft.draw_layer = match stored.value() {
            Property::Number(number) => Some(number as i16).filter(|&whole| f64::from(whole) == number),
            // A new property is a string until it is told otherwise, and other engines give this name to text.
            Property::Text(text) => {
                draft.draw_layer = assets.text(text).and_then(|text| text.trim().parse().ok());
                return Ok(());
            }
            _ => None,
        };
        let message = "a layer's `layer` property is a whole number from -32768 to 32767";
        draft
            .draw_layer
            .map(drop)
            .ok_or_else(|| self.loading.faults.report(document.path(), stored.position, message))
    }

    /// Stores the picture of each layer that has one and is shown.
    pub(super) fn read_images(&mut self, document: &Document<'_>) -> Result<(), Failed> {
        (0..self.layers.len()).map(|index| self.read_image(document, index)).fold(Ok(()), Result::and)
    }

    fn read_image(&mut self, document: &Document<'_>, index: usize) -> Result<(), Failed> {
        let LayerDraft { image: (offset, written), transparent, layer, .. } = self.layers[index];
        if written.is_empty() || layer.tint.a == 0 {
            return Ok(());
        }
        let path = self.find_file(document, offset, written, "picture", None)?;
        let key = xxh64(path.as_bytes(), transparent.map_or(0, cast::<_, u32>).into());
        self.layers[index].layer.key = key;
        if self.loading.assets.table.get::<Frame>(key).is_some() {
            return Ok(());
        }
        self.loading.with_picture(self.asset, &path, |assets, picture| {
            let frame = cut_out(
                assets,
                picture,
                UVec2::ZERO,
                UVec2::new(picture.width, picture.height),
                transparent,
            )?;
            assets.table.insert(key, frame).map(drop)
        })
    }
}
