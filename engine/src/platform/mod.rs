//! What the engine needs of a machine: the [`Platform`] trait and the plain data that crosses it.
//!
//! A target supplies files, input events and the time, shows a [`DrawList`] of integer quads, and plays
//! [`Feedback`].

#![forbid(unsafe_code)]

pub mod cartridge;
mod color;
mod draw_list;
mod event;
mod feedback;
mod files;
mod memory_storage;
mod picture;
mod storage;
mod stored;
mod style;

pub use color::{Color, ColorMatrix};
pub use draw_list::{ColorSwap, DrawList, Palette, Quad, ScreenBox, Texels};
pub use event::{Event, Key, MAX_PADS, MouseButton, PadAxis, PadButton};
pub use feedback::{FRAMES_PER_TICK, Feedback, Rumble, SAMPLE_RATE};
pub(crate) use files::clipped;
pub use files::{AfterOpening, FileError, Files, SoundFile, copy_part};
pub use memory_storage::MemoryStorage;
pub use picture::{MAX_PICTURE_SIDE, Picture, Pixels};
pub use storage::{Storage, check_name};
pub use stored::StoredTexture;
pub use style::{Blend, Coverage, Filter, Format, Source, Style};

use core::time::Duration;
use serde::{Deserialize, Serialize};

/// A machine that can run a game.
///
/// A machine with no input or speaker, and a clock that moves by a 30th of a second for each frame:
///
/// ```
/// use brimful_engine::Game;
/// use brimful_engine::app::{Config, Engine, Pacer};
/// use brimful_engine::input::Controls;
/// use brimful_engine::json::Faults;
/// use brimful_engine::platform::*;
/// use core::time::Duration;
///
/// struct Board<F> { files: F, saves: MemoryStorage, frames: u32 }
///
/// impl<F: Files> Platform for Board<F> {
///     fn files(&mut self) -> &mut dyn Files { &mut self.files }
///     fn storage(&mut self) -> &mut dyn Storage { &mut self.saves }
///     fn poll_event(&mut self) -> Option<Event> { None }
///     fn now(&mut self) -> Duration { Duration::from_secs(self.frames.into()) / 30 }
///     fn present(&mut self, _list: &DrawList<'_>) { self.frames += 1 }
///     fn sound_wanted(&mut self, _load_follows: bool) -> usize { 0 }
///     fn play(&mut self, _feedback: Feedback<'_>) {}
/// }
///
/// # let files = brimful_testkit::Fixture::new(1, 1).files();
/// // On a real board, `files` is a `cartridge::Cartridge`.
/// let mut board = Board { files, saves: MemoryStorage::fixed(4096), frames: 0 };
/// let faults = Faults::new(&|fault| panic!("{fault}"));
/// let config = Config::read(board.files(), &faults).unwrap();
/// let mut engine = Engine::new(config, Game::new(), &faults).unwrap();
/// engine.start(board.files(), &faults).unwrap();
///
/// let (mut controls, mut pacer) = (Controls::default(), Pacer::new(board.now()));
/// while board.frames < 30 {
///     engine.draw(pacer.blend(), |list| board.present(list));
///     while let Some(event) = board.poll_event() {
///         controls.handle(event, &engine.config().bindings);
///     }
///     for _ in 0..pacer.advance(board.now()) {
///         engine.tick(controls.next_frame(), &mut board);
///     }
/// }
/// assert_eq!(engine.context().ticks(), 60);
/// ```
pub trait Platform {
    /// The game's content.
    fn files(&mut self) -> &mut dyn Files;

    /// The player's own data.
    fn storage(&mut self) -> &mut dyn Storage;

    /// The oldest input event not yet taken.
    fn poll_event(&mut self) -> Option<Event>;

    /// Time since some fixed moment. It never runs backwards.
    fn now(&mut self) -> Duration;

    /// Draws and shows one frame. A target with a display returns when it is time to make the next.
    fn present(&mut self, list: &DrawList<'_>);

    /// How many frames of sound to mix now. It is asked once a tick, and gets up to 79 more than it says. A
    /// target with no clock of its own for sound says [`FRAMES_PER_TICK`]. If `load_follows`, the next tick will
    /// be late.
    fn sound_wanted(&mut self, load_follows: bool) -> usize;

    /// Takes mixed sound and rumble, in small pieces.
    fn play(&mut self, feedback: Feedback<'_>);
}

/// The size that a game draws at, and how a window enlarges it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Screen {
    /// In pixels, from 1 to [`Screen::MAX_SIDE`].
    pub width: u16,
    /// In pixels, from 1 to [`Screen::MAX_SIDE`].
    pub height: u16,
    /// How the picture fills a larger window. A smaller window always gets [`Scaling::Fit`].
    pub scale: Scaling,
}

impl Screen {
    /// The longest side that a screen can have.
    pub const MAX_SIDE: u16 = 8192;
}

impl Default for Screen {
    fn default() -> Self {
        Self { width: 480, height: 270, scale: Scaling::Integer }
    }
}

/// How the game's picture is enlarged to a window. Bars fill the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scaling {
    /// The largest whole multiple that fits, with hard pixels.
    Integer,
    /// As large as fits, filtered.
    Fit,
}
