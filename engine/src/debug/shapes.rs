//! Outlines that any system can draw over the game, in world coordinates. They last for one tick.

use crate::memory::{Limit, Meter, OutOfMemory, filled};
use crate::platform::Color;
use alloc::boxed::Box;
use core::cell::Cell;
use glam::Vec2;

/// A shape in the world.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "as the methods of `DebugShapes` take them")]
pub enum Outline {
    Line { from: Vec2, to: Vec2 },
    Rect { corner: Vec2, size: Vec2 },
    Circle { center: Vec2, radius: f32 },
}

/// This tick's debug shapes. `memory.debug_shapes` says how many there can be.
#[derive(Debug)]
pub struct DebugShapes {
    shapes: Box<[Cell<(Outline, Color)>]>,
    pub(crate) meter: Meter,
    physics: Cell<bool>,
    brains: Cell<bool>,
    effects: Cell<bool>,
}

impl DebugShapes {
    pub(crate) const BYTES_EACH: usize = size_of::<(Outline, Color)>();

    pub(crate) fn new(capacity: usize) -> Result<Self, OutOfMemory> {
        let blank = Cell::new((Outline::Circle { center: Vec2::ZERO, radius: 0.0 }, Color::CLEAR));
        Ok(Self {
            shapes: filled(capacity, blank)?,
            meter: Meter::new(Limit::DebugShapes, capacity),
            physics: Cell::new(false),
            brains: Cell::new(false),
            effects: Cell::new(false),
        })
    }

    /// Has every frame outline the colliders and solid tiles in view, or no longer. They take none of
    /// `memory.debug_shapes`, and only what is left of the draw list.
    pub fn show_physics(&self, show: bool) {
        self.physics.set(show);
    }

    /// Whether [`DebugShapes::show_physics`] is on.
    pub fn shows_physics(&self) -> bool {
        self.physics.get()
    }

    /// Has every tick draw what brains see and where they are going, or no longer.
    pub fn show_brains(&self, show: bool) {
        self.brains.set(show);
    }

    /// Whether [`DebugShapes::show_brains`] is on.
    pub fn shows_brains(&self) -> bool {
        self.brains.get()
    }

    /// Has every tick outline emitters, tweens and menu items, or no longer.
    pub fn show_effects(&self, show: bool) {
        self.effects.set(show);
    }

    /// Whether [`DebugShapes::show_effects`] is on.
    pub fn shows_effects(&self) -> bool {
        self.effects.get()
    }

    /// Draws a line.
    pub fn line(&self, from: Vec2, to: Vec2, color: Color) {
        self.add(Outline::Line { from, to }, color);
    }

    /// Draws the outline of a box from its top left corner.
    pub fn rect(&self, corner: Vec2, size: Vec2, color: Color) {
        self.add(Outline::Rect { corner, size }, color);
    }

    /// Draws the outline of a circle.
    pub fn circle(&self, center: Vec2, radius: f32, color: Color) {
        self.add(Outline::Circle { center, radius }, color);
    }

    fn add(&self, outline: Outline, color: Color) {
        let index = self.meter.used();
        // A refusal is in the ledger, and is logged when the tick ends.
        if self.meter.raise_to(index + 1).is_ok() {
            self.shapes[index].set((outline, color));
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Outline, Color)> {
        self.shapes[..self.meter.used()].iter().map(Cell::get)
    }

    pub(crate) fn clear(&mut self) {
        self.meter.lower_to(0);
    }
}
