//! Works out each living particle of an emitter, and paints it.

use super::{Emitter, MAX_LIFETIME, MAX_PARTICLES};
use crate::graphics::shapes::SOLID;
use crate::graphics::{Canvas, Sprite, Stage};
use crate::platform::Color;
use crate::world::{Entity, Transform, ticks_in, turn_between};
use crate::{TICK_SECONDS, TICKS_PER_SECOND};
use glam::{Affine2, FloatExt, Vec2};

/// A particle as it left the emitter.
struct Birth {
    /// The same for as long as the particle lives, and different for each.
    number: u64,
    age_seconds: f32,
    position: Vec2,
    heading: f32,
}

/// A particle as it is now.
struct Particle {
    position: Vec2,
    rotation: f32,
    /// How much of its life has gone, from 0 to 1.
    life: f32,
}

pub(crate) fn paint_particles(canvas: &mut Canvas<'_>, stage: Stage<'_>) {
    for (entity, emitter) in &mut stage.world.query::<(Entity, &Emitter)>() {
        let here = stage.placement(entity).translation;
        canvas.begin_entity(entity, emitter.space, emitter.layer, here.y);
        let (assets, &Emitter { image, sheet, frame, blend, .. }) = (canvas.supplies.assets, emitter);
        let clip = assets.clip(emitter.animations, emitter.clip);
        let (sheet, steps) =
            clip.map_or((sheet, &[][..]), |clip| (clip.sheet, assets.table.stack.get(clip.steps)));
        let is_square = image.is_none() && sheet.is_none();
        emitter.for_each_birth(1.0 - stage.blend, |birth| {
            let start = if emitter.attached { here } else { birth.position };
            let Some(Particle { position, rotation, life }) = emitter.particle(&birth, start) else { return };
            let size = along(&emitter.sizes, life, 1.0, f32::lerp);
            let tint = along(&emitter.colors, life, Color::WHITE, Color::lerp);
            let transform = Transform { position, rotation, scale: Vec2::splat(size) };
            if is_square {
                square(canvas, emitter, transform, tint);
            } else {
                let frame = steps
                    .get((life * steps.len() as f32) as usize)
                    .or(steps.last())
                    .map_or(frame, |step| step.frame);
                canvas.sprite(&Sprite { image, sheet, frame, tint, blend, ..Sprite::default() }, transform);
            }
        });
    }
}

/// A whole number of pixels wide, so that it keeps its shape as it moves.
#[inline]
fn square(canvas: &mut Canvas<'_>, emitter: &Emitter, transform: Transform, color: Color) {
    let side = (transform.scale.x * canvas.projection.zoom + 0.5) as u16;
    let x_axis = if transform.rotation == 0.0 { Vec2::X } else { unit_vector(transform.rotation) };
    let corner =
        canvas.projection.to_screen(transform.position) - (x_axis + x_axis.perp()) * (f32::from(side) * 0.5);
    let style = SOLID.with_blend(emitter.blend);
    canvas.texture(
        0,
        [side.min(1 << 14); 2],
        style,
        color,
        Affine2::from_cols(x_axis, x_axis.perp(), corner),
    );
}

impl Emitter {
    /// Gives each particle that may be alive `ticks_ago`. Within a stretch, the stream comes before the bursts.
    #[inline]
    fn for_each_birth(&self, ticks_ago: f32, mut each: impl FnMut(Birth)) {
        let (marks, life) = (&self.trail.marks, self.longest_life_ticks());
        let stretches = || marks.iter().zip(marks.iter().skip(1));
        let mut start_age = stretches().map(|(_, to)| f32::from(to.ticks)).sum::<f32>() - ticks_ago;
        let emitted: u32 = stretches().map(|(_, to)| u32::from(to.emitting_ticks)).sum();
        let (mut start_clock, mut room) = (f64::from(self.trail.clock) - f64::from(emitted), MAX_PARTICLES);
        let stream = (f64::from(TICKS_PER_SECOND) / f64::from(self.rate), u16::from(self.rate > 0.0));
        let bursts =
            (if self.every > 0.0 { ticks_in(self.every).max(1.0).into() } else { f64::MAX }, self.burst);

        for (from, to) in stretches() {
            let (ticks, emitting) = (f32::from(to.ticks), f64::from(to.emitting_ticks));
            let turn = turn_between(from.heading, to.heading);
            // The part of the stretch whose particles are neither dead nor still to come.
            let living = [start_age - life, start_age + 1e-3]
                .map(|since| start_clock + f64::from((since / ticks).clamp(0.0, 1.0)) * emitting);
            for (source, (period, count)) in [stream, bursts].into_iter().enumerate() {
                let [first, end] = living.map(|clock| libm::ceil(clock / period) as u64);
                let taken =
                    (end.saturating_sub(first)).min(room.checked_div(count.into()).unwrap_or(0) as u64);
                room -= taken as usize * usize::from(count);
                for index in end - taken..end {
                    let part = (index as f64 * period - start_clock) as f32 / emitting as f32;
                    let position = from.position + (to.position - from.position) * part;
                    let age_seconds = (start_age - part * ticks).max(0.0) * TICK_SECONDS;
                    for member in 0..u64::from(count) {
                        let number = index << 17 | member << 1 | source as u64;
                        each(Birth { number, age_seconds, position, heading: from.heading + turn * part });
                    }
                }
            }
            start_age -= ticks;
            start_clock += emitting;
        }
    }

    #[inline]
    fn particle(&self, birth: &Birth, start: Vec2) -> Option<Particle> {
        let bits = scramble(birth.number ^ u64::from(self.trail.seed).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let [lifetime, angle, speed, spin] = fractions(bits);
        let (age, lifetime) =
            (birth.age_seconds, self.lifetime[0].lerp(self.lifetime[1], lifetime).min(MAX_LIFETIME));
        if age >= lifetime {
            return None;
        }
        let heading = birth.heading + self.spread * (angle - 0.5);
        let velocity = unit_vector(heading) * self.speed[0].lerp(self.speed[1], speed);
        // The integrals of speed and of gravity over its age. Slight drag would be lost in rounding.
        let (coasted, fallen) = if self.drag > 0.01 {
            let coasted = (1.0 - libm::expf(-self.drag * age)) / self.drag;
            (coasted, (age - coasted) / self.drag)
        } else {
            (age, 0.5 * age * age)
        };
        let [x, y, ..] = fractions(scramble(bits));
        Some(Particle {
            position: start
                + self.area * (Vec2::new(x, y) - 0.5)
                + velocity * coasted
                + self.gravity * fallen,
            rotation: if self.aligned { heading } else { 0.0 } + self.spin[0].lerp(self.spin[1], spin) * age,
            life: age / lifetime,
        })
    }
}

/// The value `part` of the way through evenly spaced `stops`.
#[inline]
fn along<T: Copy>(stops: &[T], part: f32, otherwise: T, mix: impl Fn(T, T, f32) -> T) -> T {
    match stops {
        [] => otherwise,
        [only] => *only,
        _ => {
            let place = part * (stops.len() - 1) as f32;
            let index = (place as usize).min(stops.len() - 2);
            mix(stops[index], stops[index + 1], place - index as f32)
        }
    }
}

/// SplitMix64's finaliser.
#[inline]
fn scramble(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

#[inline]
fn fractions(bits: u64) -> [f32; 4] {
    [0, 16, 32, 48].map(|shift| f32::from((bits >> shift) as u16) / 65536.0)
}

#[inline]
fn unit_vector(degrees: f32) -> Vec2 {
    Vec2::from_angle(degrees.to_radians())
}
