//! What the debug panels read of a running game. None of it changes the game or takes from its budget.

use super::physics::with_tiles;
use crate::app::Engine;
use crate::debug::{DebugShapes, Outline};
use crate::graphics::{self, Projection, Stage};
use crate::platform::{Color, Source, StoredTexture};
use crate::{ai, physics};
use glam::Vec2;

/// The most lines and circles that [`Engine::outline_brains`] gives.
const MAX_BRAIN_OUTLINES: usize = 4096;

impl Engine {
    /// The top scene's view in a frame that is drawn with this `blend`, shake included.
    pub fn projection(&self, blend: f32) -> Projection {
        let blend = if self.jumped { 1.0 } else { blend };
        graphics::projection(Stage { world: &self.cx.world, history: &self.cx.history, blend })
    }

    /// Gives `draw` what [`DebugShapes::show_physics`] would show between two corners of the world.
    pub fn outline_physics(&self, view: [Vec2; 2], draw: impl FnMut(Outline, Color)) {
        let world = &self.cx.world;
        with_tiles(world, &self.cx.assets, |tiles| physics::outline(world, tiles, view, draw));
    }

    /// The same for [`DebugShapes::show_brains`]. It uses the heap.
    pub fn outline_brains(&self, view: [Vec2; 2], mut draw: impl FnMut(Outline, Color)) {
        let Ok(shapes) = DebugShapes::new(MAX_BRAIN_OUTLINES) else { return };
        ai::outline_brains(&self.cx.world, view, &shapes);
        shapes.iter().for_each(|(outline, color)| draw(outline, color));
    }

    /// Gives `each` every texture in one of the stacks, in no useful order. Frames that share their pixels come
    /// once each.
    pub fn stored_textures<'a>(&'a self, stack: Source, each: impl FnMut(StoredTexture<'a>)) {
        match stack {
            Source::Sprites => self.cx.assets.stored_textures().for_each(each),
            Source::Text => self.cx.glyphs.stored_textures().for_each(each),
            Source::Solid => {}
        }
    }
}
