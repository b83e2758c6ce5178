//! `brimful new`.

mod folder;
mod source;
mod template;

use crate::output;
use anyhow::{Context, Result};
use source::Source;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder that is empty or does not exist yet. Its name is the game's title
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Add a crate, with a component, a system and a test
    #[arg(long)]
    rust: bool,
    /// Where the crate gets Brimful: a git URL, a checkout, or a folder of unpacked packages [default: where this
    /// command came from]
    #[arg(long, value_name = "URL|PATH", requires = "rust")]
    engine: Option<PathBuf>,
}

pub fn run(Arguments { folder, rust, engine }: &Arguments) -> Result<()> {
    let cannot = || format!("cannot make a game in {}", folder.display());
    let whole_path = folder.canonicalize().or_else(|_| std::path::absolute(folder)).with_context(cannot)?;
    let title = whole_path.file_name().unwrap_or_default().to_string_lossy();
    let source =
        rust.then(|| engine.as_deref().map_or_else(Source::of_this_command, Source::named)).transpose()?;
    folder::fill(&whole_path, &template::files(&title, source.as_ref())?).with_context(cannot)?;

    let next = match source {
        Some(source) => {
            format!("Its crate gets Brimful from {source}.\nIn that folder, `cargo run` plays it.")
        }
        None => "In that folder, `brimful play .` plays it.".into(),
    };
    output::print(&format!("Made a game in {}\n{next} README.md there says more.\n", folder.display()))
}
