//! Reads tilesets, and stores the tiles that a map uses. Each picture is decoded once.

use super::file::{Listed, Reader, full, read_color};
use super::object::read_point;
use super::tile::Step;
use super::{Area, Object, Piece, Solidity, Tile, TileKind, Tileset};
use crate::assets::{Assets, Frame, Name};
use crate::json::{Document, Failed, Key, Shape, Value};
use crate::memory::{Buffer, Shortfall, Span};
use crate::platform::{Color, MAX_PICTURE_SIDE, Picture};
use bytemuck::Zeroable;
use glam::{UVec2, Vec2, Vec2Swizzles, vec2};
use xxhash_rust::xxh64::xxh64;

/// A picture as a file names it, and where.
type Image<'d> = (&'d str, usize);

/// What a tileset says of all its tiles.
#[derive(Default)]
struct Header<'d> {
    image: Option<Image<'d>>,
    image_size: UVec2,
    tile_size: UVec2,
    margin: u32,
    spacing: u32,
    count: Option<u32>,
    transparent: Option<Color>,
    properties: Option<usize>,
}

impl Header<'_> {
    /// How many tiles a picture holds across and down.
    fn grid(&self, picture_size: UVec2) -> UVec2 {
        (picture_size + self.spacing).saturating_sub(UVec2::splat(self.margin))
            / (self.tile_size + self.spacing).max(UVec2::ONE)
    }
}

/// Where the file says more about a tile.
#[derive(Clone, Copy)]
struct Entry {
    id: u32,
    offset: usize,
    /// Old files keep properties apart from the rest.
    only_properties: bool,
}

/// Who needs a tile, and so is at fault if there is none.
#[derive(Clone, Copy)]
enum Need {
    Map(usize),
    Animation(usize),
    AllTiles,
}

/// A tile to store.
#[derive(Clone, Copy)]
struct Wanted<'d> {
    id: u32,
    need: Need,
    /// Its own picture, in a collection.
    image: Option<Image<'d>>,
    /// Its part of that picture. A size of 0 takes it all.
    corner: UVec2,
    size: UVec2,
}

/// One tileset being read.
struct Job<'j, 'd> {
    map: &'j Document<'j>,
    document: &'j Document<'d>,
    tileset: Tileset,
    header: Header<'d>,
    entries: Buffer<'d, Entry>,
    wanted: Buffer<'d, Wanted<'d>>,
}

impl Job<'_, '_> {
    /// Adds a tile to the list, unless a scene on the stack has it. A blank record holds its place.
    fn want(&mut self, assets: &mut Assets, id: u32, need: Need) -> Result<(), Shortfall> {
        let key = self.tileset.key_of(id);
        if assets.table.get::<TileKind>(key).is_none() {
            assets.table.insert(key, TileKind { size: Vec2::ONE, ..Zeroable::zeroed() })?;
            self.wanted.push(Wanted { id, need, image: None, corner: UVec2::ZERO, size: UVec2::ZERO })?;
        }
        Ok(())
    }

    fn report_missing(&self, assets: &Assets, wanted: &Wanted<'_>) -> Result<(), Failed> {
        let (name, id) = (assets.text(self.tileset.name).unwrap_or_default(), wanted.id);
        let message =
            format_args!("this uses tile {id} of the tileset {name:?}, whose pictures have no such tile");
        match wanted.need {
            Need::Map(offset) => Err(self.map.fault(offset, message)),
            Need::Animation(offset) => Err(self.document.fault(offset, message)),
            Need::AllTiles => Ok(()),
        }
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

    /// Stores all of a wanted tile but its picture.
    fn read_tile<'d>(&mut self, job: &mut Job<'_, 'd>, place: usize) -> Result<(), Failed> {
        let (document, mut wanted) = (job.document, job.wanted[place]);
        let (mut kind, mut properties, mut shapes) =
            (TileKind { size: Vec2::ONE, ..Zeroable::zeroed() }, None, None);
        let [first, end] =
            [wanted.id, wanted.id + 1].map(|id| job.entries.partition_point(|entry| entry.id < id));
        for index in first..end {
            let Entry { offset, only_properties, .. } = job.entries[index];
            if only_properties {
                properties = Some(offset);
                continue;
            }
            let read_member = |key: Key<'d>, value: Value<'_, 'd>| {
                match key.text {
                    "type" | "class" => kind.class = kind.class.max(self.read_name(value)?),
                    "properties" => properties = Some(value.offset()),
                    "objectgroup" => value.object(|key, value| {
                        shapes = (key.text == "objects").then(|| value.offset()).or(shapes);
                        Ok(())
                    })?,
                    "animation" => kind.steps = self.read_steps(job, value)?,
                    "image" => wanted.image = read_image(value)?,
                    "x" => wanted.corner.x = read_pixels(value)?,
                    "y" => wanted.corner.y = read_pixels(value)?,
                    "width" => wanted.size.x = read_pixels(value)?,
                    "height" => wanted.size.y = read_pixels(value)?,
                    _ => {}
                }
                Ok(())
            };
            document.read_at(offset, |tile| tile.object(read_member))?;
        }
        kind.properties = self.read_properties(document, properties, Span::EMPTY)?;
        kind.solidity = Solidity::of(kind.properties(self.loading.assets));
        if let Some(offset) = shapes {
            kind.pieces = self.read_shapes(document, offset, kind.solidity.or(Solidity::SOLID))?;
        }
        job.wanted[place] = wanted;
        self.loading
            .assets
            .table
            .get_mut(job.tileset.key_of(wanted.id))
            .into_iter()
            .for_each(|record| *record = kind);
        Ok(())
    }

    fn read_steps(&mut self, job: &mut Job<'_, '_>, list: Value<'_, '_>) -> Result<Span<Step>, Failed> {
        let (document, mut end_ms) = (list.document(), 0u32);
        let steps = self.read_list(list, |frame| {
            let mut id = 0;
            frame.object(|key, value| match key.text {
                "tileid" => value.read_within(0..=Tile::NUMBER).map(|tile| id = tile),
                "duration" => value.read().map(|duration| end_ms = end_ms.saturating_add(duration)),
                _ => Ok(()),
            })?;
            Ok(Step { id, end_ms })
        });
        let (steps, offset) = steps?;
        for index in 0..steps.len() {
            let id = self.loading.assets.items(steps)[index].id;
            job.want(self.loading.assets, id, Need::Animation(offset)).map_err(full(document, offset))?;
        }
        Ok(steps)
    }

    /// Cuts a tile's collision shapes into pieces, as they are and with x and y swapped.
    fn read_shapes(
        &mut self,
        document: &Document<'_>,
        offset: usize,
        tile: Solidity,
    ) -> Result<[Span<Piece>; 2], Failed> {
        let mut shapes = Buffer::<Object>::new(self.scratch);
        document.read_at(offset, |list| {
            list.array(|shape| {
                shapes.push(self.read_object(shape, Object::blank())?.0).map_err(full(document, offset))
            })
        })?;
        let (assets, cutter) = (&mut *self.loading.assets, &mut self.cutter);
        let mut cut = |map: fn(Vec2) -> Vec2| {
            cutter.pieces.clear();
            for shape in shapes.iter() {
                let solidity = Solidity::of(shape.own_properties(assets)).or(tile);
                cutter.add_object(shape, assets.items(shape.points), solidity, map)?;
            }
            assets.table.stack.push_slice(&cutter.pieces)
        };
        cut(|point| point).and_then(|upright| Ok([upright, cut(Vec2::yx)?])).map_err(full(document, offset))
    }

    fn store_pictures(&mut self, job: &mut Job<'_, '_>) -> Result<(), Failed> {
        let shared = job.header.image;
        let written = |wanted: &Wanted<'_>| Name::new(shared.or(wanted.image).map_or("", |(path, _)| path));
        job.wanted.sort_unstable_by_key(|wanted| (written(wanted), wanted.id));
        let (job, mut result) = (&*job, Ok(()));
        for group in
            job.wanted.chunk_by(|a, b| written(a) == written(b)).take_while(|_| !job.document.stopped())
        {
            let Some((written, offset)) = shared.or(group[0].image) else {
                result = group
                    .iter()
                    .map(|wanted| job.report_missing(self.loading.assets, wanted))
                    .fold(result, Result::and);
                continue;
            };
            let path = self.find_file(job.document, offset, written, "picture", shared.map(|_| ".png"));
            let stored = path.and_then(|path| {
                self.loading.with_picture(self.asset, &path, |assets, picture| {
                    for wanted in group {
                        if !store_tile(assets, job, wanted, picture)? {
                            result = result.and(job.report_missing(assets, wanted));
                        }
                    }
                    Ok(())
                })
            });
            result = result.and(stored);
        }
        result
    }
}

/// Says whether the picture has such a tile.
fn store_tile(
    assets: &mut Assets,
    job: &Job<'_, '_>,
    wanted: &Wanted<'_>,
    picture: Picture<'_>,
) -> Result<bool, Shortfall> {
    let (header, whole) = (&job.header, UVec2::new(picture.width, picture.height));
    let (corner, size) = match (header.image, header.grid(whole)) {
        (Some(_), grid) if wanted.id >= grid.element_product() => return Ok(false),
        (Some(_), UVec2 { x: columns, .. }) => {
            let place = UVec2::new(wanted.id % columns, wanted.id / columns);
            (place * (header.tile_size + header.spacing) + header.margin, header.tile_size)
        }
        (None, _) if wanted.size.min_element() == 0 => (UVec2::ZERO, whole),
        (None, _) => (wanted.corner, wanted.size),
    };
    if (corner + size).cmpgt(whole).any() {
        return Ok(false);
    }
    let (key, frame) =
        (job.tileset.key_of(wanted.id), cut_out(assets, picture, corner, size, header.transparent)?);
    assets.table.insert(key, frame)?;
    let shapes = assets.table.get::<TileKind>(key).map_or(&[][..], |kind| assets.items(kind.pieces[0]));
    let all = shapes.iter().map(Piece::area).fold(Area::between(Vec2::ZERO, frame.size()), Area::union);
    if let Some(kind) = assets.table.get_mut::<TileKind>(key) {
        (kind.size, kind.overhang) = (frame.size(), (all.max - frame.size()).max(-all.min).max_element());
    }
    Ok(true)
}

/// Stores part of a picture, with any pixels of the `transparent` colour made clear.
pub(super) fn cut_out(
    assets: &mut Assets,
    picture: Picture<'_>,
    corner: UVec2,
    size: UVec2,
    transparent: Option<Color>,
) -> Result<Frame, Shortfall> {
    let width = picture.width as usize;
    let first = corner.y as usize * width + corner.x as usize;
    assets.store_pixels(size.to_array().map(|side| side as u16), |x, y| {
        match picture.at(first + y * width + x) {
            pixel if Some(pixel) == transparent => Color::CLEAR,
            pixel => pixel,
        }
    })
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

fn read_image<'d>(value: Value<'_, 'd>) -> Result<Option<Image<'d>>, Failed> {
    let offset = value.offset();
    Ok(Some((value.string()?, offset)).filter(|(path, _)| !path.is_empty()))
}

fn read_pixels(value: Value<'_, '_>) -> Result<u32, Failed> {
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
