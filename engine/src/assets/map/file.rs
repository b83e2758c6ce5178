//! Reads a map's file. Tiled writes its keys in alphabetical order, so most things come before what they depend
//! on: the first pass only notes where they are.

use super::cutter::Cutter;
use super::layer_file::LayerDraft;
use super::{Layer, Map, Object, Properties, StoredProperty, Tile};
use crate::assets::{AssetId, AssetKind, Loading, Name, Path};
use crate::json::{Document, Failed, Value};
use crate::memory::{Arena, Buffer, Shortfall, Span};
use crate::platform::{Color, MAX_PICTURE_SIDE};
use bytemuck::{Zeroable, cast};
use glam::{IVec2, Vec2, vec2};

/// The most cells that a layer can have across or down, and how far from the origin a chunk can start.
pub(crate) const MAX_SIDE: i32 = 1 << 15;

/// The most cells that a layer can have. A whole map can have 16 times as many.
pub(super) const MAX_CELLS: usize = 1 << 24;

/// The most layers that a map can have.
pub(super) const MAX_LAYERS: usize = 1024;

/// A tileset that the map lists.
#[derive(Clone, Copy)]
pub(super) struct Listed<'s> {
    pub first_number: u32,
    /// Its own file, unless it is embedded.
    pub path: Option<&'s str>,
    /// Of its entry in the map.
    pub offset: usize,
}

/// A tile that a layer uses, and where that is first written.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub layer: u32,
    pub tile: Tile,
    pub offset: usize,
}

/// What the parts of one map's load share.
pub(super) struct Reader<'l, 'a, 's> {
    pub loading: &'l mut Loading<'a>,
    pub scratch: &'s Arena,
    pub asset: AssetId,
    pub layers: Buffer<'s, LayerDraft<'s>>,
    pub listed: Buffer<'s, Listed<'s>>,
    /// Sorted, with none twice.
    pub uses: Buffer<'s, Use>,
    /// By the hash of their paths.
    pub templates: Buffer<'s, (Name, Object)>,
    pub properties: Buffer<'s, StoredProperty>,
    pub cutter: Cutter<'s>,
}

impl Loading<'_> {
    /// Stores all of a map but the index of its objects, which depends on which of them are spawned.
    pub(crate) fn read_map(&mut self, asset: AssetId, scratch: &Arena) -> Result<Map, Failed> {
        self.with_document(asset, scratch, |loading, document| {
            let mut reader = Reader {
                loading,
                scratch,
                asset,
                layers: Buffer::new(scratch),
                listed: Buffer::new(scratch),
                uses: Buffer::new(scratch),
                templates: Buffer::new(scratch),
                properties: Buffer::new(scratch),
                cutter: Cutter::new(scratch),
            };
            reader.read_map(&document.foreign())
        })
    }
}

impl<'s> Reader<'_, '_, 's> {
    fn read_map(&mut self, document: &Document<'s>) -> Result<Map, Failed> {
        let (mut map, mut properties) = (Map::zeroed(), None);
        let (mut has_layers, mut has_tiles, mut infinite) = (false, false, false);
        document.read(|top| {
            top.object(|key, value| {
                match key.text {
                    "width" => map.cells.x = value.read_within(0..=MAX_SIDE)?,
                    "height" => map.cells.y = value.read_within(0..=MAX_SIDE)?,
                    "tilewidth" => map.cell_size.x = value.read_within(0..=MAX_PICTURE_SIDE)? as f32,
                    "tileheight" => map.cell_size.y = value.read_within(0..=MAX_PICTURE_SIDE)? as f32,
                    "parallaxoriginx" => map.parallax_origin.x = value.read()?,
                    "parallaxoriginy" => map.parallax_origin.y = value.read()?,
                    "backgroundcolor" => map.background = read_color(value)?.unwrap_or(Color::CLEAR),
                    "infinite" => infinite = value.read()?,
                    "orientation" => check_orientation(value)?,
                    "renderorder" => {
                        let order = value.string()?;
                        map.reversed = [order.starts_with("left"), order.ends_with("up")].map(u16::from);
                    }
                    "properties" => properties = Some(value.offset()),
                    "layers" => {
                        has_layers = true;
                        value.array(|layer| self.list_layer(layer))?;
                    }
                    "tilesets" => value.array(|entry| self.list_tileset(entry))?,
                    "image" | "tiles" | "tilecount" => has_tiles = true,
                    _ => {}
                }
                Ok(())
            })
        })?;
        if !has_layers && !has_tiles {
            return Err(document
                .fault(0, "this is neither a Tiled map nor a tileset: it has no \"layers\" and no tiles"));
        }
        if has_layers && map.cell_size.min_element() < 1.0 {
            return Err(document.fault(0, "a map needs a \"tilewidth\" and a \"tileheight\" of at least 1"));
        }
        if !has_layers {
            map.cell_size = map.cell_size.max(Vec2::ONE);
            self.layers.push(LayerDraft::blank()).map_err(full(document, 0))?;
            self.listed.push(Listed { first_number: 1, path: None, offset: 0 }).map_err(full(document, 0))?;
        }
        self.listed.sort_unstable_by_key(|listed| (listed.first_number, listed.offset));
        map.file = self.loading.assets.store_path(document.path()).map_err(full(document, 0))?;
        map.properties = self.read_properties(document, properties, Span::EMPTY)?;
        let all_tiles = !has_layers || self.asks_for_all_tiles(map.properties);

        // Each part is read whatever came of the others, so that one run lists all the faults.
        let cells = self.read_cells(document).map(|covered| {
            let declared = (IVec2::ZERO, map.cells);
            let (first, end) = covered.unwrap_or(declared);
            let (first, end) =
                if infinite { (first, end) } else { (first.min(declared.0), end.max(declared.1)) };
            (map.first_cell, map.cells) = (first, end - first);
        });
        let objects = self.read_objects(document).map(|objects| map.objects = objects);
        let tilesets = self.read_tilesets(document, all_tiles).map(|tilesets| map.tilesets = tilesets);
        cells.and(objects).and(tilesets).and(self.read_images(document))?;
        self.store_layers(&mut map).map_err(full(document, 0))?;
        self.settle_objects(&map, document).map(|()| map)
    }

    fn list_tileset(&mut self, entry: Value<'_, 's>) -> Result<(), Failed> {
        let (document, offset) = (entry.document(), entry.offset());
        let listed = self.read_listing(entry)?;
        self.listed.push(listed).map_err(full(document, offset))
    }

    /// Reads what a map or a template says of a tileset.
    pub(super) fn read_listing(&mut self, entry: Value<'_, '_>) -> Result<Listed<'s>, Failed> {
        let document = entry.document();
        let mut listed = Listed { first_number: 1, path: None, offset: entry.offset() };
        entry.object(|key, value| {
            match key.text {
                "firstgid" => listed.first_number = value.read_within(1..=Tile::NUMBER)?,
                "source" => {
                    let offset = value.offset();
                    let path = self.find_file(document, offset, value.string()?, "tileset", None)?;
                    listed.path = Some(self.scratch.format(path).map_err(full(document, offset))?);
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(listed)
    }

    fn store_layers(&mut self, map: &mut Map) -> Result<(), Shortfall> {
        let assets = &mut *self.loading.assets;
        for used in self.uses.iter() {
            let layer: &mut Layer = &mut self.layers[used.layer as usize].layer;
            let reach = map.pose(assets, used.tile, None).map_or(0, |pose| pose.reach(map.cell_size));
            layer.reach = layer.reach.max(reach);
        }
        map.layers = assets.table.stack.push_zeroed(self.layers.len())?;
        for (stored, draft) in assets.table.stack.get_mut(map.layers).iter_mut().zip(self.layers.iter()) {
            *stored = draft.layer;
        }
        Ok(())
    }

    pub(super) fn asks_for_all_tiles(&self, properties: Span<StoredProperty>) -> bool {
        Properties::new(Name::NONE, self.loading.assets.items(properties)).is_set("all_tiles")
    }

    /// Remembers `text`, which `document` has at `offset`.
    pub(super) fn name(
        &mut self,
        document: &Document<'_>,
        text: &str,
        offset: usize,
    ) -> Result<Name, Failed> {
        self.loading.note_id(document, AssetKind::Name, text, offset).map(|id| cast(id.hash))
    }

    pub(super) fn read_name(&mut self, value: Value<'_, '_>) -> Result<Name, Failed> {
        self.loading.read_id(AssetKind::Name, value).map(|id| cast(id.hash))
    }

    /// The file that `document` names at `offset`.
    pub(super) fn find_file(
        &mut self,
        document: &Document<'_>,
        offset: usize,
        written: &str,
        role: &str,
        fallback_ending: Option<&str>,
    ) -> Result<Path, Failed> {
        let advice = match written.rsplit_once('.') {
            Some((_, "tsx")) => "save it as JSON (.tsj), or export the map with \"Embed tilesets\"",
            Some((_, "tx")) => "save it as JSON (.tj), or export the map with \"Detach templates\"",
            _ => {
                return self.loading.resolve_path(document.path(), written, fallback_ending).ok_or_else(
                    || {
                        document.fault(
                            offset,
                            format_args!("cannot find the {role} {written:?} in the game folder"),
                        )
                    },
                );
            }
        };
        Err(document.fault(offset, format_args!("the {role} {written:?} is in Tiled's XML format: {advice}")))
    }
}

/// Notes a use of a tile, unless the layer has one already.
pub(super) fn note_use(uses: &mut Buffer<'_, Use>, new: Use) -> Result<(), Shortfall> {
    match uses.binary_search_by_key(&(new.layer, new.tile.0), |used| (used.layer, used.tile.0)) {
        Ok(_) => Ok(()),
        Err(place) => uses.push(new).map(|()| uses[place..].rotate_right(1)),
    }
}

/// Reports that what stands at `offset` did not fit.
pub(super) fn full<'a>(document: &'a Document<'_>, offset: usize) -> impl Fn(Shortfall) -> Failed + 'a {
    move |short| document.shortfall(offset, short, format_args!("loading {:?}", document.path()))
}

fn check_orientation(value: Value<'_, '_>) -> Result<(), Failed> {
    let (document, offset) = (value.document(), value.offset());
    match value.string()? {
        "orthogonal" => Ok(()),
        other => {
            Err(document
                .fault(offset, format_args!("this map is {other}: set its Orientation to Orthogonal")))
        }
    }
}

/// Tiled puts alpha first, and old files leave out the `#`.
pub(super) fn tiled_color(text: &str) -> Option<Color> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let value = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some(Color::hex(value)),
        8 => Some(Color::hex(value).with_alpha((value >> 24) as u8)),
        _ => None,
    }
}

pub(super) fn read_color(value: Value<'_, '_>) -> Result<Option<Color>, Failed> {
    let (document, offset) = (value.document(), value.offset());
    match value.string()? {
        "" => Ok(None),
        text => tiled_color(text).map(Some).ok_or_else(|| {
            document.fault(
                offset,
                format_args!("expected a colour such as \"#rrggbb\" or \"#aarrggbb\", found {text:?}"),
            )
        }),
    }
}

/// Reads `{"x", "y"}`.
pub(super) fn read_point(value: Value<'_, '_>) -> Result<Vec2, Failed> {
    #[derive(Default, serde::Deserialize)]
    #[serde(default)]
    struct Point {
        x: f32,
        y: f32,
    }
    value.read().map(|Point { x, y }| vec2(x, y))
}
