//! Views a sound as the mixer plays it.

use super::subject::{Subject, WINDOW};
use super::{Gallery, Viewer};
use crate::output;
use anyhow::{Context as _, Result};
use brimful_engine::app::Engine;
use brimful_engine::assets::sound::qoa::Shape;
use brimful_engine::assets::{MusicRef, SoundRef};
use brimful_engine::audio::Playback;
use brimful_engine::input::InputFrame;
use brimful_engine::platform::{FRAMES_PER_TICK, SAMPLE_RATE};
use brimful_engine::prelude::*;
use brimful_host::{Headless, WavFile};
use serde_json::{Value, json};
use std::io;

const MARGIN: f32 = 24.0;
const COLUMNS: usize = WINDOW[0] as usize - 2 * MARGIN as usize;
const PLAYED: Color = Color::hex(0x5fd068);
const UNPLAYED: Color = Color::hex(0x5f7fa8);

pub(super) const VIEWER: Viewer = Viewer { write, show };

/// The lowest and highest sample of each side, in each column of the picture.
type Waveform = Vec<[[i16; 2]; 2]>;

fn scene(subject: &Subject<'_>) -> Value {
    json!({"preload": [subject.path]})
}

fn shape(subject: &Subject<'_>, engine: &Engine) -> Shape {
    engine.assets().sound_shape(SoundRef::new(&subject.id)).expect("the scene has loaded it")
}

fn mixed_frames(shape: Shape) -> usize {
    (u64::from(shape.frames) * u64::from(SAMPLE_RATE)).div_ceil(shape.rate.into()) as usize
}

/// Plays the whole sound, and gives `hear` a tick of it at a time.
fn listen(
    subject: &Subject<'_>,
    engine: &mut Engine,
    target: &mut Headless,
    mut hear: impl FnMut(&[[i16; 2]]) -> io::Result<()>,
) -> io::Result<()> {
    let frames = mixed_frames(shape(subject, engine));
    engine.context().play_sound(subject.id.as_str());
    (0..frames).step_by(FRAMES_PER_TICK).try_for_each(|done| {
        engine.tick(InputFrame::default(), target);
        hear(&target.sound()[..FRAMES_PER_TICK.min(frames - done)])
    })
}

fn write(subject: &Subject<'_>, gallery: &mut Gallery) -> Result<()> {
    let path = gallery.add(&subject.name, "wav");
    let written = subject.headless([1, 1], scene(subject), &|_| {}, |engine, target| {
        let mut file = WavFile::create(&path)?;
        listen(subject, engine, target, |sound| file.write(sound))?;
        file.commit()
    })?;
    written.with_context(|| output::cannot_write(&path))
}

fn show(subject: &Subject<'_>) -> Result<()> {
    let (shape, waveform) = subject.headless([1, 1], scene(subject), &|_| {}, |engine, target| {
        let shape = shape(subject, engine);
        let (mut waveform, mut heard, frames) = (vec![[[0; 2]; 2]; COLUMNS], 0, mixed_frames(shape) as u64);
        let listened = listen(subject, engine, target, |sound| {
            for frame in sound {
                let column = &mut waveform[(heard * COLUMNS as u64 / frames) as usize];
                *column =
                    [0, 1].map(|side| [column[side][0].min(frame[side]), column[side][1].max(frame[side])]);
                heard += 1;
            }
            Ok(())
        });
        listened.map(|()| (shape, waveform))
    })??;
    let (music, seconds) = (MusicRef::new(&subject.id), shape.seconds());
    subject.show(scene(subject), &|game| {
        let (name, waveform) = (subject.name.clone(), waveform.clone());
        game.state::<Playhead>("playhead").system(move |cx| play(cx, music, seconds));
        game.draw(move |view, canvas| {
            paint(canvas, &name, shape, &waveform, view.state::<Playhead>().seconds())
        });
    })
}

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
struct Playhead {
    ticks: u32,
    paused: bool,
}

impl Playhead {
    fn seconds(&self) -> f32 {
        self.ticks as f32 * TICK_SECONDS
    }
}

fn play(cx: &mut Context, music: MusicRef, seconds: f32) {
    let (input, mut playhead) = (cx.input(), cx.state_mut::<Playhead>());
    let ended = playhead.seconds() >= seconds;
    if cx.ticks() == 0 || input.pressed("previous") || (ended && input.pressed("confirm")) {
        cx.stop_music(0.0);
        cx.play_music_with(music, Playback::ONCE);
        *playhead = Playhead::default();
    } else if input.pressed("confirm") {
        playhead.paused = !playhead.paused;
        cx.pause_music(playhead.paused);
    }
    playhead.ticks += u32::from(!playhead.paused && playhead.seconds() < seconds);
}

fn paint(canvas: &mut Canvas<'_>, name: &str, shape: Shape, waveform: &Waveform, played: f32) {
    let (style, seconds, bottom) = (TextStyle::default(), shape.seconds(), canvas.size().y - 2.0 * MARGIN);
    let (played, kind) = (played.min(seconds), if shape.channels == 1 { "mono" } else { "stereo" });
    let facts = format_args!("{name}   {kind}, {} Hz   {played:.2} of {seconds:.2} s", shape.rate);
    canvas.text(facts, Vec2::splat(MARGIN), &style);
    canvas.text(
        "Space: pause or play   Left: from the start   Escape: quit",
        vec2(MARGIN, bottom + 12.0),
        &style,
    );
    let (height, playhead) =
        ((bottom - 2.0 * MARGIN) / shape.channels as f32, played / seconds * COLUMNS as f32);
    for (x, column) in waveform.iter().enumerate() {
        for (side, extremes) in column.iter().enumerate().take(shape.channels as usize) {
            let middle = 2.0 * MARGIN + height * (side as f32 + 0.5);
            let [low, high] = extremes.map(|sample| f32::from(sample) / 65536.0 * height);
            let color = if (x as f32) < playhead { PLAYED } else { UNPLAYED };
            canvas.rect(vec2(MARGIN + x as f32, middle - high), vec2(1.0, high - low + 1.0), color);
        }
    }
    canvas.line(vec2(MARGIN + playhead, 2.0 * MARGIN), vec2(MARGIN + playhead, bottom), Color::WHITE);
}
