//! Duotone, the sample shooter: played whole by replays and bots, and rule by rule on an empty range.

mod patterns;
mod range;
mod replays;
mod rules;
mod soak;

use brimful_testkit::samples::Sample;

const SHOOTER: Sample = Sample { name: "shooter", register: brimful_shooter::register };
