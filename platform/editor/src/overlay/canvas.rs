//! Paints egui through SDL's renderer, for a window that has no OpenGL.

use egui::epaint::{ImageData, Primitive};
use egui::{ClippedPrimitive, Color32, TextureId, TexturesDelta};
use sdl2::pixels::{Color, PixelFormatEnum};
use sdl2::rect::{FPoint, Rect};
use sdl2::render::{BlendMode, Vertex, WindowCanvas};
use std::collections::HashMap;

/// Pixels with straight alpha, which is all that SDL's software renderer blends.
struct Picture {
    width: usize,
    pixels: Vec<[u8; 4]>,
}

#[derive(Default)]
pub(super) struct CanvasPainter(HashMap<TextureId, Picture>);

impl CanvasPainter {
    pub const MAX_TEXTURE_SIDE: usize = 2048;

    pub fn paint(
        &mut self,
        canvas: &mut WindowCanvas,
        pixels_per_point: f32,
        shapes: &[ClippedPrimitive],
        textures: &mut TexturesDelta,
    ) {
        for (id, deltas) in textures.set.drain() {
            deltas.into_iter().for_each(|delta| self.update(id, delta.pos, &delta.image));
        }
        // This fails only while the device is lost, and the next frame tries again.
        let _ = self.draw(canvas, pixels_per_point, shapes);
        canvas.set_clip_rect(None);
        textures.free.drain().for_each(|id| _ = self.0.remove(&id));
    }

    fn update(&mut self, id: TextureId, corner: Option<[usize; 2]>, ImageData::Color(image): &ImageData) {
        let (width, pixels) =
            (image.width(), Vec::from_iter(image.pixels().iter().map(Color32::to_srgba_unmultiplied)));
        match corner.zip(self.0.get_mut(&id)) {
            Some(([left, top], whole)) => {
                let rows = whole.pixels.chunks_mut(whole.width).skip(top).zip(pixels.chunks(width.max(1)));
                rows.for_each(|(row, patch)| row[left..left + width].copy_from_slice(patch));
            }
            None => _ = self.0.insert(id, Picture { width, pixels }),
        }
    }

    fn draw(&self, canvas: &mut WindowCanvas, scale: f32, shapes: &[ClippedPrimitive]) -> Result<(), String> {
        let (creator, mut made) = (canvas.texture_creator(), HashMap::new());
        for ClippedPrimitive { clip_rect, primitive } in shapes {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let Some(Picture { width, pixels }) = self.0.get(&mesh.texture_id) else { continue };
            if let std::collections::hash_map::Entry::Vacant(place) = made.entry(mesh.texture_id) {
                let (width, height) = (*width as u32, (pixels.len() / (*width).max(1)) as u32);
                let texture = creator.create_texture_static(PixelFormatEnum::RGBA32, width, height);
                let texture = place.insert(texture.map_err(|error| error.to_string())?);
                texture.set_blend_mode(BlendMode::Blend);
                texture
                    .update(None, pixels.as_flattened(), width as usize * 4)
                    .map_err(|error| error.to_string())?;
            }
            let clip = clip_rect
                .intersect(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(16384.0)))
                * scale;
            canvas.set_clip_rect(Rect::new(
                clip.left() as i32,
                clip.top() as i32,
                clip.width().ceil() as u32,
                clip.height().ceil() as u32,
            ));
            let vertices = Vec::from_iter(mesh.vertices.iter().map(|vertex| {
                let [r, g, b, a] = vertex.color.to_srgba_unmultiplied();
                Vertex {
                    position: FPoint::new((vertex.pos.x * scale).round(), (vertex.pos.y * scale).round()),
                    color: Color::RGBA(r, g, b, a),
                    tex_coord: FPoint::new(vertex.uv.x, vertex.uv.y),
                }
            }));
            canvas.render_geometry(&vertices, made.get(&mesh.texture_id), &mesh.indices[..])?;
        }
        Ok(())
    }
}
