//! Reports how much less memory sheets take in the engine, with every frame loaded, than as RGBA pages.

use brimful_host::{Console, GameFiles};
use clap::Parser;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

/// Compares the sprite memory of the samples' sheets, and of any others, with that of their RGBA pages.
#[derive(Parser)]
struct Options {
    /// Folders of sheets. Each folder in or below them that has JSON files is one row.
    folders: Vec<PathBuf>,
}

/// The sheets in one folder.
struct Sheets {
    folder: PathBuf,
    /// Names and contents.
    files: Vec<(String, Vec<u8>)>,
}

impl Sheets {
    fn find(folder: &Path, found: &mut Vec<Self>) -> std::io::Result<()> {
        let mut paths =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
        paths.sort();
        let mut sheets = Self { folder: folder.into(), files: Vec::new() };
        for path in paths {
            if path.is_dir() {
                Self::find(&path, found)?;
            } else {
                sheets
                    .files
                    .push((path.file_name().unwrap_or_default().display().to_string(), fs::read(&path)?));
            }
        }
        if sheets.ending_in(".json").next().is_some() {
            found.push(sheets);
        }
        Ok(())
    }

    /// The files with this ending, by their names without it.
    fn ending_in(&self, ending: &str) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().filter_map(move |(name, bytes)| Some((name.strip_suffix(ending)?, &bytes[..])))
    }

    /// The size as RGBA of the pictures that a sheet names or shares its name with.
    fn page_bytes(&self) -> usize {
        let is_page = |page: &str| {
            let names = |text: &[u8]| String::from_utf8_lossy(text).contains(&format!("{page}.png"));
            self.ending_in(".json").any(|(sheet, text)| sheet == page || names(text))
        };
        // A PNG's width and height are its fifth and sixth words.
        let area = |png: &[u8]| -> usize {
            png.as_chunks().0.iter().skip(4).take(2).map(|&side| u32::from_be_bytes(side) as usize).product()
        };
        self.ending_in(".png").filter(|(page, _)| is_page(page)).map(|(_, png)| 4 * area(png)).sum()
    }

    /// The height of the sprite stack in a game that loads them all.
    fn loaded_bytes(&self, indexed: bool) -> Result<usize, String> {
        let preload: Vec<_> =
            self.ending_in(".json").map(|(sheet, _)| format!("sprites/{sheet}.json")).collect();
        let memory =
            format!(r#"{{"sprites": {}, "scene": "16 MiB", "scratch": "16 MiB"}}"#, 2 * self.page_bytes());
        let config = format!(r#"{{"start": "main", "indexed": {indexed}, "memory": {memory}}}"#);
        let scene = format!(r#"{{"preload": {preload:?}}}"#);
        let game = [("game.json".into(), config.into()), ("scenes/main.json".into(), scene.into())];
        let sheets = self.files.iter().map(|(name, bytes)| (format!("sprites/{name}"), bytes.clone()));
        let console = Console::boot(GameFiles::in_memory(sheets.chain(game)), |_| {});
        let console = console.map_err(|faults| format!("{}: {faults}", self.folder.display()))?;
        Ok(console.engine.assets().marks().sprites.bytes())
    }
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
        let (pages, loaded) =
            (sheets.page_bytes(), [sheets.loaded_bytes(false)?, sheets.loaded_bytes(true)?]);
        let ratios = loaded.map(|bytes| pages as f64 / bytes as f64);
        logarithms = [0, 1].map(|column| logarithms[column] + ratios[column].ln());
        let name = sheets.folder.iter().rfind(|part| *part != "sprites").unwrap_or_default().display();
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
