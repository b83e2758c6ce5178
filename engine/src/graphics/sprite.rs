//! The `sprite` component, and how a frame is put on the screen.

use super::{Canvas, Space, Stage};
use crate::assets::{Assets, Frame, ImageRef, MaterialRef, Named};
use crate::platform::{Blend, Color};
use crate::world::{Entity, Parent, Transform};
use glam::{Affine2, Mat2, Vec2};
use serde::{Deserialize, Serialize};

/// Draws a picture at the entity's transform.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprite {
    /// The picture.
    pub image: ImageRef,
    /// The point that sits at the entity's position, from 0 to 1 across the untrimmed frame. Unless it is
    /// given, the frame's own, or else the centre.
    pub pivot: Option<Vec2>,
    /// Multiplies every pixel.
    pub tint: Color,
    /// How it combines with what is behind.
    pub blend: Blend,
    /// Mirrors left and right about the pivot.
    pub flip_x: bool,
    /// Mirrors top and bottom about the pivot.
    pub flip_y: bool,
    /// Higher layers are in front. Within a layer, so are later entities.
    pub layer: i16,
    /// Whether the position is in the world or on the screen.
    pub space: Space,
    /// A look from `materials/`.
    pub material: MaterialRef,
    /// Whether it is drawn at all.
    pub visible: bool,
}

impl Sprite {
    /// A plain sprite of a picture.
    pub fn new(image: impl Into<ImageRef>) -> Self {
        Self { image: image.into(), ..Self::default() }
    }

    /// The frame that the sprite shows, if that is loaded.
    #[inline]
    pub fn frame<'a>(&self, assets: &'a Assets) -> Option<&'a Frame> {
        assets.image(self.image)
    }

    /// Which way the texels of `frame` run in the entity's own space, and where the first one starts.
    #[inline]
    pub(super) fn texels_to_local(&self, frame: &Frame) -> (Vec2, Vec2) {
        let pivot = self.pivot.unwrap_or(Vec2::from_array(frame.pivot)) * frame.size();
        let flip = Vec2::new(if self.flip_x { -1.0 } else { 1.0 }, if self.flip_y { -1.0 } else { 1.0 });
        (flip, (Vec2::from_array(frame.trim.map(f32::from)) - pivot) * flip)
    }
}

impl Default for Sprite {
    fn default() -> Self {
        Self {
            image: ImageRef::NONE,
            pivot: None,
            tint: Color::WHITE,
            blend: Blend::Normal,
            flip_x: false,
            flip_y: false,
            layer: 0,
            space: Space::World,
            material: MaterialRef::NONE,
            visible: true,
        }
    }
}

impl Canvas<'_> {
    /// Paints a picture with its top left corner at `corner`.
    pub fn image<'n>(&mut self, image: impl Into<Named<'n, ImageRef>>, corner: Vec2) {
        let image = image.into();
        match self.supplies.assets.image(image.id) {
            Some(frame) => self.frame(
                frame,
                &Sprite { pivot: Some(Vec2::ZERO), ..Sprite::default() },
                Affine2::from_translation(corner),
            ),
            None => self.warn_not_loaded(image),
        }
    }

    /// Paints a sprite, in the canvas's own layer and space.
    pub fn sprite(&mut self, sprite: &Sprite, transform: Transform) {
        self.placed_sprite(sprite, transform.affine());
    }

    #[inline]
    fn placed_sprite(&mut self, sprite: &Sprite, placement: Affine2) {
        match sprite.frame(self.supplies.assets) {
            _ if !sprite.visible => {}
            Some(frame) => {
                self.with_material(sprite.material, |canvas| canvas.frame(frame, sprite, placement))
            }
            None => self.warn_not_loaded(sprite.image.into()),
        }
    }

    #[inline]
    fn frame(&mut self, frame: &Frame, sprite: &Sprite, placement: Affine2) {
        let (flip, corner) = sprite.texels_to_local(frame);
        let (axes, scale) = (placement.matrix2, flip * self.projection.zoom);
        let to_screen = Affine2 {
            matrix2: Mat2::from_cols(axes.x_axis * scale.x, axes.y_axis * scale.y),
            translation: self.projection.to_screen(placement.transform_point2(corner)),
        };
        self.texture(frame.offset, frame.size, frame.style.with_blend(sprite.blend), sprite.tint, to_screen);
    }

    #[cold]
    fn warn_not_loaded(&self, image: Named<'_, ImageRef>) {
        if !image.id.is_none() {
            self.supplies.warnings.not_loaded(image.id.hash(), image.describe(self.supplies.assets));
        }
    }
}

pub(crate) fn paint_sprites(canvas: &mut Canvas<'_>, stage: Stage<'_>) {
    for (entity, sprite, transform, parent) in
        &mut stage.world.query::<(Entity, &Sprite, Option<&Transform>, Option<&Parent>)>()
    {
        let placement = stage.place(entity, transform, parent);
        canvas.begin_entity(entity, sprite.space, sprite.layer, placement.translation.y);
        canvas.placed_sprite(sprite, placement);
    }
}
