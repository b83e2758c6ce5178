//! The promises that take many frames to see: the clock, input and sound.

use crate::frames::Frame;
use crate::{Checked, Outcome, Rig};
use brimful_engine::platform::{Event, FRAMES_PER_TICK, Feedback, MAX_PADS, Platform, Rumble, SAMPLE_RATE};
use core::time::Duration;

const TICKS: usize = 60;

/// The mixer gives sound in pieces of this many frames.
const PIECE_FRAMES: usize = 80;

/// More sound than this in a queue would be heard late.
const MOST_QUEUED_FRAMES: usize = SAMPLE_RATE as usize / 2;

/// More events than anybody could have caused.
const MOST_EVENTS: usize = 10_000;

pub fn clock(target: &mut dyn Platform) -> Checked {
    let (frame, start) = (Frame::new(), target.now());
    let mut earlier = start;
    for _ in 0..TICKS {
        target.present(&frame.list());
        let now = target.now();
        ensure!(now >= earlier, "it went from {earlier:?} back to {now:?}");
        earlier = now;
    }
    ensure!(earlier > start, "it stood still for {TICKS} frames");
    Ok(())
}

pub fn events(target: &mut dyn Platform) -> Checked {
    for (count, event) in core::iter::from_fn(|| target.poll_event()).enumerate() {
        ensure!(count < MOST_EVENTS, "it never stops giving events, such as {event:?}");
        if let Event::PadButton { pad, .. }
        | Event::PadAxis { pad, .. }
        | Event::PadAdded { pad }
        | Event::PadRemoved { pad } = event
        {
            ensure!(usize::from(pad) < MAX_PADS, "it numbers a pad {pad}");
        }
    }
    Ok(())
}

/// A target may follow the ticks or its own clock.
pub fn appetite(target: &mut dyn Platform) -> Checked {
    let (frame, start, mut total) = (Frame::new(), target.now(), 0);
    for tick in 1..=TICKS {
        let wanted = target.sound_wanted(tick == TICKS / 2);
        ensure!(wanted <= MOST_QUEUED_FRAMES, "it wants {wanted} frames in one tick");
        for _ in 0..wanted.div_ceil(PIECE_FRAMES) {
            target.play(Feedback { sound: &[[0; 2]; PIECE_FRAMES], rumbles: &[] });
            total += PIECE_FRAMES;
        }
        target.present(&frame.list());
    }
    let elapsed = target.now().saturating_sub(start);
    let due = (TICKS * FRAMES_PER_TICK).max((elapsed.as_secs_f32() * SAMPLE_RATE as f32) as usize);
    ensure!(total > 0, "it wants no sound in {TICKS} ticks");
    ensure!(total <= due + MOST_QUEUED_FRAMES, "it took {total} frames in {TICKS} ticks and {elapsed:?}");
    Ok(())
}

pub fn plays<P: Platform>(rig: &mut Rig<'_, P>) -> Checked {
    let sample = |place: usize| [place as i16, !(place as i16)];
    let given = rig.target.sound_wanted(false).min(MOST_QUEUED_FRAMES).next_multiple_of(PIECE_FRAMES);
    for first in (0..given).step_by(PIECE_FRAMES) {
        let piece: [_; PIECE_FRAMES] = core::array::from_fn(|place| sample(first + place));
        rig.target.play(Feedback { sound: &piece, rumbles: &[] });
    }
    // A rumble comes by itself, and perhaps for a pad that is not there.
    let rumble =
        Rumble { pad: Some(MAX_PADS as u8 - 1), low: 1, high: 1, duration: Duration::from_millis(1) };
    rig.target.play(Feedback { sound: &[], rumbles: &[rumble] });
    let heard = rig.read_sound.ok_or(Outcome::Skipped)?(rig.target);
    ensure!(heard.len() == given, "it played {} of {given} frames", heard.len());
    ensure!(
        heard.iter().copied().eq((0..given).map(sample)),
        "the frames are not as given, left and then right"
    );
    Ok(())
}
