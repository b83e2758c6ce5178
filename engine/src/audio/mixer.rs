//! A fixed set of voices, summed and kept within full scale.
//!
//! A voice can vanish at any moment: it ends, it is taken, or its sound is released. Its last frame then joins
//! a tail that dies away, so the output never jumps.

use super::voice::{BLOCK_FRAMES, Block, Owner, Voice};
use super::{AudioState, Bus, Library, Music, Playback, SoundHandle};
use crate::assets::sound::Recording;
use crate::assets::{AssetId, Assets, Named};
use crate::debug::Warnings;
use crate::memory::{OutOfMemory, filled};
use crate::world::Entity;
use alloc::boxed::Box;
use core::array::from_fn;
use core::cmp::Reverse;

/// The limiter's gain when it is idle.
const UNITY: i32 = 1 << 20;

/// Each frame the limiter's gain recovers by one part in 2 to this power: 5 dB in a tenth of a second.
const RELEASE_BITS: u32 = 13;

#[derive(Debug)]
pub(crate) struct Mixer {
    voices: Box<[Option<Voice>]>,
    /// How many of them are in use.
    playing: usize,
    /// The music that was last started.
    music: Music,
    volumes: [f32; 3],
    tail: [i32; 2],
    limiter: i32,
    /// The largest recent sample on each side.
    pub peaks: [i32; 2],
}

impl Mixer {
    /// With its stream buffer.
    pub const BYTES_PER_VOICE: usize = size_of::<Option<Voice>>();

    pub fn new(voices: usize) -> Result<Self, OutOfMemory> {
        Ok(Self {
            voices: filled(voices, None)?,
            playing: 0,
            music: Music::default(),
            volumes: [1.0; 3],
            tail: [0; 2],
            limiter: UNITY,
            peaks: [0; 2],
        })
    }

    /// Goes on from where another mixer is, with the sounds in `assets`. Music or a loop whose file has changed
    /// starts again, and any other sound that has changed ends.
    pub fn take_over(&mut self, earlier: &Self, assets: &Assets) {
        (self.music, self.volumes) = (earlier.music, earlier.volumes);
        (self.tail, self.limiter) = (earlier.tail, earlier.limiter);
        for voice in earlier.voices.iter().flatten() {
            let recording = assets.recording(voice.sound.hash);
            if recording.is_some_and(|recording| voice.is_of(recording)) {
                self.start(voice.clone(), false);
                continue;
            }
            self.tail = [0, 1].map(|side| self.tail[side] + voice.last[side]);
            let goes_on = !voice.stopping && (voice.playback.looping || voice.owner == Owner::Music);
            match recording.filter(|_| goes_on) {
                Some(recording) => {
                    self.start(Voice::new(voice.sound, recording, voice.owner, voice.playback), false)
                }
                None if goes_on && voice.owner == Owner::Music => self.music = Music::default(),
                None => {}
            }
        }
    }

    pub fn voices(&self) -> &[Option<Voice>] {
        &self.voices
    }

    pub fn playing(&self) -> usize {
        self.playing
    }

    /// Whether the limiter is turning the mix down by more than can go unheard.
    pub fn is_limiting(&self) -> bool {
        self.limiter < UNITY / 16 * 15
    }

    /// Starts an effect. Copies that start together would only add up to a blast, so the loudest stands for all.
    pub fn play(&mut self, sound: AssetId, recording: Recording, owner: Owner, playback: Playback) {
        let playback = playback.in_range();
        let is_twin = |voice: &&mut Voice| {
            let Playback { pitch, pan, looping, .. } = voice.playback;
            let together = voice.age == 0 && voice.sound == sound && !voice.stopping;
            together
                && !looping
                && !playback.looping
                && pitch == playback.pitch
                && (pan - playback.pan).abs() < 0.5
        };
        match self.voices.iter_mut().flatten().find(is_twin) {
            Some(twin) => twin.adjust(Playback {
                volume: twin.playback.volume.max(playback.volume),
                priority: twin.playback.priority.max(playback.priority),
                ..twin.playback
            }),
            None => self.start(Voice::new(sound, recording, owner, playback), true),
        }
    }

    /// Keeps an entity's loop playing for one more tick.
    pub fn renew(&mut self, sound: AssetId, recording: Recording, entity: Entity, playback: Playback) {
        let owner = Owner::Entity { entity, renewed: true };
        let is_it = |voice: &&mut Voice| {
            voice.owner == Owner::Entity { entity, renewed: false } && voice.sound == sound && !voice.stopping
        };
        match self.voices.iter_mut().flatten().find(is_it) {
            Some(voice) => {
                voice.owner = owner;
                voice.adjust(playback);
            }
            // It asks again every tick, so two that took each other's voices would never be heard.
            None => self.start(Voice::new(sound, recording, owner, playback), false),
        }
    }

    pub fn adjust(&mut self, handle: SoundHandle, playback: Playback) {
        self.named(handle).for_each(|voice| voice.adjust(playback));
    }

    pub fn stop(&mut self, handle: SoundHandle, fade: f32) {
        self.named(handle).for_each(|voice| voice.stop(fade));
    }

    pub fn stop_effects(&mut self, fade: f32) {
        let effects = self.voices.iter_mut().flatten().filter(|voice| voice.owner != Owner::Music);
        effects.for_each(|voice| voice.stop(fade));
    }

    /// Stops the loops that code started while there were at least so many scenes.
    pub fn stop_loops(&mut self, least_scenes: u8) {
        for voice in
            self.voices.iter_mut().flatten().filter(|voice| voice.playback.looping && !voice.stopping)
        {
            if matches!(voice.owner, Owner::Code { scenes, .. } if scenes >= least_scenes) {
                voice.stop(0.0);
            }
        }
    }

    /// Brings every voice into line with the game as a tick has left it. It must come before any mixing.
    pub fn follow(&mut self, state: &AudioState, scene_count: u8, assets: &Assets) {
        // Also turns a save's NaN into silence.
        self.volumes = state.volumes.map(|volume| if volume > 0.0 { volume.min(1.0) } else { 0.0 });
        self.follow_music(state.music, assets);
        if self.playing == 0 {
            return;
        }
        self.stop_loops(scene_count + 1);
        for index in 0..self.voices.len() {
            let Some(voice) = &mut self.voices[index] else { continue };
            match voice.owner {
                Owner::Code { scenes, .. } => voice.paused = voice.playback.looping && scenes < scene_count,
                Owner::Entity { renewed: false, .. } => voice.stop(voice.playback.fade),
                Owner::Entity { entity, .. } => voice.owner = Owner::Entity { entity, renewed: false },
                Owner::Music if voice.stopping => {}
                Owner::Music => {
                    voice.paused = state.music.paused;
                    voice.adjust(state.music.playback);
                }
            }
            if !voice.relocate(assets) {
                self.retire(index);
            }
        }
    }

    fn follow_music(&mut self, wanted: Music, assets: &Assets) {
        if (wanted.track, wanted.handle) == (self.music.track, self.music.handle) {
            return;
        }
        let playing = self.voices.iter_mut().flatten().filter(|voice| voice.owner == Owner::Music);
        playing.for_each(|voice| voice.stop(wanted.playback.fade));
        // Music that is not loaded yet starts when a scene loads it.
        self.music = Music::default();
        if let Some(recording) = assets.recording(wanted.track.hash()) {
            self.start(Voice::new(wanted.track.into(), recording, Owner::Music, wanted.playback), true);
            self.music = wanted;
        }
    }

    /// The next block of the mix.
    pub fn mix(&mut self, library: &mut Library<'_>, warnings: &Warnings) -> [[i16; 2]; BLOCK_FRAMES] {
        self.peaks = self.peaks.map(|peak| peak - (peak + 63) / 64);
        if self.playing == 0 && self.tail == [0; 2] {
            self.limiter = UNITY;
            return [[0; 2]; _];
        }
        let mut sum = [[0; BLOCK_FRAMES]; 2];
        for (side, tail) in sum.iter_mut().zip(&mut self.tail).filter(|(_, tail)| **tail != 0) {
            for sample in side {
                *tail -= *tail / 128 + tail.signum();
                *sample = *tail;
            }
        }
        for index in 0..self.voices.len() {
            let Some(voice) = &mut self.voices[index] else { continue };
            let bus = if voice.owner == Owner::Music { Bus::Music } else { Bus::Effects };
            let volume = self.volumes[Bus::Master as usize] * self.volumes[bus as usize];
            if let Err(error) = voice.mix(volume, &mut sum, library) {
                let sound = Named { id: voice.sound, text: None }.describe(library.assets);
                warnings.once(("stream", voice.sound.hash), |f| write!(f, "cannot stream {sound}: {error}"));
            }
            if voice.is_over() {
                self.retire(index);
            }
        }
        self.limit(&sum)
    }

    /// Turns the mix down at once by as much as a peak needs, and slowly up again.
    fn limit(&mut self, sum: &Block) -> [[i16; 2]; BLOCK_FRAMES] {
        const FULL: i32 = i16::MAX as i32;
        let peaks = sum.each_ref().map(|side| side.iter().fold(0, |most, sample| sample.abs().max(most)));
        self.peaks = [0, 1].map(|side| self.peaks[side].max(peaks[side].min(FULL)));
        if self.limiter == UNITY && peaks[0].max(peaks[1]) <= FULL {
            return from_fn(|index| [sum[0][index] as i16, sum[1][index] as i16]);
        }
        from_fn(|index| {
            let frame = [sum[0][index], sum[1][index]];
            self.limiter = UNITY.min(self.limiter + (self.limiter >> RELEASE_BITS) + 1);
            let (peak, most) =
                (i64::from(frame[0].abs().max(frame[1].abs())), i64::from(FULL) * i64::from(UNITY));
            if peak * i64::from(self.limiter) > most {
                self.limiter = (most / peak) as i32;
            }
            frame.map(|sample| (i64::from(sample) * i64::from(self.limiter) / i64::from(UNITY)) as i16)
        })
    }

    /// Takes a free voice, else the least important one: the oldest of those that rank lowest.
    fn start(&mut self, voice: Voice, wins_ties: bool) {
        let rank = |voice: &Voice| {
            let (is_music, playback) = (voice.owner == Owner::Music, voice.playback);
            (!voice.stopping, is_music, playback.priority, playback.looping)
        };
        let places = self.voices.iter().map(|held| held.as_ref().map(|held| (rank(held), Reverse(held.age))));
        let Some((index, held)) = places.enumerate().min_by_key(|&(_, held)| held) else { return };
        if held.is_none_or(|(held, _)| held < rank(&voice) || (wins_ties && held == rank(&voice))) {
            self.retire(index);
            self.voices[index] = Some(voice);
            self.playing += 1;
        }
    }

    fn retire(&mut self, index: usize) {
        if let Some(voice) = self.voices[index].take() {
            self.tail = [0, 1].map(|side| self.tail[side] + voice.last[side]);
            self.playing -= 1;
        }
    }

    fn named(&mut self, wanted: SoundHandle) -> impl Iterator<Item = &mut Voice> {
        let voices = self.voices.iter_mut().flatten();
        voices.filter(move |voice| matches!(voice.owner, Owner::Code { handle, .. } if handle == wanted))
    }
}
