//! `brimful view`: one asset file, loaded and drawn by the engine in a game made up around it.

mod font;
mod gallery;
mod map;
mod picture;
mod sheet;
mod sound;
mod subject;

use anyhow::Result;
use brimful_engine::Color;
use brimful_engine::assets::AssetKind;
use gallery::Gallery;
use std::path::PathBuf;
use subject::Subject;

#[derive(clap::Args)]
pub struct Arguments {
    /// A picture, sheet, animation file, map, font, list of fonts or sound
    file: PathBuf,
    /// Write to this folder, with an index.json, instead of opening a window
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The colour behind it
    #[arg(long, value_name = "#rrggbb", value_parser = parse_color, default_value = "#000000")]
    background: Color,
    /// Draw only a map's tile layers
    #[arg(long)]
    tiles_only: bool,
    /// What to write in a font
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
}

fn parse_color(text: &str) -> Result<Color, &'static str> {
    Color::parse(text).ok_or("expected a colour such as '#336699'")
}

/// The two ways to view one kind of file.
struct Viewer {
    write: fn(&Subject<'_>, &mut Gallery) -> Result<()>,
    show: fn(&Subject<'_>) -> Result<()>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let subject = Subject::open(arguments)?;
    let viewer = match subject.kind {
        AssetKind::Sheet | AssetKind::Animations => sheet::VIEWER,
        AssetKind::Map => map::VIEWER,
        AssetKind::Font => font::VIEWER,
        AssetKind::Sound => sound::VIEWER,
        _ => picture::VIEWER,
    };
    let Some(folder) = &arguments.out else { return (viewer.show)(&subject) };
    let mut gallery = Gallery::new(folder);
    (viewer.write)(&subject, &mut gallery)?;
    gallery.finish()
}
