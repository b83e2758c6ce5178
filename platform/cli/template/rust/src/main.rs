//! The game's executable. With no arguments it plays the cartridge that is built in, and it has every command of
//! `brimful` too.

// Windows otherwise opens a console beside the game.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use brimful_cli::Program;
use std::process::ExitCode;

static CARTRIDGE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/game.cart"));

fn main() -> ExitCode {
    Program::new(game::register).built_in_cartridge("{{name}}", CARTRIDGE, game::register).run()
}
