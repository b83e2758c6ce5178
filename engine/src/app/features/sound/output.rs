//! Hands the target what each tick has made to hear and feel.

use crate::app::Context;
use crate::assets::Assets;
use crate::audio::{AudioState, BLOCK_FRAMES, Library, Mixer};
use crate::memory::{Budget, Limit, Meter, OutOfMemory};
use crate::platform::{Feedback, MAX_PADS, Platform, Rumble};
use core::cell::{Cell, RefCell};
use core::time::Duration;

const MAX_RUMBLE_SECONDS: f32 = 60.0;

/// What systems write to and never read. None of it is game state.
pub(in crate::app) struct Outputs {
    pub mixer: RefCell<Mixer>,
    /// Running out of voices is no shortfall: priority settles it.
    pub voices: Meter,
    pub(super) overlay_shown: Cell<bool>,
    rumbles: RefCell<heapless::Vec<Rumble, MAX_PADS>>,
    /// The game's count of ticks, unless it jumps to a save or a snapshot.
    expected_ticks: u64,
}

impl Outputs {
    pub fn new(budget: &Budget) -> Result<Self, OutOfMemory> {
        let mixer = RefCell::new(Mixer::new(budget.voices)?);
        Ok(Self {
            mixer,
            voices: Meter::new(Limit::Voices, budget.voices),
            overlay_shown: Cell::new(false),
            rumbles: RefCell::default(),
            expected_ticks: 0,
        })
    }

    /// Goes on from another engine's, with the sounds in `assets`.
    pub fn take_over(&mut self, earlier: &Self, assets: &Assets) {
        self.mixer.get_mut().take_over(&earlier.mixer.borrow(), assets);
        self.overlay_shown.set(earlier.overlay_shown.get());
        self.expected_ticks = earlier.expected_ticks;
    }
}

impl Context {
    /// Shakes the pad of a player, counting from 0, in place of any earlier rumble. `low` is the heavy motor
    /// and `high` the light one, each from 0 to 1. Of several calls in one tick, the greatest of each number counts.
    pub fn rumble(&self, player: usize, low: f32, high: f32, seconds: f32) {
        let players = self.config.bindings.players();
        if player >= players {
            return;
        }
        let [low, high] = [low, high].map(|strength| (strength * f32::from(u16::MAX)) as u16);
        let duration = Duration::from_millis((seconds.clamp(0.0, MAX_RUMBLE_SECONDS) * 1000.0 + 0.5) as u64);
        let (pad, mut rumbles) = ((players > 1).then_some(player as u8), self.outputs.rumbles.borrow_mut());
        match rumbles.iter_mut().find(|earlier| earlier.pad == pad) {
            Some(earlier) => {
                (earlier.low, earlier.high) = (earlier.low.max(low), earlier.high.max(high));
                earlier.duration = earlier.duration.max(duration);
            }
            None => rumbles.extend([Rumble { pad, low, high, duration }]),
        }
    }

    /// Comes before a tick's systems. After a jump in time the game has lost the handles of its loops.
    pub(in crate::app) fn begin_feedback(&mut self) {
        let ticks = self.ticks();
        if core::mem::replace(&mut self.outputs.expected_ticks, ticks.wrapping_add(1)) != ticks {
            self.outputs.mixer.get_mut().stop_loops(0);
        }
    }

    /// Comes after them, and mixes as much as the target wants.
    pub(in crate::app) fn send_feedback(&mut self, platform: &mut dyn Platform) {
        crate::profile!("mix sound");
        let (state, scene_count) = (*self.state::<AudioState>(), self.scene_count());
        let mixer = self.outputs.mixer.get_mut();
        mixer.follow(&state, scene_count, &self.assets);
        self.outputs.voices.lower_to(0);
        self.outputs.voices.add_admitted(mixer.playing());
        let stalling = self.change.get_mut().is_some() || self.saves.is_busy();
        for _ in 0..platform.sound_wanted(stalling).div_ceil(BLOCK_FRAMES) {
            let block =
                mixer.mix(&mut Library { assets: &self.assets, files: platform.files() }, &self.warnings);
            platform.play(Feedback { sound: &block, rumbles: &[] });
        }
        let rumbles = self.outputs.rumbles.take();
        if !rumbles.is_empty() {
            platform.play(Feedback { sound: &[], rumbles: &rumbles });
        }
    }
}
