//! The `brimful` command: the engine's commands, with the sample games built in.

use brimful_cli::{HeapGuard, Program};
use include_dir::{Dir, include_dir};
use std::process::ExitCode;

#[global_allocator]
static HEAP: HeapGuard = HeapGuard;

static PLATFORMER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/platformer");
static SHOOTER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/shooter");

fn main() -> ExitCode {
    Program::new(|_| {})
        .built_in("platformer", &PLATFORMER, brimful_platformer::register)
        .built_in("shooter", &SHOOTER, brimful_shooter::register)
        .run()
}
