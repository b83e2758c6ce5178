//! Cuts the outlines of tiles and objects into trapezoids with upright sides.

use super::{Area, Object, ObjectShape, Piece, Solidity};
use crate::memory::{Arena, Buffer, Shortfall};
use core::f32::consts::FRAC_PI_8;
use glam::{Vec2, vec2};

/// Half the width given to an upright line, since a piece must have some.
const HAIR: f32 = 1.0 / 16.0;

/// Cuts outlines into pieces, reusing its lists.
pub(super) struct Cutter<'s> {
    pub pieces: Buffer<'s, Piece>,
    points: Buffer<'s, Vec2>,
    stops: Buffer<'s, f32>,
    crossings: Buffer<'s, [f32; 2]>,
}

impl<'s> Cutter<'s> {
    pub fn new(scratch: &'s Arena) -> Self {
        Self {
            pieces: Buffer::new(scratch),
            points: Buffer::new(scratch),
            stops: Buffer::new(scratch),
            crossings: Buffer::new(scratch),
        }
    }

    /// Adds the pieces of an object's own shape. `map` takes it from its layer's space to that of the pieces.
    pub fn add_object(
        &mut self,
        object: &Object,
        points: &[Vec2],
        solidity: Solidity,
        map: impl Fn(Vec2) -> Vec2,
    ) -> Result<(), Shortfall> {
        let (placement, frame) = (object.placement(), object.frame());
        let map = |point| map(placement.transform_point2(point));
        let half = frame.size() / 2.0;
        match object.shape() {
            ObjectShape::Point | ObjectShape::Text => Ok(()),
            ObjectShape::Rectangle | ObjectShape::Tile => {
                self.add_polygon(frame.corners().map(map), solidity)
            }
            ObjectShape::Ellipse => self.add_polygon(rounded(frame, half).map(map), solidity),
            ObjectShape::Capsule => {
                self.add_polygon(rounded(frame, Vec2::splat(half.min_element())).map(map), solidity)
            }
            ObjectShape::Polygon => self.add_polygon(points.iter().copied().map(map), solidity),
            ObjectShape::Polyline => {
                points.windows(2).try_for_each(|ends| self.add_line(map(ends[0]), map(ends[1]), solidity))
            }
        }
    }

    /// Between two neighbouring corners' x, the edges that cross pair up into pieces from the top down.
    pub fn add_polygon(
        &mut self,
        points: impl IntoIterator<Item = Vec2>,
        solidity: Solidity,
    ) -> Result<(), Shortfall> {
        self.points.clear();
        self.stops.clear();
        for point in points {
            self.points.push(point)?;
            self.stops.push(point.x)?;
        }
        self.stops.sort_unstable_by(f32::total_cmp);
        // Rounding leaves slivers between corners that were meant to line up.
        for sides in
            self.stops.windows(2).map(|pair| [pair[0], pair[1]]).filter(|[left, right]| right - left > 1e-4)
        {
            self.crossings.clear();
            for (&a, &b) in self.points.iter().zip(self.points.iter().cycle().skip(1)) {
                if a.x.min(b.x) <= sides[0] && a.x.max(b.x) >= sides[1] {
                    self.crossings.push(sides.map(|x| a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x)))?;
                }
            }
            self.crossings
                .sort_unstable_by(|a, b| (a[0] + a[1]).total_cmp(&(b[0] + b[1])).then(a[0].total_cmp(&b[0])));
            for &[top, bottom] in self.crossings.as_chunks().0 {
                let bottom = [0, 1].map(|side| bottom[side].max(top[side]));
                if bottom != top {
                    self.pieces.push(Piece { sides, top, bottom, solidity })?;
                }
            }
        }
        Ok(())
    }

    pub fn add_line(&mut self, a: Vec2, b: Vec2, solidity: Solidity) -> Result<(), Shortfall> {
        let (a, b) = if a.x < b.x { (a, b) } else { (b, a) };
        self.pieces.push(match b.x - a.x < 2.0 * HAIR {
            true => Piece::filling(Area::between(a - vec2(HAIR, 0.0), vec2(a.x + HAIR, b.y)), solidity),
            false => Piece { sides: [a.x, b.x], top: [a.y, b.y], bottom: [a.y, b.y], solidity },
        })
    }
}

/// A box whose corners are quarters of an ellipse, in four straight steps each.
fn rounded(area: Area, radii: Vec2) -> impl Iterator<Item = Vec2> {
    let centers = Area { min: area.min + radii, max: area.max - radii }.corners();
    centers.into_iter().zip([Vec2::NEG_X, Vec2::NEG_Y, Vec2::X, Vec2::Y]).flat_map(move |(center, start)| {
        (0..=4u8).map(move |step| {
            // Both come from one function, so that mirrored corners line up exactly.
            let [cos, sin] = [4 - step, step].map(|steps| libm::sinf(f32::from(steps) * FRAC_PI_8));
            center + start.rotate(vec2(cos, sin)) * radii
        })
    })
}
