//! What code has loaded, marked and painted in play. It is not state, and a game is not told of a reload, so it is
//! done again on the game's behalf.

use crate::assets::{Assets, Deed, Origin};
use crate::json::Failed;
use crate::memory::Mark;
use crate::scene::Loader;
use core::ops::Range;

/// Repeats what was done between two heights of the scene region of `running`.
pub(crate) fn load_as_in_play(
    running: &Assets,
    heights: Range<Mark>,
    loader: &mut Loader<'_>,
) -> Result<(), Failed> {
    let (Origin { file, position }, faults) = (Origin::GAME, loader.loading.faults);
    for deed in running.deeds(heights) {
        let assets = &mut *loader.loading.assets;
        let done = match deed {
            Deed::Wish(asset) => {
                assets.wish_for(asset.kind, running.text(asset).unwrap_or_default(), Origin::GAME)
            }
            Deed::Mark(name, depth) => assets.set_mark(name, depth),
            Deed::Texture(image) => assets.copy_texture(image, running),
        };
        done.map_err(|short| {
            faults.report_last(file, position, short.during("loading what code asked for"))
        })?;
        if assets.has_wishes() {
            loader.loading.request_wishes().1.and_then(|()| loader.load_requested())?;
        }
    }
    Ok(())
}
