//! Sound through SDL. Each tick tops up a queue that SDL's thread drains.
//!
//! The queue is kept only as long as the most that the device has lately taken between two top-ups, plus one of
//! its periods. So the delay is short on a steady display, and grows by itself on a slow or uneven one.

#![forbid(unsafe_code)]

use brimful_engine::platform::{FRAMES_PER_TICK, SAMPLE_RATE};
use sdl2::Sdl;
use sdl2::audio::{AudioCallback, AudioDevice, AudioSpecDesired};
use std::collections::VecDeque;
use std::time::Duration;

/// How many frames the device takes at once: 11 ms.
const PERIOD: usize = 512;

/// The longest gap between ticks that is allowed for, and what is queued before a scene loads: 150 ms.
const MAX_APPETITE: usize = SAMPLE_RATE as usize * 3 / 20;

/// How many frames shorter the queue gets with each top-up that did not need them.
const SHRINK: usize = 2;

/// Opening a device takes time, so that waits for the first sound.
pub(crate) enum Speaker {
    Unopened(Sdl),
    Open(AudioDevice<Queue>),
    Silent,
}

impl Speaker {
    pub fn wanted(&mut self, load_follows: bool) -> usize {
        match self {
            Self::Open(device) => device.lock().wanted(load_follows),
            _ => FRAMES_PER_TICK,
        }
    }

    pub fn play(&mut self, frames: &[[i16; 2]]) {
        if let Self::Unopened(sdl) = self
            && frames.iter().any(|&frame| frame != [0; 2])
        {
            let opened = open(sdl).inspect_err(|error| log::warn!("there will be no sound: {error}"));
            *self = opened.map_or(Self::Silent, Self::Open);
        }
        if let Self::Open(device) = self {
            device.lock().push(frames);
        }
    }
}

impl Drop for Speaker {
    /// Lets the sound die away, so that the game does not end on a click.
    fn drop(&mut self) {
        if let Self::Open(device) = self {
            device.lock().frames.clear();
            std::thread::sleep(Duration::from_secs(3 * PERIOD as u64) / SAMPLE_RATE);
        }
    }
}

fn open(sdl: &Sdl) -> Result<AudioDevice<Queue>, String> {
    // SDL converts if the device cannot take this.
    let format =
        AudioSpecDesired { freq: Some(SAMPLE_RATE as i32), channels: Some(2), samples: Some(PERIOD as u16) };
    let device = sdl.audio()?.open_playback(None, &format, |_| Queue::new())?;
    device.resume();
    Ok(device)
}

pub(crate) struct Queue {
    frames: VecDeque<[i16; 2]>,
    /// How many frames the device has asked for since the last top-up.
    taken: usize,
    /// The most that `taken` has lately been.
    appetite: usize,
    /// A load is no guide to the gaps in play.
    loading: bool,
    /// Once the queue runs dry, it waits until it is full again.
    flowing: bool,
    last: [i16; 2],
    /// Added to the output and dying away, to bridge the jump when the flow stops or starts.
    bridge: [i32; 2],
}

impl Queue {
    fn new() -> Self {
        let frames = VecDeque::with_capacity(MAX_APPETITE + 2 * PERIOD);
        Self {
            frames,
            taken: 0,
            appetite: 4 * PERIOD,
            loading: false,
            flowing: false,
            last: [0; 2],
            bridge: [0; 2],
        }
    }

    fn wanted(&mut self, load_follows: bool) -> usize {
        let taken = std::mem::take(&mut self.taken);
        if !std::mem::replace(&mut self.loading, load_follows) {
            self.appetite = (self.appetite - SHRINK).max(taken).clamp(2 * PERIOD, MAX_APPETITE);
        }
        (if load_follows { MAX_APPETITE } else { self.appetite } + PERIOD).saturating_sub(self.frames.len())
    }

    fn push(&mut self, frames: &[[i16; 2]]) {
        let room = self.frames.capacity() - self.frames.len();
        self.frames.extend(frames.iter().take(room));
    }
}

impl AudioCallback for Queue {
    type Channel = i16;

    fn callback(&mut self, samples: &mut [i16]) {
        for output in samples.as_chunks_mut().0 {
            let next = if self.flowing || self.frames.len() >= self.appetite {
                self.frames.pop_front()
            } else {
                None
            };
            let frame = next.unwrap_or_default().map(i32::from);
            if std::mem::replace(&mut self.flowing, next.is_some()) != next.is_some() {
                self.bridge = [0, 1].map(|side| i32::from(self.last[side]) - frame[side]);
            }
            self.bridge = self.bridge.map(|level| level - level / 64 - level.signum());
            self.last = [0, 1].map(|side| (frame[side] + self.bridge[side]).clamp(-32768, 32767) as i16);
            *output = self.last;
        }
        self.taken = self.taken.saturating_add(samples.len() / 2);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEVEL: i16 = 20_000;

    /// Plays a steady level for a minute, with `gap` frames after each top-up. Gives the left side from where it
    /// settled, and the queue's last length.
    fn play(gap: impl Fn(usize) -> usize, load_at: Option<usize>) -> (Vec<i16>, usize) {
        let (mut queue, mut heard, mut clock, mut length) = (Queue::new(), Vec::new(), 0, 0);
        for turn in 0.. {
            let wanted = queue.wanted(load_at == Some(turn));
            queue.push(&vec![[LEVEL; 2]; wanted]);
            (length, clock) = (queue.frames.len(), clock + gap(turn));
            while heard.len() + PERIOD <= clock {
                let mut samples = [0; 2 * PERIOD];
                queue.callback(&mut samples);
                heard.extend(samples.iter().step_by(2));
            }
            if clock > 60 * SAMPLE_RATE as usize {
                break;
            }
        }
        (heard.split_off(2 * PERIOD), length)
    }

    #[test]
    fn no_display_rate_starves_the_device_or_adds_needless_delay() {
        for hertz in [20, 24, 30, 50, 59, 60, 75, 120, 144, 165, 240] {
            // Ticks fall on the display's frames, some of which have none and some several.
            let frame = SAMPLE_RATE as usize / hertz;
            let shown = |turn: usize| (turn * FRAMES_PER_TICK).div_ceil(frame) * frame;
            let (heard, length) = play(|turn| shown(turn + 1) - shown(turn), None);
            assert!(heard.iter().all(|&sample| sample == LEVEL), "{hertz} Hz");
            assert!(length <= FRAMES_PER_TICK.next_multiple_of(frame) + 2 * PERIOD, "{hertz} Hz: {length}");
        }
    }

    #[test]
    fn a_load_is_covered_and_leaves_no_delay() {
        let (heard, length) = play(|turn| if turn == 3500 { 7000 } else { FRAMES_PER_TICK }, Some(3500));
        assert!(heard.iter().all(|&sample| sample == LEVEL));
        assert_eq!(length, 3 * PERIOD);
    }

    #[test]
    fn a_stall_fades_out_and_in() {
        let (heard, _) = play(|turn| if turn == 100 { 48_000 } else { FRAMES_PER_TICK }, None);
        assert!(heard.contains(&0) && heard.last() == Some(&LEVEL));
        assert!(heard.windows(2).all(|pair| (pair[0] - pair[1]).abs() <= LEVEL / 60));
    }
}
