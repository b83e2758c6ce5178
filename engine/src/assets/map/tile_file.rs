//! Reads what a tileset says of one tile: its properties, its animation and its collision shapes.

use super::file::{Reader, full};
use super::tile::Step;
use super::tileset::{Entry, Job, Need, read_image, read_pixels};
use super::{Object, Piece, Solidity, Tile, TileKind};
use crate::json::{Document, Failed, Key, Value};
use crate::memory::{Buffer, Span};
use bytemuck::Zeroable;
use glam::{Vec2, Vec2Swizzles};

impl Reader<'_, '_, '_> {
    /// Stores all of a wanted tile but its picture.
    pub(super) fn read_tile<'d>(&mut self, job: &mut Job<'_, 'd>, place: usize) -> Result<(), Failed> {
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
}
