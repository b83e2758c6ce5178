//! The debug drawing: each collider in view, the tiles' obstacles, and which way each body is going.

use super::figure::{Area, Figure, corners, is_box};
use super::{Body, BodyKind, Collider, Tiles, TouchIndex};
use crate::debug::Outline;
use crate::platform::Color;
use crate::world::{Entity, World};
use glam::Vec2;

const FIXED: Color = Color::hex(0x4080ff);
const ONE_WAY: Color = Color::hex(0x00ffff);
const DYNAMIC: Color = Color::hex(0x00ff00);
const KINEMATIC: Color = Color::hex(0xff00ff);
const TRIGGER: Color = Color::hex(0xffff00);
const ALERT: Color = Color::hex(0xff0000);

/// A body's line shows where its velocity would take it in this time.
const LINE_SECONDS: f32 = 0.1;

/// Draws what lies between two corners of the world.
pub(crate) fn outline(
    world: &World,
    tiles: Tiles<'_>,
    [min, max]: [Vec2; 2],
    mut draw: impl FnMut(Outline, Color),
) {
    let touches = TouchIndex::default();
    for (entity, collider) in &mut world.query::<(Entity, &Collider)>() {
        let in_view = |figure: &Figure| figure.area().meets(Area { min, max });
        let Some(Figure { center, half, radius }) = collider.figure(&world.placement(entity)).filter(in_view)
        else {
            continue;
        };
        let body = world.lineage(entity).find_map(|one| world.get::<Body>(one));
        let color = match body.map(|body| (body.kind, body.crushed())) {
            _ if collider.trigger && touches.touching(world, entity).next().is_some() => ALERT,
            _ if collider.trigger => TRIGGER,
            _ if collider.one_way => ONE_WAY,
            Some((_, true)) => ALERT,
            Some((BodyKind::Dynamic, _)) => DYNAMIC,
            Some((BodyKind::Kinematic, _)) => KINEMATIC,
            _ => FIXED,
        };
        let rect = Outline::Rect { corner: center - half, size: half * 2.0 };
        draw(if radius > 0.0 { Outline::Circle { center, radius } } else { rect }, color);
        if let Some(body) = body.filter(|body| !collider.trigger && body.velocity != Vec2::ZERO) {
            draw(Outline::Line { from: center, to: center + body.velocity * LINE_SECONDS }, Color::WHITE);
        }
    }
    tiles.near(Area { min, max }, |obstacle| {
        let corners = corners(&obstacle);
        let side = |index: usize| Outline::Line { from: corners[index], to: corners[(index + 1) % 4] };
        if obstacle.one_way {
            draw(side(0), ONE_WAY);
        } else if is_box(&obstacle) {
            draw(Outline::Rect { corner: corners[0], size: corners[2] - corners[0] }, FIXED);
        } else {
            (0..4).for_each(|index| draw(side(index), FIXED));
        }
    });
}
