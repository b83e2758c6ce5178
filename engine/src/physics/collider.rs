//! The component that gives an entity a shape, and where that shape lies in the world.

use super::Layers;
use super::figure::Figure;
use crate::assets::Name;
use crate::world::Transform;
use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};

/// Sizes are at least twice this, in pixels, so that there is always something to hit.
const LEAST_HALF: f32 = 0.125;

/// A shape that reaches further from the origin than this, in pixels, meets nothing.
pub const WORLD_LIMIT: f32 = 1e9;

/// An outline about a centre. In JSON it is `{"box": [width, height]}` or `{"circle": radius}`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// An upright box of this width and height, in pixels.
    Box(Vec2),
    /// A circle of this radius, in pixels.
    Circle(f32),
}

impl Shape {
    /// The shape at `center`, unless that is out of this world.
    #[inline]
    pub(super) fn at(self, center: Vec2) -> Option<Figure> {
        let (half, radius) = match self {
            Self::Box(size) => ((size.abs() * 0.5).max(Vec2::splat(LEAST_HALF)), 0.0),
            Self::Circle(radius) => (Vec2::ZERO, radius.abs().max(LEAST_HALF)),
        };
        let within = (center.abs() + half + radius).cmplt(Vec2::splat(WORLD_LIMIT)).all();
        within.then_some(Figure { center, half, radius })
    }
}

/// A shape that stops bodies or, as a trigger, notices what overlaps it. It belongs to the body of its entity
/// or of the nearest ancestor that has one. With no body it is a fixed solid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Collider {
    /// `{"box": [width, height]}` or `{"circle": radius}`, in pixels. It scales with the entity. A box stays
    /// upright: its sides swap when the entity is nearer a quarter turn.
    pub shape: Shape,
    /// From the entity to the shape's centre, in pixels. It turns and scales with the entity.
    pub offset: Vec2,
    /// The name of the layer that it is on. Any name will do.
    pub layer: Name,
    /// The layers that it meets: up to 6 names, which may include `"tiles"` or `"all"`. Two colliders meet only
    /// if each one's mask has the other's layer.
    pub mask: Layers,
    /// Whether it stops nothing, and sends events as colliders enter and leave it.
    pub trigger: bool,
    /// Whether it stops only what lands on it from above.
    pub one_way: bool,
    /// Kept by the engine: where the last tick left the shape.
    pub placed: Placed,
}

/// Where physics last saw a collider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Placed {
    center: Vec2,
    half: Vec2,
    radius: f32,
}

impl Placed {
    #[inline]
    pub(super) fn new(Figure { center, half, radius }: Figure) -> Self {
        Self { center, half, radius }
    }

    #[inline]
    pub(super) fn figure(self) -> Option<Figure> {
        let Self { center, half, radius } = self;
        (half.x + radius > 0.0).then_some(Figure { center, half, radius })
    }
}

impl Collider {
    /// A solid of this shape, which meets everything.
    pub const fn new(shape: Shape) -> Self {
        Self {
            shape,
            offset: Vec2::ZERO,
            layer: Name::new("default"),
            mask: Layers::ALL,
            trigger: false,
            one_way: false,
            placed: Placed { center: Vec2::ZERO, half: Vec2::ZERO, radius: 0.0 },
        }
    }

    /// The shape in the world, for an entity that has no parent.
    #[inline]
    pub(super) fn figure_at(&self, transform: &Transform) -> Option<Figure> {
        let Transform { position, rotation, scale } = *transform;
        let bits = |vector: Vec2| bytemuck::cast::<_, u64>(vector);
        if rotation.to_bits() == 0 && bits(scale) == bits(Vec2::ONE) && bits(self.offset) == 0 {
            self.shape.at(position + Vec2::ZERO)
        } else {
            self.figure(&transform.affine())
        }
    }

    /// The shape in the world, given the map from its entity's space.
    #[inline]
    pub(super) fn figure(&self, placement: &Affine2) -> Option<Figure> {
        let (x_axis, y_axis) = (placement.x_axis, placement.y_axis);
        let scale = if x_axis.y == 0.0 && y_axis.x == 0.0 {
            Vec2::new(x_axis.x, y_axis.y).abs()
        } else {
            Vec2::new(x_axis.length(), y_axis.length())
        };
        let shape = match self.shape {
            Shape::Box(size) if x_axis.y.abs() > x_axis.x.abs() => Shape::Box((size * scale).perp()),
            Shape::Box(size) => Shape::Box(size * scale),
            Shape::Circle(radius) => Shape::Circle(radius * scale.max_element()),
        };
        shape.at(placement.transform_point2(self.offset))
    }
}

impl Default for Collider {
    fn default() -> Self {
        Self::new(Shape::Box(Vec2::splat(16.0)))
    }
}
