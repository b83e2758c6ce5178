//! The surface that draw functions and the engine's own painters share.

use super::material::{Finish, Looks, Matrices, RecentFinishes, Swaps};
use super::quads::{Depth, Quads};
use super::text::GlyphCache;
use super::{Projection, geometry};
use crate::assets::Assets;
use crate::debug::Warnings;
use crate::memory::{Arena, Shortfall};
use crate::platform::{Color, Quad, Screen, Style};
use crate::world::Entity;
use bytemuck::Zeroable;
use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};

/// What a position is measured from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Space {
    /// The world, as the camera sees it.
    #[default]
    World,
    /// The screen's top left corner.
    Screen,
}

/// What a canvas borrows for one frame.
pub(crate) struct Supplies<'a> {
    pub screen: Screen,
    pub assets: &'a Assets,
    pub glyphs: &'a mut GlyphCache,
    pub looks: &'a Looks,
    pub matrices: &'a mut Matrices,
    pub swaps: Swaps<'a>,
    pub scratch: &'a Arena,
    pub warnings: &'a Warnings,
}

/// Paints sprites, text and shapes with no entities. A draw function starts in [`Space::Screen`], above
/// every sprite of its scene, and paints back to front.
///
/// ```
/// # use brimful_engine::prelude::*;
/// # use brimful_testkit::Fixture;
/// fn health_bar(_: &View<'_>, canvas: &mut Canvas<'_>) {
///     canvas.rect(Vec2::ZERO, vec2(canvas.size().x / 2.0, 2.0), Color::hex(0xff0000));
///     canvas.text(format_args!("{} lives", 3), vec2(0.0, 4.0), &TextStyle::DEFAULT);
/// }
/// # let mut console = Fixture::new(64, 16).boot_with(|game| _ = game.draw(health_bar));
///
/// let pixels = console.draw();
/// assert_eq!(pixels[31..33], [Color::hex(0xff0000), Color::BLACK]);
/// assert!(pixels.contains(&Color::WHITE));
/// ```
pub struct Canvas<'a> {
    pub(super) supplies: Supplies<'a>,
    quads: Quads<'a>,
    scene: usize,
    y_sorted_layers: &'a [i16],
    depth: Depth,
    camera: Projection,
    /// That of [`Space::Screen`], which only an editor moves.
    screen: Projection,
    /// That of the present space.
    pub(super) projection: Projection,
    pub(super) finish: Finish,
    pub(super) recent_finishes: RecentFinishes,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(supplies: Supplies<'a>, frame: &'a Arena) -> Self {
        let (quads, depth) = (Quads::new(frame), Depth::new(0, 0, 0.0, 0));
        Self {
            supplies,
            quads,
            scene: 0,
            y_sorted_layers: &[],
            depth,
            camera: Projection::SCREEN,
            screen: Projection::SCREEN,
            projection: Projection::SCREEN,
            finish: Finish::default(),
            recent_finishes: RecentFinishes::default(),
        }
    }

    /// For the painters of other layers.
    pub(crate) fn assets_and_warnings(&self) -> (&'a Assets, &'a Warnings) {
        (self.supplies.assets, self.supplies.warnings)
    }

    /// Starts a scene, in front of the scenes before it. Until a layer is set, paint goes behind all of it.
    pub(crate) fn begin_scene(&mut self, scene: usize, camera: Projection, y_sorted_layers: &'a [i16]) {
        (self.scene, self.camera, self.y_sorted_layers) = (scene, camera, y_sorted_layers);
        self.depth = Depth::new(scene, i16::MIN, f32::NEG_INFINITY, 0);
        self.space(Space::Screen);
    }

    /// Shows the scene that has just begun from somewhere other than its camera.
    pub(crate) fn project(&mut self, world: Projection, screen: Projection) {
        (self.camera, self.screen) = (world, screen);
        self.space(Space::Screen);
    }

    /// How many more quads the draw list can take.
    pub(super) fn room(&self) -> usize {
        self.quads.room()
    }

    /// The quads that fitted, back to front, and whether all did.
    pub(crate) fn finish(self) -> (&'a [Quad], Result<(), Shortfall>, Supplies<'a>) {
        let (quads, fitted) = self.quads.finish();
        (quads, fitted, self.supplies)
    }

    /// The screen's size in pixels.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.supplies.screen.width.into(), self.supplies.screen.height.into())
    }

    /// Sets what later positions are measured from.
    #[inline]
    pub fn space(&mut self, space: Space) -> &mut Self {
        self.projection = if space == Space::World { self.camera } else { self.screen };
        self
    }

    /// Has later painting go in front of the entities of `layer`, and behind those of higher layers.
    pub fn layer(&mut self, layer: i16) -> &mut Self {
        self.layer_at(layer, f32::INFINITY)
    }

    /// As [`Canvas::layer`], but in a layer that sorts by y it goes among the entities, as if it stood at `y`.
    pub fn layer_at(&mut self, layer: i16, y: f32) -> &mut Self {
        self.set_depth(layer, y, u32::MAX);
        self
    }

    /// Has later painting take an entity's place in the order.
    #[inline(always)]
    pub(super) fn begin_entity(&mut self, entity: Entity, space: Space, layer: i16, y: f32) {
        self.space(space).set_depth(layer, y, entity.creation());
    }

    #[inline(always)]
    fn set_depth(&mut self, layer: i16, y: f32, creation: u32) {
        self.depth = Depth::new(
            self.scene,
            layer,
            if !self.y_sorted_layers.is_empty() && self.y_sorted_layers.contains(&layer) { y } else { 0.0 },
            creation,
        );
    }

    /// Paints a texture, given a map from its texels to screen pixels. The tint is straight alpha.
    #[inline(always)]
    pub(super) fn texture(
        &mut self,
        offset: u32,
        size: [u16; 2],
        style: Style,
        tint: Color,
        to_screen: Affine2,
    ) {
        if tint.a > 0 && size[0] > 0 {
            let texture = Quad { offset, size, style, tint: tint.premultiplied(), ..Quad::zeroed() };
            let screen = [self.supplies.screen.width, self.supplies.screen.height];
            geometry::place(texture, to_screen, screen, |quad| self.push(quad));
        }
    }

    /// As [`Canvas::texture`], with no material, for a map that only scales.
    #[inline(always)]
    pub(super) fn plain_texture(&mut self, texture: Quad, start: Vec2, scale: Vec2) {
        let screen = [self.supplies.screen.width, self.supplies.screen.height];
        if texture.tint.a > 0
            && texture.size[0] > 0
            && let Some(quad) = geometry::upright(texture, start, scale, screen)
        {
            self.quads.push(quad, self.depth);
        }
    }

    #[inline]
    pub(super) fn push(&mut self, quad: Quad) {
        let style = self.finish.apply(quad.style);
        self.quads.push(Quad { style, matrix: self.finish.matrix, ..quad }, self.depth);
    }
}
