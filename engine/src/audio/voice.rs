//! One sound as it plays. Its settings are read once a block, and its gain glides from one block to the next.

use super::reader::{Library, Reader};
use super::resample::{FRACTION_BITS, TAPS, interpolate};
use super::{Playback, SoundHandle};
use crate::assets::sound::Recording;
use crate::assets::sound::qoa::SLICE_FRAMES;
use crate::assets::{AssetId, Assets};
use crate::platform::{FileError, SAMPLE_RATE};
use crate::world::Entity;

/// How many frames are mixed at once. A tick is a whole number of blocks.
pub(crate) const BLOCK_FRAMES: usize = 80;

/// The left side's samples, and the right's.
pub(super) type Block = [[i32; BLOCK_FRAMES]; 2];

const BLOCK_SECONDS: f32 = BLOCK_FRAMES as f32 / SAMPLE_RATE as f32;

/// A gain has this many bits below the point while it glides, and [`GAIN_BITS`] when it multiplies.
const GLIDE_BITS: u32 = 24;
const GAIN_BITS: u32 = 13;

/// The most that a gain moves in a block. Full volume to silence takes 5 ms, which makes no click.
const MAX_GLIDE: i32 = (1 << GLIDE_BITS) / 3 + 1;

/// What keeps a voice playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    /// Code started it while so many scenes were on the stack. A loop belongs to the top one of those.
    Code { handle: SoundHandle, scenes: u8 },
    /// An entity renews it every tick.
    Entity { entity: Entity, renewed: bool },
    /// The game's state names it.
    Music,
}

#[derive(Clone, Debug)]
pub(crate) struct Voice {
    pub sound: AssetId,
    pub owner: Owner,
    pub playback: Playback,
    /// It is fading out for good.
    pub stopping: bool,
    /// It keeps its place, in silence.
    pub paused: bool,
    /// How many blocks it has played.
    pub age: u32,
    /// The largest sample that it has added lately.
    pub peak: i32,
    /// The last frame that it added.
    pub(super) last: [i32; 2],
    /// On its way to `playback.volume`.
    volume: f32,
    volume_step: f32,
    sides: [f32; 2],
    gains: [i32; 2],
    reader: Reader,
    /// For each channel, the last slice after the samples that came before it.
    samples: [[i16; TAPS - 1 + SLICE_FRAMES]; 2],
    slice_frames: u32,
    /// Of the first tap in `samples`.
    position: u32,
    /// How many times the last sample has been repeated, to flush the resampler.
    padding: u32,
}

impl Voice {
    pub(super) fn new(sound: AssetId, recording: Recording, owner: Owner, playback: Playback) -> Self {
        let mut voice = Self {
            sound,
            owner,
            playback,
            stopping: false,
            paused: false,
            age: 0,
            peak: 0,
            last: [0; 2],
            volume: 0.0,
            volume_step: 0.0,
            sides: [1.0; 2],
            gains: [0; 2],
            reader: Reader::new(recording),
            samples: [[0; _]; _],
            slice_frames: 0,
            position: (TAPS as u32 / 2) << FRACTION_BITS,
            padding: 0,
        };
        voice.aim(playback.in_range());
        voice
    }

    /// How much of the sound has played, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.reader.frame as f32 / self.reader.recording.shape.frames as f32
    }

    /// Takes new settings. The same ones again do not restart a fade.
    pub(super) fn adjust(&mut self, playback: Playback) {
        let playback = playback.in_range();
        if playback != self.playback && !self.stopping {
            self.aim(playback);
        }
    }

    pub(super) fn stop(&mut self, fade: f32) {
        if !self.stopping || fade < self.playback.fade {
            self.aim(Playback { volume: 0.0, fade, ..self.playback }.in_range());
            self.stopping = true;
        }
    }

    fn aim(&mut self, playback: Playback) {
        if playback.volume != self.playback.volume || playback.fade != self.playback.fade || self.age == 0 {
            self.volume_step =
                (playback.volume - self.volume).abs() / (playback.fade / BLOCK_SECONDS).max(1.0);
        }
        // The near side stays as recorded, so that a centred sound is not turned down.
        let far = libm::cosf(playback.pan * core::f32::consts::FRAC_PI_2).max(0.0);
        self.sides = if playback.pan < 0.0 { [1.0, far] } else { [far, 1.0] };
        self.playback = playback;
    }

    /// Finds the sound again, since a scene change may have moved or released it, and says whether it could.
    pub(super) fn relocate(&mut self, assets: &Assets) -> bool {
        let held = &mut self.reader.recording;
        let same = |found: &Recording| (found.fingerprint, found.shape) == (held.fingerprint, held.shape);
        match assets.recording(self.sound.hash).filter(same) {
            Some(found) => *held = found,
            None => return held.resident.is_empty(),
        }
        true
    }

    /// Whether it is playing this very sound, wherever that is kept.
    pub(super) fn is_of(&self, recording: Recording) -> bool {
        let own = self.reader.recording;
        (own.file, own.fingerprint, own.shape) == (recording.file, recording.fingerprint, recording.shape)
    }

    pub(super) fn is_over(&self) -> bool {
        let faded = self.stopping && self.gains == [0; 2] && (self.volume == 0.0 || self.paused);
        faded || self.padding > TAPS as u32 / 2
    }

    /// Adds one block to `sum`. After a failure it holds its last sample, and is soon over.
    pub(super) fn mix(
        &mut self,
        bus_volume: f32,
        sum: &mut Block,
        library: &mut Library<'_>,
    ) -> Result<(), FileError> {
        self.peak -= (self.peak + 63) / 64;
        if self.paused && self.gains == [0; 2] {
            self.last = [0; 2];
            return Ok(());
        }
        let (target, step) = (self.playback.volume, self.volume_step);
        self.volume = target.clamp(self.volume - step, self.volume + step);
        let volume = if self.paused { 0.0 } else { self.volume * bus_volume };
        let before = self.gains;
        for (gain, side) in self.gains.iter_mut().zip(self.sides) {
            let wanted = (volume * side * (1 << GLIDE_BITS) as f32) as i32;
            // A sound's attack is part of it, so the first block goes all the way.
            *gain = if self.age == 0 { wanted } else { wanted.clamp(*gain - MAX_GLIDE, *gain + MAX_GLIDE) };
        }
        self.age = self.age.saturating_add(1);
        let mut values = [[0; BLOCK_FRAMES]; 2];
        let result = self.resample(&mut values, library);
        let channels = self.reader.recording.shape.channels as usize;
        for side in 0..2 {
            let glide = (self.gains[side] - before[side]) / BLOCK_FRAMES as i32;
            let (mut gain, mut added) = (before[side], 0);
            for (total, value) in sum[side].iter_mut().zip(&values[side % channels]) {
                gain += glide;
                added = (value * (gain >> (GLIDE_BITS - GAIN_BITS))) >> GAIN_BITS;
                *total += added;
            }
            self.last[side] = added;
        }
        // A meter can do with the last slice.
        let loudest = self.samples[0].iter().fold(0, |most, &sample| i32::from(sample).abs().max(most));
        self.peak = self.peak.max((loudest * (self.gains[0].max(self.gains[1]) >> (GLIDE_BITS - 8))) >> 8);
        result
    }

    /// Gives a block of each channel that the sound has, at the mixer's rate.
    fn resample(&mut self, values: &mut Block, library: &mut Library<'_>) -> Result<(), FileError> {
        let shape = self.reader.recording.shape;
        let speed = shape.rate as f32 * self.playback.pitch / SAMPLE_RATE as f32;
        let step = (speed * (1 << FRACTION_BITS) as f32) as u32;
        let (mut done, mut result) = (0, Ok(()));
        while done < BLOCK_FRAMES {
            let end = self.slice_frames << FRACTION_BITS;
            if self.position >= end {
                self.position -= end;
                if let Err(error) = self.next_slice(library) {
                    result = Err(error);
                }
                continue;
            }
            let frames = ((end - self.position).div_ceil(step) as usize).min(BLOCK_FRAMES - done);
            for (values, samples) in values.iter_mut().zip(&self.samples).take(shape.channels as usize) {
                let mut position = self.position;
                for value in &mut values[done..done + frames] {
                    *value = interpolate(samples, position);
                    position += step;
                }
            }
            (self.position, done) = (self.position + frames as u32 * step, done + frames);
        }
        result
    }

    fn next_slice(&mut self, library: &mut Library<'_>) -> Result<(), FileError> {
        let (used, mut result) = (self.slice_frames as usize, Ok(()));
        self.samples.iter_mut().for_each(|samples| samples.copy_within(used..used + TAPS - 1, 0));
        if self.padding == 0 && (self.playback.looping || !self.reader.at_end()) {
            match self.reader.decode(self.samples.each_mut().map(|samples| &mut samples[TAPS - 1..]), library)
            {
                Ok(frames) => {
                    self.slice_frames = frames as u32;
                    return Ok(());
                }
                Err(error) => result = Err(error),
            }
        }
        self.samples.iter_mut().for_each(|samples| samples[TAPS - 1] = samples[TAPS - 2]);
        (self.slice_frames, self.padding) = (1, self.padding + 1);
        result
    }
}
