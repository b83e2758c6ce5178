//! Kerning from an outline font's `GPOS` table or, where that has none, from its older `kern` table.

use bytemuck::{Pod, Zeroable};
use ttf_parser::gpos::{PairAdjustment, PositioningSubtable};
use ttf_parser::opentype_layout::{LayoutTable, LookupSubtable, Script};
use ttf_parser::{Face, GlyphId, Tag, kern};

/// The most that is read of any one list in a font, which bounds the work that a damaged one can cause.
const MAX_LISTED: usize = 128;

/// A part of `GPOS` that adjusts pairs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PairTable {
    /// From the start of `GPOS`.
    offset: u32,
    /// Only the first table of a lookup that has a pair applies.
    lookup: u16,
    /// The lookup's type, which says how to read the table.
    kind: u8,
    /// 1 if the lookup belongs to the font's main script, whose lookups add up. Other scripts may repeat its
    /// pairs, so theirs only apply to a pair that is not yet kerned.
    is_main: u8,
}

pub(super) type PairTables = heapless::Vec<PairTable, MAX_LISTED>;

/// A subtable that has not been parsed.
struct Unparsed<'a> {
    data: &'a [u8],
    kind: u16,
}

impl<'a> LookupSubtable<'a> for Unparsed<'a> {
    fn parse(data: &'a [u8], kind: u16) -> Option<Self> {
        matches!(PositioningSubtable::parse(data, kind)?, PositioningSubtable::Pair(_))
            .then_some(Self { data, kind })
    }
}

/// The pair tables of every script's `kern` feature, those of the main script first.
pub(super) fn pair_tables(face: &Face<'_>, gpos_bytes: usize) -> PairTables {
    let (mut tables, mut seen) = (heapless::Vec::new(), heapless::Vec::<u16, MAX_LISTED>::new());
    let Some(layout) = face.tables().gpos else { return tables };
    let main = [b"latn", b"DFLT"].into_iter().find_map(|tag| layout.scripts.find(Tag::from_bytes(tag)));
    let others = layout.scripts.into_iter().take(MAX_LISTED).map(|script| (script, 0));
    for (script, is_main) in main.map(|script| (script, 1)).into_iter().chain(others) {
        for lookup in kerning_lookups(layout, script) {
            if seen.contains(&lookup) || seen.push(lookup).is_err() {
                continue;
            }
            let subtables = layout.lookups.get(lookup).into_iter().flat_map(|lookup| {
                (0..lookup.subtables.len())
                    .take(MAX_LISTED)
                    .filter_map(move |index| lookup.subtables.get(index))
            });
            // A subtable's data runs on to the end of `GPOS`.
            let found = subtables.map(|Unparsed { data, kind }| PairTable {
                offset: (gpos_bytes - data.len()) as u32,
                lookup,
                kind: kind as u8,
                is_main,
            });
            tables.extend(found.take(MAX_LISTED - tables.len()));
        }
    }
    tables
}

fn kerning_lookups(layout: LayoutTable<'_>, script: Script<'_>) -> impl Iterator<Item = u16> {
    let language = script.default_language.or_else(|| script.languages.get(0));
    let features = language.into_iter().flat_map(|language| language.feature_indices).take(MAX_LISTED);
    features
        .filter_map(move |index| layout.features.get(index))
        .filter(|feature| feature.tag == Tag::from_bytes(b"kern"))
        .flat_map(|feature| feature.lookup_indices)
        .take(MAX_LISTED)
}

pub(super) fn from_gpos(gpos: &[u8], tables: &[PairTable], pair: [GlyphId; 2]) -> i16 {
    tables.chunk_by(|a, b| a.lookup == b.lookup).fold(0, |total, lookup| match lookup[0].is_main {
        0 if total != 0 => total,
        _ => total.saturating_add(lookup.iter().find_map(|table| adjustment(gpos, table, pair)).unwrap_or(0)),
    })
}

fn adjustment(gpos: &[u8], table: &PairTable, [left, right]: [GlyphId; 2]) -> Option<i16> {
    let PositioningSubtable::Pair(pairs) =
        PositioningSubtable::parse(gpos.get(table.offset as usize..)?, table.kind.into())?
    else {
        return None;
    };
    let index = pairs.coverage().get(left)?;
    let (first, second) = match pairs {
        PairAdjustment::Format1 { sets, .. } => sets.get(index)?.get(right)?,
        PairAdjustment::Format2 { classes, matrix, .. } => {
            matrix.get((classes.0.get(left), classes.1.get(right)))?
        }
    };
    Some(first.x_advance.saturating_add(second.x_placement))
}

pub(super) fn from_kern(kern: &[u8], [left, right]: [GlyphId; 2]) -> i16 {
    let tables = kern::Table::parse(kern).into_iter().flat_map(|kern| kern.subtables).take(MAX_LISTED);
    tables
        .filter(|table| table.horizontal && !table.variable && !table.has_cross_stream)
        .filter_map(|table| table.glyphs_kerning(left, right))
        .fold(0, i16::saturating_add)
}
