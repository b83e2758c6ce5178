//! `brimful pack`.

use crate::command::GameArgument;
use crate::{Program, check, output};
use anyhow::{Result, bail};
use brimful_engine::memory::Bytes;
use brimful_engine::platform::cartridge::layout::MAGIC;
use brimful_host::{GameFiles, Progress};
use signal_hook::consts::TERM_SIGNALS;
use std::io::{IsTerminal, Write, stderr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How many characters of a path are shown, so that the line fits a narrow terminal.
const PATH_WIDTH: usize = 50;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    game: GameArgument,
    /// The cartridge to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(program: &Program, Arguments { game, out }: &Arguments) -> Result<()> {
    let content = program.open(game.game.as_deref())?;
    if content.files.root().is_some_and(|root| is_part_of_game(out, root)) {
        bail!("{} is one of the game's own files: choose another --out", out.display());
    }
    showing_progress("checking", |progress| check::check(&content, progress))?;
    let cartridge = showing_progress("packing", |progress| brimful_host::pack(&content.files, progress))?;
    let cartridge = &*cartridge.leak();
    let packed = program.open_files(GameFiles::cartridge(cartridge)?)?;
    if let Err(faults) = packed.visit_scenes(&mut packed.reserve()?, |_, _| {}) {
        bail!("the game needs a file that is not packed, such as a hidden one: rename it\n{faults}");
    }
    finish_before_ending()?;
    output::save(out, cartridge)?;
    output::print(&format!("wrote {}: {}\n", out.display(), Bytes(cartridge.len())))
}

/// Whether `file` is in the folder `root` already, and is not an earlier cartridge.
fn is_part_of_game(file: &Path, root: &Path) -> bool {
    let is_foreign = |start: Vec<u8>| !start.is_empty() && !start.starts_with(&MAGIC);
    file.canonicalize().is_ok_and(|file| file.starts_with(root)) && std::fs::read(file).is_ok_and(is_foreign)
}

/// Holds off the signals that would end the process. Until now it has written nothing, and all that is left is one
/// write, which must either finish or remove its temporary file.
fn finish_before_ending() -> std::io::Result<()> {
    #[cfg(unix)]
    let others = [signal_hook::consts::SIGHUP, signal_hook::consts::SIGXFSZ];
    #[cfg(not(unix))]
    let others = [];
    let mut signals = TERM_SIGNALS.iter().chain(&others);
    signals.try_for_each(|&signal| signal_hook::flag::register(signal, Arc::default()).map(drop))
}

/// A terminal gets one line that is rewritten and then cleared. A log gets a line for each quarter of the files.
fn showing_progress<T>(doing: &str, job: impl FnOnce(&mut dyn FnMut(Progress<'_>)) -> T) -> T {
    let (in_terminal, mut width) = (stderr().is_terminal(), 0);
    let result = job(&mut |Progress { done, total, path }| {
        let line = format!("{doing} {}/{total} {path:.PATH_WIDTH$}", done + 1);
        // A closed stream is no reason to stop.
        if in_terminal {
            width = width.max(line.chars().count());
            let _ = write!(stderr(), "\r{line:width$}");
        } else if done.is_multiple_of(total.div_ceil(4)) {
            let _ = writeln!(stderr(), "{line}");
        }
    });
    if in_terminal {
        let _ = write!(stderr(), "\r{:width$}\r", "");
    }
    result
}
