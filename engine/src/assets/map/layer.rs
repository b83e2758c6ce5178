//! Layers: what each inherits from its groups, and the cells or the picture that it holds.

use super::decode::{Compression, DataError, Decoder};
use super::file::{Reader, Use, full, note_use, read_color};
use super::tileset::cut_out;
use super::tree::Node;
use super::{
    BLOCK_SIDE, MAX_CELLS, MAX_LAYERS, MAX_SIDE, Properties, Property, Solidity, StoredProperty, Tile,
};
use crate::assets::{Assets, Frame, Name};
use crate::json::{Document, Failed, Shape, Value};
use crate::memory::{Buffer, Span};
use crate::platform::{Blend, Color};
use bytemuck::{Pod, Zeroable, cast};
use glam::{BVec2, IVec2, UVec2, Vec2};
use xxhash_rust::xxh64::xxh64;

/// A layer of tiles, of objects or of one picture. Groups are not kept.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Layer {
    /// What its blocks, or its picture, are stored under.
    pub(super) key: u64,
    pub name: Name,
    class: Name,
    pub offset: Vec2,
    pub parallax: Vec2,
    pub(super) properties: Span<StoredProperty>,
    /// Its tile objects that the map draws.
    pub object_tree: Span<Node>,
    /// With its opacity. Clear if it is hidden.
    pub tint: Color,
    pub solidity: Solidity,
    /// Added to the map's own draw layer.
    pub draw_layer: i16,
    /// How many cells beyond their own its tiles can reach.
    pub reach: u16,
    flags: u32,
}

impl Layer {
    const TILES: u32 = 1;
    const REPEAT: [u32; 2] = [1 << 1, 1 << 2];
    const Y_SORT: u32 = 1 << 3;
    const INDEX_ORDER: u32 = 1 << 4;
    const ADD: u32 = 1 << 5;
    const MULTIPLY: u32 = 1 << 6;

    #[inline]
    pub fn has_tiles(&self) -> bool {
        self.has(Self::TILES)
    }

    pub fn picture<'a>(&self, assets: &'a Assets) -> Option<&'a Frame> {
        assets.table.get(self.key)
    }

    pub fn repeats(&self) -> BVec2 {
        Self::REPEAT.map(|flag| self.has(flag)).into()
    }

    /// Whether its tiles and objects stand among the sprites of a draw layer that sorts by y.
    pub fn sorts_by_y(&self) -> bool {
        self.has(Self::Y_SORT)
    }

    /// Whether its objects are drawn as they are listed, and not from the top down.
    pub fn draws_in_order(&self) -> bool {
        self.has(Self::INDEX_ORDER)
    }

    pub fn blend(&self) -> Blend {
        let blends = [(Self::ADD, Blend::Add), (Self::MULTIPLY, Blend::Multiply)];
        blends.into_iter().find(|&(flag, _)| self.has(flag)).map_or(Blend::Normal, |(_, blend)| blend)
    }

    /// A layer with parallax is nowhere in particular, so nothing can meet it.
    #[inline]
    pub fn is_in_world(&self) -> bool {
        self.parallax == Vec2::ONE
    }

    pub fn properties<'a>(&self, assets: &'a Assets) -> Properties<'a> {
        Properties::new(self.class, assets.items(self.properties))
    }

    #[inline]
    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    fn set(&mut self, flag: u32, on: bool) {
        self.flags = if on { self.flags | flag } else { self.flags & !flag };
    }
}

/// The cells of a whole layer or of one chunk.
#[derive(Clone, Copy, Default)]
struct Chunk<'s> {
    corner: IVec2,
    size: IVec2,
    /// Where its data is, and the text if that is base64.
    data: Option<(usize, Option<&'s str>)>,
}

/// A layer, and where in the file its contents are.
#[derive(Clone, Copy)]
pub(super) struct LayerDraft<'s> {
    pub layer: Layer,
    /// Where its objects are, and how many.
    pub objects: Option<(usize, usize)>,
    whole: Chunk<'s>,
    chunks: Option<usize>,
    compression: Compression,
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
    fn finish(&mut self, key: u64) {
        let Self { layer, .. } = self;
        (layer.key, layer.draw_layer) = (key, self.draw_layer.unwrap_or(0));
        layer.tint.a = (f32::from(layer.tint.a) * self.opacity + 0.5) as u8;
        layer.set(Layer::Y_SORT, self.y_sort == Some(true));
    }
}

impl<'s> Chunk<'s> {
    fn read_member(&mut self, key: &str, value: Value<'_, 's>) -> Result<(), Failed> {
        match key {
            "width" => self.size.x = value.read_within(0..=MAX_SIDE)?,
            "height" => self.size.y = value.read_within(0..=MAX_SIDE)?,
            "data" => {
                self.data = Some((
                    value.offset(),
                    (value.shape() == Shape::String).then(|| value.string()).transpose()?,
                ))
            }
            _ => {}
        }
        Ok(())
    }
}

/// What reading all of a map's cells shares.
struct CellReading<'s> {
    decoder: Decoder<'s>,
    /// The rows read so far of one row of blocks.
    band: Buffer<'s, Tile>,
    in_layer: usize,
    in_map: usize,
    /// The first cell that any chunk covers, and the one past the last.
    covered: Option<(IVec2, IVec2)>,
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

    /// Finishes the layers and stores their cells. Gives the first cell covered, and the one past the last.
    pub(super) fn read_cells(&mut self, document: &Document<'s>) -> Result<Option<(IVec2, IVec2)>, Failed> {
        let (decoder, band) = (Decoder::new(self.scratch), Buffer::new(self.scratch));
        let (mut reading, mut result) =
            (CellReading { decoder, band, in_layer: 0, in_map: 0, covered: None }, Ok(()));
        for index in 0..self.layers.len() {
            self.layers[index].finish(xxh64(&(index as u32).to_le_bytes(), self.asset.hash));
            let LayerDraft { whole, chunks, .. } = self.layers[index];
            reading.in_layer = 0;
            let read = match chunks {
                _ if document.stopped() => Err(Failed),
                None => self.read_chunk(document, index, whole, &mut reading),
                Some(offset) => document.read_at(offset, |list| {
                    list.array(|value| {
                        self.read_chunk(document, index, read_chunk_header(value)?, &mut reading)
                    })
                }),
            };
            result = result.and(read);
        }
        result.map(|()| reading.covered)
    }

    fn read_chunk(
        &mut self,
        document: &Document<'s>,
        index: usize,
        chunk: Chunk<'s>,
        reading: &mut CellReading<'s>,
    ) -> Result<(), Failed> {
        let Chunk { corner, size, data: Some((offset, text)) } = chunk else { return Ok(()) };
        let (width, count) = (size.x as usize, size.x as usize * size.y as usize);
        reading.in_layer += count;
        reading.in_map += count;
        if reading.in_layer > MAX_CELLS || reading.in_map > 16 * MAX_CELLS {
            let message = format_args!(
                "this is over the limit of {MAX_CELLS} cells in a layer, or {} in a map",
                16 * MAX_CELLS
            );
            return Err(self.loading.faults.report_last(document.path(), document.position(offset), message));
        }
        reading
            .band
            .refill(width * size.y.min(BLOCK_SIDE) as usize, Tile::EMPTY)
            .map_err(full(document, offset))?;

        let LayerDraft { layer, compression, .. } = self.layers[index];
        let (band, mut found, mut stored) = (&mut *reading.band, 0, 0);
        let mut band_end = count.min(width * (BLOCK_SIDE - corner.y.rem_euclid(BLOCK_SIDE)) as usize);
        let mut add = |gid| {
            if found == count {
                return Err(DataError::TooLong);
            }
            band[found - stored] = Tile::from_gid(gid);
            found += 1;
            if found == band_end {
                let corner = corner + IVec2::new(0, (stored / width) as i32);
                let used = &mut |tile| note_use(&mut self.uses, Use { layer: index as u32, tile, offset });
                layer.store_rows(self.loading.assets, corner, width, &band[..found - stored], used)?;
                (stored, band_end) = (found, count.min(found + width * BLOCK_SIDE as usize));
            }
            Ok(())
        };
        let mut added = Ok(());
        match text {
            Some(text) => added = reading.decoder.decode(text, compression, count, add),
            None => document.read_at(offset, |list| {
                list.array(|value| {
                    // Some exporters write a flipped tile's number as a negative one.
                    let gid = value.read_within(i32::MIN.into()..=i64::from(u32::MAX))? as u32;
                    if added.is_ok() {
                        added = add(gid);
                    }
                    Ok(())
                })
            })?,
        }
        let IVec2 { x, y } = size;
        match added {
            Ok(()) if found == 0 && text.is_none_or(str::is_empty) => Ok(()),
            Ok(()) if found == count => {
                let (first, end) = reading.covered.unwrap_or((corner, corner));
                reading.covered = Some((first.min(corner), end.max(corner + size)));
                Ok(())
            }
            Ok(()) => Err(document
                .fault(offset, format_args!("{x} by {y} cells need {count} tiles, and this has {found}"))),
            Err(DataError::TooLong) => Err(document
                .fault(offset, format_args!("{x} by {y} cells need {count} tiles, and this has more"))),
            Err(DataError::NotBase64) => Err(document.fault(offset, "this tile data is not base64")),
            Err(DataError::Damaged) => {
                Err(document.fault(offset, "this tile data is damaged, or not compressed as its layer says"))
            }
            Err(DataError::Full(short)) => Err(full(document, offset)(short)),
        }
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

fn read_chunk_header<'s>(value: Value<'_, 's>) -> Result<Chunk<'s>, Failed> {
    let mut chunk = Chunk::default();
    value.object(|key, value| match key.text {
        "x" => value.read_within(-MAX_SIDE..=MAX_SIDE).map(|x| chunk.corner.x = x),
        "y" => value.read_within(-MAX_SIDE..=MAX_SIDE).map(|y| chunk.corner.y = y),
        other => chunk.read_member(other, value),
    })?;
    Ok(chunk)
}
