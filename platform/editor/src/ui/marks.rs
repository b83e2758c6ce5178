//! What the editor draws over the scene: the grid, markers, outlines, and what is about to be placed.

use super::canvas::{Carried, Gesture, MARKER_RADIUS, game_screen};
use super::view::{View, around};
use super::{ACCENT, Editor, list};
use crate::stage::{Look, Thing};
use brimful_desktop::Area;
use brimful_engine::graphics::Projection;
use brimful_engine::{Bounds, Vec2};
use egui::{Align2, Color32, DragAndDrop, FontId, Mesh, Painter, Pos2, Rect, Shape, StrokeKind, pos2, vec2};

const MARKER: Color32 = Color32::from_rgb(110, 210, 255);
const OF_A_MAP: Color32 = Color32::from_gray(170);

/// A picture that is smaller than this in the window is marked by a dot.
const SPECK_PIXELS: f32 = 2.5;

/// Grid lines are never closer than this, in points.
const LEAST_GRID_GAP: f32 = 12.0;

/// With more than this in view, outlines would only hide the scene, and one box goes around them all.
const MOST_OUTLINES: usize = 1500;

/// With more markers than this in view, they have no names.
const MOST_NAMES: usize = 40;

impl Editor<'_> {
    pub(super) fn paint_marks(&mut self, painter: &Painter) {
        self.paint_debug_outlines(painter);
        if self.playback.is_some() {
            return;
        }
        let (view, mut mesh) = (self.canvas.view, Mesh::default());
        if self.canvas.shows_grid {
            grid(&mut mesh, &view, painter.clip_rect(), self.canvas.grid);
        }
        if self.canvas.shows_markers {
            outline(
                &mut mesh,
                view.rect(game_screen(&mut self.workspace)).expand(1.0),
                Color32::from_white_alpha(110),
            );
            self.dot_specks(&mut mesh, painter.clip_rect());
        }
        self.outline_selection(&mut mesh, painter.clip_rect());
        painter.add(mesh);
        if self.canvas.shows_markers {
            self.paint_markers(painter);
        }
        if let (Some(Gesture::Box(from, _)), Some(to)) =
            (&self.canvas.gesture, painter.ctx().pointer_latest_pos())
        {
            let area = Rect::from_two_pos(view.in_window(*from), to);
            painter.rect(area, 0.0, ACCENT.gamma_multiply(0.12), (1.0, ACCENT), StrokeKind::Inside);
        }
        self.paint_ghost(painter);
        if self.workspace.scene().is_none() {
            let path = self.workspace.scene_path();
            let text =
                format!("{path} is missing or is not well-formed JSON.\nIt opens here once it is mended.");
            caption(painter, painter.clip_rect().center(), Align2::CENTER_CENTER, text, 16.0);
        }
    }

    fn paint_debug_outlines(&self, painter: &Painter) {
        if let Some(playback) = &self.playback {
            let Area { left, top, width, height } = self.picture;
            let picture =
                Rect::from_min_size(pos2(left as f32, top as f32), vec2(width as f32, height as f32));
            let (engine, picture) = (&playback.engine, picture / painter.pixels_per_point());
            return self.panels.outlines(painter, engine, picture, engine.projection(playback.blend()));
        }
        // The panels know only the game's screen, so they are given one that covers the canvas.
        let (engine, view, canvas) = (&self.workspace.stage.engine, &self.canvas.view, painter.clip_rect());
        let screen = vec2(engine.config().screen.width.into(), engine.config().screen.height.into());
        let enlargement = (canvas.size() / screen).max_elem();
        let zoom = view.scale() / enlargement;
        let projection = Projection { zoom, corner: view.in_world(canvas.min) * zoom };
        self.panels.outlines(
            painter,
            engine,
            Rect::from_min_size(canvas.min, screen * enlargement),
            projection,
        );
    }

    /// From far out, a picture can fall between the window's pixels.
    fn dot_specks(&self, mesh: &mut Mesh, visible: Rect) {
        let (view, least) = (&self.canvas.view, SPECK_PIXELS / self.canvas.view.zoom());
        let is_speck = |thing: &&Thing| {
            thing.look == Look::Picture && (thing.bounds.max - thing.bounds.min).max_element() < least
        };
        let places =
            self.workspace.things().iter().filter(is_speck).map(|thing| view.in_window(thing.origin).round());
        for at in places.filter(|&at| visible.contains(at)) {
            mesh.add_colored_rect(Rect::from_min_size(at, vec2(1.0, 1.0)), MARKER);
        }
    }

    fn outline_selection(&self, mesh: &mut Mesh, visible: Rect) {
        let (view, things) = (&self.canvas.view, self.workspace.things());
        if let Some(thing) = self.canvas.hovered.and_then(|index| things.get(index)) {
            outline(mesh, self.canvas.target(thing), Color32::from_white_alpha(170));
        }
        let selected = self.workspace.selection.iter().filter_map(|&index| Some((index, things.get(index)?)));
        let shown = selected.clone().filter(|(_, thing)| visible.intersects(view.rect(thing.bounds)));
        if shown.clone().nth(MOST_OUTLINES).is_some() {
            let all = around(selected.map(|(_, thing)| thing));
            return all.into_iter().for_each(|all| outline(mesh, view.rect(all), ACCENT));
        }
        for (index, thing) in shown {
            let color = if index < self.workspace.listed() { ACCENT } else { OF_A_MAP };
            outline(mesh, view.rect(thing.bounds).expand(2.0), Color32::from_black_alpha(160));
            outline(mesh, view.rect(thing.bounds).expand(1.0), color);
            mesh.add_colored_rect(
                Rect::from_center_size(view.in_window(thing.origin), vec2(3.0, 3.0)),
                color,
            );
        }
    }

    fn paint_markers(&mut self, painter: &Painter) {
        let (view, listed) = (self.canvas.view, self.workspace.listed());
        let marked =
            self.workspace.things().iter().enumerate().filter(|(_, thing)| thing.look != Look::Picture);
        let marked = marked.map(|(index, thing)| (index, view.in_window(thing.origin)));
        let marked = Vec::from_iter(marked.filter(|&(_, at)| painter.clip_rect().contains(at)));
        let (mut mesh, mut names) = (Mesh::default(), Vec::<(Pos2, String)>::new());
        for &(index, at) in &marked {
            let own = if index < listed { MARKER } else { OF_A_MAP };
            diamond(&mut mesh, at, MARKER_RADIUS + 1.5, Color32::BLACK);
            diamond(
                &mut mesh,
                at,
                MARKER_RADIUS,
                if self.workspace.selection.contains(&index) { ACCENT } else { own },
            );
            if marked.len() <= MOST_NAMES {
                let name = list::label(&mut self.workspace, index);
                match names.iter_mut().find(|(other, _)| other.distance(at) < MARKER_RADIUS) {
                    Some((_, text)) if text.matches(", ").count() < 3 => *text += &format!(", {name}"),
                    Some((_, text)) if !text.ends_with('…') => *text += "…",
                    Some(_) => {}
                    None => names.push((at, name)),
                }
            }
        }
        painter.add(mesh);
        for (at, text) in names {
            caption(painter, at + vec2(MARKER_RADIUS + 5.0, 0.0), Align2::LEFT_CENTER, text, 11.0);
        }
    }

    fn paint_ghost(&mut self, painter: &Painter) {
        let carried = DragAndDrop::payload::<Carried>(painter.ctx()).map(|carried| carried.0.clone());
        let (Some(archetype), Some(point)) = (carried.or(self.canvas.placing.clone()), self.canvas.pointer)
        else {
            return;
        };
        let (view, at) = (&self.canvas.view, self.canvas.snapped(point));
        if let Some(thumbnail) = self.workspace.thumbnails.get(painter.ctx(), &archetype) {
            let area = view.rect(Bounds { min: at + thumbnail.bounds.min, max: at + thumbnail.bounds.max });
            let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
            painter.image(thumbnail.texture.id(), area, whole, Color32::from_white_alpha(180));
        }
        let mut mesh = Mesh::default();
        diamond(&mut mesh, view.in_window(at), MARKER_RADIUS / 2.0, ACCENT);
        painter.add(mesh);
    }
}

fn grid(mesh: &mut Mesh, view: &View, visible: Rect, mut spacing: f32) {
    while spacing * view.scale() < LEAST_GRID_GAP {
        spacing *= 2.0;
    }
    let first = (view.in_world(visible.min) / spacing).ceil();
    for step in 0..=(visible.size().max_elem() / (spacing * view.scale())) as u32 {
        let cell = first + step as f32;
        let at = view.in_window(cell * spacing).round();
        // Grey shows on a light scene and on a dark one.
        let color = |number: f32| {
            Color32::from_rgba_unmultiplied(128, 128, 128, if number == 0.0 { 150 } else { 44 })
        };
        mesh.add_colored_rect(Rect::from_x_y_ranges(at.x..=at.x + 1.0, visible.y_range()), color(cell.x));
        mesh.add_colored_rect(Rect::from_x_y_ranges(visible.x_range(), at.y..=at.y + 1.0), color(cell.y));
    }
}

/// Four plain bars, which cost far less than egui's smoothed strokes.
fn outline(mesh: &mut Mesh, area: Rect, color: Color32) {
    let area = Rect::from_min_max(area.min.round(), area.max.round());
    if area.is_finite() {
        mesh.add_colored_rect(area.with_max_y(area.top() + 1.0), color);
        mesh.add_colored_rect(area.with_min_y(area.bottom() - 1.0), color);
        mesh.add_colored_rect(area.with_max_x(area.left() + 1.0), color);
        mesh.add_colored_rect(area.with_min_x(area.right() - 1.0), color);
    }
}

fn diamond(mesh: &mut Mesh, at: Pos2, radius: f32, color: Color32) {
    let first = mesh.vertices.len() as u32;
    for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        mesh.colored_vertex(at + vec2(way.x, way.y) * radius, color);
    }
    mesh.add_triangle(first, first + 1, first + 2);
    mesh.add_triangle(first, first + 2, first + 3);
}

fn caption(painter: &Painter, at: Pos2, anchor: Align2, text: String, size: f32) {
    let back = painter.add(Shape::Noop);
    let area = painter.text(at, anchor, text, FontId::proportional(size), Color32::WHITE);
    painter.set(
        back,
        Shape::rect_filled(area.expand2(vec2(size / 4.0, size / 8.0)), 2.0, Color32::from_black_alpha(170)),
    );
}
