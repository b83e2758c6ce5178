//! The game's archetypes, to click and then place, or to drag into the scene.

use super::canvas::Carried;
use super::{ACCENT, Editor};
use brimful_engine::assets::AssetKind;
use egui::{
    Align2, Color32, FontId, Key, Pos2, Rect, ScrollArea, Sense, StrokeKind, TextEdit, Ui, Vec2, pos2, vec2,
};

const TILE: Vec2 = vec2(76.0, 76.0);
const PICTURE_HEIGHT: f32 = 52.0;
const GAP: f32 = 4.0;

#[derive(Default)]
pub(super) struct Palette {
    pub wants_focus: bool,
    filter: String,
}

impl Editor<'_> {
    pub(super) fn palette_filter(&mut self, ui: &mut Ui) {
        let field = ui.add(
            TextEdit::singleline(&mut self.palette.filter)
                .hint_text("Find an archetype")
                .desired_width(180.0),
        );
        if std::mem::take(&mut self.palette.wants_focus) {
            self.palette.filter.clear();
            field.request_focus();
        }
        let ended_by = |key| field.lost_focus() && ui.input(|input| input.key_pressed(key));
        if ended_by(Key::Enter) {
            self.canvas.placing = self.matching().into_iter().next();
        }
        if ended_by(Key::Enter) || ended_by(Key::Escape) {
            self.palette.filter.clear();
        }
    }

    pub(super) fn show_palette(&mut self, ui: &mut Ui) {
        if self.playback.is_some() {
            ui.disable();
        }
        let archetypes = self.matching();
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        let columns = ((ui.available_width() - GAP) / (TILE.x + GAP)).max(1.0) as usize;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            TILE.y,
            archetypes.len().div_ceil(columns),
            |ui, rows| {
                for row in archetypes.chunks(columns).skip(rows.start).take(rows.len()) {
                    ui.horizontal(|ui| row.iter().for_each(|archetype| self.tile(ui, archetype)));
                }
            },
        );
    }

    /// The closest matches come first, and those in folders last.
    fn matching(&self) -> Vec<String> {
        let wanted = self.palette.filter.to_lowercase();
        let ids = self.workspace.ids(AssetKind::Archetype).filter(|id| id.to_lowercase().contains(&wanted));
        let mut ids = Vec::from_iter(ids.map(String::from));
        ids.sort_by_cached_key(|id| {
            (id.to_lowercase() != wanted, !id.to_lowercase().starts_with(&wanted), id.contains('/'))
        });
        ids
    }

    fn tile(&mut self, ui: &mut Ui, archetype: &str) {
        let (tile, response) = ui.allocate_exact_size(TILE, Sense::CLICK | Sense::DRAG);
        let (painter, chosen) = (ui.painter_at(tile), self.canvas.placing.as_deref() == Some(archetype));
        let fill = Color32::from_gray(if response.hovered() { 66 } else { 48 });
        painter.rect(tile, 4.0, fill, (1.5, if chosen { ACCENT } else { fill }), StrokeKind::Inside);
        let middle = tile.center_top() + vec2(0.0, PICTURE_HEIGHT / 2.0 + GAP);
        match self.workspace.thumbnails.get(ui.ctx(), archetype) {
            Some(thumbnail) => {
                let size = thumbnail.texture.resolution_vec2();
                let fitting = ((TILE.x - 2.0 * GAP) / size.x).min(PICTURE_HEIGHT / size.y);
                let size = size * if fitting > 1.0 { fitting.floor().min(3.0) } else { fitting };
                let (area, whole) = (
                    Rect::from_min_size((middle - size / 2.0).round(), size),
                    Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                );
                painter.image(thumbnail.texture.id(), area, whole, Color32::WHITE);
            }
            None => {
                _ = painter.text(
                    middle,
                    Align2::CENTER_CENTER,
                    "◆",
                    FontId::monospace(20.0),
                    Color32::from_gray(110),
                )
            }
        }
        let (name, font) = (archetype.rsplit('/').next().unwrap_or(archetype), FontId::proportional(11.5));
        painter.text(
            tile.center_bottom() - vec2(0.0, 3.0),
            Align2::CENTER_BOTTOM,
            name,
            font,
            Color32::WHITE,
        );

        response.dnd_set_drag_payload(Carried(archetype.into()));
        if response.on_hover_text(archetype).clicked() {
            self.canvas.placing = (!chosen).then(|| archetype.into());
        }
    }
}
