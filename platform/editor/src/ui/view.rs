//! Which part of the world the canvas shows, and the sums between the world, the window's pixels and egui's points.

use crate::stage::Thing;
use brimful_desktop::Area;
use brimful_engine::app::Viewpoint;
use brimful_engine::graphics::Projection;
use brimful_engine::platform::Screen;
use brimful_engine::{Bounds, Vec2};
use egui::{Pos2, Rect};

/// Window pixels for each of the world's. From 1 up they are whole, so that pixel art stays even.
const ZOOMS: [f32; 18] =
    [0.015625, 0.03125, 0.0625, 0.125, 0.1875, 0.25, 0.375, 0.5, 0.75, 1., 2., 3., 4., 6., 8., 12., 16., 32.];

/// Showing a small thing goes no closer than this.
const CLOSEST_FRAMING: f32 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct View {
    pub center: Vec2,
    /// Into [`ZOOMS`].
    level: usize,
    /// Of the canvas, in the window's pixels.
    corner: Vec2,
    size: Vec2,
    pixels_per_point: f32,
}

impl Default for View {
    fn default() -> Self {
        Self { center: Vec2::ZERO, level: 0, corner: Vec2::ZERO, size: Vec2::ONE, pixels_per_point: 1.0 }
    }
}

impl View {
    pub fn place(&mut self, canvas: Rect, pixels_per_point: f32) {
        let [min, max] =
            [canvas.min, canvas.max].map(|corner| (Vec2::new(corner.x, corner.y) * pixels_per_point).round());
        let size = (max - min).max(Vec2::ONE).min(Vec2::splat(Screen::MAX_SIDE.into()));
        // What is on show stays still while a panel comes or goes.
        self.center += (min + size / 2.0 - self.corner - self.size / 2.0) / self.zoom();
        (self.corner, self.size, self.pixels_per_point) = (min, size, pixels_per_point);
    }

    pub fn zoom(&self) -> f32 {
        ZOOMS[self.level]
    }

    /// Points for each of the world's pixels.
    pub fn scale(&self) -> f32 {
        self.zoom() / self.pixels_per_point
    }

    pub fn area(&self) -> Area {
        let ([left, top], [width, height]) = (self.corner.as_uvec2().into(), self.size.as_uvec2().into());
        Area { left, top, width, height }
    }

    pub fn viewpoint(&self) -> Viewpoint {
        let screen = Screen { width: self.size.x as u16, height: self.size.y as u16, ..Screen::default() };
        Viewpoint { screen, projection: self.projection() }
    }

    pub fn in_window(&self, point: Vec2) -> Pos2 {
        ((self.projection().to_screen(point) + self.corner) / self.pixels_per_point).to_array().into()
    }

    pub fn rect(&self, bounds: Bounds) -> Rect {
        Rect::from_two_pos(self.in_window(bounds.min), self.in_window(bounds.max))
    }

    pub fn in_world(&self, point: Pos2) -> Vec2 {
        self.projection().to_world(Vec2::new(point.x, point.y) * self.pixels_per_point - self.corner)
    }

    pub fn pan(&mut self, points: egui::Vec2) {
        self.center -= Vec2::new(points.x, points.y) / self.scale();
    }

    /// Goes in or out, with a point of the world staying where it is.
    pub fn zoom_about(&mut self, point: Vec2, steps: i32) {
        let before = self.zoom();
        self.level = self.level.saturating_add_signed(steps as isize).min(ZOOMS.len() - 1);
        self.center = point + (self.center - point) * before / self.zoom();
    }

    pub fn frame<'t>(&mut self, things: impl IntoIterator<Item = &'t Thing>) {
        if let Some(bounds) = around(things) {
            self.fit(bounds, CLOSEST_FRAMING * self.pixels_per_point);
        }
    }

    pub fn fit(&mut self, Bounds { min, max }: Bounds, closest: f32) {
        let fitting = (self.size / (max - min)).min_element().min(closest);
        (self.center, self.level) =
            (min.midpoint(max), ZOOMS.iter().rposition(|&zoom| zoom <= fitting).unwrap_or(0));
    }

    fn projection(&self) -> Projection {
        Projection { zoom: self.zoom(), corner: (self.center * self.zoom() - self.size / 2.0).round() }
    }
}

/// The box around some things, leaving out any that is endlessly far.
pub(super) fn around<'t>(things: impl IntoIterator<Item = &'t Thing>) -> Option<Bounds> {
    let bounds =
        things.into_iter().map(|thing| thing.bounds).filter(|bounds| (bounds.max - bounds.min).is_finite());
    bounds.reduce(|one, other| Bounds { min: one.min.min(other.min), max: one.max.max(other.max) })
}
