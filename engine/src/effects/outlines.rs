//! The debug drawing of effects: where emitters start their particles and have been, where tweens lead, and
//! where the pointer finds a menu's items.

use super::menu::rows;
use super::{Menu, Tween};
use crate::debug::DebugShapes;
use crate::graphics::particles::Emitter;
use crate::graphics::{Projection, Space};
use crate::platform::Color;
use crate::world::{Entity, Parent, World};
use glam::Vec2;

const EMITTER: Color = Color::hex(0xff00ff);
const TWEEN: Color = Color::hex(0x00ff00);
const ITEM: Color = Color::hex(0xffff00);

pub(crate) fn outline_effects(world: &World, camera: Projection, debug: &DebugShapes) {
    for (entity, emitter) in &mut world.query::<(Entity, &Emitter)>() {
        let in_world = |point| if emitter.space == Space::Screen { camera.to_world(point) } else { point };
        let (center, half) = (world.placement(entity).translation, emitter.area.abs() * 0.5 + 1.0);
        let [min, max] = [center - half, center + half].map(in_world);
        debug.rect(min, max - min, EMITTER);
        let path = emitter.path().map(in_world);
        path.clone()
            .zip(path.skip(1))
            .filter(|(from, to)| from != to)
            .for_each(|(from, to)| debug.line(from, to, EMITTER));
    }
    for (tween, parent) in &mut world.query::<(&Tween, Option<&Parent>)>() {
        let to_world = world.placement(parent.map_or(Entity::NONE, |parent| parent.0));
        if let Some([from, to]) = tween.track().map(|ends| ends.map(|end| to_world.transform_point2(end))) {
            debug.line(from, to, TWEEN);
        }
    }
    for (entity, menu) in &mut world.query::<(Entity, &Menu)>() {
        for row in rows(world, entity) {
            let [min, max]: [Vec2; 2] =
                menu.item_box(world, camera, row.entity).map(|corner| camera.to_world(corner));
            debug.rect(min, max - min, ITEM);
        }
    }
}
