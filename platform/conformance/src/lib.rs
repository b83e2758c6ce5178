//! Tells a porter whether a [`Platform`] keeps the promises that the engine relies on. It needs no operating system
//! and no heap, so it runs on the device itself.
//!
//! Open the target with a screen of [`SCREEN`], stacks of [`SPRITE_BYTES`] and [`TEXT_BYTES`], empty storage, and
//! as its game either [`CARTRIDGE`] or this crate's folder `game`. Then:
//!
//! ```
//! # use brimful_engine::platform::{Color, Platform};
//! use brimful_conformance::{Precision, Rig};
//!
//! fn conforms<P: Platform>(target: &mut P, read_pixels: fn(&mut P, &mut [Color])) -> bool {
//!     let mut rig = Rig { target, read_pixels, precision: Precision::Exact, read_sound: None };
//!     rig.run(|verdict| println!("{verdict}"))
//! }
//! ```

#![no_std]
#![forbid(unsafe_code)]

/// Fails the check in progress with a message, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(crate::Outcome::failed(format_args!($($message)*)));
        }
    };
}

mod drawing;
mod files;
mod frames;
mod storage;
mod time;

use brimful_engine::platform::{Color, FileError, Platform, Scaling, Screen, Texels};
use core::fmt::{self, Write};

/// The screen of every draw list. Its sides are odd, so that no row or band comes out even.
pub const SCREEN: Screen = Screen { width: 53, height: 29, scale: Scaling::Integer };

/// The length of the sprite stack in every draw list.
pub const SPRITE_BYTES: usize = 1024 + Texels::SLACK_BYTES;

/// The length of the text stack in every draw list.
pub const TEXT_BYTES: usize = 512 + Texels::SLACK_BYTES;

/// The folder `game`, packed in version 1 of the format.
pub const CARTRIDGE: &[u8] = include_bytes!("../version-1.cart");

const PIXELS: usize = SCREEN.width as usize * SCREEN.height as usize;

/// A target, with the ways to see what came out of it.
pub struct Rig<'a, P> {
    /// What is checked.
    pub target: &'a mut P,
    /// Copies out the frame that was last presented, in rows from the top.
    pub read_pixels: fn(&mut P, &mut [Color]),
    /// How near to the reference that must be.
    pub precision: Precision,
    /// Lends the sound that was played since the target was last asked how much it wants, if it can.
    pub read_sound: Option<fn(&P) -> &Sound>,
}

/// Frames of sound, each a left and a right sample.
pub type Sound = [[i16; 2]];

/// How near to the reference rasteriser a target's pixels must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// The same.
    Exact,
    /// The same where nothing is translucent, and elsewhere within 2, or 1 for each such layer if that is more.
    Gpu,
    /// As near as a display of 16 bits can show.
    Rgb565,
}

/// What one check found. It displays as one line.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The part of the trait and the promise, as in `storage: a failed write keeps the old file`.
    pub check: &'static str,
    /// Whether that was kept.
    pub outcome: Outcome,
}

/// Whether a promise was kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It was.
    Passed,
    /// The [`Rig`] has no way to see.
    Skipped,
    /// It was not, as this says.
    Failed(heapless::String<112, u8>),
}

/// A check goes on for as long as it has no outcome.
type Checked<T = ()> = Result<T, Outcome>;

type Check<P> = (&'static str, fn(&mut Rig<'_, P>) -> Checked);

impl<P: Platform> Rig<'_, P> {
    /// Gives `report` the verdict of every check, and says whether none failed.
    pub fn run(&mut self, mut report: impl FnMut(&Verdict)) -> bool {
        let checks: [Check<P>; _] = [
            ("files: any part can be read", |rig| files::parts(rig.target.files())),
            ("files: a path must match exactly", |rig| files::exact_paths(rig.target.files())),
            ("files: a listing is whole and sorted", |rig| files::listings(rig.target.files())),
            ("files: pictures keep every pixel", |rig| files::pictures(rig.target.files())),
            ("files: a sound streams as it was lent", |rig| files::sounds(rig.target.files())),
            ("storage: a file reads back", |rig| storage::reads_back(rig.target.storage())),
            ("storage: a failed write keeps the old file", |rig| storage::is_atomic(rig.target.storage())),
            ("storage: a listing is whole and sorted", |rig| storage::listings(rig.target.storage())),
            ("drawing: the background and boxes", |rig| drawing::matches(rig, frames::boxes)),
            ("drawing: every format", |rig| drawing::matches(rig, frames::formats)),
            ("drawing: flips, scales and turns", |rig| drawing::matches(rig, frames::transforms)),
            ("drawing: blends and tints", |rig| drawing::matches(rig, frames::blends)),
            ("drawing: the bilinear filter", |rig| drawing::matches(rig, frames::filters)),
            ("drawing: matrices and swaps", |rig| drawing::matches(rig, frames::recolorings)),
            ("drawing: the grade", |rig| drawing::matches(rig, frames::grade)),
            ("drawing: changed texels", drawing::follows_changes),
            ("clock: it moves, and only forwards", |rig| time::clock(rig.target)),
            ("input: the queue empties", |rig| time::events(rig.target)),
            ("sound: it asks at the rate of play", |rig| time::appetite(rig.target)),
            ("sound: it plays all that it is given", time::plays),
        ];
        checks.into_iter().fold(true, |passed, (check, run)| {
            let verdict = Verdict { check, outcome: run(self).err().unwrap_or(Outcome::Passed) };
            report(&verdict);
            passed && !matches!(verdict.outcome, Outcome::Failed(_))
        })
    }
}

impl Outcome {
    fn failed(message: fmt::Arguments<'_>) -> Self {
        let mut text = heapless::String::new();
        // The start of a long message is enough.
        let _ = text.write_fmt(message);
        Self::Failed(text)
    }
}

impl From<FileError> for Outcome {
    fn from(error: FileError) -> Self {
        Self::failed(format_args!("a call that must succeed said: {error}"))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.outcome {
            Outcome::Passed => write!(f, "passed   {}", self.check),
            Outcome::Skipped => write!(f, "skipped  {}", self.check),
            Outcome::Failed(cause) => write!(f, "FAILED   {}: {cause}", self.check),
        }
    }
}

/// Checks that `list` gives exactly `expected`, in that order.
fn lists(expected: &[&str], list: impl FnOnce(&mut dyn FnMut(&str))) -> Checked {
    let (mut rest, mut result) = (expected.iter(), Ok(()));
    list(&mut |found| match rest.next() {
        Some(&wanted) if wanted == found => {}
        _ if result.is_err() => {}
        wanted => result = Err(Outcome::failed(format_args!("it lists {found:?} in place of {wanted:?}"))),
    });
    result?;
    ensure!(rest.len() == 0, "it leaves out {:?}", rest.as_slice());
    Ok(())
}
