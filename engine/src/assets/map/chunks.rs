//! Reads a layer's cells, which a file gives whole or in chunks, and stores them a band of rows at a time.

use super::decode::{DataError, Decoder};
use super::file::{Reader, Use, full, note_use};
use super::layer_file::LayerDraft;
use super::{BLOCK_SIDE, MAX_CELLS, MAX_SIDE, Tile};
use crate::json::{Document, Failed, Shape, Value};
use crate::memory::Buffer;
use glam::IVec2;
use xxhash_rust::xxh64::xxh64;

/// The cells of a whole layer or of one chunk.
#[derive(Clone, Copy, Default)]
pub(super) struct Chunk<'s> {
    corner: IVec2,
    size: IVec2,
    /// Where its data is, and the text if that is base64.
    data: Option<(usize, Option<&'s str>)>,
}

impl<'s> Chunk<'s> {
    pub fn read_member(&mut self, key: &str, value: Value<'_, 's>) -> Result<(), Failed> {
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
