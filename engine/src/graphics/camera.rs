//! The `camera` component: following, zoom and bounds.
//!
//! The view moves by whole pixels, so that nothing shimmers. Rounding it by itself would make the followed
//! sprite wobble against the screen, so it is the gap between the two that is rounded.

use super::{Shaking, Sprite, Stage};
use crate::TICK_SECONDS;
use crate::assets::{Assets, Name};
use crate::world::{Entity, World};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Shows the world around an entity. A scene's first camera is the one that is used.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// The name of the entity to keep in the middle. Unless it is given, the camera's own entity.
    pub follow: Name,
    /// Added to that entity's position, in world pixels.
    pub offset: Vec2,
    /// Screen pixels for each world pixel.
    pub zoom: f32,
    /// The size of a box in the middle, in world pixels, inside which the entity moves without moving the view.
    pub dead_zone: Vec2,
    /// The seconds that the view takes to close half of the distance. 0 follows rigidly.
    pub smoothing: f32,
    /// The part of the world that the view stays inside. A smaller one than the view is centred.
    pub bounds: Option<Bounds>,
    /// Kept by the engine.
    pub tracking: Option<Tracking>,
}

impl Camera {
    /// Makes the view jump straight to its entity.
    pub fn cut(&mut self) {
        self.tracking = None;
    }

    /// The entity that the view last followed.
    pub fn target(&self) -> Option<Entity> {
        self.tracking.map(|tracking| tracking.target)
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            follow: Name::NONE,
            offset: Vec2::ZERO,
            zoom: 1.0,
            dead_zone: Vec2::ZERO,
            smoothing: 0.0,
            bounds: None,
            tracking: None,
        }
    }
}

/// A box in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

/// Where a camera has got to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tracking {
    target: Entity,
    center: Vec2,
    /// The fraction of a pixel between the target's position and its sprite's corner.
    phase: Vec2,
    now: Shot,
    before: Shot,
}

/// The view at the end of one tick, in whole screen pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Shot {
    zoom: f32,
    corner: Vec2,
    /// From the corner to the target.
    gap: Vec2,
}

/// The map from the world to the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    /// Screen pixels for each world pixel.
    pub zoom: f32,
    /// The screen's top left corner in the zoomed world: always whole numbers.
    pub corner: Vec2,
}

impl Projection {
    /// With no camera, the screen's top left is the world's origin.
    pub const SCREEN: Self = Self { zoom: 1.0, corner: Vec2::ZERO };

    /// Where a point of the world is on the screen.
    #[inline]
    pub fn to_screen(self, point: Vec2) -> Vec2 {
        point * self.zoom - self.corner
    }

    /// Where a point of the screen is in the world.
    pub fn to_world(self, point: Vec2) -> Vec2 {
        (point + self.corner) / self.zoom
    }
}

/// The pixel at which a sprite with its corner at `point` starts.
fn snap(point: Vec2) -> Vec2 {
    (point - 0.5).ceil()
}

/// Moves each camera by one tick, or if `only_new` just places those that have not started.
pub(crate) fn move_cameras(world: &World, assets: &Assets, screen: Vec2, only_new: bool) {
    for (entity, camera) in &mut world.query::<(Entity, &mut Camera)>() {
        let is_followed = |&target: &Entity| world.get::<Name>(target) == Some(camera.follow);
        let target = match camera.follow.is_none() {
            true => Some(entity),
            false => camera.target().filter(is_followed).or_else(|| world.find(camera.follow)),
        };
        if !only_new || camera.tracking.is_none() {
            camera.track(world, assets, target.or(camera.target()).unwrap_or(entity), screen);
        }
    }
}

impl Camera {
    fn track(&mut self, world: &World, assets: &Assets, target: Entity, screen: Vec2) {
        let zoom = self.zoom.clamp(1.0 / 256.0, 256.0);
        let placement = world.placement(target);
        // With its entity gone, the view stays where it is.
        let position = match self.tracking {
            Some(tracking) if !world.contains(target) => tracking.center - self.offset,
            _ => placement.translation,
        };
        let corner_of = |sprite: Sprite| {
            Some(placement.transform_vector2(sprite.texels_to_local(sprite.frame(assets)?).1))
        };
        let phase = (world.get(target).and_then(corner_of).unwrap_or_default() * zoom).fract_gl();

        let free = self.tracking.map_or(position + self.offset, |tracking| {
            self.approach(tracking.center, position + self.offset)
        });
        let center = self.bounds.map_or(free, |bounds| bounds.confine(free, screen / zoom * 0.5));
        let target_pixel = snap(position * zoom + phase);
        // The bias keeps rounding noise from flipping a gap that is exactly half a pixel.
        let mut corner = target_pixel - snap((position - center) * zoom + phase + screen * 0.5 - 0.01);
        if let Some(Tracking { center: earlier, now, .. }) =
            self.tracking.filter(|tracking| tracking.now.zoom == zoom)
        {
            // The view never steps against its own motion.
            let forwards = Vec2::select(center.cmpgt(earlier), corner.max(now.corner), now.corner);
            corner = Vec2::select(center.cmplt(earlier), corner.min(now.corner), forwards);
        }
        if let Some(bounds) = self.bounds {
            let edge = |center: Vec2| snap(bounds.confine(center, screen / zoom * 0.5) * zoom - screen * 0.5);
            corner = Vec2::select(
                center.cmpeq(free),
                corner.max(edge(Vec2::MIN)).min(edge(Vec2::MAX)),
                edge(free),
            );
        }
        let now = Shot { zoom, corner, gap: target_pixel - corner };
        self.tracking = Some(Tracking {
            target,
            center,
            phase,
            now,
            before: self.tracking.map_or(now, |tracking| tracking.now),
        });
    }

    fn approach(&self, center: Vec2, goal: Vec2) -> Vec2 {
        let slack = self.dead_zone.abs() * 0.5;
        let nearest = center.max(goal - slack).min(goal + slack);
        let remaining = if self.smoothing > 0.0 { libm::exp2f(-TICK_SECONDS / self.smoothing) } else { 0.0 };
        nearest + (center - nearest) * remaining
    }
}

impl Bounds {
    /// The nearest centre at which a view of twice `half_size` is inside.
    fn confine(self, center: Vec2, half_size: Vec2) -> Vec2 {
        let (least, most) = (self.min + half_size, self.max - half_size);
        Vec2::select(least.cmpgt(most), self.min.midpoint(self.max), center.max(least).min(most))
    }
}

/// The view that is drawn at the stage's moment.
pub(crate) fn projection(stage: Stage<'_>) -> Projection {
    let steady = steady_projection(stage);
    Projection { corner: steady.corner + stage.world.state::<Shaking>().offset, ..steady }
}

/// The view of the scene's camera, without any shake.
pub(crate) fn steady_projection(stage: Stage<'_>) -> Projection {
    let tracking = stage.world.query::<&Camera>().iter().find_map(|camera| camera.tracking);
    let Some(Tracking { target, phase, now, before, .. }) = tracking else { return Projection::SCREEN };
    if stage.blend >= 1.0 {
        return Projection { zoom: now.zoom, corner: now.corner };
    }
    if now.zoom != before.zoom || !stage.world.contains(target) {
        let zoom = before.zoom + (now.zoom - before.zoom) * stage.blend;
        return Projection { zoom, corner: snap(before.corner.lerp(now.corner, stage.blend)) };
    }
    let target_pixel = snap(stage.placement(target).translation * now.zoom + phase);
    let corner = target_pixel - snap(before.gap.lerp(now.gap, stage.blend));
    Projection {
        zoom: now.zoom,
        corner: corner.max(before.corner.min(now.corner)).min(before.corner.max(now.corner)),
    }
}
