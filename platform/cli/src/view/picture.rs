//! Views a picture.

use super::subject::{Subject, WINDOW};
use super::{Gallery, Viewer};
use anyhow::Result;
use brimful_engine::input::Input;
use brimful_engine::platform::Platform;
use brimful_engine::prelude::*;
use serde_json::{Value, json};

/// How fast the arrows pan, in screen pixels a tick.
const PAN_SPEED: f32 = 8.0;

pub(super) const VIEWER: Viewer = Viewer { write, show };

fn scene(subject: &Subject<'_>, camera: Value) -> Value {
    json!({"entities": [
        {"components": {"sprite": {"image": subject.id, "pivot": [0, 0]}}},
        {"components": camera},
    ]})
}

fn size(subject: &Subject<'_>) -> Result<Vec2> {
    let image = ImageRef::new(&subject.id);
    subject.headless([1, 1], scene(subject, json!({})), &|_| {}, |engine, _| {
        engine.assets().image(image).map_or(Vec2::ONE, |frame| frame.size())
    })
}

fn write(subject: &Subject<'_>, gallery: &mut Gallery) -> Result<()> {
    let size = size(subject)?.to_array().map(|side| side as u16);
    subject.headless(size, scene(subject, json!({})), &|_| {}, |engine, target| {
        engine.draw(1.0, |list| target.present(list));
        gallery.add_picture(&subject.name, size[0].into(), target.pixels())
    })?
}

fn show(subject: &Subject<'_>) -> Result<()> {
    subject.show(scene(subject, camera_over(Vec2::ZERO, size(subject)?)), &|game| {
        game.system(pan_and_zoom);
    })
}

/// The components of a camera that shows all of a box in a viewer's window, zoomed by a power of two.
pub(super) fn camera_over(corner: Vec2, size: Vec2) -> Value {
    let fit = (Vec2::from_array(WINDOW.map(f32::from)) / size.max(Vec2::ONE)).min_element();
    json!({"transform": {"position": corner + size / 2.0}, "camera": {"zoom": fit.log2().floor().exp2().min(8.0)}})
}

/// Plus and minus double and halve the zoom.
pub(super) fn zoom(input: &Input<'_>, camera: &mut Camera) {
    let doublings = i32::from(input.pressed("zoom_in")) - i32::from(input.pressed("zoom_out"));
    camera.zoom = (camera.zoom * 2f32.powi(doublings)).clamp(1.0 / 32.0, 32.0);
}

/// The arrows pan, and plus and minus zoom.
pub(super) fn pan_and_zoom(cx: &mut Context) {
    let input = cx.input();
    for (transform, camera) in &mut cx.query::<(&mut Transform, &mut Camera)>() {
        zoom(&input, camera);
        transform.position += input.direction("move_x", "move_y") * PAN_SPEED / camera.zoom;
    }
}
