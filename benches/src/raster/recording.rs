//! Draw lists that are kept, to be drawn again and again: the samples' busiest, and crowds of real sheets' frames.

use super::scene::Stack;
use crate::Sheets;
use brimful_engine::platform::{ColorMatrix, ColorSwap, DrawList, Quad, Scaling, Screen};
use brimful_engine::prelude::*;
use brimful_testkit::samples::Sample;
use fastrand::Rng;

/// A copy of a draw list and all that it borrows.
pub struct Recording {
    /// Its size.
    pub screen: Screen,
    /// Back to front.
    pub quads: Vec<Quad>,
    background: Color,
    matrices: Vec<ColorMatrix>,
    swaps: Vec<Vec<ColorSwap>>,
    grade: Option<ColorMatrix>,
    stacks: [Stack; 2],
}

impl Recording {
    /// Copies `list`.
    pub fn of(list: &DrawList<'_>) -> Self {
        Self {
            screen: Screen { width: list.width, height: list.height, scale: Scaling::Fit },
            quads: list.quads.into(),
            background: list.background,
            matrices: list.matrices.into(),
            swaps: list.swaps.iter().map(|&swap| swap.into()).collect(),
            grade: list.grade,
            stacks: [list.sprites.bytes, list.text.bytes].map(Stack::of),
        }
    }

    /// The frame with the most quads, of those that begin each second as a bot plays a sample's scene.
    pub fn busiest(sample: Sample, scene: &str) -> Self {
        let mut busiest = None::<Self>;
        sample.soak(scene, 1, 900, |console, ticks| {
            if ticks.is_multiple_of(TICKS_PER_SECOND.into()) {
                console.engine.draw(1.0, |list| {
                    if busiest.as_ref().is_none_or(|busiest| list.quads.len() > busiest.quads.len()) {
                        busiest = Some(Self::of(list));
                    }
                });
            }
        });
        busiest.expect("a run of a second or more")
    }

    /// 1,000 frames of `sheets` at random places, half of them flipped.
    pub fn scattered(sheets: &Sheets, indexed: bool) -> Result<Self, String> {
        let (mut console, mut rng) = (sheets.boot(indexed)?, Rng::with_seed(1));
        let cx = &*console.context();
        let frames_of = |sheet| {
            cx.assets().frame_names(SheetRef::from(sheet)).map(move |frame| Sprite::from_sheet(sheet, frame))
        };
        let frames = Vec::from_iter(sheets.ids().flat_map(frames_of));
        for _ in 0..1000 {
            let sprite =
                Sprite { flip_x: rng.bool(), ..*rng.choice(&frames).ok_or("a sheet with no frames")? };
            let position = vec2(rng.f32(), rng.f32()) * cx.screen_size();
            cx.world.spawn((Transform::at(position), sprite)).expect("room");
        }
        Ok(console.engine.draw(1.0, Self::of))
    }

    /// Lends the list to `draw`.
    pub fn lend<R>(&self, draw: impl FnOnce(&DrawList<'_>) -> R) -> R {
        let [sprites, text] = self.stacks.each_ref().map(Stack::texels);
        draw(&DrawList {
            width: self.screen.width,
            height: self.screen.height,
            background: self.background,
            quads: &self.quads,
            matrices: &self.matrices,
            swaps: &Vec::from_iter(self.swaps.iter().map(Vec::as_slice)),
            grade: self.grade,
            sprites,
            text,
        })
    }
}
