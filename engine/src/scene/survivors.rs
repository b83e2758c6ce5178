//! Keeps the text of the ids that outlive a scene.
//!
//! Persistent entities and game state hold only hashes, and the text behind them goes with the scene that
//! wrote it. So it waits in the frame arena, which is idle between ticks, while the scene region is rewound.

use super::Loader;
use crate::assets::{AssetId, Marks, Origin};
use crate::json::Failed;
use crate::memory::{Arena, Buffer, Shortfall};
use crate::world::Erased;

#[derive(Clone, Copy)]
struct Carried<'a> {
    id: AssetId,
    text: &'a str,
    origin: Origin<'a>,
}

impl Loader<'_> {
    /// Releases everything loaded since `marks`, but the text of what entities and the game's state still name.
    pub(super) fn release(&mut self, marks: Marks, frame: &mut Arena) -> Result<(), Failed> {
        let (assets, mut carried, mut room) =
            (&*self.loading.assets, Buffer::<Carried<'_>>::new(frame), Ok(()));
        let mut carry = |value: Erased<'_>| {
            value.ids(&mut |id| {
                if let (Some(text), Some(origin)) = (assets.text_above(id, marks), assets.origin(id))
                    && let Err(place) = carried.binary_search_by_key(&id.hash, |carried| carried.id.hash)
                {
                    let copy = || -> Result<_, Shortfall> {
                        Ok(Carried {
                            id,
                            text: frame.format(text)?,
                            origin: Origin { file: frame.format(origin.file)?, ..origin },
                        })
                    };
                    room =
                        room.and_then(|()| carried.push(copy()?)).map(|()| carried[place..].rotate_right(1));
                }
            });
        };
        self.world.for_each_component(|_, _| true, |_, _, value| carry(value));
        self.world.for_each_state(|_, value| carry(value));

        self.loading.assets.rewind(marks);
        let labelled = carried.iter().try_for_each(|carried| {
            self.loading.assets.label_stray(carried.id, carried.text, carried.origin)
        });
        frame.reset();
        room.and(labelled).map_err(|short| {
            self.loading.faults.report_last(
                Origin::GAME.file,
                Origin::GAME.position,
                short.during("keeping persistent entities"),
            )
        })
    }
}
