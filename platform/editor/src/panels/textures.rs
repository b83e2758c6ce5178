//! What a texture stack holds, from its bottom up.

use brimful_engine::app::Engine;
use brimful_engine::memory::Bytes;
use brimful_engine::platform::{Format, Source, StoredTexture};
use egui::{
    Color32, ColorImage, Rect, ScrollArea, Sense, TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2,
};
use std::collections::HashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A picture with a longer side is thinned out to fit.
const MAX_SIDE: usize = 512;

/// The size of a texture under the pointer, in points.
const PREVIEW: f32 = 192.0;

/// The textures that were in view in the last frame, by a hash of their pixels.
#[derive(Default)]
pub(super) struct Gallery(HashMap<u64, TextureHandle>);

impl Gallery {
    pub fn show(&mut self, ui: &mut Ui, engine: &Engine, stack: Source) {
        let mut all = Vec::new();
        engine.stored_textures(stack, |texture| all.push(texture));
        all.retain(|texture| !texture.bytes().is_empty());
        all.sort_unstable_by_key(|texture| (texture.offset, texture.key));
        all.dedup_by_key(|texture| texture.offset);
        let (noun, side) = if stack == Source::Text { ("glyphs", 28.0) } else { ("frames", 52.0) };
        let height = Bytes(all.first().map_or(0, |texture| texture.stack.len()));
        ui.label(format!("{} {noun} in {height}, in the order of the stack", all.len()));

        let mut earlier = std::mem::take(&mut self.0);
        ui.spacing_mut().item_spacing = Vec2::splat(2.0);
        let columns = ((ui.available_width() / (side + 2.0)) as usize).max(1);
        let area = ScrollArea::vertical().id_salt(noun).auto_shrink(false);
        area.show_rows(ui, side, all.len().div_ceil(columns), |ui, rows| {
            for row in all.chunks(columns).skip(rows.start).take(rows.len()) {
                ui.horizontal(|ui| {
                    for texture in row {
                        let key = hash(texture);
                        let picture = self
                            .0
                            .entry(key)
                            .or_insert_with(|| earlier.remove(&key).unwrap_or_else(|| upload(ui, texture)));
                        cell(ui, picture, side).on_hover_ui(|ui| {
                            cell(ui, picture, PREVIEW);
                            describe(ui, engine, texture, stack);
                        });
                    }
                });
            }
        });
    }
}

/// Code can repaint a texture, and a reload can put another in its place.
fn hash(texture: &StoredTexture<'_>) -> u64 {
    let seed = xxh3_64_with_seed(bytemuck::cast_slice(texture.palette()), texture.size[0].into());
    xxh3_64_with_seed(texture.bytes(), seed)
}

fn upload(ui: &Ui, texture: &StoredTexture<'_>) -> TextureHandle {
    let [width, height] = texture.size.map(usize::from);
    let step = width.max(height).div_ceil(MAX_SIDE);
    let kept =
        texture.colors().enumerate().filter(|(at, _)| at % width % step == 0 && at / width % step == 0);
    let pixels = kept.map(|(_, color)| Color32::from_rgba_premultiplied(color.r, color.g, color.b, color.a));
    let picture = ColorImage::new([width.div_ceil(step), height.div_ceil(step)], pixels.collect());
    ui.ctx().load_texture("stored texture", picture, TextureOptions::NEAREST)
}

/// A square with the picture in it, enlarged only by whole numbers.
fn cell(ui: &mut Ui, picture: &TextureHandle, side: f32) -> egui::Response {
    let (square, response) = ui.allocate_exact_size(vec2(side, side), Sense::hover());
    let fit = side / picture.resolution_vec2().max_elem();
    let size = (picture.resolution_vec2() * if fit < 1.0 { fit } else { fit.floor() }).max(Vec2::splat(1.0));
    let (place, whole) =
        ((square.center() - size / 2.0).round(), Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)));
    ui.painter().rect_filled(square, 0.0, Color32::from_gray(64));
    ui.painter().image(picture.id(), Rect::from_min_size(place, size), whole, Color32::WHITE);
    response
}

fn describe(ui: &mut Ui, engine: &Engine, texture: &StoredTexture<'_>, stack: Source) {
    if stack == Source::Sprites {
        ui.strong(
            engine.assets().texture_name(texture.key).as_deref().unwrap_or("A tile or a map's picture"),
        );
    }
    let format = match texture.format {
        Format::Rgba => "RGBA",
        Format::Alpha => "alpha",
        Format::Indexed => "indexed",
    };
    let ([width, height], bytes) = (texture.size, Bytes(texture.bytes().len()));
    ui.label(format!("{width}×{height} {format}, {bytes} at offset {}", texture.offset));
}
