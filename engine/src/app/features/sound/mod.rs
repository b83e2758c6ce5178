//! How a game reaches sound and rumble.

mod output;
mod overlay;

pub(in crate::app) use output::Outputs;

use crate::app::{Context, Game, Phase};
use crate::assets::sound::Recording;
use crate::assets::{AssetId, MusicRef, Named, SoundRef};
use crate::audio::{AudioState, Bus, Music, Owner, Playback, Sound, SoundHandle};
use crate::world::Entity;
use glam::Vec2;

/// How far a sound at the side of the screen is panned. All the way is tiring in headphones.
const PAN_AT_EDGE: f32 = 0.6;

pub(super) fn register(game: &mut Game) {
    game.state::<AudioState>("audio").component::<Sound>("sound");
    game.system_in(Phase::Present, "sound", |cx| play_components(cx));
    game.on_scene_start(|cx| cx.outputs.mixer.borrow_mut().stop_loops(cx.scene_count()));
}

fn play_components(cx: &Context) {
    for (entity, sound) in &mut cx.query::<(Entity, &mut Sound)>() {
        let first_tick = !core::mem::replace(&mut sound.started, true);
        if first_tick && (sound.stop_music || !sound.music.is_none()) {
            cx.play_music_with(sound.music, sound.playback(Playback::MUSIC));
        }
        let mut playback = sound.playback(Playback::ONCE);
        if sound.effect.is_none() || !(first_tick || playback.looping) {
            continue;
        }
        if let Some(position) = cx.position(entity).filter(|_| sound.range > 0.0) {
            let distance = position.distance(cx.projection().to_world(cx.screen_size() / 2.0));
            playback.volume *= (1.0 - distance / sound.range).max(0.0);
            playback.pan += cx.pan_at(position);
        }
        if !playback.looping {
            cx.play_sound_with(sound.effect, playback);
        } else if let Some(recording) = cx.recording(sound.effect.into()).filter(|_| playback.volume > 0.0) {
            cx.outputs.mixer.borrow_mut().renew(sound.effect.into(), recording, entity, playback);
        }
    }
}

/// A sound must be loaded: named by a component, or listed in `preload`. One that is not is logged, once. An
/// empty id plays nothing.
///
/// ```
/// # use brimful_engine::prelude::*;
/// # use brimful_testkit::Fixture;
/// # use serde_json::json;
/// # let wav = b"RIFF\x04\x04\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\xe0\x03\0\0";
/// # let wav = [&wav[..], &[96, 96, 160, 160].repeat(248)].concat();
/// # let fixture = Fixture::new(1, 1).file("sounds/jump.wav", wav);
/// # let mut console = fixture.config("preload", json!(["sounds/jump.wav"])).boot();
/// console.context().play_sound_with("jump", Playback { pan: -1.0, pitch: 1.2, ..Playback::ONCE });
/// console.run(1);
/// let heard = console.target.sound();
/// assert!(heard.iter().any(|&[left, _]| left != 0) && heard.iter().all(|&[_, right]| right == 0));
/// ```
impl Context {
    /// Plays an effect once, as recorded.
    pub fn play_sound<'n>(&self, sound: impl Into<Named<'n, SoundRef>>) -> SoundHandle {
        self.play_sound_with(sound, Playback::ONCE)
    }

    /// Plays an effect once, from the side of the screen on which a point of the world is.
    pub fn play_sound_at<'n>(&self, sound: impl Into<Named<'n, SoundRef>>, position: Vec2) -> SoundHandle {
        self.play_sound_with(sound, Playback { pan: self.pan_at(position), ..Playback::ONCE })
    }

    /// Plays an effect. A loop waits while its scene is covered, and ends with it.
    pub fn play_sound_with<'n>(
        &self,
        sound: impl Into<Named<'n, SoundRef>>,
        playback: Playback,
    ) -> SoundHandle {
        let (sound, handle) = (sound.into(), self.state_mut::<AudioState>().next_handle());
        if let Some(recording) = self.recording(sound).filter(|_| playback.looping || playback.volume > 0.0) {
            let owner = Owner::Code { handle, scenes: self.scene_count() };
            self.outputs.mixer.borrow_mut().play(sound.id.into(), recording, owner, playback);
        }
        handle
    }

    /// Changes an effect as it plays. The volume takes `playback.fade` seconds to get there.
    pub fn adjust_sound(&self, handle: SoundHandle, playback: Playback) {
        self.outputs.mixer.borrow_mut().adjust(handle, playback);
    }

    /// Fades an effect out over so many seconds.
    pub fn stop_sound(&self, handle: SoundHandle, fade: f32) {
        self.outputs.mixer.borrow_mut().stop(handle, fade);
    }

    /// Fades every effect out over so many seconds. An entity's loop starts again.
    pub fn stop_sounds(&self, fade: f32) {
        self.outputs.mixer.borrow_mut().stop_effects(fade);
    }

    /// Cross-fades to looping music, which plays on through scene changes. If it is the music already, it goes on.
    pub fn play_music<'n>(&self, music: impl Into<Named<'n, MusicRef>>) {
        self.play_music_with(music, Playback::MUSIC);
    }

    /// As [`Context::play_music`], or adjusts the music that is playing. Music outranks every effect.
    pub fn play_music_with<'n>(&self, music: impl Into<Named<'n, MusicRef>>, playback: Playback) {
        let (music, mut state) = (music.into(), self.state_mut::<AudioState>());
        self.recording(music);
        let handle = if state.music.track == music.id { state.music.handle } else { state.next_handle() };
        state.music = Music { track: music.id, handle, playback: playback.in_range(), paused: false };
    }

    /// Fades the music out over so many seconds.
    pub fn stop_music(&self, fade: f32) {
        self.play_music_with(MusicRef::NONE, Playback { fade, ..Playback::MUSIC });
    }

    /// Holds the music where it is, or lets it go on.
    pub fn pause_music(&self, paused: bool) {
        self.state_mut::<AudioState>().music.paused = paused;
    }

    /// The music that was last asked for, even if it has played to its end.
    pub fn music(&self) -> MusicRef {
        self.state::<AudioState>().music.track
    }

    /// A bus's volume, from 0 to 1. It starts at 1.
    pub fn volume(&self, bus: Bus) -> f32 {
        self.state::<AudioState>().volumes[bus as usize]
    }

    /// Sets a bus's volume, from 0 to 1.
    pub fn set_volume(&self, bus: Bus, volume: f32) {
        self.state_mut::<AudioState>().volumes[bus as usize] =
            if volume > 0.0 { volume.min(1.0) } else { 0.0 };
    }

    /// The pan of a sound that comes from a point of the world.
    pub fn pan_at(&self, position: Vec2) -> f32 {
        let across = self.projection().to_screen(position).x / self.screen_size().x;
        (across * 2.0 - 1.0).clamp(-1.0, 1.0) * PAN_AT_EDGE
    }

    fn recording<R: Copy + Into<AssetId>>(&self, sound: Named<'_, R>) -> Option<Recording> {
        let found = self.assets.recording(sound.id.into().hash);
        if found.is_none() {
            self.warnings.missing(sound, &self.assets);
        }
        found
    }

    fn scene_count(&self) -> u8 {
        self.scenes.scenes().len() as u8
    }
}
