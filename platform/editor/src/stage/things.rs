//! Where each entity is and how much room it takes, for picking and for outlines.

use brimful_engine::prelude::*;
use glam::{Affine2, Mat2};

/// How an entity shows in the editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// By its sprite or its text.
    Picture,
    /// By a marker, because it draws nothing at its position.
    Marker,
    /// By its tiles. Only its marker picks it, or no click would ever miss it.
    Map,
}

/// An entity as it lies in the world. One on the game's screen lies where the camera has that.
#[derive(Clone, Copy, Debug)]
pub struct Thing {
    /// It lasts until the next edit.
    pub entity: Entity,
    /// Its name, if it has one.
    pub name: Name,
    /// Its position.
    pub origin: Vec2,
    /// Around its picture, its map or else its collider.
    pub bounds: Bounds,
    /// How it shows.
    pub look: Look,
    /// Higher is in front.
    pub layer: i16,
    /// Whether its position is on the game's screen.
    pub on_screen: bool,
}

impl Thing {
    /// Turns a step in the world into a change of the entity's own position.
    pub(crate) fn step_to_local(&self, cx: &Context) -> Mat2 {
        let parent =
            cx.get::<Parent>(self.entity).map_or(Mat2::IDENTITY, |parent| cx.placement(parent.0).matrix2);
        let zoom = if self.on_screen { cx.projection().zoom } else { 1.0 };
        if parent.determinant() == 0.0 { Mat2::ZERO } else { parent.inverse() * zoom }
    }
}

pub(super) fn surveyor(cx: &Context) -> impl Fn(Entity) -> Thing {
    let camera = cx.projection();
    let from_screen =
        Affine2::from_scale(Vec2::splat(camera.zoom.recip())) * Affine2::from_translation(camera.corner);
    move |entity| {
        let picture = sprite_box(cx, entity).or_else(|| text_box(cx, entity));
        let on_screen = picture.is_some_and(|(.., space)| space == Space::Screen);
        let placement = if on_screen { from_screen * cx.placement(entity) } else { cx.placement(entity) };
        let placed = |Bounds { min, max }| {
            let corners = [min, max, vec2(min.x, max.y), vec2(max.x, min.y)]
                .map(|corner| placement.transform_point2(corner));
            Bounds {
                min: corners.into_iter().fold(Vec2::MAX, Vec2::min),
                max: corners.into_iter().fold(Vec2::MIN, Vec2::max),
            }
        };
        let (look, layer, bounds) = if let Some((own, layer, _)) = picture {
            (Look::Picture, layer, placed(own))
        } else if let Some((min, max)) = cx.map(entity).map(|map| map.bounds()) {
            (Look::Map, i16::MAX, Bounds { min, max })
        } else {
            (Look::Marker, i16::MAX, placed(cx.get(entity).map(collider_box).unwrap_or_default()))
        };
        Thing {
            entity,
            name: cx.get(entity).unwrap_or_default(),
            origin: placement.translation,
            bounds,
            look,
            layer,
            on_screen,
        }
    }
}

fn sprite_box(cx: &Context, entity: Entity) -> Option<(Bounds, i16, Space)> {
    let sprite = cx.get::<Sprite>(entity).filter(|sprite| sprite.visible)?;
    let frame = sprite.frame(cx.assets())?;
    let (size, pivot) = (sprite.size.unwrap_or(frame.size()), sprite.pivot.unwrap_or(frame.pivot()));
    let size = Vec2::select([sprite.flip_x, sprite.flip_y].into(), -size, size);
    Some((Bounds { min: -pivot * size, max: (1.0 - pivot) * size }, sprite.layer, sprite.space))
}

fn text_box(cx: &Context, entity: Entity) -> Option<(Bounds, i16, Space)> {
    let text = cx.get::<Text>(entity).filter(|text| text.visible)?;
    let size = cx.measure_text(cx.assets().text(text.value)?, &text.style).size;
    // Both kinds of alignment run from the start through the middle to the end.
    let pivot = vec2(text.style.align as u8 as f32, text.style.vertical_align as u8 as f32) / 2.0;
    Some((Bounds { min: -pivot * size, max: (1.0 - pivot) * size }, text.layer, text.space))
}

fn collider_box(collider: Collider) -> Bounds {
    let half = match collider.shape {
        Shape::Box(size) => size / 2.0,
        Shape::Circle(radius) => Vec2::splat(radius),
    };
    Bounds { min: collider.offset - half, max: collider.offset + half }
}
