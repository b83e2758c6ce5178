//! Brimful on the MPS2 AN386, a Cortex-M4 board that QEMU emulates.
//!
//! ```text
//! board    the Platform trait
//! chip     the memory map, the flash and the timer
//! heap     the allocator, which serves boot and is then sealed
//! panels   displays, of which the emulated board has none
//! saves    the player's files, in flash
//! ```

#![no_std]

mod board;
pub mod chip;
pub mod heap;
pub mod panels;
mod saves;

pub use board::Board;

use core::fmt::Display;
use log::{LevelFilter, Log, Metadata, Record};
use semihosting::eprintln;

/// Comes before anything else.
///
/// # Panics
/// If it is called twice.
pub fn start() {
    chip::start();
    heap::start();
    log::set_logger(&Debugger).expect("the firmware starts once");
    log::set_max_level(LevelFilter::Info);
}

/// Says why the firmware cannot go on, and ends it.
pub fn fail(cause: impl Display) -> ! {
    eprintln!("error: {cause}");
    semihosting::process::exit(1)
}

/// Logs to the debugger or the emulator.
struct Debugger;

impl Log for Debugger {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &Record<'_>) {
        eprintln!("{}", record.args());
    }

    fn flush(&self) {}
}
