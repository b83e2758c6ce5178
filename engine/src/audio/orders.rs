//! What a game says about sound, as plain data.

use crate::assets::{MusicRef, SoundRef};
use serde::{Deserialize, Serialize};

/// A volume control that many sounds share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bus {
    /// Everything.
    Master,
    /// The music.
    Music,
    /// Every effect.
    Effects,
}

/// How to play a sound. A number out of range counts as the nearest in range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Playback {
    /// From 0 to 4, where 1 is as recorded.
    pub volume: f32,
    /// From -1 (left) to 1 (right).
    pub pan: f32,
    /// The speed, from 0.125 to 8, where 2 is an octave up.
    pub pitch: f32,
    /// How many seconds it takes to reach `volume`.
    pub fade: f32,
    /// Whether it starts again at its end.
    #[serde(rename = "loop")]
    pub looping: bool,
    /// When voices run out, a sound takes the voice of one whose priority is no higher.
    pub priority: i8,
}

impl Playback {
    /// Once, as recorded.
    pub const ONCE: Self = Self { volume: 1.0, pan: 0.0, pitch: 1.0, fade: 0.0, looping: false, priority: 0 };

    /// Over and over, as recorded.
    pub const LOOP: Self = Self { looping: true, ..Self::ONCE };

    /// How music plays unless a game says otherwise: over and over, after half a second's cross-fade.
    pub const MUSIC: Self = Self { fade: 0.5, ..Self::LOOP };

    pub(crate) fn in_range(self) -> Self {
        let within =
            |value: f32, least, most, usual| if value.is_nan() { usual } else { value.clamp(least, most) };
        Self {
            volume: within(self.volume, 0.0, 4.0, 0.0),
            pan: within(self.pan, -1.0, 1.0, 0.0),
            pitch: within(self.pitch, 0.125, 8.0, 1.0),
            fade: within(self.fade, 0.0, 600.0, 0.0),
            ..self
        }
    }
}

impl Default for Playback {
    fn default() -> Self {
        Self::ONCE
    }
}

/// Names one playing of a sound. It can be kept in state, and does nothing once that playing is over.
/// The default names none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SoundHandle(u32);

/// Plays an effect or starts music, in the first tick of its entity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sound {
    /// The effect to play: `sounds/ID.wav` or `.ogg`.
    pub effect: SoundRef,
    /// The music to change to, which outlives the entity and its scene. If it is playing already, it goes on.
    pub music: MusicRef,
    /// Whether to stop the music, when `music` names none.
    pub stop_music: bool,
    /// From 0 to 4, where 1 is as recorded.
    pub volume: f32,
    /// From -1 (left) to 1 (right).
    pub pan: f32,
    /// The speed, from 0.125 to 8, where 2 is an octave up.
    pub pitch: f32,
    /// Whether it repeats. Left out, music does and an effect does not. A looping effect is heard for as long
    /// as its entity is in the top scene, and follows changes to these fields.
    #[serde(rename = "loop")]
    pub looping: Option<bool>,
    /// Seconds to fade in, and for a looping effect or the earlier music to fade out. Left out, 0.5 for music
    /// and 0 for an effect.
    pub fade: Option<f32>,
    /// When voices run out, an effect takes the voice of one whose priority is no higher. From -128 to 127.
    pub priority: i8,
    /// How far from the middle of the view the effect dies away, in pixels; it is then panned by the entity's
    /// position too. At 0 it sounds the same everywhere.
    pub range: f32,
    /// Kept by the engine: whether the entity's first tick has passed. Clear it to play again.
    pub started: bool,
}

impl Sound {
    /// The fields, with `usual` for those that were left out.
    pub(crate) fn playback(&self, usual: Playback) -> Playback {
        let Self { volume, pan, pitch, priority, .. } = *self;
        let (looping, fade) = (self.looping.unwrap_or(usual.looping), self.fade.unwrap_or(usual.fade));
        Playback { volume, pan, pitch, fade, looping, priority }
    }
}

impl Default for Sound {
    fn default() -> Self {
        Self {
            effect: SoundRef::NONE,
            music: MusicRef::NONE,
            stop_music: false,
            volume: 1.0,
            pan: 0.0,
            pitch: 1.0,
            looping: None,
            fade: None,
            priority: 0,
            range: 0.0,
            started: false,
        }
    }
}

/// The music that should be playing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Music {
    pub track: MusicRef,
    /// Changes when a track is started, even the same one.
    pub handle: SoundHandle,
    pub playback: Playback,
    pub paused: bool,
}

/// The part of sound that is game state.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct AudioState {
    pub music: Music,
    /// In the order of [`Bus`].
    pub volumes: [f32; 3],
    last_handle: SoundHandle,
}

impl AudioState {
    pub fn next_handle(&mut self) -> SoundHandle {
        self.last_handle = SoundHandle(self.last_handle.0.wrapping_add(1).max(1));
        self.last_handle
    }
}

impl Default for AudioState {
    fn default() -> Self {
        Self { music: Music::default(), volumes: [1.0; 3], last_handle: SoundHandle::default() }
    }
}
