//! A `frame` that is given with no `sheet` to find it in.
//!
//! A later override may still bring the sheet, or an animator. So the place is only noted as it is read, and
//! becomes a fault when an entity is complete without either.

use crate::assets::{FrameName, Loading};
use crate::graphics::Sprite;
use crate::graphics::animation::Animator;
use crate::graphics::particles::Emitter;
use crate::json::Failed;
use crate::world::Draft;

/// The frames that would be ignored if the draft were spawned as it is.
pub(super) fn frames(draft: &Draft<'_>) -> impl Iterator<Item = FrameName> + use<> {
    let sprite =
        draft.get::<Sprite>().filter(|sprite| sprite.sheet.is_none() && draft.get::<Animator>().is_none());
    let emitter =
        draft.get::<Emitter>().filter(|emitter| emitter.sheet.is_none() && emitter.animations.is_none());
    let frames = [sprite.map(|sprite| sprite.frame), emitter.map(|emitter| emitter.frame)];
    frames.into_iter().flatten().filter(|frame| !frame.is_none())
}

/// Fails if a draft that is complete has any.
pub(super) fn check(loading: &mut Loading<'_>, draft: &Draft<'_>) -> Result<(), Failed> {
    frames(draft).try_for_each(|frame| loading.report_sheetless(frame))
}
