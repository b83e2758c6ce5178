//! The memory that each sample reserves and uses, and that one large scene takes.

use super::loading::{INSTANCES, game_of_instances};
use crate::games::{program, run, time_load};
use brimful_engine::memory::{Bytes, Region};
use serde_json::Value;
use std::path::Path;

const REPLAY: &str = "replays/complete.replay";

/// The peak and the capacity of each region.
type Column = Vec<[usize; 2]>;

fn sample(folder: &Path) -> Column {
    let output = tempfile::tempdir().expect("a temporary folder");
    let path = output.path().join("report.json");
    run(program("brimful")
        .arg("play")
        .arg(folder)
        .args(["--target", "framebuffer", "--replay", REPLAY, "--report"])
        .arg(&path));
    let report: Value = serde_json::from_slice(&std::fs::read(path).expect("a report")).expect("JSON");
    let bytes =
        |region: Region, key| report["memory"]["regions"][region.name()][key].as_u64().expect("a size");
    Region::ALL.map(|region| ["peak", "capacity"].map(|key| bytes(region, key) as usize)).into()
}

fn large_scene() -> Column {
    let mut column = Column::new();
    time_load(&mut game_of_instances(INSTANCES), "full", |console| {
        console.draw();
        column.extend(console.engine.regions().map(|usage| [usage.peak, usage.capacity]));
    });
    column
}

/// A Markdown table of each region's peak and capacity: over each sample's whole replay, and for a scene of
/// 10,000 sprites with the default budget for so many.
pub fn budgets() -> String {
    let assets = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../assets")).expect("the samples");
    let samples = assets.flatten().filter(|folder| folder.path().join(REPLAY).exists());
    let mut columns = Vec::from_iter(
        samples.map(|folder| (folder.file_name().display().to_string(), sample(&folder.path()))),
    );
    columns.sort();
    columns.push(("10,000 instances".into(), large_scene()));

    let line = |first: &str, cell: &dyn Fn(&str, &Column) -> String| {
        format!(
            "| {first} | {} |\n",
            Vec::from_iter(columns.iter().map(|(name, column)| cell(name, column))).join(" | ")
        )
    };
    let sizes = |[peak, capacity]: [usize; 2]| format!("{} of {}", Bytes(peak), Bytes(capacity));
    let mut table = line("Region", &|name, _| name.into()) + &line("---", &|_, _| "--:".into());
    for (index, region) in Region::ALL.into_iter().enumerate() {
        table += &line(region.name(), &|_, column| sizes(column[index]));
    }
    table + &line("total", &|_, column| sizes([0, 1].map(|part| column.iter().map(|pair| pair[part]).sum())))
}
