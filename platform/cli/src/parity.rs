//! `brimful parity`.

use crate::run::{self, Pace};
use crate::script::{self, Script};
use crate::{Program, output, window};
use anyhow::{Result, bail};
use brimful_desktop::RendererChoice;
use brimful_desktop::parity::Comparer;
use brimful_engine::platform::{Color, Platform};
use brimful_host::SoftwareRenderer;
use std::path::Path;

/// How long a run lasts when neither `--ticks` nor `--replay` says.
const DEFAULT_TICKS: u64 = 600;

pub fn run(program: &Program, arguments: &script::Arguments, every: u32, diff: Option<&Path>) -> Result<()> {
    let mut content = program.open(arguments.game.game.as_deref())?;
    let replay = arguments.read_replay(&content)?;
    let mut script = Script::new(arguments, &replay, &mut content.config)?;
    script.ticks.get_or_insert(DEFAULT_TICKS);
    let mut engine = content.start()?;
    let mut desktop = window::open(&content, |options| {
        (options.visible, options.paced, options.renderer) = (false, false, RendererChoice::OpenGl);
    })?;
    let (mut software, mut comparer) =
        (SoftwareRenderer::new(content.config.screen), Comparer::new(content.config.screen));

    let (pace, mut frames) = (Pace::Every(every), 0u64);
    let played = run::play(&mut engine, &mut desktop, &mut script, pace, |desktop, list, tick| {
        frames += 1;
        software.draw(list);
        desktop.present(list);
        let Some(mismatch) = comparer.compare(list, software.pixels(), desktop) else { return Ok(()) };
        if let Some(folder) = diff {
            save_diff(folder, list.width, software.pixels(), comparer.desktop_pixels())?;
        }
        bail!("the renderers differ after tick {tick}: {mismatch}")
    });
    script.finish()?;
    played?;
    run::verdict(&engine, true)?;
    output::print(&format!(
        "{frames} frames match between the software rasteriser and {}\n",
        desktop.renderer_name()
    ))
}

/// Both pictures, and one with the pixels that differ in magenta over a dim copy.
fn save_diff(folder: &Path, width: u16, software: &[Color], desktop: &[Color]) -> Result<()> {
    let mark = |(&a, &b): (&Color, &Color)| {
        if a == b { a.tinted(Color::hex(0x404040)) } else { Color::hex(0xff00ff) }
    };
    let difference: Vec<_> = software.iter().zip(desktop).map(mark).collect();
    let pictures = [("framebuffer.png", software), ("desktop.png", desktop), ("difference.png", &difference)];
    pictures
        .into_iter()
        .try_for_each(|(name, pixels)| output::save_picture(&folder.join(name), width, pixels))
}
