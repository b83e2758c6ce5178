//! The outlines of tiles and objects, cut into trapezoids with upright sides.

use super::{Object, ObjectShape, Properties};
use crate::assets::Name;
use crate::memory::{Arena, Buffer, Shortfall};
use bytemuck::{Pod, Zeroable};
use core::f32::consts::FRAC_PI_8;
use glam::{Vec2, vec2};

/// Half the width given to an upright line, since a piece must have some.
const HAIR: f32 = 1.0 / 16.0;

/// An upright box.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Area {
    pub min: Vec2,
    pub max: Vec2,
}

impl Area {
    /// The box with these opposite corners.
    #[inline]
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        points.into_iter().map(|point| Self::between(point, point)).reduce(Self::union)
    }

    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether the two overlap or touch.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// The box under a map that keeps it upright.
    #[inline]
    pub fn mapped(self, map: impl Fn(Vec2) -> Vec2) -> Self {
        Self::between(map(self.min), map(self.max))
    }

    pub fn corners(self) -> [Vec2; 4] {
        [self.min, vec2(self.max.x, self.min.y), self.max, vec2(self.min.x, self.max.y)]
    }
}

/// What a shape, a tile, an object or a layer says about stopping things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Solidity(u32);

impl Solidity {
    pub const UNSAID: Self = Self(0);
    pub const OPEN: Self = Self(1);
    pub const SOLID: Self = Self(2);
    pub const ONE_WAY: Self = Self(3);

    pub(super) fn of(properties: Properties<'_>) -> Self {
        let (solid, one_way) = const { (Name::new("solid"), Name::new("one_way")) };
        match () {
            () if properties.is_set(one_way) => Self::ONE_WAY,
            () if properties.is_set(solid) => Self::SOLID,
            () if properties.get(solid).is_some() => Self::OPEN,
            () => Self::UNSAID,
        }
    }

    #[inline]
    pub fn or(self, other: Self) -> Self {
        if self == Self::UNSAID { other } else { self }
    }

    #[inline]
    pub fn blocks(self) -> bool {
        self == Self::SOLID || self == Self::ONE_WAY
    }

    /// What it comes to in a layer, which fills in what is unsaid and can weaken what is said.
    #[inline]
    pub fn within(self, layer: Self) -> Self {
        if self == Self::UNSAID || (self == Self::SOLID && layer == Self::ONE_WAY) || layer == Self::OPEN {
            layer
        } else {
            self
        }
    }
}

/// A trapezoid with upright sides.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Piece {
    /// The x of the left and the right side.
    pub sides: [f32; 2],
    pub top: [f32; 2],
    pub bottom: [f32; 2],
    pub solidity: Solidity,
}

impl Piece {
    #[inline]
    pub fn filling(Area { min, max }: Area, solidity: Solidity) -> Self {
        Self { sides: [min.x, max.x], top: [min.y; 2], bottom: [max.y; 2], solidity }
    }

    /// The piece under a map that keeps upright lines upright, and may mirror it.
    #[inline]
    pub fn mapped(self, map: impl Fn(Vec2) -> Vec2) -> Self {
        let [a, b] = [0, 1].map(|side| {
            Area::between(
                map(vec2(self.sides[side], self.top[side])),
                map(vec2(self.sides[side], self.bottom[side])),
            )
        });
        let (a, b) = if a.min.x <= b.min.x { (a, b) } else { (b, a) };
        Self { sides: [a.min.x, b.min.x], top: [a.min.y, b.min.y], bottom: [a.max.y, b.max.y], ..self }
    }

    #[inline]
    pub fn area(&self) -> Area {
        Area {
            min: vec2(self.sides[0], self.top[0].min(self.top[1])),
            max: vec2(self.sides[1], self.bottom[0].max(self.bottom[1])),
        }
    }

    pub(super) fn corners(&self) -> [Vec2; 4] {
        let [left, right] = self.sides;
        [
            vec2(left, self.top[0]),
            vec2(right, self.top[1]),
            vec2(right, self.bottom[1]),
            vec2(left, self.bottom[0]),
        ]
    }

    /// Whether the insides of the piece and the box meet. A box with no size is a point, which belongs to the
    /// piece on its left and top edges, so that it is in exactly one of two neighbours.
    pub fn overlaps(&self, Area { min, max }: Area) -> bool {
        let reaches = |edge: f32, min: f32, max: f32| edge < max || edge <= min;
        let [left, right] = self.sides;
        let heights = |edge: [f32; 2]| {
            [min.x.max(left), max.x.min(right)]
                .map(|x| edge[0] + (edge[1] - edge[0]) * (x - left) / (right - left))
        };
        reaches(left, min.x, max.x)
            && min.x < right
            && heights(self.top).into_iter().any(|top| reaches(top, min.y, max.y))
            && heights(self.bottom).into_iter().any(|bottom| min.y < bottom)
    }
}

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
