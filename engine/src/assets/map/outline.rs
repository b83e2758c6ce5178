//! What the outlines of tiles and objects are made of: boxes, and trapezoids with upright sides.

use super::Properties;
use crate::assets::Name;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, vec2};

/// An upright box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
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

    /// All that the box covers on its way along `path`.
    #[inline]
    pub fn swept(self, path: Vec2) -> Self {
        Self { min: self.min + path.min(Vec2::ZERO), max: self.max + path.max(Vec2::ZERO) }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn grown(self, margin: Vec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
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
