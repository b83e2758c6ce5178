//! How a menu is shown: its items' places and colours, its cursor and its values.

use super::menu::rows;
use super::{Menu, MenuItem, set_color};
use crate::assets::Assets;
use crate::graphics::text::Text;
use crate::graphics::{Canvas, Projection, Space, Sprite, Stage};
use crate::world::{Entity, History, Parent, Transform, World};
use glam::Vec2;

impl Menu {
    /// The corners of an item's box on the screen.
    pub(super) fn item_box(&self, world: &World, camera: Projection, item: Entity) -> [Vec2; 2] {
        let (space, anchor) = match world.get::<Text>(item) {
            Some(text) => (text.space, text.style.anchor()),
            None => {
                (world.get::<Sprite>(item).map_or(Space::Screen, |sprite| sprite.space), Vec2::splat(0.5))
            }
        };
        let corner = world.placement(item).translation - self.item_size * anchor;
        let projection = if space == Space::World { camera } else { Projection::SCREEN };
        [corner, corner + self.item_size].map(|corner| projection.to_screen(corner))
    }
}

/// Brings each menu's items and cursor up to date with its selection.
pub(crate) fn arrange_menus(world: &World, history: &History) {
    for (entity, menu) in &mut world.query::<(Entity, &mut Menu)>() {
        let selected = menu.settle(world, entity).map(|row| row.entity);
        for row in rows(world, entity) {
            let color = match row.item.enabled {
                true if Some(row.entity) == selected => menu.selected_color,
                true => menu.color,
                false => menu.disabled_color,
            };
            set_color(world, row.entity, color);
            if let Some(step) = menu.step {
                put(world, history, row.entity, step * f32::from(row.index));
            }
        }
        let cursor = Some(menu.cursor).filter(|name| !name.is_none()).and_then(|name| world.find(name));
        if let Some((cursor, item)) = cursor.zip(selected) {
            let to_world = world.placement(world.get::<Parent>(cursor).unwrap_or_default().0);
            let place =
                to_world.inverse().transform_point2(world.placement(item).translation + menu.cursor_offset);
            // A menu scaled to nothing has no inside.
            if place.is_finite() {
                put(world, history, cursor, place);
            }
        }
    }
}

/// Moves an entity with no sweep, and gives it a transform if it has none.
fn put(world: &World, history: &History, entity: Entity, position: Vec2) {
    let transform = world.get::<Transform>(entity).unwrap_or_default();
    if transform.position != position {
        history.forget(entity);
        // A full pool is in the ledger.
        _ = world.insert(entity, Transform { position, ..transform });
    }
}

/// Writes each adjustable item's value beside its text, in the same style.
pub(crate) fn paint_menu_values(canvas: &mut Canvas<'_>, stage: Stage<'_>, assets: &Assets) {
    for (entity, item, text, parent) in &mut stage.world.query::<(Entity, &MenuItem, &Text, &Parent)>() {
        let Some(menu) = stage.world.get::<Menu>(parent.0).filter(|_| item.highest(assets) > 0) else {
            continue;
        };
        let position = stage.placement(entity).translation + menu.value_offset;
        canvas.space(text.space).layer_at(text.layer, position.y);
        match assets.text(item.labels).and_then(|labels| labels.split('|').nth(item.value.into())) {
            Some(label) => canvas.text(format_args!("< {label} >"), position, &text.style),
            None => canvas.text(format_args!("< {} >", item.value), position, &text.style),
        }
    }
}
