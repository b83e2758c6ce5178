//! The parallax behind everything: pictures that repeat, and slide down at their own speeds.

use brimful_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// Behind every sprite.
const LAYER: i16 = -100;

/// Fills the screen with scrolling pictures.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Backdrop {
    /// How fast the nearest things go by, in pixels a second.
    speed: f32,
    /// Up to 8 pictures, from back to front.
    planes: List<Plane, 8>,
    /// Kept by the game: how far the nearest things have gone, in pixels.
    traveled: f32,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
struct Plane {
    /// The picture.
    image: ImageRef,
    /// Its share of the backdrop's speed, from 0 to 1.
    parallax: f32,
    /// Where the top left corner of one copy starts, in pixels.
    corner: Vec2,
    /// From each copy to the next, across and down, in pixels.
    repeat: [u16; 2],
    /// Whether it is mirrored about that corner.
    flip_x: bool,
}

pub fn scroll(cx: &mut Context) {
    cx.query_mut::<&mut Backdrop>().for_each(|backdrop| backdrop.traveled += backdrop.speed * TICK_SECONDS);
}

pub fn paint(view: &View<'_>, canvas: &mut Canvas<'_>) {
    let screen = canvas.space(Space::World).layer(LAYER).size().as_ivec2();
    for backdrop in &mut view.query::<&Backdrop>() {
        let traveled = backdrop.traveled - backdrop.speed * TICK_SECONDS * (1.0 - view.blend());
        for plane in backdrop.planes.iter() {
            let sprite = Sprite { pivot: Some(Vec2::ZERO), flip_x: plane.flip_x, ..Sprite::new(plane.image) };
            let corner = (plane.corner + Vec2::Y * traveled * plane.parallax).as_ivec2();
            for y in copies(corner.y, plane.repeat[1], screen.y) {
                for x in copies(corner.x, plane.repeat[0], screen.x) {
                    canvas.sprite(&sprite, Transform::at(vec2(x, y)));
                }
            }
        }
    }
}

/// Where the copies start along one side of the screen, with one to spare at each end for when it shakes.
fn copies(start: i32, repeat: u16, side: i32) -> impl Iterator<Item = f32> {
    let repeat = i32::from(repeat);
    let places = match repeat {
        0 => start..=start,
        _ => start.rem_euclid(repeat) - 2 * repeat..=side + repeat,
    };
    places.step_by(repeat.max(1) as usize).map(|place| place as f32)
}
