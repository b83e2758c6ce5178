//! Turns sprites, text and shapes into the draw list.
//!
//! Everything is painted on a [`Canvas`] in any order, each quad with a sort key. All floating point ends in
//! `geometry`, so targets get only integers.

#![forbid(unsafe_code)]

pub mod animation;
mod camera;
mod canvas;
mod geometry;
mod input_overlay;
pub(crate) mod map;
mod material;
mod nine_slice;
pub mod particles;
mod quads;
mod shake;
mod shapes;
mod sprite;
mod stage;
mod swaps;
pub mod text;

pub use camera::{Bounds, Camera, Projection, Tracking};
pub(crate) use camera::{move_cameras, projection, steady_projection};
pub(crate) use canvas::Supplies;
pub use canvas::{Canvas, Space};
pub(crate) use material::{Looks, Matrices};
pub use material::{MAX_MATRICES, MAX_SET_MATERIALS};
pub use shake::Shake;
pub(crate) use shake::{Shaking, run_shakes};
pub use sprite::Sprite;
pub(crate) use sprite::paint_sprites;
pub(crate) use stage::Stage;
pub use swaps::MAX_SET_SWAP_COLORS;
