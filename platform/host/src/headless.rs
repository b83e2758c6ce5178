//! The framebuffer target: no window, no devices, and a clock that moves one tick for each frame.

use crate::{GameFiles, PlayerData, SoftwareRenderer};
use brimful_engine::TICKS_PER_SECOND;
use brimful_engine::platform::{
    Color, DrawList, Event, FRAMES_PER_TICK, Feedback, Files, MAX_PADS, Platform, Rumble, Screen, Storage,
};
use std::collections::VecDeque;
use std::time::Duration;

/// Draws every frame in full with the software rasteriser.
pub struct Headless {
    /// Starts empty.
    pub player_data: PlayerData,
    pub(crate) files: GameFiles,
    renderer: SoftwareRenderer,
    events: VecDeque<Event>,
    frames: u32,
    sound: Vec<[i16; 2]>,
    rumbles: Vec<Rumble>,
}

impl Headless {
    /// Reserves a screen buffer.
    pub fn new(files: GameFiles, screen: Screen) -> Self {
        Self {
            player_data: PlayerData::default(),
            files,
            renderer: SoftwareRenderer::new(screen),
            events: VecDeque::new(),
            frames: 0,
            sound: Vec::with_capacity(FRAMES_PER_TICK),
            rumbles: Vec::with_capacity(MAX_PADS),
        }
    }

    /// Goes on with other files, and a screen of this size.
    pub(crate) fn refit(&mut self, files: GameFiles, screen: Screen) {
        (self.files, self.renderer) = (files, SoftwareRenderer::new(screen));
    }

    /// Queues an event, as if from a device.
    pub fn send(&mut self, event: Event) {
        self.events.push_back(event);
    }

    /// The last tick's sound: [`FRAMES_PER_TICK`] pairs of left and right.
    pub fn sound(&self) -> &[[i16; 2]] {
        &self.sound
    }

    /// The rumbles that the last tick started.
    pub fn rumbles(&self) -> &[Rumble] {
        &self.rumbles
    }

    /// The last frame, in rows from the top.
    pub fn pixels(&self) -> &[Color] {
        self.renderer.pixels()
    }
}

impl Platform for Headless {
    fn files(&mut self) -> &mut dyn Files {
        &mut self.files
    }

    fn storage(&mut self) -> &mut dyn Storage {
        &mut self.player_data
    }

    fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    fn now(&mut self) -> Duration {
        Duration::from_secs(self.frames.into()) / TICKS_PER_SECOND
    }

    fn present(&mut self, list: &DrawList<'_>) {
        self.renderer.draw(list);
        self.frames = self.frames.saturating_add(1);
    }

    fn sound_wanted(&mut self, _: bool) -> usize {
        self.sound.clear();
        self.rumbles.clear();
        FRAMES_PER_TICK
    }

    fn play(&mut self, feedback: Feedback<'_>) {
        self.sound.extend_from_slice(feedback.sound);
        self.rumbles.extend_from_slice(feedback.rumbles);
    }
}
