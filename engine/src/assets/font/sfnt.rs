//! Loads a TrueType or OpenType file. Only the tables that drawing needs are read, straight into the scene
//! region, so the file never passes through scratch.

use super::Metrics;
use super::kerning::{self, PairTables};
use super::outline::{OutlineFont, Tables};
use crate::assets::{AssetId, Loading};
use crate::json::Failed;
use crate::memory::{Arena, Span, Stack};
use bytemuck::Zeroable;
use ttf_parser::{Face, PlatformId, RawFace, RawFaceTables, Tag, cmap, head::IndexToLocationFormat};
use xxhash_rust::xxh64::xxh64;

/// Enough of a file's start to hold its directory of tables.
const DIRECTORY_BYTES: u64 = 4096;

const KEPT: [&[u8; 4]; 11] =
    [b"head", b"hhea", b"maxp", b"OS/2", b"cmap", b"hmtx", b"loca", b"glyf", b"CFF ", b"kern", b"GPOS"];

impl Loading<'_> {
    pub(super) fn load_outline_font(
        &mut self,
        font: AssetId,
        path: &str,
        scratch: &Arena,
    ) -> Result<(), Failed> {
        let [head, hhea, maxp, os2, cmap, hmtx, loca, glyf, cff, kern, gpos] =
            self.read_tables(font, path, scratch)?;
        let tables = Tables { cmap, hmtx, loca, glyf, cff, kern, gpos };
        let (mut record, pair_tables) = describe(&self.assets.table.stack, [head, hhea, maxp, os2], tables)
            .map_err(|cause| self.unreadable(path, cause))?;
        record
            .index(&pair_tables, &mut self.assets.table.stack)
            .map_err(|short| self.shortfall(font, short))?;
        self.store(font, record)
    }

    /// The tables of [`KEPT`]. One that the file lacks is empty.
    fn read_tables(
        &mut self,
        font: AssetId,
        path: &str,
        scratch: &Arena,
    ) -> Result<[Span<u8>; KEPT.len()], Failed> {
        let length = self.files.size(path).map_err(|error| self.unreadable(path, error))?;
        let start = scratch.alloc_slice(length.min(DIRECTORY_BYTES) as usize, 0);
        let start = start.map_err(|short| self.shortfall(font, short))?;
        self.files.read(path, 0, start).map_err(|error| self.unreadable(path, error))?;
        let directory = RawFace::parse(start, 0).map_err(|_| match start.first_chunk() {
            Some(b"wOFF" | b"wOF2") => {
                self.unreadable(path, "it is a WOFF web font: use the .ttf or .otf that it was made from")
            }
            _ => self.unreadable(path, "it is not a TrueType or OpenType font"),
        })?;
        let records = KEPT
            .map(|tag| directory.table_records.into_iter().find(|record| record.tag == Tag::from_bytes(tag)));
        let mut total = 0usize;
        for record in records.iter().flatten() {
            if u64::from(record.offset) + u64::from(record.length) > length {
                return Err(
                    self.unreadable(path, format_args!("it is cut short, in its `{}` table", record.tag))
                );
            }
            total = total.saturating_add(record.length as usize);
        }
        let room =
            self.assets.table.stack.push_zeroed::<u8>(total).map_err(|short| self.shortfall(font, short))?;
        let (mut tables, mut next) = ([Span::EMPTY; KEPT.len()], room.offset() as usize);
        for (table, record) in tables.iter_mut().zip(records) {
            let Some(record) = record else { continue };
            *table = Span::new(next, record.length as usize);
            next += table.len();
            let read = self.files.read(path, record.offset.into(), self.assets.table.stack.get_mut(*table));
            read.map_err(|error| self.unreadable(path, error))?;
        }
        Ok(tables)
    }
}

fn describe(
    stack: &Stack,
    [head, hhea, maxp, os2]: [Span<u8>; 4],
    tables: Tables,
) -> Result<(OutlineFont, PairTables), &'static str> {
    let present = |table: Span<u8>| (!table.is_empty()).then(|| stack.get(table));
    let face = Face::from_raw_tables(RawFaceTables {
        head: stack.get(head),
        hhea: stack.get(hhea),
        maxp: stack.get(maxp),
        os2: present(os2),
        cmap: present(tables.cmap),
        hmtx: present(tables.hmtx),
        loca: present(tables.loca),
        glyf: present(tables.glyf),
        cff: present(tables.cff),
        gpos: present(tables.gpos),
        ..RawFaceTables::default()
    })
    .map_err(|_| "its `head`, `hhea` or `maxp` table is missing or damaged")?;
    let parsed = face.tables();
    if tables.glyf.is_empty() && tables.cff.is_empty() {
        return Err(
            "it has no TrueType or CFF outlines: export a static .ttf or .otf, not a bitmap or CFF2 font",
        );
    }
    if parsed.hmtx.is_none() || (parsed.glyf.is_none() && parsed.cff.is_none()) {
        return Err("its outlines or their widths are damaged");
    }
    let maps = parsed.cmap.into_iter().flat_map(|cmap| cmap.subtables).enumerate();
    let (_, character_map) = maps
        .filter_map(|(index, map)| Some((rank(&map)?, index as u16)))
        .min()
        .ok_or("it has no Unicode character map")?;

    let [em, ascender, descender, gap] = [
        face.units_per_em().into(),
        face.ascender().into(),
        face.descender().into(),
        f32::from(face.line_gap().max(0)),
    ];
    // Some fonts give the descender as a positive depth.
    let height: f32 = ascender + f32::abs(descender);
    let (ascender, height) = if ascender > 0.0 { (ascender, height) } else { (em, em * 1.25) };
    let bounds = face.global_bounding_box();
    let edges = [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max].map(i16::unsigned_abs);
    let advances = parsed.hmtx.into_iter().flat_map(|hmtx| hmtx.metrics).map(|metric| metric.advance);
    let outlines = [tables.loca, tables.glyf, tables.cff];
    let font = OutlineFont {
        metrics: Metrics {
            identity: outlines
                .into_iter()
                .fold(face.units_per_em().into(), |hash, table| xxh64(stack.get(table), hash)),
            em,
            ascent: ascender + gap / 2.0,
            line_height: height + gap,
            reach: advances.chain(edges).map(f32::from).fold(em, f32::max),
        },
        tables,
        glyph_count: face.number_of_glyphs(),
        metric_count: parsed.hhea.number_of_metrics,
        character_map,
        long_offsets: (parsed.head.index_to_location_format == IndexToLocationFormat::Long).into(),
        ..OutlineFont::zeroed()
    };
    Ok((font, kerning::pair_tables(&face, tables.gpos.len())))
}

/// How good a character map is, from 0 for the best.
fn rank(map: &cmap::Subtable<'_>) -> Option<u8> {
    match map.format {
        cmap::Format::UnicodeVariationSequences(_) => None,
        cmap::Format::SegmentedCoverage(_) if map.is_unicode() => Some(0),
        _ if map.is_unicode() => Some(1),
        _ if (map.platform_id, map.encoding_id) == (PlatformId::Windows, 0) => Some(2),
        _ => None,
    }
}
