//! Folders of real sprite sheets, and games that load them.

use brimful_host::{Console, GameFiles};
use serde_json::json;
use std::fs;
use std::path::{Path, PathBuf};

/// The sheets in one folder.
pub struct Sheets {
    folder: PathBuf,
    /// Names and contents.
    files: Vec<(String, Vec<u8>)>,
}

impl Sheets {
    /// Adds each folder that has JSON files, in or below `folder`.
    pub fn find(folder: &Path, found: &mut Vec<Self>) -> std::io::Result<()> {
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
    pub fn page_bytes(&self) -> usize {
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

    /// The name of their folder, or of the game that it is in.
    pub fn name(&self) -> String {
        self.folder.iter().rfind(|part| *part != "sprites").unwrap_or_default().display().to_string()
    }

    /// The id of each.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.ending_in(".json").map(|(sheet, _)| sheet)
    }

    /// A game of 1280x720 that has loaded them all.
    pub fn boot(&self, indexed: bool) -> Result<Console, String> {
        let memory = json!({"sprites": 2 * self.page_bytes(), "scene": "16 MiB", "scratch": "16 MiB"});
        let screen = json!({"width": 1280, "height": 720});
        let config = json!({"start": "main", "screen": screen, "indexed": indexed, "memory": memory});
        let scene =
            json!({"preload": Vec::from_iter(self.ids().map(|sheet| format!("sprites/{sheet}.json")))});
        let game = [("game.json", config), ("scenes/main.json", scene)]
            .map(|(path, json)| (path.into(), json.to_string().into()));
        let sheets = self.files.iter().map(|(name, bytes)| (format!("sprites/{name}"), bytes.clone()));
        Console::boot(GameFiles::in_memory(sheets.chain(game)), |_| {})
            .map_err(|faults| format!("{}: {faults}", self.folder.display()))
    }
}
