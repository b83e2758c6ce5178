//! Reports how much less memory sheets take in the engine, with every frame loaded, than as RGBA pages.

use brimful_benches::Sheets;
use clap::Parser;
use std::error::Error;
use std::path::{Path, PathBuf};

/// Compares the sprite memory of the samples' sheets, and of any others, with that of their RGBA pages.
#[derive(Parser)]
struct Options {
    /// Folders of sheets. Each folder in or below them that has JSON files is one row.
    folders: Vec<PathBuf>,
}

fn report(title: &str, folders: &[PathBuf]) -> Result<(), Box<dyn Error>> {
    let mut found = Vec::new();
    for folder in folders {
        Sheets::find(folder, &mut found).map_err(|error| format!("{}: {error}", folder.display()))?;
    }
    println!("| {title} | RGBA pages | Trimmed | Indexed | Pages over trimmed | Pages over indexed |");
    println!("|---|--:|--:|--:|--:|--:|");
    let mut logarithms = [0.0; 2];
    for sheets in &found {
        let height = |indexed| sheets.boot(indexed).map(|game| game.engine.assets().marks().sprites.bytes());
        let (pages, loaded) = (sheets.page_bytes(), [height(false)?, height(true)?]);
        let ratios = loaded.map(|bytes| pages as f64 / bytes as f64);
        logarithms = [0, 1].map(|column| logarithms[column] + ratios[column].ln());
        let name = sheets.name();
        println!(
            "| {name} | {pages} | {} | {} | {:.2}x | {:.2}x |",
            loaded[0], loaded[1], ratios[0], ratios[1]
        );
    }
    let [trimmed, indexed] = logarithms.map(|sum| (sum / found.len() as f64).exp());
    println!("| Geometric mean | | | | {trimmed:.2}x | {indexed:.2}x |\n");
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let Options { folders } = Options::parse();
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../assets");
    report("The samples' sheets", &["platformer", "shooter"].map(|game| assets.join(game).join("sprites")))?;
    folders.into_iter().try_for_each(|folder| report(&folder.display().to_string(), &[folder]))
}
