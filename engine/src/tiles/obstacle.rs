//! The one shape that a map's collision data is made of.

/// A solid piece of a map, in world pixels: a trapezoid with upright sides. That covers boxes and the slopes of
/// floors and ceilings, and any polygon can be cut into a few.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    /// The x of the left side.
    pub left: f32,
    /// The x of the right side, which is greater.
    pub right: f32,
    /// The y of the upper surface at the left side and at the right side.
    pub top: [f32; 2],
    /// The y of the lower surface at each side, never above the upper one.
    pub bottom: [f32; 2],
    /// Whether it stops only what lands on it from above.
    pub one_way: bool,
}
