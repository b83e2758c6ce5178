//! A survey as text.

use super::amount;
use super::fit::{Basis, CONTENT_HEADROOM_PERCENT, Change};
use super::survey::{Owners, Survey};
use brimful_engine::assets::Savings;
use brimful_engine::memory::{Bytes, Limit, Region};

/// How many of a region's owners are named.
const OWNERS_SHOWN: usize = 3;

/// A titled table, whose columns from the second up to `numbers_end` are aligned right.
fn table(title: &str, numbers_end: usize, rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths = Vec::from_iter((0..rows[0].len()).map(width));
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            match (1..numbers_end).contains(&column) {
                true => format!("  {cell:>width$}"),
                false => format!("  {cell:<width$}"),
            }
        });
        String::from_iter(cells).trim_end().to_owned() + "\n"
    };
    format!("{title}\n{}\n", String::from_iter(rows.iter().map(line)))
}

fn heading(cells: &[&str]) -> Vec<Vec<String>> {
    vec![cells.iter().map(|&cell| cell.to_owned()).collect()]
}

fn largest(owners: &Owners) -> String {
    Vec::from_iter(owners.iter().take(OWNERS_SHOWN).map(|(name, bytes)| format!("{name} {}", Bytes(*bytes))))
        .join(", ")
}

pub fn scenes(survey: &Survey) -> String {
    let tables = survey.scenes.iter().map(|(id, scene)| {
        let mut rows = heading(&["region", "capacity", "peak", "largest owners"]);
        rows.extend(survey.region_lines().map(|(region, line)| {
            let peak = Bytes(scene.peaks.get(&line.limit).copied().unwrap_or(0));
            vec![
                region.name().into(),
                Bytes(line.capacity).to_string(),
                peak.to_string(),
                largest(&survey.owners(id, region)),
            ]
        }));
        table(&format!("Scene {id:?}{}", if scene.played { "" } else { " (loaded, not played)" }), 3, &rows)
    });
    tables.collect()
}

pub fn regions(survey: &Survey) -> String {
    let row = |name: &str, capacity: usize, peak: usize| {
        let share = (peak * 100).checked_div(capacity).map_or(String::new(), |percent| format!("{percent}%"));
        vec![name.into(), Bytes(capacity).to_string(), Bytes(peak).to_string(), share]
    };
    let mut rows = heading(&["region", "capacity", "peak", "used", "in scene", "largest owners"]);
    let mut saved = String::new();
    for (region, line) in survey.region_lines() {
        let scene = if line.peak > 0 { line.scene } else { "" };
        rows.push(
            [
                row(region.name(), line.capacity, line.peak),
                vec![scene.into(), largest(&survey.owners(scene, region))],
            ]
            .concat(),
        );
        if let Some(scene) = survey.scenes.get(scene).filter(|_| region == Region::Sprites) {
            let Savings { trimmed_bytes, shared_bytes, indexed_bytes } = scene.savings;
            let [trimmed, shared, indexed] = [trimmed_bytes, shared_bytes, indexed_bytes].map(Bytes);
            saved = format!(
                "In {:?}, trimming saved {trimmed} of sprites, sharing {shared} and indexing {indexed}.\n\n",
                line.scene
            );
        }
    }
    let (capacity, peak) = survey.totals();
    let device = survey.device_bytes.map(|bytes| format!("`memory.total` is {}", Bytes(bytes)));
    rows.push([row("total", capacity, peak), vec![String::new(), device.unwrap_or_default()]].concat());
    let ticks: usize = survey.runs.iter().map(|run| run.samples.len().saturating_sub(1)).sum();
    table(
        &format!("Whole game (scenes: {}, runs: {}, ticks: {ticks})", survey.scenes.len(), survey.runs.len()),
        4,
        &rows,
    ) + &saved
}

pub fn pools(survey: &Survey) -> String {
    let mut rows = heading(&["key", "capacity", "peak", "each", "in scene"]);
    rows.extend(survey.lines().filter(|line| line.peak > 0).filter_map(|line| {
        let each = Bytes(*survey.item_bytes.get(&line.limit)?);
        Some(vec![
            line.limit.to_string(),
            line.capacity.to_string(),
            line.peak.to_string(),
            each.to_string(),
            line.scene.into(),
        ])
    }));
    table("Pools in use", 4, &rows)
}

pub fn changes(survey: &Survey, changes: &[Change], headroom_percent: u16) -> String {
    let mut rows = heading(&["key", "was", "measured", "now", "depends on"]);
    let is_worth_a_row =
        |change: &&Change| change.need > 0 || !matches!(change.limit, Limit::Component(_) | Limit::Events(_));
    rows.extend(changes.iter().filter(is_worth_a_row).map(|change| {
        let basis = match change.basis {
            Basis::Content => "content (exact)",
            Basis::Play => "the play seen",
            Basis::Kept => "play; not shrunk",
        };
        let [was, measured, now] =
            [change.before, change.need, change.after].map(|number| amount(change.limit, number));
        vec![change.limit.to_string(), was, measured, now, basis.into()]
    }));
    let title = format!(
        "Written to game.json, with {CONTENT_HEADROOM_PERCENT}% headroom on content and {headroom_percent}% on play"
    );
    let unplayed = Vec::from_iter(survey.unplayed().iter().map(|id| format!("{id:?}"))).join(", ");
    let advice = format!(
        "No replay reaches {unplayed}, so nothing that depends on play was shrunk. Record one into replays/, or add --bot 1.\n"
    );
    table(&title, 4, &rows) + if unplayed.is_empty() { "" } else { &advice }
}
