//! Writing what a command makes.

use anyhow::{Context, Result};
use brimful_engine::platform::Color;
use std::io::{ErrorKind, Write};
use std::path::Path;

/// Writes to standard output. A reader that has stopped, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => Ok(()),
    }
}

pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    brimful_host::write_atomically(path, bytes).with_context(|| cannot_write(path))
}

pub fn save_picture(path: &Path, width: u16, pixels: &[Color]) -> Result<()> {
    save(path, &brimful_host::encode_png(width.into(), pixels))
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
