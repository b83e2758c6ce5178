//! Colliders and paths, drawn over the game at the window's resolution.

use super::Panels;
use brimful_engine::Color;
use brimful_engine::app::Engine;
use brimful_engine::debug::Outline;
use brimful_engine::graphics::Projection;
use egui::{Color32, Painter, Rect, Stroke};

impl Panels {
    /// Draws the outlines that are ticked. The game's screen fills `picture`, and shows the world as `view` says.
    pub fn outlines(&self, painter: &Painter, engine: &Engine, picture: Rect, view: Projection) {
        let (painter, screen) = (painter.with_clip_rect(picture), engine.config().screen);
        let scale = picture.width() / f32::from(screen.width);
        let place = |point| picture.min + egui::Vec2::from(view.to_screen(point).to_array()) * scale;
        let draw = |outline, Color { r, g, b, a }| {
            let stroke = Stroke::new(1.5, Color32::from_rgba_unmultiplied(r, g, b, a));
            match outline {
                Outline::Line { from, to } => painter.line_segment([place(from), place(to)], stroke),
                Outline::Rect { corner, size } => {
                    let area = Rect::from_two_pos(place(corner), place(corner + size));
                    painter.rect_stroke(area, 0.0, stroke, egui::StrokeKind::Inside)
                }
                Outline::Circle { center, radius } => {
                    painter.circle_stroke(place(center), radius * view.zoom * scale, stroke)
                }
            };
        };
        let corners =
            [[0, 0], [screen.width, screen.height]].map(|corner| view.to_world(corner.map(f32::from).into()));
        if self.colliders {
            engine.outline_physics(corners, draw);
        }
        if self.paths {
            engine.outline_brains(corners, draw);
        }
    }
}
