//! The folder that `view --out` writes: numbered files, and an index of their names.

use crate::output;
use anyhow::{Context, Result};
use brimful_engine::Color;
use brimful_host::{AtomicFile, encode_png};
use serde_json::{Value, json};
use std::io::Write;
use std::path::{Path, PathBuf};

/// How much of a name goes into its file's name.
const MAX_STEM_CHARS: usize = 48;

pub struct Gallery {
    folder: PathBuf,
    index: Vec<Value>,
}

impl Gallery {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), index: Vec::new() }
    }

    /// Lists `name`, and gives the path to write it to. A name can be anything, so the file gets a number and
    /// only the plain letters of it.
    pub fn add(&mut self, name: &str, ending: &str) -> PathBuf {
        let stem = name
            .strip_suffix(ending)
            .map_or(name, |stem| stem.trim_end_matches('.'))
            .chars()
            .take(MAX_STEM_CHARS);
        let stem: String = stem.map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect();
        let file = format!("{:04}-{stem}.{ending}", self.index.len());
        self.index.push(json!({"name": name, "file": file}));
        self.folder.join(file)
    }

    pub fn add_picture(&mut self, name: &str, width: u32, pixels: &[Color]) -> Result<()> {
        let path = self.add(name, "png");
        let written = AtomicFile::create(&path).and_then(|mut file| {
            file.write_all(&encode_png(width, pixels))?;
            file.commit_unsynced()
        });
        written.with_context(|| output::cannot_write(&path))
    }

    pub fn finish(self) -> Result<()> {
        output::save(&self.folder.join("index.json"), format!("{:#}\n", Value::Array(self.index)).as_bytes())
    }
}
