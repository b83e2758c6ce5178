//! Finds a sound's value between its samples, with a windowed sinc in integers, so every target agrees.

use core::f64::consts::PI;

/// How many samples one value is made from.
pub(super) const TAPS: usize = 8;

/// A position in a sound has this many bits below the point.
pub(super) const FRACTION_BITS: u32 = 24;

const PHASE_BITS: u32 = 8;
const WEIGHT_BITS: u32 = 14;

/// The Kaiser window's shape, which trades the width of the pass band against the strength of images.
const BETA: f64 = 5.5;

type Kernel = [i16; TAPS];

static KERNELS: [Kernel; 1 << PHASE_BITS] = {
    let (mut kernels, mut phase) = ([[0; TAPS]; _], 0);
    while phase < kernels.len() {
        kernels[phase] = kernel(phase as f64 / kernels.len() as f64);
        phase += 1;
    }
    kernels
};

/// The value in the middle of the taps that start at `position`. It can overshoot full scale, by less than as
/// much again.
#[inline]
pub(super) fn interpolate(samples: &[i16], position: u32) -> i32 {
    let kernel = &KERNELS[(position >> (FRACTION_BITS - PHASE_BITS)) as usize % KERNELS.len()];
    let samples = &samples[(position >> FRACTION_BITS) as usize..][..TAPS];
    let products = samples.iter().zip(kernel).map(|(&sample, &weight)| i32::from(sample) * i32::from(weight));
    products.fold(0, i32::wrapping_add) >> WEIGHT_BITS
}

const fn kernel(fraction: f64) -> Kernel {
    let (mut weights, mut sum, mut tap) = ([0.0; TAPS], 0.0, 0);
    while tap < TAPS {
        let distance = tap as f64 - (TAPS / 2 - 1) as f64 - fraction;
        let across = distance / (TAPS / 2) as f64;
        weights[tap] = sinc(PI * distance) * bessel(BETA * BETA * (1.0 - across * across));
        sum += weights[tap];
        tap += 1;
    }
    // What rounding loses goes to a middle tap, so that a steady level stays exactly steady.
    let (mut kernel, mut rest) = ([0; TAPS], 1 << WEIGHT_BITS);
    while tap > 0 {
        tap -= 1;
        let weight = weights[tap] / sum * (1 << WEIGHT_BITS) as f64;
        kernel[tap] = (weight + 0.5f64.copysign(weight)) as i16;
        rest -= kernel[tap];
    }
    kernel[TAPS / 2 - 1] += rest;
    kernel
}

/// By its series, since a constant cannot call `sin`.
const fn sinc(x: f64) -> f64 {
    let (mut sum, mut term, mut n) = (0.0, 1.0, 1.0);
    while n < 60.0 {
        sum += term;
        term *= -x * x / ((n + 1.0) * (n + 2.0));
        n += 2.0;
    }
    sum
}

/// The modified Bessel function of order 0, given the square of its argument.
const fn bessel(square: f64) -> f64 {
    let (mut sum, mut term, mut n) = (0.0, 1.0, 1.0);
    while n < 20.0 {
        sum += term;
        term *= square / (4.0 * n * n);
        n += 1.0;
    }
    sum
}
