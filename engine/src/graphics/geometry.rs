//! Places a texture on the screen: from a floating-point map to clipped boxes and 16.16 steps.
//!
//! A pixel samples at its centre, and texel coordinates floor.

use crate::platform::{Quad, ScreenBox};
use glam::{Affine2, BVec2, DAffine2, DVec2, Vec2};

const ONE: f64 = Quad::ONE as f64;

/// A texture squeezed more than this, in 16.16 texels a pixel, is too thin to draw.
const MAX_STEP: f64 = (1 << 28) as f64;

/// The first pixel whose centre is at or after `edge`.
#[inline]
pub(super) fn first_pixel(edge: f32) -> i32 {
    let edge = edge - 0.5;
    (edge as i32).saturating_add(((edge as i32 as f32) < edge).into())
}

/// Rounds up, and stops at a size far beyond any screen. Adding the bias leaves the number in the low bits, which
/// is faster than a cast or than `libm::ceil`.
#[inline]
fn ceil(value: f64) -> i64 {
    const BIAS: f64 = (3u64 << 51) as f64;
    const LIMIT: f64 = (1u64 << 50) as f64;
    let value = if value > -LIMIT { value } else { -LIMIT };
    let value = if value < LIMIT { value } else { LIMIT };
    let biased = value + BIAS;
    biased.to_bits() as i64 - BIAS.to_bits() as i64 + i64::from(biased - BIAS < value)
}

/// Gives `emit` the quads that draw `texture` under `to_screen`, a map from texels to pixels. All of
/// `texture` but its geometry is passed on.
#[inline(always)]
pub(super) fn place(texture: Quad, to_screen: Affine2, screen: [u16; 2], mut emit: impl FnMut(Quad)) {
    let Affine2 { matrix2: axes, translation } = to_screen;
    if axes.x_axis.y != 0.0 || axes.y_axis.x != 0.0 {
        return place_turned(texture, to_screen, screen, &mut emit);
    }
    if let Some(quad) = upright(texture, translation, Vec2::new(axes.x_axis.x, axes.y_axis.y), screen) {
        emit(quad);
    }
}

/// As [`place`], for a map that only scales and then puts the first texel's outer corner at `start`.
#[inline(always)]
pub(super) fn upright(texture: Quad, start: Vec2, scale: Vec2, screen: [u16; 2]) -> Option<Quad> {
    let across = Run::new(start.x, scale.x, texture.size[0], screen[0])?;
    let down = Run::new(start.y, scale.y, texture.size[1], screen[1])?;
    Some(Quad {
        bounds: ScreenBox { left: across.first, top: down.first, right: across.end, bottom: down.end },
        origin: [across.origin, down.origin],
        step_x: [across.step, 0],
        step_y: [0, down.step],
        ..texture
    })
}

/// The quad that stretches `texture` over a box of the screen, with its x and y swapped if `transposed`, and then
/// flipped. Boxes that share an edge share no pixel and leave none between them, whichever way they face.
#[inline]
pub(super) fn fill(
    texture: Quad,
    [min, max]: [Vec2; 2],
    transposed: bool,
    flips: BVec2,
    screen: [u16; 2],
) -> Option<Quad> {
    let run = |axis: usize| {
        let texels = texture.size[axis ^ usize::from(transposed)];
        Run::between([min[axis], max[axis]], texels, screen[axis]).map(|run| match flips.test(axis) {
            true => Run { origin: (i32::from(texels) << 16) - 1 - run.origin, step: -run.step, ..run },
            false => run,
        })
    };
    let (across, down) = (run(0)?, run(1)?);
    let in_texture = |[x, y]: [i32; 2]| if transposed { [y, x] } else { [x, y] };
    Some(Quad {
        bounds: ScreenBox { left: across.first, top: down.first, right: across.end, bottom: down.end },
        origin: in_texture([across.origin, down.origin]),
        step_x: in_texture([across.step, 0]),
        step_y: in_texture([0, down.step]),
        ..texture
    })
}

/// One axis of an upright quad. Every pixel in it falls inside the texture.
struct Run {
    first: u16,
    end: u16,
    origin: i32,
    step: i32,
}

impl Run {
    /// `start` is where the texture's first edge lands.
    #[inline(always)]
    fn new(start: f32, scale: f32, texels: u16, pixels: u16) -> Option<Self> {
        if scale != 1.0 {
            return Self::scaled(start.into(), scale.into(), texels, pixels);
        }
        // With this bias a float's bits count in 32.32. What is out of its range comes out far off the screen.
        const BIAS: f64 = (3 << 19) as f64;
        let at_first_pixel =
            (BIAS - f64::from(start - 0.5)).to_bits().wrapping_sub(BIAS.to_bits()) as i64 >> 16;
        let unclipped = -(at_first_pixel >> 16);
        let (first, end) = (unclipped.max(0), (unclipped + i64::from(texels)).min(pixels.into()));
        let origin = (at_first_pixel + (first << 16)) as i32;
        (first < end).then_some(Self { first: first as u16, end: end as u16, origin, step: Quad::ONE })
    }

    #[inline(never)]
    fn scaled(start: f64, scale: f64, texels: u16, pixels: u16) -> Option<Self> {
        let (step, far) = (ONE / scale, start + scale * f64::from(texels));
        if !(far.is_finite() && step.abs() <= MAX_STEP) {
            return None;
        }
        // A centre exactly on the texture's first edge is inside, whichever way it faces.
        let edges = if scale > 0.0 {
            [ceil(start - 0.5), ceil(far - 0.5)]
        } else {
            [1 - ceil(0.5 - far), 1 - ceil(0.5 - start)]
        };
        Self::covering(edges, start, step, texels, pixels)
    }

    /// The pixels are decided by the two edges alone.
    #[inline]
    fn between([start, end]: [f32; 2], texels: u16, pixels: u16) -> Option<Self> {
        let (edges, length) = ([start, end].map(|edge| i64::from(first_pixel(edge))), f32::from(texels));
        if end - start == length && edges[1] - edges[0] == i64::from(texels) {
            return Self::new(start, 1.0, texels, pixels);
        }
        let step = (ONE * f64::from(length) / (f64::from(end) - f64::from(start))).min(MAX_STEP);
        Self::covering(edges, start.into(), step, texels, pixels)
    }

    /// `edges` are the first pixel and the one past the last, and `step` is in 16.16 texels.
    #[inline]
    fn covering(edges: [i64; 2], start: f64, step: f64, texels: u16, pixels: u16) -> Option<Self> {
        let (first, end) = (edges[0].max(0), edges[1].min(pixels.into()));
        if first >= end {
            return None;
        }
        // Rounding up keeps a centre that lies exactly between two texels in the later one.
        let last_texel = (i64::from(texels) << 16) - 1;
        let origin = ceil((first as f64 + 0.5 - start) * step - 1e-6).clamp(0, last_texel);
        let (step, steps) = (ceil(step), end - first - 1);
        let last = origin + step * steps;
        let step = if (0..=last_texel).contains(&last) {
            step
        } else {
            (last.clamp(0, last_texel) - origin) / steps
        };
        Some(Self { first: first as u16, end: end as u16, origin: origin as i32, step: step as i32 })
    }
}

#[inline(never)]
fn place_turned(texture: Quad, to_screen: Affine2, screen: [u16; 2], emit: &mut dyn FnMut(Quad)) {
    let (to_screen, size) = (to_screen.as_daffine2(), DVec2::from_array(texture.size.map(f64::from)));
    let sides = [to_screen.matrix2.x_axis * size.x, to_screen.matrix2.y_axis * size.y];
    let least = to_screen.translation + sides[0].min(DVec2::ZERO) + sides[1].min(DVec2::ZERO);
    let most = to_screen.translation + sides[0].max(DVec2::ZERO) + sides[1].max(DVec2::ZERO);
    let first = |axis: usize| ceil(least[axis] - 0.5).clamp(0, screen[axis].into()) as u16;
    let end = |axis: usize| (1 - ceil(0.5 - most[axis])).clamp(0, screen[axis].into()) as u16;
    let (left, top, right, bottom) = (first(0), first(1), end(0), end(1));
    if left >= right || top >= bottom || to_screen.matrix2.determinant() == 0.0 {
        return;
    }
    let to_texel = DAffine2::from_scale(DVec2::splat(ONE)) * to_screen.inverse();
    if to_texel.is_finite() && to_texel.matrix2.to_cols_array().iter().all(|step| step.abs() <= MAX_STEP) {
        emit_within_range(
            Quad { bounds: ScreenBox { left, top, right, bottom }, ..texture },
            &to_texel,
            emit,
        );
    }
}

/// The far corners of a long, thin, turned box can be too many texels away for 16.16, and then it is split.
fn emit_within_range(quad: Quad, to_texel: &DAffine2, emit: &mut dyn FnMut(Quad)) {
    let ScreenBox { left, top, right, bottom } = quad.bounds;
    let origin = to_texel.transform_point2(DVec2::new(f64::from(left) + 0.5, f64::from(top) + 0.5));
    let sides = [
        to_texel.matrix2.x_axis * f64::from(right - left - 1),
        to_texel.matrix2.y_axis * f64::from(bottom - top - 1),
    ];
    let least = origin + sides[0].min(DVec2::ZERO) + sides[1].min(DVec2::ZERO);
    let most = origin + sides[0].max(DVec2::ZERO) + sides[1].max(DVec2::ZERO);
    if most.min_element() < -1.0 || least.cmpge(DVec2::from_array(quad.size.map(f64::from)) * ONE).any() {
        return;
    }
    if least.abs().max(most.abs()).max_element() < 2e9 {
        let fixed = |value: DVec2| [ceil(value.x - 0.5) as i32, ceil(value.y - 0.5) as i32];
        return emit(Quad {
            origin: fixed(origin),
            step_x: fixed(to_texel.matrix2.x_axis),
            step_y: fixed(to_texel.matrix2.y_axis),
            ..quad
        });
    }
    let (x, y) = (left.midpoint(right), top.midpoint(bottom));
    let halves = match right - left > bottom - top {
        true => [ScreenBox { right: x, ..quad.bounds }, ScreenBox { left: x, ..quad.bounds }],
        false => [ScreenBox { bottom: y, ..quad.bounds }, ScreenBox { top: y, ..quad.bounds }],
    };
    halves.into_iter().for_each(|bounds| emit_within_range(Quad { bounds, ..quad }, to_texel, emit));
}
