//! The board as a [`Platform`].

use crate::chip::{Clock, SaveFlash};
use crate::saves::Saves;
use brimful_engine::platform::cartridge::Cartridge;
use brimful_engine::platform::{
    DrawList, Event, FRAMES_PER_TICK, Feedback, Files, Platform, Screen, Storage,
};
use brimful_framebuffer::{Bands, ScalarRasteriser};
use core::time::Duration;
use embedded_graphics_core::pixelcolor::Rgb888;
use embedded_graphics_core::prelude::DrawTarget;

/// How many rows of the screen are in RAM at once.
const BAND_ROWS: u16 = 5;

/// A cartridge, a display, and the little else that a game needs.
pub struct Board<D> {
    /// Gets each frame, a band at a time.
    pub display: D,
    /// Draws them.
    pub bands: Bands<ScalarRasteriser>,
    /// The last tick's sound, where a board with a speaker would point its DMA.
    pub sound: heapless::Vec<[i16; 2], FRAMES_PER_TICK>,
    /// The game.
    pub cartridge: Cartridge,
    saves: Saves,
    clock: Clock,
}

impl<D> Board<D> {
    /// Reserves the band.
    ///
    /// # Panics
    /// If it is called twice.
    pub fn new(cartridge: Cartridge, screen: Screen, display: D) -> Self {
        Self {
            display,
            bands: Bands::new(ScalarRasteriser, screen.width, BAND_ROWS),
            sound: heapless::Vec::new(),
            cartridge,
            saves: Saves(SaveFlash::take().expect("there is one board")),
            clock: Clock::default(),
        }
    }

    /// The same board with another display.
    pub fn with_display<E>(self, display: E) -> Board<E> {
        let Self { bands, sound, cartridge, saves, clock, .. } = self;
        Board { display, bands, sound, cartridge, saves, clock }
    }
}

impl<D: DrawTarget<Color: From<Rgb888>>> Platform for Board<D> {
    fn files(&mut self) -> &mut dyn Files {
        &mut self.cartridge
    }

    fn storage(&mut self) -> &mut dyn Storage {
        &mut self.saves
    }

    /// The emulator has no way to press the board's buttons.
    fn poll_event(&mut self) -> Option<Event> {
        None
    }

    fn now(&mut self) -> Duration {
        self.clock.now()
    }

    fn present(&mut self, list: &DrawList<'_>) {
        if self.bands.draw(list, &mut self.display).is_err() {
            log::warn!("the display lost a frame");
        }
    }

    fn sound_wanted(&mut self, _: bool) -> usize {
        self.sound.clear();
        FRAMES_PER_TICK
    }

    fn play(&mut self, feedback: Feedback<'_>) {
        if self.sound.extend_from_slice(feedback.sound).is_err() {
            log::warn!("the speaker lost some sound");
        }
    }
}
