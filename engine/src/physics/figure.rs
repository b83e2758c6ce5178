//! Shapes in the world, the gap between two, and where one that moves first meets another.
//!
//! Every shape is convex, so the gap along a straight path is a convex function, and Newton's method finds its
//! first zero without ever stepping past it. That one search serves rays, boxes, circles and slopes.

pub(super) use crate::assets::map::Area;
use crate::tiles::Obstacle;
use glam::Vec2;

/// An overlap this shallow, in pixels, is only a touch. A body grazes the next tile of a floor by less, which
/// is why seams do not stop it.
pub(super) const SLOP: f32 = 1.0 / 32.0;

/// A body this deep in a solid is moved out, before seams can catch it.
pub(super) const SUNK: f32 = 0.75 * SLOP;

/// A path that closes on a surface by less than this share of its length runs along it.
const PARALLEL: f32 = 1e-5;

/// A box with no radius, a circle with no half size, or a point with neither.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Figure {
    pub center: Vec2,
    pub half: Vec2,
    pub radius: f32,
}

/// How far a figure is from a solid, negative inside it, and the unit vector along which that grows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    pub distance: f32,
    pub normal: Vec2,
}

/// Where a path meets a solid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Impact {
    /// The share of the path before they touch.
    pub time: f32,
    /// The share after which they would overlap in earnest. It tells a floor from the edge of its next tile.
    pub order: f32,
    /// How far behind the surface the path starts, in pixels.
    pub sunk: f32,
    pub normal: Vec2,
}

impl Impact {
    /// Whether a one-way platform would stop it.
    #[inline]
    pub fn is_from_above(&self) -> bool {
        self.normal.y < -0.3 && self.sunk <= 2.0 * SLOP
    }
}

/// Something convex that a figure can meet.
pub(super) trait Solid {
    /// The gap to `figure`, once that has moved by `shift`.
    fn gap(&self, figure: &Figure, shift: Vec2) -> Gap;

    /// Whether `figure` more than touches it.
    #[inline]
    fn overlaps(&self, figure: &Figure) -> bool {
        self.gap(figure, Vec2::ZERO).distance < -SLOP
    }

    /// Where `figure` first touches it along `path`, if carrying on would take it `depth` inside.
    #[inline]
    fn cast(&self, figure: &Figure, path: Vec2, depth: f32) -> Option<Impact> {
        let least_closing = PARALLEL * path.abs().element_sum();
        let (mut time, mut found) = (0.0, None);
        for _ in 0..16 {
            let Gap { distance, normal } = self.gap(figure, path * time);
            let (closing, arrived) = (-normal.dot(path), distance + depth <= SLOP / 8.0);
            if closing <= least_closing {
                // A ray down a seam arrives at a corner, where the gap may be to the side that it runs along.
                return found.filter(|_| arrived && depth == 0.0);
            }
            if distance > (1.0 - time) * closing {
                return None;
            }
            let (touch, order) = (time + distance / closing, time + (distance + depth) / closing);
            found = Some(Impact { time: touch.max(0.0), order, sunk: -touch * closing, normal });
            if arrived {
                break;
            }
            time = order;
        }
        found
    }
}

impl Figure {
    #[inline]
    pub fn point(center: Vec2) -> Self {
        Self { center, ..Self::default() }
    }

    #[inline]
    pub fn shifted(self, shift: Vec2) -> Self {
        Self { center: self.center + shift, ..self }
    }

    #[inline]
    pub fn area(&self) -> Area {
        Area { min: self.center, max: self.center }.grown(self.half + self.radius)
    }
}

impl Solid for Figure {
    #[inline]
    fn gap(&self, figure: &Figure, shift: Vec2) -> Gap {
        let (offset, radius) = (figure.center - self.center + shift, self.radius + figure.radius);
        let beyond = offset.abs() - self.half - figure.half;
        // A dead heat goes up and to the right.
        let side = Vec2::new(1f32.copysign(offset.x), -1f32.copysign(0.0 - offset.y));
        if radius > 0.0 && beyond.min_element() > 1e-6 {
            let length = beyond.length();
            Gap { distance: length - radius, normal: beyond * side * length.recip() }
        } else if beyond.x > beyond.y {
            Gap { distance: beyond.x - radius, normal: Vec2::new(side.x, 0.0) }
        } else {
            Gap { distance: beyond.y - radius, normal: Vec2::new(0.0, side.y) }
        }
    }
}

impl Solid for Obstacle {
    fn gap(&self, figure: &Figure, shift: Vec2) -> Gap {
        let Self { left, right, top, bottom, .. } = *self;
        let min = Vec2::new(left, top[0].min(top[1]));
        let half = (Vec2::new(right, bottom[0].max(bottom[1])) - min) * 0.5;
        let bounds = Figure { center: min + half, half, radius: 0.0 };
        if is_box(self) {
            return bounds.gap(figure, shift);
        }

        let corners = corners(self).map(|corner| corner - figure.center - shift);
        let mut widest = bounds.gap(&Figure { radius: 0.0, ..*figure }, shift);
        for (corner, along) in [
            (0, Vec2::new(right - left, top[1] - top[0])),
            (2, Vec2::new(left - right, bottom[0] - bottom[1])),
        ] {
            let normal = -along.perp().normalize_or_zero();
            let distance = -normal.dot(corners[corner]) - normal.abs().dot(figure.half);
            // The tip of a slope is no wall to a box that has only just reached it.
            let at_tip = widest.distance < 0.0 && widest.normal.x * normal.x > 0.0 && distance > -3.0 * SLOP;
            if along.y != 0.0 && (distance > widest.distance || at_tip) {
                widest = Gap { distance: distance.max(widest.distance), normal };
            }
        }
        if figure.radius > 0.0 && widest.distance > 1e-3 {
            let nearest = (0..4)
                .map(|side| nearest_to_origin(corners[side], corners[(side + 1) % 4]))
                .fold(corners[0], |a, b| if b.length_squared() < a.length_squared() { b } else { a });
            // Opposite a side, that side's own normal is the more exact.
            let distance = nearest.length();
            if distance > widest.distance + 1e-4 {
                widest = Gap { distance, normal: -nearest / distance };
            }
        }
        Gap { distance: widest.distance - figure.radius, ..widest }
    }
}

pub(super) fn is_box(Obstacle { top, bottom, .. }: &Obstacle) -> bool {
    top[0] == top[1] && bottom[0] == bottom[1]
}

/// Clockwise from the top left.
pub(super) fn corners(&Obstacle { left, right, top, bottom, .. }: &Obstacle) -> [Vec2; 4] {
    [(left, top[0]), (right, top[1]), (right, bottom[1]), (left, bottom[0])].map(Vec2::from)
}

fn nearest_to_origin(from: Vec2, to: Vec2) -> Vec2 {
    let along = to - from;
    from + along * (-from.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
}
