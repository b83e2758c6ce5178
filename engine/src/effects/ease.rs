//! The curves that a tween can follow.

use core::f32::consts::{FRAC_PI_2, TAU};
use serde::{Deserialize, Serialize};

/// How a change is paced. `in` starts gently, `out` ends gently and `in_out` does both. `back` overshoots a
/// little, `elastic` springs and `bounce` rebounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the usual names, explained together above")]
pub enum Ease {
    #[default]
    Linear,
    InSine,
    OutSine,
    InOutSine,
    InQuad,
    OutQuad,
    InOutQuad,
    InCubic,
    OutCubic,
    InOutCubic,
    InExpo,
    OutExpo,
    InOutExpo,
    InBack,
    OutBack,
    InOutBack,
    InElastic,
    OutElastic,
    InOutElastic,
    InBounce,
    OutBounce,
    InOutBounce,
}

/// The `in` form of each family, in the order of the variants.
const CURVES: [fn(f32) -> f32; 7] = [
    |t| 1.0 - libm::cosf(t * FRAC_PI_2),
    |t| t * t,
    |t| t * t * t,
    |t| (libm::exp2f(10.0 * t) - 1.0) / 1023.0,
    |t| t * t * (2.70158 * t - 1.70158),
    |t| libm::exp2f(10.0 * (t - 1.0)) * libm::cosf((1.0 - t) * TAU / 0.3),
    bounce,
];

impl Ease {
    /// How much of the change is made when `time`, from 0 to 1, has gone. Exactly 0 and 1 at the ends.
    pub fn at(self, time: f32) -> f32 {
        let time = time.clamp(0.0, 1.0);
        let Some(place) = (self as usize).checked_sub(1).filter(|_| time > 0.0 && time < 1.0) else {
            return time;
        };
        let curve = CURVES[place / 3];
        match place % 3 {
            0 => curve(time),
            1 => 1.0 - curve(1.0 - time),
            _ if time < 0.5 => curve(2.0 * time) * 0.5,
            _ => 1.0 - curve(2.0 - 2.0 * time) * 0.5,
        }
    }
}

/// Arcs that double in width, the last cut off at its top. Each is a middle and a half width, in 22nds.
fn bounce(time: f32) -> f32 {
    let arcs = [(1.0, 1.0), (4.0, 2.0), (10.0, 4.0), (22.0, 8.0)];
    let height =
        |(middle, half): (f32, f32)| (half * half - (time * 22.0 - middle) * (time * 22.0 - middle)) / 64.0;
    arcs.into_iter().map(height).fold(0.0, f32::max)
}
