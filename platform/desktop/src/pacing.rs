//! Keeps frames to the display's rate where vsync does not.
//!
//! A driver can accept vsync and then not wait: on a virtual display, or while the window is covered or
//! minimised. Yet sleeping on top of a vsync that works drops frames, because SDL gives the refresh rate only
//! to the nearest whole number. So the pacer leaves the waiting to vsync until frames clearly outrun it.

#![forbid(unsafe_code)]

use std::time::Duration;

/// For displays that report no rate.
const USUAL_HERTZ: u32 = 60;

/// A driver may queue three frames before vsync holds one back.
const MAX_LEAD_FRAMES: u32 = 4;

/// Says how long to sleep after each frame.
pub(crate) struct Pacer {
    period: Duration,
    /// When the last frame ended, with its sleep.
    last_frame: Duration,
    /// How far frames have run ahead of a display slightly faster than this one.
    lead: Duration,
}

impl Pacer {
    /// A pacer that starts by trusting vsync.
    pub fn new(hertz: Option<u32>, now: Duration) -> Self {
        let period = Duration::from_secs(1) / hertz.unwrap_or(USUAL_HERTZ);
        Self { period, last_frame: now, lead: Duration::ZERO }
    }

    /// How long to sleep after a frame that was shown at `now`.
    pub fn sleep_after_frame(&mut self, now: Duration) -> Duration {
        let taken = now.saturating_sub(self.last_frame);
        let vsync_failed = self.lead > self.period * MAX_LEAD_FRAMES;
        let sleep = if vsync_failed {
            self.period.saturating_sub(taken)
        } else {
            self.lead = (self.lead + self.period * 9 / 10).saturating_sub(taken);
            Duration::ZERO
        };
        self.last_frame = now + sleep;
        sleep
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    /// The sleeps after frames that take these times, on a system that oversleeps by a millisecond.
    fn sleeps(hertz: Option<u32>, frames: impl IntoIterator<Item = Duration>) -> Vec<Duration> {
        let mut now = Duration::ZERO;
        let mut pacer = Pacer::new(hertz, now);
        let after = |work| {
            now += work;
            let sleep = pacer.sleep_after_frame(now);
            if !sleep.is_zero() {
                now += sleep + MILLISECOND;
            }
            sleep
        };
        frames.into_iter().map(after).collect()
    }

    #[test]
    fn working_vsync_is_left_alone_even_if_the_rate_is_rounded_down() {
        let queued = [Duration::ZERO; 3];
        let held = [Duration::from_secs_f64(1.0 / 59.94); 10_000];
        assert!(sleeps(Some(59), queued.into_iter().chain(held)).iter().all(Duration::is_zero));
    }

    #[test]
    fn without_vsync_work_and_sleep_add_up_to_the_period() {
        for (hertz, period) in [(Some(100), 10 * MILLISECOND), (None, Duration::from_secs(1) / 60)] {
            let sleeps = sleeps(hertz, [2 * MILLISECOND; 100]);
            assert!(sleeps[10..].iter().all(|&sleep| sleep + 3 * MILLISECOND == period), "{sleeps:?}");
        }
    }

    #[test]
    fn a_stall_is_not_made_up_with_a_burst() {
        let mut frames = [MILLISECOND; 22];
        frames[20] = Duration::from_secs(5);
        assert_eq!(sleeps(Some(100), frames)[20..], [Duration::ZERO, 9 * MILLISECOND]);
    }
}
