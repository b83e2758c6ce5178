//! Paints egui through SDL's renderer, for a window that has no OpenGL.

use egui::epaint::{ImageData, Mesh, Primitive, WHITE_UV};
use egui::{ClippedPrimitive, Color32, TextureId, TexturesDelta, vec2};
use sdl2::pixels::{Color, PixelFormatEnum};
use sdl2::rect::{FPoint, Rect};
use sdl2::render::{BlendMode, Texture, Vertex, VertexIndices, WindowCanvas};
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
        let (width, height) = canvas.output_size()?;
        let window = egui::Rect::from_min_size(egui::Pos2::ZERO, vec2(width as f32, height as f32));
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
            canvas.set_clip_rect(whole_pixels((*clip_rect * scale).intersect(window)));
            if let Some(texture) = made.get_mut(&mesh.texture_id) {
                draw_mesh(canvas, mesh, scale, texture)?;
            }
        }
        Ok(())
    }
}

/// SDL's software renderer drops a row and a column of a textured triangle, so glyphs and pictures, which are upright
/// boxes, are copied instead.
fn draw_mesh(
    canvas: &mut WindowCanvas,
    mesh: &Mesh,
    scale: f32,
    texture: &mut Texture<'_>,
) -> Result<(), String> {
    let vertices = Vec::from_iter(mesh.vertices.iter().map(|vertex| {
        let ([r, g, b, a], place) = (vertex.color.to_srgba_unmultiplied(), (vertex.pos * scale).round());
        Vertex {
            position: FPoint::new(place.x, place.y),
            color: Color::RGBA(r, g, b, a),
            tex_coord: FPoint::new(0.0, 0.0),
        }
    }));
    let size = vec2(texture.query().width as f32, texture.query().height as f32);
    let is_plain =
        |triangle: &[u32; 3]| triangle.iter().all(|&index| mesh.vertices[index as usize].uv == WHITE_UV);
    canvas.set_blend_mode(BlendMode::Blend);
    for run in mesh.indices.as_chunks().0.chunk_by(|a, b| is_plain(a) == is_plain(b)) {
        if is_plain(&run[0]) {
            // SDL goes through every vertex that it is given.
            let own = Vec::from_iter(run.as_flattened().iter().map(|&index| vertices[index as usize]));
            canvas.render_geometry(&own, None, VertexIndices::Sequential)?;
            continue;
        }
        for [first, _] in run.as_chunks().0 {
            let corners = first.map(|index| mesh.vertices[index as usize]);
            let from = egui::Rect::from_points(&corners.map(|corner| (corner.uv.to_vec2() * size).to_pos2()));
            let to = egui::Rect::from_points(&corners.map(|corner| corner.pos * scale));
            let Color { r, g, b, a } = vertices[first[0] as usize].color;
            texture.set_color_mod(r, g, b);
            texture.set_alpha_mod(a);
            canvas.copy(texture, whole_pixels(from), whole_pixels(to))?;
        }
    }
    Ok(())
}

fn whole_pixels(area: egui::Rect) -> Rect {
    let (corner, size) = (area.min.round(), area.size().round());
    Rect::new(corner.x as i32, corner.y as i32, size.x as u32, size.y as u32)
}
