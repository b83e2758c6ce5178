//! From the seconds that files give to the ticks that state counts.

#![forbid(unsafe_code)]

use crate::TICKS_PER_SECOND;

/// The ticks in `seconds`. What only rounding keeps from being a whole number is one, so 0.1 s is 6 ticks.
#[inline]
pub(crate) fn ticks_in(seconds: f32) -> f32 {
    let ticks = seconds.max(0.0) * TICKS_PER_SECOND as f32;
    let whole = (ticks + 0.5) as u32 as f32;
    if (ticks - whole).abs() < 0.005 { whole } else { ticks }
}
