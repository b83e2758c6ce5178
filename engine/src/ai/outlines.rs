//! The debug drawing of brains: what each can see, the route that it patrols and the path that it is on.

use super::Brain;
use super::figure::Figure;
use crate::debug::DebugShapes;
use crate::platform::Color;
use crate::world::{Entity, World};
use glam::Vec2;

const WATCHING: Color = Color::hex(0xffff00);
const SEEING: Color = Color::hex(0xff0000);
const ROUTE: Color = Color::hex(0x0000ff);
const PATH: Color = Color::hex(0x00ff00);

/// Draws the brains that are within sight of the box between two corners of the world.
pub(crate) fn outline_brains(world: &World, [min, max]: [Vec2; 2], debug: &DebugShapes) {
    for (entity, brain) in &mut world.query::<(Entity, &Brain)>() {
        let center = Figure::of(world, entity).center;
        if center.max(min).min(max).distance(center) > brain.sight {
            continue;
        }
        if !brain.machine.is_none() {
            let color = if brain.mind.sees { SEEING } else { WATCHING };
            debug.circle(center, brain.sight, color);
            for side in [-0.5, 0.5].into_iter().filter(|_| brain.field_of_view < 360.0) {
                let edge =
                    Vec2::from_angle(brain.facing.to_angle() + (side * brain.field_of_view).to_radians());
                debug.line(center, center + edge * brain.sight, color);
            }
        }
        let home = brain.mind.home.unwrap_or(center);
        let route = core::iter::once(home).chain(brain.waypoints.iter().map(|&offset| home + offset));
        route.clone().zip(route.skip(1)).for_each(|(from, to)| debug.line(from, to, ROUTE));
        let path = core::iter::once(center).chain(brain.mind.plan.corners.iter().copied());
        path.clone().zip(path.skip(1)).for_each(|(from, to)| debug.line(from, to, PATH));
    }
}
