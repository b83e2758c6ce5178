//! The `sprite` component, and how a frame is put on the screen.

use super::animation::Animator;
use super::{Canvas, Projection, Space, Stage};
use crate::assets::{Assets, Frame, FrameName, ImageRef, MaterialRef, Named, SheetRef};
use crate::platform::{Blend, Color, Quad};
use crate::world::{Entity, Parent, Transform};
use bytemuck::Zeroable;
use glam::{Affine2, Mat2, Vec2};
use serde::{Deserialize, Serialize};

/// Draws a picture, or a frame of a sheet, at the entity's transform.
///
/// ```
/// # use brimful_engine::prelude::*;
/// # use brimful_testkit::Fixture;
/// # use serde_json::json;
/// # let fixture = Fixture::new(2, 1).picture("sprites/flag.png", &["RB"]);
/// # let mut console = fixture.config("preload", json!(["sprites/flag.png"])).boot();
/// // sprites/flag.png is a red pixel and then a blue one, and the game preloads it.
/// let flag = Sprite { flip_x: true, ..Sprite::new("flag") };
/// console.context().world.spawn((Transform::at(vec2(1.0, 0.5)), flag)).unwrap();
/// assert_eq!(console.draw(), [Color::hex(0x0000ff), Color::hex(0xff0000)]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprite {
    /// A whole picture, drawn unless there is a `sheet`.
    pub image: ImageRef,
    /// A sprite sheet. An animator sets this and `frame` by itself.
    pub sheet: SheetRef,
    /// The name of a frame of the sheet. Unless it is given, the first.
    pub frame: FrameName,
    /// The size to draw at, in pixels, if not the frame's own. A frame with nine-slice borders keeps its corners,
    /// and any other is stretched.
    pub size: Option<Vec2>,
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

    /// A plain sprite of a frame of a sheet.
    pub fn from_sheet(sheet: impl Into<SheetRef>, frame: impl Into<FrameName>) -> Self {
        Self { sheet: sheet.into(), frame: frame.into(), ..Self::default() }
    }

    /// The frame that the sprite shows, if that is loaded.
    #[inline]
    pub fn frame<'a>(&self, assets: &'a Assets) -> Option<&'a Frame> {
        if self.sheet.is_none() { assets.image(self.image) } else { assets.frame(self.sheet, self.frame) }
    }

    /// A quad with all but its geometry.
    #[inline(always)]
    fn texture(&self, frame: &Frame) -> Quad {
        let (style, tint) = (frame.style.with_blend(self.blend), self.tint.premultiplied());
        Quad { offset: frame.offset, size: frame.size, style, tint, ..Quad::zeroed() }
    }

    /// Which way the texels of `frame` run in the entity's own space, and where the first one starts. At a
    /// `size` of its own, it starts from the corner of that.
    #[inline(always)]
    pub(super) fn texels_to_local(&self, frame: &Frame) -> (Vec2, Vec2) {
        let pivot = self.pivot.unwrap_or(frame.pivot());
        let flip = Vec2::new(if self.flip_x { -1.0 } else { 1.0 }, if self.flip_y { -1.0 } else { 1.0 });
        let corner = match self.size {
            Some(size) => -pivot * size,
            None => Vec2::from_array(frame.trim.map(f32::from)) - pivot * frame.size(),
        };
        (flip, corner * flip)
    }
}

impl Default for Sprite {
    fn default() -> Self {
        Self {
            image: ImageRef::NONE,
            sheet: SheetRef::NONE,
            frame: FrameName::NONE,
            size: None,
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
            Some(frame) => self.placed_frame(
                frame,
                &Sprite { pivot: Some(Vec2::ZERO), ..Sprite::default() },
                Affine2::from_translation(corner),
            ),
            None => self.supplies.warnings.missing(image, self.supplies.assets),
        }
    }

    /// Paints a frame of a sheet with its top left corner at `corner`.
    pub fn frame<'n>(
        &mut self,
        sheet: impl Into<Named<'n, SheetRef>>,
        frame: impl Into<Named<'n, FrameName>>,
        corner: Vec2,
    ) {
        self.sheet_frame(sheet.into(), frame.into(), corner, None);
    }

    /// As [`Canvas::frame`], at `size`. The frame's nine-slice borders stay as they are, and the rest stretches.
    pub fn nine_slice<'n>(
        &mut self,
        sheet: impl Into<Named<'n, SheetRef>>,
        frame: impl Into<Named<'n, FrameName>>,
        corner: Vec2,
        size: Vec2,
    ) {
        self.sheet_frame(sheet.into(), frame.into(), corner, Some(size));
    }

    fn sheet_frame(
        &mut self,
        sheet: Named<'_, SheetRef>,
        name: Named<'_, FrameName>,
        corner: Vec2,
        size: Option<Vec2>,
    ) {
        let sprite = Sprite { pivot: Some(Vec2::ZERO), size, ..Sprite::default() };
        match self.supplies.assets.frame(sheet.id, name.id) {
            Some(frame) => self.placed_frame(frame, &sprite, Affine2::from_translation(corner)),
            None => self.warn_of_frame(sheet, name),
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
                self.with_material(sprite.material, |canvas| canvas.placed_frame(frame, sprite, placement))
            }
            None if sprite.sheet.is_none() => {
                self.supplies.warnings.missing(Named::from(sprite.image), self.supplies.assets)
            }
            None => self.warn_of_frame(sprite.sheet.into(), sprite.frame.into()),
        }
    }

    #[inline]
    fn placed_frame(&mut self, frame: &Frame, sprite: &Sprite, placement: Affine2) {
        let (flip, corner) = sprite.texels_to_local(frame);
        let (axes, scale) = (placement.matrix2, flip * self.projection.zoom);
        let to_screen = Affine2 {
            matrix2: Mat2::from_cols(axes.x_axis * scale.x, axes.y_axis * scale.y),
            translation: self.projection.to_screen(placement.transform_point2(corner)),
        };
        let texture = sprite.texture(frame);
        match sprite.size {
            None => self.texture(texture.offset, texture.size, texture.style, sprite.tint, to_screen),
            Some(size) => self.stretched(frame, size, texture, to_screen),
        }
    }

    #[cold]
    fn warn_of_frame(&self, sheet: Named<'_, SheetRef>, frame: Named<'_, FrameName>) {
        let (assets, warnings) = (self.supplies.assets, self.supplies.warnings);
        let (described, name) = (sheet.describe(assets), frame.describe(assets));
        if assets.frame_names(sheet.id).len() > 0 {
            warnings.once((sheet.id.hash(), frame.id.hash()), |f| write!(f, "the {described} has no {name}"));
        } else if frame.id.is_none() {
            warnings.not_loaded(sheet.id.hash(), described);
        } else {
            // Once for the sheet: a clip would otherwise use up the warnings, a frame at a time.
            warnings.not_loaded(sheet.id.hash(), format_args!("{name} of {described}"));
        }
    }
}

pub(crate) fn paint_sprites(canvas: &mut Canvas<'_>, stage: Stage<'_>) {
    let assets = canvas.supplies.assets;
    for (entity, sprite, transform, parent, animator) in
        &mut stage.world.query::<(Entity, &Sprite, Option<&Transform>, Option<&Parent>, Option<&Animator>)>()
    {
        // An entity that was spawned after the animators ran still shows its clip.
        let opening = animator.and_then(|animator| animator.opening_frame(assets));
        // Most sprites are upright and plain, and need no matrix.
        if let (Some(&transform), None, None, None) = (transform, parent, opening, sprite.size)
            && sprite.visible
            && sprite.material.is_none()
            && let Transform { position, rotation: 0.0, scale } =
                stage.history.blended(entity, transform, stage.blend)
            && let Some(frame) = sprite.frame(assets)
        {
            canvas.begin_entity(entity, sprite.space, sprite.layer, position.y);
            // Two copies, so that the usual one has no multiplications and keeps its numbers in registers.
            if scale == Vec2::ONE && !sprite.flip_x && !sprite.flip_y && canvas.projection.zoom == 1.0 {
                let projection = Projection { zoom: 1.0, ..canvas.projection };
                paint_upright(canvas, sprite, frame, Transform::at(position), projection);
            } else {
                paint_scaled(canvas, sprite, frame, Transform { position, rotation: 0.0, scale });
            }
        } else {
            paint_any(canvas, entity, sprite, opening, stage.place(entity, transform, parent));
        }
    }
}

#[inline(always)]
fn paint_upright(
    canvas: &mut Canvas<'_>,
    sprite: &Sprite,
    frame: &Frame,
    at: Transform,
    projection: Projection,
) {
    let (flip, corner) = sprite.texels_to_local(frame);
    let start = projection.to_screen(corner * at.scale + at.position);
    canvas.plain_texture(sprite.texture(frame), start, at.scale * (flip * projection.zoom));
}

#[inline(never)]
fn paint_scaled(canvas: &mut Canvas<'_>, sprite: &Sprite, frame: &Frame, at: Transform) {
    paint_upright(canvas, sprite, frame, at, canvas.projection);
}

#[inline(never)]
fn paint_any(
    canvas: &mut Canvas<'_>,
    entity: Entity,
    sprite: &Sprite,
    opening: Option<(SheetRef, FrameName)>,
    placement: Affine2,
) {
    canvas.begin_entity(entity, sprite.space, sprite.layer, placement.translation.y);
    let opening = opening.map(|(sheet, frame)| Sprite { sheet, frame, ..*sprite });
    canvas.placed_sprite(opening.as_ref().unwrap_or(sprite), placement);
}
