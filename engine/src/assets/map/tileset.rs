//! Reads a tileset, and works out which of its tiles a map needs.

use super::file::{Listed, Reader, full, read_color, read_point};

use super::{Tile, TileKind, Tileset};
use crate::assets::{Assets, Name};
use crate::json::{Document, Failed, Shape, Value};
use crate::memory::{Buffer, Shortfall, Span};
use crate::platform::{Color, MAX_PICTURE_SIDE};
use bytemuck::Zeroable;
use glam::{UVec2, Vec2, vec2};
use xxhash_rust::xxh64::xxh64;

/// A picture as a file names it, and where.
pub(super) type Image<'d> = (&'d str, usize);

/// What a tileset says of all its tiles.
#[derive(Default)]
pub(super) struct Header<'d> {
    pub image: Option<Image<'d>>,
    pub image_size: UVec2,
    pub tile_size: UVec2,
    pub margin: u32,
    pub spacing: u32,
    pub count: Option<u32>,
    pub transparent: Option<Color>,
    pub properties: Option<usize>,
}

impl Header<'_> {
    /// How many tiles a picture holds across and down.
    pub fn grid(&self, picture_size: UVec2) -> UVec2 {
        (picture_size + self.spacing).saturating_sub(UVec2::splat(self.margin))
            / (self.tile_size + self.spacing).max(UVec2::ONE)
    }
}

/// Where the file says more about a tile.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub id: u32,
    pub offset: usize,
    /// Old files keep properties apart from the rest.
    pub only_properties: bool,
}

/// Who needs a tile, and so is at fault if there is none.
#[derive(Clone, Copy)]
pub(super) enum Need {
    Map(usize),
    Animation(usize),
    AllTiles,
}

/// A tile to store.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'d> {
    pub id: u32,
    pub need: Need,
    /// Its own picture, in a collection.
    pub image: Option<Image<'d>>,
    /// Its part of that picture. A size of 0 takes it all.
    pub corner: UVec2,
    pub size: UVec2,
}

/// One tileset being read.
pub(super) struct Job<'j, 'd> {
    pub map: &'j Document<'j>,
    pub document: &'j Document<'d>,
    pub tileset: Tileset,
    pub header: Header<'d>,
    pub entries: Buffer<'d, Entry>,
    pub wanted: Buffer<'d, Wanted<'d>>,
}

impl Job<'_, '_> {
    /// Adds a tile to the list, unless a scene on the stack has it. A blank record holds its place.
    pub fn want(&mut self, assets: &mut Assets, id: u32, need: Need) -> Result<(), Shortfall> {
        let key = self.tileset.key_of(id);
        if assets.table.get::<TileKind>(key).is_none() {
            assets.table.insert(key, TileKind { size: Vec2::ONE, ..Zeroable::zeroed() })?;
            self.wanted.push(Wanted { id, need, image: None, corner: UVec2::ZERO, size: UVec2::ZERO })?;
        }
        Ok(())
    }
}

impl<'s> Reader<'_, '_, 's> {
    pub(super) fn read_tilesets(
        &mut self,
        map: &Document<'s>,
        all_tiles: bool,
    ) -> Result<Span<Tileset>, Failed> {
        let least = self.listed.first().map_or(u32::MAX, |listed| listed.first_number);
        if let Some(stray) = self.uses.iter().find(|used| used.tile.number() < least) {
            return Err(map.fault(
                stray.offset,
                format_args!(
                    "this uses tile {}, which is in none of the map's tilesets",
                    stray.tile.number()
                ),
            ));
        }
        let stored = self.loading.assets.table.stack.push_zeroed(self.listed.len()).map_err(full(map, 0))?;
        let (mut file, mut result) = (Buffer::new(self.scratch), Ok(stored));
        for index in (0..self.listed.len()).take_while(|_| !map.stopped()) {
            let Listed { path, offset, .. } = self.listed[index];
            let read = match path {
                None => self.read_tileset(map, map, offset, index, all_tiles),
                Some(path) => self.loading.read_in_turn(self.asset, path, &mut file).and_then(|bytes| {
                    let document = Document::new(path, bytes, self.scratch, self.loading.faults)?.foreign();
                    self.read_tileset(map, &document, 0, index, all_tiles)
                }),
            };
            let read = read.map(|tileset| self.loading.assets.table.stack.get_mut(stored)[index] = tileset);
            result = read.and(result);
        }
        result
    }

    /// `start` is 0 for a tileset that has a file to itself.
    fn read_tileset<'d>(
        &mut self,
        map: &Document<'_>,
        document: &Document<'d>,
        start: usize,
        index: usize,
        all_tiles: bool,
    ) -> Result<Tileset, Failed>
    where
        's: 'd,
    {
        let first_number = self.listed[index].first_number;
        let key = Name::new(document.path()).hash();
        let key = if start == 0 { key } else { xxh64(&first_number.to_le_bytes(), key) };
        let mut job = Job {
            map,
            document,
            tileset: Tileset { key, first_number, alignment: Vec2::Y, ..Zeroable::zeroed() },
            header: Header::default(),
            entries: Buffer::new(self.scratch),
            wanted: Buffer::new(self.scratch),
        };
        let read_header =
            |top: Value<'_, 'd>| top.object(|key, value| self.read_header_member(&mut job, key.text, value));
        if start == 0 { document.read(read_header) } else { document.read_at(start, read_header) }?;
        if job.header.image.is_some() && job.header.tile_size.min_element() == 0 {
            return Err(
                document.fault(start, "a tileset needs a \"tilewidth\" and a \"tileheight\" of at least 1")
            );
        }
        job.entries.sort_unstable_by_key(|entry| (entry.id, entry.offset));
        let properties = self.read_properties(document, job.header.properties, Span::EMPTY)?;
        self.list_wanted(&mut job, index, all_tiles || self.asks_for_all_tiles(properties))
            .map_err(full(document, start))?;

        // Animations add to the list as it is read.
        let (mut done, mut result) = (0, Ok(()));
        while done < job.wanted.len() && !document.stopped() {
            result = self.read_tile(&mut job, done).and(result);
            done += 1;
        }
        result.and_then(|()| self.store_pictures(&mut job)).map(|()| job.tileset)
    }

    fn read_header_member<'d>(
        &mut self,
        job: &mut Job<'_, 'd>,
        key: &str,
        value: Value<'_, 'd>,
    ) -> Result<(), Failed> {
        let Job { tileset, header, entries, .. } = job;
        match key {
            "name" => tileset.name = self.read_name(value)?,
            "image" => header.image = read_image(value)?,
            "imagewidth" => header.image_size.x = value.read::<u16>()?.into(),
            "imageheight" => header.image_size.y = value.read::<u16>()?.into(),
            "tilewidth" => header.tile_size.x = read_pixels(value)?,
            "tileheight" => header.tile_size.y = read_pixels(value)?,
            "margin" => header.margin = read_pixels(value)?,
            "spacing" => header.spacing = read_pixels(value)?,
            "tilecount" => header.count = Some(value.read()?),
            "transparentcolor" => header.transparent = read_color(value)?,
            "properties" => header.properties = Some(value.offset()),
            "tileoffset" => tileset.offset = read_point(value)?,
            "tilerendersize" => tileset.fits_cell = (value.string()? == "grid").into(),
            "fillmode" => tileset.keeps_aspect = (value.string()? == "preserve-aspect-fit").into(),
            "objectalignment" => tileset.alignment = alignment(value.string()?),
            "tiles" | "tileproperties" => list_entries(entries, value, key == "tileproperties")?,
            _ => {}
        }
        Ok(())
    }

    fn list_wanted(&mut self, job: &mut Job<'_, '_>, index: usize, all_tiles: bool) -> Result<(), Shortfall> {
        let (assets, first) = (&mut *self.loading.assets, job.tileset.first_number);
        let numbers = first..self.listed.get(index + 1).map_or(u32::MAX, |next| next.first_number);
        for used in self.uses.iter().filter(|used| numbers.contains(&used.tile.number())) {
            job.want(assets, used.tile.number() - first, Need::Map(used.offset))?;
        }
        match job.header.image {
            _ if !all_tiles => Ok(()),
            Some(_) => {
                let count = job
                    .header
                    .count
                    .unwrap_or(job.header.grid(job.header.image_size).as_u64vec2().element_product() as u32);
                (0..count.min(Tile::NUMBER)).try_for_each(|id| job.want(assets, id, Need::AllTiles))
            }
            None => (0..job.entries.len())
                .try_for_each(|entry| job.want(assets, job.entries[entry].id, Need::AllTiles)),
        }
    }
}

/// Tiles are an array of objects with ids, or in old files an object keyed by id.
fn list_entries(
    entries: &mut Buffer<'_, Entry>,
    tiles: Value<'_, '_>,
    only_properties: bool,
) -> Result<(), Failed> {
    let document = tiles.document();
    let mut add = |id: Option<u32>, offset| match id.filter(|&id| id <= Tile::NUMBER) {
        Some(id) => entries.push(Entry { id, offset, only_properties }).map_err(full(document, offset)),
        None => Err(document.fault(offset, format_args!("a tile needs an id from 0 to {}", Tile::NUMBER))),
    };
    if tiles.shape() == Shape::Object {
        return tiles.object(|key, tile| add(key.text.parse().ok(), tile.offset()));
    }
    tiles.array(|tile| {
        let (mut id, offset) = (None, tile.offset());
        tile.object(
            |key, value| if key.text == "id" { value.read().map(|number| id = number) } else { Ok(()) },
        )?;
        add(id, offset)
    })
}

pub(super) fn read_image<'d>(value: Value<'_, 'd>) -> Result<Option<Image<'d>>, Failed> {
    let offset = value.offset();
    Ok(Some((value.string()?, offset)).filter(|(path, _)| !path.is_empty()))
}

pub(super) fn read_pixels(value: Value<'_, '_>) -> Result<u32, Failed> {
    value.read_within(0..=MAX_PICTURE_SIDE)
}

fn alignment(name: &str) -> Vec2 {
    let along = |least, most| {
        if name.contains(least) {
            0.0
        } else if name.contains(most) {
            1.0
        } else {
            0.5
        }
    };
    if name == "unspecified" { Vec2::Y } else { vec2(along("left", "right"), along("top", "bottom")) }
}
