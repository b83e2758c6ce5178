//! Sweeps and overlaps against maps, or anything else that gives obstacles.

use super::figure::{Area, Figure, Impact, SLOP, Solid};
use crate::tiles::Obstacle;
use glam::Vec2;

/// A long path is searched in stretches of at least this many pixels, so that a diagonal one stays narrow.
const STRETCH: f32 = 48.0;

type Source<'a> = &'a dyn Fn(Vec2, Vec2, &mut dyn FnMut(Obstacle));

/// Gives the obstacles between two corners, if the scene has any.
#[derive(Clone, Copy)]
pub(crate) struct Tiles<'a>(pub Option<Source<'a>>);

impl Tiles<'_> {
    pub(super) fn near(self, area: Area, mut each: impl FnMut(Obstacle)) {
        if let Some(source) = self.0 {
            let Area { min, max } = area.grown(Vec2::splat(SLOP));
            source(min, max, &mut each);
        }
    }

    /// Whether `test` passes any obstacle near `area`.
    pub(super) fn any(self, area: Area, test: impl Fn(&Obstacle) -> bool) -> bool {
        let mut found = false;
        self.near(area, |obstacle| found = found || test(&obstacle));
        found
    }

    /// As [`Solid::cast`], against the first obstacle in the way.
    pub(super) fn cast(self, figure: &Figure, path: Vec2, depth: f32, one_ways: bool) -> Option<Impact> {
        self.0?;
        let least_share = STRETCH / path.abs().max_element();
        let (mut first, mut start) = (None::<Impact>, 0f32);
        while start < 1.0 && first.is_none_or(|first| first.order >= start) {
            // Stretches grow, so that a path of any length has few.
            let end = (start + least_share.max(start / 8.0)).min(1.0);
            self.near(figure.shifted(path * start).area().swept(path * (end - start)), |obstacle| {
                if let Some(impact) = obstacle.cast(figure, path, depth)
                    && (!obstacle.one_way || one_ways && impact.is_from_above())
                    && first.is_none_or(|first| impact.order < first.order)
                {
                    first = Some(impact);
                }
            });
            start = end;
        }
        first
    }
}
