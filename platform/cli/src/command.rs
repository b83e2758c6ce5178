//! The command line, and what each outcome exits with.

use crate::{Program, budget, check, pack, play, script, view};
use clap::{Parser, Subcommand};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

/// A 2D game engine that works like a console.
#[derive(Parser)]
#[command(name = "brimful", version)]
struct CommandLine {
    /// With no command, the game is played.
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Make a small game to start from
    #[cfg(feature = "new")]
    New(crate::new::Arguments),
    /// Play a game
    Play(play::Arguments),
    /// Edit a game's scenes
    #[cfg(feature = "editor")]
    Edit(crate::edit::Arguments),
    /// Draw the same ticks with OpenGL and in software, and compare every frame
    Parity {
        #[command(flatten)]
        script: script::Arguments,
        /// Draw only after every Nth tick, and after the last
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=3600))]
        every: u32,
        /// Write pictures of the first mismatch to this folder
        #[arg(long, value_name = "DIR")]
        diff: Option<PathBuf>,
    },
    /// Show the capacity, peak and owners of each memory region, scene by scene
    Budget(budget::Arguments),
    /// Load every file and scene, and list every fault
    Check(GameArgument),
    /// Check a game, and write it as one cartridge
    Pack(pack::Arguments),
    /// Show a picture, sheet, map, font or sound, with no game around it
    View(view::Arguments),
}

#[derive(clap::Args, Default)]
pub struct GameArgument {
    /// A folder with a game.json, a cartridge, or the name of a built-in game
    pub game: Option<PathBuf>,
}

/// A command line that cannot be carried out as it stands.
#[derive(Debug)]
pub struct WrongUsage(pub &'static str);

impl std::fmt::Display for WrongUsage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for WrongUsage {}

#[cfg(not(feature = "desktop"))]
pub const NO_DESKTOP: WrongUsage =
    WrongUsage("this build has no window: it was made without the `desktop` feature");

pub fn run(program: &Program) -> ExitCode {
    let result = match CommandLine::parse().command.unwrap_or(Command::Play(play::Arguments::default())) {
        #[cfg(feature = "new")]
        Command::New(arguments) => crate::new::run(&arguments),
        Command::Play(arguments) => play::run(program, &arguments),
        #[cfg(feature = "desktop")]
        Command::Parity { script, every, diff } => {
            crate::parity::run(program, &script, every, diff.as_deref())
        }
        #[cfg(not(feature = "desktop"))]
        Command::Parity { .. } => Err(NO_DESKTOP.into()),
        #[cfg(feature = "editor")]
        Command::Edit(arguments) => crate::edit::run(program, &arguments),
        Command::View(arguments) => view::run(&arguments),
        Command::Pack(arguments) => pack::run(program, &arguments),
        Command::Budget(arguments) => budget::run(program, &arguments),
        Command::Check(GameArgument { game }) => check::run(program, game.as_deref()),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    let prefix = if error.is::<brimful_host::FaultList>() { "" } else { "error: " };
    // There is nowhere left to report a closed stream.
    let _ = writeln!(std::io::stderr(), "{prefix}{error:#}");
    ExitCode::from(if error.is::<WrongUsage>() { 2 } else { 1 })
}
