//! Draws the part of each map that is on the screen.
//!
//! Tiles leave no seam because each edge is worked out from its place in the map alone, so two neighbours get
//! the very same number for the edge that they share.

use super::{Canvas, Space, Stage, geometry};
use crate::TICKS_PER_SECOND;
use crate::assets::map::{Area, Layer, Pose, search};
use crate::assets::{Frame, Named};
use crate::memory::Buffer;
use crate::platform::{Color, Quad};
use crate::tiles::{PlacedMap, Tilemap};
use crate::world::Entity;
use bytemuck::Zeroable;
use glam::{Affine2, BVec2, Mat2, Vec2};

/// Cells smaller than this on the screen, in pixels, are not drawn: they would cost far more than they show.
const LEAST_CELL: f32 = 1.0 / 32.0;

pub(crate) fn paint_maps(canvas: &mut Canvas<'_>, stage: Stage<'_>) {
    let (assets, mut objects) = (canvas.supplies.assets, Buffer::new(canvas.supplies.scratch));
    for (entity, tilemap) in
        stage.world.query::<(Entity, &Tilemap)>().iter().filter(|(_, tilemap)| tilemap.visible)
    {
        let Some(placed) = PlacedMap::new(stage.world, assets, entity, tilemap, stage.placement(entity))
        else {
            canvas.supplies.warnings.missing(Named::from(tilemap.map), assets);
            continue;
        };
        canvas.with_material(tilemap.material, |canvas| {
            for (index, layer) in placed.layers().iter().enumerate().filter(|(_, layer)| layer.tint.a > 0) {
                let painter = LayerPainter::new(canvas, placed, tilemap, layer);
                match layer.picture(assets) {
                    _ if layer.has_tiles() => painter.paint_tiles(canvas, index),
                    _ if tilemap.tiles_only => {}
                    Some(picture) => painter.paint_picture(canvas, picture),
                    None => painter.paint_objects(canvas, &mut objects),
                }
            }
        });
    }
}

struct LayerPainter<'a> {
    placed: PlacedMap<'a>,
    layer: &'a Layer,
    draw_layer: i16,
    tint: Color,
    time_ms: u64,
    /// Where the map's origin is on the screen, with the layer's parallax.
    origin: Vec2,
    scale: Vec2,
    /// The screen, in the map.
    view: Area,
}

impl<'a> LayerPainter<'a> {
    fn new(canvas: &mut Canvas<'_>, placed: PlacedMap<'a>, tilemap: &Tilemap, layer: &'a Layer) -> Self {
        let draw_layer = tilemap.layer.saturating_add(layer.draw_layer);
        canvas.begin_entity(placed.entity(), Space::World, draw_layer, f32::NEG_INFINITY);
        let (mut origin, scale) =
            (canvas.projection.to_screen(placed.origin), placed.scale * canvas.projection.zoom);
        if tilemap.parallax {
            // By whole pixels, as the camera moves, so that nothing shimmers.
            let from_parallax_origin = canvas.size() / 2.0 - (origin + placed.map.parallax_origin * scale);
            origin += (from_parallax_origin * (1.0 - layer.parallax) + 0.5).floor();
        }
        Self {
            placed,
            layer,
            draw_layer,
            tint: layer.tint.tinted(tilemap.tint),
            time_ms: u64::from(tilemap.progress.ticks) * 1000 / u64::from(TICKS_PER_SECOND),
            origin,
            scale,
            view: Area::between(-origin / scale, (canvas.size() - origin) / scale),
        }
    }

    fn paint_tiles(&self, canvas: &mut Canvas<'_>, index: usize) {
        if (self.placed.map.cell_size * self.scale.abs()).min_element() < LEAST_CELL {
            return;
        }
        self.placed.tiles_near(
            index,
            self.view.mapped(|point| point - self.layer.offset),
            |_, _, pose, corner| {
                if let Some(frame) = pose.frame(self.placed.assets, self.time_ms) {
                    self.stand_at(canvas, corner + self.layer.offset);
                    let area = stored_part(&pose, frame).mapped(|point| corner + point);
                    self.paint_upright(canvas, frame, area, pose.transposed, pose.flips);
                }
            },
        );
    }

    fn paint_picture(&self, canvas: &mut Canvas<'_>, picture: &Frame) {
        let (size, view) = (picture.size(), self.view.mapped(|point| point - self.layer.offset));
        let repeats = self.layer.repeats();
        // Copies no more than a texel or a pixel across look the same as one that is stretched.
        let stretched = repeats & (size.cmpeq(Vec2::ONE) | (size * self.scale.abs()).cmplt(Vec2::ONE));
        let [first, last] = [view.min, view.max]
            .map(|edge| Vec2::select(repeats & !stretched, (edge / size).floor(), Vec2::ZERO));
        let (part, copies) = (stored_area(picture), (last - first).min(canvas.size()).as_uvec2());
        for (row, column) in (0..=copies.y).flat_map(|row| (0..=copies.x).map(move |column| (row, column))) {
            let corner = (first + Vec2::new(column as f32, row as f32)) * size;
            let area = Area {
                min: Vec2::select(stretched, view.min, corner + part.min),
                max: Vec2::select(stretched, view.max, corner + part.max),
            };
            self.paint_upright(canvas, picture, area, false, BVec2::FALSE);
        }
    }

    fn paint_objects(&self, canvas: &mut Canvas<'_>, shown: &mut Buffer<'_, u32>) {
        let PlacedMap { assets, map, .. } = self.placed;
        let objects = assets.items(map.objects);
        shown.clear();
        search(assets.items(self.layer.object_tree), self.view, &mut |index| {
            shown
                .push(index as u32)
                .unwrap_or_else(|short| canvas.supplies.warnings.shortfall(short, "drawing a map's objects"));
        });
        let height =
            |index: u32| if self.layer.draws_in_order() { 0.0 } else { objects[index as usize].position.y };
        shown.sort_unstable_by(|&a, &b| height(a).total_cmp(&height(b)).then(a.cmp(&b)));

        for object in shown.iter().map(|&index| &objects[index as usize]) {
            let Some((pose, placement)) = object.pose(map, assets) else { continue };
            let Some(frame) = pose.frame(assets, self.time_ms) else { continue };
            let painter =
                Self { tint: self.tint.with_alpha(Color::mul(self.tint.a, object.opacity)), ..*self };
            self.stand_at(canvas, object.position);
            if object.rotation == 0.0 {
                let area = stored_part(&pose, frame)
                    .mapped(|point| placement.translation + point - self.layer.offset);
                painter.paint_upright(canvas, frame, area, pose.transposed, pose.flips);
            } else {
                painter.paint_turned(canvas, frame, &pose, placement);
            }
        }
    }

    /// Has what follows stand among the sprites, if the layer asks for that.
    #[inline]
    fn stand_at(&self, canvas: &mut Canvas<'_>, foot: Vec2) {
        if self.layer.sorts_by_y() {
            canvas.begin_entity(
                self.placed.entity(),
                Space::World,
                self.draw_layer,
                self.placed.in_world(foot).y,
            );
        }
    }

    /// Fills `area`, which leaves out the layer's offset, with a frame's stored pixels.
    #[inline]
    fn paint_upright(
        &self,
        canvas: &mut Canvas<'_>,
        frame: &Frame,
        area: Area,
        transposed: bool,
        flips: BVec2,
    ) {
        if frame.size[0] == 0 || self.tint.a == 0 {
            return;
        }
        let style = frame.style.with_blend(self.layer.blend());
        let texture = Quad {
            offset: frame.offset,
            size: frame.size,
            style,
            tint: self.tint.premultiplied(),
            ..Quad::zeroed()
        };
        let Area { min, max } = area.mapped(|point| self.origin + (point + self.layer.offset) * self.scale);
        let screen = [canvas.supplies.screen.width, canvas.supplies.screen.height];
        if let Some(quad) =
            geometry::fill(texture, [min, max], transposed, flips ^ self.scale.cmplt(Vec2::ZERO), screen)
        {
            canvas.push(quad);
        }
    }

    fn paint_turned(&self, canvas: &mut Canvas<'_>, frame: &Frame, pose: &Pose<'_>, placement: Affine2) {
        let size = pose.transpose(frame.size());
        let texel = Vec2::select(pose.flips, -pose.area.size(), pose.area.size()) / size;
        let to_pose = Affine2 {
            matrix2: Mat2::from_cols(pose.transpose(Vec2::X) * texel, pose.transpose(Vec2::Y) * texel),
            translation: pose.place(pose.transpose(stored_area(frame).min), size),
        };
        let to_screen = Affine2 { matrix2: Mat2::from_diagonal(self.scale), translation: self.origin }
            * placement
            * to_pose;
        canvas.texture(
            frame.offset,
            frame.size,
            frame.style.with_blend(self.layer.blend()),
            self.tint,
            to_screen,
        );
    }
}

/// Where a frame's stored pixels are in the untrimmed frame.
#[inline]
fn stored_area(frame: &Frame) -> Area {
    let [min, size] = [frame.trim, frame.size].map(|pair| Vec2::from_array(pair.map(f32::from)));
    Area { min, max: min + size }
}

/// Where they are in a pose.
#[inline]
fn stored_part(pose: &Pose<'_>, frame: &Frame) -> Area {
    stored_area(frame).mapped(|point| pose.place(pose.transpose(point), pose.transpose(frame.size())))
}
