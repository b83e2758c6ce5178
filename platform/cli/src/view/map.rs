//! Views a map.

use super::picture::{camera_over, pan_and_zoom};
use super::subject::Subject;
use super::{Gallery, Viewer};
use anyhow::{Context as _, Result};
use brimful_engine::platform::Platform;
use brimful_engine::prelude::*;
use brimful_engine::tiles::Tilemap;
use serde_json::{Value, json};

pub(super) const VIEWER: Viewer = Viewer { write, show };

/// The longest side of a written picture. A larger map is halved until it fits.
const MAX_SIDE: f32 = 16384.0;

/// The longest side of each part that a picture is drawn in.
const PART_SIDE: u16 = 1024;

/// Parallax makes sense only where there is a `camera`.
fn scene(subject: &Subject<'_>, camera: Option<Value>) -> Value {
    let tilemap =
        json!({"map": subject.id, "tiles_only": subject.arguments.tiles_only, "parallax": camera.is_some()});
    json!({"entities": [
        {"components": {"tilemap": tilemap, "transform": {}}},
        {"components": camera.unwrap_or(json!({}))},
    ]})
}

/// The top left corner and the size of all that the map draws, in whole pixels.
fn extent(subject: &Subject<'_>) -> Result<(Vec2, Vec2)> {
    subject.headless([1, 1], scene(subject, None), &|_| {}, |engine, _| {
        let terrain = engine.context().terrain();
        let map = terrain.maps().first().filter(|map| map.size() != [0, 0]);
        let (min, max) = map
            .context("this is a tileset, or has no cells: view a map that uses it")?
            .drawn_bounds(subject.arguments.tiles_only);
        Ok((min.floor(), (max.ceil() - min.floor()).max(Vec2::ONE)))
    })?
}

fn write(subject: &Subject<'_>, gallery: &mut Gallery) -> Result<()> {
    let (corner, size) = extent(subject)?;
    let scale = (MAX_SIDE / size.max_element()).log2().floor().exp2().min(1.0);
    if scale < 1.0 {
        log::warn!(
            "the map is {} by {} pixels, so it is drawn at 1/{} of its size",
            size.x,
            size.y,
            scale.recip()
        );
    }
    let [width, height] = (size * scale).ceil().max(Vec2::ONE).to_array().map(|side| side as usize);
    let part = [width, height].map(|side| side.min(PART_SIDE.into()));
    let pixels =
        subject.headless(part.map(|side| side as u16), scene(subject, None), &|_| {}, |engine, target| {
            let mut pixels = vec![Color::CLEAR; width * height];
            for top in (0..height).step_by(part[1]) {
                for left in (0..width).step_by(part[0]) {
                    for (transform, ()) in engine.context().query_mut::<(&mut Transform, With<Tilemap>)>() {
                        transform.position = -corner * scale - vec2(left as f32, top as f32);
                        transform.scale = Vec2::splat(scale);
                    }
                    engine.draw(1.0, |list| target.present(list));
                    let columns = part[0].min(width - left);
                    for (row, drawn) in
                        pixels.chunks_mut(width).skip(top).zip(target.pixels().chunks(part[0]))
                    {
                        row[left..][..columns].copy_from_slice(&drawn[..columns]);
                    }
                }
            }
            pixels
        })?;
    gallery.add_picture(&subject.name, width as u32, &pixels)
}

fn show(subject: &Subject<'_>) -> Result<()> {
    let (corner, size) = extent(subject)?;
    // A huge map opens on its middle, not so far out that a frame holds millions of tiles.
    let shown = size.min(vec2(7680.0, 4320.0));
    subject.show(scene(subject, Some(camera_over(corner + (size - shown) / 2.0, shown))), &|game| {
        game.system(pan_and_zoom);
    })
}
